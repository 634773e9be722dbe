"""When and how a grid gets its optional tables: jumps first, then the lanes of landmarks.

Queries pay for them. Each adds its work, in expansions and cells of path, to a fund, and the next
table is built when the fund reaches its price. The clock plays no part, so runs repeat exactly.
"""

from collections.abc import Iterator
from math import inf

from gamepath.grid.jumps import new_jumps, update_jumps
from gamepath.grid.landmarks import FAR, lanes_for, new_landmarks
from gamepath.grid.searcher import UNLIMITED
from gamepath.grid.survey import Survey
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import measure_costs
from gamepath.grid.tiling import SQUARE

_SMALL, _LARGE = 1 << 14, 1 << 20
# Prices for each cell of the grid. A missing table repays itself many times over. A lane that
# edits have loosened, or merely aged, may soon be spoilt again.
_PRICE_IF_MISSING, _PRICE_IF_LOOSE, _PRICE_IF_AGED = 1 / 1024, 1 / 4, 8
_LOOSE = 1024
# What the calls from Python come to, for a query and for a lane.
_WORK_PER_QUERY, _CELLS_PER_LANE = 16, 2048
_CELLS_PER_STEP, _EXPANSIONS_PER_STEP = 512, 128


class Builder:
    """Adds to `tables`. The fund is next looked at when it reaches `review_at`; inf is never."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._size = size = len(tables.terrain.moves)
        self._lacks_jumps = bool(tables.terrain.tiling["kind"] == SQUARE)
        self._lanes = lanes_for(size)
        self._missing_lanes = self._stale_lanes = self._lanes
        self._survey = Survey()
        self._half_measured: Iterator[bool] | None = None
        self._fund, self._is_new, self._costs_changed = 0, True, False
        self.review_at = 0.0

    def note_edit(self, loosened: bool) -> None:
        """While walls keep being dug out, new lanes would be wasted, so that drains the fund."""
        self._stale_lanes, self._half_measured, self._costs_changed = self._lanes, None, True
        if loosened and not self._missing_lanes:
            self._fund //= 2
        if self.review_at == inf:
            self.review_at = 0

    def note_rebuild(self) -> None:
        """A large edit has turned the landmarks off."""
        self._missing_lanes = self._stale_lanes = self._lanes
        self.review_at = 0

    def prepare(self) -> None:
        """Build all tables now."""
        if self._lacks_jumps:
            self._build_jumps()
        while self._stale_lanes:
            self._build_lane()

    def earn(self, work: int) -> None:
        """Count a query. What it builds takes about as long as one plain Dijkstra over the grid."""
        if not self._add_to_fund(work):
            return
        if self._lacks_jumps:
            self._build_jumps()
            return
        at_once = 2 if self._size <= _SMALL else 3
        if self._size > _LARGE or self._missing_lanes == self._lanes:
            at_once = 1  # The first lane also waits for all of the table's memory.
        for _ in range(max(min(at_once, self._missing_lanes), 1)):
            self._build_lane()

    def share_for_search(self, budget: int) -> int:
        """How much of a slice a query may use, if `earn_in_slices` is to fit in the rest."""
        return (budget + 1) // 2 if self._half_measured else budget

    def earn_in_slices(self, work: int) -> None:
        """Count a slice of a query. While a lane is being measured, spend as much again on it."""
        if self._half_measured is None:
            if self._add_to_fund(work) and self._stale_lanes:
                self._half_measured, self._fund = self._measure(_CELLS_PER_STEP), 0
            return
        self._fund += work
        while self._fund >= _EXPANSIONS_PER_STEP and next(self._half_measured, False):
            self._fund -= _EXPANSIONS_PER_STEP

    def earn_by_field(self) -> None:
        """Count a field over the whole grid. Of the tables, only jumps make those faster."""
        if self._lacks_jumps and not self._is_new:
            self._build_jumps()
        self._is_new = False

    def _add_to_fund(self, work: int) -> bool:
        """Return whether the next table is paid for. A grid's first query may be its last."""
        self._fund += work + _WORK_PER_QUERY
        if self._fund < self.review_at or self._is_new:
            self._is_new = False
            return False
        cells = self._size + _CELLS_PER_LANE
        if self._lacks_jumps or self._missing_lanes:
            self.review_at = self._size * _PRICE_IF_MISSING
        elif not self._stale_lanes:
            self.review_at = inf
        elif self._fund >= cells * _PRICE_IF_AGED or self.tables.landmarks.slack.max() > _LOOSE:
            self.review_at = cells * _PRICE_IF_LOOSE
        else:
            self.review_at = self._fund + cells * _PRICE_IF_LOOSE
        return self._fund >= self.review_at

    def _build_jumps(self) -> None:
        terrain, jumps = self.tables.terrain, new_jumps(self._size)
        update_jumps(terrain, jumps, 0, 0, terrain.facts["width"], terrain.facts["height"])
        self.tables = self.tables._replace(jumps=jumps)
        self._lacks_jumps, self._fund = False, 0

    def _build_lane(self) -> None:
        if self._costs_changed:
            measure_costs(self.tables.terrain)
            self._costs_changed = False
        for _ in self._measure(UNLIMITED):
            pass

    def _measure(self, work: int) -> Iterator[bool]:
        if not len(self.tables.landmarks.table):
            self.tables = self.tables._replace(landmarks=new_landmarks(self._size))
        yield from self._survey.measure_lane(self.tables, work)
        self._missing_lanes = self.tables.landmarks.slack.tolist().count(FAR)
        self._stale_lanes = max(self._stale_lanes - 1, self._missing_lanes)
        self._fund, self.review_at, self._half_measured = 0, 0, None
