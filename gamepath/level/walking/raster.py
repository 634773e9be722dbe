"""Laying the lattice over a layout, and finding which of the level's cells lie under it."""

import math

import numpy as np

from gamepath._compile import allocating_kernel
from gamepath.level.areas import Index
from gamepath.level.checks import check_extent
from gamepath.level.layout import Floats, Ints, Layout
from gamepath.level.patches import nodes_in

# Squares across and along a hexagon. Small maps can afford to follow slanted edges closely.
_FINE, _COARSE = (16, 12), (8, 6)
_MOST_FINE_HEXAGONS = 5000
_CENTRE_AND_CORNERS = 0.5 + np.array([(0, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)]) * 0.499
_SQUARES_IN_A_STRIP = 1 << 16


class Raster:
    """A lattice over a layout. Place (x, y) on it is the point `origin + (x, y) @ axes`.

    A four-sided cell is cut into `parts` by `parts` squares. Hexagons are always cut into small
    squares, and a square that overlaps a blocked hexagon is blocked.

    Attributes:
        shape: The number of rows and of columns.
        is_grid: Whether the squares are the level's cells, one for one.
    """

    def __init__(self, layout: Layout, parts: int = 1) -> None:
        self.layout, cuts = layout, np.array([parts, parts])
        self.is_grid = layout.tiling == "square" and parts == 1
        if layout.tiling == "hexagonal":
            fine = layout.width * layout.height <= _MOST_FINE_HEXAGONS
            cuts = np.array(_FINE if fine else _COARSE)[:: 1 if layout.stagger_axis == "y" else -1]
        self.parts = int(cuts.min())
        steps = layout.basis
        if layout.tiling == "staggered":
            across, up = layout.outline.max(axis=0) * layout.mirror
            steps = np.array([(across, -up), (-across, -up)])
        self.axes: Floats = steps / cuts[:, None]
        self.inverse: Floats = np.linalg.inv(self.axes).astype(float)
        self.origin, self.shape = self._extent()
        # The pattern of cells under the squares repeats after two cells each way.
        rows, columns = np.indices(2 * cuts[::-1])
        samples = _CENTRE_AND_CORNERS[: None if layout.tiling == "hexagonal" else 1]
        self._pattern = self.cells_at(np.stack((columns, rows), axis=-1)[:, :, None] + samples)
        self._repeat = self.cells_at(np.diag(2 * cuts) + 0.5) - self._pattern[0, 0, 0]
        # Likewise the squares over the cells: those of the first four, and the step to the next.
        cells = np.indices((3, 3)).T
        places = (layout.centres(cells) - self.origin) @ self.inverse
        reach = np.abs(layout.outline @ self.inverse).max(axis=0) - 1e-6
        self._cell_bounds = np.concatenate([places - reach, places + reach], axis=-1)
        self._stride = np.array([places[0, 2], places[2, 0]]) - places[0, 0]

    @property
    def size(self) -> int:
        """The number of squares."""
        return self.shape[0] * self.shape[1]

    def cells_at(self, places: Floats) -> Ints:
        """The level's cells at places on the lattice. They may be off the map."""
        return self.layout.cells_at(places @ self.axes + self.origin)

    def cells_under(self, squares: Index) -> tuple[Index, Index, Index]:
        """For squares by number: the cells that each overlaps, and the cell under its centre.

        The first gives an array with a column for each square. The third result says which of
        those cells are on the map.
        """
        if self.is_grid:
            return (None, squares), squares, np.True_
        if isinstance(squares, slice):
            squares = np.arange(squares.start, squares.stop)
        width, height = self.layout.width, self.layout.height
        cells = _cells_under(self._pattern, self._repeat, self.shape[1], width, height, squares)
        return cells, cells[0], cells >= 0

    def patches_over(self, patches: Ints) -> Ints:
        """For each patch of cells, a patch of squares that holds all that overlap those cells."""
        if self.layout.tiling == "square":
            return patches * self.parts
        return _patches_over(self._cell_bounds, self._stride, self.shape, patches)

    def squares_in(self, patches: Ints | None = None) -> list[Index]:
        """The squares of some patches, or all, by number, in batches that take little memory."""
        if patches is None:
            starts = range(0, self.size, _SQUARES_IN_A_STRIP)
            return [slice(start, min(start + _SQUARES_IN_A_STRIP, self.size)) for start in starts]
        squares = nodes_in(patches, self.shape[1])
        starts = range(0, len(squares), _SQUARES_IN_A_STRIP)
        return [squares[start : start + _SQUARES_IN_A_STRIP] for start in starts]

    def _extent(self) -> tuple[Floats, tuple[int, int]]:
        layout = self.layout
        if layout.tiling == "square":
            corner = layout.first_centre - layout.basis.sum(axis=0) / 2
            return corner, (layout.height * self.parts, layout.width * self.parts)
        corner = layout.centres((0, 0)) + layout.outline[0]
        left, bottom, right, top = layout.bounds
        box = np.array([(left, bottom), (right, bottom), (left, top), (right, top)])
        places = ((box - corner) @ self.inverse).round(6)
        first = np.floor(places.min(axis=0))
        columns, rows = (np.ceil(places.max(axis=0)) - first).astype(int).tolist()
        what = f"this {layout.orientation} map is too large for bodies, which would walk on"
        check_extent(columns, rows, what, "use a smaller map, or level.grid.find_path")
        return corner + first @ self.axes, (rows, columns)


@allocating_kernel
def _cells_under(
    pattern: Ints, repeat: Ints, columns: int, width: int, height: int, squares: Ints
) -> Ints:
    """The numbers of the cells under squares, with -1 for those off the map."""
    period_y, period_x, samples, _ = pattern.shape
    cells = np.empty((samples, len(squares)), np.int64)
    across = down = column = row = 0
    for index in range(len(squares)):
        # Squares mostly come in rows, and a division takes longer than all the rest.
        if (
            index
            and squares[index] == squares[index - 1] + 1
            and (across * period_x + column + 1 < columns)
        ):
            across, column = (across + 1, 0) if column + 1 == period_x else (across, column + 1)
        else:
            y, x = divmod(squares[index], columns)
            (across, column), (down, row) = divmod(x, period_x), divmod(y, period_y)
        for sample in range(samples):
            x = pattern[row, column, sample, 0] + across * repeat[0, 0] + down * repeat[1, 0]
            y = pattern[row, column, sample, 1] + across * repeat[0, 1] + down * repeat[1, 1]
            cells[sample, index] = y * width + x if 0 <= x < width and 0 <= y < height else -1
    return cells


@allocating_kernel
def _patches_over(
    cell_bounds: Floats, stride: Floats, shape: tuple[int, int], patches: Ints
) -> Ints:
    over = np.empty((len(patches), 4), np.int64)
    for index in range(len(patches)):
        left, top = patches[index, 0], patches[index, 1]
        right, bottom = patches[index, 2] - 1, patches[index, 3] - 1
        for axis in range(2):
            low, high = math.inf, -math.inf
            # Shifted rows stick out, so the extremes are among the two outermost cells each way.
            for y in (top, min(top + 1, bottom), max(bottom - 1, top), bottom):
                for x in (left, min(left + 1, right), max(right - 1, left), right):
                    shift = x // 2 * stride[0, axis] + y // 2 * stride[1, axis]
                    low = min(low, cell_bounds[y % 2, x % 2, axis] + shift)
                    high = max(high, cell_bounds[y % 2, x % 2, axis + 2] + shift)
            over[index, axis] = min(max(math.floor(low), 0), shape[1 - axis])
            over[index, axis + 2] = min(max(math.ceil(high), 0), shape[1 - axis])
    return over
