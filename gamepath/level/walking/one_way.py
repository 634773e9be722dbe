"""One-way squares against boxes.

A box obeys the rule of its grid of nodes: it may not change its node against the direction of the
square at the centre of either node. Within one node it moves freely.
"""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.level.walking.lattice import Box, Lattice, Node, clamp, node_at, span

# The steps that go with a grid's codes for directions.
_ACROSS = 0, 1, 0, -1, 0, 1, -1, -1, 1
_DOWN = 0, 0, 1, 0, -1, 1, 1, -1, -1
# Edges that a line crosses this close together count as one diagonal step.
_AT_ONCE = 1e-7
_SHORT_OF_AN_EDGE = 1e-6


@inline_kernel
def _may_step(lattice: Lattice, box: Box, node: Node, dx: int, dy: int) -> bool:
    rows, columns = lattice.one_way.shape
    x, y = node[0] + span(box.half_x) // 2, node[1] + span(box.half_y) // 2
    for column, row in ((x, y), (x + dx, y + dy)):
        if 0 <= column < columns and 0 <= row < rows:
            code = lattice.one_way[row, column]
            if code and _ACROSS[code] * dx + _DOWN[code] * dy < 0:
                return False
    return True


@inline_kernel
def _edge(half: float, node: int, way: int) -> float:
    """Where a box leaves its node along one axis."""
    return node + (span(half) + way) / 2


@kernel
def heeds_one_way(lattice: Lattice, box: Box, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether a box that goes straight from one place to another keeps to the rule."""
    (column, row), (last_column, last_row) = node_at(box, x0, y0), node_at(box, x1, y1)
    way_x, way_y = 1 if x1 > x0 else -1, 1 if y1 > y0 else -1
    at_once = _AT_ONCE / clamp(abs(x1 - x0) + abs(y1 - y0), _AT_ONCE, math.inf)
    while column != last_column or row != last_row:
        across = down = math.inf
        if column != last_column:
            across = (_edge(box.half_x, column, way_x) - x0) / (x1 - x0)
        if row != last_row:
            down = (_edge(box.half_y, row, way_y) - y0) / (y1 - y0)
        dx, dy = way_x * (across <= down + at_once), way_y * (down <= across + at_once)
        if not _may_step(lattice, box, (column, row), dx, dy):
            return False
        column, row = column + dx, row + dy
    return True


@kernel
def stop_at_one_way(
    lattice: Lattice, box: Box, x: float, y: float, down: bool, end: float
) -> float:
    """How far a box gets towards `end`, which is at most a square away along one axis."""
    node = node_at(box, x, y)
    other = node_at(box, x, end) if down else node_at(box, end, y)
    dx, dy = other[0] - node[0], other[1] - node[1]
    if _may_step(lattice, box, node, dx, dy):
        return end
    start, half, here, way = (y, box.half_y, node[1], dy) if down else (x, box.half_x, node[0], dx)
    edge = _edge(half, here, way) - way * _SHORT_OF_AN_EDGE
    return clamp(edge, min(start, end), max(start, end))
