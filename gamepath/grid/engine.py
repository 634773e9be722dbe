"""What a `Grid` makes on first use: its tables, the memory for searches, and the edit log."""

import functools
import hashlib
from collections import deque
from collections.abc import Callable, Hashable
from math import inf

import numpy as np
from numba import float64, int64

from gamepath._jit import Array
from gamepath.grid.answers import Answers
from gamepath.grid.box import boxed
from gamepath.grid.builder import Builder
from gamepath.grid.edits import EASED, LOOSENED, UNCHANGED, edit_cell, edit_cells, rebuild
from gamepath.grid.field import DistanceField
from gamepath.grid.jumps import new_jumps
from gamepath.grid.landmarks import new_landmarks
from gamepath.grid.log import EditLog
from gamepath.grid.path import Path, price
from gamepath.grid.regions import nearest_in_region, new_regions
from gamepath.grid.searcher import AUTO, RESUME, UNLIMITED, Searcher
from gamepath.grid.sight import is_in_sight
from gamepath.grid.spaces import TIGHTEST
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import Terrain, measure_costs, new_terrain
from gamepath.grid.tiling import Rules
from gamepath.search.loop import FOUND


class Engine:
    """Works in nodes and trusts its arguments. Callers hold the grid's lock."""

    def __init__(self, terrain: Terrain) -> None:
        tables = Tables(terrain, new_regions(len(terrain.moves)), new_jumps(0), new_landmarks(0))
        self._pack(tables)
        rebuild(self.box)
        self.searcher = Searcher(tables)
        self.spare_searchers: deque[Searcher] = deque(maxlen=2)
        self.builder = Builder(tables)
        self.log = EditLog(int(terrain.facts["width"]))
        self._answers = Answers()
        self._label = tables.regions.labels.item

    def _pack(self, tables: Tables) -> None:
        self.tables, self.box = tables, boxed(tables)
        self._edit_cell = self.box.bind(edit_cell, int64, int64, float64)
        self.is_in_sight: Callable[[int, int], bool] = self.box.bind(is_in_sight, int64, int64)

    def take_new_tables(self) -> None:
        """Call this after each use of the builder."""
        if self.tables is not self.builder.tables:
            self._pack(self.builder.tables)
            self.searcher.use(self.tables)

    def prepare(self) -> None:
        """Build all tables now."""
        self.builder.prepare()
        self.take_new_tables()

    def joins(self, a: int, b: int) -> bool:
        """Whether a path joins two nodes."""
        return bool(self._label(a) == self._label(b) != 0)

    def find(self, start: int, goal: int) -> Path | None:
        """The "auto" search."""
        question = start, goal
        if question in self._answers:
            return self._repeat(question)
        status, expanded, cells, cost = self.searcher.run(start, goal, AUTO, TIGHTEST, UNLIMITED)
        if status != FOUND:
            return None
        if self.builder.review_at < inf:
            self._earn(question, expanded, cells, cost)
        return Path(cells, cost)

    def find_nearest(self, start: int, goals: Array) -> Path | None:
        """Steps cost the same both ways, so search from all the goals at once to the start."""
        goals = goals[self.tables.regions.labels[goals] == self._label(start)]
        if not len(goals) or not self._label(start):
            return None
        question = start, hashlib.blake2b(goals.data, digest_size=16).digest()
        if question in self._answers:
            return self._repeat(question)
        self.searcher.begin(goals, start, AUTO, TIGHTEST)
        _, expanded, cells, cost = self.searcher.run(RESUME, 0, 0, 0, UNLIMITED)
        cells = cells[::-1].copy()
        if self.builder.review_at < inf:
            self._earn(question, expanded, cells, cost)
        return Path(cells, cost)

    def find_partial(self, start: int, goal: int) -> Path | None:
        """The path to the cell nearest to the goal that can be reached."""
        if not self._label(start):
            return None
        count = nearest_in_region(self.box, start, goal)
        return self.find_nearest(start, self.tables.regions.queue[:count].astype(np.int64))

    def _repeat(self, question: Hashable) -> Path:
        cells, cost = self._answers[question]
        return Path(cells.copy(), cost)

    def _earn(self, question: Hashable, expanded: int, cells: Array, cost: float) -> None:
        self._answers.remember(question, cells, cost)
        self.builder.earn(expanded + len(cells))
        self.take_new_tables()

    def measure_field(self, goals: Array, limit: float) -> DistanceField:
        """The cost from each node to the nearest goal."""
        if limit == inf:
            self.builder.earn_by_field()
            self.take_new_tables()
        return DistanceField(self.tables, goals, limit)

    def lend_searcher(self) -> Searcher:
        """Hand over the searcher, in the middle of its search, and use another from now on."""
        lent, spares = self.searcher, self.spare_searchers
        self.searcher = spares.pop() if spares else Searcher(self.tables)
        self.searcher.use(self.tables)
        return lent

    def edit_one(self, node: int, walkable: int, cost: float) -> None:
        """Change a cell. Either value may be KEEP."""
        outcome = self._edit_cell(node, walkable, cost)
        if outcome != UNCHANGED:
            self.log.add(node, outcome >= EASED)
            self._answers.clear()
            self.builder.note_edit(outcome == LOOSENED)

    def edit(self, nodes: Array, walkable: Array, cost: Array) -> None:
        """Change many cells."""
        outcomes = np.empty(len(nodes), np.int64)
        is_repaired = edit_cells(self.box, nodes, walkable, cost, outcomes)
        if not is_repaired:
            measure_costs(self.tables.terrain)
            rebuild(self.box)
            self.builder.note_rebuild()
        changed = outcomes != UNCHANGED
        outcomes = outcomes[changed]
        if len(outcomes):
            self.log.add_all(nodes[changed], outcomes >= EASED)
            self._answers.clear()
            self.builder.note_edit(LOOSENED in outcomes)


@functools.cache
def load_kernels() -> None:
    """Use each kernel once, so that none is loaded or compiled later, in the middle of a game."""
    rules, nodes = Rules("never", "square", "y", "odd"), np.arange(2, dtype=np.int64)
    engine = Engine(new_terrain(np.ones((1, 2), np.bool_), np.ones((1, 2)), rules))
    engine.prepare()
    engine.find_partial(0, 1)
    engine.measure_field(nodes, inf).path_from((0, 0))
    engine.edit(nodes, nodes, np.ones(2))
    price(engine.box, np.zeros((1, 2), np.int32))
