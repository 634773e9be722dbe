"""Agents with gravity in a crowd."""

import copy
import math
import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

import gamepath as gp
from tests.side_view.scenes import SIZE, TUTORIAL, Scene, boxes, runs
from tests.side_view.test_routes import HARD

COURSE = """
    .........H..b
    .........H###
    .........H...
    .........H...
    .....===.H...
    .............
    a..#.........
    ####..#######
"""
FLOOR = "................ / ................ / a.......c......b / ################"


@pytest.mark.parametrize("rate", [20, 31, 60, 240])
@pytest.mark.parametrize("text", [COURSE, *HARD.values()], ids=["course", *HARD])
def test_it_arrives_in_the_same_time_at_any_frame_rate_and_obeys_the_physics(text, rate):
    scene = Scene(text)
    agent = scene.add().go_to(scene.b)
    points, _ = scene.play(agent, 10, 1 / rate, until="arrived")
    assert agent.state == "arrived" and agent.position == pytest.approx(scene.b)
    assert (len(points) - 1) / rate == pytest.approx(scene.route().seconds, abs=2.01 / rate)
    scene.check(points, 1 / rate)


def test_motion_tells_what_it_is_doing():
    scene = Scene("....Hb / ....H# / ....H. / ....H. / ....H. / ....H. / a.#.H. / ######")
    agent = scene.add(jump_speed=750)
    assert agent.motion == "stand"
    _, motions = scene.play(agent.go_to(scene.b), 5)
    assert runs(motions)[-3:] == ["climb", "walk", "stand"]
    assert "jump fall" in " ".join(runs(motions))


def test_an_idle_body_falls_to_the_ground_and_one_in_a_wall_comes_out():
    scene = Scene(FLOOR)
    high, sunk = scene.add((100, 400)), scene.add((500, 70))
    points, _ = scene.play(high, 1)
    scene.check(points, 1 / 60)
    assert [*high.position, *sunk.position] == pytest.approx([100, 92, 500, 92])


@pytest.mark.parametrize(("columns", "x"), [([4], 118), ([3, 4, 5, 6], 86), ([0, 1, 2, 3, 4], 170)])
def test_a_door_that_shuts_on_a_body_does_not_put_it_through_the_ceiling(columns, x):
    level = gp.Level(gp.Grid.from_text("........\n########\n" * 2), 32)
    crowd = gp.Crowd(level, None)
    agent = crowd.add((143, 42), size=20, **TUTORIAL)
    crowd.update(1 / 60)
    level.block([level.to_point((column, 2)) for column in columns])
    crowd.update(1 / 60)
    assert agent.position == pytest.approx((x, 42))


def test_why_names_a_locked_door():
    level = gp.Level(gp.Grid.from_text("..#..\n..#..\n.....\n#####"), 32)
    level.block(level.to_point((2, 2)), area="locked")
    crowd = gp.Crowd(level, None)
    agent = crowd.add((16, 42), size=20, speed=150, gravity=1000, jump_speed=400).go_to((144, 42))
    crowd.update(2)
    assert agent.why() == "cell (4, 2) is walled off from it: it does not cross 'locked'"


def test_a_body_with_nothing_under_it_falls_off_the_map_until_it_is_put_back():
    scene = Scene("a........b / ##........")
    agent = scene.add(scene.b).go_to(scene.a)
    scene.play(agent, 5)
    assert agent.position[1] < -1000 and agent.state == "no_path"
    assert agent.why() == "it has nothing to land on, and falls off the map"
    agent.position = 96, 200
    scene.play(agent, 2)
    assert agent.state == "arrived"


def hop(player, start, seconds, speed=0):
    """Put a player where it is so long into jumping again and again."""
    flight = seconds % (2 / 3)
    player.position = start[0] + speed * seconds, start[1] + 1200 * flight - 1800 * flight**2


def test_a_chaser_does_not_copy_hops_nor_turn_for_ledges_that_the_player_passes():
    scene = Scene(
        "." * 30 + " / " + "....==" * 5 + " / " + "." * 30 + " / a..b" + "." * 26 + " / " + "#" * 30
    )
    player = scene.player(scene.b)
    agent, xs, states = scene.add(speed=200).chase(player), [], set()
    for frame in range(300):
        hop(player, scene.b, frame / 60, 250)
        scene.crowd.update(1 / 60)
        xs.append(agent.position[0])
        states.add((agent.motion, agent.state))
    assert states == {("walk", "moving")}
    assert xs[-1] == pytest.approx(scene.a[0] + 200 * 5, abs=10)


def test_one_that_keeps_up_with_a_slow_target_walks_all_the_time():
    scene = Scene(FLOOR)
    player = scene.player((scene.a[0] + SIZE[0], scene.a[1]))
    agent = scene.add().chase(player)
    for _ in range(60):
        player.position = player.position[0] + 2, player.position[1]
        scene.crowd.update(1 / 60)
        assert (agent.motion, agent.state) == ("walk", "arrived")


def test_a_chaser_follows_up_a_ladder_and_calls_back_once():
    scene, caught = Scene(COURSE), []
    player = scene.player((9.5 * 64, 430))
    agent = scene.add().chase(player, on_reach=caught.append)
    scene.play(agent, 6)
    assert caught == [agent] and agent.motion == "climb"


def test_it_waits_below_a_player_that_it_cannot_reach_and_says_why():
    scene = Scene("......b. / .....### / ........ / ........ / ........ / a....... / ########")
    player = scene.player(scene.b)
    agent = scene.add().chase(player)
    _, motions = scene.play(agent, 3)
    assert runs(motions) == ["walk", "stand"]
    assert agent.state == "no_path" and agent.position == pytest.approx((scene.b[0], 92))
    assert agent.why() == "the ledge at cell (5, 1) is 320 px up; it jumps 200"
    searches = scene.crowd.stats.searches
    scene.play(agent, 1)
    assert scene.crowd.stats.searches == searches
    scene.level.grid.block((3, 4))
    scene.play(agent, 4)
    assert agent.state == "arrived"


def test_a_jump_is_finished_when_the_order_changes_in_the_air():
    scene = Scene("........ / ........ / ........ / a......b / ###..###")
    agent = scene.add().go_to(scene.b)
    before = [agent.position]
    while agent.motion != "fall":
        scene.crowd.update(1 / 60)
        before.append(agent.position)
    after, _ = scene.play(agent.go_to(scene.a), 4, until="arrived")
    scene.check(np.vstack((before, after[1:])), 1 / 60)
    assert agent.position == pytest.approx(scene.a)


@pytest.mark.parametrize("push", [(-70, 30), (0, 150), (40, 0), (-20, -20)])
@pytest.mark.parametrize("frame", [5, 30, 45])
def test_it_recovers_from_knockback(push, frame):
    scene = Scene("........ / ........ / ........ / a......b / ###..### / ########")
    sprite = SimpleNamespace(position=scene.a)
    agent = scene.add(sprite).go_to(scene.b)
    scene.play(agent, frame / 60)
    sprite.position = tuple(np.add(sprite.position, push))
    points, _ = scene.play(agent, 4, until="arrived")
    scene.check(points[1:], 1 / 60)
    assert agent.position == pytest.approx(scene.b)


def test_one_knocked_off_a_ledge_steers_back_onto_it():
    scene = Scene("...... / .a.... / ##.... / ...... / ...... / ######")
    agent = scene.add()
    scene.play(agent, 0.1)
    agent.position = 180, scene.a[1] + 60
    scene.play(agent, 1)
    assert agent.position[1] == pytest.approx(scene.a[1])


def test_it_falls_when_its_floor_breaks_and_stops_at_a_door_that_shuts():
    scene = Scene("######## / .a...... / ######## / .......b / ########")
    agent = scene.add().go_to(scene.b)
    scene.play(agent, 2)
    assert agent.why() == "walls shut it off from cell (7, 3)"
    scene.level.grid.unblock((7, 2))
    scene.play(agent, 1)
    assert agent.state == "arrived"
    scene.play(agent.go_to((32, 92)), 0.3)
    scene.level.block([(200, 92), (480, 160)])
    scene.play(agent, 2)
    assert agent.state == "no_path" and agent.position[0] >= 256 + SIZE[0] / 2 - 1e-6


def test_a_wall_that_appears_in_mid_jump_is_not_entered():
    scene = Scene("........ / ........ / ........ / a......b / ###..### / ########")
    agent = scene.add().go_to(scene.b)
    while agent.motion != "jump":
        scene.crowd.update(1 / 60)
    scene.cells[:5, 4] = "#"
    scene.level.grid.edit([(4, row) for row in range(5)], walkable=False)
    scene.check(scene.play(agent, 2)[0], 1 / 60)


def test_an_edit_in_every_frame_does_not_hold_it_up():
    scene = Scene(COURSE)
    agent = scene.add(avoid={"spikes": 5}).go_to(scene.b)
    for frame in range(round(scene.route().seconds * 60) + 10):
        scene.level.set_area("spikes", cells=[(frame % 3, 0)])
        scene.crowd.update(1 / 60)
    assert agent.state == "arrived"


def test_it_keeps_out_of_hazards():
    scene = Scene("........... / ........... / ........... / a.^...^...b / ###########")
    agent = scene.add(avoid={"spikes": 20}).go_to(scene.b)
    points, _ = scene.play(agent, 5, 1 / 240, until="arrived")
    assert agent.state == "arrived"
    assert not shapely.intersects(scene.shape("^"), boxes(points, SIZE)).any()


@pytest.mark.parametrize("length", [0, 150])
@pytest.mark.parametrize("move", [True, False])
def test_it_takes_links(length, move):
    scene, taken, seen = Scene("####### / .a.#.b. / #######"), [], set()
    link = scene.level.link(scene.a, scene.b, length)
    sprite = SimpleNamespace(position=scene.a)
    agent = scene.add(sprite, move=move, on_link=lambda _, link: taken.append(link)).go_to(scene.b)
    for _ in range(40):
        scene.crowd.update(1 / 60)
        seen.add(agent.link)
        assert math.hypot(*agent.velocity) < 600
    assert taken == [link] and (link in seen) == (length > 0)
    assert agent.state == "arrived" and sprite.position == pytest.approx(scene.b)


def least_gap(agents):
    return np.diff(np.sort([agent.position[0] for agent in agents])).min()


@pytest.mark.parametrize("order", ["chase", "go_to", "stop", "flee"])
def test_walkers_do_not_stand_on_one_spot(order):
    scene = Scene(FLOOR)
    start = scene.c if order in ("stop", "flee") else scene.a
    agents = [scene.add(start, speed=300 - 40 * (index % 2)) for index in range(6)]
    target = scene.player(scene.a if order == "flee" else scene.c)
    for agent in agents:
        getattr(agent, order)(*[target][: order != "stop"])
    scene.play(agents[0], 6)
    before = scene.crowd.positions
    assert least_gap(agents) > 0.65 * SIZE[0]
    scene.play(agents[0], 1)
    assert np.allclose(scene.crowd.positions, before), "they have not come to rest"
    arrived = sum(agent.state == "arrived" for agent in agents)
    assert arrived == {"chase": 1, "stop": 0}.get(order, 6)


def test_a_queue_follows_when_its_target_goes_the_other_way():
    scene = Scene(FLOOR)
    player = scene.player(scene.b)
    agents = [scene.add(scene.c).chase(player) for _ in range(5)]
    scene.play(agents[0], 3)
    player.position = scene.a
    scene.play(agents[0], 5)
    assert scene.crowd.positions[:, 0].max() < scene.a[0] + 6 * SIZE[0]


def test_one_with_another_goal_passes_through_a_queue():
    scene = Scene(FLOOR)
    for _ in range(3):
        scene.add().go_to(scene.c)
    agent = scene.add(speed=200).go_to(scene.b)
    scene.play(agent, 5)
    assert agent.position == pytest.approx(scene.b)


def test_stop_at():
    scene = Scene(FLOOR)
    chaser = scene.add().chase(scene.player(scene.c), stop_at=100)
    walker = scene.add(scene.b).go_to((scene.c[0], 200), stop_at=70)
    scene.play(chaser, 3, 1 / 20)
    assert chaser.state == walker.state == "arrived"
    assert chaser.position[0] == pytest.approx(scene.c[0] - SIZE[0] - 100, abs=0.1)
    assert walker.position[0] == pytest.approx(scene.c[0] + 70, abs=0.1)


def test_of_several_targets_it_takes_the_nearest_by_path():
    scene = Scene("c....... / ##...... / ........ / ........ / ........ / a......b / ########")
    above, along = scene.player(scene.c), scene.player(scene.b)
    agent = scene.add().chase([above, along])
    scene.play(agent, 0.1)
    assert agent.order.target is along
    scene.play(agent, 2)
    assert agent.state == "arrived"


def test_patrol_and_follow():
    scene, done = Scene(COURSE), []
    guard, scout = scene.add().patrol([scene.a, scene.b], wait=0.5), scene.add()
    scout.follow([(400, 300), scene.b, (800, 92)], on_reach=done.append)
    points, _ = scene.play(guard, 20)
    scene.check(points, 1 / 60)
    at_ends = [np.isclose(points, end).all(axis=1) for end in (scene.a, scene.b)]
    assert runs(np.where(at_ends[0], "a", "b")[at_ends[0] | at_ends[1]])[:4] == list("abab")
    assert done == [scout] and scout.position == pytest.approx((800, 92))


def test_a_wanderer_keeps_near_and_out_of_pits():
    scene = Scene("........... / .....a..... / #######.### / " + "#######.### / " * 4 + "#" * 11)
    agent = scene.add().wander(radius=200, wait=0.1)
    points, _ = scene.play(agent, 30)
    assert np.abs(points[:, 0] - scene.a[0]).max() <= 200 + 64
    assert np.ptp(points[:, 0]) > 250 and points[:, 1].min() >= scene.a[1] - 1e-6


def test_it_flees_over_ledges():
    scene = Scene("............ / ..........## / b.a......... / #####..#####")
    agent = scene.add().flee(scene.player(scene.b))
    points, _ = scene.play(agent, 5)
    scene.check(points, 1 / 60)
    assert agent.position[0] > 10 * 64 and agent.state == "arrived"


@pytest.mark.parametrize("start", ["a", "c"])
def test_an_archer_keeps_its_range(start):
    scene = Scene(FLOOR)
    player = scene.player((scene.c[0] + 60, scene.c[1]))
    agent = scene.add(getattr(scene, start)).keep_range(player, 150, 250)
    for step in (0, -2, 3):
        for _ in range(90):
            player.position = player.position[0] + step, player.position[1]
            scene.crowd.update(1 / 60)
        scene.play(agent, 0.5)
        assert agent.state == "arrived"
        assert 150 <= math.dist(agent.position, player.position) <= 250.001


def test_flyers_share_the_crowd():
    scene = Scene(COURSE)
    runner, bat = scene.add(), scene.crowd.add(scene.a, speed=300, size=20)
    bat.go_to((100, 400))
    scene.play(runner.chase(bat), 3)
    assert bat.position == pytest.approx((100, 400)) and bat.motion == "stand"
    assert runner.position == pytest.approx((100, 92))
    assert runner.why() == "its target is in the air, above the ground where it waits"


def test_a_change_of_speed_changes_which_jumps_it_tries():
    scene = Scene("a......b / ###...##")
    agent = scene.add(speed=100).go_to(scene.b)
    scene.play(agent, 3)
    assert agent.why().endswith("is 192 px wide; it clears 107")
    agent.speed = 0
    scene.play(agent, 0.1)
    agent.speed = 300
    scene.play(agent, 2)
    assert agent.state == "arrived"


def test_many_speeds_share_few_graphs():
    scene = Scene(COURSE)
    agents = [scene.add(speed=speed).go_to(scene.b) for speed in np.linspace(300, 250, 60)]
    assert len(scene.crowd.ledge_graphs()) <= 8
    scene.check(scene.play(agents[-2], 3)[0], 1 / 60, speed=agents[-2].speed)
    scene.play(agents[0], 6)
    assert {agent.state for agent in agents} == {"arrived"}


@pytest.mark.parametrize("budget", [None, 0])
def test_far_chasers_of_a_moving_target_get_there_within_any_budget(budget):
    scene = Scene(" / ".join(["." * 1200] * 3 + ["a" + "." * 1198 + "b", "####." * 239 + "#####"]))
    scene.crowd.budget_ms, player = budget, scene.player(scene.b)
    agents = [scene.add((32 + 320 * index, 92)).chase(player) for index in range(50)]
    before = scene.crowd.positions
    for frame in range(200):
        player.position = scene.b[0] - 64 * (frame // 4 % 4), scene.b[1]
        scene.crowd.update(1 / 20)
    assert (scene.crowd.positions - before)[:, 0].min() > 300 * 8
    assert {agent.state for agent in agents} == {"moving"}
    assert scene.crowd.stats.searches < 10


def test_its_path_and_the_drawn_lines_follow_its_arcs():
    scene = Scene(COURSE)
    agent = scene.add().go_to(scene.b)
    scene.play(agent, 0.1)
    path, lines = shapely.LineString(agent.path), scene.crowd.path_segments()
    assert agent.path[-1] == pytest.approx(scene.b)
    points, _ = scene.play(agent, 5)
    assert shapely.distance(path, shapely.points(points[3:])).max() < 2
    assert len(lines) and shapely.distance(path, shapely.points(lines[:, 1])).max() < 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("seconds", [0, 0.6, 3.2])
def test_a_copy_carries_on(clone, seconds):
    scene = Scene(COURSE)
    agent = scene.add().go_to(scene.b)
    scene.play(agent, seconds)
    twin = clone(scene.crowd)
    for _ in range(360):
        scene.crowd.update(1 / 60)
        twin.update(1 / 60)
    assert twin.agents[0].state == "arrived"
    assert twin.positions == pytest.approx(scene.crowd.positions)


def test_a_slot_is_used_again_afresh():
    scene = Scene(COURSE)
    first = scene.add().go_to(scene.b)
    scene.play(first, 0.6)
    first.remove()
    second = scene.add(scene.b)
    points, motions = scene.play(second, 0.5)
    assert np.allclose(points, scene.b) and set(motions) == {"stand"} == {first.motion}


@pytest.mark.parametrize(
    "options, words",
    [
        ({"gravity": None}, "jump_speed needs gravity"),
        ({"gravity": -1}, "gravity"),
        ({"climbs": "ropes"}, "no such area"),
        ({"solid": True}, "cannot be solid"),
        ({"acceleration": 500}, "leave acceleration out"),
    ],
)
def test_bad_arguments_change_nothing(options, words):
    scene = Scene(FLOOR)
    with pytest.raises(gp.GamepathError, match=words):
        scene.crowd.add(scene.a, **TUTORIAL | options)
    assert len(scene.crowd) == 0


def test_nothing_is_compiled_or_loaded_after_the_first_agent_is_added():
    program = """
import sys
from numba.core import event
from tests.side_view.scenes import Scene
from tests.side_view.test_agents import COURSE
scene = Scene(COURSE)
player, first = scene.player(scene.b), scene.add()
modules = set(sys.modules)
with event.install_recorder("numba:compiler_lock") as recorder:
    scene.level.link(scene.a, (700, 92))
    first.chase([player, scene.player((20, 500))], stop_at=9)
    scene.add(avoid={"spikes": 3}, move=False).go_to((400, 200))
    scene.add().flee(player), scene.add().keep_range(player, 50, 90), scene.add().wander()
    scene.add().patrol([scene.a, scene.b]), scene.add(jump_speed=0, climbs=[]).chase(player)
    for frame in range(200):
        scene.level.grid.edit([(frame % 13, 2)], walkable=frame % 3 > 0, cost=2)
        scene.crowd.update(1 / 30)
    for agent in scene.crowd.agents:
        agent.path, agent.why(), agent.motion
    scene.crowd.path_segments(), scene.route()
print(len(recorder.buffer), set(sys.modules) - modules)
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert output.strip() == "0 set()"


def test_a_game_whose_y_points_down():
    scene = Scene(COURSE, y_down=True)
    agent = scene.add().chase(scene.player(scene.b))
    points, motions = scene.play(agent, 8, until="arrived")
    assert agent.state == "arrived" and {"jump", "climb"} <= set(motions)
    scene.check(points * (1, -1) + (0, 8 * 64), 1 / 60)
