"""Which part of the map a board shows, and so which cell each pixel belongs to."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamepath.level import Level

_LARGEST_CELL = 120
_SMALLEST_OUTLINED_CELL = 7
_MARGIN = 16  # Room for the discs that mark the start and the goal.

# The ways in which a pixel can show its cell.
PLAIN, STRIPE, EDGE = range(3)


@dataclass(frozen=True)
class Raster:
    """The cells in view, and for each pixel its place in a table of their colours.

    The table has the rows PLAIN, STRIPE and EDGE, a column for each cell, and a last column for
    what lies off the map.
    """

    nodes: NDArray[np.intp]  # The cells, numbered along the rows.
    pixels: NDArray[np.intp]
    ranks: NDArray[np.int32]  # By [y, x], a cell's column in the table; -1 if out of view.

    def find(self, cells: ArrayLike) -> NDArray[np.int32]:
        """The table's columns for those of the (n, 2) cells that are in view."""
        columns, rows = np.transpose(cells)
        ranks: NDArray[np.int32] = self.ranks[rows, columns]
        return ranks[ranks >= 0]


@dataclass(frozen=True)
class Camera:
    """A view of a level in a board of `size` pixels, with y down."""

    level: Level
    size: tuple[int, int]
    zoom: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)  # From the map's middle, as a share of its extent.

    def zoomed(self, factor: float, pixel: tuple[float, float]) -> Self:
        """Closer or farther, with what is under `pixel` staying there."""
        largest = _LARGEST_CELL / (self._fitting_scale * self._unscaled_room)
        closer = replace(self, zoom=max(1.0, min(self.zoom * factor, largest)))
        x, y = np.subtract(pixel, closer.to_pixels(self._to_points(pixel)))
        return closer.panned(x, y)

    def panned(self, right: float, down: float) -> Self:
        """With the map dragged by some pixels, as far as it stays in view."""
        extent = self._extent * self._scale
        slack = np.maximum(0, 0.5 - np.subtract(self.size, _MARGIN) / extent / 2)
        x, y = np.clip(self.shift + np.array([-right, down]) / extent, -slack, slack)
        return replace(self, shift=(x, y))

    def to_pixels(self, points: ArrayLike) -> NDArray[np.float64]:
        """Where points of the level appear."""
        return np.multiply(points, (self._scale, -self._scale)) + self._origin

    def centres(self, cells: ArrayLike) -> NDArray[np.float64]:
        """Where the centres of (n, 2) cells appear."""
        return self.to_pixels(self.level.layout.centres(np.asarray(cells)))

    def cells_under(self, pixels: ArrayLike) -> NDArray[np.intp]:
        """The cells under those of the (n, 2) pixels that are on the map."""
        cells, on_map = self._locate(pixels)
        return cells[on_map]

    @property
    def left(self) -> float:
        """The x at which the map begins."""
        return float(self.to_pixels(self.level.layout.bounds[:2])[0])

    @property
    def room(self) -> float:
        """The side, in pixels, of the largest upright square inside a cell."""
        return self._unscaled_room * self._scale

    @functools.cached_property
    def raster(self) -> Raster:
        """Worked out once for a view, so that a frame costs the same on a map of any size."""
        grid, (width, height) = self.level.grid, self.size
        x, y = np.meshgrid(np.arange(width), np.arange(height), sparse=True)
        cells, on_map = self._locate(np.stack(np.broadcast_arrays(x, y)).reshape(2, -1).T)
        columns, rows = cells.T
        off_map = grid.width * grid.height
        ids = np.where(on_map, rows * grid.width + columns, off_map).reshape(height, width)

        in_view = np.zeros(off_map + 1, dtype=bool)
        in_view[ids] = in_view[off_map] = True
        shown = np.flatnonzero(in_view)
        rank = np.full(off_map + 1, -1, dtype=np.int32)
        rank[shown] = np.arange(len(shown))

        pixels = rank[ids] + self._pixel_kinds(ids).astype(np.intp) * len(shown)
        return Raster(shown[:-1], pixels, rank[:-1].reshape(grid.height, grid.width))

    def _pixel_kinds(self, ids: NDArray[np.intp]) -> NDArray[np.uint8]:
        height, width = ids.shape
        period = 8 if self.room >= 16 else 4
        diagonals = np.add.outer(*(np.arange(side).astype(np.uint8) for side in (height, width)))
        kinds = np.where(diagonals & (period // 2), np.uint8(STRIPE), np.uint8(PLAIN))
        if self.room >= _SMALLEST_OUTLINED_CELL:
            kinds[:, :-1][ids[:, :-1] != ids[:, 1:]] = EDGE
            kinds[:-1][ids[:-1] != ids[1:]] = EDGE
        return kinds

    def _locate(self, pixels: ArrayLike) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        layout = self.level.layout
        cells = layout.cells_at(self._to_points(np.add(pixels, 0.5)))
        return cells, layout.has_cells(cells)

    def _to_points(self, pixels: ArrayLike) -> NDArray[np.float64]:
        return np.subtract(pixels, self._origin) / (self._scale, -self._scale)

    @functools.cached_property
    def _origin(self) -> NDArray[np.float64]:
        """The whole pixel at which the point (0, 0) appears."""
        middle = np.add(self.level.layout.bounds[:2], self._extent * np.add(self.shift, 0.5))
        return np.round(np.divide(self.size, 2) - middle * (self._scale, -self._scale))

    @functools.cached_property
    def _extent(self) -> NDArray[np.float64]:
        left, bottom, right, top = self.level.layout.bounds
        return np.array([right - left, top - bottom], dtype=float)

    @property
    def _fitting_scale(self) -> float:
        fitting = float(np.min(np.subtract(self.size, _MARGIN) / self._extent))
        return min(fitting, _LARGEST_CELL / self._unscaled_room)

    @functools.cached_property
    def _scale(self) -> float:
        """Pixels to a unit of the level: rounded, if that loses little, to make cells equal."""
        cell = float(np.ptp(self.level.layout.outline[:, 0]))
        pixels = self._fitting_scale * self.zoom * cell
        whole = math.floor(pixels + 1e-9)
        return (whole if whole >= 0.8 * pixels else pixels) / cell

    @functools.cached_property
    def _unscaled_room(self) -> float:
        corners = self.level.layout.outline
        edges = np.roll(corners, -1, axis=0) - corners
        reach = np.abs(corners[:, 0] * edges[:, 1] - corners[:, 1] * edges[:, 0])
        lengths = np.abs(edges).sum(axis=1)
        return 2 * float(np.min(reach[lengths > 0] / lengths[lengths > 0]))
