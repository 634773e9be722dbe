"""What a run of Dijkstra's algorithm leaves: a tree of cheapest paths, rooted at its seeds."""

import functools
from abc import ABC, abstractmethod
from math import inf
from typing import Any

import numpy as np

from gamepath._compile import Array, allocating_kernel
from gamepath.grid.checks import Cell, CellLike, as_pair
from gamepath.grid.fields.bucket_queue import VIA_LINK
from gamepath.grid.fields.dijkstra import BucketDijkstra
from gamepath.grid.path import Path


class CellArray(np.ndarray[Any, Any]):
    """An (n, 2) array in which `in` looks for a whole cell. numpy's looks for single numbers."""

    def __contains__(self, cell: CellLike) -> bool:
        if self.ndim != 2 or self.shape[1] != 2 or np.isscalar(cell):
            return super().__contains__(cell)
        return bool((self == as_pair(cell, "cell")).all(axis=1).any())

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Arithmetic gives plain arrays."""
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def as_cell_array(cells: Array) -> Array:
    """A read-only view that has the right `in`."""
    view = cells.view(CellArray)
    view.setflags(write=False)
    return view


class PathTree(ABC):
    """The result of one run, which later runs and edits leave alone."""

    def __init__(self, dijkstra: BucketDijkstra, shape: tuple[int, int], tiling: Any) -> None:
        self.height, self.width = shape
        self._tiling, self._links = tiling, dijkstra.links_taken()

    @abstractmethod
    def cost_at(self, cell: Cell) -> float:
        """A cell's distance, which is inf if it was not reached or is off the grid."""

    @abstractmethod
    def costs(self) -> Array:
        """A [y, x] array of the distances."""

    @abstractmethod
    def cells(self) -> Array:
        """The cells that were reached, in no set order."""

    @abstractmethod
    def _descend(self, cell: Cell) -> tuple[Array, bool]:
        """The cells from this one to a seed or a link, and whether it is a link."""

    def path_to_seed(self, cell: Cell) -> Path | None:
        """The way down the tree from a cell."""
        cost = self.cost_at(cell)
        if cost == inf:
            return None
        leg, is_at_link = self._descend(cell)
        legs, links, count = [leg], [], len(leg)
        while is_at_link:
            x, y = leg[-1].tolist()
            link = self._links[y * self.width + x]
            leg, is_at_link = self._descend(link.b if link.a == (x, y) else link.a)
            legs.append(leg)
            links.append((count - 1, link))
            count += len(leg)
        path = Path(np.concatenate(legs) if links else leg, cost)
        path.links = tuple(links)
        return path


class DenseTree(PathTree):
    """Takes over the run's arrays, which cover the grid."""

    def __init__(self, dijkstra: BucketDijkstra, shape: tuple[int, int], tiling: Any) -> None:
        super().__init__(dijkstra, shape, tiling)
        self._distance = dijkstra.distance.reshape(shape)
        self._heading = dijkstra.heading.reshape(shape)

    def cost_at(self, cell: Cell) -> float:
        x, y = cell
        return self._distance.item(y, x) if 0 <= x < self.width and 0 <= y < self.height else inf

    def costs(self) -> Array:
        return self._distance

    def cells(self) -> Array:
        return np.argwhere(self._distance < inf)[:, ::-1]

    def _descend(self, cell: Cell) -> tuple[Array, bool]:
        return _follow_headings(self._heading, self._tiling, *cell)


class SparseTree(PathTree):
    """Lists the cells that were reached, so that nothing takes time for the rest of the grid."""

    def __init__(self, dijkstra: BucketDijkstra, shape: tuple[int, int], tiling: Any) -> None:
        super().__init__(dijkstra, shape, tiling)
        self._cells, self._values = dijkstra.collect()

    @functools.cached_property
    def _rows(self) -> dict[Cell, int]:
        cells = zip(*self._cells.T.tolist(), strict=True)
        return dict(zip(cells, range(len(self._cells)), strict=True))

    def cost_at(self, cell: Cell) -> float:
        return self._values.item(self._rows[cell], 0) if cell in self._rows else inf

    def costs(self) -> Array:
        costs = np.full((self.height, self.width), inf)
        costs[self._cells[:, 1], self._cells[:, 0]] = self._values[:, 0]
        return costs

    def cells(self) -> Array:
        return self._cells

    def _descend(self, cell: Cell) -> tuple[Array, bool]:
        dx, dy, cells = self._tiling["dx"].tolist(), self._tiling["dy"].tolist(), [cell]
        while (move := int(self._values.item(self._rows[cell], 1))) < VIA_LINK:
            cells.append(cell := (cell[0] - dx[move], cell[1] - dy[move]))
        return np.array(cells, np.int32), move == VIA_LINK


@allocating_kernel
def _follow_headings(heading: Array, tiling: Any, start_x: int, start_y: int) -> tuple[Array, bool]:
    count, x, y = 1, start_x, start_y
    while heading[y, x] < VIA_LINK:
        move = heading[y, x]
        count, x, y = count + 1, x - tiling.dx[move], y - tiling.dy[move]
    cells, is_at_link = np.empty((count, 2), np.int32), heading[y, x] == VIA_LINK
    cells[0, 0], cells[0, 1] = start_x, start_y
    for k in range(1, count):
        move = heading[cells[k - 1, 1], cells[k - 1, 0]]
        cells[k, 0] = cells[k - 1, 0] - tiling.dx[move]
        cells[k, 1] = cells[k - 1, 1] - tiling.dy[move]
    return cells, is_at_link
