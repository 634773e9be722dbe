import contextlib
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from demo_game.__main__ import main

ROOT = Path(__file__).parents[2]
NO_DISPLAY = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}

# Runs the real command, and answers expressions about its view on standard input.
WATCHED_DEMO = """
import os, sys, threading
from demo_game.__main__ import main

def answer():
    for line in sys.stdin:
        try:
            print(bool(eval(line, {"view": sys.modules["arcade"].get_window().current_view})))
        except Exception as error:
            print(repr(error))

threading.Thread(target=answer, daemon=True).start()
os._exit(main(["--enemies", "0"]))
"""


def demo(*arguments):
    command = [sys.executable, "-m", "demo_game", *arguments]
    return subprocess.run(command, cwd=ROOT, env=NO_DISPLAY, capture_output=True, text=True)


def test_headless_prints_its_counts_and_saves_the_last_frame(tmp_path):
    shot = tmp_path / "last frame.png"
    result = demo("--headless", "--frames", "600", "--screenshot", shot)
    assert result.returncode == 0, result.stderr
    counts = dict(line.split(": ") for line in result.stdout.splitlines())
    assert counts["frames"] == "600"
    assert min(int(counts[name]) for name in ("catches", "searches", "cache hits")) > 0
    assert len(Image.open(shot).getcolors(10**6)) > 50


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_what_to_do():
    result = demo()
    assert result.returncode == 2
    assert "--headless" in result.stderr
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.tmx"], "nowhere.tmx"),
        ([":resources:tiled_maps/nowhere.json"], "nowhere.json"),
        (["dungeon", "--walls", "Wals"], "Walls"),
        (["dungeon", "--walls", "Floor"], "every cell is blocked"),
        (["--frames", "1", "--screenshot", "no/such/folder.png"], "folder.png"),
    ],
)
def test_bad_input_is_named(capsys, arguments, message):
    assert main(["--headless", *arguments]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("arguments", [["--frames", "5"], ["--enemies", "-1"], ["--side-view"]])
def test_bad_options_are_named(capsys, arguments):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert arguments[0] in capsys.readouterr().err.splitlines()[-1]


def test_the_recording_is_a_small_animation():
    recording = ROOT / "docs" / "images" / "demo.gif"
    assert recording.stat().st_size < 3_000_000
    assert Image.open(recording).n_frames > 100


@contextlib.contextmanager
def running(command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)
def test_real_keys_in_a_real_window():
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(
            running(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"])
        )
        env = NO_DISPLAY | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        game = stack.enter_context(
            running([sys.executable, "-uc", WATCHED_DEMO], cwd=ROOT, env=env)
        )

        def xdotool(command):
            subprocess.run(["xdotool", *command.split()], env=env, check=True, timeout=30)

        def wait_until(expression, seconds=30):
            deadline, answer = time.monotonic() + seconds, ""
            while answer != "True\n":
                assert time.monotonic() < deadline, f"{expression}: {answer}"
                time.sleep(0.05)
                print(expression, file=game.stdin)
                answer = game.stdout.readline()

        wait_until("type(view).__name__ == 'TitleView'", seconds=600)
        xdotool("search --name Gem.Run windowfocus windowsize 800 450")
        xdotool("key Return")
        wait_until("view.stage.map.title == 'The Dungeon' and view.width == 800")
        xdotool("keydown Down")
        wait_until("view.stage.world.level.to_cell(view.stage.world.player)[1] > 10")
        xdotool("keyup Down keydown a")
        wait_until("view.stage.world.player.center_x < 150")
        xdotool("keyup a key Tab key space")
        wait_until("view.stage.overlay == 2 and view.stage.world.blasted_at > 0")
        xdotool("key n")
        wait_until("view.stage.map.title == 'The Meadow'")
        xdotool("key p")
        wait_until("view.is_paused")
        xdotool("key q")
        assert game.wait(timeout=30) == 0
