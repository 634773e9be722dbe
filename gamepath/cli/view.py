"""Where one kind of mover can go, as a grid to report on and to draw."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamepath.cli.maps import Cell
from gamepath.level import Level
from gamepath.level.layout import Ints
from gamepath.level.movers import WALKER, Mover
from gamepath.level.walking.lattice import POINT


class View:
    """The level's own grid or, where shapes or areas make that differ, the lattice of bodies.

    Attributes:
        grid: That grid. Its cells are called squares here.
        squares_in_a_cell: How many of them make one of the level's cells.
    """

    def __init__(self, level: Level, mover: Mover) -> None:
        self._level, layout = level, level.layout
        self._is_cells = mover is WALKER and (
            layout.tiling == "hexagonal" or level.ground.raster.parts == 1
        )
        self.grid, self.squares_in_a_cell = level.grid, 1.0
        if not self._is_cells:
            self.grid = level.ground.surface(mover, POINT).grid
            self.squares_in_a_cell = abs(np.linalg.det(layout.basis @ level.ground.raster.inverse))

    def squares_at(self, points: ArrayLike) -> Ints:
        """The squares under (n, 2) points, or the nearest on the grid's edge."""
        if self._is_cells:
            squares = self._level.layout.cells_at(points)
        else:
            raster = self._level.ground.raster
            squares = np.floor((np.asarray(points) - raster.origin) @ raster.inverse)
        return squares.clip(0, (self.grid.width - 1, self.grid.height - 1)).astype(np.int64)

    def regions_at(self, points: ArrayLike) -> NDArray[np.int32]:
        x, y = self.squares_at(points).T
        return np.asarray(self.grid.regions[y, x])

    def cell_of(self, square: Cell) -> Cell:
        """The level's cell under a square."""
        x, y = square
        return square if self._is_cells else self._level.ground.cell_under((x + 0.5, y + 0.5))
