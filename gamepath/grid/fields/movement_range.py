"""Where a unit can go with the points that it has."""

from collections.abc import Iterator
from math import inf

from gamepath._compile import Array
from gamepath.grid.checks import Cell, CellLike, as_pair
from gamepath.grid.fields.path_trees import PathTree, as_cell_array
from gamepath.grid.path import Path


class MovementRange:
    """What `Grid.movement_range` returns. It shows the grid as it was then.

    It acts as a collection of (x, y) tuples: `cell in moves`, `len(moves)`, `for cell in moves`.
    A cell off the grid, such as one under the mouse, is simply out of range.
    """

    __slots__ = ("_tree",)

    def __init__(self, tree: PathTree) -> None:
        self._tree = tree

    @property
    def cells(self) -> Array:
        """A read-only (n, 2) array of the cells in range. The first is the start."""
        return as_cell_array(self._tree.cells())

    def cost_to(self, cell: CellLike) -> float:
        """The points that it takes to get to a cell; inf if it is out of range."""
        return self._tree.cost_at(as_pair(cell, "cell"))

    def path_to(self, cell: CellLike) -> Path | None:
        """The cheapest path from the start to a cell, or None if it is out of range."""
        back = self._tree.path_to_seed(as_pair(cell, "cell"))
        return back and back.turned_round()

    def __contains__(self, cell: CellLike) -> bool:
        return self.cost_to(cell) < inf

    def __len__(self) -> int:
        return len(self._tree.cells())

    def __iter__(self) -> Iterator[Cell]:
        return zip(*self._tree.cells().T.tolist(), strict=True)

    def __repr__(self) -> str:
        return f"<MovementRange of {len(self)} cells>"
