"""Sharing a frame's planning time among all that ask for it."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np

from gamepath.crowd.own_paths import OwnPaths
from gamepath.crowd.paths import audit
from gamepath.crowd.records import Records
from gamepath.crowd.review import ask_for_plans
from gamepath.crowd.roster import Roster
from gamepath.crowd.sharing import SharedRoutes
from gamepath.crowd.stats import Stats
from gamepath.level.layout import Ints
from gamepath.level.walking.raster import windows_round

_AUDIT_SLICE = 128  # Agents.
_MOST_SINGLE_EDITS = 32


class Planner:
    """Takes turns, a slice each, between checking edits, each shared route and the queue.

    The queue holds the agents that wait for a path of their own: first come, first served.
    """

    def __init__(self, roster: Roster, share: bool) -> None:
        self.stats = Stats()
        self.shared = SharedRoutes(roster, self.stats, share)
        self._queue: deque[int] = deque()
        self._roster = roster
        self._own_paths = OwnPaths(roster, self.stats)
        self._plan: Iterator[None] | None = None
        self._asker = 0
        self._audit: Iterator[None] | None = None
        self._audited_version = roster.ground.grid.version
        self._frames = 0

    def run(self, budget_ms: float | None) -> None:
        """Plan until the time is up or all is done. At least one slice is always done."""
        self._enqueue(0, self._roster.table.rows)
        deadline = math.inf if budget_ms is None else perf_counter() + budget_ms / 1000
        workers: deque[Callable[[], bool]] = deque([self._check_edits, self._serve_queue])
        workers.extend(route.work for route in self.shared.routes.values())
        self._frames += 1
        workers.rotate(self._frames)
        while workers:
            worker = workers.popleft()
            if worker():
                workers.append(worker)
                if perf_counter() >= deadline:
                    return

    def _enqueue(self, first_slot: int, agents: Records) -> None:
        asking = np.empty(len(agents), np.int64)
        if count := ask_for_plans(agents, self._roster.parties.table.rows, asking):
            self._queue.extend((asking[:count] + first_slot).tolist())

    def _serve_queue(self) -> bool:
        roster = self._roster
        if self._plan is None:
            if not self._queue:
                return self._audit is not None or self._has_edits()  # Those may fill it.
            roster.planned_for = self._asker = self._queue.popleft()
            self._plan = self._own_paths.plan(self._asker)
        if roster.planned_for is None or next(self._plan, True):
            roster.table.rows[self._asker]["queued"] = False
            roster.planned_for = self._plan = None
        return True

    def _has_edits(self) -> bool:
        return self._audited_version != self._roster.ground.grid.version

    def _check_edits(self) -> bool:
        if self._audit is None:
            if not self._has_edits():
                return False
            self._audit = self._audit_paths()
        if next(self._audit, True):
            self._audit = None
        return True

    def _audit_paths(self) -> Iterator[None]:
        roster, grid = self._roster, self._roster.ground.grid
        blocks = _blocks(grid.edits_since(self._audited_version), grid.walkable.shape)
        self._audited_version = grid.version
        for first in range(0, len(roster.table.rows), _AUDIT_SLICE):
            agents = roster.table.rows[first : first + _AUDIT_SLICE]
            audit(roster.ground.lattice, agents, roster.paths.nodes, blocks, grid.lowest_cost)
            self._enqueue(first, agents)
            yield


def _blocks(edits: Ints | None, shape: tuple[int, ...]) -> Ints:
    """Edits as rows of left, top, right, bottom and eased. Many are merged into few."""
    if edits is None:
        return np.array([(0, 0, shape[1], shape[0], 0)], np.int64)
    if len(edits) <= _MOST_SINGLE_EDITS:
        return np.column_stack((edits[:, :2], edits[:, :2] + 1, edits[:, 2])).astype(np.int64, "C")
    blocks = [
        (columns.start, rows.start, columns.stop, rows.stop, eased)
        for eased in np.unique(edits[:, 2])
        for rows, columns in windows_round(edits[edits[:, 2] == eased, :2], (0, 0), (0, 0), shape)
    ]
    return np.array(blocks, np.int64)
