"""The options that say who walks the map: how large it is, where it may go and how it jumps."""

import argparse
import re
from typing import Any

from gamepath.cli.maps import named_cost
from gamepath.errors import InvalidValueError
from gamepath.level import Level
from gamepath.level.bodies import Point, as_body_size

# A platformer's player, in tiles.
_SIDE_VIEW_SIZE = 0.75, 1.0


def add_body_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("who walks the map (a NAME may be repeated)").add_argument
    add("--size", type=_size, metavar="PX", help="its size in pixels, as 40 or 40x60")
    add("--crosses", action="append", metavar="NAME", help="this does not block it")
    add("--only-on", action="append", metavar="NAME", help="it goes only here, as a fish does")
    add(
        "--avoid",
        action="append",
        type=named_cost,
        metavar="NAME=N",
        help="this is N times as dear",
    )
    add = parser.add_argument_group("a platformer's body").add_argument
    add("--gravity", type=float, metavar="G", help="in px/s²: arcade's constant times 3,600")
    add("--jump-speed", type=float, metavar="J", help="in px/s: arcade's constant times 60")
    add("--speed", type=float, metavar="S", help="in px/s: arcade's constant times 60")
    add("--climbs", action="append", metavar="NAME", help="its ladders (default: ladders)")


class Body:
    """The body that the options describe.

    Attributes:
        areas: The names of the areas that the options mention, to show.
        kind: The arguments of `find_route` that say where it may go.
        jumps: Those that say how it jumps. Empty if the map is seen from above.
        is_plain: Whether no option was given, so that the level's cells say where it goes.
    """

    def __init__(self, level: Level, arguments: argparse.Namespace) -> None:
        self.areas: list[str] = []
        for option in ("area", "crosses", "only_on", "avoid"):
            given = getattr(arguments, option) or ()
            names = list(dict(given) if option == "avoid" else given)
            level.areas.check(names, f"--{option.replace('_', '-')}")
            self.areas += names
        self.kind: dict[str, Any] = {
            "crosses": arguments.crosses or (),
            "floor": arguments.only_on,
            "avoid": dict(arguments.avoid or ()) or None,
        }
        self.mover = level.mover(**self.kind)
        jumps = {
            name: getattr(arguments, name) for name in ("speed", "gravity", "jump_speed", "climbs")
        }
        self.jumps = jumps if any(value is not None for value in jumps.values()) else {}
        if self.jumps and None in (arguments.gravity, arguments.jump_speed, arguments.speed):
            raise InvalidValueError(
                "a platformer's body needs all of --gravity, --jump-speed and --speed"
            )
        self.has_size = arguments.size is not None
        self.size: Point = as_body_size(arguments.size or 0)
        if self.jumps and not self.has_size:
            width, height = level.layout.tile_size
            self.size = width * _SIDE_VIEW_SIZE[0], height * _SIDE_VIEW_SIZE[1]
        self.is_plain = not (self.has_size or self.jumps or any(self.kind.values()))

    def __str__(self) -> str:
        width, height = self.size
        return f"{width:g} px" if width == height else f"{width:g} x {height:g} px"


def _size(text: str) -> Point:
    try:
        sides = [float(side) for side in re.split("[xX×,]", text, maxsplit=1)]
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size, such as 40 or 40x60") from None
    return sides[0], sides[-1]
