import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import PIL.Image
import pytest

from gamepath.cli import main
from tests.formats.making import layer, objects, properties, shape, tile, tmx, write

ROOT = Path(__file__).parents[2]


def spawn(name, x, y, **extra):
    return shape(32 * x + 16, 32 * y + 16, inner="<point/>", name=name, **extra)


@pytest.fixture
def castle(tmp_path):
    """Two rooms joined by a door one tile wide, and a sealed closet on the right."""
    content = tmx(
        (7, 3),
        layer("Mud", "#....../......./.......", properties(cost=3)),
        layer("Walls", "..#..#./.....#./..#..#."),
        objects("Spawns", spawn("player", 0, 1, id=1), spawn("orc", 4, 1, id=2, type="enemy")),
    )
    return write(tmp_path, content)


@pytest.fixture
def run(capsys):
    def run(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in words and code < 2 else out + err

    return run


def test_check_says_what_made_the_walls_and_costs(run, castle):
    code, text = run("check", castle)
    assert code == 0
    for line in (
        "7 x 3 orthogonal cells, 5 blocked",
        "'Walls', by the layer name",
        "'Mud' costs 3, by the layer property cost",
        "13 cells, from 0,0",
        "3 cells, from 6,0",
        "No problems",
    ):
        assert line in text


def test_check_finds_spawns_that_cannot_join_the_rest(run, tmp_path):
    spawns = [spawn(name, x, 0) for x, name in enumerate(["a", "b", "stuck", "alone", "lost"])]
    others = objects("Decor", spawn("torch", 2, 0), shape(64, 0, 32, 32, name="banner"))
    path = write(tmp_path, tmx((4, 1), layer("Walls", "..#."), objects("Things", *spawns), others))
    code, report = run("check", path, "--json")
    assert code == 1
    assert [(one["name"], one["status"]) for one in report["spawns"]] == [
        ("a", "ok"),
        ("b", "ok"),
        ("stuck", "in a wall"),
        ("alone", "cut off"),
        ("lost", "off the map"),
    ]
    assert len(report["problems"]) == 3


def test_check_finds_layers_that_arcade_misplaces(run, tmp_path):
    content = tmx((3, 1), layer("Roof", "#..", offsety=-8), layer("Walls", "#..", offsetx=32))
    path = write(tmp_path, content)
    code, report = run("check", path, "--json")
    assert code == 1
    assert [(x["layer"], x["affects_paths"]) for x in report["misplaced_by_arcade"]] == [
        ("Roof", False),
        ("Walls", True),
    ]
    assert run("check", path, "--no-walls")[0] == 0


def test_check_finds_gaps_too_narrow_for_a_body(run, castle):
    code, report = run("check", castle, "--size", 40, "--json")
    assert code == 1
    assert {"cell": [2, 1], "width": 32} in report["narrow_gaps"]
    assert run("check", castle, "--size", 32)[0] == 0


@pytest.mark.parametrize("places", [("0,1", "4,1"), ("Player", "orc"), ("#1", "enemy")])
def test_path_takes_cells_and_objects(run, castle, places):
    assert run("path", castle, *places) == (0, "0,1 1,1 2,1 3,1 4,1\nCost 4, steps 4\n")


def test_path_obeys_the_map_options(run, castle):
    code, found = run("path", castle, "0,0", "6,0", "--walls", "mud", "--json")
    assert (code, found["cost"], found["why_not"]) == (1, None, "the start, cell 0,0, is in a wall")
    code, found = run("path", castle, "0,0", "2,0", "--no-walls", "--cost", "Walls=5", "--json")
    assert (code, found["cost"], found["cells"]) == (0, 5, [[0, 0], [1, 0], [2, 0]])
    assert run("path", castle, "0,0", "6,0") == (1, "No path: walls part cell 0,0 from cell 6,0\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("path", "0,0", "7,0"), "outside the grid"),
        (("path", "-1,0", "0,0"), "outside the grid"),
        (("path", "0,0", "ork"), "Did you mean 'orc'"),
        (("check", "--walls", "wall"), "--walls names 'wall'"),
        (("check", "--size", "nan"), "size"),
        (("check", "--size", "-3"), "size"),
        (("check", "--subdivide", "0"), "subdivide"),
        (("check", "--png", "/no/such/folder/a.png"), "a.png"),
    ],
)
def test_bad_input_exits_with_2(run, castle, words, message):
    code, text = run(words[0], castle, *words[1:])
    assert code == 2
    assert message in text


def test_a_picture_shows_walls_and_the_path(run, castle, tmp_path):
    assert run("path", castle, "0,1", "4,1", "--png", tmp_path / "a.png")[0] == 0
    with PIL.Image.open(tmp_path / "a.png") as image:
        margin = (image.height * 7 - image.width * 3) // 8
        side = (image.width - 2 * margin) / 7
        wall, floor, path = (
            image.getpixel((margin + side * (x + 0.5), margin + side * (y + 0.5)))
            for x, y in ((2, 2), (3, 2), (2, 1))
        )
    assert max(wall) < 100 and min(floor) > 200 and path[2] > 2 * path[1]


@pytest.mark.parametrize("name", ["map.tmx", "tiles.png"])
def test_a_picture_never_overwrites_the_map_or_its_images(run, castle, name):
    write(castle.parent, "pixels", "tiles.png")
    before = (castle.parent / name).read_bytes()
    assert run("check", castle, "--png", castle.parent / name)[0] == 2
    assert (castle.parent / name).read_bytes() == before


def test_names_stay_text(run, tmp_path):
    name = "\x1b[2J\x9b\u202e\nwalls"
    things = {
        "type": "objectgroup",
        "name": name,
        "offsetx": 1,
        "objects": [{"name": name, "point": True}],
    }
    document = {
        "orientation": "orthogonal",
        "width": 1,
        "height": 1,
        "tilewidth": 8,
        "tileheight": 8,
    }
    path = write(tmp_path, json.dumps(document | {"layers": [things]}), "\x1b[0m.tmj")
    for words in (
        ("check", "--png", tmp_path / "a.png"),
        ("check", "--walls", "x"),
        ("path", "0,0", "x"),
    ):
        _, text = run(words[0], path, *words[1:])
        assert "\\x1b[2J" in text
        assert text.replace("\n", "").isprintable()


def test_the_module_runs_without_arcade_in_any_encoding(tmp_path):
    path = write(tmp_path, tmx((2, 1), layer("壁", "2."), tiles=tile(2, solid=True)))
    command = [sys.executable, "-X", "importtime", "-m", "gamepath", "check", path]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0
    assert "'\\u58c1', by the tile property solid" in done.stdout
    assert "pyglet" not in done.stderr


def test_check_lists_every_layer_with_what_it_does(run, tmp_path):
    idle = [layer(f"Layer {number}", "#..") for number in range(25)]
    others = layer("Coins", ".#."), objects("Later"), layer("Walls", "..#")
    code, text = run("check", write(tmp_path, tmx((3, 1), *idle, *others)))
    assert code == 0
    assert text.count(": nothing in it marks a wall") == 25
    assert "'Coins': its name says that it holds characters, pickups, ladders or triggers" in text
    assert "'Later': it is empty" in text


def test_advice_can_be_pasted_into_a_shell(run, tmp_path):
    content = tmx((4, 1), layer("-Bob's $(trees)  # 1", "#..."), layer("B", ".#.."))
    path = write(tmp_path, content)
    code, text = run("check", path)
    assert code == 2
    options = shlex.split(text.splitlines()[1], comments=True)
    assert run("path", path, "0,0", "3,0", *options)[1].endswith("cell 0,0, is in a wall\n")


@pytest.fixture
def keep(tmp_path):
    """From the left: a yard, a moat, a hall, a ledge, a cellar, a wall, and a tower with stairs."""

    def link(target):
        return f'<properties><property name="link" type="object" value="{target}"/></properties>'

    stairs = [
        shape(64, 0, 32, 32, link(2), id=1),
        spawn("top", 6, 0, id=2),
        shape(192, 32, 32, 32, link(4), id=3),
        spawn("bricked up", 5, 1, id=4),
    ]
    content = tmx(
        (7, 2),
        layer("Water", ".#...../.#.....", properties(collides=True)),
        layer("Ledge", "...#.../...#...", properties(one_way="right")),
        layer("Walls", ".....#./.....#."),
        objects("Stairs", *stairs),
        objects("Spawns", spawn("player", 2, 1), spawn("orc", 6, 1), spawn("rat", 0, 0)),
    )
    return write(tmp_path, content)


def test_check_shows_links_arrows_and_areas_and_warns_of_them(run, keep, tmp_path):
    code, text = run("check", keep, "--area", "wat*", "--png", tmp_path / "a.png")
    assert code == 1
    for line in ("'wat*': 2 cells", "between 2,0 and 6,0", "2 lead right", "Seen through"):
        assert line in text
    problems = run("check", keep, "--json")[1]["problems"]
    assert problems[:2] == [
        "spawn 'rat' at cell 0,0 is cut off",
        "the link between 6,1 and 5,1 ends in a wall at cell 5,1",
    ]
    assert len(problems) == 3 and problems[2].endswith("can be entered and never left")
    assert len(run("check", keep, "--crosses", "Water", "--json")[1]["problems"]) == 2
    with PIL.Image.open(tmp_path / "a.png") as image:
        assert {(150, 50, 190), (240, 140, 0)} <= {colour for _, colour in image.getcolors(9999)}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (("2,1", "6,0"), "2,1 2,0 6,0\nLink from 2,0 to 6,0\nCost 1, steps 2\n"),
        (("2,0", "6,0", "--size", 20), "Link from 2,0 to 6,0\nLength 0.0 px"),
        (("4,0", "2,0"), "leads only from cell 2,0 to cell 4,0"),
        (("0,1", "2,1"), "walls part"),
        (("0,1", "2,1", "--crosses", "Water"), "0,1 2,1\nLength 64.0 px, legs 1\n"),
        (("1,0", "2,1", "--only-on", "Water"), "the goal, cell 2,1, is off its floor"),
        (("0,0", "0,1", "--size", "40x20"), "a body of 40 x 20 px does not fit at the start"),
        (("0,0", "0,1", "--crosses", "Watr"), "--crosses names 'Watr'"),
        (("0,0", "0,1", "--gravity", 900), "all of --gravity, --jump-speed and --speed"),
    ],
)
def test_path_goes_as_a_kind_of_mover_does(run, keep, words, expected):
    assert expected in run("path", keep, *words)[1]


def test_a_gap_between_shapes_joins_its_sides(run, tmp_path):
    posts = objects("Walls", shape(32, 0, 32, 20), shape(32, 44, 32, 20))
    path = write(tmp_path, tmx((3, 2), posts))
    assert len(run("check", path, "--json")[1]["regions"]) == 1
    assert run("path", path, "0,0", "2,0")[0] == 0
    assert "too narrow for a body of 30 px" in run("path", path, "0,0", "2,0", "--size", 30)[1]


# It jumps 400² / (2 × 1000) = 80 px, or two and a half tiles.
JUMPER = ("--gravity", 1000, "--jump-speed", 400, "--speed", 200)


@pytest.fixture
def cliffs(tmp_path):
    rows = [
        "..............",
        "..............",
        ".............#",
        "..............",
        "..............",
        "..............",
        "..............",
        "####..########",
        "####..########",
        "####..########",
        "##############",
    ]
    coins = [[0] * 14 for _ in rows]
    coins[1][13] = coins[5][8] = 1
    things = objects("Things", spawn("player", 1, 6), shape(352, 192, 32, 32, name="exit"))
    content = tmx((14, 11), layer("Platforms", "/".join(rows)), layer("Coins", coins), things)
    return write(tmp_path, content)


def test_check_finds_what_a_jumping_player_cannot_reach_or_leave(run, cliffs, tmp_path):
    code, report = run("check", cliffs, *JUMPER, "--json", "--png", tmp_path / "a.png")
    found = report["side_view"]
    assert code == 1 and len(report["problems"]) == 2
    assert {tuple(each["cell"]): bool(each["why_not"]) for each in found["targets"]} == {
        (13, 1): True,
        (8, 5): False,
        (11, 6): False,
    }
    assert [pit["cell"] for pit in found["pits"]] in ([[4, 9]], [[5, 9]])
    assert run("check", cliffs, *JUMPER, "--jump-speed", 600)[0] == 0
    code, text = run("check", cliffs, *JUMPER, "--start", "4,9", "--reach", "exit")
    assert "It reaches 0 of 1 things" in text


def test_path_lists_the_jumps(run, cliffs, tmp_path):
    code, text = run("path", cliffs, "player", "exit", *JUMPER, "--png", tmp_path / "a.png")
    assert code == 0 and text.count("Jump from") == 1
    code, text = run("path", cliffs, "4,9", "exit", *JUMPER)
    assert code == 1 and "96 px up; it jumps 80" in text
