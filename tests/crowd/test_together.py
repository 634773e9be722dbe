"""Agents among each other."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import gamepath as gp
from tests.crowd.scenes import open_level, play, seconds_to_arrive, thing


def corridor(width):
    return open_level(40, 15, np.s_[:7, 10:30], np.s_[7 + width :, 10:30])


def assert_at_rest_and_apart(crowd, size):
    for _ in range(8 * 30):
        crowd.update(1 / 30)
    track = play(crowd, 1)
    assert (track == track[0]).all()
    assert pdist(crowd.positions).min() > 0.85 * size


@pytest.mark.parametrize("fps", [10, 60, 240])
@pytest.mark.parametrize("order", ["go_to", "chase"])
def test_twenty_on_one_point_part_and_all_arrive(order, fps):
    crowd, target = gp.Crowd(open_level(24, 14), None), thing((600, 200))
    for _ in range(20):
        agent = crowd.add((100, 200), size=20)
        agent.go_to(target) if order == "go_to" else agent.chase(target, stop_at=60)
    assert pdist(play(crowd, 2, fps)[-1]).min() > 15
    assert seconds_to_arrive(crowd, fps) < 12
    assert_at_rest_and_apart(crowd, 20)


def test_idle_ones_on_one_point_part():
    crowd = gp.Crowd(open_level(24, 24), None)
    for _ in range(100):
        crowd.add((300, 300), size=20)
    assert_at_rest_and_apart(crowd, 20)


@pytest.mark.parametrize(("size", "order"), [(20, "go_to"), (20, "chase"), (32, "go_to")])
def test_200_get_through_one_door_and_settle(size, order):
    level = open_level(50, 26, np.s_[:12, 20], np.s_[13:, 20])
    crowd, target = gp.Crowd(level, None), thing(level.to_point((36, 12)))
    for index in range(200):
        start = level.to_point((2 + index % 14, 4 + index // 14))
        getattr(crowd.add(start, 200, size), order)(target)
    play(crowd, 3 * size, 30, until=lambda: crowd.positions[:, 0].min() > 21 * 32)
    assert crowd.positions[:, 0].min() > 21 * 32
    play(crowd, 10, 30)
    assert_at_rest_and_apart(crowd, size)


@pytest.mark.parametrize("fps", [10, 60, 240])
@pytest.mark.parametrize(
    ("width", "each_way", "size"), [(1, 1, 24), (1, 1, 32), (1, 8, 24), (2, 20, 28), (2, 20, 32)]
)
def test_groups_that_meet_in_a_corridor_both_get_through(width, each_way, size, fps):
    level = corridor(width)
    crowd = gp.Crowd(level, None)
    for index in range(each_way):
        x, y = divmod(index, 5)
        crowd.add(level.to_point((2 + x, 5 + y)), size=size).go_to(level.to_point((35, 7)))
        crowd.add(level.to_point((37 - x, 5 + y)), size=size).go_to(level.to_point((4, 7)))
    assert seconds_to_arrive(crowd, fps) < 30
    assert crowd.positions[::2, 0].min() > 30 * 32 > 10 * 32 > crowd.positions[1::2, 0].max()


@pytest.mark.parametrize("y", [240, 208, 224])
def test_two_pass_without_overlapping_where_there_is_room(y):
    crowd = gp.Crowd(corridor(2), None)
    crowd.add((340, y), size=24).go_to((940, y))
    crowd.add((940, y), size=24).go_to((340, y))
    track = play(crowd, 6)
    assert np.hypot(*(track[:, 0] - track[:, 1]).T).min() > 21
    assert track[-1].tolist() == [[940, y], [340, y]]


def test_a_fast_one_overtakes_a_slow_one():
    crowd = gp.Crowd(open_level(30, 5), None)
    crowd.add((100, 80), 30, 20).go_to((900, 80))
    fast = crowd.add((20, 80), 200, 20).go_to((900, 80))
    track = play(crowd, 5.5)
    assert fast.state == "arrived"
    assert np.hypot(*(track[:, 0] - track[:, 1]).T).min() > 15


@pytest.mark.parametrize("fps", [10, 60, 240])
@pytest.mark.parametrize("their_speed", [0, 120])
def test_idle_ones_in_a_doorway_are_got_past(their_speed, fps):
    level = open_level(24, 11, np.s_[:5, 10:13], np.s_[6:, 10:13])
    crowd = gp.Crowd(level, None)
    for x in range(9, 13):
        crowd.add(level.to_point((x, 5)), their_speed, 28)
    agent = crowd.add(level.to_point((2, 3)), size=28).go_to(level.to_point((20, 8)))
    play(crowd, 12, fps, until=lambda: agent.state == "arrived")
    assert agent.position == level.to_point((20, 8))


def test_in_a_crossing_each_ends_on_its_own_point():
    crowd, angles = gp.Crowd(open_level(24, 24), None), np.linspace(0, 2 * np.pi, 40, False)
    spokes = 300 * np.column_stack((np.cos(angles), np.sin(angles)))
    for spoke in spokes:
        crowd.add(384 + spoke, size=20).go_to(384 - spoke)
    assert seconds_to_arrive(crowd) < 12
    assert (crowd.positions == 384 - spokes).all()


def test_a_queue_moves_up_as_its_head_is_killed():
    level = corridor(1)
    crowd, target = gp.Crowd(level, None), thing(level.to_point((25, 7)))
    for x in range(12):
        crowd.add(level.to_point((10 + x, 7)), size=28).chase(target)
    while crowd.agents:
        play(crowd, 2, 30)
        head = max(crowd.agents, key=lambda agent: agent.position)
        assert head.state == "arrived"
        head.remove()


def test_archers_and_a_stuck_brute_do_not_hold_up_the_rest():
    level = corridor(1)
    crowd, target = gp.Crowd(level, None), thing(level.to_point((28, 7)))
    crowd.add(level.to_point((8, 7)), size=50).chase(target)
    crowd.add(level.to_point((12, 7)), size=28).chase(target, stop_at=300)
    fighter = crowd.add(level.to_point((2, 7)), size=28).chase(target)
    play(crowd, 15)
    assert [agent.state for agent in crowd.agents] == ["no_path", "arrived", "arrived"]
    assert fighter.position[0] > 27.9 * 32


def test_a_giant_and_a_swarm_keep_apart():
    crowd = gp.Crowd(open_level(30, 30), None)
    crowd.add((480, 480), 60, 200)
    for point in np.random.default_rng(0).uniform(400, 560, (60, 2)):
        crowd.add(point, size=10)
    play(crowd, 6, 30)
    assert np.hypot(*(crowd.positions[1:] - crowd.positions[0]).T).min() > 95


@pytest.mark.parametrize("count", [8, 20, 60])
def test_those_spawned_in_a_corner_all_get_out(count):
    crowd, target = gp.Crowd(open_level(24, 24), None), thing((500, 500))
    for _ in range(count):
        crowd.add((16, 16), size=24).chase(target)
    play(crowd, 20, 30)
    assert crowd.positions.min() > 250


def test_one_that_stands_in_a_corridor_is_passed_and_not_swept_along():
    crowd = gp.Crowd(corridor(1), None)
    idler = crowd.add((400, 240), size=24)
    walker = crowd.add((340, 240), size=24).go_to((900, 240))
    play(crowd, 10)
    assert (walker.state, idler.position[0] < 480) == ("arrived", True)


@pytest.mark.parametrize("by_body", [False, True])
def test_an_agent_is_not_shoved_by_its_chaser(by_body):
    crowd = gp.Crowd(open_level(20, 20), None)
    quarry = crowd.add(thing((300, 300)), size=(16, 40))
    hunter = crowd.add((100, 300), size=(16, 40)).chase(quarry.body if by_body else quarry)
    play(crowd, 3)
    assert (hunter.state, quarry.position) == ("arrived", (300, 300))


@pytest.mark.parametrize("seed", range(10))
def test_every_archer_of_a_few_gets_in_range(seed):
    crowd, target = gp.Crowd(open_level(24, 24), None), thing((600, 500))
    for point in np.random.default_rng(seed).uniform(50, 200, (5, 2)):
        crowd.add(point, size=24).chase(target, stop_at=100)
    play(crowd, 12, 30)
    assert [agent.state for agent in crowd.agents] == ["arrived"] * 5
