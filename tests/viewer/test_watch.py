"""`gamepath watch`, as a user runs it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

from gamepath.cli import main

ROOT = Path(__file__).parents[2]
SWAMP = [str(ROOT / "examples/swamp.txt"), "--cost", "~=5"]
NO_DISPLAY = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "ARCADE_HEADLESS")}
needs_x11 = pytest.mark.skipif(sys.platform != "linux", reason="only X11 can have no display")


def watch(*arguments):
    code = "import sys, gamepath.cli; sys.exit(gamepath.cli.main())"
    command = [sys.executable, "-c", code, "watch", *arguments]
    return subprocess.run(command, env=NO_DISPLAY, cwd=ROOT, capture_output=True, text=True)


def test_saving_needs_no_display(tmp_path):
    result = watch("--compare", "--save", tmp_path / "race.PNG")
    assert (result.returncode, result.stdout.count("Path found")) == (0, 4)
    assert Image.open(tmp_path / "race.PNG").format == "PNG"


@needs_x11
def test_a_window_with_no_display_says_what_to_do():
    result = watch()
    assert result.returncode == 2
    assert "--save" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.parametrize(("row", "code", "frames"), [("S....G", 0, 7), ("S..#.G", 1, 5)])
def test_a_gif_has_a_frame_a_step_and_ends_as_the_png(tmp_path, capsys, row, code, frames):
    (tmp_path / "map.txt").write_text(row)
    for name in ("a.gif", "a.png"):
        assert main(["watch", str(tmp_path / "map.txt"), "--save", str(tmp_path / name)]) == code
    first, second = capsys.readouterr().out.splitlines()
    assert first == second and ("No solution" if code else "Path found, cost 5") in first
    with Image.open(tmp_path / "a.gif") as gif, Image.open(tmp_path / "a.png") as png:
        assert gif.n_frames == frames
        gif.seek(frames - 1)
        assert max(ImageStat.Stat(ImageChops.difference(gif.convert("RGB"), png)).mean) < 4


def test_the_options_reach_the_search(tmp_path, capsys):
    save = ["--save", str(tmp_path / "a.png")]
    main(["watch", *SWAMP, "--algorithm", "dfs", "--steps", "3", *save])
    main(["watch", *SWAMP, "--start", "0,0", "--goal", "2,2", "--diagonal", "never", *save])
    stopped, found = capsys.readouterr().out.splitlines()
    assert stopped == "DFS: Searching, 3 expansions"
    assert found.startswith("A*: Path found, cost 4 ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--save", "a.jpg"], ".gif or .png"),
        (["--save", "nowhere/a.png"], "folder"),
        (["--maze", "2x9"], "at least"),
        (["--maze", "99999x99999"], "at most"),
        (["--walls", "Stone"], "need a MAP"),
        ([*SWAMP, "--seed", "1"], "with a MAP"),
        ([*SWAMP, "--start", "22,10"], "in a wall"),
        ([*SWAMP, "--goal", "31,0"], "outside"),
        (["missing.tmx"], "missing.tmx"),
    ],
)
def test_bad_input_is_explained(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["watch", "--save", "a.png", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_maps_own_image_is_never_overwritten(shared, tmp_path):
    for name in ("hexagonal-mini.tmx", "hexmini.png"):
        shutil.copy(shared / "tiled/examples" / name, tmp_path)
    command = ["watch", str(tmp_path / "hexagonal-mini.tmx"), "--no-walls", "--save"]
    assert main([*command, str(tmp_path / "hexmini.png")]) == 2
    assert main([*command, str(tmp_path / "other.png")]) == 0


DRIVER = """
import subprocess, time, numpy as np, pyglet, gamepath as gp
from gamepath.arcade.viewer import style
from gamepath.arcade.viewer.race import Race
from gamepath.arcade.viewer.scene import scene_of
from gamepath.arcade.viewer.window import ViewerWindow
import arcade

race = Race(scene_of(gp.Level(gp.Grid(np.ones((5, 9)))), "", (0, 2), (8, 2)))
window = ViewerWindow(race, 0)

def send(command, done):
    subprocess.run(["xdotool", *command.split()], check=True)
    deadline = time.monotonic() + 30
    while not done():
        assert time.monotonic() < deadline, command
        window.dispatch_events()
        window.on_update(0)

def to(cell):
    return "mousemove %d %d " % window.picture.pixel_of(cell)

send(f"windowmove {window._window} 0 0 windowfocus {window._window} key space", lambda: race.paused)
send("key 2 Right Right", lambda: race.reports()[0][::2] == ("Dijkstra", "2 expansions"))
send(to((4, 0)) + "mousedown 1 " + to((4, 4)) + "mouseup 1", lambda: race.level.grid.version == 5)
send("key Return", lambda: race.reports()[0].verdict == "No solution")
window.on_draw()
assert arcade.get_image().getpixel(window.picture.pixel_of((4, 0)))[:3] == style.WALL
assert arcade.get_image().getpixel((1199, 2))[:3] == style.PANEL
send("key Escape", lambda: window.closed)
"""


@pytest.mark.skipif(
    not (shutil.which("xvfb-run") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_the_real_window_obeys_real_keys_and_mouse():
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x800x24", sys.executable, "-c", DRIVER]
    subprocess.run(command, env=NO_DISPLAY, cwd=ROOT, check=True, timeout=180)
