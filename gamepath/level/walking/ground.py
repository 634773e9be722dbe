"""A level as bodies meet it, kept in step with the level's edits."""

from collections import deque
from numbers import Real
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from gamepath.errors import InvalidValueError
from gamepath.grid import Grid
from gamepath.level.bodies import Point, as_point
from gamepath.level.layout import Floats, Layout
from gamepath.level.walking.clearance import Clearance
from gamepath.level.walking.lattice import (
    SPECK,
    Box,
    Lattice,
    Pair,
    box_round,
    clamp,
    span,
    to_cells,
)
from gamepath.level.walking.raster import Raster, write_window

_KEPT_CLEARANCES = 8
# No lattice is this wide, and within it a float still tells TOUCH from nothing.
_FAR = 2.0**25


class Ground:
    """The lattice of a level: its cells, how they lie, and the nodes for each size of body.

    Attributes:
        grid: The lattice's cells. On a map of four-sided cells in rows, the level's own grid.
        lattice: The same for compiled code, as of the last `refresh`.
    """

    def __init__(self, source: Grid, layout: Layout) -> None:
        self.raster = raster = Raster.over(layout)
        self._source, self.version = source, source.version
        self._clearances = WeakValueDictionary[tuple[int, int, str], Clearance]()
        self._latest = deque[Clearance](maxlen=_KEPT_CLEARANCES)  # Kept even while not in use.
        self.grid = source if layout.tiling == "square" else self._rasterised()
        x, y = raster.origin.tolist()
        self.lattice = Lattice(
            walkable=self.grid.walkable,
            cost=self._uneven_cost(),
            flat_cost=self.grid.lowest_cost,
            origin=(x, y),
            axes=tuple(raster.axes.ravel().tolist()),
            inverse=tuple(raster.inverse.ravel().tolist()),
            four_way=self.grid.diagonal == "never",
            squeezes=self.grid.diagonal == "always",
        )

    def refresh(self) -> None:
        """Take up the edits made to the level since the last call."""
        source, raster, version = self._source, self.raster, self._source.version
        if self.version == version:
            return
        if self.grid is not source:
            edits = source.edits_since(self.version)
            for window in raster.strips() if edits is None else raster.windows_over(edits[:, :2]):
                write_window(self.grid, window, *raster.read(source, window))
        self.lattice = self.lattice._replace(
            cost=self._uneven_cost(), flat_cost=self.grid.lowest_cost
        )
        self.version = version

    def clearance(self, box: Box) -> Clearance:
        """The nodes for a body, up to date."""
        diagonal = self.grid.diagonal
        is_point = max(box) <= SPECK
        if diagonal == "one_free" or (diagonal == "always" and not is_point):
            diagonal = "both_free"  # A body cannot cut a corner.
        key = span(box.half_x), span(box.half_y), diagonal
        clearance = self._clearances.get(key)
        if clearance is None:
            clearance = self._clearances[key] = Clearance(self.grid, *key)
            self._latest.append(clearance)
        clearance.refresh()
        return clearance

    def box(self, size: Point) -> Box:
        """The box of a body of this size: never less than a point, nor absurdly large."""
        half_x, half_y = box_round(self.lattice, size[0] / 2, size[1] / 2)
        return Box(clamp(half_x, SPECK, _FAR), clamp(half_y, SPECK, _FAR))

    def place(self, point: Point) -> Pair:
        """A point of the world as a place on the lattice."""
        x, y = self.lattice.origin
        return self.step((point[0] - x, point[1] - y))

    def step(self, pixels: Point) -> Pair:
        """A step in the world as a step on the lattice, cut short if it goes far off any map."""
        dx, dy = clamp(pixels[0], -1e100, 1e100), clamp(pixels[1], -1e100, 1e100)
        x, y = to_cells(self.lattice, dx, dy)
        return clamp(x, -_FAR, _FAR), clamp(y, -_FAR, _FAR)

    def points(self, places: Floats | Pair) -> Floats:
        """Places on the lattice as points of the world."""
        return places @ self.raster.axes + self.raster.origin

    def cell_under(self, place: Pair) -> tuple[int, int]:
        """The level's cell at a place. It may be off the map."""
        x, y = self.raster.layout.cells_at(self.points(place)).tolist()
        return x, y

    def _rasterised(self) -> Grid:
        strips = [self.raster.read(self._source, window) for window in self.raster.strips()]
        walkable, cost = map(np.concatenate, zip(*strips, strict=True))
        hexagonal = self._source.tiling == "hexagonal"
        return Grid(walkable, cost, "both_free" if hexagonal else self._source.diagonal)

    def _uneven_cost(self) -> Floats:
        return self.grid.cost[: 0 if self.grid.lowest_cost == self.grid.highest_cost else None]


def as_body_size(size: Any) -> Point:
    """A (width, height) of 0 or more, from one number or a pair."""
    width, height = as_point((size, size) if isinstance(size, Real) else size, "size")
    if min(width, height) < 0:
        raise InvalidValueError(f"size must be 0 or more, not {size!r}")
    return width, height
