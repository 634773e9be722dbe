import json
from pathlib import Path

import arcade
import numpy as np
import pytest

import gamepath as gp
from gamepath.arcade import from_sprites, from_tilemap
from tests.formats import making

DUNGEON = Path(__file__).parents[2] / "maps" / "dungeon.tmx"


def points_where(level, mask):
    return {level.to_point((x, y)) for y, x in np.argwhere(mask)}


def positions(sprites):
    return {sprite.position for sprite in sprites}


@pytest.mark.parametrize(("scaling", "offset"), [(1, (0, 0)), (1.5, (-300, 77))])
def test_walls_costs_and_objects_are_where_arcade_draws_them(scaling, offset):
    tile_map = arcade.load_tilemap(DUNGEON, scaling, offset=arcade.Vec2(*offset), lazy=True)
    level, layers = from_tilemap(tile_map), tile_map.sprite_lists
    assert points_where(level, ~level.grid.walkable) == positions(layers["Walls"])
    assert points_where(level, level.grid.cost == 3) == positions(layers["Mud"])
    enemies = [thing for thing in level.objects if thing.layer == "Enemies"]
    assert positions(enemies) == positions(layers["Enemies"])


def test_the_options_are_those_of_load_map():
    tile_map = arcade.load_tilemap(DUNGEON, lazy=True)
    level = from_tilemap(tile_map, walls="mud", costs={"Walls": 7}, diagonal="never")
    assert points_where(level, ~level.grid.walkable) == positions(tile_map.sprite_lists["Mud"])
    assert points_where(level, level.grid.cost == 7) == positions(tile_map.sprite_lists["Walls"])
    assert level.grid.diagonal == "never"
    assert from_tilemap(tile_map, subdivide=2).grid.width == 2 * tile_map.width


@pytest.mark.parametrize("name", ["layer-offset", "group-offset"])
def test_offsets_that_arcade_ignores_are_ignored(shared, name):
    tile_map = arcade.load_tilemap(shared / "tiled" / "cases" / f"{name}.tmx", lazy=True)
    level = from_tilemap(tile_map)
    assert points_where(level, ~level.grid.walkable) == positions(tile_map.sprite_lists["Walls"])


def test_arcades_own_maps_load_by_their_handles():
    tile_map = arcade.load_tilemap(":resources:tiled_maps/level_1.json", 0.5, lazy=True)
    level = from_tilemap(tile_map)
    blocked = points_where(level, ~level.grid.walkable)
    assert positions(tile_map.sprite_lists["Platforms"]) <= blocked


def test_from_sprites_finds_the_same_walls():
    tile_map = arcade.load_tilemap(DUNGEON, lazy=True)
    level = from_tilemap(tile_map)
    other = from_sprites(tile_map.sprite_lists["Walls"], 32, bounds=level.layout.bounds)
    assert np.array_equal(level.grid.walkable, other.grid.walkable)


def test_enemies_stay_findable_in_a_spatially_hashed_list():
    tile_map = arcade.load_tilemap(DUNGEON, use_spatial_hash=True, lazy=True)
    player, enemies = tile_map.sprite_lists["Player"][0], tile_map.sprite_lists["Enemies"]
    crowd = gp.Crowd(from_tilemap(tile_map), budget_ms=None)
    crowd.add(enemies[0], speed=300).chase(player)
    for _ in range(100):
        crowd.update(1 / 30)
    assert arcade.get_distance_between_sprites(enemies[0], player) < 40
    assert arcade.get_sprites_at_point(enemies[0].position, enemies) == [enemies[0]]


@pytest.mark.parametrize("options", [{"scaling": 2}, {"offset": (32, 0)}])
def test_walls_with_a_placement_of_their_own_are_refused(options):
    assert from_tilemap(arcade.load_tilemap(DUNGEON, layer_options={"Decor": options}, lazy=True))
    with pytest.raises(gp.MapError, match=r"'Walls'.*from_sprites"):
        from_tilemap(arcade.load_tilemap(DUNGEON, layer_options={"Walls": options}, lazy=True))


def test_a_file_name_is_refused_with_the_way_out():
    with pytest.raises(gp.GamepathError, match="load_map"):
        from_tilemap("maps/dungeon.tmx")


def small_map(folder, *layers):
    tileset = f'<tileset firstgid="1" source="{DUNGEON.with_name("tiles.tsx")}"/>'
    header = {"infinite": 0, "renderorder": "right-down", "nextlayerid": 9, "nextobjectid": 9}
    content = making.tmx((3, 1), *layers, tileset=tileset, tiledversion="1.8.2", **header)
    return making.write(folder, content)


def test_tile_objects_with_a_placement_of_their_own_are_refused(tmp_path):
    path = small_map(
        tmp_path, making.objects("Walls", making.shape(32, 32, 32, 32, gid=1, id=1), id=1)
    )
    moved = arcade.load_tilemap(path, 2, offset=arcade.Vec2(5, 7), lazy=True)
    assert making.picture(from_tilemap(moved)) == ".#."
    with pytest.raises(gp.MapError, match="from_sprites"):
        from_tilemap(arcade.load_tilemap(path, layer_options={"Walls": {"scaling": 2}}, lazy=True))


def test_two_groups_may_each_have_a_layer_of_one_name(tmp_path):
    groups = [
        making.group(rows, making.layer("Walls", rows, id=2), id=1) for rows in ("#..", "..#")
    ]
    tile_map = arcade.load_tilemap(small_map(tmp_path, *groups), lazy=True)
    assert making.picture(from_tilemap(tile_map)) == "#.#"


@pytest.mark.parametrize("inner", ["", "<ellipse/>", '<polygon points="0,0 32,0 32,32 0,32"/>'])
def test_shapes_with_a_placement_of_their_own_are_refused(tmp_path, inner):
    walls = making.objects("Walls", making.shape(32, 0, 32, 32, inner, id=1), id=1)
    path = small_map(tmp_path, walls)
    moved = arcade.load_tilemap(path, 2, offset=arcade.Vec2(5, 7), lazy=True)
    assert making.picture(from_tilemap(moved)) == ".#."
    with pytest.raises(gp.MapError, match=r"shapes of layer 'Walls'.*layer_options"):
        from_tilemap(arcade.load_tilemap(path, layer_options={"Walls": {"offset": (32, 0)}}))


def test_a_json_template_overrules_its_instances_as_in_arcade(tmp_path):
    template = {"type": "template", "object": {"name": "", "type": "", "width": 32, "height": 32}}
    template["object"] |= {"rotation": 0, "visible": True}
    making.write(tmp_path, json.dumps(template), "wall.tj")
    thing = {"id": 1, "template": "wall.tj", "x": 0, "y": 0, "width": 64}
    walls = {"type": "objectgroup", "name": "Walls", "objects": [thing], "draworder": "topdown"}
    document = {"orientation": "orthogonal", "renderorder": "right-down", "infinite": False}
    document |= {"width": 3, "height": 1, "tilewidth": 32, "tileheight": 32, "tilesets": []}
    document |= {"version": "1.10", "tiledversion": "1.10", "nextlayerid": 9, "nextobjectid": 9}
    document["layers"] = [walls | {"id": 1, "x": 0, "y": 0, "opacity": 1, "visible": True}]
    path = making.write(tmp_path, json.dumps(document), "map.tmj")
    tile_map = arcade.load_tilemap(path)
    level = from_tilemap(tile_map)
    assert set(level.objects[0].points) == set(tile_map.object_lists["Walls"][0].shape)
    assert (making.picture(level), making.picture(gp.load_map(path))) == ("#..", "##.")


def test_a_hex_layout_is_refused_by_its_name():
    tile_map = arcade.load_tilemap(DUNGEON, lazy=True)
    tile_map.hex_layout = object()
    with pytest.raises(gp.MapError, match="hex_layout"):
        from_tilemap(tile_map)
