"""The compiled half of `surface.py`: which nodes are free, what they cost, and which is nearest."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import Array, allocating_kernel, compiled_methods, inline_kernel, kernel
from gamepath.level.layout import Floats, Ints
from gamepath.level.patches import Mask
from gamepath.level.walking.lattice import Lattice, Node, Pair, clamp, cost_in
from gamepath.level.walking.nearest import nearest_node

_POCKET = 16


@allocating_kernel(nogil=True)
def read_nodes(
    lattice: Lattice, wide: int, high: int, patches: Ints, free: Mask, costs: Floats
) -> None:
    """Write whether each node of some patches is free, in their order, and its cost if asked.

    `free` must start out False.
    """
    rows, columns = lattice.walkable.shape
    depths, first = np.empty(columns, np.int64), 0
    for k in range(len(patches)):
        left, top, right, bottom = patches[k, 0], patches[k, 1], patches[k, 2], patches[k, 3]
        for column in range(left, right):
            depths[column] = 0
        for y in range(top, min(bottom + high - 1, rows)):
            run = 0
            for x in range(left, min(right + wide - 1, columns)):
                run = run + 1 if lattice.walkable[y, x] else 0
                column, row = x - wide + 1, y - high + 1
                if column >= left:
                    depths[column] = depths[column] + 1 if run >= wide else 0
                    if depths[column] >= high:
                        index = first + (row - top) * (right - left) + column - left
                        free[index] = True
                        if len(costs):
                            costs[index] = _node_cost(lattice, wide, high, column, row)
        first += (right - left) * (bottom - top)


@inline_kernel
def _node_cost(lattice: Lattice, wide: int, high: int, column: int, row: int) -> float:
    """What walking through a node's centre costs.

    The centre of an even body lies on the edge of two squares, and the least swerve takes it into
    either. So both count, which keeps paths off the very edge of mud.
    """
    cost = lattice.plan_cost
    if cost.size == 0:
        return lattice.flat_cost
    left, right = column + (wide - 1) // 2, column + wide // 2
    top, bottom = row + (high - 1) // 2, row + high // 2
    mean = ((cost[top, left] + cost[top, right]) + (cost[bottom, left] + cost[bottom, right])) / 4
    # Of the two edges of a narrow road, the one that really is as quick as the road wins.
    price = mean + (cost_in(lattice, cost, column + wide / 2, row + high / 2) - mean) / 64
    if left < right and top < bottom:
        # A diagonal step only grazes a corner of mud, or passes between two such corners.
        for side, (above, below) in ((-1, (right, left)), (1, (left, right))):
            grazing = max(cost[top, above], cost[bottom, below])
            if (
                grazing < price
                and _is_cheap_or_a_corner(cost, grazing, below, top, side, -1)
                and _is_cheap_or_a_corner(cost, grazing, above, bottom, -side, 1)
            ):
                price = grazing
    return float(price)


@inline_kernel
def _is_cheap_or_a_corner(cost: Floats, cheap: float, x: int, y: int, dx: int, dy: int) -> bool:
    """Whether a square is cheap, or else so backed by dear ones that no path through it is."""
    rows, columns = cost.shape
    far_x, far_y = min(max(x + dx, 0), columns - 1), min(max(y + dy, 0), rows - 1)
    behind = min(cost[y, far_x], cost[far_y, x], cost[far_y, far_x])
    return bool(cost[y, x] <= max(cheap, behind))


@compiled_methods
class _Approach(NamedTuple):
    """Judges nodes by their gap to a goal. (x, y) is the node that would be centred on it."""

    regions: NDArray[np.int32]
    reached: Array
    wide: int
    high: int
    start: Node
    x: float
    y: float

    def miss_at(self, column: int, row: int) -> float:
        if not _holds(self.reached, self.regions[row, column]):
            return math.inf
        dx, dy = abs(column - self.x), abs(row - self.y)
        gap = max(dx - self.wide / 2, 0.0) ** 2 + max(dy - self.high / 2, 0.0) ** 2
        # Ties go to the better centred, then to the nearer.
        way = abs(column - self.start[0]) + abs(row - self.start[1])
        return gap + 1e-6 * (dx + dy) + 1e-11 * way

    def radius_for(self, miss: float) -> float:
        return math.sqrt(miss) + max(self.wide, self.high) / 2 + 1


@inline_kernel
def _holds(ordered: Array, value: int) -> bool:
    low, high = 0, len(ordered) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return bool(ordered[low] == value)


@kernel
def destination(
    regions: NDArray[np.int32], reached: Array, wide: int, high: int, start: Node, goal: Pair
) -> tuple[int, int, bool]:
    """The node of the `reached` regions that is nearest to a goal, and whether it covers that."""
    rows, columns = regions.shape
    x, y = goal[0] - wide / 2, goal[1] - high / 2
    column, row = int(clamp(x + 0.5, 0, columns - 1)), int(clamp(y + 0.5, 0, rows - 1))
    if not _holds(reached, regions[row, column]):
        left, top, right, bottom = 0, 0, columns, rows
        if len(reached) == 1 and _is_in_pocket(regions, start):
            left, right = max(start[0] - _POCKET, 0), min(start[0] + _POCKET, columns)
            top, bottom = max(start[1] - _POCKET, 0), min(start[1] + _POCKET, rows)
        approach = _Approach(regions, reached, wide, high, start, x, y)
        column, row = nearest_node(approach, x, y, left, top, right, bottom)
    return column, row, abs(column - x) <= wide / 2 and abs(row - y) <= high / 2


@inline_kernel
def _is_in_pocket(regions: NDArray[np.int32], start: Node) -> bool:
    """Whether a node's region lies wholly within a few nodes of it."""
    rows, columns = regions.shape
    x, y = start
    left, right = max(x - _POCKET, 0), min(x + _POCKET, columns - 1)
    for row in range(max(y - _POCKET, 0), min(y + _POCKET, rows - 1) + 1):
        stride = 1 if abs(row - y) == _POCKET else max(right - left, 1)
        for column in range(left, right + 1, stride):
            on_rim = _POCKET in (abs(row - y), abs(column - x))
            if on_rim and regions[row, column] == regions[y, x]:
                return False
    return True


@allocating_kernel
def covering_nodes(free: Mask, wide: int, high: int, places: Floats) -> Ints:
    """For each place, the best centred free node that covers it, or (-1, -1)."""
    rows, columns = free.shape
    nodes = np.empty((len(places), 2), np.int64)
    for k in range(len(places)):
        x, y = places[k]
        best, nodes[k, 0], nodes[k, 1] = math.inf, -1, -1
        for row in range(max(int(y) - high + 1, 0), min(int(y) + 1, rows)):
            for column in range(max(int(x) - wide + 1, 0), min(int(x) + 1, columns)):
                miss = abs(column + wide / 2 - x) + abs(row + high / 2 - y)
                if free[row, column] and miss < best:
                    best, nodes[k, 0], nodes[k, 1] = miss, column, row
    return nodes
