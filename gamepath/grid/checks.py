"""Validation at the Python edge. Compiled code trusts what has passed through here."""

import math
import reprlib
import struct
import sys
from collections.abc import Collection, Iterable
from itertools import starmap
from operator import index
from typing import Any

import numpy as np

from gamepath._compile import Array, kernel
from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError, OffMapError
from gamepath.grid.topology.tiling import COST_RULES, DIAGONALS, TILINGS, Rules
from gamepath.search.loop import UNLIMITED

MAX_CELLS = 4096 * 4096
MIN_COST, MAX_COST = 1e-12, 1e12
_PAIR = struct.Struct("2q")

type Cell = tuple[int, int]
type CellLike = Any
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


def as_rules(
    diagonal: str,
    tiling: str,
    stagger_axis: str,
    stagger_index: str,
    diagonal_cost: float,
    cost_on: str,
) -> Rules:
    """The options that say how cells touch, and what steps cost."""
    check_choice(diagonal, DIAGONALS, "diagonal")
    check_choice(tiling, TILINGS, "tiling")
    check_choice(stagger_axis, ("x", "y"), "stagger_axis")
    check_choice(stagger_index, ("odd", "even"), "stagger_index")
    check_choice(cost_on, COST_RULES, "cost_on")
    return Rules(
        diagonal, tiling, stagger_axis, stagger_index, as_diagonal_cost(diagonal_cost), cost_on
    )


def as_diagonal_cost(value: Any) -> float:
    """The length of a diagonal step."""
    if not isinstance(value, int | float | np.integer | np.floating):
        raise InvalidTypeError(f"diagonal_cost must be a number, not {reprlib.repr(value)}")
    if not 1 <= value <= 2:
        raise InvalidValueError(
            f"diagonal_cost must be from 1 to 2, not {reprlib.repr(value)}; "
            'for no diagonal steps, use diagonal="never"'
        )
    return float(value)


def as_link_cost(value: Any) -> float:
    """What crossing a link costs."""
    if (cost := as_amount(value, "a link's cost")) > MAX_COST:
        raise InvalidValueError(f"a link's cost must be from 0 to {MAX_COST:g}, not {cost:g}")
    return cost


def as_steps(value: Any, name: str) -> int:
    """A whole number from 0 up."""
    try:
        steps = index(value)
    except TypeError:
        raise InvalidTypeError(
            f"{name} must be a whole number of steps, not {reprlib.repr(value)}"
        ) from None
    if steps < 0:
        raise InvalidValueError(f"{name} must be 0 or more, not {reprlib.repr(value)}")
    return steps


def as_amount(value: Any, name: str) -> float:
    """A number from 0 up, infinity included."""
    if type(value) in (int, float) and 0 <= value < UNLIMITED:
        return float(value)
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


def as_pair(cell: CellLike, name: str) -> Cell:
    """A cell as a tuple, whether or not it is on the grid."""
    try:
        x, y = cell
        return index(x), index(y)
    except TypeError, ValueError:
        raise InvalidTypeError(
            f"{name} must be a cell, an (x, y) pair of integers, not {reprlib.repr(cell)}"
        ) from None


def as_node(cell: CellLike, width: int, height: int, name: str) -> int:
    """The number of a cell, counting along the rows."""
    try:
        x, y = cell
        x, y = index(x), index(y)
    except TypeError, ValueError:
        x, y = as_pair(cell, name)
    if 0 <= x < width and 0 <= y < height:
        return y * width + x
    raise OffMapError(
        f"{name} ({x}, {y}) is outside the grid, whose cells run from (0, 0) to "
        f"({width - 1}, {height - 1}); a cell is (x, y), column first"
    )


def as_nodes(cells: Any, width: int, height: int, name: str) -> Array:
    """The numbers of a list of cells."""
    if type(cells) is not list:
        cells = _listed(cells)
    numbers = None
    if type(cells) is list:
        # For a list of tuples this is many times quicker than numpy, which explains any fault.
        try:  # noqa: SIM105 (`suppress` would take as long as a short list does)
            numbers = np.frombuffer(bytearray().join(starmap(_PAIR.pack, cells)), np.int64)
        except struct.error, TypeError:
            pass
    if numbers is None:
        array = as_numbers(cells, name)
        is_pairs = array.ndim == 2 and array.shape[1] == 2 and array.dtype.kind in "iu"
        if not is_pairs and array.shape not in ((0,), (0, 2)):
            raise InvalidTypeError(
                f"{name} must be a list of (x, y) pairs of integers, not {reprlib.repr(cells)}"
            )
        numbers = array.astype(np.int64, order="C").ravel()
    count = _number_cells(numbers, width, height)
    if 2 * count < len(numbers):
        as_node(np.asarray(cells)[count], width, height, f"in {name}, cell")
    return numbers[:count]


@kernel
def _number_cells(numbers: Array, width: int, height: int) -> int:
    """Turn x, y, x, y... into nodes, in place, up to the first cell off the grid. Count them."""
    for k in range(len(numbers) // 2):
        x, y = numbers[2 * k], numbers[2 * k + 1]
        if not (0 <= x < width and 0 <= y < height):
            return k
        numbers[k] = y * width + x
    return len(numbers) // 2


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
    except TypeError, ValueError:
        raise InvalidValueError(f"the rows of {name} must all have the same length") from None
    if array.dtype.kind not in "biuf":
        raise InvalidTypeError(f"{name} must hold numbers, not {reprlib.repr(values)}")
    return array


def as_flags(values: Any, name: str = "walkable") -> Array:
    """A fresh array of True and False."""
    array = as_numbers(values, name)
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise InvalidValueError(f"{name} holds NaN; use True for floor and False for a wall")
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
