"""The public face of a grid: it checks arguments and hands the work to the engine."""

import functools
import itertools
import threading
from collections.abc import Mapping
from math import inf
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gamepath._jit import Array
from gamepath.errors import InvalidValueError
from gamepath.grid import checks
from gamepath.grid.checks import Cell, CellLike, as_node, as_nodes, check_choice, read_only
from gamepath.grid.custom import Heuristic, find_with
from gamepath.grid.engine import Engine
from gamepath.grid.field import DistanceField
from gamepath.grid.flood import Flood
from gamepath.grid.path import Path
from gamepath.grid.query import Query
from gamepath.grid.regions import nearest_in_region
from gamepath.grid.searcher import AUTO, UNLIMITED
from gamepath.grid.sight import is_in_sight
from gamepath.grid.spaces import COMPILED_HEURISTICS, TIGHTEST
from gamepath.grid.terrain import new_terrain
from gamepath.grid.text import parse_text
from gamepath.grid.tiling import DIAGONALS, TILINGS, Rules, moves_in
from gamepath.grid.wave import Wave
from gamepath.search.loop import ALGORITHMS, ASTAR, FOUND

_ALGORITHMS = {"auto": AUTO, **ALGORITHMS}


class Grid:
    """Cells that are walkable or blocked, each with a cost, and paths across them."""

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
        check_choice(diagonal, DIAGONALS, "diagonal")
        check_choice(tiling, TILINGS, "tiling")
        check_choice(stagger_axis, ("x", "y"), "stagger_axis")
        check_choice(stagger_index, ("odd", "even"), "stagger_index")
        free = checks.as_walkable(walkable)
        costs = np.ones(free.shape) if cost is None else checks.as_costs(cost, free.shape, free)
        self._rules = Rules(diagonal, tiling, stagger_axis, stagger_index)
        self._terrain = new_terrain(free, costs, self._rules)
        self._height, self._width = free.shape
        self._walkable, self._cost = read_only(free), read_only(costs)
        self._version = 0
        self._lock = threading.RLock()

    @classmethod
    def from_text(
        cls,
        text: str,
        costs: Mapping[str, float] | None = None,
        diagonal: str = "both_free",
        **tiling: str,
    ) -> Self:
        return cls(*parse_text(text, costs), diagonal, **tiling)

    @property
    def width(self) -> int:
        return self._width

    @property
    def height(self) -> int:
        return self._height

    @property
    def walkable(self) -> Array:
        return self._walkable

    @property
    def cost(self) -> Array:
        return self._cost

    @property
    def diagonal(self) -> str:
        return self._rules.diagonal

    @property
    def tiling(self) -> str:
        return self._rules.tiling

    @property
    def stagger_axis(self) -> str:
        return self._rules.stagger_axis

    @property
    def stagger_index(self) -> str:
        return self._rules.stagger_index

    @property
    def lowest_cost(self) -> float:
        return float(self._terrain.facts["lowest_cost"])

    @property
    def highest_cost(self) -> float:
        return float(self._terrain.facts["highest_cost"])

    @property
    def version(self) -> int:
        return self._version

    @property
    def regions(self) -> Array:
        with self._lock:
            return read_only(self._engine.tables.regions.labels.reshape(self._walkable.shape))

    @functools.cached_property
    def _engine(self) -> Engine:
        return Engine(self._terrain)

    def _node(self, cell: CellLike, name: str) -> int:
        return as_node(cell, self._width, self._height, name)

    def _cell(self, node: int) -> Cell:
        return node % self._width, node // self._width

    def find_path(
        self,
        start: CellLike,
        goal: CellLike,
        algorithm: str = "auto",
        heuristic: Heuristic | None = None,
        partial: bool = False,
    ) -> Path | None:
        source, target = self._node(start, "start"), self._node(goal, "goal")
        check_choice(algorithm, _ALGORITHMS, "algorithm")
        with self._lock:
            engine = self._engine
            terrain, regions = engine.tables[:2]
            complete = True
            if partial and regions.labels[source] not in (0, regions.labels[target]):
                count = nearest_in_region(terrain, regions, int(regions.labels[source]), target)
                cells = engine.searcher.run_from_any(regions.queue[:count].astype(int), source)[2]
                target, complete = self._node(cells[0], "goal"), False
            code = _ALGORITHMS[algorithm]
            if heuristic is not None and code >= ASTAR:
                code = ASTAR
                if heuristic not in COMPILED_HEURISTICS:
                    return find_with(self, self._cell(source), self._cell(target), heuristic)
            status, _, cells, cost = engine.searcher.run(
                source, target, code, COMPILED_HEURISTICS.get(heuristic, TIGHTEST), UNLIMITED
            )
            if engine.wants_work and code == AUTO and _:
                engine.earn(_ + len(cells))
        return Path(cells, cost, complete) if status == FOUND else None

    def start_query(self, start: CellLike, goal: CellLike) -> Query:
        return Query(self, self._node(start, "start"), self._node(goal, "goal"))

    def distance_field(self, goals: Any, limit: float = inf) -> DistanceField:
        seeds = as_nodes(goals, self._width, self._height, "goals")
        with self._lock:
            terrain = self._engine.tables.terrain
            wave = Wave(terrain, terrain.tiling.length)
            wave.restart(seeds, limit)
            wave.advance(UNLIMITED)
        distance = wave.distance.reshape(self._walkable.shape)
        return DistanceField(distance, wave.heading, terrain.facts.offset.copy())

    def reachable(self, a: CellLike, b: CellLike) -> bool:
        first, second = self._node(a, "a"), self._node(b, "b")
        with self._lock:
            label = self._engine.tables.regions.labels.item
            return bool(label(first) == label(second) != 0)

    def line_of_sight(self, a: CellLike, b: CellLike) -> bool:
        first, second = self._node(a, "a"), self._node(b, "b")
        with self._lock:
            return is_in_sight(self._engine.box, first, second)

    def neighbors(self, cell: CellLike) -> list[Cell]:
        return [neighbor for neighbor, _ in self._edges(cell)]

    def step_cost(self, a: CellLike, b: CellLike) -> float:
        to = self._cell(self._node(b, "b"))
        for neighbor, cost in self._edges(a):
            if neighbor == to:
                return cost
        raise InvalidValueError(f"no single step leads from {tuple(a)} to {to}")

    def _edges(self, cell: CellLike) -> list[tuple[Cell, float]]:
        node, cost = self._node(cell, "cell"), self._cost.item
        with self._lock:
            moves = self._engine.tables.terrain.moves.item(node)
        (x, y), here = self._cell(node), cost(node)
        return [
            ((x + dx, y + dy), length * 0.5 * (here + cost(y + dy, x + dx)))
            for dx, dy, length in moves_in(self._rules, moves)
        ]

    def block(self, cell: CellLike) -> None:
        with self._lock:
            self._engine.edit_one(self._node(cell, "cell"), 0, -1.0)

    def unblock(self, cell: CellLike) -> None:
        with self._lock:
            self._engine.edit_one(self._node(cell, "cell"), 1, -1.0)

    def edits_since(self, version: int) -> Array | None:
        with self._lock:
            count, log = self._version - version, self._engine.log
            if not 0 <= count <= len(log):
                return None
            return np.array(list(itertools.islice(reversed(log), count))[::-1], int).reshape(-1, 3)

    def _prepare(self) -> None:
        self.find_path((0, 0), (0, 0))
        self.edit([])
        self.line_of_sight((0, 0), (0, 0))
        Flood(self).advance(0)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._rules._asdict()), (self._walkable, self._cost)
