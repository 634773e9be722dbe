"""Checks on the numbers and flags that a game gives a level or a crowd."""

import math
import reprlib
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.grid import checks
from gamepath.level.bodies import MAX_COORDINATE


def as_amount(value: Any, name: str) -> float:
    """A finite number of 0 or more, such as a length or a speed."""
    amount = checks.as_amount(value, name)
    if amount == math.inf:
        raise InvalidValueError(f"{name} must be finite, not {reprlib.repr(value)}")
    if amount > MAX_COORDINATE:
        raise LimitError(f"{name} must be at most {MAX_COORDINATE:g}, not {reprlib.repr(value)}")
    return amount


def as_flag(value: Any, name: str) -> bool:
    """True or False. Anything else is more likely an argument in the wrong place."""
    if not isinstance(value, int | np.bool_) or value not in (0, 1):
        raise InvalidTypeError(f"{name} must be True or False, not {reprlib.repr(value)}")
    return bool(value)
