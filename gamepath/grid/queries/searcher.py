"""One compiled search at a time: its memory, and the kernels that start and continue it."""

from typing import Any, NamedTuple

import numba
import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath._compile.handle import Handle, handle_to
from gamepath.grid.accelerators.jump_points import Jumps, may_jump
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.path import Path
from gamepath.grid.queries.cell_space import CellSpace, new_space
from gamepath.grid.queries.estimates import TIGHTEST, WITH_LANDMARKS, aim
from gamepath.grid.queries.jump_space import JumpSpace
from gamepath.grid.queries.tracing import trace
from gamepath.grid.topology.links import LinkTable
from gamepath.grid.topology.terrain import BACKWARD, FORWARD, PLAIN, is_open, is_plain
from gamepath.search.array_state import ArrayState, new_state, with_more_room
from gamepath.search.loop import ASTAR, BFS, FOUND, NO_PATH, RUNNING, advance

# Two more algorithms: A* with all the tables, and with all but the landmarks.
AUTO, REPEATABLE = ASTAR + 1, ASTAR + 2
RESUME = -1
_PAUSED, _OPEN_LIST_FULL, _TRAIL_FULL = -1, -2, -3
# A kernel holds the GIL, so a long search returns to Python after so many expansions.
_LONGEST_CALL = 1 << 14
_PLAN = np.dtype([(name, "i8") for name in ("algorithm", "status", "jumps", "crossed")])


class _Parts(NamedTuple):
    space: CellSpace
    state: ArrayState
    jumps: Jumps
    trail: Array
    crossings: Array
    plan: Any


class Searcher:
    """The memory for a search, which the next search reuses. Kernels stop when they need more."""

    def __init__(self, tables: Tables, link_table: LinkTable) -> None:
        self._state, self._trail = new_state(len(tables.terrain.moves)), np.empty((1024, 2), "i4")
        self._tables: Tables | None = None
        self.use(tables, link_table)

    def use(self, tables: Tables, link_table: LinkTable) -> None:
        """Take up the grid's present tables. This ends any search that is under way."""
        if tables is not self._tables:
            self._tables, self._links = tables, link_table.links
            space = new_space(tables, link_table.most_at_one_cell)
            crossings = np.empty((tables.arcs.shape[1], 2), np.int32)
            self._pack(
                _Parts(space, self._state, tables.jumps, self._trail, crossings, record(_PLAN))
            )

    def _pack(self, parts: _Parts) -> None:
        self.parts, self.box = parts, handle_to(parts)
        self._state, self._trail = parts.state, parts.trail
        self._run = self.box.bind(_run, *[numba.int64] * 5)

    def run(
        self, start: int, goal: int, algorithm: int, heuristic: int, budget: int
    ) -> tuple[int, int, Path | None]:
        """Search from the start, or carry on if that is RESUME.

        Return the status, the number of expansions, and the path if one was found.
        """
        status, expanded, first, cost = self._run(start, goal, algorithm, heuristic, budget)
        while status < 0:
            if status == _OPEN_LIST_FULL:
                self._pack(self.parts._replace(state=with_more_room(self._state)))
            elif status == _TRAIL_FULL:
                self._pack(self.parts._replace(trail=np.empty((4 * len(self._trail), 2), "i4")))
            status, more, first, cost = self._run(RESUME, 0, 0, 0, budget - expanded)
            expanded += more
        if status != FOUND:
            return status, expanded, None
        path = Path(self._trail[first:].copy(), cost)
        if self._links:
            crossings = self.parts.crossings[: self.parts.plan["crossed"]].tolist()
            path.links = tuple((row - first, self._links[k]) for row, k in reversed(crossings))
        return FOUND, expanded, path

    def begin(
        self, starts: Array, goal: int, algorithm: int, heuristic: int, direction: int
    ) -> None:
        """Open all these starts, whether or not they can reach the goal. RESUME to search."""
        while len(self._state.keys) < len(starts):
            self._pack(self.parts._replace(state=with_more_room(self._state)))
        _begin_from_any(self.box, starts, goal, algorithm, heuristic, direction)

    def run_to_nearest(
        self, start: int, goals: Array, algorithm: int, budget: int
    ) -> tuple[int, int, Path | None]:
        """As `run`, to the cheapest of the goals. It searches backwards from them all."""
        self.begin(goals, start, algorithm, TIGHTEST, BACKWARD)
        status, expanded, path = self.run(RESUME, 0, 0, 0, budget)
        return status, expanded, path and path.turned_round()

    def is_shut_in(self, node: int, direction: int, targets: Array, budget: int) -> bool:
        """Whether a node's surroundings run out within the budget, and hold none of the targets."""
        self.begin(np.array([node]), targets.item(0), BFS, TIGHTEST, direction)
        if self.run(RESUME, 0, 0, 0, budget)[0] != NO_PATH:
            return False
        return self._state.tally["stamp"] not in self._state.nodes["stamp"][targets]


@kernel
def _run(
    box: Handle, start: int, goal: int, algorithm: int, heuristic: int, budget: int
) -> tuple[int, int, int, float]:
    parts = box.contents
    space, plan = parts.space, parts.plan
    if start != RESUME:
        labels, facts = space.estimator.labels, space.terrain.facts
        is_cut_off = labels[start] != labels[goal] and not facts.links | facts.one_way_cells
        if is_cut_off or not (is_open(space.terrain, start) and is_open(space.terrain, goal)):
            return NO_PATH, 0, 0, 0.0
        _begin(parts, start, goal, algorithm, heuristic, FORWARD)
        parts.state.reach(start, start, 0.0, 0.0)
    expanded = 0
    while plan.status == RUNNING and expanded < budget:
        room, most_edges = parts.state.room(), len(space.steps)
        if room < max(len(parts.state.keys) // 4, most_edges):
            return _OPEN_LIST_FULL, expanded, 0, 0.0
        if expanded >= _LONGEST_CALL:
            return _PAUSED, expanded, 0, 0.0
        batch = min(budget - expanded, room // most_edges, _LONGEST_CALL)
        plan.status, more = _advance(parts, batch)
        expanded += more
    if plan.status != FOUND:
        return plan.status, expanded, 0, 0.0
    first, cost, plan.crossed = trace(space, parts.state.nodes, parts.trail, parts.crossings)
    return FOUND if first >= 0 else _TRAIL_FULL, expanded, first, cost


@kernel
def _begin_from_any(
    box: Handle, starts: Array, goal: int, algorithm: int, heuristic: int, direction: int
) -> None:
    parts = box.contents
    space = parts.space
    _begin(parts, starts[0] if len(starts) == 1 else -1, goal, algorithm, heuristic, direction)
    for start in starts:
        if is_open(space.terrain, start):
            key = space.estimate(start, space.goal) if algorithm >= ASTAR else 0.0
            parts.state.reach(start, start, 0.0, key)


@inline_kernel
def _begin(
    parts: _Parts, start: int, goal: int, algorithm: int, heuristic: int, direction: int
) -> None:
    space, plan = parts.space, parts.plan
    plan.algorithm, plan.status = min(algorithm, ASTAR), RUNNING
    plan.jumps = algorithm >= AUTO and may_jump(space.terrain, parts.jumps)
    if algorithm == AUTO and len(space.estimator.landmarks.table):
        heuristic = WITH_LANDMARKS
    aim(space.estimator, space.arcs, start, goal, heuristic, direction)
    parts.state.forget()


@inline_kernel
def _advance(parts: _Parts, budget: int) -> tuple[int, int]:
    space, state = parts.space, parts.state
    if not parts.plan.jumps:
        return advance(space, state, parts.plan.algorithm, budget)
    if is_plain(space.terrain):
        return _jump(parts, PLAIN, budget)
    return _jump(parts, space.goal.direction, budget)


@inline_kernel
def _jump(parts: _Parts, direction: int, budget: int) -> tuple[int, int]:
    space, state = parts.space, parts.state
    jumps = JumpSpace(space, parts.jumps, state.nodes, space.goal, direction)
    return advance(jumps, state, ASTAR, budget)
