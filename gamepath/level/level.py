"""A grid placed in a game's world."""

import copy
import functools
import math
import reprlib
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Self

import numpy as np

from gamepath.errors import InvalidTypeError, InvalidValueError, OffMapError
from gamepath.grid import Grid
from gamepath.grid.checks import as_node, as_nodes
from gamepath.level import saving
from gamepath.level.areas import Areas, Zone
from gamepath.level.bodies import (
    MAX_COORDINATE,
    Point,
    as_body_size,
    as_point,
    as_size,
    hit_box_outline,
    is_body,
)
from gamepath.level.checks import as_amount, as_flag
from gamepath.level.cover import Rasteriser
from gamepath.level.layout import Ints, Layout, cell_at
from gamepath.level.links import Link
from gamepath.level.map_data import MapData
from gamepath.level.model import LevelModel
from gamepath.level.movers import WALKER, Mover, as_areas
from gamepath.level.objects import MapObject, Shape
from gamepath.level.patches import Mask, distinct, joined, nodes_in
from gamepath.level.selectors import Selector, Selectors
from gamepath.level.side_view.graph import LedgeGraph, LedgeGraphs
from gamepath.level.side_view.physique import as_physique, as_speed
from gamepath.level.side_view.routes import find_side_route
from gamepath.level.walking import routes
from gamepath.level.walking.gaps import Gap, narrow_gaps
from gamepath.level.walking.ground import Ground
from gamepath.level.walking.lattice import POINT
from gamepath.level.walking.queries import Queries
from gamepath.level.walking.routes import Route
from gamepath.level.walking.sight import NOWHERE, sees

type AreaCosts = Mapping[Selector, float] | None

_UNSAVED = "grid", "layout", "_model", "_ground", "_rasteriser", "ledge_graphs"


class Level:
    """A grid placed in a game's world. It speaks points: pixels, by default with y up.

    `load_map` makes one from a file.

    Args:
        grid: The cells. The level uses this very grid, and sees edits to it.
        tile_size: The size of a cell in pixels, as a number or (width, height). A `Layout`
            gives any other geometry.
        offset: The point at the bottom left corner of the map; with `y_down`, at the top left.
        y_down: Whether y grows down the screen, as in pygame.

    Attributes:
        grid: The cells.
        layout: Where each cell lies.
        objects: The objects of the map, bottom layer first.
        origin: Tiled's tile coordinates of cell (0, 0). Only infinite maps have other than (0, 0).

    >>> level = Level(Grid.from_text("..#\\n..."), tile_size=32)
    >>> level.to_point((2, 0)), level.to_cell((5, 5))
    ((80.0, 48.0), (0, 1))
    """

    _ground: Ground | None

    def __init__(
        self,
        grid: Grid,
        tile_size: float | Point | Layout = 32,
        *,
        offset: Point = (0, 0),
        y_down: bool = False,
    ) -> None:
        if not isinstance(grid, Grid):
            raise InvalidTypeError(
                f"a Level is made from a Grid, not {reprlib.repr(grid)}; load_map reads a file"
            )
        layout = _layout_of(grid, tile_size, as_point(offset, "offset"), as_flag(y_down, "y_down"))
        self._hold(LevelModel(grid, layout))
        self.objects: list[MapObject] = []
        self.origin = (0, 0)

    def __repr__(self) -> str:
        return (
            f"<Level: {self.grid.width}x{self.grid.height} {self.layout.orientation} cells, "
            f"{len(self.objects)} objects>"
        )

    def to_cell(self, point: Any) -> tuple[int, int]:
        """The cell under a point, or under anything with a `.position` or a `.rect`.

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
        return self.layout.centre(column, row)

    def block(self, thing: Any, area: str | None = None, see_through: bool = False) -> None:
        """Block the cells under a sprite's hit box, an object of the map or a point.

        Blockers are counted: a cell stays blocked until all that block it are unblocked.
        Blocking a thing again counts once, and moves its block to where it is now.

        Args:
            thing: What blocks. A list of things, such as a sprite list, blocks each of them.
            area: The name of an area for it to be in. Those who cross that area pass it.
            see_through: Whether sight passes it.
        """
        areas, blockers = self._model.areas, self._model.blockers
        key = None if area is None else areas.as_key(area, "area")
        see_through, things = as_flag(see_through, "see_through"), self._each(thing)
        covered = self._patches(things)
        if area is not None:
            areas.declare(area)
        blockers.block(
            [
                blockers.new(thing, patches, see_through, key, areas.set_under(thing))
                for thing, patches in zip(things, covered, strict=True)
            ]
        )

    def unblock(self, thing: Any) -> None:
        """Free the cells that a thing blocked, even if it has since moved or been killed.

        Walls of the map and other blockers in those cells stay: `grid.unblock` opens a wall.
        """
        self._model.blockers.unblock(self._each(thing), self._patches)

    def cells_under(self, thing: Any) -> Ints:
        """The (n, 2) cells that `block` would block for a thing or a list of them, each once."""
        nodes = distinct(self._nodes_under(self._each(thing)))
        return np.column_stack(np.divmod(nodes, self.grid.width)[::-1])

    def set_area(self, name: str, things: Any = None, *, cells: Any = None) -> None:
        """Make an area of your own, in place of the last with this name. Each frame may do so.

        Args:
            name: The name by which `crosses`, `floor`, `costs` and `avoid` know it.
            things: The sprites, objects or points that it lies under. `[]` empties it.
            cells: Or else its cells: a list of them, or a [y, x] array of bools.

        >>> level = Level(Grid.from_text(".#."))
        >>> level.set_area("Water", cells=[(1, 0)])
        >>> level.find_route((16, 16), (80, 16), crosses="Water").length
        64.0
        """
        self.areas.as_key(name, "name")
        if (things is None) == (cells is None):
            raise InvalidValueError("set_area takes either things or cells=; [] makes it empty")
        if isinstance(things, np.ndarray) and things.dtype == bool:
            raise InvalidTypeError("set_area takes an array of bools as cells=, not as things")
        members = [] if things is None else self._each(things)
        nodes = self._nodes_under(members) if cells is None else _nodes_of(cells, self.grid)
        self.areas.set(name, nodes, members)

    def area(self, selector: Selectors) -> Mask:
        """A [y, x] array that is True for the cells of an area, or of any in a list."""
        return Zone(self.areas, as_areas(self.areas, selector, "selector")).mask()

    def link(
        self, a: Any, b: Any, length: float = 0, both_ways: bool = True, area: str | None = None
    ) -> Link:
        """Join two points, as stairs or a teleporter do, for every route and every agent.

        Args:
            a: The point where the link starts.
            b: The point where it ends.
            length: Crossing it takes as long as walking this many pixels.
            both_ways: Whether it also leads from `b` to `a`.
            area: The name of an area for it to be in. Only those who cross that area use it.

        Raises:
            OffMapError: A point is not on the map.
        """
        a, b = as_point(a, "a"), as_point(b, "b")
        link = Link(a, b, as_amount(length, "length"), as_flag(both_ways, "both_ways"), area)
        if a == b:
            raise InvalidValueError(f"a link needs two different points, but both are {a}")
        if area is not None:
            self.areas.as_key(area, "area")
        self._model.links.add(link, self.to_cell(a), self.to_cell(b))
        if area is not None:
            self.areas.declare(area)
        return link

    @property
    def links(self) -> tuple[Link, ...]:
        """The level's links, oldest first, with those of its map and its grid."""
        return tuple(self._model.links.live())

    def find_route(
        self,
        a: Any,
        b: Any,
        size: Any = 0,
        *,
        crosses: Selectors = (),
        floor: Selectors | None = None,
        costs: AreaCosts = None,
        avoid: AreaCosts = None,
        speed: float | None = None,
        gravity: float | None = None,
        jump_speed: float | None = None,
        climbs: Selectors | None = None,
    ) -> Route | None:
        """A way from one point to another for a body, at any angle.

        On even ground it is on average within 1% of the shortest way there is. Elsewhere it is the
        cheapest path from cell to cell, straightened wherever that is no dearer. None if there is
        no way, or the body does not fit at either end.

        With `gravity` it is the quickest way to walk, jump, fall and climb to the ground under `b`.

        Args:
            a: Where the centre of the body starts.
            b: Where it ends.
            size: The body's upright box: a number or (width, height).
            crosses: The areas that do not block it, and cost it 1.
            floor: The areas outside which it cannot go.
            costs: What areas cost it, as in `{"Mud": 1}`.
            avoid: How many times as dear areas are for it, as in `{"danger": 5}`.
            speed: With `gravity`, pixels a second on foot, on ladders and sideways in the air.
            gravity: Pixels a second squared, for a platformer.
            jump_speed: The upward speed of its highest jump. By default it cannot jump.
            climbs: The areas that it climbs. By default, layers named ladder or ladders.

        Raises:
            OffMapError: A point is not on the map.

        >>> Level(Grid.from_text(".#.\\n...")).find_route((16, 48), (80, 48), size=32).points
        array([[16., 48.],
               [16., 16.],
               [80., 16.],
               [80., 48.]])
        """
        a, b, size = as_point(a, "a"), as_point(b, "b"), as_body_size(size)
        mover = self.mover(crosses, floor, costs, avoid)
        if gravity is not None and (speed is None or not as_speed(speed, "speed")):
            raise InvalidValueError("a route with gravity needs a speed, in pixels a second")
        if graph := self.ledge_graph(size, speed, gravity, jump_speed, climbs, mover):
            for x, _ in (a, b):  # The sky above the map is open, but its sides are not.
                self.to_cell((x, self.to_point((0, 0))[1]))
            return find_side_route(graph, a, b)
        if speed is not None:
            raise InvalidValueError(
                "speed needs gravity too; a top-down route is the same at any speed"
            )
        for point in (a, b):
            self.to_cell(point)
        return routes.find_route(self.ground, a, b, size, mover)

    def slide(
        self,
        point: Any,
        step: Point,
        size: Any = 0,
        *,
        crosses: Selectors = (),
        floor: Selectors | None = None,
    ) -> Point:
        """Where a body ends up after a step of (dx, dy), sliding along the walls that it meets.

        A body that starts in a wall is first put in the nearest free place. `crosses` and `floor`
        are as for `find_route`.
        """
        (x, y), (dx, dy) = as_point(point, "point"), as_point(step, "step")
        width, height = as_body_size(size)
        end: Point = self._queries(crosses, floor).slide(x, y, dx, dy, width, height)
        return end

    def nearest_fit(
        self, point: Any, size: Any = 0, *, crosses: Selectors = (), floor: Selectors | None = None
    ) -> Point | None:
        """The nearest point at which a body overlaps no wall. None if it fits nowhere."""
        point, size = as_point(point, "point"), as_body_size(size)
        x, y = self._queries(crosses, floor).nearest_fit(*point, *size)
        return None if math.isnan(x) else (x, y)

    def can_see(self, a: Any, b: Any) -> bool:
        """Whether the line between two points is on the map and crosses nothing that stops sight.

        If `a` or `b` is a thing that blocks, its own cells do not hide it.
        """
        (x0, y0), (x1, y1) = as_point(a, "a"), as_point(b, "b")
        ground = self._ground or self.ground
        viewer = ground.viewer
        viewer.refresh()
        if viewer.queries.sees(x0, y0, x1, y1):
            return True
        if type(a) is type(b) is tuple:
            return False
        own_a, own_b = ground.own_squares(a), ground.own_squares(b)
        if own_a is own_b is NOWHERE:
            return False
        return sees(viewer.lattice, ground.place((x0, y0)), ground.place((x1, y1)), own_a, own_b)

    def narrow_gaps(self, size: Any) -> list[Gap]:
        """The gaps between walls that a point passes and this body does not, top row first.

        A long passage is listed at both of its ends.
        """
        return narrow_gaps(self.ground, as_body_size(size))

    @property
    def ground(self) -> Ground:
        """Internal: the level as bodies and sight meet it."""
        if self._ground is None:
            self._ground = Ground(self._model)
        return self._ground

    @property
    def areas(self) -> Areas:
        """Internal: the areas of the map and of the game."""
        return self._model.areas

    def mover(
        self, crosses: Any = (), floor: Any = None, costs: Any = None, avoid: Any = None
    ) -> Mover:
        """Internal: a kind of mover, checked against this level's areas."""
        if type(crosses) is tuple and not crosses and floor is costs is avoid is None:
            return WALKER
        return Mover.checked(self.areas, crosses, floor, costs, avoid)

    def ledge_graph(
        self,
        size: Point,
        speed: Any,
        gravity: Any,
        jump_speed: Any = None,
        climbs: Any = None,
        mover: Mover = WALKER,
    ) -> LedgeGraph | None:
        """Internal: the moves of a body in the side view. None if it has no gravity."""
        physique = as_physique(self.layout, self.areas, size, speed, gravity, jump_speed, climbs)
        return physique and self.ledge_graphs.get(mover, physique)

    @functools.cached_property
    def ledge_graphs(self) -> LedgeGraphs:
        """Internal: the cache behind `ledge_graph`."""
        return LedgeGraphs(self.ground, self.areas)

    def use_map(self, data: MapData) -> None:
        """Internal: take on what a map's file says. The grid must show it already."""
        self._model.use_map(data)

    def __getstate__(self) -> dict[str, Any]:
        extra = {name: value for name, value in vars(self).items() if name not in _UNSAVED}
        return saving.saved(self._model) | {"extra": extra}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = saving.upgraded(state)
        vars(self).update(state["extra"])
        self._hold(saving.restored(state))

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        state = self.__getstate__()
        saving.share_sprites(self._model, state, memo)
        twin.__setstate__(copy.deepcopy(state, memo))
        return twin

    def _hold(self, model: LevelModel) -> None:
        self.grid, self.layout, self._model = model.grid, model.layout, model
        self._ground = None

    @functools.cached_property
    def _rasteriser(self) -> Rasteriser:
        return Rasteriser.of_cells(self.layout)

    def _queries(self, crosses: Any, floor: Any) -> Queries:
        ground, mover = self._ground or self.ground, self.mover(crosses, floor)
        footing = ground.walker if mover is WALKER else ground.surface(mover, POINT).footing
        footing.refresh()
        return footing.queries

    def _each(self, given: Any) -> list[Any]:
        """One thing or several as a list, with each bare point replaced by its cell."""
        if is_body(given):
            return [given]
        things = [given]
        if isinstance(given, Iterable) and not isinstance(given, str | bytes):
            items = given.tolist() if isinstance(given, np.ndarray) else list(given)
            is_point = not isinstance(items, list) or any(isinstance(item, Real) for item in items)
            things = [given] if is_point else items
        return [thing if is_body(thing) else self.to_cell(thing) for thing in things]

    def _patches(self, things: list[Any]) -> list[Ints]:
        """What each thing covers. One too small to cover any cell has that under its position."""
        covered = self._rasteriser.cover([_shapes_of(thing) for thing in things])
        for index, thing in enumerate(things):
            if not len(covered[index]):
                is_cell = type(thing) is tuple
                if cell := thing if is_cell else self._cell_under(as_point(thing, "a position")):
                    covered[index] = np.array([(*cell, cell[0] + 1, cell[1] + 1)])
        return covered

    def _nodes_under(self, things: list[Any]) -> Ints:
        return nodes_in(joined(self._patches(things)), self.grid.width)

    def _cell_under(self, point: Point) -> tuple[int, int] | None:
        (x, y), layout = point, self.layout
        if abs(x) > MAX_COORDINATE or abs(y) > MAX_COORDINATE:
            return None
        column, row = cell = cell_at(layout.cell_finder, x, y)
        return cell if 0 <= column < layout.width and 0 <= row < layout.height else None


def _shapes_of(thing: Any) -> tuple[Shape, ...]:
    if isinstance(thing, MapObject):
        return thing.shapes
    if type(thing) is tuple:
        return ()
    corners = hit_box_outline(thing)
    return (Shape(corners),) if len(corners) else ()


def _nodes_of(cells: Any, grid: Grid) -> Ints:
    """The numbers of a list of cells, or of those that are true in a [y, x] array."""
    if not (isinstance(cells, np.ndarray) and cells.dtype == bool):
        return as_nodes(cells, grid.width, grid.height, "cells")
    if cells.shape != grid.walkable.shape:
        raise InvalidValueError(
            f"an array of bools for cells must have shape {grid.walkable.shape}, not {cells.shape}"
        )
    return np.flatnonzero(cells)


def _layout_of(
    grid: Grid, tile_size: float | Point | Layout, offset: Point, y_down: bool
) -> Layout:
    if isinstance(tile_size, Layout):
        layout = tile_size
        if offset != (0, 0) or (y_down and not layout.y_down):
            raise InvalidValueError("a Layout has its own offset and y_down; give them there")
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
            y_down=y_down,
        )
    return layout
