"""The `gamepath-demo` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import gamepath as gp
from demo_game import LEVELS
from demo_game.settings import MOST_ENEMIES, Settings, explain

_WINDOW_SIZE = (1280, 720)
_GL_HELP = (
    "On Debian or Ubuntu, OpenGL is in: libgl1 libegl1 libglu1-mesa libgl1-mesa-dri libfontconfig1."
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the demo, and return its exit code."""
    options = _parse(arguments)
    # arcade reads this when it is first imported. Only Linux has OpenGL with no window at all.
    os.environ["ARCADE_HEADLESS"] = "True" if options.headless and sys.platform == "linux" else ""
    try:
        from demo_game import launch

        window = launch.open_window(_WINDOW_SIZE, visible=not options.headless)
    except Exception as error:  # pyglet's errors have no common base, and some come on import.
        advice = "Run it on a desktop, or add --headless to play a script with no display. "
        return _fail(
            f"cannot open a window ({error}). {'' if options.headless else advice}{_GL_HELP}"
        )
    try:
        settings = Settings(
            maps=(launch.find_map(options.map),) if options.map else tuple(LEVELS.values()),
            walls=options.walls,
            floor=options.floor,
            enemies=options.enemies,
            side_view=options.side_view,
            budget_ms=None if options.headless else 1.0,
        )
        if options.headless:
            launch.play_script(window, settings, options.script, options.frames, options.screenshot)
        else:
            launch.play(window, settings, show_title=not options.map)
    except (gp.GamepathError, OSError) as error:
        return _fail(explain(error))
    except KeyboardInterrupt:
        return 130
    finally:
        window.close()
    return 0


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "gamepath-demo", description="Collect the gems and reach the exit, on our maps or yours."
    )
    add = parser.add_argument
    add("map", nargs="?", metavar="MAP", help=f"a map file, or one of: {', '.join(LEVELS)}")
    wall = parser.add_mutually_exclusive_group().add_argument
    wall("--walls", action="append", metavar="LAYER", help="only this layer blocks; repeatable")
    wall("--no-walls", action="store_const", const=[], dest="walls", help="the map is open")
    add("--floor", action="append", metavar="LAYER", help="walk only on this layer; repeatable")
    add("--side-view", action="store_true", help="the map is a platformer's: run, jump and climb")
    add("--enemies", type=int, metavar="N", help="N enemies in place of the map's own")
    add = parser.add_argument_group("with no display").add_argument
    add("--headless", action="store_true", help="play a script, and print what happened")
    add("--frames", type=int, metavar="N", help="how long to play, at 60 a second (default: 600)")
    add("--script", choices=["stand", "run", "fight"], help="how to play (default: run)")
    add("--screenshot", type=Path, metavar="FILE", help="save the last frame, as in shot.png")
    options = parser.parse_args(arguments)
    if not options.headless and (options.frames, options.script, options.screenshot) != (None,) * 3:
        parser.error("--frames, --script and --screenshot need --headless")
    if options.side_view and not options.map:
        parser.error("--side-view needs a MAP; for ours, play: gamepath-demo tower")
    if not 0 <= (options.enemies or 0) <= MOST_ENEMIES:
        parser.error(f"--enemies must be from 0 to {MOST_ENEMIES}")
    if (options.frames or 0) < 0:
        parser.error("--frames must be 0 or more")
    if options.screenshot and options.screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        parser.error("--screenshot must be a .png or .jpg file")
    options.frames = 600 if options.frames is None else options.frames
    options.script = options.script or "run"
    return options


def _fail(message: str) -> int:
    print(f"gamepath-demo: {message}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
