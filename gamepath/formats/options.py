"""The options of `load_map`, checked."""

import difflib
import reprlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid.checks import MAX_COST, MIN_COST
from gamepath.level.bodies import Point, as_point

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Options:
    """What `load_map` was asked for. `walls` and `floor` are None when not given."""

    walls: tuple[str, ...] | None
    costs: dict[str, float]
    floor: tuple[str, ...] | None
    scaling: float
    subdivide: int
    diagonal: Any
    offset: Point

    @classmethod
    def checked(
        cls,
        walls: Any,
        costs: Any,
        floor: Any,
        scaling: Any,
        subdivide: Any,
        diagonal: Any,
        offset: Any,
    ) -> "Options":
        if not isinstance(subdivide, Integral):
            raise InvalidTypeError(
                f"subdivide must be a whole number, not {reprlib.repr(subdivide)}"
            )
        if int(subdivide) < 1:
            raise InvalidValueError(f"subdivide must be 1 or more, not {subdivide}")
        return cls(
            _names(walls, "walls"),
            _costs(costs),
            _names(floor, "floor"),
            _positive(scaling, "scaling"),
            int(subdivide),
            diagonal,
            as_point(offset, "offset"),
        )


def listed(names: Collection[str], most: int = 20) -> str:
    """Names for a message, each once."""
    quoted = [repr(name[:80]) for name in dict.fromkeys(names)]
    more = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more or "none"


def suggestion(name: str, names: Collection[str]) -> str:
    """A question that offers the nearest of some names, or nothing if none is near."""
    spelled = {other.casefold(): other for other in names}
    nearest = difflib.get_close_matches(name.casefold(), spelled, n=1, cutoff=0.5)
    return f" Did you mean {spelled[nearest[0]]!r}?" if nearest else ""


def _names(value: Any, option: str) -> tuple[str, ...] | None:
    if value is None:
        return None
    if isinstance(value, str):
        return (value,)
    if isinstance(value, Iterable):
        names = tuple(value)
        if all(isinstance(name, str) for name in names):
            return names
    raise InvalidTypeError(
        f"{option} must be a layer's name or a list of names, not {reprlib.repr(value)}"
    )


def _costs(value: Any) -> dict[str, float]:
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(name, str) for name in value):
        raise InvalidTypeError(
            f"costs must map layers' names to costs, as in {{'Mud': 3}}, not {reprlib.repr(value)}"
        )
    return {name: _positive(cost, f"the cost of {name!r}") for name, cost in value.items()}


def _positive(value: Any, name: str) -> float:
    if not isinstance(value, Real):
        raise InvalidTypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    if value < MIN_COST or not value <= MAX_COST:
        raise InvalidValueError(
            f"{name} must be above 0 and at most {MAX_COST:g}, not {reprlib.repr(value)}"
        )
    return float(value)
