"""The lattice as compiled code sees it, and a body on it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel
from gamepath.grid.checks import read_only

# A box that enters a cell by less than this only touches it.
TOUCH = 1e-9
# Half the width of a point. Above TOUCH, or a point could slip along the seam of two walls.
SPECK = 1e-7

# No lattice is this wide, and within it a float still tells TOUCH from nothing.
_FAR = 2.0**25

type Pair = tuple[float, float]
type Node = tuple[int, int]
type Cells = NDArray[np.int32]

NO_COSTS = read_only(np.empty((0, 0)))
NO_ONE_WAY = read_only(np.empty((0, 0), np.uint8))


class Lattice(NamedTuple):
    """The walls and costs of the lattice, and how it lies in the world. Arrays are read-only."""

    walkable: NDArray[np.bool_]
    cost: NDArray[np.float64]  # Empty while every cell costs `flat_cost`.
    plan_cost: NDArray[np.float64]  # The costs that plans go by. Empty likewise.
    one_way: NDArray[np.uint8]  # Directions, as a grid codes them. Empty while there are none.
    flat_cost: float
    origin: Pair
    axes: tuple[float, ...]  # Four numbers: the pixels of a step along x, then along y.
    inverse: tuple[float, ...]
    four_way: bool
    squeezes: bool  # May a point pass between two walls that touch at a corner?


class Box(NamedTuple):
    """Half a body's width and height, in cells of the lattice."""

    half_x: float
    half_y: float


POINT = Box(SPECK, SPECK)


@inline_kernel
def box_round(lattice: Lattice, half_width: float, half_height: float) -> Box:
    """The box on the lattice that holds an upright box of the world."""
    a, b, c, d = lattice.inverse
    return Box(
        half_width * abs(a) + half_height * abs(c), half_width * abs(b) + half_height * abs(d)
    )


@inline_kernel
def box_of(lattice: Lattice, width: float, height: float) -> Box:
    """The box of a body of this size: never less than a point, nor absurdly large."""
    half_x, half_y = box_round(lattice, width / 2, height / 2)
    return Box(clamp(half_x, SPECK, _FAR), clamp(half_y, SPECK, _FAR))


@inline_kernel
def span(half: float) -> int:
    """How many cells a box needs along one axis."""
    return math.ceil(2 * half - TOUCH)


@inline_kernel
def node_at(box: Box, x: float, y: float) -> tuple[int, int]:
    """The node nearest to a box. It is free wherever the box is."""
    return (
        math.floor(x - (span(box.half_x) - 1) / 2),
        math.floor(y - (span(box.half_y) - 1) / 2),
    )


@inline_kernel
def node_centre(box: Box, column: int, row: int) -> Pair:
    return column + span(box.half_x) / 2, row + span(box.half_y) / 2


@inline_kernel
def to_pixels(lattice: Lattice, dx: float, dy: float) -> Pair:
    """A step on the lattice as a step in the world."""
    a, b, c, d = lattice.axes
    return dx * a + dy * c, dx * b + dy * d


@inline_kernel
def to_cells(lattice: Lattice, dx: float, dy: float) -> Pair:
    """A step in the world as a step on the lattice."""
    a, b, c, d = lattice.inverse
    return dx * a + dy * c, dx * b + dy * d


@inline_kernel
def to_world(lattice: Lattice, x: float, y: float) -> Pair:
    dx, dy = to_pixels(lattice, x, y)
    return lattice.origin[0] + dx, lattice.origin[1] + dy


@inline_kernel
def to_lattice(lattice: Lattice, x: float, y: float) -> Pair:
    return to_cells(lattice, x - lattice.origin[0], y - lattice.origin[1])


@inline_kernel
def step_of(lattice: Lattice, dx: float, dy: float) -> Pair:
    """As `to_cells`, but cut short if the step goes far off any map."""
    x, y = to_cells(lattice, clamp(dx, -1e100, 1e100), clamp(dy, -1e100, 1e100))
    return clamp(x, -_FAR, _FAR), clamp(y, -_FAR, _FAR)


@inline_kernel
def place_of(lattice: Lattice, x: float, y: float) -> Pair:
    """As `to_lattice`, for any finite point."""
    return step_of(lattice, x - lattice.origin[0], y - lattice.origin[1])


@inline_kernel
def off_the_edge(lattice: Lattice, place: Pair) -> Pair:
    """Move a place on an edge into the square that `Level.to_cell` would name."""
    x, y = place
    column = math.floor(x + SPECK / 10)
    row = math.floor(y + math.copysign(SPECK / 10, lattice.axes[3]))
    return clamp(x, column + SPECK, column + 1 - SPECK), clamp(y, row + SPECK, row + 1 - SPECK)


def place_of_point(lattice: Lattice, point: Pair) -> Pair:
    """The place of a point that has no size, such as the end of a link."""
    return off_the_edge(lattice, place_of(lattice, *point))


@inline_kernel
def length(dx: float, dy: float) -> float:
    # Several times as fast as math.hypot, whose care for overflow we have no need of.
    return math.sqrt(dx * dx + dy * dy)


@inline_kernel
def pixel_length(lattice: Lattice, dx: float, dy: float) -> float:
    across, up = to_pixels(lattice, dx, dy)
    return length(across, up)


@inline_kernel
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline_kernel
def cost_at(lattice: Lattice, x: float, y: float) -> float:
    """The cost of the ground under a place."""
    return cost_in(lattice, lattice.cost, x, y)


@inline_kernel
def cost_in(lattice: Lattice, costs: NDArray[np.float64], x: float, y: float) -> float:
    """The `cost` or `plan_cost` at a place. On an edge, that of the cell `Level.to_cell` names."""
    if costs.size == 0:
        return lattice.flat_cost
    rows, columns = costs.shape
    y += math.copysign(TOUCH, lattice.axes[3])
    row, column = int(clamp(y, 0, rows - 1)), int(clamp(x + TOUCH, 0, columns - 1))
    return float(costs[row, column])
