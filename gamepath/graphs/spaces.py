"""Each kind of graph as the search loop sees it."""

import itertools
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from gamepath.errors import InvalidTypeError
from gamepath.graphs import checks
from gamepath.grid import Grid
from gamepath.search.dict_state import DictState
from gamepath.search.loop import BAD_STEP, DFS, advance

type Edge = tuple[Any, float]
type Heuristic = Callable[[Any, Any], float]

_ONES = itertools.repeat(1.0)
_UNORDERED = frozenset((set, frozenset))


class GraphSpace:
    """A `Space` with one goal. `price` and `weight` are the loop's options of those names."""

    def __init__(
        self, graph: Any, goal: Any, estimate: Any, price: Any = None, weight: str | None = None
    ) -> None:
        self.graph, self.goal, self.estimate = graph, goal, estimate
        self.price, self.weight = price, weight
        self.is_goal = {goal}.__contains__  # It is quicker than a method that compares.

    def edges(self, node: Any) -> Iterable[Any]:
        """As they are in a dict of lists, or of dicts of costs."""
        row = self.graph.get(node, ())
        return row.items() if type(row) is dict else _edges_in(row)

    def priced_edges(self, node: Any) -> Iterable[Edge]:
        """Each neighbour with its cost, whatever the form of `edges`."""
        edges = self.edges(node)
        if self.price is not None:
            return [(neighbor, self.price(node, neighbor)) for neighbor in edges]
        if self.weight is not None:
            return [(neighbor, edge.get(self.weight, 1.0)) for neighbor, edge in edges]
        return edges

    def advance(self, state: DictState, algorithm: int, budget: int) -> tuple[int, int]:
        """Run the loop, and explain what it trips over."""
        try:
            outcome = advance(self, state, algorithm, budget, self.price, self.weight)  # type: ignore[arg-type]
        except TypeError as error:
            if checks.is_unexplained(error):
                checks.blame(state.last, self.priced_edges, error)
            raise
        if outcome[0] == BAD_STEP:
            checks.blame(state.last, self.priced_edges, "an edge had a negative or NaN cost")
        return outcome


class _GridSpace(GraphSpace):
    def edges(self, node: Any) -> Iterable[Edge]:
        return self.graph.edges(node)  # type: ignore[no-any-return]


class _UnweightedSpace(GraphSpace):
    def edges(self, node: Any) -> Iterable[Edge]:
        return _edges_in(self.graph.neighbors(node))


class _WeightedSpace(GraphSpace):
    def edges(self, node: Any) -> Iterable[Any]:
        row = self.graph.neighbors(node)
        return _in_order(row) if type(row) in _UNORDERED else row


class _NetworkxSpace(GraphSpace):
    def edges(self, node: Any) -> Iterable[Any]:
        return self.graph[node].items()  # type: ignore[no-any-return]


class _MultigraphSpace(GraphSpace):
    def edges(self, node: Any) -> Iterator[Any]:
        for neighbor, parallels in self.graph[node].items():
            for attributes in parallels.values():
                yield neighbor, attributes


class _DepthFirstSpace(GraphSpace):
    """Wraps another: the loop goes down the last edge first, and a textbook DFS down the first."""

    def edges(self, node: Any) -> list[Edge]:
        return list(self.graph.priced_edges(node))[::-1]


def space_of(
    start: Any, goal: Any, graph: Any, algorithm: int, heuristic: Heuristic | None, weight: str
) -> GraphSpace:
    """The space in which to search a graph. Raises unless the ends can be nodes of it."""
    if not (hasattr(graph, "neighbors") or isinstance(graph, (dict, Mapping))):
        raise InvalidTypeError(
            f"{reprlib.repr(graph)} is not a graph; the arguments are (start, goal, graph), where "
            "graph is a dict, a Grid, a networkx graph or an object with a neighbors(node) method"
        )
    checks.check_hashable((start, goal))
    space = _plain_space(start, goal, graph, heuristic, weight)
    return _DepthFirstSpace(space, goal, None) if algorithm == DFS else space


def _plain_space(start: Any, goal: Any, graph: Any, heuristic: Any, weight: str) -> GraphSpace:
    if not hasattr(graph, "neighbors"):
        checks.check_not_pairs(start, goal, graph)
        return GraphSpace(graph, goal, heuristic)
    if checks.is_networkx(graph):
        rows = graph._adj  # As in networkx's own searches: `adj` wraps each row in a slow view.
        checks.check_in_networkx(start, goal, rows)
        kind = _MultigraphSpace if graph.is_multigraph() else _NetworkxSpace
        return kind(rows, goal, heuristic, None, weight)
    if isinstance(graph, Grid):
        return _GridSpace(graph, goal, heuristic)
    price = getattr(graph, "cost", None)
    if price is None:
        return _UnweightedSpace(graph, goal, heuristic)
    if not callable(price):
        raise InvalidTypeError(f"a graph's cost must be a method (a, b), not {reprlib.repr(price)}")
    return _WeightedSpace(graph, goal, heuristic, price)


def _edges_in(row: Any) -> Iterable[Edge]:
    """The edges in a collection of neighbours, or in a mapping of them to costs."""
    if hasattr(row, "items"):
        return row.items()  # type: ignore[no-any-return]
    return zip(_in_order(row) if type(row) in _UNORDERED else row, _ONES)  # noqa: B905


def _in_order(nodes: set[Any]) -> list[Any]:
    """A set of strings has a new order in each process, and ties must not follow that."""
    try:
        return sorted(nodes)
    except TypeError:
        return sorted(nodes, key=repr)
