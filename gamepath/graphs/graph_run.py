"""The search loop, uncompiled, on a graph of Python objects."""

import itertools
import reprlib
import traceback
from collections.abc import Callable, Hashable, Iterable
from math import inf
from typing import Any

from gamepath.errors import GamepathError, InvalidTypeError, InvalidValueError
from gamepath.graphs.edges import check_cost, check_rows, edges_of, is_networkx, passable
from gamepath.search.dict_state import DictState, TrackedState
from gamepath.search.loop import ASTAR, BAD_STEP, BFS, DFS, DIJKSTRA, advance

Heuristic = Callable[[Any, Any], float]


class GraphSpace:
    """A graph as the search loop sees it, and the way to run the loop on it."""

    def __init__(
        self,
        start: Any,
        goal: Any,
        graph: Any,
        algorithm: int,
        heuristic: Heuristic | None,
        weight: str,
    ) -> None:
        self.edges = edges_of(graph, weight)
        if algorithm in (BFS, DFS):
            # The loop goes down the last edge first; a textbook DFS goes down the first.
            self.edges = passable(self.edges, -1 if algorithm == DFS else 1)
        _check_end(start, "start", graph)
        _check_end(goal, "goal", graph)
        check_rows(graph, start, goal)
        self.goal = goal
        self.estimate: Heuristic = heuristic or _no_guess
        self._algorithm = DIJKSTRA if algorithm == ASTAR and heuristic is None else algorithm

    def is_goal(self, node: Any) -> bool:
        return node == self.goal  # type: ignore[no-any-return]

    def advance(self, state: DictState, budget: int) -> tuple[int, int]:
        """Run the loop, and explain what it trips over."""
        try:
            status, expanded = advance(self, state, self._algorithm, budget)
        except TypeError as error:
            if _raised_in_our_code(error):
                self._blame(state.last, error)
            raise
        if status == BAD_STEP:
            self._blame(state.last, "an edge has a negative or NaN cost")
        return status, expanded

    def _blame(self, node: Any, symptom: object) -> None:
        """Look again at the node where the loop stopped: too slow to do at each."""
        try:
            edges = dict(self.edges(node))
        except TypeError as error:
            raise InvalidTypeError(
                f"cannot read the neighbours of {node!r} ({error}); they must be a collection "
                "of hashable nodes, such as a list of tuples"
            ) from None
        for neighbor, cost in edges.items():
            check_cost(node, neighbor, cost)
        raise InvalidTypeError(
            f"cannot expand {node!r} ({symptom}); costs must be numbers, and the heuristic a "
            "function (node, goal) that returns one"
        ) from None


class GraphRun:
    """A search of a graph that can be looked into between steps."""

    def __init__(self, start: Hashable, space: GraphSpace) -> None:
        self._space, self._state = space, TrackedState(start)

    def advance(self, budget: int) -> tuple[int, int]:
        return self._space.advance(self._state, budget)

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
        return self._space.estimate(node, self._space.goal)

    def parent(self, node: Any) -> Any:
        return self._state.open[node] if self.is_open(node) else self._state.parents[node]

    def path(self) -> list[Any]:
        return self._state.path_to(self.last())

    def cost(self) -> float:
        # Not the goal's G: an overestimate can end the search before a saving is passed on.
        return sum(dict(self._space.edges(a))[b] for a, b in itertools.pairwise(self.path()))


def _no_guess(node: Any, goal: Any) -> float:
    return 0


def _check_end(node: Any, name: str, graph: Any) -> None:
    try:
        hash(node)
    except TypeError:
        raise InvalidTypeError(
            f"the {name} must be hashable, such as a tuple, not {reprlib.repr(node)}"
        ) from None
    if is_networkx(graph) and node not in graph:
        raise InvalidValueError(f"the {name} {reprlib.repr(node)} is not a node of the graph")


def _raised_in_our_code(error: Exception) -> bool:
    """An error from within a user's function has to reach them as it is."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    in_ours = frame.f_globals.get("__name__", "").startswith("gamepath.")
    return in_ours and not isinstance(error, GamepathError)
