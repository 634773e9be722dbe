"""The less usual queries: a chosen algorithm or heuristic, or a partial path."""

import reprlib
from typing import TYPE_CHECKING

from gamepath.errors import InvalidTypeError
from gamepath.grid.checks import check_choice
from gamepath.grid.custom import Heuristic, find_with
from gamepath.grid.path import Path
from gamepath.grid.searcher import AUTO, UNLIMITED
from gamepath.grid.spaces import COMPILED_HEURISTICS, TIGHTEST
from gamepath.search.loop import ALGORITHMS, ASTAR

if TYPE_CHECKING:
    from gamepath.grid.grid import Grid

_ALGORITHMS = {"auto": AUTO, **ALGORITHMS}


def find(
    grid: "Grid", start: int, goal: int, algorithm: str, heuristic: Heuristic | None, partial: bool
) -> Path | None:
    """`Grid.find_path` with any options."""
    check_choice(algorithm, _ALGORITHMS, "algorithm")
    if heuristic is not None and not callable(heuristic):
        raise InvalidTypeError(
            "heuristic must be a function of two cells, such as gamepath.octile_distance, "
            f"not {reprlib.repr(heuristic)}"
        )
    code = _ALGORITHMS[algorithm]
    if heuristic is not None:
        code = min(code, ASTAR)
    if grid._engine.joins(start, goal):
        return _find_joined(grid, start, goal, code, heuristic)
    path = grid._engine.find_partial(start, goal) if partial else None
    if path is not None and code != AUTO:
        path = _find_joined(grid, start, grid._node(path.cells[-1], "goal"), code, heuristic)
    if path is not None:
        path.complete = False
    return path


def _find_joined(
    grid: "Grid", start: int, goal: int, algorithm: int, heuristic: Heuristic | None
) -> Path | None:
    if algorithm == AUTO:
        return grid._engine.find(start, goal)
    compiled = [code for known, code in COMPILED_HEURISTICS.items() if known is heuristic]
    if heuristic is not None and algorithm == ASTAR and not compiled:
        return find_with(grid, grid._cell(start), grid._cell(goal), heuristic)
    estimate = compiled[0] if compiled else TIGHTEST
    return Path(*grid._engine.searcher.run(start, goal, algorithm, estimate, UNLIMITED)[2:])
