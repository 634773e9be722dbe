import os
import shutil
import subprocess

import arcade
import numpy as np
import pytest
from PIL import Image

import gamepath as gp
from demo_game import LEVELS, MAPS
from demo_game.places import Places
from demo_game.scripts import Fighter, Script
from tests.formats import making

EXAMPLES = [
    ("sewers.tmx", {"walls": ["Top"]}),
    ("isometric_grass_and_water.tmx", {"walls": []}),
    ("isometric_staggered_grass_and_water.tmx", {"walls": []}),
    ("hexagonal-mini.tmx", {"walls": []}),
]


def play(view, seconds):
    for _ in range(round(seconds * 20)):
        if not view.stage.world.outcome:
            view.on_update(1 / 20)
    return view.stage.world


@pytest.fixture
def copied_map(tmp_path):
    shutil.copytree(MAPS, tmp_path / "my maps é")
    return tmp_path / "my maps é" / LEVELS["dungeon"].name


@pytest.mark.parametrize(("name", "options"), EXAMPLES)
def test_every_orientation_can_be_won_and_lost(start, shared, name, options):
    path = shared / "tiled" / "examples" / name
    assert play(start(path, Fighter, enemies=0, **options), 200).outcome == "won"
    assert play(start(path, Script, **options), 100).outcome == "lost"


@pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")
@pytest.mark.parametrize(("name", "options"), EXAMPLES)
def test_maps_are_drawn_as_tiled_draws_them(start, window, shared, tmp_path, name, options):
    path = shared / "tiled" / "examples" / name
    game_map = start(path, enemies=0, **options).stage.map
    level = game_map.new_level()
    subprocess.run(
        ["tmxrasterizer", "--no-smoothing", path, tmp_path / "tiled.png"],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
    )
    scaling = level.layout.tile_size[0] / level.tiled_map.tile_size[0]
    camera = arcade.Camera2D(zoom=1 / scaling)
    camera.top_left = 0, level.layout.bounds[3]
    with camera.activate():
        game_map.scenery.draw(camera)
    theirs = np.array(Image.open(tmp_path / "tiled.png").convert("RGBA").crop((0, 0, *window.size)))
    ours = np.array(arcade.get_image())
    opaque = theirs[..., 3] == 255
    assert opaque.mean() > 0.1
    assert (abs(ours.astype(int) - theirs)[opaque][:, :3].max(axis=1) < 20).mean() > 0.97


def test_the_side_view_refuses_maps_that_cannot_have_one(start, shared, tmp_path):
    with pytest.raises(gp.MapError, match="not hexagonal"):
        start(shared / "tiled/examples/hexagonal-mini.tmx", walls=[], side_view=True)
    (tmp_path / "sky.txt").write_text("###\n...")
    with pytest.raises(gp.MapError, match="no ledge"):
        start(tmp_path / "sky.txt", side_view=True)


def test_things_are_put_only_where_the_player_can_go(start, tmp_path):
    path = tmp_path / "two rooms.txt"
    path.write_text("....#..........\n" * 8)
    world = start(path, enemies=12).stage.world
    things = [world.player, world.exit, *world.gems, *world.enemies]
    assert len(world.enemies) == 12
    assert min(world.level.to_cell(thing)[0] for thing in things) > 4


def test_a_text_maps_marks_are_the_start_and_the_exit(start, tmp_path):
    (tmp_path / "marks.txt").write_text("S.....\n...G..")
    world = start(tmp_path / "marks.txt").stage.world
    assert [world.level.to_cell(each) for each in (world.player, world.exit)] == [(0, 0), (3, 1)]


def test_a_map_of_one_cell_plays(start, tmp_path):
    (tmp_path / "cell.txt").write_text("#.#")
    assert play(start(tmp_path / "cell.txt"), 1).outcome == "won"


def test_missing_images_become_plain_tiles(start, copied_map):
    copied_map.with_name("tiles.png").unlink()
    view = start(copied_map)
    camera = arcade.Camera2D()
    with camera.activate():
        view.stage.map.scenery.draw(camera)
    wall, floor = (view.stage.world.level.to_point(cell) for cell in [(0, 24), (3, 24)])
    assert sum(arcade.get_pixel(*map(int, floor))) > sum(arcade.get_pixel(*map(int, wall))) + 60


def test_a_save_reloads_and_a_broken_one_keeps_the_old_level(start, copied_map):
    view = start(copied_map)
    text = copied_map.read_text()
    first = view.stage.world
    first.player.put(place := first.level.to_point((7, 6)))
    copied_map.write_text(text[: len(text) // 2])
    assert play(view, 0.5) is first
    assert "dungeon.tmx" in view.problem
    view.on_draw()
    view.on_key_press(arcade.key.R, 0)
    view.stage.world.player.put(place)
    copied_map.write_text(
        text.replace('name="cost" type="float" value="3"', 'name="cost" value="9"')
    )
    world = play(view, 0.5)
    assert (view.problem, world.level.grid.cost.max(), world.player.position) == ("", 9, place)


def test_a_map_that_vanishes_for_a_moment_comes_back(start, copied_map):
    view = start(copied_map)
    away = copied_map.rename(copied_map.with_suffix(".tmp"))
    play(view, 0.5)
    assert view.problem
    away.rename(copied_map)
    play(view, 0.5)
    assert not view.problem


def test_saving_a_tileset_reloads_too(start, copied_map):
    view = start(copied_map)
    first = view.stage.world
    with copied_map.with_name("tiles.tsx").open("a") as tileset:
        tileset.write("\n")
    assert play(view, 0.5) is not first


@pytest.mark.parametrize("has_floor", [True, False])
def test_the_player_starts_in_the_dungeon_and_not_in_the_void(tmp_path, has_floor):
    void = ["." * 12] * 6
    walls = ["#####.......", *["#...#......."] * 3, "#####.......", *void]
    floor = making.layer("Floor", "/".join([*["22222......."] * 5, *void])) * has_floor
    level = making.load(
        tmp_path, making.tmx((12, 11), floor, making.layer("Walls", "/".join(walls)))
    )
    assert level.to_cell(Places(level).player) == (2, 2)
