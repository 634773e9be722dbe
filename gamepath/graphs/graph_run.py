"""The search loop, uncompiled, on a graph of Python objects."""

import itertools
from collections.abc import Iterable
from math import inf
from typing import Any

from gamepath.graphs.spaces import Heuristic, space_of
from gamepath.search.dict_state import NO_COST, TrackedState
from gamepath.search.loop import ASTAR, DIJKSTRA


class GraphRun:
    """A search of a graph that can be looked into between steps."""

    def __init__(
        self,
        start: Any,
        goal: Any,
        graph: Any,
        algorithm: int,
        heuristic: Heuristic | None,
        weight: str,
    ) -> None:
        algorithm = DIJKSTRA if algorithm == ASTAR and heuristic is None else algorithm
        self._space = space_of(start, goal, graph, algorithm, heuristic, weight)
        self._state = TrackedState(start, newest_first=algorithm == ASTAR)
        self._algorithm = algorithm

    def advance(self, budget: int) -> tuple[int, int]:
        return self._space.advance(self._state, self._algorithm, budget)

    def last(self) -> Any:
        return self._state.last

    def nodes(self, *, is_open: bool) -> Iterable[Any]:
        state = self._state
        return state.open if is_open else state.parents.keys() - state.open.keys()

    def is_open(self, node: Any) -> bool:
        return node in self._state.open

    def g(self, node: Any) -> float:
        return self._state.costs.get(node, inf)

    def h(self, node: Any) -> float:
        space = self._space
        return space.estimate(node, space.goal) if self._algorithm == ASTAR else 0

    def parent(self, node: Any) -> Any:
        return self._state.open[node] if self.is_open(node) else self._state.parents[node]

    def path(self) -> list[Any]:
        return self._state.path()

    def cost(self) -> float:
        # Not the goal's G: an overestimate can end the search before a saving is passed on.
        steps = (
            min(cost for neighbor, cost in self._space.priced_edges(a) if neighbor == b)
            for a, b in itertools.pairwise(self.path())
        )
        return sum(steps, NO_COST)
