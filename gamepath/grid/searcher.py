"""One compiled search at a time: its memory, and the kernels that start and continue it."""

from typing import Any, NamedTuple

import numba
import numpy as np

from gamepath._jit import Array, allocating_kernel, kernel, record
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
_NEEDS_ROOM = -1
_PLAN = np.dtype([("algorithm", "i8"), ("jumps", "?")])

Outcome = tuple[int, int, Array, float]
"""The status, the number of expansions, and for FOUND the path's cells and cost."""


class _Parts(NamedTuple):
    space: CellSpace
    state: ArrayState
    labels: Array
    jumps: Array
    plan: Any


class Searcher:
    """The memory for a search, which the next search reuses."""

    def __init__(self, tables: Tables) -> None:
        space, state = (
            new_space(tables.terrain, tables.landmarks),
            new_state(len(tables.terrain.moves)),
        )
        self._pack(_Parts(space, state, tables.regions.labels, tables.jumps.table, record(_PLAN)))

    def use(self, tables: Tables) -> None:
        """Take up the tables that were added since."""
        space, jumps = self.parts.space, tables.jumps.table
        if space.landmarks is not tables.landmarks or self.parts.jumps is not jumps:
            self._pack(
                self.parts._replace(space=space._replace(landmarks=tables.landmarks), jumps=jumps)
            )

    def _pack(self, parts: _Parts) -> None:
        self.parts, self.box = parts, boxed(parts)
        self._run = self.box.bind(_run, *[numba.int64] * 5)

    def run(self, start: int, goal: int, algorithm: int, heuristic: int, budget: int) -> Outcome:
        """Search from the start; or carry on, if that is RESUME."""
        status, expanded, cells, cost = self._run(start, goal, algorithm, heuristic, budget)
        while status == _NEEDS_ROOM:
            self._pack(self.parts._replace(state=with_more_room(self.parts.state)))
            status, more, cells, cost = self._run(RESUME, 0, 0, 0, budget - expanded)
            expanded += more
        return status, expanded, cells, cost

    def begin(self, starts: Array, goal: int, algorithm: int, heuristic: int) -> None:
        """Open all these starts, whether or not they can reach the goal. RESUME to search."""
        while len(self.parts.state.keys) < len(starts):
            self._pack(self.parts._replace(state=with_more_room(self.parts.state)))
        _begin_from_any(self.box, starts, goal, algorithm, heuristic)


@allocating_kernel
def _run(box: Box, start: int, goal: int, algorithm: int, heuristic: int, budget: int) -> Outcome:
    parts = box.contents
    status, expanded = _search(parts, start, goal, algorithm, heuristic, budget)
    if status != FOUND:
        return status, expanded, np.empty((0, 2), np.int32), 0.0
    cells, cost = trace(parts.space.terrain, parts.state.nodes, parts.space.goal.node)
    return status, expanded, cells, cost


@allocating_kernel
def _begin_from_any(box: Box, starts: Array, goal: int, algorithm: int, heuristic: int) -> None:
    parts = box.contents
    _begin(parts, goal, algorithm, heuristic)
    for start in starts:
        parts.state.reach(start, start, 0.0, parts.space.estimate(start, parts.space.goal))


@kernel
def _begin(parts: _Parts, goal: int, algorithm: int, heuristic: int) -> None:
    is_auto = algorithm == AUTO
    parts.plan.algorithm = min(algorithm, ASTAR)
    parts.plan.jumps = is_auto and may_prune(parts.space.terrain) and len(parts.jumps) > 0
    if is_auto and len(parts.space.landmarks.table):
        heuristic = WITH_LANDMARKS
    parts.space.aim_at(goal, heuristic)
    parts.state.forget()


@kernel
def _search(
    parts: _Parts, start: int, goal: int, algorithm: int, heuristic: int, budget: int
) -> tuple[int, int]:
    space, state, labels = parts.space, parts.state, parts.labels
    if start != RESUME:
        if labels[start] == 0 or labels[start] != labels[goal]:
            return NO_PATH, 0
        _begin(parts, goal, algorithm, heuristic)
        state.reach(start, start, 0.0, parts.space.estimate(start, parts.space.goal))
    status, expanded = RUNNING, 0
    while status == RUNNING and expanded < budget:
        if state.room() < len(state.keys) // 4:
            return _NEEDS_ROOM, expanded
        allowed = min(budget - expanded, state.room() // MAX_EDGES)
        if parts.plan.jumps:
            jumping = JumpSpace(space, parts.jumps, state.nodes, space.goal)
            status, more = advance(jumping, state, ASTAR, allowed)
        else:
            status, more = advance(space, state, parts.plan.algorithm, allowed)
        expanded += more
    return status, expanded
