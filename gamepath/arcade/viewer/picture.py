"""The viewer's whole picture, the same for the window and for a recording."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gamepath.arcade.viewer import panel, style
from gamepath.arcade.viewer.board import draw_board
from gamepath.arcade.viewer.camera import Camera
from gamepath.arcade.viewer.race import Race
from gamepath.graphs import Search
from gamepath.grid.checks import Cell

SIZE = (1200, 740)
SMALLEST_SIZE = (1040, 640)

_GAP = 12
_HEADING = 46
_HEADING_WIDTH = 360
_FOOTER = 76
_BRUSH = 4


class Picture:
    """Lays out the boards and the panel, and tells what lies under a pixel (y down)."""

    def __init__(self, race: Race, size: tuple[int, int] = SIZE, *, footer: bool = True) -> None:
        self.race = race
        self.size = size
        self.pointer: style.Pixel | None = None
        self._footer = _FOOTER if footer else 0
        self._camera = Camera(race.level, self._board_size)
        self._boards: dict[tuple[Search[Cell], int, str], Image.Image] = {}

    @property
    def camera(self) -> Camera:
        """The view that all boards share. It follows changes of map, mode and size."""
        camera, level = self._camera, self.race.level
        if camera.level is not level or camera.size != self._board_size:
            self.camera = replace(camera, level=level, size=self._board_size).panned(0, 0)
        return self._camera

    @camera.setter
    def camera(self, camera: Camera) -> None:
        if camera != self._camera:
            self._camera, self._boards = camera, {}

    def draw(self) -> Image.Image:
        """The picture as it is now. Only boards whose search has moved on are drawn anew."""
        race, camera, (width, height) = self.race, self.camera, self.size
        image = Image.new("RGB", self.size, style.BACKGROUND)
        drawn, self._boards = self._boards, {}
        lanes = zip(race.searches.values(), race.reports(), self._corners, strict=True)
        for search, report, (left, top) in lanes:
            moment = (search, search.expansions, search.status)
            self._boards[moment] = drawn.get(moment) or draw_board(search, camera)
            image.paste(self._boards[moment], (left, top))
            indent = left + max(8, min(camera.left, camera.size[0] - _HEADING_WIDTH))
            panel.draw_heading(image, (indent, top - _HEADING + 14), report, search.status)
        if self._footer:
            cell = self.pointer and self.cell_at(self.pointer)
            box = (_GAP + 8, height - _FOOTER + 6, width - panel.WIDTH - _GAP - 8)
            panel.draw_footer(image, box, race, cell or None)
        image.paste(panel.draw_panel(race, height).image, (width - panel.WIDTH, 0))
        return image

    def within_board(self, pixel: style.Pixel) -> style.Pixel | None:
        """The pixel as seen from the corner of the board that it is in, if any."""
        width, height = self._board_size
        for left, top in self._corners:
            if 0 <= pixel[0] - left < width and 0 <= pixel[1] - top < height:
                return pixel[0] - left, pixel[1] - top
        return None

    def cell_at(self, pixel: style.Pixel) -> Cell | None:
        """The cell under a pixel, if any."""
        inside = self.within_board(pixel)
        cells = [] if inside is None else self.camera.cells_under([inside]).tolist()
        return tuple(cells[0]) if cells else None

    def cells_along(self, before: style.Pixel, after: style.Pixel) -> NDArray[np.intp]:
        """The (n, 2) cells that a stroke of the mouse covers. On tiny cells the brush is wider."""
        inside, room = self.within_board(after), self.camera.room
        if inside is None:
            return np.empty((0, 2), dtype=np.intp)
        radius = 0.0 if room >= _BRUSH else _BRUSH / 2
        spots = int(math.dist(before, after) / max(radius, room / 4)) + 2
        line = np.linspace(np.add(inside, before) - after, inside, spots)
        span = np.linspace(-radius, radius, math.ceil(4 * radius / room) + 1)
        brush = np.stack(np.meshgrid(span, span), axis=-1).reshape(-1, 1, 2)
        return self.camera.cells_under((line + brush).reshape(-1, 2))

    def pixel_of(self, cell: Cell) -> style.Pixel:
        """Where the first board shows the centre of a cell."""
        x, y = self.camera.centres([cell])[0] + self._corners[0]
        return x, y

    def key_at(self, pixel: style.Pixel) -> str | None:
        """The key that the panel's row under a pixel stands for, if any."""
        if pixel[0] < self.size[0] - panel.WIDTH:
            return None
        keys = panel.draw_panel(self.race, self.size[1]).keys
        return next((key for y, key in keys.items() if abs(pixel[1] - y) <= 12), None)

    @property
    def _across(self) -> int:
        return 2 if self.race.compare else 1

    @property
    def _board_size(self) -> tuple[int, int]:
        width = (self.size[0] - panel.WIDTH - 2 * _GAP) // self._across
        height = (self.size[1] - self._footer - 2 * _GAP) // self._across - _HEADING
        return width, height

    @property
    def _corners(self) -> list[tuple[int, int]]:
        width, height = self._board_size
        return [
            (_GAP + column * width, _GAP + _HEADING + row * (height + _HEADING))
            for row in range(self._across)
            for column in range(self._across)
        ]
