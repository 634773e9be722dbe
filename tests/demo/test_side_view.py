import arcade
import pytest

from demo_game import LEVELS, launch
from demo_game.enemies import Enemy
from demo_game.player import MAX_HEALTH, Controls
from demo_game.scripts import Fighter
from demo_game.side_view import GRAVITY, JUMP_SPEED
from tests.demo.playing import STEP, keep_only, play_out, wait


def stand_at(world, cell):
    world.player.put(world.level.to_point(cell))
    wait(world, 0.3)


def cell_of(world):
    return world.level.to_cell(world.player)


@pytest.fixture
def tower(start):
    return start(LEVELS["tower"], enemies=0).stage.world


@pytest.mark.parametrize("dt", [1 / 20, 1 / 60, 1 / 240])
def test_a_jump_is_as_high_at_any_frame_rate_and_is_not_repeated_in_the_air(tower, dt):
    stand_at(tower, (13, 20))
    floor, heights = tower.player.center_y, []
    for frame in range(round(0.6 / dt)):
        tower.update(dt, Controls(jump=frame in (0, round(0.3 / dt))))
        heights.append(tower.player.center_y - floor)
    assert max(heights) == pytest.approx(JUMP_SPEED**2 / 2 / GRAVITY, abs=0.5)


def test_a_plank_is_jumped_through_and_stood_on(tower):
    stand_at(tower, (13, 20))
    tower.update(STEP, Controls(jump=True))
    wait(tower, 2)
    assert cell_of(tower) == (13, 17)
    assert tower.player.bottom == pytest.approx(4 * 32)


def test_a_ladder_is_climbed_held_stood_on_and_gone_down(tower):
    stand_at(tower, (7, 20))
    tower.player.center_x += 14
    wait(tower, 0.4, direction=(0, 1))
    wait(tower, 1)
    assert cell_of(tower) == (7, 18)
    wait(tower, 1, direction=(0, 1))
    wait(tower, 1)
    assert cell_of(tower) == (7, 15)
    wait(tower, 2, direction=(0, -1))
    assert cell_of(tower) == (7, 20)


def test_a_chaser_jumps_and_climbs_after_the_player(start):
    world = start(LEVELS["tower"]).stage.world
    chaser, motions = keep_only(world, Enemy), set()
    world.player.put(world.level.to_point((19, 12)))
    while not world.catches and world.time < 30:
        wait(world, STEP)
        motions.add(chaser.agent.motion)
    assert world.catches == 1
    assert {"jump", "fall"} <= motions


def test_falling_off_the_map_costs_a_heart_and_goes_back_to_the_start(start, tmp_path):
    (tmp_path / "pit.txt").write_text("..........\nS........G\n###....###")
    world = start(tmp_path / "pit.txt", side_view=True, enemies=0).stage.world
    world.player.put(world.level.to_point((5, 1)))
    wait(world, 1)
    assert (world.player.health, cell_of(world)) == (MAX_HEALTH - 1, (0, 1))


def test_the_sky_above_the_map_is_open(start, tmp_path):
    (tmp_path / "wall.txt").write_text("...#...\nS..#..G\n#######")
    world = start(tmp_path / "wall.txt", side_view=True, enemies=0).stage.world
    stand_at(world, (2, 1))
    world.update(STEP, Controls(jump=True))
    wait(world, 0.3, direction=(1, 0))
    wait(world, 1)
    assert world.player.bottom == pytest.approx(3 * 32)
    wait(world, 0.4, direction=(1, 0))
    wait(world, 0.5)
    assert cell_of(world) == (5, 1)


def test_a_platformers_coins_become_gems_on_the_ledges_below_them(start):
    path = launch.find_map(":resources:tiled_maps/map.json")
    world = start(path, side_view=True).stage.world
    coins = arcade.load_tilemap(path, scaling=0.25).sprite_lists["Coins"]
    assert sorted(gem.center_x for gem in world.gems) == sorted(coin.center_x for coin in coins)
    for gem in world.gems:
        x, y = world.level.to_cell(gem)
        assert world.level.grid.walkable[y : y + 2, x].tolist() == [True, False]


@pytest.mark.parametrize(
    "name", ["map", "map_with_ladders", "map2_level_1", "map2_level_2", "level_1", "level_2"]
)
def test_arcades_platformer_maps_can_be_won(start, name):
    path = launch.find_map(f":resources:tiled_maps/{name}.json")
    view = start(path, Fighter, side_view=True)
    assert play_out(view, seconds=120).outcome == "won"
    view.on_draw()
