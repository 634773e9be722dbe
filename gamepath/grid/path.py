"""The result of a search."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gamepath._jit import Array, allocating_kernel, inline_kernel
from gamepath.grid.box import Box
from gamepath.grid.terrain import Terrain, cell_of, mean_cost, move_between
from gamepath.grid.tiling import SQUARE

_ROOT_TWO = float(np.sqrt(2))
_BATCH = 8


class Path:
    """A way across a `Grid`.

    Attributes:
        cells: An (n, 2) integer array of x and y: every cell from start to goal, both included.
        cost: The sum of the steps' costs.
        complete: False if this is a partial path, which stops short of the goal.
    """

    __slots__ = ("cells", "complete", "cost")

    def __init__(self, cells: Array, cost: float, complete: bool = True) -> None:
        self.cells = cells
        self.cost = cost
        self.complete = complete

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The cells as (x, y) tuples."""
        return zip(*self.cells.T.tolist(), strict=True)

    def __repr__(self) -> str:
        first, last = (tuple(self.cells[end].tolist()) for end in (0, -1))
        kind = "Path" if self.complete else "Partial path"
        return f"<{kind} from {first} to {last}: {len(self)} cells, cost {self.cost:.6g}>"


@inline_kernel
def trace(terrain: Terrain, nodes: Array, end: int, trail: Array) -> tuple[int, float]:
    """Write the way that a search found into the end of the trail.

    Return its first row, which is negative if the trail is too short, and its cost.
    """
    row, cost, node = len(trail) - 1, 0.0, end
    x, y = cell_of(terrain, end)
    while nodes[np.uint32(node)].parent != node:
        parent: Any = np.int64(nodes[np.uint32(node)].parent)
        from_x, from_y = cell_of(terrain, parent)
        steps, dx, dy, length = _link(terrain, parent, node, x - from_x, y - from_y)
        if row < steps + _BATCH:
            return -1, 0.0
        cost += length * _ground(terrain, node, dy * terrain.facts.width + dx, steps)
        # Most links fit one batch, which spares a branch. The next link overwrites the excess.
        for batch in range(0, steps, _BATCH):
            for k in range(_BATCH):
                cell = trail[np.uint32(row - batch - k)]
                cell[0], cell[1] = x - (batch + k) * dx, y - (batch + k) * dy
        row, node, x, y = row - steps, parent, from_x, from_y
    trail[row, 0], trail[row, 1] = x, y
    return row, cost


@inline_kernel
def _link(
    terrain: Terrain, parent: int, node: int, dx: int, dy: int
) -> tuple[int, int, int, float]:
    """How many equal steps lead from a parent to its node, and the dx, dy and length of one."""
    if terrain.tiling.kind != SQUARE:
        return 1, dx, dy, terrain.tiling.length[move_between(terrain, parent, node)]
    length = _ROOT_TWO if dx * dy else 1.0
    return max(abs(dx), abs(dy)), min(max(dx, -1), 1), min(max(dy, -1), 1), length


@inline_kernel
def _ground(terrain: Terrain, node: int, offset: int, steps: int) -> float:
    """The sum of the mean costs of the steps that end at a node."""
    total: float = steps * terrain.facts.lowest_cost
    if terrain.facts.lowest_cost != terrain.facts.highest_cost:
        total = 0.0
        for k in range(steps):
            total += mean_cost(terrain, node - k * offset, node - (k + 1) * offset)
    return total


@allocating_kernel
def price(box: Box, cells: Array) -> float:
    """What walking these cells costs now: inf if a step is not legal."""
    terrain, cost = box.contents.terrain, 0.0
    node = cells[0, 1] * terrain.facts.width + cells[0, 0]
    for k in range(1, len(cells)):
        last, node = node, cells[k, 1] * terrain.facts.width + cells[k, 0]
        move = move_between(terrain, last, node)
        cost += (
            terrain.tiling.length[move] * mean_cost(terrain, last, node) if move >= 0 else np.inf
        )
    return cost if terrain.walkable[node] else np.inf
