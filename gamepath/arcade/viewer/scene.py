"""A map to search, and the two cells to search between."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import InvalidValueError
from gamepath.grid import Grid
from gamepath.grid.checks import Cell
from gamepath.level import Level


class Scene(NamedTuple):
    """Both ends are cells of floor."""

    level: Level
    title: str
    start: Cell
    goal: Cell


def scene_of(
    level: Level, title: str, start: Cell | None = None, goal: Cell | None = None
) -> Scene:
    """An end that is not given is put far from the other."""
    grid = level.grid
    for name, cell in (("start", start), ("goal", goal)):
        if cell is not None and not grid.walkable.take(grid.node_of(cell, f"the {name}")):
            raise InvalidValueError(f"the {name} {cell} is in a wall; choose a cell of floor")
    if start is None:
        start = _first_of_largest_region(grid) if goal is None else _farthest(grid, goal)
    return Scene(level, title, start, goal or _farthest(grid, start))


def _first_of_largest_region(grid: Grid) -> Cell:
    if not grid.walkable.any():
        raise InvalidValueError("every cell of this map is a wall, so there is nothing to search")
    largest = np.bincount(grid.regions[grid.walkable]).argmax()
    return _cell_of_greatest(grid.regions == largest)


def _farthest(grid: Grid, cell: Cell) -> Cell:
    x, y = cell
    rows, columns = np.ogrid[-y : grid.height - y, -x : grid.width - x]
    return _cell_of_greatest((rows**2 + columns**2 + 1) * (grid.regions == grid.regions[y, x]))


def _cell_of_greatest(values: NDArray[np.generic]) -> Cell:
    y, x = divmod(int(values.argmax()), values.shape[1])
    return x, y
