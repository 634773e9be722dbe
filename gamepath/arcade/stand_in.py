"""Stand-ins for `arcade.AStarBarrierList` and `arcade.astar_calculate_path`."""

import copy
import functools
import math
import reprlib
from collections.abc import Collection, Iterable
from itertools import chain, compress, product

import arcade
import numpy as np
from numpy.typing import NDArray

from gamepath.arcade.hit_boxes import as_sprites, odd_hit_boxes, read_hit_boxes
from gamepath.errors import InvalidTypeError, LimitError
from gamepath.grid import Grid
from gamepath.grid.checks import Cell
from gamepath.level.barriers import find_barriers
from gamepath.level.bodies import MAX_COORDINATE, Point, as_point, as_size
from gamepath.level.checks import as_flag, check_extent
from gamepath.level.layout import Floats
from gamepath.level.patches import Mask

_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


class AStarBarrierList:
    """The places where a sprite cannot stand, as `arcade.AStarBarrierList` finds them.

    Args:
        moving_sprite: The sprite that will move. Only its hit box matters.
        blocking_sprites: The walls.
        grid_size: The distance between places, in pixels.
        left: The left edge of the playing field, in pixels.
        right: Its right edge.
        bottom: Its bottom edge.
        top: Its top edge.

    Attributes:
        barrier_list: The blocked cells, sorted. Cell (x, y) is at the point
            (x × grid_size, y × grid_size). You may edit or replace the list.
        left: As in arcade, this and the other three edges are kept in cells.
    """

    def __init__(
        self,
        moving_sprite: arcade.BasicSprite,
        blocking_sprites: Iterable[arcade.BasicSprite],
        grid_size: float,
        left: float,
        right: float,
        bottom: float,
        top: float,
    ) -> None:
        as_size((grid_size, grid_size), "grid_size")
        self.moving_sprite = moving_sprite
        self.blocking_sprites = blocking_sprites
        self.grid_size = grid_size
        self.left, self.bottom = _cell_of(as_point((left, bottom), "(left, bottom)"), grid_size)
        self.right, self.top = _cell_of(as_point((right, top), "(right, top)"), grid_size)
        self.barrier_list: list[Cell] = []
        self._field: _Field | None = None
        self.recalculate()
        _load_kernels()

    def recalculate(self) -> None:
        """Find the barriers anew, after walls have moved, come or gone."""
        if not isinstance(self.moving_sprite, arcade.BasicSprite):
            raise InvalidTypeError(
                f"moving_sprite must be a sprite, not {reprlib.repr(self.moving_sprite)}"
            )
        columns, rows = _lattice(self.left, self.right, self.bottom, self.top)
        body = copy.copy(self.moving_sprite.hit_box)
        body.position = (0, 0)
        walls = as_sprites(self.blocking_sprites, "blocking_sprites")
        walls = [wall for wall in walls if wall is not self.moving_sprite and wall.hit_box.points]
        corners = read_hit_boxes([body], "moving_sprite").corners
        hit_boxes = read_hit_boxes((wall.hit_box for wall in walls), "blocking_sprites")
        xs, ys = np.trunc(columns * float(self.grid_size)), np.trunc(rows * float(self.grid_size))
        is_odd = odd_hit_boxes(walls, hit_boxes)
        if len(corners):
            whole_body = read_hit_boxes([self.moving_sprite.hit_box], "moving_sprite")
            is_odd |= odd_hit_boxes([self.moving_sprite], whole_body)
        if is_odd.any():
            plain = (wall.hit_box for wall in compress(walls, ~is_odd))
            hit_boxes = read_hit_boxes(plain, "blocking_sprites")
        barriers = find_barriers(corners, hit_boxes, xs, ys)
        for wall in compress(walls, is_odd & (len(corners) > 0)):
            self._ask_arcade(barriers, wall, corners, xs, ys)
        across, up = barriers.nonzero()
        self.barrier_list = list(zip(columns[across].tolist(), rows[up].tolist(), strict=True))

    def _ask_arcade(
        self, barriers: Mask, wall: arcade.BasicSprite, body: Floats, xs: Floats, ys: Floats
    ) -> None:
        """Mark one wall's barriers as arcade does, by moving the sprite to each place near it."""
        corners = np.array(wall.hit_box.get_adjusted_points())
        low, high = corners.min(axis=0) - body.max(axis=0), corners.max(axis=0) - body.min(axis=0)
        columns = range(*xs.searchsorted([low[0] - 1, high[0] + 1]))
        rows = range(*ys.searchsorted([low[1] - 1, high[1] + 1]))
        sprite, home = self.moving_sprite, self.moving_sprite.position
        for x, y in product(columns, rows):
            if not barriers[x, y]:
                sprite.position = int(xs[x]), int(ys[y])
                barriers[x, y] = arcade.check_for_collision(sprite, wall)
        sprite.position = home

    def _current_field(self) -> _Field:
        """arcade reads the attributes on every call, so games may have changed any of them."""
        frame = (self.left, self.right, self.bottom, self.top, self.grid_size)
        field = self._field
        if field is None or field.frame != frame or field.barriers != self.barrier_list:
            field = self._field = _Field(frame, self.barrier_list)
        return field


def astar_calculate_path(
    start_point: Point,
    end_point: Point,
    astar_barrier_list: AStarBarrierList,
    diagonal_movement: bool = True,
) -> list[Point] | None:
    """The shortest path, as `arcade.astar_calculate_path` gives it, or None if there is none.

    Both ends are rounded down to multiples of the grid size, and both are in the path. The start
    may be a barrier. Unlike arcade's, it never gives up on a long path or cuts a corner.

    >>> enemy = arcade.SpriteSolidColor(32, 32)
    >>> wall = arcade.SpriteSolidColor(32, 32, center_x=32, center_y=0)
    >>> barriers = AStarBarrierList(enemy, [wall], 32, left=0, right=64, bottom=0, top=64)
    >>> astar_calculate_path((0, 0), (70, 5), barriers)
    [(0, 0), (0, 32), (32, 32), (64, 32), (64, 0)]
    """
    if not isinstance(astar_barrier_list, AStarBarrierList):
        kind = type(astar_barrier_list)
        raise InvalidTypeError(
            f"astar_barrier_list is a {kind.__module__}.{kind.__name__}; "
            "make it with gamepath.arcade.AStarBarrierList"
        )
    return astar_barrier_list._current_field().find_path(
        as_point(start_point, "start_point"),
        as_point(end_point, "end_point"),
        as_flag(diagonal_movement, "diagonal_movement"),
    )


class _Field:
    """A playing field as a grid, whose cell (0, 0) is the field's bottom left one."""

    def __init__(self, frame: tuple[int, int, int, int, float], barriers: Collection[Cell]) -> None:
        self.frame = frame
        self.barriers = copy.copy(barriers)
        self._left, _, self._bottom, _, self._size = frame
        columns, rows = _lattice(*frame[:4])
        self._width, self._height = len(columns), len(rows)
        self._xs = (columns * self._size).astype(np.int64).astype(object)
        self._ys = (rows * self._size).astype(np.int64).astype(object)
        xs, ys = (_as_cells(barriers) - (self._left, self._bottom)).T
        inside = (xs >= 0) & (xs < self._width) & (ys >= 0) & (ys < self._height)
        self._free = np.ones((self._height, self._width), bool)
        self._free[ys[inside], xs[inside]] = False
        self._grids: dict[bool, Grid] = {}

    def find_path(self, start: Point, end: Point, diagonal: bool) -> list[Point] | None:
        (start_x, start_y), (end_x, end_y) = _cell_of(start, self._size), _cell_of(end, self._size)
        first = int(start_x * self._size), int(start_y * self._size)
        source = start_x - self._left, start_y - self._bottom
        goal = end_x - self._left, end_y - self._bottom
        if source == goal:
            return [first]
        if not self._is_free(*goal):
            return None
        if diagonal not in self._grids:
            self._grids[diagonal] = Grid(self._free, diagonal="both_free" if diagonal else "never")
        grid = self._grids[diagonal]
        if self._is_free(*source):
            path = grid.find_path(source, goal)
            return None if path is None else self._points(path.cells)
        is_between = start[0] > first[0] and start[1] > first[1]
        steps = self._steps_off(*source, is_between) if diagonal else _SIDES
        exits = [(source[0] + dx, source[1] + dy) for dx, dy in steps]
        paths = [grid.find_path(cell, goal) for cell in exits if self._is_free(*cell)]
        best = min(
            (path for path in paths if path is not None),
            key=lambda path: math.dist(source, path.cells[0].tolist()) + path.cost,
            default=None,
        )
        return None if best is None else [first, *self._points(best.cells)]

    def _steps_off(self, x: int, y: int, is_between: bool) -> list[Cell]:
        """The steps off a barrier, with diagonal movement."""
        steps: list[Cell] = list(_SIDES)
        steps += [
            (dx, dy) for dx, dy in _CORNERS if self._is_free(x + dx, y) and self._is_free(x, y + dy)
        ]
        # A sprite in a room's bottom left corner is rounded down into the corner of the walls.
        if is_between and not self._is_free(x + 1, y) and not self._is_free(x, y + 1):
            steps.append((1, 1))
        return steps

    def _is_free(self, x: int, y: int) -> bool:
        return 0 <= x < self._width and 0 <= y < self._height and bool(self._free[y, x])

    def _points(self, cells: NDArray[np.integer]) -> list[Point]:
        xs, ys = self._xs.take(cells[:, 0]), self._ys.take(cells[:, 1])
        return list(zip(xs.tolist(), ys.tolist(), strict=True))


@functools.cache
def _load_kernels() -> None:
    """Pay for compiling while the game loads, and not in its first frame."""
    Grid.from_text("..").prepare()


def _cell_of(point: Point, grid_size: float) -> Cell:
    x, y = point[0] // grid_size, point[1] // grid_size
    if not max(abs(x), abs(y), abs(point[0]), abs(point[1])) <= MAX_COORDINATE:
        raise LimitError(f"point {point} is over {MAX_COORDINATE:g} pixels or cells from (0, 0)")
    return int(x), int(y)


def _lattice(left: int, right: int, bottom: int, top: int) -> tuple[NDArray[np.int64], ...]:
    """The numbers of a playing field's columns, and those of its rows."""
    width, height = max(right - left + 1, 1), max(top - bottom + 1, 1)
    check_extent(width, height, "the playing field is", "use a larger grid_size")
    return np.arange(left, right + 1, dtype=np.int64), np.arange(bottom, top + 1, dtype=np.int64)


def _as_cells(barriers: Collection[Cell]) -> NDArray[np.int64]:
    try:
        return np.fromiter(chain.from_iterable(barriers), np.int64).reshape(len(barriers), 2)
    except TypeError, ValueError, OverflowError:
        raise InvalidTypeError(
            f"barrier_list must hold cells (x, y), not {reprlib.repr(barriers)}"
        ) from None
