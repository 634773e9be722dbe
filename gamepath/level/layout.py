"""Where each cell lies, in all five of Tiled's orientations."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamepath._compile import allocating_kernel, inline_kernel
from gamepath.errors import InvalidValueError, LimitError
from gamepath.grid.checks import check_choice, read_only
from gamepath.level.bodies import MAX_COORDINATE, Bounds, Point, as_point, as_size
from gamepath.level.checks import as_flag

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type CellFinder = tuple[float, ...]

ORIENTATIONS = ("orthogonal", "isometric", "oblique", "staggered", "hexagonal")

MIN_TILE_SIZE = 1e-3

_MOST_ALONG_A_SIDE = 2**40
# Rounding must not move a point on an edge out of the cell that the edge belongs to.
_ROUNDING = 1e-9
# Right, down, left and up, in the order of the codes of `Grid.one_way`.
_ONE_WAY_STEPS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


@dataclass(frozen=True)
class Layout:
    """The geometry of a level. Points are in pixels, with y up unless `y_down`.

    A cell's centre is `first_centre + (x, y) @ basis`, where every other row or column of a
    staggered or hexagonal map is half a cell further along.

    Attributes:
        orientation: "orthogonal", "isometric", "oblique", "staggered" or "hexagonal".
        width: The number of columns of cells.
        height: The number of rows of cells.
        tile_size: The width and height of a whole tile.
        offset: The point at the bottom left of the box round the map; with `y_down`, top left.
        subdivide: The number of cells along a tile's side.
        stagger_axis: "y" if every other row is shifted, "x" if every other column is.
        stagger_index: Whether the "odd" or the "even" ones are shifted.
        hex_side: The length of a hexagon's two sides that lie along the stagger axis.
        skew: How far right each row of oblique tiles is moved, and how far down each column.
        y_down: Whether y grows down the screen, as in pygame.
    """

    orientation: str
    width: int
    height: int
    tile_size: Point
    offset: Point = (0.0, 0.0)
    subdivide: int = 1
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    hex_side: float = 0.0
    skew: Point = (0.0, 0.0)
    y_down: bool = False

    def __post_init__(self) -> None:
        check_choice(self.orientation, ORIENTATIONS, "orientation")
        check_choice(self.stagger_axis, ("x", "y"), "stagger_axis")
        check_choice(self.stagger_index, ("odd", "even"), "stagger_index")
        vars(self).update(
            tile_size=as_size(self.tile_size, "tile_size"),
            offset=as_point(self.offset, "offset"),
            skew=as_point(self.skew, "skew"),
            y_down=as_flag(self.y_down, "y_down"),
        )
        for count in (self.width, self.height, self.subdivide):
            if not isinstance(count, Integral) or not 0 < count < _MOST_ALONG_A_SIDE:
                raise InvalidValueError("width, height and subdivide must be whole and above 0")
        longest = self.tile_size[self.stagger_axis == "y"] if self.tiling == "hexagonal" else 0
        if not isinstance(self.hex_side, Real) or not 0 <= self.hex_side <= longest:
            raise InvalidValueError(f"hex_side must be from 0 to {longest:g} for these tiles")
        self._check_extent()
        if math.isclose(math.prod(self.skew), math.prod(self.tile_size)):
            raise InvalidValueError("this skew flattens every tile into a line")

    @property
    def tiling(self) -> str:
        """The `Grid.tiling` that goes with this layout."""
        return self.orientation if self.orientation in ("staggered", "hexagonal") else "square"

    @property
    def mirror(self) -> tuple[int, int]:
        """Internal: multiply a step whose y is up by this to get the step in this layout."""
        return 1, -1 if self.y_down else 1

    @cached_property
    def pitch(self) -> float:
        """Internal: the mean number of pixels between the centres of cells that share an edge."""
        steps = self.outline + np.roll(self.outline, 1, axis=0)
        return float(np.hypot(*steps.T).mean())

    @cached_property
    def cell_finder(self) -> CellFinder:
        """Internal: the numbers that `cell_at` needs."""
        axis = -1 if self.tiling == "square" else int(self.stagger_axis == "y")
        length = self.tile_size[axis]
        slant = 2 * (length - self.hex_side) / (length + self.hex_side)
        row_rounding = 0.5 + (_ROUNDING if self.y_down else -_ROUNDING)
        parity = self.stagger_index == "even"
        numbers = *self.first_centre, *self._inverse.flat, row_rounding, axis, parity, slant
        return tuple(map(float, numbers))

    @cached_property
    def basis(self) -> Floats:
        """A (2, 2) array: the step in pixels to the next column, and that to the next row."""
        width, height = self.tile_size
        if self.orientation == "isometric":
            steps = [(width / 2, -height / 2), (-width / 2, -height / 2)]
        elif self.tiling == "square":
            steps = [(width, -self.skew[1]), (self.skew[0], -height)]
        elif self.stagger_axis == "y":
            steps = [(width, 0), (0, -(height + self.hex_side) / 2)]
        else:
            steps = [((width + self.hex_side) / 2, 0), (0, -height)]
        return read_only(np.array(steps, float) * self.mirror / self.subdivide)

    @cached_property
    def outline(self) -> Floats:
        """The (k, 2) corners of a cell round its centre, anticlockwise on the screen."""
        if self.tiling == "square":
            return read_only(np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) @ self.basis / 2)
        across, along = self.tile_size[:: 1 if self.stagger_axis == "y" else -1]
        side = self.hex_side
        half = [(0, -along), (across, -side), (across, side)][: 3 if side else 2]
        corners = np.array(half + [(-x, -y) for x, y in half]) / (2 * self.subdivide)
        return read_only(
            (corners if self.stagger_axis == "y" else corners[::-1, ::-1]) * self.mirror
        )

    @cached_property
    def bounds(self) -> Bounds:
        """The least x and y of the box round the map, then the greatest."""
        right, top = (self.offset + np.ptp(self._extent, axis=0)).tolist()
        return *self.offset, right, top

    @cached_property
    def first_centre(self) -> Floats:
        """The centre of cell (0, 0), were it not shifted by staggering."""
        return read_only(self.offset - self._extent[0])

    def centres(self, cells: ArrayLike) -> Floats:
        """The centres of an (n, 2) array of cells, as points."""
        return self.staggered(cells) @ self.basis + self.first_centre

    def centre(self, column: int, row: int) -> Point:
        """The centre of one cell."""
        first_x, first_y, a, b, c, d = self._centre_finder
        x, y = (column, row) if self.tiling == "square" else self.staggered((column, row)).tolist()
        return x * a + y * c + first_x, x * b + y * d + first_y

    def has_cells(self, cells: Ints) -> NDArray[np.bool_]:
        """Which of an (n, 2) array of cells are on the map."""
        x, y = cells[..., 0], cells[..., 1]
        return np.asarray((x >= 0) & (x < self.width) & (y >= 0) & (y < self.height))

    def one_way_steps(self, codes: NDArray[np.uint8]) -> Floats:
        """Internal: for each of some codes of `Grid.one_way`, a step of one cell that way."""
        steps = _ONE_WAY_STEPS[codes - 1] @ self.basis
        return np.asarray(steps * self.pitch / np.hypot(*steps.T)[:, None])

    def cells_at(self, points: ArrayLike) -> Ints:
        """The cells under an (n, 2) array of finite points. They may be off the map.

        On an orthogonal map a cell has the edges with the least x and y, so (0, 0) is on the map.
        """
        places = np.array(points, float, order="C")
        return _cells_at(self.cell_finder, places.reshape(-1, 2)).reshape(places.shape)

    def in_cells(self, points: ArrayLike) -> Floats:
        """Points in units of `basis`: a cell's centre comes out as `staggered(cell)`."""
        places: Floats = (np.asarray(points, float) - self.first_centre) @ self._inverse
        return places

    def staggered(self, cells: ArrayLike) -> Floats:
        """Cells as floats, with a half added along each shifted row or column."""
        places = np.array(cells, float)
        if self.tiling != "square":
            axis = int(self.stagger_axis == "y")
            places[..., 1 - axis] += self._shift(places[..., axis])
        return places

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({f.name: state.get(f.name, f.default) for f in fields(self)})

    def _check_extent(self) -> None:
        if min(self.tile_size) < MIN_TILE_SIZE:
            raise LimitError(f"a tile must be at least {MIN_TILE_SIZE} px, not {self.tile_size}")
        lengths = (*self.tile_size, *self.offset, *self.skew)
        if max(map(abs, lengths)) > MAX_COORDINATE or max(self.bounds) > MAX_COORDINATE:
            raise LimitError(f"a level must lie within {MAX_COORDINATE:g} px of the point (0, 0)")

    def _shift(self, lines: Floats) -> Floats:
        return (lines + (self.stagger_index == "even")) % 2 / 2

    @cached_property
    def _centre_finder(self) -> list[float]:
        return [*self.first_centre.tolist(), *self.basis.ravel().tolist()]

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self.basis).astype(float)

    @cached_property
    def _extent(self) -> Floats:
        """The lowest and the highest corner of the map, from `first_centre`."""
        columns = {0, min(1, self.width - 1), max(self.width - 2, 0), self.width - 1}
        rows = {0, min(1, self.height - 1), max(self.height - 2, 0), self.height - 1}
        centres = self.staggered([(x, y) for x in columns for y in rows]) @ self.basis
        reach = self.outline.max(axis=0)
        return np.array([centres.min(axis=0) - reach, centres.max(axis=0) + reach])


@inline_kernel
def cell_at(finder: CellFinder, x: float, y: float) -> tuple[int, int]:
    """The cell under a point that is within MAX_COORDINATE. It may be off the map."""
    first_x, first_y, a, b, c, d, row_rounding, axis, parity, slant = finder
    x, y = x - first_x, y - first_y
    x, y = x * a + y * c, x * b + y * d
    if axis < 0:
        return math.floor(x + 0.5 + _ROUNDING), math.floor(y + row_rounding)
    across, along = (x, y) if axis else (y, x)
    least, best = math.inf, (0, 0)
    for line in range(math.floor(along), math.floor(along) + 2):
        shifted = across - (line + parity) % 2 / 2
        nearest = math.floor(shifted + 0.5)
        # This distance ties along the slanted edges of the cells.
        gap = abs(along - line) + abs(shifted - nearest) * slant
        if gap <= least:
            least, best = gap, ((nearest, line) if axis else (line, nearest))
    return best


@allocating_kernel
def _cells_at(finder: CellFinder, points: Floats) -> Ints:
    cells, far = np.empty(points.shape, np.int64), 2 * MAX_COORDINATE
    for index in range(len(points)):
        x, y = min(max(points[index, 0], -far), far), min(max(points[index, 1], -far), far)
        cells[index, 0], cells[index, 1] = cell_at(finder, x, y)
    return cells
