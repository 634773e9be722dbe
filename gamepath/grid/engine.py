"""What a `Grid` makes on first use: its tables, the memory for searches, and the edit log.

Optional tables are paid for by queries. Each query earns credit in proportion to its work, and
one table, or one lane of landmarks, is built when there is enough. The clock plays no part.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from gamepath._jit import Array
from gamepath.grid.edits import UNCHANGED, edit_cell, edit_cells, rebuild
from gamepath.grid.jumps import new_jumps, update_jumps
from gamepath.grid.landmarks import FAR, LANES, new_landmarks
from gamepath.grid.regions import new_regions
from gamepath.grid.searcher import UNLIMITED, Searcher
from gamepath.grid.survey import Survey
from gamepath.grid.tables import Tables, boxed
from gamepath.grid.terrain import Terrain, measure_costs
from gamepath.grid.tiling import SQUARE, STRAIGHT_TICKS

_LOG_LENGTH = 4096
MAX_LANDMARK_CELLS = 1 << 23
_MAX_PREPARED_LANDMARK_CELLS = 1 << 20
# Credit, in cells of table, for each node expanded or cell of path. A missing table repays itself
# many times over. A lane that edits have loosened, or merely aged, may soon be spoilt again.
_RATE_IF_MISSING, _RATE_IF_LOOSE, _RATE_IF_AGED = 512.0, 2.0, 0.25
_WORK_PER_QUERY = 8
_CELLS_PER_EXPANSION = 4


class Engine:
    """Works in nodes and trusts its arguments. Callers hold the grid's lock."""

    def __init__(self, terrain: Terrain) -> None:
        self._size, self._width = len(terrain.moves), int(terrain.facts["width"])
        self.tables = Tables(terrain, new_regions(self._size), new_jumps(0), new_landmarks(0))
        rebuild(self.tables)
        self.box = boxed(self.tables)
        self.searcher = Searcher(self.tables)
        self.spare_searchers: deque[Searcher] = deque(maxlen=2)
        self.log: deque[tuple[int, int, int]] = deque(maxlen=_LOG_LENGTH)
        self.version = 0
        self.wants_work = True
        self._wants_jumps = bool(terrain.tiling.kind == SQUARE)
        self._lanes = LANES if self._size <= MAX_LANDMARK_CELLS else 0
        self._missing_lanes = self._stale_lanes = self._lanes
        self._survey: Survey | None = None
        self._half_measured: Iterator[None] | None = None
        self._work: float | None = None

    def lend_searcher(self) -> Searcher:
        """Hand over the searcher, in the middle of its search, and use another from now on."""
        lent, spares = self.searcher, self.spare_searchers
        self.searcher = spares.pop() if spares else Searcher(self.tables)
        self.searcher.use(self.tables)
        return lent

    def edit_one(self, node: int, walkable: int, cost: float) -> None:
        """Change a cell. Either value may be KEEP."""
        outcome = edit_cell(self.box, node, walkable, cost)
        if outcome != UNCHANGED:
            self.log.append((node % self._width, node // self._width, outcome))
            self._note_changes(1)

    def edit(self, nodes: Array, walkable: Array, cost: Array) -> None:
        """Change many cells."""
        outcomes = np.empty(len(nodes), np.int64)
        edit_cells(self.box, nodes, walkable, cost, outcomes)
        changed = (outcomes != UNCHANGED).nonzero()[0]
        if len(changed):
            logged = changed[-_LOG_LENGTH:]
            y, x = np.divmod(nodes[logged], self._width)
            self.log.extend(zip(x.tolist(), y.tolist(), outcomes[logged].tolist(), strict=True))
            self._note_changes(len(changed))

    def _note_changes(self, count: int) -> None:
        self.version += count
        self._stale_lanes, self._half_measured, self.wants_work = self._lanes, None, True

    def earn(self, work: int) -> None:
        """Count a query's work, and build one thing if it is paid for. The first query never does."""
        is_first, self._work = self._work is None, (self._work or 0) + work + _WORK_PER_QUERY
        if not is_first and self._is_paid_for():
            self._build_next()

    def earn_in_slices(self, work: int, spare: int) -> None:
        """As `earn`, but do no more than `spare` expansions' worth, and only on landmarks."""
        self._work = (self._work or 0) + work + _WORK_PER_QUERY

    def prepare(self) -> None:
        """Build now what suits the grid's size."""
        while self._wants_jumps or (
            self._stale_lanes and self._size <= _MAX_PREPARED_LANDMARK_CELLS
        ):
            self._build_next()

    def _is_paid_for(self) -> bool:
        work = self._work or 0
        if self._wants_jumps or self._missing_lanes:
            return work * _RATE_IF_MISSING >= self._size
        # Even the smallest lane has its price in calls from Python.
        price = self._size + 4096
        if work * _RATE_IF_LOOSE < price:
            return False
        return work * _RATE_IF_AGED >= price or max(self.tables.landmarks.slack.tolist()) > 64

    def _build_next(self) -> None:
        terrain = self.tables.terrain
        if self._wants_jumps:
            jumps = new_jumps(self._size)
            update_jumps(terrain, jumps, 0, 0, self._width, self._size // self._width)
            self._install(self.tables._replace(jumps=jumps))
            self._wants_jumps = False
        elif self._stale_lanes:
            if self._survey is None:
                landmarks = new_landmarks(self._size)
                self._install(self.tables._replace(landmarks=landmarks))
                self._survey = Survey(terrain, self.tables.regions, landmarks)
            for _ in self._survey.measure_lane(UNLIMITED):
                pass
            self._stale_lanes -= 1
            self._missing_lanes = max(self._missing_lanes - 1, 0)
            if not self._missing_lanes:
                self._survey.rest()
        self._work, self.wants_work = 0, self._stale_lanes > 0

    def _install(self, tables: Tables) -> None:
        self.tables, self.box = tables, boxed(tables)
        self.searcher.use(tables)
