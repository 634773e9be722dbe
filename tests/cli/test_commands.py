import json
import os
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
