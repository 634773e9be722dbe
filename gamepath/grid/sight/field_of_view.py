"""Field of view by symmetric shadowcasting, on any tiling.

The view is cut into four sectors, or six among hexagons. Each is scanned row by row, outwards,
between two slopes that the walls narrow. A floor cell is seen if its centre lies between the
slopes, which makes sight symmetric. A wall is seen if any of it does.
"""

from collections.abc import Callable
from math import sqrt

import numpy as np
from numba import boolean, float64, int64

from gamepath._compile import Array, inline_kernel, kernel
from gamepath._compile.handle import Handle, handle_to
from gamepath.grid.topology.terrain import Terrain, cell_of
from gamepath.grid.topology.tiling import HEXAGONAL, SQUARE, cell_at_offset

# For each sector, the lattice offset from one row to the next, and from one column to the next.
_QUADRANTS = np.array([(1, 0, 0, 1), (0, 1, 1, 0), (-1, 0, 0, 1), (0, -1, 1, 0)])
_SEXTANTS = np.array(
    [(1, 0, 0, 1), (1, 1, -1, 0), (0, 1, -1, -1), (-1, 0, 0, -1), (-1, -1, 1, 0), (0, -1, 1, 1)]
)
# The cell at (2, 3) is within a radius of sqrt(13).
_ROUNDING = 1 + 1e-12


def new_caster(terrain: Terrain) -> Callable[[int, float, Array], None]:
    """A function of the origin, the radius and a blank [y, x] array, which marks what is seen."""
    # A wall lies between any two rows that wait, which limits how many can.
    rows = np.empty((2 * (terrain.facts["width"] + terrain.facts["height"]) + 32, 5), np.int32)
    return handle_to((terrain, rows)).bind(_cast_shadows, int64, float64, boolean[:, ::1])


@kernel
def _cast_shadows(box: Handle, origin: int, radius: float, seen: Array) -> None:
    terrain, rows = box.contents
    x, y = cell_of(terrain, origin)
    seen[y, x], radius = True, radius * _ROUNDING
    is_hexagonal = terrain.tiling.kind == HEXAGONAL
    for sector in range(6 if is_hexagonal else 4):
        row = _SEXTANTS[sector] if is_hexagonal else _QUADRANTS[sector]
        axes = row[0], row[1], row[2], row[3]
        waiting = _push(rows, 0, 1, 0 if is_hexagonal else -1, 1, 1, 1)
        while waiting:
            waiting = _scan(terrain, x, y, axes, radius, rows, waiting - 1, seen)


@inline_kernel
def _push(
    rows: Array, waiting: int, depth: int, low: int, low_over: int, high: int, high_over: int
) -> int:
    """Add a row, with its two slopes as fractions. Return how many now wait."""
    row = rows[np.uint32(waiting)]
    row[0], row[1], row[2], row[3], row[4] = depth, low, low_over, high, high_over
    return waiting + 1


@inline_kernel
def _scan(
    terrain: Terrain,
    origin_x: int,
    origin_y: int,
    axes: tuple[int, int, int, int],
    radius: float,
    rows: Array,
    waiting: int,
    seen: Array,
) -> int:
    """Scan the row at the top of the stack, and put the rows beyond it there in its place."""
    tiling, width, height = terrain.tiling, terrain.facts.width, terrain.facts.height
    row = rows[np.uint32(waiting)]
    depth, low, low_over, high, high_over = row[0], row[1], row[2], row[3], row[4]
    if depth > radius:
        return waiting
    # Among hexagons a radius counts steps, so all of this row is within it.
    widest = depth
    if tiling.kind != HEXAGONAL and 2 * depth * depth > radius * radius:
        widest = int(sqrt(radius * radius - depth * depth))
    # The notches in the ragged edge of a shifted grid cast no shadow.
    is_square = tiling.kind == SQUARE
    margin = 0 if is_square else 1
    # The columns nearest to the slopes, with ties going inwards. Adding `depth` keeps both
    # quotients positive, and floats divide them exactly enough and several times as fast.
    first = int((2 * depth * (low + low_over) + low_over) / (2 * low_over)) - depth
    last = depth - int((2 * depth * (high_over - high) + high_over) / (2 * high_over))
    first, last, was_clear = max(first, -widest), min(last, widest), False
    for column in range(first, last + 1):
        du, dv = depth * axes[0] + column * axes[2], depth * axes[1] + column * axes[3]
        x, y = origin_x + du, origin_y + dv
        if not is_square:
            x, y = cell_at_offset(tiling, origin_x, origin_y, du, dv)
        if np.uint64(x) < np.uint64(width) and np.uint64(y) < np.uint64(height):
            is_clear = terrain.transparent[np.uint32(y * width + x)]
            is_between = (depth * low <= column * low_over) & (column * high_over <= depth * high)
            if is_between | (not is_clear):
                seen[np.uint32(y), np.uint32(x)] = True
        else:
            is_clear = -margin <= x < width + margin and -margin <= y < height + margin
        if is_clear and not was_clear and column > first:
            low, low_over = 2 * column - 1, 2 * depth
        elif was_clear and not is_clear:
            waiting = _push(rows, waiting, depth + 1, low, low_over, 2 * column - 1, 2 * depth)
        was_clear = is_clear
    return _push(rows, waiting, depth + 1, low, low_over, high, high_over) if was_clear else waiting
