"""Checks the options that `Search` and the one-shot functions share."""

import reprlib
from typing import Any

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.graphs.edges import is_networkx
from gamepath.grid.checks import as_count
from gamepath.grid.searcher import UNLIMITED

DEFAULT_WEIGHT = "weight"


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
