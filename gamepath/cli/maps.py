"""The arguments that the subcommands share: how to load a map, and places on it."""

import argparse
import ast
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from gamepath.errors import InvalidValueError
from gamepath.formats import LoadedLevel, load_map
from gamepath.grid.checks import Cell as Cell
from gamepath.grid.topology.tiling import DIAGONALS
from gamepath.level import Level, MapObject
from gamepath.level.bodies import Point
from gamepath.level.selectors import listed, suggestion


def add_map_options(parser: argparse.ArgumentParser, *, needs_map: bool = True) -> None:
    """Add the argument MAP and the options of `load_map`."""
    parser.add_argument(
        "map",
        nargs=None if needs_map else "?",
        metavar="MAP",
        help="a .tmx, .tmj, .json, .map or .txt file",
    )
    options = parser.add_argument_group(
        "how to read the map",
        "A NAME is a layer's or, if there is none, an object's, a class's or a true property's. "
        "It may have * in it.",
    )
    walls = options.add_mutually_exclusive_group()
    walls.add_argument(
        "--walls", action="append", metavar="NAME", help="only this blocks; may be repeated"
    )
    walls.add_argument(
        "--no-walls",
        action="store_const",
        const=[],
        dest="walls",
        help="the map is open on purpose",
    )
    options.add_argument(
        "--floor",
        action="append",
        metavar="NAME",
        help="only this can be walked on; may be repeated",
    )
    options.add_argument(
        "--cost",
        action="append",
        type=named_cost,
        metavar="NAME=N",
        help="the cost of walking on it; may be repeated",
    )
    options.add_argument(
        "--see-through",
        action="append",
        metavar="NAME",
        help="only this blocks bodies and not sight; may be repeated",
    )
    options.add_argument(
        "--scaling", type=float, default=1.0, metavar="N", help="multiply all pixels by N"
    )
    options.add_argument(
        "--subdivide", type=int, default=1, metavar="N", help="split each tile into N by N cells"
    )
    options.add_argument(
        "--diagonal",
        choices=DIAGONALS,
        default="both_free",
        help="when a diagonal step is allowed (default: both_free)",
    )


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--png", type=Path, metavar="FILE", help="also save a picture")
    parser.add_argument(
        "--area", action="append", metavar="NAME", help="show this area; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of text")


def load_level(arguments: argparse.Namespace) -> LoadedLevel:
    """Load `arguments.map` with the options of `add_map_options`."""
    return load_map(
        arguments.map,
        walls=arguments.walls,
        costs=dict(arguments.cost or ()),
        floor=arguments.floor,
        scaling=arguments.scaling,
        subdivide=arguments.subdivide,
        diagonal=arguments.diagonal,
        see_through=arguments.see_through,
    )


def find_cell(level: Level, place: str) -> Cell:
    """The cell that "X,Y" names, or that of the one object with this name or else this class."""
    return _as_cell(place) or level.to_cell(_find_object(level, place))


def find_point(level: Level, place: str) -> Point:
    """The centre of the cell or of the object that `find_cell` goes by."""
    cell = _as_cell(place)
    return level.to_point(cell) if cell else _find_object(level, place).position


def pair(cell: Sequence[int]) -> str:
    """A cell as the commands take it."""
    return f"{cell[0]},{cell[1]}"


def _as_cell(place: str) -> Cell | None:
    numbers = re.fullmatch(r"\s*\(?(-?\d{1,18})\s*,\s*(-?\d{1,18})\)?\s*", place)
    return (int(numbers[1]), int(numbers[2])) if numbers else None


def _find_object(level: Level, place: str) -> MapObject:
    key = place.casefold()
    found = (
        [thing for thing in level.objects if thing.name == place]
        or [thing for thing in level.objects if thing.name.casefold() == key]
        or [thing for thing in level.objects if thing.type.casefold() == key]
        or [thing for thing in level.objects if f"#{thing.id}" == key]
    )
    if len(found) > 1:
        ids = listed([f"#{thing.id}" for thing in found])
        raise InvalidValueError(
            f"{len(found)} objects are called {place!r}; pick one by its id: {ids}"
        )
    if not found:
        names = [thing.name for thing in level.objects if thing.name]
        raise InvalidValueError(
            f"{place!r} is neither a cell, such as 3,4, nor the name of an object."
            f"{suggestion(place, names)} The named objects are: {listed(names)}"
        )
    return found[0]


def check_not_an_image_of(level: LoadedLevel, file: Path) -> None:
    """Refuse to write a picture over one that the map uses."""
    if level.tiled_map is None or not file.exists():
        return
    images = [layer.image for layer in level.tiled_map.layers]
    for tileset in level.tiled_map.tilesets:
        images += [tileset.image, *(tile.image for tile in tileset.tiles.values())]
    for path in {image.path for image in images if image}:
        if path.exists() and file.samefile(path):
            raise InvalidValueError(
                f"{str(file)!r} is one of the map's own images; pick another name"
            )


def in_command_terms(message: str) -> str:
    """A message with the arguments of `load_map` spelled as options."""
    first, *rules = message.split("\n")
    first = first.partition(" level.set_area(")[0]
    first = first.replace("walls=[]", "--no-walls").replace("costs=", "--cost")
    first = re.sub(r"\b(walls|floor)=", r"--\1", first).replace("see_through=", "--see-through")
    return "\n".join([first, *filter(None, map(_as_options, rules))])


def _as_options(line: str) -> str:
    """A line such as "walls='Trees'  # a layer", for a shell. Empty if it needs a function."""
    rule = re.fullmatch(r"  (walls|floor)=(.*)(  # .*)", line)
    if not rule or rule[2].startswith("lambda"):
        return "" if rule else line
    value = ast.literal_eval(rule[2])
    options = [
        f"--{rule[1]}{'=' if name.startswith('-') else ' '}{shlex.quote(name)}"
        for name in ([value] if isinstance(value, str) else value)
    ]
    return f"  {' '.join(options)}{rule[3]}"


def named_cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost if name else "")
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=N, as in Mud=3") from None
