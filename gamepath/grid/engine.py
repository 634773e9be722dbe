"""What a `Grid` makes on first use: its tables, the memory for searches, and the edit log.

Optional tables are paid for by queries. Each query adds its work to a fund, and one table, or one
lane of landmarks, is built when the fund is large enough. The clock plays no part.
"""

import hashlib
from collections import deque
from collections.abc import Hashable, Iterator
from math import inf

import numpy as np

from gamepath._jit import Array
from gamepath.grid.answers import Answers
from gamepath.grid.edits import UNCHANGED, edit_cell, edit_cells, rebuild
from gamepath.grid.jumps import new_jumps, update_jumps
from gamepath.grid.landmarks import FAR, LANES, new_landmarks
from gamepath.grid.log import EditLog
from gamepath.grid.path import Path
from gamepath.grid.regions import new_regions
from gamepath.grid.searcher import AUTO, RESUME, UNLIMITED, Searcher
from gamepath.grid.spaces import TIGHTEST
from gamepath.grid.survey import Survey
from gamepath.grid.tables import Tables, boxed
from gamepath.grid.terrain import Terrain, measure_costs
from gamepath.grid.tiling import SQUARE
from gamepath.search.loop import FOUND

_MAX_LANDMARK_CELLS = 1 << 23
_MAX_PREPARED_LANDMARK_CELLS = 1 << 20
# Prices, in expansions or cells of path for each cell of the grid. A missing table repays itself
# many times over. A lane that edits have loosened, or merely aged, may soon be spoilt again.
_PRICE_IF_MISSING, _PRICE_IF_LOOSE, _PRICE_IF_AGED = 1 / 512, 1.0, 8.0
_LOOSE = 1024
_WORK_PER_QUERY, _CELLS_PER_LANE_CALL = 16, 2048
_CELLS_PER_SLICE, _EXPANSIONS_PER_SLICE = 512, 128


class Engine:
    """Works in nodes and trusts its arguments. Callers hold the grid's lock."""

    def __init__(self, terrain: Terrain) -> None:
        self._size = size = len(terrain.moves)
        self.tables = Tables(terrain, new_regions(size), new_jumps(0), new_landmarks(0))
        self.box = boxed(self.tables)
        rebuild(self.box)
        self.searcher = Searcher(self.tables)
        self.spare_searchers: deque[Searcher] = deque(maxlen=2)
        self.log = EditLog(int(terrain.facts["width"]))
        self._answers = Answers()
        self._lacks_jumps = bool(terrain.tiling.kind == SQUARE)
        self._stale_lanes = self._lanes = LANES if size <= _MAX_LANDMARK_CELLS else 0
        self._survey: Survey | None = None
        self._half_measured: Iterator[bool] | None = None
        self._fund, self._review_at, self._is_new = 0, 0.0, True

    def joins(self, a: int, b: int) -> bool:
        """Whether a path joins two nodes."""
        label = self.tables.regions.labels.item
        return bool(label(a) == label(b) != 0)

    def find(self, start: int, goal: int) -> Path | None:
        """The "auto" search."""
        question = start, goal
        if question in self._answers:
            return self._repeat(question)
        status, expanded, cells, cost = self.searcher.run(start, goal, AUTO, TIGHTEST, UNLIMITED)
        if status != FOUND:
            return None
        if self._review_at < inf:
            self._earn(question, expanded, cells, cost)
        return Path(cells, cost)

    def find_nearest(self, start: int, goals: Array) -> Path | None:
        """Steps cost the same both ways, so search from all the goals at once to the start."""
        labels = self.tables.regions.labels
        goals = goals[labels[goals] == labels[start]]
        if not len(goals) or not labels[start]:
            return None
        question = start, hashlib.blake2b(goals, digest_size=16).digest()
        if question in self._answers:
            return self._repeat(question)
        self.searcher.begin(goals, start, AUTO, TIGHTEST)
        _, expanded, cells, cost = self.searcher.run(RESUME, 0, 0, 0, UNLIMITED)
        cells = cells[::-1].copy()
        if self._review_at < inf:
            self._earn(question, expanded, cells, cost)
        return Path(cells, cost)

    def _repeat(self, question: Hashable) -> Path:
        cells, cost = self._answers[question]
        return Path(cells.copy(), cost)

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
            self.log.add(node, outcome)
            self._note_edit()

    def edit(self, nodes: Array, walkable: Array, cost: Array) -> None:
        """Change many cells."""
        outcomes = np.empty(len(nodes), np.int64)
        if not edit_cells(self.box, nodes, walkable, cost, outcomes):
            measure_costs(self.tables.terrain)
            rebuild(self.box)
            self._review_at = 0
        changed = outcomes != UNCHANGED
        if changed.any():
            self.log.add_all(nodes[changed], outcomes[changed])
            self._note_edit()

    def _note_edit(self) -> None:
        self._answers.clear()
        self._stale_lanes, self._half_measured = self._lanes, None
        if self._review_at == inf:
            self._review_at = 0

    def prepare(self) -> None:
        """Build now what suits the grid's size."""
        if self._lacks_jumps:
            self._build_jumps()
        while self._stale_lanes and self._size <= _MAX_PREPARED_LANDMARK_CELLS:
            self._build_lane()

    def _earn(self, question: Hashable, expanded: int, cells: Array, cost: float) -> None:
        """Add a query's work to the fund, and build one thing if it is paid for."""
        self._answers.remember(question, cells, cost)
        self._fund += expanded + len(cells) + _WORK_PER_QUERY
        if self._fund >= self._review_at and self._is_paid_for():
            if self._lacks_jumps:
                self._build_jumps()
            else:
                self._build_lane()

    def earn_in_slices(self, work: int, spare: int) -> None:
        """As `_earn`, but do no more than `spare` expansions' worth, and only on landmarks."""
        self._fund += work + _WORK_PER_QUERY
        if self._fund >= self._review_at and self._stale_lanes and self._is_paid_for():
            steps = self._half_measured = self._half_measured or self._measure(_CELLS_PER_SLICE)
            for _ in range(min(spare, 8 * work) // _EXPANSIONS_PER_SLICE):
                if not next(steps, False):
                    break

    def _is_paid_for(self) -> bool:
        """Also decide when to ask again. A grid's first query never pays: it may be the last."""
        if self._is_new:
            self._is_new = False
            return False
        slack = max(self.tables.landmarks.slack.tolist())
        if not (self._lacks_jumps or self._stale_lanes):
            self._review_at = inf
        elif self._lacks_jumps or slack == FAR:
            self._review_at = self._size * _PRICE_IF_MISSING
        else:
            cells = self._size + _CELLS_PER_LANE_CALL
            if self._fund >= cells * (_PRICE_IF_LOOSE if slack > _LOOSE else _PRICE_IF_AGED):
                return True
            self._review_at = (self._fund // cells + 1) * cells
        return self._fund >= self._review_at

    def _build_jumps(self) -> None:
        terrain, jumps = self.tables.terrain, new_jumps(self._size)
        update_jumps(terrain, jumps, 0, 0, terrain.facts.width, terrain.facts.height)
        self._install(self.tables._replace(jumps=jumps))
        self._lacks_jumps, self._fund = False, 0

    def _build_lane(self) -> None:
        if self._stale_lanes == LANES and self.log.version:
            measure_costs(self.tables.terrain)
        for _ in self._measure(UNLIMITED):
            pass

    def _measure(self, work: int) -> Iterator[bool]:
        if self._survey is None:
            self._install(self.tables._replace(landmarks=new_landmarks(self._size)))
            self._survey = Survey(self.tables)
        yield from self._survey.measure_lane(work)
        lanes_off = self.tables.landmarks.slack.tolist().count(FAR)
        self._stale_lanes = max(self._stale_lanes - 1, lanes_off)
        self._fund, self._review_at, self._half_measured = 0, 0, None

    def _install(self, tables: Tables) -> None:
        self.tables, self.box = tables, boxed(tables)
        self.searcher.use(tables)
