"""What a map's file says about areas, sight, links and one-way cells."""

import copy
import json
import pickle

import arcade
import numpy as np
import pytest
import pytmx

import gamepath as gp
from gamepath.arcade import from_tilemap
from tests.formats.making import (
    TILESET,
    layer,
    load,
    objects,
    picture,
    properties,
    shape,
    tile,
    tmx,
    write,
)

# A lake with a rock in it, and a crate on the far shore.
LAKE = tmx(
    (6, 1),
    layer("Water", ".###..", properties(collides=True)),
    layer("Walls", "...#.."),
    objects("Obstacles", shape(128, 0, 32, 32, type="Crate", id=1)),
    objects("Marks", shape(176, 16, inner="<point/>", name="flag", id=2)),
)


def drawn(mask):
    return "/".join("".join(".#"[cell] for cell in row) for row in mask.tolist())


def furthest(level, **kind):
    """The last cell of a row that a small body gets to from the first."""
    return level.to_cell(level.slide((16, 16), (1000, 0), 8, **kind))[0]


def link_to(target, **values):
    link = f'<property name="link" type="object" value="{target}"/></properties>'
    return properties(**values).replace("</properties>", link)


def stairs(inner, other=""):
    ends = shape(16, 16, inner=inner + "<point/>", id=1), shape(64, 0, 32, 32, other, id=2)
    return tmx((3, 1), layer("Walls", ".#."), objects("Stairs", *ends))


@pytest.mark.parametrize(
    "reopen", [lambda x: x, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_any_selector_is_an_area(tmp_path, reopen):
    level = reopen(load(tmp_path, LAKE))
    assert drawn(level.area("wat*")) == ".###.."
    assert drawn(level.area(["crate", lambda thing: thing.name == "flag"])) == "....##"
    kinds = [(), "Water", ["Water", "Walls"], ["W*", "Crate"]]
    assert [furthest(level, crosses=kind) for kind in kinds] == [0, 2, 3, 5]
    assert level.marks[0] == ("Water", "wall", "the layer property collides", None)
    with pytest.raises(gp.GamepathError, match="Did you mean 'Crate'"):
        level.area("crat")


def test_a_text_maps_characters_are_areas(tmp_path):
    level = load(tmp_path, ".~~#.", "map.txt", walls=["#", "~"], see_through="~")
    level = pickle.loads(pickle.dumps(level))
    assert (drawn(level.area("~")), furthest(level, crosses="~")) == (".##..", 2)
    assert drawn(~level.grid.transparent) == "...#."


def test_a_released_pickle_gains_areas(shared):
    level = pickle.loads((shared / "pickles/loaded_level.pickle").read_bytes())
    expected = json.loads((shared / "pickles/expected.json").read_text())["loaded_level"]
    assert picture(level) == "/".join(expected["walls"])
    assert np.array_equal(level.area("Mud"), level.grid.cost == 3)
    assert level.find_route(level.to_point((0, 0)), level.to_point((5, 4)), crosses="Walls")
    assert level.tiled_map.properties["title"] and next(level.drawn_layers()).name == "Floor"
    assert [file.name for file in level.files] == ["dungeon.tmx", "tiles.tsx", "things.tsx"]


@pytest.mark.parametrize(
    ("layers", "options", "opaque"),
    [
        ([layer("Deep Water", "##.", properties(solid=True)), layer("Walls", ".#.")], {}, ".#."),
        ([layer("fences_blocking", "#.."), layer("Window walls", ".#.")], {}, ".#."),
        ([layer("Walls", "#2.")], {}, "#.."),
        ([layer("Pits", "#3.", properties(solid=True))], {}, ".#."),
        ([objects("Walls", shape(0, 0, 32, 32, properties(transparent=True)))], {}, "..."),
        ([layer("Walls", "#2."), layer("A", "..#")], {"walls": "*", "see_through": "A"}, "##."),
        ([layer("Walls", "#2.")], {"see_through": []}, "##."),
        ([layer("Land", "#.."), layer("Lava", ".#.")], {"floor": "Land"}, "..#"),
    ],
)
def test_what_is_seen_through(tmp_path, layers, options, opaque):
    tiles = tile(2, see_through=True) + tile(3, see_through=False)
    level = load(tmp_path, tmx((3, 1), *layers, tiles=tiles), **options)
    assert drawn(~level.grid.transparent) == opaque


def test_an_object_links_to_another(tmp_path):
    level = load(tmp_path, stairs(link_to(2, length=10), link_to(1)), scaling=2)
    [link] = level.links
    assert (link.a, link.b, link.length, link.both_ways) == ((32, 32), (160, 32), 20, True)
    assert level.grid.reachable((2, 0), (0, 0))
    grid = load(tmp_path, stairs(link_to(2, one_way=True))).grid
    assert grid.reachable((0, 0), (2, 0)) and not grid.reachable((2, 0), (0, 0))
    level = load(tmp_path, stairs(link_to(2, area="locked")))
    assert not level.find_route((16, 16), (80, 16))
    assert level.find_route((16, 16), (80, 16), crosses="locked")


def test_a_link_whose_id_another_tool_wrote_with_a_point(tmp_path):
    link = {"name": "link", "type": "object", "value": 2.0}
    ends = [{"id": 1.0, "x": 4, "y": 4, "properties": [link]}, {"id": 2.0, "x": 12, "y": 4}]
    document = {"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8}
    document |= {"tileheight": 8, "layers": [{"type": "objectgroup", "objects": ends}]}
    assert load(tmp_path, json.dumps(document), "map.tmj").links[0].b == (12, 4)


@pytest.mark.parametrize("inner", [link_to(0), properties(link=2), properties(link="cave.tmx")])
def test_a_link_that_refers_to_no_object_is_the_games_own(tmp_path, inner):
    assert not load(tmp_path, stairs(inner)).links


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (stairs(link_to(9)), "layer 'Stairs': object 1: .*object 9, which is not in the map"),
        (stairs(link_to(1)), "refers to itself"),
        (stairs(link_to(2, length=-1)), "length of its link is -1"),
        (stairs(link_to(2, one_way="up")), "on a link, make it a bool"),
        (stairs(link_to(2, area="a*")), "link of object 1: area"),
        (stairs(link_to(2)).replace('x="64"', 'x="640"'), "off the map, at object 2"),
        (stairs(link_to(2)).replace('x="64"', 'x="0"'), "link of object 1: .*different points"),
        (stairs("", properties(one_way="north")), "object 2: .*'north'.* up, down, left or right"),
        (stairs("", properties(one_way=True)), "which way it is crossed"),
    ],
    ids=range(9),
)
def test_bad_links_and_directions_are_named(tmp_path, content, message):
    with pytest.raises(gp.MapError, match=message):
        load(tmp_path, content)


def test_tiles_layers_and_objects_are_crossed_one_way(tmp_path):
    mirrored, turned = 1 << 31, 5 << 29  # The second is a quarter turn clockwise.
    content = tmx(
        (8, 1),
        layer("Walls", [[2, 2 | mirrored, 2 | turned, 0, 0, 0, 0, 1]]),
        layer("Ledges", [[0, 0, 0, 1 | turned, 0, 0, 0, 0]], properties(one_way=" Down")),
        objects("Obstacles", shape(128, 0, 32, 32, properties(one_way="left"))),
        layer("Platforms", ".....3.."),
        layer("JumpThrough Platforms", "......#."),
        tiles=tile(2, one_way="right") + tile(3, one_way=True),
    )
    for options in ({}, {"walls": "*"}):
        level = load(tmp_path, content, **options)
        assert picture(level) == ".......#"
        assert level.grid.one_way.tolist() == [[1, 3, 2, 2, 3, 4, 4, 0]]


def test_a_map_of_one_way_platforms_alone_loads(tmp_path):
    content = tmx((2, 1), layer("Ledges", "#.", properties(one_way="up")))
    assert load(tmp_path, content).grid.one_way.tolist() == [[4, 0]]


@pytest.mark.parametrize("y_down", [False, True])
def test_bodies_follow_the_shapes_of_tiles(tmp_path, y_down):
    """A fence along the top edge of a row leaves the rest of the row open."""
    content = tmx((4, 1), layer("Fences", ".22."), tiles=tile(2, shape(0, 0, 32, 8)))
    level = load(tmp_path, content, y_down=y_down)
    lane, fence = (20, 4) if y_down else (12, 28)
    assert picture(level) == ".##."
    assert level.find_route((16, lane), (112, lane), 8).length == pytest.approx(96)
    assert level.slide((16, fence), (96, 0), 4)[0] < 34


def test_tiles_whose_shapes_fill_them_need_no_finer_lattice(tmp_path):
    content = tmx((2, 1), layer("Rocks", "2."), tiles=tile(2, shape(0.2, 0, 31.8, 32)))
    assert load(tmp_path, content).ground.raster.is_grid


def test_with_y_down_objects_are_where_pytmx_has_them(tmp_path):
    things = objects(
        "Things",
        shape(40, 8, 20, 10, id=1),
        shape(70, 60, 32, 32, gid=1, id=2),
        shape(10, 20, inner='<polygon points="0,0 30,5 10,25"/>', id=3),
        shape(5, 50, inner="<point/>", id=4),
        shape(60, 10, 20, 10, rotation=30, id=5),
    )
    path = write(
        tmp_path, tmx((4, 2), layer("Walls", "#.../...."), things, tileset=TILESET.format(""))
    )
    level, theirs = gp.load_map(path, y_down=True), list(pytmx.TiledMap(path).objects)
    for ours, other in zip(level.objects[:2], theirs, strict=False):
        assert ours.position == pytest.approx(
            (other.x + other.width / 2, other.y + other.height / 2)
        )
    assert np.allclose(level.objects[2].points, theirs[2].points)
    assert level.objects[3].position == (theirs[3].x, theirs[3].y)
    assert np.allclose(sorted(level.objects[4].points), sorted(theirs[4].apply_transformations()))
    assert level.to_point((0, 0)) == tuple(next(level.drawn_layers()).centres[0]) == (16, 16)


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered", "hexagonal"])
def test_y_down_changes_no_cell(tmp_path, orientation):
    things = objects("Walls", shape(40, 8, 50, 30, rotation=20), shape(0, 64, 60, 0))
    content = tmx((5, 6), things, orientation=orientation, hexsidelength=12)
    up, down = (load(tmp_path, content, y_down=flag, offset=(7, 9)) for flag in (False, True))
    assert picture(up) == picture(down)
    assert up.to_cell(up.objects[0]) == down.to_cell(down.objects[0])


def test_steps_are_paid_for_as_a_grid_is_told(tmp_path):
    level = load(tmp_path, "..\n.~", "map.txt", costs={"~": 3}, diagonal_cost=1, cost_on="enter")
    assert level.grid.find_path((0, 0), (1, 1)).cost == 3


def test_arcades_platformer_keeps_ladders_and_coins_open():
    tile_map = arcade.load_tilemap(":resources:tiled_maps/map_with_ladders.json", lazy=True)
    level = from_tilemap(tile_map)
    ladders = {level.to_cell(sprite) for sprite in tile_map.sprite_lists["Ladders"]}
    assert {(x, y) for y, x in np.argwhere(level.area("Ladders"))} == ladders
    assert not (~level.grid.walkable & ~level.area("Platforms")).any()
