"""What makes a wall or a cost."""

import json

import arcade
import numpy as np
import pytest

import gamepath as gp
from tests.formats.making import (
    TILESET,
    group,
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

WHOLE = shape(0, 0, 32, 32)
BRIDGE = tile(2, walkable=True)


@pytest.mark.parametrize(
    "name",
    ["Walls", "wall", "Stone Walls 2", "COLLISIONS", "collision_layer", "CollisionLayer",
     "StoneWalls", "Walls level 3", "Platforms", "obstacles-01", "Blocked", "solid",
     "Player Walls"],
)  # fmt: skip
def test_wall_names(tmp_path, name):
    assert picture(load(tmp_path, tmx((2, 1), layer(name, "#.")))) == "#."


@pytest.mark.parametrize(
    "name",
    [
        "Wall shadows",
        "No Collision",
        "non-solid",
        "NonSolid",
        "Background Walls",
        "Wallpaper",
        "Layer 1",
        "",
    ],
)
def test_other_names(tmp_path, name):
    assert picture(load(tmp_path, tmx((2, 1), layer(name, "##"), layer("Walls", ".#")))) == ".#"


@pytest.mark.parametrize(
    "marked",
    [
        {"collides": True},
        {"Solid": "True"},
        {"BLOCKED": " yes "},
        {"solid": 1},
        {"walkable": False},
        {"walkable": "0"},
    ],
)
def test_wall_properties_on_a_tile_a_layer_a_group_or_an_object(tmp_path, marked):
    content = tmx(
        (5, 1),
        layer("A", "2...#"),
        layer("B", ".#...", properties(**marked)),
        group("C", properties(**marked), layer("D", "..#..")),
        objects("E", shape(96, 0, 32, 32, properties(**marked)), shape(128, 0, 32, 32)),
        tiles=tile(2, **marked),
    )
    assert picture(load(tmp_path, content)) == "####."


@pytest.mark.parametrize(
    ("layers", "options", "expected"),
    [
        ([layer("Walls", "#..", properties(collides=False)), layer("Props", "..3")], {}, "..#"),
        ([layer("Props", "33.", properties(collides=False)), layer("Walls", "..#")], {}, "..#"),
        (
            [layer("Gold Coins", "3.."), group("Enemies", layer("A", ".3.")), layer("B", "..3")],
            {},
            "..#",
        ),
        (
            [layer("Enemy Base", "3.."), layer("Player start", ".3."), layer("Item Shop", "..3")],
            {},
            "#.#",
        ),
        ([layer("NPCWalls", "#.."), layer("StoneWALLS", ".#."), layer("wALLs", "..#")], {}, "###"),
        ([group("Walls", layer("A", "#.."), objects("B", shape(64, 0, 32, 32)))], {}, "#.#"),
        (
            [
                objects(
                    "Walls",
                    shape(9, 9, inner="<point/>"),
                    shape(40, 9),
                    shape(64, 0, 32, 32, "<text>a</text>"),
                )
            ],
            {},
            "...",
        ),
        ([layer("Walls", "###"), layer("Bridge", ".2.")], {}, "#.#"),
        ([layer("Bridge", ".2."), layer("Walls", "###")], {}, "###"),
        ([layer("Walls", "###"), layer("Bridge", "#..", properties(walkable=True))], {}, ".##"),
        (
            [layer("Walls", "###"), objects("A", shape(0, 0, 64, 32, properties(walkable=True)))],
            {},
            "..#",
        ),
        ([objects("Walls", shape(0, 0, 96, 32)), layer("Bridge", ".2.")], {}, "###"),
        (
            [layer("Walls", "#.."), layer("Props", ".3."), layer("Water", "..#")],
            {"walls": "WATER"},
            "..#",
        ),
        ([layer("Water", "###"), layer("Bridge", "2..")], {"walls": ["water"]}, ".##"),
        ([group("A", layer("X", "#..")), group("B", layer("X", ".#."))], {"walls": "b/x"}, ".#."),
        ([group("A", layer("X", "#..")), group("B", layer("X", ".#."))], {"walls": "X"}, "##."),
        ([layer("Walls", "###")], {"walls": []}, "..."),
        ([layer("Ground", "##."), layer("Walls", "#..")], {"floor": "ground"}, "#.#"),
        (
            [layer("Ground", "#.."), objects("Deck", shape(32, 0, 32, 32))],
            {"floor": ["Ground", "Deck"]},
            "..#",
        ),
        ([layer("Walls", "#..", offsetx=1.5)], {}, "#.."),
        ([layer("Walls", "#..", offsetx=16)], {}, "##."),
        ([layer("Walls", "#.#", offsetx=-32)], {}, ".#."),
        ([layer("Walls", "#.#", offsetx=4000)], {}, "..."),
        ([layer("Walls", "#..", offsetx=32)], {"like_arcade": True}, "#.."),
        ([layer("Walls", "##", x=1)], {}, ".##"),
    ],
)
def test_layers(tmp_path, layers, options, expected):
    content = tmx((3, 1), *layers, tiles=BRIDGE + tile(3, WHOLE))
    assert picture(load(tmp_path, content, **options)) == expected


def test_the_topmost_cost_wins(tmp_path):
    content = tmx(
        (6, 1),
        layer("Mud", "#####.", properties(cost=3)),
        layer("Road", ".22#.."),
        objects(
            "Zones",
            shape(64, 0, 32, 32, properties(Cost="7")),
            shape(160, 0, 32, 32, properties(cost="5 gold")),
        ),
        layer("Ice", "....2."),
        tiles=tile(2, cost=0.5),
    )
    level = load(tmp_path, content, walls=[], costs={"ice": 9})
    assert level.grid.cost.tolist() == [[3, 0.5, 7, 3, 9, 1]]


def test_subdividing_leaves_the_gaps_of_thin_walls_open(tmp_path):
    content = tmx((2, 1), layer("Walls", "2#"), tiles=tile(2, shape(0, 0, 16, 16)))
    assert picture(load(tmp_path, content)) == "##"
    level = load(tmp_path, content, subdivide=2)
    assert picture(level) == "#.##/..##"
    assert level.to_point((1, 1)) == (24, 8)


@pytest.mark.parametrize("parts", [2, 3, 4])
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize(
    "geometry",
    [{"orientation": "staggered", "staggeraxis": axis} for axis in "xy"]
    + [{"orientation": "isometric"}],
)
def test_subdivided_cells_fill_their_tiles(tmp_path, geometry, index, parts):
    content = tmx(
        (3, 4), layer("Walls", "#../.#./..#/##."), tilewidth=64, staggerindex=index, **geometry
    )
    tiles, cells = load(tmp_path, content), load(tmp_path, content, subdivide=parts)
    free = np.argwhere(cells.grid.walkable)[:, ::-1]
    assert len(free) == 7 * parts**2
    assert all(tiles.grid.walkable[tiles.to_cell(cells.to_point(cell))[::-1]] for cell in free)


def test_a_large_picture_blocks_the_tiles_that_it_mostly_covers(tmp_path):
    big = TILESET.format("").replace(
        'tilewidth="32" tileheight="32"', 'tilewidth="64" tileheight="40"'
    )
    assert picture(load(tmp_path, tmx((3, 2), layer("Walls", ".../#.."), tileset=big))) == ".../##."


def test_a_tilesets_offset_moves_plain_tiles(tmp_path):
    content = tmx((3, 2), layer("Walls", "#../..."), tiles='<tileoffset x="64" y="32"/>')
    assert picture(load(tmp_path, content)) == ".../..#"


def test_a_capsule_has_straight_sides_and_round_ends(tmp_path):
    level = load(tmp_path, tmx((1, 1), objects("Walls", shape(0, 0, 100, 20, "<capsule/>"))))
    x, y = np.transpose(level.objects[0].points)
    assert np.hypot(x - x.clip(10, 90), y - 22) == pytest.approx(10)
    assert level.objects[0].size == pytest.approx((100, 20))


def test_an_oblique_map_is_sheared(tmp_path):
    """Each row is `skewx` further right, and each column `skewy` further down."""
    content = tmx(
        (3, 2), objects("Walls", shape(64, 32, 32, 32)), orientation="oblique", skewx=8, skewy=4
    )
    level = load(tmp_path, content)
    assert picture(level) == ".../..#"
    assert level.layout.bounds == (0, 0, 96 + 16, 64 + 12)
    assert level.to_point((2, 1)) == pytest.approx((80 + 12, 76 - 48 - 10))
    assert level.objects[0].position == pytest.approx(level.to_point((2, 1)))


def test_collision_shapes_on_an_isometric_tile_are_isometric(tmp_path):
    tileset = TILESET.format(
        '<grid orientation="isometric" width="64" height="32"/>' + tile(1, shape(0, 0, 16, 32))
    )
    tileset = tileset.replace('tilewidth="32" tileheight="32"', 'tilewidth="64" tileheight="96"')
    content = tmx(
        (2, 1), layer("Props", ".#"), tileset=tileset, orientation="isometric", tilewidth=64
    )
    assert picture(load(tmp_path, content, subdivide=2)) == "..#./..#."


def test_an_upright_tile_object_blocks_the_ground_at_its_foot(tmp_path):
    content = tmx(
        (3, 3),
        objects("Obstacles", shape(96, 96, 64, 128, gid=1)),
        orientation="isometric",
        tilewidth=64,
    )
    assert picture(load(tmp_path, content)) == ".../.../..#"


def test_class_defaults_come_from_a_project_above_the_map(tmp_path):
    classes = [
        {
            "name": "Rock",
            "type": "class",
            "members": [{"name": "solid", "type": "bool", "value": True}],
        },
        {
            "name": "Swamp",
            "type": "class",
            "members": [{"name": "cost", "type": "float", "value": 4}],
        },
        {"name": "Mood", "type": "enum", "values": ["calm"]},
    ]
    write(tmp_path, json.dumps({"propertyTypes": classes}), "game.tiled-project")
    things = objects(
        "Things",
        shape(32, 0, 32, 32, type="Rock"),
        shape(64, 0, 32, 32, properties(solid=False), type="Rock"),
        shape(96, 32, gid=2),
    )
    content = tmx(
        (4, 1),
        layer("A", "2.#.", **{"class": "Swamp"}),
        things,
        tiles='<tile id="1" class="Rock"/>',
    )
    level = load(tmp_path, content, "levels/one/map.tmx")
    assert picture(level) == "##.#"
    assert level.grid.cost[0, 2] == 4
    assert [thing.type for thing in level.objects] == ["Rock"] * 3
    assert [file.name for file in level.files] == ["map.tmx", "game.tiled-project"]


def test_object_types_of_older_projects(tmp_path):
    write(tmp_path, '{"objectTypesFile": "types.xml"}', "game.tiled-project")
    rock = (
        '<objecttype name="Rock"><property name="solid" type="bool" default="true"/></objecttype>'
    )
    write(tmp_path, f"<objecttypes>{rock}</objecttypes>", "types.xml")
    assert (
        picture(load(tmp_path, tmx((2, 1), objects("A", shape(0, 0, 32, 32, type="Rock"))))) == "#."
    )


ARCADE_WALLS = {
    "level_1": ["Platforms"],
    "level_2": ["Platforms"],
    "map": ["Platforms"],
    "map2_level_1": ["Platforms"],
    "map2_level_2": ["Platforms"],  # The spikes of "Don't Touch" have collision shapes.
    "map_with_ladders": ["Platforms"],
    "pymunk_test_map": ["Platforms"],
    "test_map_1": ["Platforms"],
    "test_map_2": ["Platforms", "Dirt"],
    "test_map_3": ["Platforms"],
    "test_map_7": ["Platforms"],
}


@pytest.mark.parametrize(("name", "walls"), ARCADE_WALLS.items())
def test_arcades_own_maps(name, walls):
    path = arcade.resources.resolve(f":resources:tiled_maps/{name}.json")
    level = gp.load_map(path, scaling=0.3)
    assert list(dict.fromkeys(mark.layer for mark in level.marks)) == walls
    tile_map = arcade.load_tilemap(
        path, scaling=0.3, lazy=True, hit_box_algorithm=arcade.hitbox.algo_bounding_box
    )
    for sprite in tile_map.sprite_lists["Platforms"]:
        x, y = level.to_cell(sprite)
        assert not level.grid.walkable[y, x]
        assert level.to_point((x, y)) == pytest.approx(sprite.position)
    for group_name, sprites in tile_map.sprite_lists.items():
        placed = [
            thing.position
            for thing in level.objects
            if thing.layer == group_name and thing.kind == "tile"
        ]
        assert not placed or np.allclose(placed, [sprite.position for sprite in sprites])


@pytest.mark.parametrize(("side", "reach"), [(12, 1), (12, 5), (1100, 2)])
def test_overlapping_pictures_block_their_union(tmp_path, side, reach):
    tiles = np.random.default_rng(side).random((side, side)) < 0.12
    size = f'tilewidth="{32 * reach}" tileheight="{32 * reach}"'
    tileset = TILESET.format("").replace('tilewidth="32" tileheight="32"', size)
    level = load(tmp_path, tmx((side, side), layer("Walls", (tiles * 1).tolist()), tileset=tileset))
    padded = np.pad(tiles, [(0, reach - 1), (reach - 1, 0)])
    near = np.lib.stride_tricks.sliding_window_view(padded, (reach, reach)).any(axis=(2, 3))
    assert np.array_equal(~level.grid.walkable, near)


@pytest.mark.parametrize("walls", ["g", "g/W", "W"])
def test_naming_only_layers_that_never_block_is_an_error(tmp_path, walls):
    content = tmx((2, 1), group("g", properties(collides=False), layer("W", "#.")))
    with pytest.raises(gp.MapError, match="collides is false"):
        load(tmp_path, content, walls=walls)
