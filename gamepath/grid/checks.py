"""Validation at the Python edge. Compiled code trusts what has passed through here."""

import math
import reprlib
import sys
from collections.abc import Collection, Iterable
from operator import index
from typing import Any

import numpy as np

from gamepath._jit import Array
from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError, OffMapError
from gamepath.grid.searcher import UNLIMITED
from gamepath.grid.tiling import DIAGONALS, TILINGS, Rules

MAX_CELLS = 4096 * 4096
MIN_COST, MAX_COST = 1e-12, 1e12

Cell = tuple[int, int]
CellLike = Any
"""An (x, y) pair of integers: a tuple, a list or a row of an array."""


def check_choice(value: object, choices: Collection[str], name: str) -> None:
    """Raise unless the value is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        options = ", ".join(map(repr, choices))
        raise InvalidValueError(f"{name} must be one of {options}, not {reprlib.repr(value)}")


def check_size(width: int, height: int) -> None:
    """Raise unless a grid may have this size."""
    if width * height > MAX_CELLS:
        raise LimitError(f"a grid of {width}×{height} is past the limit of {MAX_CELLS:,} cells")
    if width * height == 0:
        raise InvalidValueError(f"a grid needs at least one cell, but this is {width}×{height}")


def as_rules(diagonal: str, tiling: str, stagger_axis: str, stagger_index: str) -> Rules:
    """The options that say how cells touch."""
    check_choice(diagonal, DIAGONALS, "diagonal")
    check_choice(tiling, TILINGS, "tiling")
    check_choice(stagger_axis, ("x", "y"), "stagger_axis")
    check_choice(stagger_index, ("odd", "even"), "stagger_index")
    return Rules(diagonal, tiling, stagger_axis, stagger_index)


def as_amount(value: Any, name: str) -> float:
    """A number from 0 up, infinity included."""
    if not isinstance(value, int | float | np.integer | np.floating):
        raise InvalidTypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    if not value >= 0:
        raise InvalidValueError(f"{name} must be 0 or more, not {reprlib.repr(value)}")
    return math.inf if isinstance(value, int) and value > sys.float_info.max else float(value)


def as_count(value: Any, name: str) -> int:
    """A budget of work."""
    if type(value) is int and 0 <= value < UNLIMITED:
        return value
    return math.ceil(min(as_amount(value, name), UNLIMITED))


def as_node(cell: CellLike, width: int, height: int, name: str) -> int:
    """The number of a cell, counting along the rows."""
    try:
        x, y = cell
        x, y = index(x), index(y)
    except (TypeError, ValueError):
        raise InvalidTypeError(
            f"{name} must be a cell, an (x, y) pair of integers, not {reprlib.repr(cell)}"
        ) from None
    if 0 <= x < width and 0 <= y < height:
        return y * width + x
    raise OffMapError(
        f"{name} ({x}, {y}) is outside the grid, whose cells run from (0, 0) to "
        f"({width - 1}, {height - 1}); a cell is (x, y), column first"
    )


def as_nodes(cells: Any, width: int, height: int, name: str) -> Array:
    """The numbers of a list of cells."""
    array = as_numbers(_listed(cells), name)
    if array.shape in ((0,), (0, 2)):
        return np.empty(0, np.int64)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise InvalidTypeError(
            f"{name} must be a list of (x, y) pairs of integers, not {reprlib.repr(cells)}"
        )
    array = array.astype(np.int64, copy=False)
    try:
        return np.ravel_multi_index((array[:, 1], array[:, 0]), (height, width))
    except ValueError:
        outside = ((array < 0) | (array >= (width, height))).any(axis=1)
        as_node(array[outside][0], width, height, f"in {name}, cell")
        raise


def as_ends(pairs: Any) -> Array:
    """The cells of (start, goal) pairs, as one list."""
    array = as_numbers(_listed(pairs), "pairs")
    if array.shape != (0,) and array.shape[1:] != (2, 2):
        raise InvalidTypeError(f"pairs must be a list of (start, goal), not {reprlib.repr(pairs)}")
    return array.reshape(-1, 2)


def _listed(values: Any) -> Any:
    is_collection = isinstance(values, Iterable) and not isinstance(values, np.ndarray | str)
    return list(values) if is_collection else values


def as_numbers(values: Any, name: str) -> Array:
    """An array of booleans or real numbers, not copied if it already is one."""
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        raise InvalidValueError(f"the rows of {name} must all have the same length") from None
    if array.dtype.kind not in "biuf":
        raise InvalidTypeError(f"{name} must hold numbers, not {reprlib.repr(values)}")
    return array


def as_flags(values: Any) -> Array:
    """A fresh array that is True where a cell is walkable."""
    array = as_numbers(values, "walkable")
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise InvalidValueError("walkable holds NaN; use True for floor and False for a wall")
    return np.asarray(np.not_equal(array, 0, order="C"))


def as_walkable(values: Any) -> Array:
    """A fresh [y, x] array that is True where a cell is walkable."""
    first = values[0] if isinstance(values, list | tuple) and values else values
    if isinstance(first, str):
        raise InvalidTypeError("walkable must hold numbers; for a drawing, use Grid.from_text")
    if first is not values and isinstance(first, list | tuple | np.ndarray):
        check_size(
            len(first) if np.iterable(first) else 1, len(values)
        )  # Before numpy copies the rows.
    array = as_numbers(values, "walkable")
    if array.ndim != 2:
        raise InvalidValueError(f"walkable must have rows and columns, not shape {array.shape}")
    check_size(array.shape[1], array.shape[0])
    return as_flags(array)


def as_cost(value: Any) -> float:
    """One valid cost."""
    if type(value) in (int, float) and MIN_COST <= value <= MAX_COST:
        return float(value)
    return float(as_costs(value, ()))


def as_costs(values: Any, shape: tuple[int, ...], walkable: Array | None = None) -> Array:
    """A fresh array of valid costs. A wall may come with any number, and then costs 1."""
    costs = spread(as_numbers(values, "cost"), shape, "cost").astype(np.float64, order="C")
    invalid = ~((costs >= MIN_COST) & (costs <= MAX_COST))
    refused = invalid if walkable is None else invalid & walkable
    if refused.any():
        first = np.argwhere(refused)[0].tolist()
        place = f" at cell {tuple(first[::-1])}" if len(first) == 2 else ""
        raise InvalidValueError(
            f"a cost must be finite and above 0 (from {MIN_COST:g} to {MAX_COST:g}), not "
            f"{costs[tuple(first)]}{place}; to make a wall, block the cell"
        )
    costs[invalid] = 1.0
    return costs


def spread(array: Array, shape: tuple[int, ...], name: str) -> Array:
    """One value for each cell, from just that or from a single value."""
    if array.shape == shape:
        return array
    if array.ndim == 0:
        return np.full(shape, array)
    raise InvalidValueError(f"{name} must be one value or have shape {shape}, not {array.shape}")


def read_only(array: Array) -> Array:
    """A live view that cannot be written to."""
    view = array.view()
    view.flags.writeable = False
    return view
