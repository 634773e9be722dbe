"""Everyone arrives, and states tell the truth."""

import math

import numpy as np
import pytest

import gamepath as gp
from tests.crowd.random_scenes import make_scene, play_scene
from tests.crowd.scenes import level_of, open_level, play, seconds_to_arrive, thing


@pytest.mark.parametrize(
    "seed",
    [
        *range(60),
        398,
        469,
        853,
        1393,
        1736,
        1760,
        1786,
        1794,
        2020,
        2306,
        2343,
        2652,
        3092,
        3149,
        7295,
    ],
)
def test_a_random_scene_ends_with_nobody_stuck_misreported_or_in_a_wall(seed):
    assert play_scene(make_scene(seed)) == []


def test_one_that_a_passer_by_shoves_from_a_shared_goal_comes_back():
    level = open_level(20, 3, np.s_[0], np.s_[2])
    crowd = gp.Crowd(level, None)
    for start, goal in [(13, 6), (1, 6), (0, 10)]:
        crowd.add(level.to_point((start, 1)), 120, 26).go_to(level.to_point((goal, 1)))
    play(crowd, 30)
    assert [agent.state for agent in crowd.agents] == ["arrived"] * 3
    assert np.abs(crowd.positions[:2, 0] - 6.5 * 32).max() < 1.4 * 26


@pytest.mark.parametrize("order", ["go_to", "chase"])
def test_knocked_back_through_a_door_that_shuts_it_goes_round(order):
    level, _ = level_of("/".join("." * 10 + cell + "." * 19 for cell in "##.###."))
    crowd, body = gp.Crowd(level, None), thing((48, 144))
    getattr(crowd.add(body, size=20), order)(thing((900, 144)))
    play(crowd, 9, until=lambda: body.position[0] > 385)
    while body.position[0] > 305:
        body.position = level.slide(body.position, (-12, 0), 20)
        crowd.update(1 / 60)
    level.block((336, 144))
    seconds_to_arrive(crowd)
    assert math.dist(body.position, (900, 144)) < 15


def test_fast_ones_on_a_hexagonal_map_do_not_catch_on_corners():
    walkable = np.ones((16, 16), bool)
    walkable[[1, 2, 3, 5], [10, 10, 9, 10]] = False
    crowd = gp.Crowd(gp.Level(gp.Grid(walkable, tiling="hexagonal"), 32), None)
    crowd.add((288, 112), speed=400, size=14).go_to((336, 280))
    crowd.add((160, 352), speed=400, size=14).go_to((480, 256))
    assert seconds_to_arrive(crowd) < 3


@pytest.mark.parametrize("how", ["blocker", "edit"])
def test_it_walks_out_of_what_shuts_on_it_and_through_no_wall(how):
    level, _ = level_of("#########/....#..../###.#####/###...###/#########/.........")
    crowd, cells = gp.Crowd(level, None), [(3, 1), (3, 2), (3, 3), (4, 3), (5, 3)]
    agent = crowd.add(level.to_point((5, 3)), size=20)
    crowd.update(0.1)
    if how == "blocker":
        level.block([level.to_point(cell) for cell in cells])
    else:
        level.grid.edit(cells, walkable=False)
    visited = {level.to_cell(point) for point in play(crowd, 3)[:, 0]}
    assert (visited, level.to_cell(agent)) == ({*cells, (2, 1)}, (2, 1))


def test_shut_in_on_all_sides_it_stays_and_says_so():
    level, marks = level_of("###./#A#./###.")
    crowd = gp.Crowd(level, None)
    agent = crowd.add(marks.A, size=20).go_to((112, 48))
    crowd.update(0)
    agent.position = marks.A
    crowd.update(0)
    level.block(marks.A)
    for frame in range(60):
        level.grid.edit([(3, 0)], walkable=frame % 2)
        crowd.update(1 / 60)
    assert (agent.state, agent.position, "shut in" in agent.why()) == ("no_path", marks.A, True)


@pytest.mark.parametrize("fps", [10, 60])
@pytest.mark.parametrize("walls", [(), (np.s_[2:, 2],)], ids=["open", "round a wall"])
def test_a_patrol_loses_no_time_at_its_points(fps, walls):
    def walked(fps):
        crowd = gp.Crowd(open_level(6, 4, *walls), None)
        crowd.add((48, 48), 130, 20).patrol([(48, 48), (112, 48), (112, 112)])
        return play(crowd, 10, fps)[-1, 0]

    assert walked(fps) == pytest.approx(walked(240), abs=0.1)


def test_a_target_that_joins_the_crowd_after_the_order_is_not_shoved():
    crowd, target = gp.Crowd(open_level(30, 30), None), thing((400, 480))
    chaser = crowd.add((100, 480), size=(16, 40)).chase(target)
    crowd.add(target, size=(16, 40))
    play(crowd, 5)
    assert (chaser.state, target.position) == ("arrived", (400, 480))


def test_a_thousand_that_flee_do_not_hold_up_another_order():
    crowd, player = gp.Crowd(open_level(128, 128), budget_ms=0), thing((2048, 2048))
    for point in np.random.default_rng(0).uniform(1500, 2600, (1000, 2)):
        crowd.add(point, size=20).flee(player)
    other = crowd.add((100, 100), size=20).go_to((200, 100))
    for _ in range(3):
        crowd.update(1 / 60)
    assert other.state == "moving"


def test_the_path_of_one_that_is_jostled_still_leads_to_its_goal():
    level = open_level(30, 12, np.s_[:6, 12], np.s_[7:, 12])
    crowd, goal = gp.Crowd(level, None, share=False), (880.0, 80.0)
    agents = [crowd.add((60 + 30 * (k % 6), 60 + 30 * (k // 6)), size=20) for k in range(36)]
    for frame in range(300):
        for agent in agents:
            agent.go_to(goal)
        crowd.update(1 / 60)
        if frame % 10 == 0:
            crowd.update(0)
            assert all(agent.path[-1:] == [pytest.approx(goal)] for agent in agents)
