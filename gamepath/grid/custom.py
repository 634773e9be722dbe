"""A* with a heuristic written in Python: the same loop, uncompiled."""

import reprlib
from collections.abc import Callable
from math import isnan
from typing import TYPE_CHECKING

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid.checks import Cell
from gamepath.grid.path import Path
from gamepath.grid.searcher import UNLIMITED
from gamepath.search.dict_state import TrackedState
from gamepath.search.loop import ASTAR, FOUND, advance

if TYPE_CHECKING:
    from gamepath.grid.grid import Grid

Heuristic = Callable[[Cell, Cell], float]


class _GuidedSpace:
    def __init__(self, grid: "Grid", goal: Cell, heuristic: Heuristic) -> None:
        self.edges, self.is_goal = grid._edges, goal.__eq__
        self.goal, self._heuristic = goal, heuristic

    def estimate(self, cell: Cell, goal: Cell) -> float:
        guess = self._heuristic(cell, goal)
        try:
            if not isnan(guess):
                return guess
        except TypeError:
            raise InvalidTypeError(
                f"the heuristic must return a number, but gave {reprlib.repr(guess)} for {cell}"
            ) from None
        raise InvalidValueError(f"the heuristic gave NaN for {cell}")


def find_with(grid: "Grid", start: Cell, goal: Cell, heuristic: Heuristic) -> Path | None:
    """The path that A* finds with this heuristic."""
    state = TrackedState(start, newest_first=True)
    if advance(_GuidedSpace(grid, goal, heuristic), state, ASTAR, UNLIMITED)[0] != FOUND:
        return None
    cells = state.path_to(goal)
    # An overestimate can end the search before a cheaper way to a parent is passed on.
    return Path(np.array(cells, np.int32), sum(map(grid.step_cost, cells, cells[1:]), 0.0))
