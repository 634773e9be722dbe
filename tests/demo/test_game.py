import math

import numpy as np
import pytest
from arcade import key

from demo_game import LEVELS
from demo_game.enemies import Brute, Guard, Thief
from demo_game.player import MAX_HEALTH, SPEED, Controls
from demo_game.scripts import Fighter, Script

STEP = 1 / 30


def wait(world, seconds, direction=(0, 0)):
    for _ in range(round(seconds / STEP)):
        world.update(STEP, Controls(direction))


def play_out(view, seconds):
    world = view.stage.world
    while not world.outcome and world.time < seconds:
        view.on_update(STEP)
    return world


def keep_only(world, kind):
    kept = next(enemy for enemy in world.enemies if type(enemy) is kind)
    for enemy in list(world.enemies):
        if enemy is not kept:
            enemy.kill()
    return kept


def assert_clear_of_walls(world):
    corners = np.add(world.crowd.boxes, (0.01, 0.01, -0.01, -0.01))[:, [0, 1, 2, 1, 2, 3, 0, 3]]
    xs, ys = world.level.layout.cells_at(corners.reshape(-1, 2)).T
    assert world.level.grid.walkable[ys, xs].all()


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
    world.put_player(mud := world.level.to_point((2, 15)))
    wait(world, 1, direction=(1, 0))
    assert math.dist(mud, world.player.position) == pytest.approx(SPEED / 3)


def test_a_player_just_off_a_doorway_is_steered_through(start):
    world = start(LEVELS["dungeon"], enemies=0).stage.world
    world.player.center_x += 14
    wait(world, 1.5, direction=(0, -1))
    assert world.level.to_cell(world.player)[1] > 9


def test_a_shut_door_stops_the_player_and_reroutes_a_chaser(start):
    world = start(LEVELS["dungeon"], enemies=1).stage.world
    level, chaser = world.level, world.enemies[0]
    world.put_player(level.to_point((5, 8)))
    chaser.position = level.to_point((5, 12))
    wait(world, 0.1)
    assert np.max(chaser.agent.path, axis=0)[0] < 7 * 32
    world.update(STEP, Controls(use_door=True))
    wait(world, 0.5, direction=(0, -1))
    assert level.to_cell(world.player) == (5, 8)
    assert np.max(chaser.agent.path, axis=0)[0] > 14 * 32


def test_a_restart_opens_the_doors_again(start):
    view = start(LEVELS["dungeon"], enemies=0)
    view.stage.world.doors[0].set_open(False)
    view.on_key_press(key.R, 0)
    world = view.stage.world
    assert all(world.level.grid.walkable[world.level.to_cell(door)[::-1]] for door in world.doors)


def test_the_brute_cannot_follow_through_a_door(start):
    world = start(LEVELS["dungeon"]).stage.world
    brute = keep_only(world, Brute)
    world.put_player(world.level.to_point((29, 23)))
    wait(world, 10)
    assert (brute.agent.state, world.catches) == ("no_path", 0)
    assert "wide" in brute.agent.why()


def test_the_guard_patrols_until_it_sees_the_player(start):
    world = start(LEVELS["dungeon"]).stage.world
    guard = keep_only(world, Guard)
    wait(world, 3)
    assert not guard.is_alert
    assert math.hypot(*guard.agent.velocity) == pytest.approx(Guard.speed)
    world.put_player((guard.center_x + 150, guard.center_y))
    wait(world, 2)
    assert world.catches == 1


def test_the_thief_flees_and_has_a_gem(start):
    world = start(LEVELS["dungeon"]).stage.world
    thief = keep_only(world, Thief)
    world.put_player((thief.center_x - 90, thief.center_y))
    wait(world, 2)
    assert math.dist(thief.position, world.player.position) > 120
    world.put_player(thief.position)
    wait(world, STEP)
    assert world.gems_left == world.gem_total - 1


def test_nothing_moves_in_a_pause(start):
    view = start(LEVELS["dungeon"])
    view.on_update(STEP)
    before = view.stage.world.crowd.positions.copy()
    view.on_key_press(key.P, 0)
    view.on_update(STEP)
    assert np.array_equal(view.stage.world.crowd.positions, before)
