"""Grids drawn as text."""

import reprlib
import textwrap
from collections.abc import Mapping

import numpy as np

from gamepath._compile import Array
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid.checks import as_cost, check_size


def parse_text(text: str, costs: Mapping[str, float] | None) -> tuple[Array, Array]:
    """The walkable cells and the costs of a drawing in which '#' is a wall."""
    if not isinstance(text, str):
        raise InvalidTypeError(f"text must be a string, not {reprlib.repr(text)}")
    if not isinstance(costs, Mapping | None):
        raise InvalidTypeError(f"costs must map characters to costs, not {reprlib.repr(costs)}")
    rows = _rows(text)
    symbols = np.array(rows).view(np.uint32).reshape(len(rows), -1)
    cost = np.ones(symbols.shape)
    for symbol, value in (costs or {}).items():
        if not isinstance(symbol, str) or len(symbol) != 1:
            raise InvalidValueError(f"each key of costs must be one character, not {symbol!r}")
        cost[symbols == ord(symbol)] = as_cost(value)
    return symbols != ord("#"), cost


def _rows(text: str) -> list[str]:
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    if text.startswith("\n"):  # A triple-quoted block, indented like the code round it.
        text = textwrap.dedent(text)
    rows = text.strip("\n").split("\n")
    check_size(len(rows[0]), len(rows))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InvalidValueError(
                f"line {number} has {len(row)} cells but line 1 has {len(rows[0])}; "
                "all rows must be equally long"
            )
    return rows
