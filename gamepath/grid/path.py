"""The result of a search."""

import reprlib
from collections.abc import Iterator
from itertools import pairwise
from typing import overload

from gamepath._compile import Array
from gamepath.errors import InvalidTypeError, OffMapError
from gamepath.grid.checks import Cell, CellLike, as_pair
from gamepath.grid.topology.links import GridLink


class Path:
    """A way across a `Grid`. It acts as a list of (x, y) tuples: `path[1]` is the first step.

    Attributes:
        cells: An (n, 2) integer array of x and y: every cell from start to goal, both included.
        cost: The sum of the steps' costs.
        complete: False if this is a partial path, which stops short of the goal.
        links: A pair (i, link) for each step from `path[i]` to `path[i + 1]` that is a link.
    """

    __slots__ = ("cells", "complete", "cost", "links")

    def __init__(self, cells: Array, cost: float, complete: bool = True) -> None:
        self.cells = cells
        self.cost = cost
        self.complete = complete
        self.links: tuple[tuple[int, GridLink], ...] = ()

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self.cells.T.tolist(), strict=True)

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> list[Cell]: ...
    def __getitem__(self, index: int | slice) -> Cell | list[Cell]:
        if isinstance(index, slice):
            return [(x, y) for x, y in self.cells[index].tolist()]
        try:
            row = range(len(self.cells))[index]
        except IndexError:
            raise OffMapError(f"a path of {len(self)} cells has no cell {index}") from None
        except TypeError:
            raise InvalidTypeError(
                f"a path takes an integer or a slice as index, not {reprlib.repr(index)}"
            ) from None
        return self.cells.item(row, 0), self.cells.item(row, 1)

    def __contains__(self, cell: CellLike) -> bool:
        x, y = as_pair(cell, "cell")
        return bool(((self.cells[:, 0] == x) & (self.cells[:, 1] == y)).any())

    def __repr__(self) -> str:
        kind = "Path" if self.complete else "Partial path"
        return f"<{kind} from {self[0]} to {self[-1]}: {len(self)} cells, cost {self.cost:.6g}>"

    def copy(self) -> Path:
        """A path with the same contents, and cells of its own."""
        twin = Path(self.cells.copy(), self.cost, self.complete)
        twin.links = self.links
        return twin

    def turned_round(self) -> Path:
        """Internal: the cells and links from last to first, for a search that ran backwards."""
        twin = Path(self.cells[::-1].copy(), self.cost)
        if self.links:
            twin.links = tuple((len(self) - 2 - k, link) for k, link in reversed(self.links))
        return twin

    def legs(self) -> list[Array]:
        """Internal: the stretches of `cells` that lie between the links."""
        cuts = [0, *(k + 1 for k, _ in self.links), len(self.cells)]
        return [self.cells[first:end] for first, end in pairwise(cuts)]
