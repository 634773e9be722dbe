"""A grid placed in a game's world."""

import reprlib
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError, OffMapError
from gamepath.grid import Grid
from gamepath.grid.checks import as_node
from gamepath.level.blockers import Blockers
from gamepath.level.bodies import Point, as_point, as_size, hit_box_outline
from gamepath.level.cover import cells_of, cover_each, joined
from gamepath.level.layout import MAX_COORDINATE, Ints, Layout
from gamepath.level.objects import MapObject, Shape
from gamepath.level.walking import routes
from gamepath.level.walking.gaps import Gap, narrow_gaps
from gamepath.level.walking.ground import Ground, as_body_size
from gamepath.level.walking.routes import Route


class Level:
    """A grid placed in a game's world. It speaks points: arcade's pixels, with y up.

    `load_map` makes one from a file.

    Args:
        grid: The cells. The level uses this very grid, and sees edits to it.
        tile_size: The size of a cell in pixels, as a number or (width, height). A `Layout`
            gives any other geometry.
        offset: The point at the bottom left corner of the map.

    Attributes:
        grid: The cells.
        layout: Where each cell lies.
        objects: The objects of the map, bottom layer first.
        origin: Tiled's tile coordinates of cell (0, 0). Only infinite maps have other than (0, 0).

    >>> level = Level(Grid.from_text("..#\\n..."), tile_size=32)
    >>> level.to_point((2, 0)), level.to_cell((5, 5))
    ((80.0, 48.0), (0, 1))
    """

    def __init__(
        self, grid: Grid, tile_size: float | Point | Layout = 32, *, offset: Point = (0, 0)
    ) -> None:
        if not isinstance(grid, Grid):
            raise InvalidTypeError(
                f"a Level is made from a Grid, not {reprlib.repr(grid)}; load_map reads a file"
            )
        self.grid = grid
        self.layout = _layout_of(grid, tile_size, as_point(offset, "offset"))
        self.objects: list[MapObject] = []
        self.origin = (0, 0)
        self._blockers = Blockers(grid)
        self._cached_ground: Ground | None = None

    def __repr__(self) -> str:
        return (
            f"<Level: {self.grid.width}x{self.grid.height} {self.layout.orientation} cells, "
            f"{len(self.objects)} objects>"
        )

    def to_cell(self, point: Any) -> tuple[int, int]:
        """The cell under a point, or under anything with a `.position`.

        Raises:
            OffMapError: The point is not on the map.
        """
        point = as_point(point, "point")
        cell = self._cell_under(point)
        if cell is None:
            left, bottom, right, top = self.layout.bounds
            raise OffMapError(
                f"point ({point[0]:g}, {point[1]:g}) is on no cell of the map, which spans "
                f"({left:g}, {bottom:g}) to ({right:g}, {top:g})"
            )
        return cell

    def to_point(self, cell: Any) -> Point:
        """The centre of a cell.

        Raises:
            OffMapError: The cell is not on the map.
        """
        width = self.layout.width
        row, column = divmod(as_node(cell, width, self.layout.height, "cell"), width)
        x, y = self.layout.centres((column, row)).tolist()
        return x, y

    def block(self, thing: Any) -> None:
        """Block the cells under a sprite's hit box, an object of the map or a point.

        Blockers are counted: a cell stays blocked until all that block it are unblocked.
        Blocking a thing again counts once, and moves its block to where it is now. A list of
        things, such as a sprite list, blocks each of them.
        """
        things = self._each(thing)
        self._blockers.block(things, self._patches(things))

    def unblock(self, thing: Any) -> None:
        """Free the cells that a thing blocked, even if it has since moved or been killed.

        Walls of the map and other blockers in those cells stay: `grid.unblock` opens a wall.
        """
        things = self._each(thing)
        strangers = [thing for thing in things if not self._blockers.holds(thing)]
        patches = self._patches(strangers)
        self._blockers.release(things)
        self._blockers.release_inherited(strangers, patches)

    def cells_under(self, thing: Any) -> Ints:
        """The (n, 2) cells that `block` would block for a thing or a list of them, each once."""
        cells, _ = cells_of(joined(self._patches(self._each(thing))))
        rows, columns = np.divmod(np.unique(cells @ (1, self.grid.width)), self.grid.width)
        return np.column_stack([columns, rows])

    def find_route(self, a: Any, b: Any, size: Any = 0) -> Route | None:
        """The shortest way from one point to another for a body, smoothed to any angle.

        None if there is no way, or the body does not fit at either end.

        Args:
            a: Where the centre of the body starts.
            b: Where it ends.
            size: The body's upright box: a number or (width, height).

        Raises:
            OffMapError: A point is not on the map.

        >>> Level(Grid.from_text(".#.\\n...")).find_route((16, 48), (80, 48), size=32).points
        array([[16., 48.],
               [16., 16.],
               [80., 16.],
               [80., 48.]])
        """
        a, b, size = as_point(a, "a"), as_point(b, "b"), as_body_size(size)
        for point in (a, b):
            self.to_cell(point)
        return routes.find_route(self._ground(), a, b, size)

    def slide(self, point: Any, step: Point, size: Any = 0) -> Point:
        """Where a body ends up after a step of (dx, dy), sliding along the walls that it meets.

        A body that starts in a wall is first put in the nearest free place.
        """
        point, step = as_point(point, "point"), as_point(step, "step")
        return routes.slide(self._ground(), point, step, as_body_size(size))

    def nearest_fit(self, point: Any, size: Any = 0) -> Point | None:
        """The nearest point at which a body overlaps no wall. None if it fits nowhere."""
        return routes.nearest_fit(self._ground(), as_point(point, "point"), as_body_size(size))

    def can_see(self, a: Any, b: Any) -> bool:
        """Whether the line between two points is on the map and crosses no wall."""
        return routes.can_see(self._ground(), as_point(a, "a"), as_point(b, "b"))

    def narrow_gaps(self, size: Any) -> list[Gap]:
        """The gaps between walls that a point passes and this body does not, top row first.

        A long passage is listed at both of its ends.
        """
        return narrow_gaps(self._ground(), as_body_size(size))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cached_ground": None}

    def _ground(self) -> Ground:
        """The level as bodies meet it, up to date."""
        if self._cached_ground is None:
            self._cached_ground = Ground(self.grid, self.layout)
        self._cached_ground.refresh()
        return self._cached_ground

    def _each(self, given: Any) -> list[Any]:
        """One thing or several as a list, with each bare point replaced by its cell."""
        things = [given]
        if (
            not hasattr(given, "position")
            and isinstance(given, Iterable)
            and not isinstance(given, str | bytes)
        ):
            items = given.tolist() if isinstance(given, np.ndarray) else list(given)
            is_point = not isinstance(items, list) or any(isinstance(item, Real) for item in items)
            things = [given] if is_point else items
        return [thing if hasattr(thing, "position") else self.to_cell(thing) for thing in things]

    def _patches(self, things: list[Any]) -> list[Ints]:
        """What each thing covers. One too small to cover any cell has that under its position."""
        covered = cover_each(self.layout, [_shapes_of(thing) for thing in things])
        for index, thing in enumerate(things):
            if not len(covered[index]):
                is_cell = not hasattr(thing, "position")
                if cell := thing if is_cell else self._cell_under(as_point(thing, "a position")):
                    covered[index] = np.array([(*cell, cell[0] + 1, cell[1] + 1)])
        return covered

    def _cell_under(self, point: Point) -> tuple[int, int] | None:
        if max(abs(point[0]), abs(point[1])) > MAX_COORDINATE:
            return None
        x, y = self.layout.cells_at(point).tolist()
        return (x, y) if 0 <= x < self.layout.width and 0 <= y < self.layout.height else None


def _shapes_of(thing: Any) -> tuple[Shape, ...]:
    if isinstance(thing, MapObject):
        return thing.shapes
    corners = hit_box_outline(thing)
    return (Shape(np.array(corners).clip(-MAX_COORDINATE, MAX_COORDINATE)),) if corners else ()


def _layout_of(grid: Grid, tile_size: float | Point | Layout, offset: Point) -> Layout:
    if isinstance(tile_size, Layout):
        layout = tile_size
        if offset != (0, 0):
            raise InvalidValueError("a Layout has its own offset; give it there")
        if (layout.width, layout.height, layout.tiling) != (grid.width, grid.height, grid.tiling):
            raise InvalidValueError("the layout and the grid differ in size or tiling")
    else:
        size = as_size(tile_size, "tile_size")
        layout = Layout(
            "orthogonal" if grid.tiling == "square" else grid.tiling,
            grid.width,
            grid.height,
            size,
            offset,
            stagger_axis=grid.stagger_axis,
            stagger_index=grid.stagger_index,
            hex_side=size[grid.stagger_axis == "y"] / 2 if grid.tiling == "hexagonal" else 0.0,
        )
    return layout
