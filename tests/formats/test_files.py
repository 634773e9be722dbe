"""The forms that files take, and the faults that they have."""

import base64
import gzip
import json
import tracemalloc
import zlib
from compression import zstd
from pathlib import Path

import numpy as np
import pytest

import gamepath as gp
from tests.formats.making import (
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

GOOD = tmx((2, 1), layer("Walls", "#."))


def packed(content, compression, size=(2, 1)):
    text = base64.b64encode(content).decode() if isinstance(content, bytes) else content
    return (
        f'<layer name="Walls" width="{size[0]}" height="{size[1]}">'
        f'<data encoding="base64" compression="{compression}">{text}</data></layer>'
    )


def chunked(*corners):
    chunks = "".join(f'<chunk x="{x}" y="{y}" width="1" height="1">1</chunk>' for x, y in corners)
    return f'<layer name="Walls" width="1" height="1"><data encoding="csv">{chunks}</data></layer>'


def tmj(*layers, **extra):
    header = {
        "orientation": "orthogonal",
        "width": 2,
        "height": 1,
        "tilewidth": 32,
        "tileheight": 32,
    }
    return json.dumps(header | {"layers": layers} | extra)


def test_json_from_before_tiled_1_2(tmp_path):
    tileset = {
        "firstgid": 1, "tilewidth": 32, "tileheight": 32, "image": "a.png",
        "tileproperties": {"1": {"collides": "true"}}, "tiles": {"0": {"terrain": [0, 0, 0, 0]}},
    }  # fmt: skip
    ground = {"type": "tilelayer", "name": "A", "data": [1, 2], "properties": {"cost": "2"}}
    level = load(tmp_path, tmj(ground, tilesets=[tileset]), "map.json")
    assert (picture(level), level.grid.cost[0, 0]) == (".#", 2)


def test_infinite_json_with_negative_chunks(tmp_path):
    chunks = [
        {
            "x": x,
            "y": -1,
            "width": 2,
            "height": 1,
            "data": base64.b64encode(gzip.compress(np.array(ids, "<u4").tobytes())).decode(),
        }
        for x, ids in ((-4, [1, 0]), (0, [0, 1]))
    ]
    walls = {
        "type": "tilelayer",
        "name": "Walls",
        "encoding": "base64",
        "compression": "gzip",
        "chunks": chunks,
    }
    empty = {"type": "tilelayer", "name": "Empty", "chunks": [], "width": 0, "height": 0}
    spawns = {"type": "objectgroup", "name": "A", "objects": [{"x": -48, "y": -16, "point": True}]}
    tilesets = [{"firstgid": 1, "tilewidth": 32, "tileheight": 32, "tilecount": 1}]
    level = load(tmp_path, tmj(walls, empty, spawns, tilesets=tilesets, infinite=True), "map.tmj")
    assert (picture(level), level.origin, level.to_cell(level.objects[0])) == (
        "#....#",
        (-4, -1),
        (2, 0),
    )


def test_a_json_template_with_its_own_tile_ids_in_an_xml_map(tmp_path):
    tileset = '<tileset name="t" tilewidth="32" tileheight="32" tilecount="2">{}</tileset>'
    write(tmp_path, tileset.format('<tile id="0"/>' + tile(2, solid=True, hp=1)), "sets/t.tsx")
    template = {
        "type": "template",
        "tileset": {"firstgid": 5, "source": "../sets/t.tsx"},
        "object": {
            "gid": 6,
            "name": "rock",
            "width": 64,
            "height": 32,
            "properties": [{"name": "hp", "type": "int", "value": 2}],
        },
    }
    write(tmp_path, json.dumps(template), "things/rock.tj")
    things = objects(
        "A",
        '<object template="things/rock.tj" x="0" y="32"/>',
        '<object template="things\\rock.tj" name="pebble" x="96" y="32" width="32">'
        f"{properties(hp=3)}</object>",
    )
    level = load(tmp_path, tmx((5, 1), things))
    assert picture(level) == "##.#."
    assert [(o.name, o.properties["hp"], o.position) for o in level.objects] == [
        ("rock", 2, (32, 16)),
        ("pebble", 3, (112, 16)),
    ]


def test_every_type_of_property_reads_alike_from_xml_and_json(tmp_path):
    expected = {
        "a": "x\ny",
        "b": 3,
        "c": 0.5,
        "d": True,
        "e": "#ff102030",
        "f": 12,
        "g": {"hp": 2},
        "h": [1, ["z"]],
    }
    xml = (
        '<properties><property name="a">x\ny</property><property name="b" type="int" value="3"/>'
        '<property name="c" type="float" value="0.5"/><property name="d" type="bool" value="true"/>'
        '<property name="e" type="color" value="#ff102030"/>'
        '<property name="f" type="object" value="12"/>'
        f'<property name="g" type="class" propertytype="Stats">{properties(hp=2)}</property>'
        '<property name="h" type="list"><item type="int" value="1"/>'
        '<item type="list"><item value="z"/></item></property></properties>'
    )
    kinds = ["string", "int", "float", "bool", "color", "object", "class", "list"]
    values = expected | {
        "h": [
            {"type": "int", "value": 1},
            {"type": "list", "value": [{"type": "string", "value": "z"}]},
        ]
    }
    listed = [
        {"name": n, "type": kind, "value": v}
        for (n, v), kind in zip(values.items(), kinds, strict=True)
    ]
    from_xml = load(tmp_path, tmx((1, 1), objects("Walls", shape(0, 0, inner=xml))))
    from_json = load(
        tmp_path,
        tmj({"type": "objectgroup", "name": "Walls", "objects": [{"properties": listed}]}),
        "map.tmj",
    )
    assert from_xml.objects[0].properties == from_json.objects[0].properties == expected


def test_json_whose_numbers_have_been_through_another_tool(tmp_path):
    walls = {"type": "tilelayer", "name": "Walls", "data": [1.0, "0"], "width": 2.0, "height": "1"}
    tilesets = [{"firstgid": 1.0, "tilewidth": 32, "tileheight": 32}]
    assert picture(load(tmp_path, tmj(walls, tilesets=tilesets), "map.tmj")) == "#."


def test_nested_class_defaults_are_each_objects_own():
    path = Path(__file__).parent / "fixtures/yard.tmx"
    level = gp.load_map(path)
    [crate] = (thing for thing in level.objects if thing.name == "crate")
    assert crate.properties == {"solid": True, "stats": {"hp": 5}}
    crate.properties["stats"]["hp"] = 0
    assert level.tiled_map.tilesets[0].tiles[1].properties["stats"] == {"hp": 5}


def test_spaces_in_a_text_map_are_floor(tmp_path):
    assert picture(load(tmp_path, "### \n#  \n###", "map.txt")) == "###/#../###"


def test_a_missing_tileset_is_an_error_unless_walls_are_named(tmp_path):
    content = tmx((2, 1), layer("Walls", "7."), tileset='<tileset firstgid="1" source="gone.tsx"/>')
    with pytest.raises(FileNotFoundError, match=r"gone\.tsx.*walls="):
        load(tmp_path, content)
    assert picture(load(tmp_path, content, walls="Walls")) == "#."


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BAD_MAPS = [
    (GOOD[:-30], "cut off"),
    ("", "empty"),
    (b"\x89PNG\r\n\x1a\n", "not whole, valid XML"),
    (GOOD.replace("UTF-8", "klingon"), "encoding"),
    (GOOD.replace("1,0", "1,0,1"), "layer 'Walls': it has 3 tiles, and 2 x 1 needs 2"),
    (GOOD.replace("1,0", "1,x"), "layer 'Walls': its CSV"),
    (GOOD.replace("1,0", "1, ,0"), "tile 2 is ''"),
    (GOOD.replace("1,0", "1,0,,"), "tile 3 is ''"),
    (GOOD.replace("1,0", "1," + "9" * 5000), "tile 2 is '999"),
    (GOOD.replace("1,0", "1,-1"), "layer 'Walls': its CSV"),
    (GOOD.replace("1,0", "1,4294967297"), "layer 'Walls': its CSV"),
    (GOOD.replace("1,0", "1,10"), "layer 'Walls': it uses tile id 10, which no tileset has"),
    (GOOD.replace("orthogonal", "round"), "orientation is 'round'"),
    (GOOD.replace('tilewidth="32"', 'tilewidth="0"', 1), "tilewidth is '0'"),
    (GOOD.replace('"csv"', '"morse"'), "layer 'Walls': encoding is 'morse'"),
    (tmx((2, 1), packed("@@@@", "")), "layer 'Walls': .*base64"),
    (tmx((2, 1), packed(bytes(7), "")), "middle of a tile"),
    (tmx((2, 1), packed(bytes(8), "rar")), "layer 'Walls': compression is 'rar'"),
    (tmx((2, 1), packed(bytes(8), "zstd")), "zstd data are damaged"),
    (tmx((2, 1), packed(zlib.compress(bytes(8))[:-3], "zlib")), "zlib data are cut off"),
    (tmx((2, 1), objects("Walls", shape("nan", 0, id=4))), "layer 'Walls': object 4: x is 'nan'"),
    (
        tmx((2, 1), objects("Walls", shape(0, 0, template="gone.tx"))),
        r"gone\.tx: there is no such file",
    ),
    (tmx((2, 1), layer("Walls", "#.", properties(cost=0))), "layer 'Walls': .*cost is 0"),
    (tmx((2, 1), layer("Walls", "#.", properties(cost="2,5"))), "cost is '2,5'"),
    (tmx((2, 1), layer("A", "#."), tiles=tile(1, solid="top")), "solid is 'top'"),
    (
        tmx((2, 1), layer("Grass", "#."), layer("Trees", "#.")),
        r"nothing .*walls=\[\].*'Grass', 'Trees'",
    ),
    (tmx((2, 1), layer("Walls", "#."), orientation="oblique", skewx=32, skewy=32), "skew"),
    ('<tileset name="t" tilewidth="1" tileheight="1"/>', "'tileset' file, not a map"),
    (f'<!DOCTYPE map [<!ENTITY e0 "ha">{LAUGHS}]><map name="&e9;"/>', "entities"),
    (tmx((1, 1), "<group>" * 50_000 + "</group>" * 50_000), "nested"),
    (tmx((4097, 4096), packed("", "", (4097, 4096))), "over the limit"),
    (tmx((1, 1), packed("", "", (10**9, 10**9))), "over the limit"),
    (tmx((1, 1), chunked((0, 0), (10**6, 10**6)), infinite=1), "over the limit"),
    (tmx((1, 1), *[chunked((0, 0), (4000, 4000))] * 99, infinite=1), "its layers span"),
    (tmx((2, 1), packed(zlib.compress(bytes(30_000_000), 1), "zlib")), "inflate to more"),
    (tmx((2, 1), packed(zstd.compress(bytes(30_000_000)), "zstd")), "inflate to more"),
]
BAD_FILES = [
    *(("map.tmx", *case) for case in BAD_MAPS),
    ("map.json", "[" * 100_000, "nested"),
    ("map.json", '{"layers": [', "cut off"),
    ("map.json", '{"name": "a package"}', "not a Tiled map"),
    ("map.json", '{"type": "tileset"}', "'tileset' file, not a map"),
    ("map.json", "[1, 2]", "where an object should be"),
    ("map.json", tmj({"type": "tilelayer", "name": "Walls", "data": [0.5, 0]}), "not all tile ids"),
    ("map.json", tmj({"type": "tilelayer", "name": "Walls", "data": [[0, 0]]}), "not all tile ids"),
    ("tiles.png", b"\x89PNG", "a picture, not a map"),
    ("tiles.tsx", "<tileset/>", "a tileset, not a map"),
    ("map.txt", "\n###\n#.\n###", "line 3 has 2 characters"),
    ("map.txt", "#\t#", r"line 1 has '\\t'"),
    ("map.txt", "XXX\nX.X", "no # for a wall, but has 'X'"),
    ("map.txt", " \n\n", "no rows"),
    ("map.txt", "##".encode("utf-16"), "save the file as UTF-8"),
    ("map.map", "..@\n...", "starts with the lines"),
    ("map.map", "type octile\nheight 2\nwidth 2\nmap\n..\n.\n", "line 6 has 1 characters"),
    ("map.map", "type octile\nheight 2\nwidth 2\nmap\n..\n", "1 rows, and its header says 2"),
    ("map.map", "type octile\nheight 1\nwidth 2\nmap\n.?\n", "line 5 has '\\?'"),
    ("map.map", "type octile\nheight 99999\nwidth 99999\nmap\n", "over the limit"),
]


@pytest.mark.parametrize(
    ("name", "content", "cause"), BAD_FILES, ids=[case[2] for case in BAD_FILES]
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    path = write(tmp_path, content, name)
    tracemalloc.start()
    try:
        with pytest.raises(gp.MapError, match=cause) as caught:
            gp.load_map(path)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
    assert str(caught.value).startswith(f"{path}: ")


@pytest.mark.parametrize("name", ["gone.tmx", "gone.txt", "gone", ":resources:tiled_maps/map.json"])
def test_a_missing_file(name):
    with pytest.raises(gp.MapNotFoundError, match=name):
        gp.load_map(name)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"walls": "wals"}, gp.MapError, "Did you mean 'Walls'"),
        ({"floor": "Flor"}, gp.MapError, "floor= names 'Flor'"),
        ({"costs": {"Mud": 2}}, gp.MapError, "Its layers are: 'Walls', 'Empty', 'Sky', 'Ghost'"),
        ({"walls": "Sky"}, gp.MapError, "picture"),
        ({"walls": "Ghost"}, gp.MapError, "collides is false"),
        ({"walls": 3}, gp.InvalidTypeError, "walls"),
        ({"costs": ["Walls"]}, gp.InvalidTypeError, "costs"),
        ({"costs": {"Walls": 0}}, gp.InvalidValueError, "above 0"),
        ({"scaling": float("nan")}, gp.InvalidValueError, "scaling"),
        ({"scaling": 1e11}, gp.LimitError, "within"),
        ({"subdivide": 0}, gp.InvalidValueError, "subdivide"),
        ({"subdivide": 1.5}, gp.InvalidTypeError, "subdivide"),
        ({"subdivide": 10**6}, gp.LimitError, "subdivide"),
        ({"diagonal": "yes"}, gp.InvalidValueError, "diagonal"),
    ],
)
def test_bad_options(tmp_path, options, error, message):
    others = [
        group("Empty"),
        '<imagelayer name="Sky"/>',
        layer("Ghost", "#.", properties(collides=False)),
    ]
    with pytest.raises(error, match=message):
        load(tmp_path, tmx((2, 1), layer("Walls", "#."), *others), **options)


@pytest.mark.parametrize(
    ("name", "clean"),
    [("map.txt", "#.#\n..#\n"), ("map.MAP", "type octile\nheight 2\nwidth 3\nmap\n@GT\n.SW\n")],
)
@pytest.mark.parametrize(
    "save",
    [
        str,
        str.strip,
        lambda text: text.replace("\n", " \t\n"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: f"\n{text}\n \n",
        lambda text: text.replace("\n", "\r"),
    ],
)
def test_text_as_people_save_it(tmp_path, name, clean, save):
    assert picture(load(tmp_path, save(clean), name)) == "#.#/..#"


def test_characters_stand_for_layers_in_a_text_map(tmp_path):
    level = load(tmp_path, "S█~G", "map.txt", walls="█", costs={"~": 3}, scaling=0.5, subdivide=2)
    assert picture(level) == "..##..../..##...."
    assert level.grid.cost[0].tolist() == [1, 1, 1, 1, 3, 3, 1, 1]
    assert [(thing.name, thing.position) for thing in level.objects] == [
        ("S", (8, 8)),
        ("G", (56, 8)),
    ]


def test_moving_ai_maps_give_their_published_costs(shared):
    for name in ("arena", "den312d", "Berlin_0_256"):
        level = gp.load_map(shared / f"movingai/{name}.map")
        last = (shared / f"movingai/{name}.map.scen").read_text().split()[-5:]
        start_x, start_y, goal_x, goal_y = map(int, last[:4])
        cost = level.grid.find_path((start_x, start_y), (goal_x, goal_y)).cost
        assert cost == pytest.approx(float(last[4]), abs=1e-3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("    \n ## \n    \n", "..../.##./...."),
        ("S# \n # \n #G\n   \n\n", ".#./.#./.#./..."),
        ("### \n# # \n### \n", "###/#.#/###"),
    ],
)
def test_spaces_along_the_edges_of_a_map_drawn_with_spaces(tmp_path, text, expected):
    assert picture(load(tmp_path, text, "map.txt")) == expected
