"""At which points of a lattice a sprite would collide, by arcade's own test."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel, rehearsal
from gamepath.level.layout import Floats


class HitBoxes(NamedTuple):
    """Polygons end to end: number `i` is `corners[starts[i] : starts[i + 1]]`."""

    corners: Floats
    starts: NDArray[np.int64]


def find_barriers(body: Floats, walls: HitBoxes, xs: Floats, ys: Floats) -> NDArray[np.bool_]:
    """An [x, y] array: whether the polygon `body`, moved to (xs[x], ys[y]), overlaps a wall."""
    barriers = np.zeros((len(xs), len(ys)), bool)
    if len(body) and len(walls.corners):
        low = np.minimum.reduceat(walls.corners, walls.starts[:-1]) - body.max(axis=0)
        high = np.maximum.reduceat(walls.corners, walls.starts[:-1]) - body.min(axis=0)
        # A pixel to spare leaves every close call to the exact test.
        low, high = low - 1, high + 1
        first_x, first_y = xs.searchsorted(low[:, 0]), ys.searchsorted(low[:, 1])
        end_x, end_y = xs.searchsorted(high[:, 0]), ys.searchsorted(high[:, 1])
        spans = np.column_stack([first_x, end_x, first_y, end_y])
        _mark(barriers, xs, ys, body, body.copy(), walls.corners, walls.starts, spans)
    return barriers


@rehearsal
def _rehearse() -> None:
    triangle = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
    find_barriers(triangle, HitBoxes(triangle, np.array([0, 3])), np.zeros(1), np.zeros(1))


@kernel
def _mark(
    barriers: NDArray[np.bool_],
    xs: Floats,
    ys: Floats,
    body: Floats,
    moved: Floats,
    corners: Floats,
    starts: NDArray[np.int64],
    spans: NDArray[np.int64],
) -> None:
    for index in range(len(spans)):
        wall = corners[starts[index] : starts[index + 1]]
        for x in range(spans[index, 0], spans[index, 1]):
            for y in range(spans[index, 2], spans[index, 3]):
                if barriers[x, y]:
                    continue
                for corner in range(len(body)):
                    moved[corner, 0] = body[corner, 0] + xs[x]
                    moved[corner, 1] = body[corner, 1] + ys[y]
                barriers[x, y] = not (_separates(moved, wall) or _separates(wall, moved))


@kernel
def _separates(polygon: Floats, other: Floats) -> bool:
    """Whether a line along an edge of `polygon` parts the two. Touching counts as apart."""
    for corner in range(len(polygon)):
        normal_x = polygon[corner, 1] - polygon[corner - 1, 1]
        normal_y = polygon[corner - 1, 0] - polygon[corner, 0]
        low, high = _shadow(polygon, normal_x, normal_y)
        other_low, other_high = _shadow(other, normal_x, normal_y)
        if high <= other_low or other_high <= low:
            return True
    return False


@inline_kernel
def _shadow(polygon: Floats, axis_x: float, axis_y: float) -> tuple[float, float]:
    low, high = np.inf, -np.inf
    for corner in range(len(polygon)):
        along = axis_x * polygon[corner, 0] + axis_y * polygon[corner, 1]
        low, high = min(low, along), max(high, along)
    return low, high
