"""Boxes against walls."""

import math
from typing import NamedTuple

from gamepath._compile import compiled_methods, inline_kernel, kernel
from gamepath.level.walking.lattice import (
    SPECK,
    TOUCH,
    Box,
    Lattice,
    Pair,
    clamp,
    length,
    node_centre,
    pixel_length,
    span,
)
from gamepath.level.walking.nearest import nearest_node
from gamepath.level.walking.one_way import heeds_one_way, stop_at_one_way

_OUTSKIRTS = 16  # Cells. A place further off the map is taken to be this far off.


@inline_kernel
def _on_map(lattice: Lattice, box: Box, x: float, y: float) -> bool:
    rows, columns = lattice.walkable.shape
    reach_x, reach_y = box.half_x - TOUCH, box.half_y - TOUCH
    return bool(reach_x <= x < columns - reach_x and reach_y <= y < rows - reach_y)


@inline_kernel
def _all_free(lattice: Lattice, left: int, right: int, top: int, bottom: int) -> bool:
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if not lattice.walkable[row, column]:
                return False
    return True


@inline_kernel
def _covered(centre: float, half: float) -> tuple[int, int]:
    """The first and last cell that a box overlaps along one axis."""
    reach = half - TOUCH  # Rounded just as in `is_clear`, so that the two agree.
    return int(centre - reach), int(centre + reach)


@kernel
def fits(lattice: Lattice, box: Box, x: float, y: float) -> bool:
    """Whether a box centred here is on the map and overlaps no wall."""
    if not _on_map(lattice, box, x, y):
        return False
    rows, columns = lattice.walkable.shape
    left, right = _covered(x, box.half_x)
    top, bottom = _covered(y, box.half_y)
    return _all_free(lattice, left, min(right, columns - 1), top, min(bottom, rows - 1))


@kernel
def is_clear(lattice: Lattice, box: Box, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether a box can go straight from one place to another."""
    if not (_on_map(lattice, box, x0, y0) and _on_map(lattice, box, x1, y1)):
        return False
    if lattice.one_way.size and not heeds_one_way(lattice, box, x0, y0, x1, y1):
        return False
    reach_x, reach_y = box.half_x - TOUCH, box.half_y - TOUCH
    if lattice.squeezes and max(box.half_x, box.half_y) <= SPECK:
        if not (fits(lattice, box, x0, y0) and fits(lattice, box, x1, y1)):
            return False
        reach_x = reach_y = -TOUCH
    rows, columns = lattice.walkable.shape
    if y1 < y0:
        x0, y0, x1, y1 = x1, y1, x0, y0
    slope = (x1 - x0) / (y1 - y0) if y1 - y0 > TOUCH / 8 else math.inf
    top, level_with_start = int(y0 - reach_y), int(y0 + reach_y)
    bottom, level_with_end = int(y1 + reach_y), int(y1 - reach_y)
    least_x, most_x = min(x0, x1), max(x0, x1)
    for row in range(top, min(max(top, bottom), rows - 1) + 1):
        # Where the centre is when the box comes into this row, and when it leaves.
        # The ends themselves are never worked out, so rounding cannot move them.
        comes, leaves = x0, x1
        if slope != math.inf and row > level_with_start:
            comes = clamp(x0 + (row - reach_y - y0) * slope, least_x, most_x)
        if slope != math.inf and row < level_with_end:
            leaves = clamp(x0 + (row + 1 + reach_y - y0) * slope, least_x, most_x)
        left = int(min(comes, leaves) - reach_x)
        right = min(max(left, int(max(comes, leaves) + reach_x)), columns - 1)
        if not _all_free(lattice, left, right, row, row):
            return False
    return True


@kernel
def _slide_along(lattice: Lattice, box: Box, x: float, y: float, down: bool, step: float) -> float:
    """Where a box ends up on one axis, after a step of at most a cell along it."""
    moved_x, moved_y = (x, y + step) if down else (x + step, y)
    start, half = (y, box.half_y) if down else (x, box.half_x)
    end = start + step
    if not fits(lattice, box, moved_x, moved_y):
        first, last = _covered(start, half)
        end = max(start, last + 1 - half) if step > 0 else min(start, first + half)
    return stop_at_one_way(lattice, box, x, y, down, end) if lattice.one_way.size else end


@kernel
def slide(lattice: Lattice, box: Box, x: float, y: float, dx: float, dy: float) -> Pair:
    """Where a box that fits ends up after a step, sliding along the walls that it meets."""
    if is_clear(lattice, box, x, y, x + dx, y + dy):
        return x + dx, y + dy
    rows, columns = lattice.walkable.shape
    dx, dy = clamp(dx, -columns, columns), clamp(dy, -rows, rows)
    pieces = math.ceil(2 * max(abs(dx), abs(dy)))
    for _ in range(pieces):
        before = x, y
        x = _slide_along(lattice, box, x, y, False, dx / pieces)
        y = _slide_along(lattice, box, x, y, True, dy / pieces)
        if (x, y) == before:
            break
    return x, y


@compiled_methods
class _Room(NamedTuple):
    """Judges nodes by how near to a place a box gets from them."""

    lattice: Lattice
    box: Box
    x: float
    y: float

    def miss_at(self, column: int, row: int) -> float:
        right, bottom = column + span(self.box.half_x) - 1, row + span(self.box.half_y) - 1
        if not _all_free(self.lattice, column, right, row, bottom):
            return math.inf
        return _nearest_by_node(self.lattice, self.box, column, row, self.x, self.y)[0]

    def radius_for(self, miss: float) -> float:
        a, b, c, d = self.lattice.inverse
        return miss * max(length(a, c), length(b, d)) + 1.5


@kernel
def nearest_fit(lattice: Lattice, box: Box, x: float, y: float) -> Pair:
    """The nearest place where a box fits. NaN if there is none."""
    rows, columns = lattice.walkable.shape
    wide, high = span(box.half_x), span(box.half_y)
    x, y = clamp(x, -_OUTSKIRTS, columns + _OUTSKIRTS), clamp(y, -_OUTSKIRTS, rows + _OUTSKIRTS)
    if wide > columns or high > rows:
        return math.nan, math.nan
    right, bottom = columns - wide + 1, rows - high + 1
    room = _Room(lattice, box, x, y)
    column, row = nearest_node(room, x - wide / 2, y - high / 2, 0, 0, right, bottom)
    if column < 0:
        return math.nan, math.nan
    return _nearest_by_node(lattice, box, column, row, x, y)[1:]


@kernel
def _nearest_by_node(
    lattice: Lattice, box: Box, column: int, row: int, x: float, y: float
) -> tuple[float, float, float]:
    """How near a box gets to a place from a free node, and where. It may stand between nodes."""
    node_x, node_y = node_centre(box, column, row)
    dx, dy = clamp(x - node_x, -1.0, 1.0), clamp(y - node_y, -1.0, 1.0)
    best = math.inf, node_x, node_y
    for down_first in (False, True):
        to_x, to_y = node_x, node_y
        for down in (down_first, not down_first):
            reached = _slide_along(lattice, box, to_x, to_y, down, dy if down else dx)
            to_x, to_y = (to_x, reached) if down else (reached, to_y)
        distance = pixel_length(lattice, to_x - x, to_y - y)
        best = (distance, to_x, to_y) if distance < best[0] else best
    return best
