"""Checks on the numbers that a game gives a crowd."""

import math
import reprlib
from typing import Any

from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.level.bodies import Point, as_point
from gamepath.level.layout import MAX_COORDINATE


def as_amount(value: Any, name: str) -> float:
    """A finite number of 0 or more."""
    try:
        valid = math.isfinite(value) and value >= 0
    except OverflowError:
        valid = False
    except TypeError:
        raise InvalidTypeError(f"{name} must be a number, not {reprlib.repr(value)}") from None
    if not valid:
        raise InvalidValueError(f"{name} must be finite and 0 or more, not {reprlib.repr(value)}")
    if value > MAX_COORDINATE:
        raise LimitError(f"{name} must be at most {MAX_COORDINATE:g}, not {reprlib.repr(value)}")
    return float(value)


def as_position(value: Any, name: str) -> Point:
    """A point, or a thing's position, near enough to (0, 0) for steps from it to count."""
    x, y = as_point(value, name)
    if abs(x) > MAX_COORDINATE or abs(y) > MAX_COORDINATE:
        raise LimitError(f"{name} must be within {MAX_COORDINATE:g} px of (0, 0), not {(x, y)}")
    return x, y
