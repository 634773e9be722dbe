"""The search loop, compiled, on a grid, with memory of its own that can be looked into."""

from collections.abc import Iterable
from math import inf
from typing import Any

import numpy as np

from gamepath._compile import Array, kernel
from gamepath._compile.handle import Handle
from gamepath.grid import Grid
from gamepath.grid.checks import Cell
from gamepath.grid.queries.searcher import RESUME, Searcher
from gamepath.grid.topology.terrain import FORWARD
from gamepath.grid.topology.tiling import STRAIGHT_TICKS


class GridRun:
    """Like `GraphRun`. Unlike `Grid.find_path` it takes no short cut, so that all of it shows."""

    def __init__(self, start: Cell, goal: Cell, grid: Grid, algorithm: int, heuristic: int) -> None:
        self._grid, self._start, self._has_links = grid, start, bool(grid.links)
        starts, engine = np.array([grid.node_of(start, "start")]), grid.engine
        with engine.lock:
            engine.refresh()
            self._searcher = searcher = Searcher(engine.tables, engine.link_table)
            searcher.begin(starts, grid.node_of(goal, "goal"), algorithm, heuristic, FORWARD)
        self._nodes = nodes = searcher.parts.state.nodes
        self._costs, self._parents, self._open = nodes["cost"], nodes["parent"], nodes["open"]
        self._reached = nodes["stamp"]  # The memory is new, so any stamp is this search's.

    def advance(self, budget: int) -> tuple[int, int]:
        with self._grid.engine.lock:
            status, expanded, path = self._searcher.run(RESUME, 0, 0, 0, budget)
        if path is not None:
            self.found = path
        return status, expanded

    def last(self) -> Cell:
        return self._grid.cell_of(int(self._searcher.parts.state.tally["last"]))

    def nodes(self, *, is_open: bool) -> Iterable[Cell]:
        left, top, near = self._explored()
        rows, columns = np.nonzero((near["stamp"] != 0) & (near["open"] == is_open))
        return zip((columns + left).tolist(), (rows + top).tolist(), strict=True)

    def _explored(self) -> tuple[int, int, Array]:
        """Left, top and contents of a box round all that was reached, to read in place of all."""
        (x, y), nodes = self._start, self._nodes.reshape(self._grid.walkable.shape)
        if self._has_links:
            return 0, 0, nodes
        radius, count = 8, -1
        while True:
            left, top = max(0, x - radius), max(0, y - radius)
            near = nodes[top : y + radius + 1, left : x + radius + 1]
            # What was reached hangs together, so if a wider box adds nothing, nothing is beyond.
            count, before = int(np.count_nonzero(near["stamp"])), count
            if count == before:
                return left, top, near
            radius *= 2

    def is_open(self, cell: Cell) -> bool:
        return bool(self._open[self._grid.node_of(cell, "cell")])

    def g(self, cell: Cell) -> float:
        node = self._grid.node_of(cell, "cell")
        return float(self._costs[node]) / STRAIGHT_TICKS if self._reached[node] else inf

    def h(self, cell: Cell) -> float:
        return _estimate(self._searcher.box, self._grid.node_of(cell, "cell")) / STRAIGHT_TICKS

    def parent(self, cell: Cell) -> Cell:
        return self._grid.cell_of(self._parents.item(self._grid.node_of(cell, "cell")))

    def path(self) -> list[Any]:
        return list(self.found)

    def cost(self) -> float:
        return self.found.cost

    def costs_and_closed(self, nodes: Array) -> tuple[Array, Array]:
        """For many cells, numbered along the rows: G, and whether each is closed."""
        found = self._nodes.take(nodes)
        reached = found["stamp"] != 0
        return np.where(reached, found["cost"] / STRAIGHT_TICKS, inf), reached & ~found["open"]


@kernel
def _estimate(box: Handle, node: int) -> float:
    space = box.contents.space
    return space.estimate(node, space.goal)  # type: ignore[no-any-return]
