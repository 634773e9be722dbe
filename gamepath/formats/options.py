"""The options of `load_map`, checked."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, NamedTuple

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.formats.files import MapLimitError
from gamepath.grid import MAX_CELLS
from gamepath.level import Layout
from gamepath.level.bodies import Point, as_point
from gamepath.level.checks import as_factor, as_flag
from gamepath.level.selectors import Selector, as_selectors

_MOST_PARTS = math.isqrt(MAX_CELLS)


class Geometry(NamedTuple):
    """How a map is laid in the game's world."""

    scaling: float
    subdivide: int
    offset: Point
    like_arcade: bool
    y_down: bool

    def oriented(self, layout: Layout) -> Layout:
        """A layout with y up, turned over if the game's y is down."""
        return replace(layout, y_down=self.y_down)


@dataclass(frozen=True)
class Options:
    """What `load_map` was asked for. Selectors that were not given are None.

    Attributes:
        steps: The arguments of `Grid` that say how steps are taken, which it checks itself.
    """

    walls: tuple[Selector, ...] | None
    costs: dict[Selector, float]
    floor: tuple[Selector, ...] | None
    see_through: tuple[Selector, ...] | None
    geometry: Geometry
    steps: dict[str, Any]


def as_geometry(
    scaling: Any, subdivide: Any, offset: Any, like_arcade: bool, y_down: bool
) -> Geometry:
    if not isinstance(subdivide, Integral):
        raise InvalidTypeError(f"subdivide must be a whole number, not {reprlib.repr(subdivide)}")
    if int(subdivide) < 1:
        raise InvalidValueError(f"subdivide must be 1 or more, not {reprlib.repr(subdivide)}")
    if int(subdivide) > _MOST_PARTS:
        raise MapLimitError(f"subdivide must be at most {_MOST_PARTS:,}; try 2 or 4")
    scaling, offset = as_factor(scaling, "scaling"), as_point(offset, "offset")
    like_arcade, y_down = as_flag(like_arcade, "like_arcade"), as_flag(y_down, "y_down")
    return Geometry(scaling, int(subdivide), offset, like_arcade, y_down)


def if_given(value: Any, option: str) -> tuple[Selector, ...] | None:
    return None if value is None else as_selectors(value, option)


def as_costs(value: Any) -> dict[Selector, float]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise InvalidTypeError(
            f"costs must map names to costs, as in {{'Mud': 3}}, not {reprlib.repr(value)}"
        )
    return {
        selector: as_factor(cost, f"the cost of {key!r}")
        for key, cost in value.items()
        for selector in as_selectors(key, "a key of costs")
    }
