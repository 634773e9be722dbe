"""The cost from every cell to the nearest of some goals."""

import functools
from math import inf

import numpy as np

from gamepath._compile import Array
from gamepath.grid.checks import CellLike, as_node, as_pair, read_only
from gamepath.grid.fields.path_trees import PathTree, as_cell_array
from gamepath.grid.path import Path


class DistanceField:
    """What `Grid.distance_field` returns. It shows the grid as it was then.

    `cell in field` says whether a cell is within reach. With a limit, all but `distance` takes
    time only for the cells that are.
    """

    def __init__(self, tree: PathTree) -> None:
        self._tree = tree

    @functools.cached_property
    def distance(self) -> Array:
        """A read-only [y, x] array of the cost to the nearest goal; inf where out of reach."""
        return read_only(self._tree.costs())

    @functools.cached_property
    def cells(self) -> Array:
        """An (n, 2) array of the cells within reach, row by row."""
        cells = self._tree.cells()
        return as_cell_array(cells[np.argsort(cells[:, 1] * self._tree.width + cells[:, 0])])

    def path_from(self, cell: CellLike) -> Path | None:
        """The cheapest path from a cell to its nearest goal, or None. It needs no search."""
        y, x = divmod(as_node(cell, self._tree.width, self._tree.height, "cell"), self._tree.width)
        return self._tree.path_to_seed((x, y))

    def __contains__(self, cell: CellLike) -> bool:
        return self._tree.cost_at(as_pair(cell, "cell")) < inf
