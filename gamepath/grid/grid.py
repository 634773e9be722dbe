"""The public face of a grid: it checks arguments and hands the work to the engine."""

import functools
import threading
from collections.abc import Iterable, Mapping
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gamepath._jit import Array
from gamepath.errors import InvalidValueError
from gamepath.grid import checks, finding
from gamepath.grid.checks import Cell, CellLike, as_node, as_nodes, read_only
from gamepath.grid.custom import Heuristic
from gamepath.grid.edits import KEEP
from gamepath.grid.engine import Engine, load_kernels
from gamepath.grid.field import DistanceField
from gamepath.grid.path import Path
from gamepath.grid.query import Query
from gamepath.grid.terrain import new_terrain
from gamepath.grid.text import parse_text
from gamepath.grid.tiling import moves_in

_AUTO = "auto"


class Grid:
    """Cells that are walkable or blocked, each with a cost, and the paths across them.

    A cell is `(x, y)`, with row 0 on top; arrays are indexed `[y, x]`. A step costs its length
    times the mean cost of its two cells. Several threads may use one grid.

    Args:
        walkable: Rows of values that are true for floor. They are copied.
        cost: One number, or one for each cell, from 1e-12 to 1e12. The default is 1.
        diagonal: A diagonal step needs "both_free" or "one_free" of the cells beside it, or is
            allowed "always" or "never".
        tiling: "square", "hexagonal" (six steps of length 1) or "staggered" (diamonds).
        stagger_axis: "y" if every other row is shifted by half a cell, "x" for columns.
        stagger_index: Whether the "odd" or the "even" ones are shifted, as in Tiled.

    >>> grid = Grid([[1, 0, 1], [1, 1, 1]])
    >>> list(grid.find_path((0, 0), (2, 0)))
    [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]
    """

    def __init__(
        self,
        walkable: ArrayLike,
        cost: ArrayLike | None = None,
        diagonal: str = "both_free",
        *,
        tiling: str = "square",
        stagger_axis: str = "y",
        stagger_index: str = "odd",
    ) -> None:
        self._rules = checks.as_rules(diagonal, tiling, stagger_axis, stagger_index)
        free = checks.as_walkable(walkable)
        costs = np.ones(free.shape) if cost is None else checks.as_costs(cost, free.shape, free)
        self._terrain = new_terrain(free, costs, self._rules)
        self._height, self._width = len(free), len(free[0])
        self._walkable, self._cost = read_only(free), read_only(costs)
        self._lock = threading.RLock()

    @classmethod
    def from_text(
        cls,
        text: str,
        costs: Mapping[str, float] | None = None,
        diagonal: str = "both_free",
        **tiling: str,
    ) -> Self:
        r"""A grid from a drawing in which "#" is blocked and all else is floor.

        A drawing that starts with a line break may be indented, as in triple quotes.

        >>> Grid.from_text("S.#\n~.G", costs={"~": 3}).cost[1].tolist()
        [3.0, 1.0, 1.0]
        """
        return cls(*parse_text(text, costs), diagonal, **tiling)

    @property
    def width(self) -> int:
        """The number of columns."""
        return self._width

    @property
    def height(self) -> int:
        """The number of rows."""
        return self._height

    @property
    def walkable(self) -> Array:
        """A live, read-only [y, x] view that is True for floor."""
        return self._walkable

    @property
    def cost(self) -> Array:
        """A live, read-only [y, x] view of the costs."""
        return self._cost

    @property
    def diagonal(self) -> str:
        """The rule for diagonal steps."""
        return self._rules.diagonal

    @property
    def tiling(self) -> str:
        """The shape of the cells."""
        return self._rules.tiling

    @property
    def stagger_axis(self) -> str:
        """Whether rows ("y") or columns ("x") are shifted. Square grids have neither."""
        return self._rules.stagger_axis

    @property
    def stagger_index(self) -> str:
        """Whether the "odd" or the "even" rows or columns are shifted."""
        return self._rules.stagger_index

    @property
    def lowest_cost(self) -> float:
        """No walkable cell costs less. After edits the cheapest may cost more."""
        return float(self._terrain.facts["lowest_cost"])

    @property
    def highest_cost(self) -> float:
        """No walkable cell costs more. After edits the dearest may cost less."""
        return float(self._terrain.facts["highest_cost"])

    @property
    def version(self) -> int:
        """A number that grows by one for each cell that an edit really changes."""
        return self._engine.log.version if "_engine" in self.__dict__ else 0

    @property
    def regions(self) -> Array:
        """A live, read-only [y, x] view of labels: equal for joined cells, 0 for blocked ones."""
        with self._lock:
            return read_only(self._engine.tables.regions.labels.reshape(self._walkable.shape))

    def find_path(
        self,
        start: CellLike,
        goal: CellLike,
        algorithm: str = _AUTO,
        heuristic: Heuristic | None = None,
        partial: bool = False,
    ) -> Path | None:
        """The cheapest path, or None if there is no way or either end is blocked.

        Args:
            start: The first cell.
            goal: The last cell.
            algorithm: "auto" is the fastest form of A* that this grid allows. "astar" and
                "dijkstra" are the textbook's, "bfs" takes the fewest steps, "dfs" any way at all.
            heuristic: A function of a cell and the goal, for textbook A*. The default is the
                tightest that never overestimates on this grid.
            partial: If the goal cannot be reached, go to the cell nearest to it that can.
        """
        source = as_node(start, self._width, self._height, "start")
        target = as_node(goal, self._width, self._height, "goal")
        with self._lock:
            if algorithm is _AUTO and heuristic is None and partial is False:
                return self._engine.find(source, target)
            return finding.find(self, source, target, algorithm, heuristic, partial)

    def find_paths(self, pairs: Iterable[tuple[CellLike, CellLike]] | Array) -> list[Path | None]:
        """What `find_path` gives for each (start, goal) pair."""
        ends = as_nodes(checks.as_ends(pairs), self._width, self._height, "pairs").tolist()
        with self._lock:
            return list(map(self._engine.find, ends[::2], ends[1::2]))

    def find_nearest(self, start: CellLike, goals: Iterable[CellLike]) -> Path | None:
        """The path to whichever goal is cheapest to reach, or None if none can be reached.

        >>> Grid.from_text("G#S..G").find_nearest((2, 0), [(0, 0), (5, 0)])
        <Path from (2, 0) to (5, 0): 4 cells, cost 3>
        """
        source = self._node(start, "start")
        targets = as_nodes(goals, self._width, self._height, "goals")
        with self._lock:
            return self._engine.find_nearest(source, targets)

    def start_query(self, start: CellLike, goal: CellLike) -> Query:
        """The search of `find_path`, to be run a slice at a time."""
        return Query(self, self._node(start, "start"), self._node(goal, "goal"))

    def distance_field(self, goals: Iterable[CellLike], limit: float = inf) -> DistanceField:
        """The cost from every cell to its nearest goal; with a limit, only up to that cost.

        >>> Grid.from_text("G..#.").distance_field([(0, 0)]).distance.tolist()
        [[0.0, 1.0, 2.0, inf, inf]]
        """
        seeds = as_nodes(goals, self._width, self._height, "goals")
        limit = checks.as_amount(limit, "limit")
        with self._lock:
            return self._engine.measure_field(seeds, limit)

    def reachable(self, a: CellLike, b: CellLike) -> bool:
        """Whether a path joins two cells. It takes no search."""
        first, second = self._node(a, "a"), self._node(b, "b")
        with self._lock:
            return self._engine.joins(first, second)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        """Whether the line between two cells' centres touches no wall, not even at a corner."""
        first, second = self._node(a, "a"), self._node(b, "b")
        with self._lock:
            return self._engine.is_in_sight(first, second)

    def neighbors(self, cell: CellLike) -> list[Cell]:
        """The cells that are one legal step away."""
        return [neighbor for neighbor, _ in self._edges(cell)]

    def step_cost(self, a: CellLike, b: CellLike) -> float:
        """The cost of the step from a cell to one of its `neighbors`."""
        start, end = self._cell(self._node(a, "a")), self._cell(self._node(b, "b"))
        for neighbor, cost in self._edges(start):
            if neighbor == end:
                return cost
        raise InvalidValueError(f"no single step leads from {start} to {end}")

    def block(self, cell: CellLike) -> None:
        """Make a cell a wall."""
        self._edit_one(cell, 0, KEEP)

    def unblock(self, cell: CellLike) -> None:
        """Make a cell walkable, at the cost that it had."""
        self._edit_one(cell, 1, KEEP)

    def set_cost(self, cell: CellLike, cost: float) -> None:
        """Change a cell's cost. A wall stays a wall."""
        self._edit_one(cell, KEEP, checks.as_cost(cost))

    def edit(
        self,
        cells: Iterable[CellLike],
        walkable: ArrayLike | None = None,
        cost: ArrayLike | None = None,
    ) -> None:
        """Change many cells, to one value or to one for each. On an error none is changed."""
        nodes = as_nodes(cells, self._width, self._height, "cells")
        free, costs = np.full(len(nodes), KEEP), np.full(len(nodes), float(KEEP))
        if walkable is not None:
            free[:] = checks.spread(checks.as_flags(walkable), nodes.shape, "walkable")
        if cost is not None:
            costs = checks.as_costs(cost, nodes.shape)
        with self._lock:
            self._engine.edit(nodes, free, costs)

    def edits_since(self, version: int) -> Array | None:
        """The changes since that `version`, or None if the log of the last 4,096 is too short.

        Each row is x, y, and 1 if the cell was opened or made cheaper, else 0.
        """
        with self._lock:
            return self._engine.log.since(version)

    def __repr__(self) -> str:
        return f"<Grid of {self._width}×{self._height} {self.tiling} cells>"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._rules._asdict()), (self._walkable, self._cost)

    @functools.cached_property
    def _engine(self) -> Engine:
        load_kernels()
        return Engine(self._terrain)

    def _prepare(self) -> None:
        """Build all tables now, ahead of any frame."""
        with self._lock:
            self._engine.prepare()

    def _node(self, cell: CellLike, name: str) -> int:
        return as_node(cell, self._width, self._height, name)

    def _cell(self, node: int) -> Cell:
        return node % self._width, node // self._width

    def _edit_one(self, cell: CellLike, walkable: int, cost: float) -> None:
        node = as_node(cell, self._width, self._height, "cell")
        with self._lock:
            self._engine.edit_one(node, walkable, float(cost))

    def _edges(self, cell: CellLike) -> list[tuple[Cell, float]]:
        node, cost = self._node(cell, "cell"), self._cost.item
        with self._lock:
            moves = self._engine.tables.terrain.moves.item(node)
        (x, y), here = self._cell(node), cost(node)
        return [
            ((x + dx, y + dy), length * 0.5 * (here + cost(y + dy, x + dx)))
            for dx, dy, length in moves_in(self._rules, moves)
        ]
