"""Boxes against walls."""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.level.walking.lattice import (
    SPECK,
    TOUCH,
    Box,
    Lattice,
    Pair,
    clamp,
    node_centre,
    pixel_length,
    span,
)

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
    return int(centre - half + TOUCH), int(centre + half - TOUCH)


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
    reach_x, reach_y = box.half_x - TOUCH, box.half_y - TOUCH
    if lattice.squeezes and max(box.half_x, box.half_y) <= SPECK:
        reach_x = reach_y = -TOUCH
    rows, columns = lattice.walkable.shape
    if y1 < y0:
        x0, y0, x1, y1 = x1, y1, x0, y0
    slope = (x1 - x0) / (y1 - y0) if y1 - y0 > TOUCH / 8 else math.inf
    top = int(y0 - reach_y)
    for row in range(top, min(max(top, int(y1 + reach_y)), rows - 1) + 1):
        # Where the centre is when the box comes into this row, and when it leaves.
        comes, leaves = x0, x1
        if slope != math.inf:
            comes = x0 + (clamp(row - reach_y, y0, y1) - y0) * slope
            leaves = x0 + (clamp(row + 1 + reach_y, y0, y1) - y0) * slope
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
    if fits(lattice, box, moved_x, moved_y):
        return start + step
    first, last = _covered(start, half)
    return max(start, last + 1 - half) if step > 0 else min(start, first + half)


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


@kernel
def nearest_fit(lattice: Lattice, box: Box, x: float, y: float) -> Pair:
    """The nearest place where a box fits. NaN if there is none."""
    rows, columns = lattice.walkable.shape
    wide, high = span(box.half_x), span(box.half_y)
    last_column, last_row = columns - wide, rows - high
    best = math.inf, math.nan, math.nan
    x, y = clamp(x, -_OUTSKIRTS, columns + _OUTSKIRTS), clamp(y, -_OUTSKIRTS, rows + _OUTSKIRTS)
    home_x, home_y = int(clamp(x - wide / 2, 0, last_column)), int(clamp(y - high / 2, 0, last_row))
    a, b, c, d = lattice.inverse
    cells_per_pixel = max(abs(a) + abs(c), abs(b) + abs(d))
    for ring in range(max(rows, columns) if min(last_column, last_row) >= 0 else 0):
        if ring - 3 > best[0] * cells_per_pixel:
            break
        for row in range(max(home_y - ring, 0), min(home_y + ring, last_row) + 1):
            first, last, stride = home_x - ring, home_x + ring, 2 * ring
            if abs(row - home_y) == ring:
                first, last, stride = max(first, 0), min(last, last_column), 1
            for column in range(first, last + 1, stride):
                if 0 <= column <= last_column and _all_free(
                    lattice, column, column + wide - 1, row, row + high - 1
                ):
                    found = _nearest_by_node(lattice, box, column, row, x, y)
                    best = found if found[0] < best[0] else best
    return best[1], best[2]


@inline_kernel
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
