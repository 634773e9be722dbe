"""A* with a heuristic written in Python: the same loop, uncompiled."""

import reprlib
from collections.abc import Callable
from itertools import pairwise
from math import isnan

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.grid.checks import Cell
from gamepath.grid.path import Path
from gamepath.grid.topology.links import GridLink
from gamepath.search.dict_state import TrackedState
from gamepath.search.loop import ASTAR, FOUND, UNLIMITED, advance

type Heuristic = Callable[[Cell, Cell], float]
type Steps = dict[Cell, tuple[float, GridLink | None]]
"""The cheapest step to each neighbour of a cell: its cost, and the link if it is one."""


class _GuidedSpace:
    def __init__(self, steps: Callable[[Cell], Steps], goal: Cell, heuristic: Heuristic) -> None:
        self.goal, self.is_goal = goal, goal.__eq__
        self._steps, self._heuristic = steps, heuristic

    def edges(self, cell: Cell) -> list[tuple[Cell, float]]:
        return [(neighbor, cost) for neighbor, (cost, _) in self._steps(cell).items()]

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


def find_with(
    steps: Callable[[Cell], Steps], start: Cell, goal: Cell, heuristic: Heuristic
) -> Path | None:
    """The path that A* finds with this heuristic."""
    state = TrackedState(start, newest_first=True)
    if advance(_GuidedSpace(steps, goal, heuristic), state, ASTAR, UNLIMITED)[0] != FOUND:
        return None
    cells = state.path()
    # An overestimate can end the search before a cheaper way to a parent is passed on.
    taken = [steps(a)[b] for a, b in pairwise(cells)]
    path = Path(np.array(cells, np.int32), sum((cost for cost, _ in taken), 0.0))
    path.links = tuple((k, link) for k, (_, link) in enumerate(taken) if link)
    return path
