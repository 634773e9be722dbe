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
    if last_column < 0 or last_row < 0:
        return math.nan, math.nan
    x = clamp(x, box.half_x, columns - box.half_x)
    y = clamp(y, box.half_y, rows - box.half_y)
    play_x, play_y = wide / 2 - box.half_x, high / 2 - box.half_y
    home_x, home_y = int(clamp(x - wide / 2, 0, last_column)), int(clamp(y - high / 2, 0, last_row))
    a, b, c, d = lattice.inverse
    cells_per_pixel = max(abs(a) + abs(c), abs(b) + abs(d))
    best_x, best_y, best = math.nan, math.nan, math.inf
    for ring in range(max(rows, columns)):
        if ring - 2 > best * cells_per_pixel:
            break
        for row in range(max(home_y - ring, 0), min(home_y + ring, last_row) + 1):
            first, last, stride = home_x - ring, home_x + ring, 2 * ring
            if abs(row - home_y) == ring:
                first, last, stride = max(first, 0), min(last, last_column), 1
            for column in range(first, last + 1, stride):
                if 0 <= column <= last_column and _all_free(
                    lattice, column, column + wide - 1, row, row + high - 1
                ):
                    centre_x, centre_y = node_centre(box, column, row)
                    fit_x = clamp(x, centre_x - play_x, centre_x + play_x)
                    fit_y = clamp(y, centre_y - play_y, centre_y + play_y)
                    distance = pixel_length(lattice, fit_x - x, fit_y - y)
                    if distance < best:
                        best_x, best_y, best = fit_x, fit_y, distance
    if best == math.inf:
        return best_x, best_y
    # A box may also stand between two nodes.
    return slide(lattice, box, best_x, best_y, x - best_x, y - best_y)
