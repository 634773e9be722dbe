"""Agents that differ in where they may go, and that take links."""

import math

import numpy as np
import pytest

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, play, seconds_to_arrive, thing

both_ways_of_planning = pytest.mark.parametrize("number", [1, 14], ids=["own", "shared"])


def run(crowd, seconds):
    """As `play`, for those that may be over walls."""
    return np.array([crowd.update(1 / 60) or crowd.positions for _ in range(round(seconds * 60))])


@pytest.fixture
def lake():
    level = open_level(12, 7)
    level.block(
        [level.to_point((x, y)) for x in (5, 6) for y in range(6)], area="Water", see_through=True
    )
    return level


def test_kinds_share_a_crowd_and_each_goes_its_own_way(lake):
    crowd, player = gp.Crowd(lake, None), thing((350, 200))
    orc = crowd.add((30, 200), size=20).chase(player)
    bat = crowd.add((30, 170), size=20, crosses="Water").chase(player)
    fish = crowd.add((176, 60), size=20, floor="Water").chase(player)
    archer = crowd.add((30, 140), size=20).chase(player, stop_at=220)
    track = run(crowd, 8)
    assert (track[:, 0, 1].min() < 32, track[:, 1, 1].min() > 160) == (True, True)
    assert 170 <= track[:, 2, 0].min() <= track[:, 2, 0].max() <= 214
    assert [it.state for it in (orc, bat, fish, archer)] == [
        "arrived",
        "arrived",
        "no_path",
        "arrived",
    ]
    assert (archer.position[0] < 160, "'Water'" in fish.why()) == (True, True)


@both_ways_of_planning
def test_a_key_opens_a_door_in_mid_game(number):
    level, marks = level_of("A.D..B")
    level.block(marks.D, area="locked")
    crowd = gp.Crowd(level, None)
    agents = [crowd.add(marks.A).go_to(marks.B) for _ in range(number)]
    run(crowd, 1)
    assert (agents[0].state, "'locked'" in agents[0].why()) == ("no_path", True)
    for agent in agents:
        agent.crosses = "locked"
    run(crowd, 2)
    assert (crowd.positions == marks.B).all()


@both_ways_of_planning
def test_danger_that_is_set_on_every_frame_is_avoided_at_full_speed(number):
    level = open_level(20, 9)
    level.set_area("danger", cells=[])
    crowd, track = gp.Crowd(level, None), []
    for _ in range(number):
        crowd.add((16, 144), avoid={"danger": 9}).go_to((620, 144))
    for frame in range(400):
        level.set_area("danger", cells=[(9 + frame % 2, 0), *((10, y) for y in range(2, 7))])
        track += [*run(crowd, 1 / 60)]
    assert (crowd.positions == (620, 144)).all()
    # Smoothing may shave a corner of it, where that is no dearer than going round.
    assert sum(level.to_cell(at[0]) in [(10, y) for y in range(2, 7)] for at in track) <= 2


def test_its_own_costs_slow_it():
    level = open_level(10, 1)
    level.set_area("mud", cells=[(x, 0) for x in range(2, 8)])
    crowd = gp.Crowd(level, None)
    crowd.add((16, 16), 96, costs={"mud": 2}).go_to((304, 16))
    assert seconds_to_arrive(crowd) == pytest.approx((9 + 6) * 32 / 96, abs=0.02)


@both_ways_of_planning
@pytest.mark.parametrize("length", [0, 120])
def test_a_link_takes_the_time_of_its_length(number, length):
    level, marks = level_of("A.C#D.B")
    link, calls = level.link(marks.C, marks.D, length), []
    crowd, crossed = gp.Crowd(level, None), set()
    for _ in range(number):
        agent = crowd.add(marks.A, on_link=lambda *call: calls.append(call)).go_to(marks.B)
    crowd.update(0)
    assert agent.path == [marks.C, marks.D, marks.B]
    frames = 0
    while agent.state != "arrived" and frames < 999:
        crowd.update(1 / 60)
        frames, crossed = frames + 1, crossed | {agent.link}
        assert math.hypot(*agent.velocity) <= 120.001
    assert frames / 60 == pytest.approx((128 + length) / 120, abs=1 / 59)
    assert (calls[-1], len(calls), link in crossed) == ((agent, link), number, length > 0)


@both_ways_of_planning
def test_chasers_follow_through_links_that_come_and_go(number):
    level, marks = level_of("A..C#D..E#F..B/....#....#....")
    crowd, player = gp.Crowd(level, None), thing(marks.B)
    for _ in range(number):
        crowd.add(marks.A).chase(player)
    first = level.link(marks.C, marks.D)
    for change, state in [
        (lambda: None, "no_path"),
        (lambda: level.link(marks.E, marks.F, 32), "arrived"),
        (
            lambda: (setattr(player, "position", marks.A), run(crowd, 0.2), first.remove()),
            "no_path",
        ),
        (lambda: level.link(marks.C, marks.D), "arrived"),
    ]:
        change()
        run(crowd, 5)
        assert {agent.state for agent in crowd.agents} == {state}


def test_every_order_takes_links():
    level, marks = level_of("A.C#D..B/...#....")
    level.link(marks.C, marks.D)
    crowd = gp.Crowd(level, None)
    crowd.add(marks.A).patrol([marks.A, marks.B])
    crowd.add(marks.A).follow([marks.C, marks.B])
    crowd.add(marks.A).keep_range(marks.B, 20, 50)
    crowd.add(marks.A).wander(marks.B, 40)
    crowd.add(level.to_point((1, 0))).flee(marks.A)
    crowd.move_group([crowd.add(marks.A)], marks.B)
    assert (run(crowd, 4)[:, :, 0].max(axis=0) > 160).all()


def test_a_thousand_queue_at_one_link():
    level = open_level(90, 40, np.s_[:, 40])
    level.link((1200, 640), (1400, 640))
    crowd = gp.Crowd(level, None)
    for index in range(1000):
        crowd.add((100 + 24 * (index % 30), 200 + 24 * (index // 30)), size=20).go_to((2300, 640))
    for _ in range(90 * 30):
        crowd.update(1 / 30)
        if crowd.positions[:, 0].min() > 1300:
            break
    assert crowd.positions[:, 0].min() > 1300


@both_ways_of_planning
def test_below_a_ledge_it_has_no_way_back_and_stops_searching(number):
    level, marks = level_of("A..../...../...../B....")
    level.grid.set_one_way([(x, 2) for x in range(5)], "down")
    crowd, player = gp.Crowd(level, None), thing(marks.B)
    agents = [crowd.add(marks.A).chase(player) for _ in range(number)]
    assert seconds_to_arrive(crowd) < 1
    player.position = marks.A
    track, searches = play(crowd, 2), crowd.stats.searches
    play(crowd, 1)
    assert (agents[0].state, "one-way" in agents[0].why()) == ("no_path", True)
    assert (track[:, :, 1].max() <= 32, crowd.stats.searches) == (True, searches)


def test_one_kind_too_many_is_refused_and_changes_nothing(lake):
    crowd = gp.Crowd(lake, None)
    agents = [crowd.add((30, 30), avoid={"Water": 2 + index}) for index in range(64)]
    with pytest.raises(gp.LimitError, match="at most 64 kinds"):
        crowd.add((30, 30), avoid={"Water": 99})
    with pytest.raises(gp.LimitError, match="at most 64 kinds"):
        agents[0].crosses = "Water"
    assert (len(crowd), agents[0].crosses) == (64, ())


@pytest.mark.parametrize("share", [True, False])
def test_the_way_beyond_a_link_is_drawn_for_the_last_of_many_agents(share):
    level = open_level(40, 30, np.s_[:, 20])
    entry, way_out, goal = (level.to_point(cell) for cell in [(2, 2), (22, 2), (38, 2)])
    level.link(entry, way_out)
    crowd = gp.Crowd(level, None, share=share)
    for index in range(200):
        crowd.add(level.to_point((25 + index % 10, 10 + index // 10)), size=8).go_to(goal)
    crowd.add(level.to_point((2, 20)), size=8).go_to(goal)
    crowd.update(0)
    assert (np.abs(crowd.path_segments() - [way_out, goal]).max(axis=(1, 2)) < 1e-6).any()
