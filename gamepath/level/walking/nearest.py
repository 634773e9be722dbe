"""The search for the nearest node that suits, which free places and destinations share."""

import math
from typing import Protocol

from gamepath._compile import inline_kernel
from gamepath.level.walking.lattice import clamp


class Judge(Protocol):
    def miss_at(self, column: int, row: int) -> float:
        """How far a node is from what is wanted. Infinite if it does not suit."""

    def radius_for(self, miss: float) -> float:
        """How many columns or rows away a node that misses by no more than this can be."""


@inline_kernel
def nearest_node(
    judge: Judge, x: float, y: float, left: int, top: int, right: int, bottom: int
) -> tuple[int, int]:
    """The node of a patch that misses least, searching out from (x, y). (-1, -1) if none suits."""
    best, best_column, best_row = math.inf, -1, -1
    # Windows double in size, so that the work follows the distance and memory is read in rows.
    radius = max(left - x, x - right, top - y, y - bottom, 0.0) + 2
    reach, farthest = math.inf, max(x - left, right - x, y - top, bottom - y)
    while True:
        for row in range(int(clamp(y - radius, top, bottom)), int(min(y + radius + 1, bottom))):
            if abs(row - y) <= reach:
                wide = min(radius, reach)
                for column in range(
                    int(clamp(x - wide, left, right)), int(min(x + wide + 1, right))
                ):
                    miss = judge.miss_at(column, row)
                    if miss < best:
                        best, best_column, best_row, reach = (
                            miss,
                            column,
                            row,
                            judge.radius_for(miss),
                        )
        if radius >= min(reach, farthest):
            return best_column, best_row
        radius = min(2 * radius, reach)
