import math

import numpy as np
import pytest
from arcade import key

from demo_game import LEVELS
from demo_game.enemies import Archer, Bat, Brute, Enemy, Guard, Thief
from demo_game.player import MAX_HEALTH, SPEED, Controls
from demo_game.scripts import Fighter, Script
from demo_game.stage import Overlay
from demo_game.world import GRACE_SECONDS
from tests.demo.playing import STEP, keep_only, play_out, wait


def assert_clear_of_walls(world):
    corners = np.add(world.crowd.boxes, (0.01, 0.01, -0.01, -0.01))[:, [0, 1, 2, 1, 2, 3, 0, 3]]
    xs, ys = world.level.layout.cells_at(corners.reshape(-1, 2)).T
    is_clear = world.level.grid.walkable[ys, xs]
    for area in ("Water", "locked") if not is_clear.all() else ():
        crosses = np.repeat([area in agent.crosses for agent in world.crowd.agents], 4)
        is_clear |= crosses & world.level.area(area)[ys, xs]
    assert is_clear.all()


@pytest.mark.parametrize("name", LEVELS)
def test_a_scripted_player_wins(start, name):
    view = start(LEVELS[name], Fighter)
    world = play_out(view, seconds=200)
    assert (world.outcome, world.gems_left) == ("won", 0)
    view.on_draw()


@pytest.mark.parametrize("name", LEVELS)
def test_enemies_catch_a_still_player_without_entering_a_wall(start, name):
    view = start(LEVELS[name], Script)
    world = view.stage.world
    while not world.outcome and world.time < 60:
        view.on_update(STEP)
        assert_clear_of_walls(world)
    assert (world.outcome, world.catches) == ("lost", MAX_HEALTH)
    view.on_key_press(key.ENTER, 0)
    assert view.stage.world.player.health == MAX_HEALTH


def test_the_horde_is_over_two_thousand(start):
    assert len(start(LEVELS["horde"]).stage.world.crowd.agents) > 2000


def test_walls_stop_the_player_and_mud_slows_them(start):
    world = start(LEVELS["dungeon"], enemies=0).stage.world
    wait(world, 2, direction=(0, 1))
    assert world.level.to_cell(world.player) == (5, 1)
    world.player.put(mud := world.level.to_point((2, 15)))
    wait(world, 1, direction=(1, 0))
    assert math.dist(mud, world.player.position) == pytest.approx(SPEED / 3)


def test_a_player_just_off_a_doorway_is_steered_through(start):
    world = start(LEVELS["dungeon"], enemies=0).stage.world
    world.player.center_x += 14
    wait(world, 1.5, direction=(0, -1))
    assert world.level.to_cell(world.player)[1] > 9


def test_a_shut_door_stops_the_player_and_reroutes_a_chaser(start):
    world = start(LEVELS["dungeon"], enemies=1).stage.world
    level, chaser = world.level, keep_only(world, Enemy)
    world.player.put(level.to_point((5, 8)))
    chaser.position = level.to_point((5, 12))
    wait(world, 0.1)
    assert np.max(chaser.agent.path, axis=0)[0] < 7 * 32
    world.update(STEP, Controls(use=True))
    wait(world, 0.5, direction=(0, -1))
    assert level.to_cell(world.player) == (5, 8)
    assert np.max(chaser.agent.path, axis=0)[0] > 14 * 32


def test_a_restart_opens_the_doors_again(start):
    view = start(LEVELS["dungeon"], enemies=0)
    view.stage.world.doors[0].set_open(False)
    view.on_key_press(key.R, 0)
    world = view.stage.world
    for door in world.doors:
        assert world.level.grid.walkable[world.level.to_cell(door)[::-1]] != door.is_locked


def test_the_brute_cannot_follow_through_a_door(start):
    world = start(LEVELS["dungeon"]).stage.world
    brute = keep_only(world, Brute)
    world.player.put(world.level.to_point((46, 15)))
    wait(world, 10)
    assert (brute.agent.state, world.catches) == ("no_path", 0)
    assert "wide" in brute.agent.why()


def test_the_guard_sees_only_ahead_and_searches_where_it_lost_the_player(start):
    world = start(LEVELS["dungeon"]).stage.world
    guard = keep_only(world, Guard)
    wait(world, 3)
    assert math.hypot(*guard.agent.velocity) == pytest.approx(Guard.speed)
    world.player.put((guard.center_x - 60, guard.center_y))
    wait(world, 0.2)
    assert not guard.is_alert
    world.player.put(last_seen := (guard.center_x + 150, guard.center_y))
    wait(world, 0.1)
    world.player.put(world.places.player)
    wait(world, 2)
    assert guard.is_alert and math.dist(guard.position, last_seen) < 40
    wait(world, Guard.search_seconds)
    assert guard.agent.order.kind == "patrol"


def test_a_guard_hears_a_blast_behind_it(start):
    world = start(LEVELS["dungeon"]).stage.world
    guard = keep_only(world, Guard)
    wait(world, 5)
    world.player.put((guard.center_x - 200, guard.center_y))
    world.update(STEP, Controls(blast=True))
    wait(world, 3)
    assert world.catches == 1


def test_the_bat_flies_straight_over_the_lake(start):
    world = start(LEVELS["meadow"]).stage.world
    bat = keep_only(world, Bat)
    bat.position = world.level.to_point((12, 26))
    world.player.put(world.level.to_point((12, 34)))
    wait(world, 1.5)
    assert world.level.area("Water")[world.level.to_cell(bat)[::-1]]
    wait(world, 3)
    assert world.catches == 1


def test_the_archer_backs_off_and_shoots_across_the_river(start):
    world = start(LEVELS["meadow"]).stage.world
    archer = keep_only(world, Archer)
    world.player.put((archer.center_x + 20, archer.center_y + 50))
    wait(world, 4)
    assert Archer.near - 1 <= math.dist(archer.position, world.player.position) <= Archer.far + 1
    world.player.put(world.level.to_point((31, 12)))
    archer.position, catches = world.level.to_point((36, 12)), world.catches
    wait(world, 4)
    assert world.catches > catches
    assert world.level.to_cell(archer)[0] >= 36


def test_a_chaser_follows_the_player_down_the_stairs(start):
    world = start(LEVELS["meadow"]).stage.world
    chaser = keep_only(world, Enemy)
    chaser.position = world.level.to_point((14, 5))
    world.player.put(world.level.to_point((18, 5)))
    world.update(STEP, Controls(use=True))
    assert world.level.to_cell(world.player) == (39, 28)
    wait(world, 0.6, direction=(0, -1))
    wait(world, 2.5)
    assert world.catches == 1


def test_a_locked_door_needs_the_key_but_lets_guards_through(start):
    world = start(LEVELS["dungeon"]).stage.world
    guard, level = keep_only(world, Guard), world.level
    outside, inside = level.to_point((28, 19)), level.to_point((28, 22))
    assert level.find_route(outside, inside, crosses=guard.agent.crosses).length == 3 * 32
    world.player.put(outside)
    world.update(STEP, Controls(use=True))
    assert "key" in world.remark and world.player.route_to(inside) is None
    world.player.put(world.keys[0].position)
    wait(world, STEP)
    world.player.put(outside)
    world.update(STEP, Controls(use=True))
    assert world.player.route_to(inside).length == 3 * 32


def test_e_with_nothing_to_use_says_so(start):
    view = start(LEVELS["dungeon"])
    view.on_key_press(key.E, 0)
    view.on_update(STEP)
    view.on_draw()
    assert "door" in view.stage.world.remark


def test_the_player_cannot_walk_through_an_enemy(start):
    world = start(LEVELS["dungeon"], enemies=1).stage.world
    enemy = world.enemies[0]
    enemy.position = place = world.player.center_x + 60, world.player.center_y
    wait(world, 1, direction=(1, 0))
    assert enemy.position == place
    assert world.player.center_x == pytest.approx(place[0] - 12 - 10, abs=0.5)


def test_enemies_wait_at_first_with_their_paths_showing(start):
    view = start(LEVELS["dungeon"])
    world, before = view.stage.world, view.stage.world.crowd.positions
    wait(world, GRACE_SECONDS - 0.1)
    assert np.abs(world.crowd.positions - before).max() < 1e-6
    assert view.stage.overlay is Overlay.PATHS and len(world.crowd.path_segments()) > 10
    wait(world, 1)
    assert np.abs(world.crowd.positions - before).max() > 50


def test_the_horde_is_soon_on_screen_and_comes_from_every_side(start):
    world = start(LEVELS["horde"]).stage.world
    wait(world, 5)
    offsets = world.crowd.positions - world.player.position
    assert (np.abs(offsets) < (426, 240)).all(axis=1).sum() > 100
    wait(world, 7)
    dx, dy = (world.crowd.positions - world.player.position).T
    sectors, _ = np.histogram(np.arctan2(dy, dx)[np.hypot(dx, dy) < 100], 8, (-np.pi, np.pi))
    assert sectors.min() >= 5


def test_the_thief_flees_and_has_a_gem(start):
    world = start(LEVELS["dungeon"]).stage.world
    thief = keep_only(world, Thief)
    world.player.put((thief.center_x - 90, thief.center_y))
    wait(world, 2)
    assert math.dist(thief.position, world.player.position) > 120
    world.player.put(thief.position)
    wait(world, STEP)
    assert world.gems_left == world.gem_total - 1


def test_nothing_moves_in_a_pause(start):
    view = start(LEVELS["dungeon"])
    wait(view.stage.world, GRACE_SECONDS + 0.5)
    before = view.stage.world.crowd.positions.copy()
    view.on_key_press(key.P, 0)
    view.on_update(STEP)
    assert np.array_equal(view.stage.world.crowd.positions, before)
