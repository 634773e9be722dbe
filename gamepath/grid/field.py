"""The cost from every cell to the nearest of some goals."""

import functools
from math import inf

import numpy as np

from gamepath._jit import Array, allocating_kernel
from gamepath.grid.checks import CellLike, as_node, read_only
from gamepath.grid.path import Path
from gamepath.grid.searcher import UNLIMITED
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import Terrain
from gamepath.grid.wave import NO_HEADING, Wave

# Three steps of 0.1 are within a limit of 0.3.
_ROUNDING = 1 + 1e-12


class DistanceField:
    """What `Grid.distance_field` returns. It shows the grid as it was then.

    With a limit, `cells` and `path_from` take time only for the rows within reach.
    """

    def __init__(self, tables: Tables, goals: Array, limit: float) -> None:
        facts = tables.terrain.facts
        self._width, self._height = int(facts["width"]), int(facts["height"])
        self._span = _nodes_within_reach(tables.terrain, goals, limit)
        wave = Wave(tables, tables.terrain.tiling["length"], self._span)
        wave.restart(goals, limit * _ROUNDING)
        wave.advance(UNLIMITED)
        self._distance, self._heading, self._offsets = wave.distance, wave.heading, facts["offset"]

    @functools.cached_property
    def distance(self) -> Array:
        """A read-only [y, x] array of the cost to the nearest goal; inf where out of reach."""
        self._distance[: self._span.start] = self._distance[self._span.stop :] = inf
        return read_only(self._distance.reshape(self._height, self._width))

    @functools.cached_property
    def cells(self) -> Array:
        """An (n, 2) array of the cells within reach, such as a unit's movement range."""
        first, end = self._span.start, self._span.stop
        y, x = np.divmod(first + np.flatnonzero(self._distance[first:end] < inf), self._width)
        return read_only(np.column_stack((x, y)))

    def path_from(self, cell: CellLike) -> Path | None:
        """The cheapest path from a cell to its nearest goal, or None. It needs no search."""
        node = as_node(cell, self._width, self._height, "cell")
        cost = self._distance.item(node) if node in self._span else inf
        if cost == inf:
            return None
        return Path(_descend(self._heading, self._offsets, self._width, node), cost)


def _nodes_within_reach(terrain: Terrain, goals: Array, limit: float) -> range:
    """A span that holds all that a wave can reach, and the cells that it looks at from there."""
    size, steps = len(terrain.moves), limit / float(terrain.facts["lowest_cost"])
    if steps > size or not len(goals):
        return range(size)
    reach = (int(steps) + 2) * int(terrain.facts["offset"].max(initial=1))
    return range(max(int(goals.min()) - reach, 0), min(int(goals.max()) + reach + 1, size))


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
