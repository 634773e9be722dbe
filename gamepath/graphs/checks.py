"""Checks of what `Search` and the one-shot functions are given."""

import reprlib
import traceback
from collections.abc import Hashable
from typing import Any, NoReturn

from gamepath.errors import GamepathError, InvalidTypeError, InvalidValueError
from gamepath.grid.checks import as_count
from gamepath.search.loop import UNLIMITED

DEFAULT_WEIGHT = "weight"


def is_networkx(graph: object) -> bool:
    """Told by its looks, so that we need not import networkx."""
    return hasattr(graph, "is_multigraph") and hasattr(graph, "_adj")


def check_options(graph: Any, heuristic: Any, weight: Any, max_expansions: Any) -> int:
    """Raise unless all are sound. Return the most expansions allowed."""
    if heuristic is not None and not callable(heuristic):
        raise InvalidTypeError(
            "the heuristic must be a function (node, goal), such as gamepath.manhattan_distance, "
            f"not {reprlib.repr(heuristic)}"
        )
    if not isinstance(weight, str):
        raise InvalidTypeError(f"weight must name an edge attribute, not {reprlib.repr(weight)}")
    if weight != DEFAULT_WEIGHT and not is_networkx(graph):
        raise InvalidValueError("weight names an edge attribute, which only networkx graphs have")
    return UNLIMITED if max_expansions is None else as_count(max_expansions, "max_expansions")


def check_hashable(node: Any) -> None:
    """Raise unless this can be a node, or is a tuple of nodes."""
    try:
        hash(node)
    except TypeError as error:
        raise InvalidTypeError(
            f"a node must be hashable, as a tuple is ({error}); "
            "the arguments are (start, goal, graph)"
        ) from None


def check_in_networkx(start: Any, goal: Any, rows: Any) -> None:
    """Raise unless both are nodes of the graph."""
    if start not in rows or goal not in rows:
        name, node = ("goal", goal) if start in rows else ("start", start)
        raise InvalidValueError(f"the {name} {reprlib.repr(node)} is not a node of the graph")


def check_not_pairs(start: Any, goal: Any, graph: Any) -> None:
    """Refuse a dict of lists of (neighbour, cost), in which every search would find no path."""
    match graph.get(start):
        case [tuple((Hashable() as node, int() | float())) as pair, *_]:
            if pair != goal and pair not in graph and (node == goal or node in graph):
                raise InvalidTypeError(
                    f"{pair!r} among the neighbours of {start!r} is not a node; "
                    "give costs as a dict of dicts, such as {'a': {'b': 2}}"
                )


def is_unexplained(error: Exception) -> bool:
    """Whether our own code tripped. An error within a user's function must reach them as it is."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    in_ours = frame.f_globals.get("__name__", "").startswith("gamepath.")
    return in_ours and not isinstance(error, GamepathError)


def blame(node: Any, read_edges: Any, symptom: object) -> NoReturn:
    """Say what is wrong at the node where the loop stopped. Checking each would be too slow."""
    try:
        edges = list(read_edges(node))
        hash(tuple(neighbor for neighbor, _ in edges))
    except TypeError as error:
        raise InvalidTypeError(
            f"cannot read the edges of {node!r} ({error}); its neighbours must be a collection "
            "of hashable nodes, such as a list of tuples"
        ) from None
    for neighbor, cost in edges:
        _check_cost(node, neighbor, cost)
    raise InvalidTypeError(
        f"cannot expand {node!r} ({symptom}); costs must be numbers, and the heuristic a "
        "function (node, goal) that returns one"
    ) from None


def _check_cost(node: Any, neighbor: Any, cost: Any) -> None:
    try:
        if cost >= 0:
            return
        kind: type[Exception] = InvalidValueError
    except TypeError, ValueError:
        kind = InvalidTypeError
    raise kind(
        f"the edge from {node!r} to {neighbor!r} costs {reprlib.repr(cost)}; "
        "a cost must be a number, 0 or more"
    ) from None
