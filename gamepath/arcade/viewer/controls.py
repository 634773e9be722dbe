"""What each key and each move of the mouse does. Pixels have y down."""

import functools
import math
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from gamepath.arcade.viewer.maze import MAX_SIDE, MUD_COST, maze_scene
from gamepath.arcade.viewer.picture import Picture
from gamepath.arcade.viewer.race import ALGORITHMS, FASTEST, HEURISTICS, SLOWEST
from gamepath.arcade.viewer.style import Pixel
from gamepath.grid import Grid
from gamepath.grid.checks import Cell
from gamepath.grid.topology.tiling import DIAGONALS
from gamepath.level import Level

_GRAB_RADIUS = 8
_ZOOM_A_NOTCH = 1.4


class Controls:
    """Turns the user's input into changes to a picture and its race."""

    def __init__(self, picture: Picture, seed: int = 0) -> None:
        self._picture, self._race = picture, picture.race
        self._seed = seed
        self._drag: Callable[[Pixel, Pixel], None] | None = None
        self._edited = False

    def tick(self) -> None:
        """Do one frame's work. However many edits it saw, the searches restart once."""
        race = self._race
        if self._edited:
            # A result that was on show follows the edit at once.
            race.restart(rush=race.over or race.rushing)
            self._edited = False
        race.tick()

    def press_key(self, key: str) -> None:
        """Act on a key, by its name in lower case."""
        race = self._race
        match key:
            case "space":
                race.paused, race.rushing = not race.paused, False
            case "right":
                race.paused, race.rushing = True, False
                race.step(1)
            case "up":
                race.speed = min(race.speed * 2, FASTEST)
            case "down":
                race.speed = max(race.speed / 2, SLOWEST)
            case "enter":
                race.rushing = True
            case _:
                if self._change_setting(key):
                    race.restart()

    def _change_setting(self, key: str) -> bool:
        race, grid = self._race, self._race.level.grid
        match key:
            case "1" | "2" | "3" | "4":
                race.algorithm, race.compare = list(ALGORITHMS)[int(key) - 1], False
            case "c":
                race.compare = not race.compare
            case "h":
                race.algorithm, race.heuristic = "astar", _after(race.heuristic, HEURISTICS)
            case "d":
                self._replace_grid(grid.walkable, grid.cost, _after(grid.diagonal, DIAGONALS))
            case "x":
                self._replace_grid(np.ones_like(grid.walkable), None, grid.diagonal)
            case "n":
                self._seed += 1
                width, height = np.clip((grid.width, grid.height), 3, MAX_SIDE).tolist()
                race.load(maze_scene(width, height, self._seed, grid.diagonal))
            case _:
                return key == "r"
        return True

    def _replace_grid(
        self, walkable: NDArray[np.bool_], cost: NDArray[np.float64] | None, diagonal: str
    ) -> None:
        level = self._race.level
        grid = Grid(
            walkable,
            cost,
            diagonal,
            tiling=level.grid.tiling,
            stagger_axis=level.grid.stagger_axis,
            stagger_index=level.grid.stagger_index,
        )
        self._race.level = Level(grid, level.layout)

    def press_button(self, pixel: Pixel, button: str) -> None:
        """Begin a drag with the "left", "right" or "middle" button, or choose in the panel."""
        self._picture.pointer = pixel
        self._drag = self._choose_drag(pixel, button)
        self.move(pixel)
        if button == "left" and (key := self._picture.key_at(pixel)):
            self.press_key(key)

    def release_button(self) -> None:
        """End a drag."""
        self._drag = None

    def move(self, pixel: Pixel) -> None:
        """Follow the mouse."""
        before, self._picture.pointer = self._picture.pointer, pixel
        if self._drag and before:
            self._drag(before, pixel)

    def scroll(self, pixel: Pixel, notches: float) -> None:
        """Zoom in or out."""
        picture = self._picture
        if inside := picture.within_board(pixel):
            picture.camera = picture.camera.zoomed(_ZOOM_A_NOTCH**notches, inside)

    def _choose_drag(self, pixel: Pixel, button: str) -> Callable[[Pixel, Pixel], None] | None:
        picture, grid = self._picture, self._race.level.grid
        inside, cell = picture.within_board(pixel), picture.cell_at(pixel)
        if inside is None:
            return None
        if button == "middle":
            return self._pan
        if button == "left" and (end := self._end_near(inside, cell)):
            return functools.partial(self._move_end, end)
        if cell is None:
            return None
        # A stroke that begins on a wall, or on mud, erases.
        is_floor, cost = grid.walkable[cell[::-1]], grid.cost[cell[::-1]]
        if button == "left":
            return functools.partial(self._paint, not is_floor, None)
        return functools.partial(self._paint, None, 1.0 if cost > 1 else MUD_COST)

    def _end_near(self, inside: Pixel, cell: Cell | None) -> str | None:
        for name, end in (("goal", self._race.goal), ("start", self._race.start)):
            centre = self._picture.camera.centres([end])[0]
            if end == cell or math.dist(centre, inside) <= _GRAB_RADIUS:
                return name
        return None

    def _pan(self, before: Pixel, after: Pixel) -> None:
        self._picture.camera = self._picture.camera.panned(*np.subtract(after, before))

    def _move_end(self, name: str, _: Pixel, pixel: Pixel) -> None:
        race, cell = self._race, self._picture.cell_at(pixel)
        if cell and race.level.grid.walkable[cell[::-1]] and cell != getattr(race, name):
            setattr(race, name, cell)
            self._edited = True

    def _paint(
        self, walkable: bool | None, cost: float | None, before: Pixel, after: Pixel
    ) -> None:
        race, grid = self._race, self._race.level.grid
        cells = self._picture.cells_along(before, after)
        if walkable is False:
            cells = cells[(cells != race.start).any(axis=1) & (cells != race.goal).any(axis=1)]
        version = grid.version
        grid.edit(cells, walkable, cost)
        self._edited |= grid.version != version


def _after(choice: str, choices: Iterable[str]) -> str:
    ring = list(choices)
    return ring[(ring.index(choice) + 1) % len(ring)]
