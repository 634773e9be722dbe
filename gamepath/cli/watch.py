"""Watch a search step by step, on a map or in a random maze."""

import argparse
import contextlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

from gamepath.cli.maps import Cell, add_map_options, check_not_an_image_of, find_cell, load_level
from gamepath.errors import GamepathError, InvalidValueError
from gamepath.formats import LoadedLevel, printable
from gamepath.level import Level
from gamepath.search.loop import ALGORITHMS

if TYPE_CHECKING:  # Importing the viewer imports arcade, which the other commands do without.
    from gamepath.arcade.viewer.scene import Scene

_HEURISTICS = ("auto", "manhattan", "euclidean", "diagonal", "octile")
# Cells large enough for numbers, in a maze where all four algorithms do something different.
_MAZE_SIZE, _MAZE_SEED = (19, 13), 27


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--start", metavar="PLACE", help="a cell as X,Y, or an object's name or #id")
    add("--goal", metavar="PLACE", help="the same")
    add("--algorithm", choices=ALGORITHMS, default="astar", help="(default: astar)")
    add("--heuristic", choices=_HEURISTICS, default="auto", help="that of A* (default: auto)")
    add("--compare", action="store_true", help="race all four algorithms side by side")
    add("--steps", type=_count, metavar="N", help="stop after N expansions")
    add("--save", type=Path, metavar="FILE", help="write a .gif or a .png, and open no window")
    maze = parser.add_argument_group("the maze, if there is no MAP (its --diagonal is never)")
    maze.add_argument("--maze", type=_size, metavar="WxH", help="its size (default: 19x13)")
    maze.add_argument("--seed", type=_count, metavar="N", help="which maze")
    add_map_options(parser, needs_map=False)
    parser.set_defaults(diagonal=None)


def run(arguments: argparse.Namespace) -> int:
    seed = _MAZE_SEED if arguments.seed is None else arguments.seed
    try:
        from gamepath.arcade.viewer.race import Race
    except ImportError as error:
        raise GamepathError(
            f"arcade cannot be loaded ({error}); on Debian and Ubuntu, install libgl1"
        ) from None

    race = Race(
        _maze(arguments, seed) if arguments.map is None else _map(arguments),
        algorithm=arguments.algorithm,
        heuristic=arguments.heuristic,
        compare=arguments.compare,
    )
    if arguments.save is None:
        from gamepath.arcade.viewer.window import show

        show(race, seed, arguments.steps)
        return 0

    from gamepath.arcade.viewer.recording import record

    record(race, arguments.save, arguments.steps)
    for report in race.reports():
        print(f"{report.algorithm}: {report.verdict}, {report.details}")
    return int(any(search.status == "no_path" for search in race.searches.values()))


def _maze(arguments: argparse.Namespace, seed: int) -> Scene:
    from gamepath.arcade.viewer.maze import maze_scene
    from gamepath.arcade.viewer.scene import scene_of

    layers = (arguments.walls, arguments.floor, arguments.cost, arguments.see_through)
    if layers != (None,) * 4 or (arguments.scaling, arguments.subdivide) != (1, 1):
        raise InvalidValueError("the options for reading a map need a MAP")
    width, height = arguments.maze or _MAZE_SIZE
    level, title, start, goal = maze_scene(width, height, seed, arguments.diagonal or "never")
    return scene_of(level, title, *_ends(level, arguments, start, goal))


def _map(arguments: argparse.Namespace) -> Scene:
    from gamepath.arcade.viewer.scene import scene_of

    if (arguments.maze, arguments.seed) != (None, None):
        raise InvalidValueError("--maze and --seed make a maze, so they cannot go with a MAP")
    arguments.diagonal = arguments.diagonal or "both_free"
    level = load_level(arguments)
    if arguments.save:
        check_not_an_image_of(level, arguments.save)
    start, goal = _marked(level, "start", "S", "player"), _marked(level, "goal", "G")
    title = printable(Path(arguments.map).name)
    return scene_of(level, title, *_ends(level, arguments, start, goal))


def _ends(
    level: Level, arguments: argparse.Namespace, start: Cell | None, goal: Cell | None
) -> tuple[Cell | None, Cell | None]:
    return (
        start if arguments.start is None else find_cell(level, arguments.start),
        goal if arguments.goal is None else find_cell(level, arguments.goal),
    )


def _marked(level: LoadedLevel, *names: str) -> Cell | None:
    """The cell of the first of these objects that stands on floor."""
    for name in names:
        with contextlib.suppress(GamepathError):
            x, y = find_cell(level, name)
            if level.grid.walkable[y, x]:
                return x, y
    return None


def _size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d+)[x×](\d+)", text, re.IGNORECASE)):
        raise argparse.ArgumentTypeError(f"{text!r} is not WxH, as in 40x25")
    return int(sides[1]), int(sides[2])


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)
