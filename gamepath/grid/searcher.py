"""One compiled search at a time: its memory, and the kernels that start and continue it."""

from typing import Any, NamedTuple

import numba
import numpy as np

from gamepath._jit import Array, allocating_kernel, inline_kernel, record
from gamepath.grid.box import Box, boxed
from gamepath.grid.jumps import JumpSpace
from gamepath.grid.path import trace
from gamepath.grid.spaces import MAX_EDGES, WITH_LANDMARKS, CellSpace, new_space
from gamepath.grid.tables import Tables
from gamepath.grid.turns import may_prune
from gamepath.search.array_state import ArrayState, new_state, with_more_room
from gamepath.search.loop import ASTAR, FOUND, NO_PATH, RUNNING, advance

AUTO = ASTAR + 1
UNLIMITED = 1 << 60
RESUME = -1
_OPEN_LIST_FULL, _TRAIL_FULL = -1, -2
_PLAN = np.dtype([("algorithm", "i8"), ("status", "i8"), ("jumps", "?")])
_NO_CELLS = np.empty((0, 2), np.int32)


class _Parts(NamedTuple):
    space: CellSpace
    state: ArrayState
    labels: Array
    jumps: Array
    trail: Array
    plan: Any


class Searcher:
    """The memory for a search, which the next search reuses. Kernels stop when they need more."""

    def __init__(self, tables: Tables) -> None:
        terrain, regions, jumps, landmarks = tables
        space, state = new_space(terrain, landmarks), new_state(len(terrain.moves))
        trail = np.empty((1024, 2), np.int32)
        self.parts = _Parts(space, state, regions.labels, jumps.table, trail, record(_PLAN))
        self._repack()

    def use(self, tables: Tables) -> None:
        """Take up the tables that were added since."""
        space, jumps = self.parts.space, tables.jumps.table
        if space.landmarks is not tables.landmarks or self.parts.jumps is not jumps:
            self._repack(space=space._replace(landmarks=tables.landmarks), jumps=jumps)

    def _repack(self, **changes: Any) -> None:
        self.parts = self.parts._replace(**changes)
        self.box, self._trail = boxed(self.parts), self.parts.trail
        self._run = self.box.bind(_run, *[numba.int64] * 5)

    def run(
        self, start: int, goal: int, algorithm: int, heuristic: int, budget: int
    ) -> tuple[int, int, Array, float]:
        """Search from the start; or carry on, if that is RESUME.

        Return the status, the number of expansions, and for FOUND the path's cells and cost.
        """
        status, expanded, first, cost = self._run(start, goal, algorithm, heuristic, budget)
        while status < 0:
            if status == _OPEN_LIST_FULL:
                self._repack(state=with_more_room(self.parts.state))
            else:
                self._repack(trail=np.empty((4 * len(self._trail), 2), np.int32))
            status, more, first, cost = self._run(RESUME, 0, 0, 0, budget - expanded)
            expanded += more
        return status, expanded, self._trail[first:].copy() if status == FOUND else _NO_CELLS, cost

    def begin(self, starts: Array, goal: int, algorithm: int, heuristic: int) -> None:
        """Open all these starts, whether or not they can reach the goal. RESUME to search."""
        while len(self.parts.state.keys) < len(starts):
            self._repack(state=with_more_room(self.parts.state))
        _begin_from_any(self.box, starts, goal, algorithm, heuristic)


@allocating_kernel
def _run(
    box: Box, start: int, goal: int, algorithm: int, heuristic: int, budget: int
) -> tuple[int, int, int, float]:
    parts = box.contents
    if start != RESUME:
        if parts.labels[start] == 0 or parts.labels[start] != parts.labels[goal]:
            return NO_PATH, 0, 0, 0.0
        _begin(parts, goal, algorithm, heuristic)
        _open(parts, start)
    expanded = 0
    while parts.plan.status == RUNNING and expanded < budget:
        room = parts.state.room()
        if room < len(parts.state.keys) // 4:
            return _OPEN_LIST_FULL, expanded, 0, 0.0
        parts.plan.status, more = _advance(parts, min(budget - expanded, room // MAX_EDGES))
        expanded += more
    if parts.plan.status != FOUND:
        return parts.plan.status, expanded, 0, 0.0
    first, cost = trace(parts.space.terrain, parts.state.nodes, parts.space.goal.node, parts.trail)
    return FOUND if first >= 0 else _TRAIL_FULL, expanded, first, cost


@allocating_kernel
def _begin_from_any(box: Box, starts: Array, goal: int, algorithm: int, heuristic: int) -> None:
    parts = box.contents
    _begin(parts, goal, algorithm, heuristic)
    for start in starts:
        _open(parts, start)


@inline_kernel
def _begin(parts: _Parts, goal: int, algorithm: int, heuristic: int) -> None:
    is_auto = algorithm == AUTO
    parts.plan.algorithm, parts.plan.status = min(algorithm, ASTAR), RUNNING
    parts.plan.jumps = is_auto and may_prune(parts.space.terrain) and len(parts.jumps) > 0
    if is_auto and len(parts.space.landmarks.table):
        heuristic = WITH_LANDMARKS
    parts.space.aim_at(goal, heuristic)
    parts.state.forget()


@inline_kernel
def _open(parts: _Parts, start: int) -> None:
    parts.state.reach(start, start, 0.0, parts.space.estimate(start, parts.space.goal))


@inline_kernel
def _advance(parts: _Parts, budget: int) -> tuple[int, int]:
    space, state = parts.space, parts.state
    if parts.plan.jumps:
        return advance(JumpSpace(space, parts.jumps, state.nodes, space.goal), state, ASTAR, budget)
    return advance(space, state, parts.plan.algorithm, budget)
