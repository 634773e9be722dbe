"""Laying the lattice over a layout, and finding which of the level's cells lie under it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import LimitError
from gamepath.grid import MAX_CELLS, Grid
from gamepath.level.layout import Floats, Ints, Layout

Window = tuple[slice, slice]

# Lattice cells across and along a hexagon. Small maps can afford to follow slanted edges closely.
_FINE, _COARSE = (16, 12), (8, 6)
_MOST_FINE_HEXAGONS = 5000
_JUST_INSIDE = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)]) * 0.499
_PATCH = 64


@dataclass(frozen=True)
class Raster:
    """A lattice over a layout. Place (x, y) on it is the point `origin + (x, y) @ axes`.

    Four-sided cells are the lattice's own cells. Hexagons are cut into small squares, and a
    square that overlaps a blocked hexagon is blocked.
    """

    layout: Layout
    origin: Floats
    axes: Floats
    inverse: Floats
    shape: tuple[int, int]

    @classmethod
    def over(cls, layout: Layout) -> "Raster":
        if layout.tiling == "square":
            axes, corner = layout.basis, layout.first_centre - layout.basis.sum(axis=0) / 2
            return cls(layout, corner, axes, _inverted(axes), (layout.height, layout.width))
        if layout.tiling == "staggered":
            across, up = layout.outline.max(axis=0)
            axes = np.array([(across, -up), (-across, -up)])
        else:
            fine = layout.width * layout.height <= _MOST_FINE_HEXAGONS
            cuts = (_FINE if fine else _COARSE)[:: 1 if layout.stagger_axis == "y" else -1]
            axes = layout.basis / np.array(cuts)[:, None]
        corner, inverse = layout.centres((0, 0)) + layout.outline[0], _inverted(axes)
        left, bottom, right, top = layout.bounds
        box = np.array([(left, bottom), (right, bottom), (left, top), (right, top)])
        places = (box - corner) @ inverse
        first = np.floor(places.min(axis=0))
        columns, rows = (np.ceil(places.max(axis=0)) - first).astype(int).tolist()
        if rows * columns > MAX_CELLS:
            raise LimitError(
                f"this {layout.orientation} map is too large for bodies: they would walk on "
                f"{rows * columns:,} squares and the limit is {MAX_CELLS:,}; use a smaller map, "
                "or level.grid.find_path"
            )
        return cls(layout, corner + first @ axes, axes, inverse, (rows, columns))

    def read(self, grid: Grid, window: Window) -> tuple[NDArray[np.bool_], Floats]:
        """What is walkable, and what it costs, in a window of the lattice."""
        rows, columns = np.mgrid[window]
        centres = np.stack((columns, rows), axis=-1) + 0.5
        walkable, cost = self._sample(grid, centres)
        if self.layout.tiling == "hexagonal":
            for corner in _JUST_INSIDE:
                walkable &= self._sample(grid, centres + corner)[0]
        return walkable, cost

    def windows_over(self, cells: Ints) -> list[Window]:
        """Windows of the lattice that hold all of these cells of the level."""
        places = np.floor((self.layout.centres(cells) - self.origin) @ self.inverse).astype(int)
        x, y = map(math.ceil, np.abs(self.layout.outline @ self.inverse).max(axis=0) + 1)
        return windows_round(places, (x, y), (x, y), self.shape)

    def strips(self) -> list[Window]:
        """Windows that cover the lattice, small enough to read without much memory."""
        rows, columns = self.shape
        height = max(1, 2**16 // columns)
        return [np.s_[top : min(top + height, rows), 0:columns] for top in range(0, rows, height)]

    def _sample(self, grid: Grid, places: Floats) -> tuple[NDArray[np.bool_], Floats]:
        cells = self.layout.cells_at(places @ self.axes + self.origin)
        nearest = cells.clip(0, (grid.width - 1, grid.height - 1))
        x, y = nearest[..., 0], nearest[..., 1]
        return grid.walkable[y, x] & (cells == nearest).all(axis=-1), grid.cost[y, x]


def windows_round(
    cells: Ints, before: tuple[int, int], after: tuple[int, int], shape: tuple[int, ...]
) -> list[Window]:
    """Windows that hold all these cells, with a margin. Cells far apart get one each."""
    patches = cells[:, 0] // _PATCH + (cells[:, 1] // _PATCH << 32)
    order = patches.argsort()
    cells, starts = cells[order], np.unique(patches[order], return_index=True)[1]
    firsts = np.maximum(np.minimum.reduceat(cells, starts) - before, 0).tolist()
    ends = np.minimum(np.maximum.reduceat(cells, starts) + after + 1, shape[::-1]).tolist()
    return [np.s_[y0:y1, x0:x1] for (x0, y0), (x1, y1) in zip(firsts, ends, strict=True)]


def write_window(grid: Grid, window: Window, walkable: NDArray[np.bool_], cost: Floats) -> None:
    """Make a window of a grid hold these values, editing only the cells that differ."""
    changed = (grid.walkable[window] != walkable) | (grid.cost[window] != cost)
    if changed.any():
        cells = np.argwhere(changed)[:, ::-1] + (window[1].start, window[0].start)
        grid.edit(cells, walkable=walkable[changed], cost=cost[changed])


def _inverted(axes: Floats) -> Floats:
    return np.linalg.inv(axes).astype(float)
