"""The cost from every cell to the nearest of some goals."""

from math import inf
from typing import TYPE_CHECKING

import numpy as np

from gamepath._jit import Array, allocating_kernel
from gamepath.grid.checks import CellLike, as_node, read_only
from gamepath.grid.path import Path
from gamepath.grid.searcher import UNLIMITED
from gamepath.grid.wave import NO_HEADING, Wave

if TYPE_CHECKING:
    from gamepath.grid.grid import Grid

# Three steps of 0.1 are within a limit of 0.3.
_ROUNDING = 1e-12


class DistanceField:
    """What `Grid.distance_field` returns. It shows the grid as it was then.

    Attributes:
        distance: A read-only [y, x] array of the cost to the nearest goal; inf where there is no
            way, or none within the limit.
    """

    def __init__(self, distance: Array, heading: Array, offsets: Array) -> None:
        self.distance = read_only(distance)
        self._heading, self._offsets = heading, offsets

    def path_from(self, cell: CellLike) -> Path | None:
        """The cheapest path from a cell to its nearest goal, or None. It needs no search."""
        height, width = self.distance.shape
        node = as_node(cell, width, height, "cell")
        cost = self.distance.item(node)
        if cost == inf:
            return None
        return Path(_descend(self._heading, self._offsets, width, node), cost)


def measure_field(grid: "Grid", seeds: Array, limit: float) -> DistanceField:
    """`Grid.distance_field`."""
    with grid._lock:
        terrain = grid._engine.tables.terrain
        wave = Wave(terrain, terrain.tiling.length)
        wave.restart(seeds, limit * (1 + _ROUNDING))
        wave.advance(UNLIMITED)
    distance = wave.distance.reshape(grid.walkable.shape)
    return DistanceField(distance, wave.heading, terrain.facts["offset"])


@allocating_kernel
def _descend(heading: Array, offsets: Array, width: int, start: int) -> Array:
    count, node = 1, start
    while heading[node] != NO_HEADING:
        count, node = count + 1, node - offsets[heading[node]]
    cells, node = np.empty((count, 2), np.int32), start
    for k in range(count):
        cells[k, 1], cells[k, 0] = divmod(node, width)
        if k + 1 < count:
            node -= offsets[heading[node]]
    return cells
