"""Reads each kind of graph as one function: from a node to its neighbours and their costs."""

import itertools
import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from math import inf
from typing import Any

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid import Grid

Edge = tuple[Any, float]
Edges = Callable[[Any], Iterable[Edge]]

_ONES = itertools.repeat(1)
_UNORDERED = (set, frozenset)


def is_networkx(graph: object) -> bool:
    """Told by its looks, so that we need not import networkx."""
    return hasattr(graph, "is_multigraph") and hasattr(graph, "_adj")


def edges_of(graph: Any, weight: str) -> Edges:
    """The reader for a graph. `weight` names the attribute that holds networkx's costs."""
    if isinstance(graph, Grid):
        return graph._edges
    if is_networkx(graph):
        # networkx's own algorithms read `_adj` too: the public `adj` wraps each row in a view.
        reader = _multigraph_edges if graph.is_multigraph() else _networkx_edges
        return reader(graph._adj, weight)
    if callable(getattr(graph, "neighbors", None)):
        return _object_edges(graph.neighbors, getattr(graph, "cost", None))
    if isinstance(graph, Mapping):
        return _dict_edges(graph)
    raise InvalidTypeError(
        f"{reprlib.repr(graph)} is not a graph; the arguments are (start, goal, graph), where "
        "graph is a dict, a Grid, a networkx graph or an object with a neighbors(node) method"
    )


def passable(edges: Edges, order: int) -> Edges:
    """Without edges of infinite cost, for searches that heed no cost. `order` -1 reverses."""
    return lambda node: [edge for edge in edges(node) if edge[1] != inf][::order]


def check_cost(node: Any, neighbor: Any, cost: Any) -> None:
    """Raise unless an edge may cost this."""
    try:
        if cost >= 0:
            return
        kind: type[Exception] = InvalidValueError
    except TypeError:
        kind = InvalidTypeError
    raise kind(
        f"the edge from {node!r} to {neighbor!r} costs {reprlib.repr(cost)}; "
        "a cost must be a number, 0 or more"
    ) from None


def check_rows(graph: Any, start: Any, goal: Any) -> None:
    """Refuse a dict of lists of (neighbour, cost) pairs, in which every search would find None."""
    row = graph.get(start) if isinstance(graph, Mapping) else None
    match row[0] if isinstance(row, list | tuple) and row else None:
        case tuple((Hashable() as node, int() | float())) as pair:
            if pair != goal and pair not in graph and (node == goal or node in graph):
                raise InvalidTypeError(
                    f"{pair!r} among the neighbours of {start!r} is not a node; "
                    "give costs as a dict of dicts, such as {'a': {'b': 2}}"
                )


def _networkx_edges(rows: Mapping[Any, Any], weight: str) -> Edges:
    def edges(node: Any) -> Iterator[Edge]:
        for neighbor, attributes in rows[node].items():
            yield neighbor, attributes.get(weight, 1)

    return edges


def _multigraph_edges(rows: Mapping[Any, Any], weight: str) -> Edges:
    def edges(node: Any) -> Iterator[Edge]:
        for neighbor, parallels in rows[node].items():
            cheapest = inf
            for attributes in parallels.values():
                cost = attributes.get(weight, 1)
                check_cost(node, neighbor, cost)
                if cost < cheapest:
                    cheapest = cost
            yield neighbor, cheapest

    return edges


def _object_edges(neighbors: Callable[[Any], Any], cost: Any) -> Edges:
    def edges(node: Any) -> Iterator[Edge]:
        row = neighbors(node)
        for neighbor in _in_order(row) if type(row) in _UNORDERED else row:
            yield neighbor, cost(node, neighbor)

    if cost is None:
        return lambda node: _edges_in(neighbors(node))
    if not callable(cost):
        raise InvalidTypeError(f"a graph's cost must be a method (a, b), not {reprlib.repr(cost)}")
    return edges


def _dict_edges(rows: Mapping[Any, Any]) -> Edges:
    def edges(node: Any) -> Iterable[Edge]:
        row = rows.get(node, ())
        return row.items() if type(row) is dict else _edges_in(row)

    return edges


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
