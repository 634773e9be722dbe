"""Checks on what a game gives a crowd."""

import math
import reprlib
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.grid.checks import as_amount as as_limit
from gamepath.level.bodies import MAX_COORDINATE, Point, as_point
from gamepath.level.checks import as_amount, as_flag

__all__ = ["as_amount", "as_callback", "as_flag", "as_limit", "as_points", "as_position", "as_rate"]


def as_rate(value: Any, name: str) -> float:
    """A number above 0. Infinity means no limit."""
    if type(value) is float and value == math.inf:
        return math.inf
    rate = as_limit(value, name)
    if rate < 1e-6:
        raise InvalidValueError(f"{name} must be above 0, or math.inf for no limit, not {value!r}")
    return rate if rate <= MAX_COORDINATE else math.inf


def as_position(value: Any, name: str) -> Point:
    """A point, or a thing's position, near enough to (0, 0) for steps from it to count."""
    x, y = point = as_point(value, name)
    if abs(x) > MAX_COORDINATE or abs(y) > MAX_COORDINATE:
        raise LimitError(f"{name} must be within {MAX_COORDINATE:g} px of (0, 0), not {(x, y)}")
    return point


def as_points(values: Any, what: str) -> list[Point]:
    if not np.iterable(values):
        raise InvalidTypeError(f"{what} is a list of points, not {reprlib.repr(values)}")
    points = [as_position(point, f"each point of {what}") for point in values]
    if not points:
        raise InvalidValueError(f"{what} needs at least one point")
    return points


def as_callback[Callback](value: Callback, name: str) -> Callback:
    if value is not None and not callable(value):
        raise InvalidTypeError(f"{name} must be a function, not {reprlib.repr(value)}")
    return value
