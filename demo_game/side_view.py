"""A platformer's player, and where things start on a platformer's map."""

import math
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

import gamepath as gp
from demo_game import TILE, Point
from demo_game.places import Places
from demo_game.player import SPEED, Controls, Player

GRAVITY, JUMP_SPEED = 1500, 570  # A jump clears three tiles.
FOOTPRINT = 20, 30
LADDERS = "ladder*"
COINS = "coins"  # The layer whose tiles become gems.
PHYSICS = {"gravity": GRAVITY, "jump_speed": JUMP_SPEED, "climbs": LADDERS}

_PLANKS = "planks to jump through"
_ONE_WAY_UP = 4  # In `Grid.one_way`.
_STEP = TILE / 4  # The highest step that the player walks up.
_LENIENCE = 0.1  # A jump still counts this many seconds before a landing, or after an edge.
_HAIR = 0.01
_NEAREST_LEDGES = 200  # On a large map, the game is played on this many cells round the player.


def _ladders_and_planks(level: gp.Level) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The cells that are climbed, and those that are stood on but passed from below."""
    level.set_area("ladders", [])  # This makes the name known on a map that has none.
    ladders = level.area(LADDERS)
    planks = ladders.copy()
    planks[1:] &= ~ladders[:-1]  # The top of a ladder is one.
    if level.grid.one_way.size:
        planks |= level.grid.one_way == _ONE_WAY_UP
    return ladders, planks & level.grid.walkable


def _route(level: gp.Level, start: Point, end: Point) -> gp.Route | None:
    left, _, right, _ = level.layout.bounds
    if not left <= end[0] < right:
        return None
    return level.find_route(start, end, FOOTPRINT, speed=SPEED, **Jumper.physics)


class Jumper(Player):
    """A player who runs, jumps and climbs."""

    physics: ClassVar[dict[str, Any]] = PHYSICS

    def __init__(self, position: Point, crowd: gp.Crowd, footprint: Point) -> None:
        self._ladders, self._planks = _ladders_and_planks(crowd.level)
        crowd.level.set_area(_PLANKS, cells=self._planks)
        self._planks[0] |= ~crowd.level.grid.walkable[0]  # These are landed on from the sky.
        super().__init__(position, crowd, footprint)

    def put(self, point: Point) -> None:
        super().put(point)
        self._is_standing = self._is_climbing = self.has_fallen = False
        self._rise = 0.0
        self._asked_at = self._stood_at = -math.inf

    def route_to(self, point: Point) -> gp.Route | None:
        return _route(self.level, self.position, point)

    def move(self, controls: Controls, dt: float, time: float) -> None:
        across, up = controls.direction
        ladder = self._cell_under(self._ladders, self._feet + (-_HAIR if up < 0 else _HAIR))
        self._is_climbing = ladder is not None and (self._is_climbing or up != 0)
        self._jump_if_asked(controls.jump and not (self._is_climbing and up), time)
        if controls.rise is not None:
            self._take_advice(controls.rise, dt)
        step = across * SPEED * dt
        if ladder and self._is_climbing and up and not across:  # Line up with a hole in the floor.
            step = min(max(ladder[0] - self.center_x, -SPEED * dt), SPEED * dt)
        self._run(step)
        if self._is_climbing:
            self._rise, self._is_standing = 0.0, True
            self.position = self._slide(self.position, (0, up * SPEED * dt))
        else:
            self._fly(dt)
        self.has_fallen = self._feet < self.level.layout.bounds[1] + _HAIR
        self.animate((across, 0), bool(across or (up and self._is_climbing)), time)

    def _jump_if_asked(self, is_asked: bool, time: float) -> None:
        if is_asked:
            self._asked_at = time
        if self._is_standing:
            self._stood_at = time
        if time - min(self._asked_at, self._stood_at) < _LENIENCE:
            self._rise, self._is_climbing = JUMP_SPEED, False
            self._asked_at = self._stood_at = -math.inf

    def _take_advice(self, rise: float, dt: float) -> None:
        self._rise = rise + GRAVITY * dt / 2  # Gravity takes this much off over the frame.
        self._is_climbing &= rise == 0
        if rise < 0 and self._is_standing and self._cell_under(self._ladders, self._feet - _HAIR):
            self.position = self._slide(self.position, (0, -1))  # Agents drop down ladders.

    def _run(self, step: float) -> None:
        end = self._slide(self.position, (step, 0))
        # Blocked, it steps up a slope, or on a ladder ducks under the edge of a floor.
        for lift in (_STEP, -_STEP) if self._is_standing else ():
            if abs(end[0] - self.center_x) < abs(step) - _HAIR:
                past = self._slide(self._slide(self.position, (0, lift)), (step, 0))
                end = self._slide(past, (0, self.center_y - past[1]))
        self.position = end

    def _fly(self, dt: float) -> None:
        wanted = step = (self._rise - GRAVITY * dt / 2) * dt
        self._rise -= GRAVITY * dt
        height = self.level.layout.tile_size[1]
        drop = (self._feet + _HAIR - self.level.layout.bounds[1]) % height - _HAIR
        while drop < -step:  # Look for a plank at each edge of a cell that the feet fall past.
            if self._cell_under(self._planks, self._feet - drop - height / 2):
                step = -drop
            drop += height
        start, self.position = self.center_y, self._slide(self.position, (0, step))
        is_stopped = abs(self.center_y - start - wanted) > _HAIR / 10
        self._is_standing = is_stopped and wanted < 0
        if is_stopped:
            self._rise = 0.0

    def _slide(self, start: Point, step: Point) -> Point:
        """As `level.slide`, but the sky is open: only the part of the body on the map is moved."""
        (x, y), (width, height) = start, self.footprint
        left, _, right, top = self.level.layout.bounds
        cut = max(y + height / 2 + max(step[1], 0) - top, 0)
        if cut >= height - _HAIR:
            return min(max(x + step[0], left + width / 2), right - width / 2), y + step[1]
        x, y = self.level.slide((x, y - cut / 2), step, (width, height - cut), crosses=_PLANKS)
        return x, y + cut / 2

    @property
    def _feet(self) -> float:
        return self.center_y - self.footprint[1] / 2

    def _cell_under(self, cells: NDArray[np.bool_], y: float) -> Point | None:
        """The centre of one of these cells that lies within the player's width at a height."""
        half, layout = self.footprint[0] / 2 - _HAIR, self.level.layout
        points = [(self.center_x + dx, y) for dx in (0, -half, half)]
        for column, row in layout.cells_at(points).tolist():
            if 0 <= column < layout.width and 0 <= row < layout.height and cells[row, column]:
                return self.level.to_point((column, row))
        return None


class LedgePlaces(Places):
    """Places on ledges that the player can jump and climb to."""

    cells_per_enemy = 15

    def __init__(self, level: gp.LoadedLevel) -> None:
        super().__init__(level)
        walkable, (_, planks) = level.grid.walkable, _ladders_and_planks(level)
        self._ledges = np.argwhere(walkable[:-1] & (planks | ~walkable)[1:])[:, ::-1]
        if not len(self._ledges):
            raise gp.MapError("the map has no ledge to stand on; see --walls")

    def unmarked_start(self) -> Point:
        """The ledge nearest the bottom left corner."""
        return self.level.to_point(self._ledges_near((0, self.level.grid.height))[0])

    def gems(self) -> list[Point]:
        return [*self.marked("gem"), *self._under_coins()] or super().gems()

    def _under_coins(self) -> list[Point]:
        """The first ledge below each coin, if the player can get to it."""
        self.level.set_area(COINS, [])  # This makes the name known on a map that has none.
        cells, reachable = set[tuple[int, int]](), {(x, y) for x, y in self.reachable.tolist()}
        for y, x in np.argwhere(self.level.area(COINS)).tolist():
            rows = self._ledges[(self._ledges[:, 0] == x) & (self._ledges[:, 1] >= y), 1]
            cells.update((x, row) for row in rows[:1].tolist())
        return [self.level.to_point(cell) for cell in sorted(cells & reachable)]

    @cached_property
    def reachable(self) -> NDArray[np.intp]:
        level, start = self.level, self.level.to_cell(self.player)
        ledges = self._ledges_near(start)[:_NEAREST_LEDGES].tolist()
        there = [cell for cell in ledges if _route(level, self.player, level.to_point(cell))]
        # A gem in a pit with no way out could leave the others out of reach.
        and_back = [cell for cell in there if _route(level, level.to_point(cell), self.player)]
        return np.array(and_back or there or [start])

    def _ledges_near(self, cell: tuple[int, int]) -> NDArray[np.intp]:
        distances: NDArray[np.float64] = np.hypot(*(self._ledges - cell).T)
        return self._ledges[distances.argsort(kind="stable")]
