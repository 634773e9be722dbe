"""The four textbook searches, each as one call."""

from collections.abc import Callable, Hashable
from typing import Any

from gamepath.errors import LimitError
from gamepath.graphs.checks import DEFAULT_WEIGHT, check_options
from gamepath.graphs.spaces import space_of
from gamepath.graphs.stepping import Search
from gamepath.grid import Grid
from gamepath.search.dict_state import DictState
from gamepath.search.loop import ALGORITHMS, ASTAR, DFS, DIJKSTRA, FOUND


class ExpansionLimitError(LimitError):
    """A search used up its `max_expansions`, so it is not known whether there is a path."""


def astar[Node: Hashable](
    start: Node,
    goal: Node,
    graph: Any,
    heuristic: Callable[[Node, Node], float] | None = None,
    *,
    max_expansions: int | None = None,
    weight: str = DEFAULT_WEIGHT,
) -> list[Node] | None:
    """The cheapest path, as the nodes from start to goal, or None if there is none.

    Args:
        start: Any hashable value is a node. On a `Grid`, it is a cell (x, y).
        goal: The node to reach.
        graph: A dict of lists of neighbours, a dict of dicts of costs, a `Grid`, a networkx
            graph, or an object with `neighbors(node)` and, if weighted, `cost(a, b)`.
        heuristic: A function (node, goal) that guesses the cost left. If it never guesses too
            high, the path is the cheapest. Left out, it is the tightest safe one on a `Grid`,
            and 0 on other graphs.
        max_expansions: Ends a search that could go on for ever.
        weight: The edge attribute that holds a networkx graph's costs.

    Raises:
        ExpansionLimitError: The search used up `max_expansions`.
        InvalidValueError: It met an edge whose cost is negative or NaN.

    >>> astar(0, 3, {0: [-1, 1], 1: [0, 2], 2: [1, 3]}, lambda node, goal: abs(goal - node))
    [0, 1, 2, 3]
    """
    return _find(start, goal, graph, "astar", heuristic, max_expansions, weight)


def dijkstra[Node: Hashable](
    start: Node,
    goal: Node,
    graph: Any,
    *,
    max_expansions: int | None = None,
    weight: str = DEFAULT_WEIGHT,
) -> list[Node] | None:
    """The cheapest path, or None, with no need of a heuristic. The arguments are `astar`'s.

    >>> dijkstra("a", "c", {"a": {"b": 1, "c": 5}, "b": {"c": 1}})
    ['a', 'b', 'c']
    """
    return _find(start, goal, graph, "dijkstra", None, max_expansions, weight)


def bfs[Node: Hashable](
    start: Node,
    goal: Node,
    graph: Any,
    *,
    max_expansions: int | None = None,
    weight: str = DEFAULT_WEIGHT,
) -> list[Node] | None:
    """The path of fewest steps, whatever they cost, or None. The arguments are `astar`'s.

    >>> bfs("a", "c", {"a": {"b": 1, "c": 5}, "b": {"c": 1}})
    ['a', 'c']
    """
    return _find(start, goal, graph, "bfs", None, max_expansions, weight)


def dfs[Node: Hashable](
    start: Node,
    goal: Node,
    graph: Any,
    *,
    max_expansions: int | None = None,
    weight: str = DEFAULT_WEIGHT,
) -> list[Node] | None:
    """The first path that a depth-first walk meets, or None. The arguments are `astar`'s.

    >>> dfs("a", "c", {"a": ["b", "c"], "b": ["c"]})
    ['a', 'b', 'c']
    """
    return _find(start, goal, graph, "dfs", None, max_expansions, weight)


def _find(
    start: Any, goal: Any, graph: Any, name: str, heuristic: Any, cap: int | None, weight: str
) -> list[Any] | None:
    budget, algorithm = check_options(graph, heuristic, weight, cap), ALGORITHMS[name]
    if cap is not None or (algorithm == DFS and not isinstance(graph, Grid)):
        search = Search(start, goal, graph, name, heuristic, max_expansions=cap, weight=weight)
        if search.run() == "gave_up":
            raise ExpansionLimitError(
                f"{name} gave up after {budget:,} expansions; there may yet be a path, "
                "which a higher max_expansions would find"
            )
        return search.path
    if isinstance(graph, Grid):
        path = graph.find_path(start, goal, name, heuristic)
        return None if path is None else list(path)
    # What a Search would do, less the upkeep of what it shows between steps.
    algorithm = DIJKSTRA if algorithm == ASTAR and heuristic is None else algorithm
    space = space_of(start, goal, graph, algorithm, heuristic, weight)
    state = DictState(start, algorithm == ASTAR)
    found = space.advance(state, algorithm, budget)[0] == FOUND
    return state.path() if found else None
