"""Cached paths, repairs, edits, shared routes and the budget."""

import math
import os
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

import gamepath as gp
from tests.crowd.scenes import (
    all_in,
    level_of,
    open_level,
    play,
    random_level,
    seconds_to_arrive,
    thing,
)

DOORS = """
    .......#.......
    A......D......B
    .......#.......
    .......#.......
    .......#.......
    .......#.......
    C......E......F
"""


def length_ahead(agent):
    return np.hypot(*np.diff([agent.position, *agent.path], axis=0).T).sum()


def chasers(level, start, target, number, **options):
    crowd = gp.Crowd(level, None, **options)
    for _ in range(number):
        crowd.add(start).chase(target)
    return crowd


@pytest.mark.parametrize("order", ["chase", "go_to"])
def test_an_order_given_on_every_frame_is_as_good_as_one(order):
    level, marks = level_of(DOORS)
    target, crowds = thing(marks.F), [gp.Crowd(level, None) for _ in range(2)]
    once, again = (getattr(crowd.add(marks.A, size=20), order) for crowd in crowds)
    once(target)
    assert (play(crowds[0], 5) == play(crowds[1], 5, each=lambda _: again(target))).all()
    assert crowds[0].stats == crowds[1].stats
    assert (crowds[0].stats.searches, crowds[0].stats.repairs) == (1, 0)
    assert crowds[0].stats.cache_hits > 200


def test_it_plans_again_only_when_the_target_changes_cell():
    target = thing((200, 10))
    crowd = chasers(open_level(10, 10), (10, 300), target, 1)
    for point, plans in [((200, 10), 1), ((220, 30), 1), ((230, 30), 2)]:
        target.position = point
        crowd.update(1 / 60)
        assert crowd.stats.searches + crowd.stats.repairs == plans


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
@pytest.mark.parametrize("seed", range(4))
def test_paths_stay_within_a_tenth_of_the_best_while_the_target_wanders(number, seed):
    rng = np.random.default_rng(seed)
    level = gp.Level(gp.Grid(rng.random((160, 160)) > 0.2))
    regions = level.grid.regions
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())[:, ::-1]
    start, target = level.to_point(cells[0]), thing(level.to_point(cells[-1]))
    crowd = chasers(level, start, target, number)
    for agent in crowd.agents:
        agent.speed = 0
    crowd.update(0)
    for cell in level.grid.find_path(cells[-1], cells[np.argmax(cells @ (1, -1))]).cells:
        target.position = level.to_point(cell)
        crowd.update(1 / 60)
        assert crowd.agents[0].path[-1] == pytest.approx(target.position)
        best = level.grid.find_path(cells[0], cell).cost * 32
        assert length_ahead(crowd.agents[0]) <= 1.1 * best
    assert number > 1 or crowd.stats.repairs > 3 * crowd.stats.searches


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
@pytest.mark.parametrize("period", [1, 5, 20])
@pytest.mark.parametrize("wobble", [1, 16])
def test_a_wobbling_target_behind_a_pillar_does_not_make_it_dither(number, period, wobble):
    level, target = open_level(16, 12, np.s_[2:10, 4:7]), thing((300, 192))
    crowd = chasers(level, (110, 192), target, number)

    def sway(frame):
        target.position = 300, 192 + wobble * (-1) ** (frame // period)

    track = play(crowd, 5, until=all_in(crowd, "arrived"), each=sway)[:, 0]
    assert track[-1, 0] > 280
    steps = np.diff(track[track[:, 0] < 230], axis=0)
    assert ((steps[1:] * steps[:-1]).sum(axis=1) > -1e-9).all()


def test_a_door_reroutes_just_those_that_pass_it_and_gives_the_shortcut_back():
    level, marks = level_of(DOORS)
    crowd = gp.Crowd(level, None)
    upper = crowd.add(marks.A, size=20).go_to(marks.B)
    crowd.add(marks.C, size=20).go_to(marks.F)
    play(crowd, 0.5)
    direct = length_ahead(upper)
    level.block(marks.D)
    crowd.update(0)
    assert (crowd.stats.searches, length_ahead(upper) > direct + 100) == (3, True)
    level.unblock(marks.D)
    crowd.update(0)
    assert (crowd.stats.searches, length_ahead(upper)) == (4, pytest.approx(direct))


def test_mud_dropped_on_its_way_is_walked_round():
    level = open_level(20, 9)
    crowd = gp.Crowd(level, None)
    agent = crowd.add((16, 16)).go_to((620, 270))
    play(crowd, 0.2)
    level.grid.edit([(x, y) for x in (9, 10) for y in (3, 4, 5)], cost=50)
    assert seconds_to_arrive(crowd) < 6
    assert agent.position == (620, 270)


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
def test_shut_out_it_comes_near_stops_searching_and_wakes_when_a_door_opens(number):
    level, marks = level_of(DOORS)
    crowd = chasers(level, marks.C, thing(marks.B), number)
    play(crowd, 0.5)
    level.block([marks.D, marks.E])
    play(crowd, 4)
    searches = crowd.stats.searches
    assert play(crowd, 2)[-1, 0] == pytest.approx((224, marks.B[1]), abs=0.01)
    assert all_in(crowd, "no_path")()
    assert crowd.stats.searches == searches
    assert crowd.agents[0].why() == "its target, at cell (14, 1), is walled off from it"
    level.unblock(marks.E)
    assert seconds_to_arrive(crowd) < 5


@pytest.mark.parametrize(
    ("goal", "size", "reason"),
    [
        ((400, 100), 40, "its body is 40 px wide; the gap at cell (7, 1) is 32 px"),
        ((400, 100), (20, 50), "its body is 50 px tall; the gap at cell (7, 1) is 32 px"),
        ((240, 100), 20, "its target is in a wall, at cell (7, 3)"),
        ((-500, 100), 20, "its target is off the map"),
    ],
)
def test_why_names_the_cause(goal, size, reason):
    crowd = gp.Crowd(level_of(DOORS)[0], None)
    agent = crowd.add((64, 160), size=size).go_to(goal)
    assert (agent.state, agent.why()) == ("planning", "it is still planning its path")
    play(crowd, 3)
    assert (agent.state, agent.why()) == ("no_path", reason)


def test_why_names_the_widest_of_the_gaps_that_are_too_narrow():
    level = open_level(12, 12, np.s_[:2, 6], np.s_[3:8, 6], np.s_[10:, 6])
    crowd = gp.Crowd(level, None)
    agent = crowd.add((60, 300), size=70).go_to((300, 300))
    crowd.update(0.1)
    assert agent.why() == "its body is 70 px wide; the gap at cell (6, 8) is 64 px"


@pytest.mark.parametrize(("share", "searches"), [(True, 1), (False, 50)])
def test_many_after_one_target_share_one_search(share, searches):
    level, marks = level_of(DOORS)
    crowd = chasers(level, marks.A, thing(marks.F), 50, share=share)
    assert seconds_to_arrive(crowd) < 4.5
    assert crowd.stats.searches == searches


def test_a_party_goes_on_as_it_shrinks_grows_and_is_sent_elsewhere():
    level, marks = level_of(DOORS)
    crowd = chasers(level, marks.A, target := thing(marks.F), 30)
    play(crowd, 0.5)
    for agent in crowd.agents[3:]:
        agent.remove()
    assert (np.diff(play(crowd, 0.5)[:, :, 0], axis=0) > 0).all()
    for _ in range(30):
        crowd.add(marks.C).chase(target)
    play(crowd, 0.5)

    def send_on(frame):
        for agent in crowd.agents:
            agent.go_to((400 + frame, 100))

    assert np.abs(np.diff(play(crowd, 0.5, each=send_on), axis=0)).sum(axis=2).min() > 0
    seconds_to_arrive(crowd)
    assert (crowd.positions == (429, 100)).all()


def test_members_in_different_regions_each_do_their_best():
    level, marks = level_of("A..#..B/...#.../...#C..")
    crowd = chasers(level, marks.A, target := thing(marks.B), 15)
    crowd.update(0.1)
    late = crowd.add(marks.C).chase(target)
    play(crowd, 2)
    assert (late.state, crowd.agents[0].state) == ("arrived", "no_path")


@pytest.fixture
def slow_clock(monkeypatch):
    """Every slice of planning seems to take a tenth of a millisecond."""
    ticks = count()
    monkeypatch.setattr(
        "gamepath.crowd.planning.scheduler.perf_counter", lambda: next(ticks) / 10_000
    )


def test_500_requests_on_one_frame_keep_the_budget_and_are_served_in_turn(slow_clock):
    rng = np.random.default_rng(1)
    crowd = gp.Crowd(random_level(rng, side=64))
    cells = np.argwhere(crowd.level.grid.walkable)[:, ::-1]
    for start, goal in crowd.level.layout.centres(rng.choice(cells, (500, 2))):
        crowd.add(start, speed=1).go_to(goal)
    for _ in range(120):
        searches = crowd.stats.searches
        crowd.update(1 / 60)
        assert crowd.stats.searches - searches <= 11
        waiting = [agent.state == "planning" for agent in crowd.agents]
        assert waiting == sorted(waiting)
    assert not any(waiting)


@pytest.mark.parametrize("number", [5, 40], ids=["own", "shared"])
def test_with_no_time_to_plan_and_an_edit_on_every_frame_all_still_arrive(number):
    level = open_level(150, 150, *(np.s_[y % 2 * 3 : 147 + y % 2 * 3, y * 9] for y in range(1, 9)))
    level.grid.edit([(x, 70) for x in range(0, 150, 2)], cost=3)
    crowd, target = gp.Crowd(level, budget_ms=0), thing((4000, 4000))
    for _ in range(number):
        crowd.add((40, 40), speed=6000).chase(target)
    for frame in range(1500):
        level.grid.edit([(140, 100)], walkable=frame % 2)
        crowd.update(1 / 60)
    assert all_in(crowd, "arrived")()


def test_it_keeps_walking_while_its_new_path_is_planned(slow_clock):
    crowd = gp.Crowd(open_level(60, 60), None)
    for row in range(100):
        crowd.add((20, 20 + row * 10)).go_to((1500, 20 + row * 10))
    crowd.update(1 / 60)
    crowd.budget_ms = 0.1
    for row, agent in enumerate(crowd.agents):
        agent.go_to((1000, 1900 - row))
    crowd.update(1 / 60)
    last = crowd.agents[-1]
    assert (last.state, math.hypot(*last.velocity)) == ("planning", pytest.approx(120))


def test_nothing_is_compiled_or_imported_during_a_frame():
    program = """
import sys, numpy as np, gamepath as gp
from numba.core import event
from tests.crowd.scenes import random_level, thing
from tests.crowd.test_invariants import mixed_crowd
rng = np.random.default_rng(0)
level = random_level(rng, muddy=True, side=300)
gp.Crowd(level)
modules = set(sys.modules)
with event.install_recorder("numba:compiler_lock") as recorder:
    crowd, player = mixed_crowd(rng, level, 300, budget_ms=5)
    crowd.agents[0].flee(player)
    crowd.agents[1].patrol([(50, 50), (90, 90)])
    for frame in range(300):
        player.position = player.position[0] + 5, player.position[1]
        level.block(rng.uniform(0, 9000, 2))
        level.grid.set_cost((frame, 7), 0.5)
        crowd.update(1 / 60)
    for agent in crowd.agents:
        agent.path, agent.can_see(player), agent.why(), agent.go_to((99, 99))
    crowd.update(1 / 60), crowd.path_segments()
print(len(recorder.buffer), set(sys.modules) - modules)
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.strip() == "0 set()"


@pytest.mark.parametrize("number", [5, 30], ids=["own", "shared"])
def test_an_edit_that_is_of_no_use_does_not_stir_those_that_wait(number):
    level = open_level(20, 10, np.s_[:, 10])
    crowd, target = gp.Crowd(level, None), thing((600, 160))
    for index in range(number):
        crowd.add((20 + 8 * index, 100), size=20).chase(target)
    play(crowd, 15, 30)
    track = play(crowd, 1, each=lambda frame: level.grid.edit([(15, 0)], walkable=frame % 2))
    assert (track == track[0]).all()


def test_an_edit_far_from_every_way_redoes_no_flood():
    level = open_level(60, 20)
    crowd = gp.Crowd(level, None)
    for row in range(14):
        crowd.add(level.to_point((20, row)), size=20).go_to(level.to_point((1, 7)))
    crowd.update(1 / 60)
    level.grid.block((55, 10))
    crowd.update(1 / 60)
    assert crowd.stats.searches == 1
    level.grid.block((10, 7))
    seconds_to_arrive(crowd)
    assert crowd.stats.searches == 2


def test_a_far_door_lets_in_the_part_of_a_party_that_was_shut_out():
    level = open_level(60, 20, np.s_[10])
    crowd, goal = gp.Crowd(level, None), level.to_point((3, 3))
    for column in range(7):
        for row in (6, 14):
            crowd.add(level.to_point((column, row)), 400, 20).go_to(goal)
    play(crowd, 3)
    assert [agent.state for agent in crowd.agents] == ["arrived", "no_path"] * 7
    level.grid.unblock((58, 10))
    seconds_to_arrive(crowd)


def test_a_member_that_is_put_beside_an_old_edit_takes_the_shortcut():
    level = open_level(90, 30, np.s_[1:, 60])
    crowd, goal = gp.Crowd(level, None), level.to_point((1, 28))
    agents = [crowd.add(level.to_point((5, 15 + row)), size=20).go_to(goal) for row in range(14)]
    agents[0].position = level.to_point((89, 0))
    crowd.update(1 / 60)
    agents[0].position = level.to_point((8, 28))
    level.grid.unblock((60, 28))
    crowd.update(1 / 60)
    agents[0].position = level.to_point((62, 28))
    play(crowd, 1)
    assert agents[0].position == pytest.approx(level.to_point((62, 28)) - np.array([120, 0]), abs=4)


def test_the_first_edit_of_a_game_finds_the_levels_grid_ready(monkeypatch):
    level = gp.Level(gp.Grid(np.ones((20, 20))))
    gp.Crowd(level).add((200, 200), size=48)
    monkeypatch.setattr("gamepath.grid.grid.Engine", lambda *_: pytest.fail("built in a frame"))
    level.grid.block((1, 1))
    assert not level.grid.walkable[1, 1]
