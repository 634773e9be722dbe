"""Checks on the numbers and flags that a game gives a level or a crowd."""

import math
import reprlib
from numbers import Real
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.grid import checks
from gamepath.grid.checks import MAX_CELLS, MAX_COST, MIN_COST
from gamepath.level.bodies import MAX_COORDINATE


def as_amount(value: Any, name: str) -> float:
    """A finite number of 0 or more, such as a length or a speed."""
    amount = checks.as_amount(value, name)
    if amount == math.inf:
        raise InvalidValueError(f"{name} must be finite, not {reprlib.repr(value)}")
    if amount > MAX_COORDINATE:
        raise LimitError(f"{name} must be at most {MAX_COORDINATE:g}, not {reprlib.repr(value)}")
    return amount


def as_factor(value: Any, name: str) -> float:
    """A number above 0 that multiplies another, such as a cost or a scaling."""
    if not isinstance(value, Real):
        raise InvalidTypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    if value < MIN_COST or not value <= MAX_COST:
        raise InvalidValueError(
            f"{name} must be above 0 and at most {MAX_COST:g}, not {reprlib.repr(value)}"
        )
    return float(value)


def check_extent(
    width: float, height: float, what: str, way_out: str, error: type[LimitError] = LimitError
) -> None:
    """Raise if something would need a larger grid than there may be. Its sides may be infinite."""
    if not width * height <= MAX_CELLS:
        raise error(
            f"{what} {width:,.0f} x {height:,.0f} cells, over the limit of {MAX_CELLS:,} in all; "
            f"{way_out}"
        )


def as_flag(value: Any, name: str) -> bool:
    """True or False. Anything else is more likely an argument in the wrong place."""
    if value is True or value is False:
        return value
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise InvalidTypeError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)
