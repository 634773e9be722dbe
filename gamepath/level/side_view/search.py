"""Searching the graph of footholds with the one search loop.

A search runs backwards from its goals, so that one serves every body that has those goals. It is
resumed only until it has met the body that asks.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import Array, compiled_methods, inline_kernel, kernel, record
from gamepath.level.layout import Floats
from gamepath.level.side_view.tables import NONE, RUNG, VACANT, GraphTables
from gamepath.search.array_state import ArrayState, new_state, with_more_room
from gamepath.search.loop import ASTAR, FOUND, NO_PATH, RUNNING, advance

# A cost above this is that of a way to a place near the goal, for want of a way to the goal.
OUT_OF_REACH = 1e10
# Each second's walk by which such a place misses the goal is worth so many seconds of travel.
_MISS_ACROSS, _MISS_UP = 20.0, 10.0

_NEEDS_ROOM = -1
_AIM = np.dtype([("x", "f8"), ("seconds_a_square", "f8"), ("outward", "?")])


@compiled_methods
class FootholdSpace(NamedTuple):
    """Each foothold is a node. Its edges are the moves into it, or with `outward` out of it."""

    holds: Array
    moves: Array
    entries: Array
    passages: Array
    goal: Any
    neighbors: Array
    steps: Array

    def is_goal(self, node: int) -> bool:
        # The loop would stop short of a goal's edges, and this search must be able to go on.
        return False

    def edges(self, node: int) -> Iterator[tuple[int, float]]:
        count = _list_edges(self, node)
        return zip(self.neighbors[:count], self.steps[:count])  # noqa: B905

    def estimate(self, node: int, goal: Any) -> float:
        return float(abs(self.holds[node].x - goal.x) * goal.seconds_a_square)


@inline_kernel
def _list_edges(space: FootholdSpace, node: int) -> int:
    hold, outward, count = space.holds[node], space.goal.outward, 0
    slot = hold.first_out if outward else NONE
    while slot != NONE:
        move = space.moves[slot]
        space.neighbors[count], space.steps[count], slot = move.target, move.cost, move.next_out
        count += 1
    for index in range(0 if outward else hold.count_in):
        entry = space.entries[hold.first_in + index]
        space.neighbors[count], space.steps[count] = entry.source, entry.cost
        count += 1
    for passage in space.passages[: len(space.passages) * hold.has_link]:
        if node == (passage.source if outward else passage.target):
            space.neighbors[count] = passage.target if outward else passage.source
            space.steps[count] = passage.seconds
            count += 1
    return count


@kernel
def _open(space: FootholdSpace, state: ArrayState, holds: Array, costs: Array, anew: bool) -> None:
    if anew:
        state.forget()
    for index in range(len(holds)):
        node, cost = holds[index], costs[index]
        if cost < state.cost_to_beat(node, np.inf):
            state.reach(node, node, cost, cost + space.estimate(node, space.goal))


@kernel
def _run(space: FootholdSpace, state: ArrayState, until: int, budget: int) -> int:
    for _ in range(budget):
        if until != NONE and state.is_closed(until):
            return FOUND
        if state.room() < len(space.neighbors):
            return _NEEDS_ROOM
        if advance(space, state, ASTAR, 1)[0] != RUNNING:
            return NO_PATH
    return RUNNING


class GoalSearch:
    """The quickest ways to some footholds; or, from where there is none, to near them.

    Attributes:
        state: The cost from each foothold that it has met, and the next foothold on the way.
        steps: About how many footholds it has expanded.
        is_lent: Someone holds on to it, so it must not be begun anew for other goals.
    """

    def __init__(self, tables: GraphTables) -> None:
        most = len(tables.holds) + len(tables.passages)
        self._tables = tables
        self._space = FootholdSpace(
            tables.holds,
            tables.moves,
            tables.entries,
            tables.passages,
            record(_AIM),
            np.empty(most, np.int64),
            np.empty(most),
        )
        self.state = new_state(len(tables.holds), 3 * most)
        self._spots: Floats | None = None
        self.steps, self.is_lent = 0, False

    def begin(
        self,
        holds: NDArray[np.int64],
        costs: Floats,
        spots: Floats | None = None,
        *,
        towards: int = NONE,
        outward: bool = False,
    ) -> GoalSearch:
        """Start anew from footholds, each with a cost of ending there.

        Args:
            spots: An (n, 2) array of places to get near to from where there is no way.
            towards: The foothold that will be asked about first.
            outward: Search the ways out from the footholds, and not in to them.
        """
        tables, aim = self._tables, self._space.goal
        aim.outward, aim.seconds_a_square = outward, 0.0
        if towards != NONE and not len(tables.passages):
            aim.x = tables.holds["x"][towards]
            aim.seconds_a_square = 0.999 * tables.tally.lowest_rate / tables.body.speed
        self._spots, self.steps = spots, 0
        _open(self._space, self.state, holds, costs, True)
        return self

    def begin_at(self, goals: Array, towards: int) -> None:
        """Start anew from the footholds of some goals."""
        holds = goals["hold"][goals["hold"] != NONE].astype(np.int64)
        spots = np.column_stack((goals["x"], goals["y"]))
        self.begin(holds, np.zeros(len(holds)), spots, towards=towards)

    def meet(self, hold: int, budget: int = 2**62) -> int:
        """Go on until a foothold is met, for at most `budget` steps. Return the loop's status."""
        while True:
            status = _run(self._space, self.state, hold, budget)
            if status == _NEEDS_ROOM:
                self.state = with_more_room(self.state)
            elif status == NO_PATH and self._spots is not None:
                spots, self._spots = self._spots, None
                _open(self._space, self.state, *_misses(self._tables, spots), False)
            else:
                self.steps += budget * (status == RUNNING)
                return status

    def suits(self, tables: GraphTables) -> bool:
        """Whether it can go on in a graph that has been mended since it began."""
        old = self._tables
        same = old.holds is tables.holds and old.entries is tables.entries
        return same and old.moves is tables.moves and len(old.passages) == len(tables.passages)

    def finish(self, budget: int = 2**62) -> Floats:
        """The cost for every foothold, which is infinite for those that it does not get to."""
        self.meet(NONE, budget)
        nodes = self.state.nodes
        return np.where(nodes["stamp"] == self.state.tally.stamp, nodes["cost"], np.inf)


def live_footholds(tables: GraphTables) -> NDArray[np.int64]:
    """The slots of the table that hold a foothold."""
    return np.flatnonzero(tables.holds["support"][: tables.tally.holds] != VACANT)


def cost_of_waiting(tables: GraphTables, slots: NDArray[np.int64]) -> Floats:
    """Seconds of travel that a body would give not to stay at each: in a hazard, or on a ladder."""
    holds = tables.holds
    danger = holds["rate"][slots] / holds["slowness"][slots]
    cost: Floats = 100.0 * np.maximum(danger - 1, 0) + 2.0 * (holds["support"][slots] == RUNG)
    return cost


def _misses(tables: GraphTables, spots: Floats) -> tuple[NDArray[np.int64], Floats]:
    """Every foothold, and the cost of stopping there for want of a way to any of the spots."""
    slots, body = live_footholds(tables), tables.body
    low, high, y = (tables.holds[name][slots] for name in ("low", "high", "y"))
    least = np.full(len(slots), np.inf)
    for spot_x, spot_y in spots.tolist():
        across = np.abs(np.clip(spot_x, low, high) - spot_x) * (_MISS_ACROSS / body.speed)
        least = np.minimum(least, across + np.abs(y - spot_y) * (_MISS_UP / body.climb_speed))
    return slots, OUT_OF_REACH + least + cost_of_waiting(tables, slots)
