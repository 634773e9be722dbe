"""Links: steps between any two cells, such as stairs and teleporters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel

# One way across a link. `link` is its place in the list of links, and `slot` numbers the heads.
_ARC = np.dtype(
    [("tail", "i4"), ("head", "i4"), ("link", "i4"), ("slot", "i4"), ("cost", "f8")], align=True
)


class GridLink:
    """A step between two cells of a `Grid`, however far apart. `Grid.link` makes one."""

    __slots__ = ("_a", "_b", "_both_ways", "_cost", "_grid")

    def __init__(
        self, grid: Any, a: tuple[int, int], b: tuple[int, int], cost: float, both_ways: bool
    ) -> None:
        self._grid, self._a, self._b, self._cost, self._both_ways = grid, a, b, cost, both_ways

    @property
    def a(self) -> tuple[int, int]:
        """The cell where it starts."""
        return self._a

    @property
    def b(self) -> tuple[int, int]:
        """The cell where it ends."""
        return self._b

    @property
    def cost(self) -> float:
        """What crossing it costs, whatever its two cells cost."""
        return self._cost

    @property
    def both_ways(self) -> bool:
        """Whether it also leads from `b` to `a`."""
        return self._both_ways

    def remove(self) -> None:
        """Take the link off its grid. A second call does nothing."""
        grid, self._grid = self._grid, None
        if grid is not None:
            grid.engine.remove_link(self)

    def __repr__(self) -> str:
        ways = "both ways" if self._both_ways else "one way"
        return f"<GridLink from {self._a} to {self._b}: {ways}, cost {self._cost:g}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self._grid is None:
            return GridLink, (None, self._a, self._b, self._cost, self._both_ways)
        # A link that is copied along with its grid is the copy's own link.
        return _link_of, (self._grid, self._grid.links.index(self))


def _link_of(grid: Any, number: int) -> Any:
    return grid.links[number]


class LinkTable(NamedTuple):
    """A grid's links at one moment. `arcs` has a FORWARD and a BACKWARD row, sorted by tail."""

    links: tuple[GridLink, ...]
    arcs: Array
    most_at_one_cell: int


NO_LINKS = LinkTable((), np.empty((2, 0), _ARC), 0)


def tabulate(links: Sequence[GridLink], width: int) -> LinkTable:
    """The table for these links."""
    if not links:
        return NO_LINKS
    rows = []
    for number, link in enumerate(links):
        a, b = link.a[1] * width + link.a[0], link.b[1] * width + link.b[0]
        rows.append((a, b, number, 0, link.cost))
        if link.both_ways:
            rows.append((b, a, number, 0, link.cost))
    arcs, most = np.array([rows, rows], _ARC), 0
    arcs["tail"][1], arcs["head"][1] = arcs["head"][0], arcs["tail"][0]
    for row in arcs:
        _, row["slot"], counts = np.unique(row["head"], return_inverse=True, return_counts=True)
        row[:] = row[np.lexsort((row["cost"], row["tail"]))]
        most = max(most, int(counts.max()))
    return LinkTable(tuple(links), arcs, most)


@inline_kernel
def arcs_from(arcs: Array, node: int) -> tuple[int, int]:
    """The range of the arcs in one row that leave a node, cheapest first."""
    first, end = 0, len(arcs)
    while first < end:
        middle = (first + end) >> 1
        if arcs[middle].tail < node:
            first = middle + 1
        else:
            end = middle
    while end < len(arcs) and arcs[end].tail == node:
        end += 1
    return first, end
