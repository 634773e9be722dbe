"""When and how a grid gets its optional tables: jump points first, then the lanes of landmarks.

Queries pay for them. Each adds its work, in expansions and cells of path, to a fund, and the next
table is built when the fund reaches its price. The clock plays no part, so runs repeat exactly.
"""

from collections.abc import Callable
from math import inf
from typing import Protocol

from gamepath.grid.accelerators.jump_points import FIRST_PASS, SECOND_PASS, new_jumps, update_jumps
from gamepath.grid.accelerators.landmarks import FAR, lanes_for, new_landmarks
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.editing.landmark_repair import are_loose
from gamepath.grid.preprocessing.landmark_selection import Job, LandmarkSelector
from gamepath.grid.topology.terrain import measure_costs
from gamepath.grid.topology.tiling import SQUARE
from gamepath.search.loop import UNLIMITED

_SMALL, _LARGE = 1 << 14, 1 << 20
# Prices for each cell of the grid. A missing table repays itself many times over. A lane that
# edits have loosened, or merely aged, may soon be spoilt again.
_PRICE_IF_MISSING, _PRICE_IF_LOOSE, _PRICE_IF_AGED = 1 / 1024, 1 / 4, 8
# What the calls from Python come to, for a query and for a lane.
_WORK_PER_QUERY, _CELLS_PER_LANE = 16, 2048
_CELLS_PER_STEP, _EXPANSIONS_PER_STEP = 512, 128


class Owner(Protocol):
    """Whoever keeps the tables."""

    tables: Tables
    set_tables: Callable[[Tables], None]


class Builder:
    """Adds to its owner's tables. It next looks at the fund when that reaches `review_at`."""

    def __init__(self, owner: Owner, selector: LandmarkSelector) -> None:
        self._owner, self._selector = owner, selector
        self._size = size = len(owner.tables.terrain.moves)
        self._lacks_jumps = bool(owner.tables.terrain.tiling["kind"] == SQUARE)
        self._lanes = lanes_for(size)
        self._missing_lanes = self._stale_lanes = self._lanes
        self._job: Job | None = None
        self._fund, self._is_new, self._costs_changed = 0, True, False
        self.review_at = 0.0

    @property
    def is_prepared(self) -> bool:
        """Whether no table is missing. Those that edits have aged still serve."""
        return not (self._lacks_jumps or self._missing_lanes)

    def note_edit(self, loosened: bool) -> None:
        """While walls keep being dug out, new lanes would be wasted, so that drains the fund."""
        self._stale_lanes, self._costs_changed = self._lanes, True
        if loosened and not self._missing_lanes:
            self._fund //= 2
        if self.review_at == inf:
            self.review_at = 0

    def note_landmarks_off(self) -> None:
        """A large edit has turned all lanes off."""
        self._missing_lanes = self._stale_lanes = self._lanes
        self.review_at = 0

    def work(self, cells: int) -> None:
        """Do one slice of the table that is being built, or of the next."""
        if self._job is None:
            self._job = self._fill_jumps() if self._lacks_jumps else self._measure_lane()
            next(self._job)
        try:
            self._job.send(cells)
        except StopIteration:
            self._job, self._fund, self.review_at = None, 0, 0
        except BaseException:
            self._job = None
            raise

    def build_jumps(self) -> None:
        """See that the grid has its jump points, if its tiling allows them."""
        while self._lacks_jumps:
            self.work(UNLIMITED)

    def earn(self, work: int) -> None:
        """Count a query. What it builds takes about as long as one plain Dijkstra over the grid."""
        if not self._add_to_fund(work):
            return
        if self._lacks_jumps:
            self.build_jumps()
            return
        if self._costs_changed:
            measure_costs(self._owner.tables.terrain)
            self._costs_changed = False
        at_once = 2 if self._size <= _SMALL else 3
        if self._size > _LARGE or self._missing_lanes == self._lanes:
            at_once = 1  # The first lane also waits for all of the table's memory.
        for _ in range(max(min(at_once, self._missing_lanes), 1)):
            self.work(UNLIMITED)
            while self._job:
                self.work(UNLIMITED)

    def share_for_search(self, budget: int) -> int:
        """How much of a slice a query may use, if `earn_in_slices` is to fit in the rest."""
        return (budget + 1) // 2 if self._job else budget

    def earn_in_slices(self, work: int) -> None:
        """Count a slice of a query. While a table is being built, spend as much again on it."""
        if self._job is None:
            if self._add_to_fund(work) and self._stale_lanes:
                self._fund = 0
                self.work(_CELLS_PER_STEP)
            return
        steps, self._fund = divmod(self._fund + work, _EXPANSIONS_PER_STEP)
        if steps:
            self.work(steps * _CELLS_PER_STEP)

    def earn_by_field(self) -> None:
        """Count a field over the whole grid. Of the tables, only jump points make those faster."""
        if not self._is_new:
            self.build_jumps()
        self._is_new = False

    def _add_to_fund(self, work: int) -> bool:
        """Return whether the next table is paid for. A grid's first query may be its last."""
        self._fund += work + _WORK_PER_QUERY
        if self._fund < self.review_at or self._is_new:
            self._is_new = False
            return False
        cells, tables = self._size + _CELLS_PER_LANE, self._owner.tables
        if not self.is_prepared:
            self.review_at = self._size * _PRICE_IF_MISSING
        elif not self._stale_lanes:
            self.review_at = inf
        elif self._fund >= cells * _PRICE_IF_AGED or are_loose(tables.terrain, tables.landmarks):
            self.review_at = cells * _PRICE_IF_LOOSE
        else:
            self.review_at = self._fund + cells * _PRICE_IF_LOOSE
        return self._fund >= self.review_at

    def _fill_jumps(self) -> Job:
        terrain, jumps = self._owner.tables.terrain, new_jumps(self._size)
        self._owner.set_tables(self._owner.tables._replace(jumps=jumps))
        width, height = int(terrain.facts["width"]), int(terrain.facts["height"])
        top = 0
        while top < height:
            first, top = top, min(top + max((yield) // width, 1), height)
            update_jumps(terrain, jumps, 0, first, width, top, FIRST_PASS)
        while top > 0:
            end, top = top, max(top - max((yield) // width, 1), 0)
            update_jumps(terrain, jumps, 0, top, width, end, SECOND_PASS)
        jumps.status["is_filled"], self._lacks_jumps = True, False

    def _measure_lane(self) -> Job:
        owner = self._owner
        if not len(owner.tables.landmarks.table):
            owner.set_tables(owner.tables._replace(landmarks=new_landmarks(self._size)))
        yield from self._selector.measure_lane(owner.tables)
        self._missing_lanes = owner.tables.landmarks.slack.tolist().count(FAR)
        self._stale_lanes = max(self._stale_lanes - 1, self._missing_lanes)
