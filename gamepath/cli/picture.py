"""A picture of a level's walls, costs, areas and links, made without a display."""

import cmath
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamepath.cli.maps import check_not_an_image_of
from gamepath.cli.view import View
from gamepath.errors import InvalidValueError
from gamepath.formats import LoadedLevel, printable
from gamepath.level.layout import Floats

_BACKGROUND = (255, 255, 255)
_WALL = (52, 56, 70)
_SEEN_THROUGH = (120, 145, 175)
_MAIN_REGION = (238, 236, 228)
_OTHER_REGIONS = np.array([(190, 215, 245), (225, 200, 240), (185, 230, 225), (250, 205, 215)])
_DEAR, _CHEAP = (170, 110, 40), (90, 190, 90)
_FINE, _PROBLEM = (20, 100, 220), (225, 30, 40)
_FAINT, _PASSAGE = (160, 190, 230), (150, 50, 190)
_AREAS = ((240, 140, 0), (0, 160, 150), (220, 70, 160), (120, 160, 0))

_USUAL_SIDE, _LONGEST_SIDE = 1200, 4096
_MARGIN = 16


class Picture:
    """Walls are dark, dear ground brown, cheap ground green, and lesser regions tinted.

    Areas are striped, and links and one-way cells are purple arrows.
    """

    def __init__(
        self, level: LoadedLevel, view: View, areas: Sequence[str], *, is_side_view: bool
    ) -> None:
        from PIL import Image, ImageDraw, ImageFont, ImageOps

        self._level, self._view, self._is_side_view = level, view, is_side_view
        self._areas = {name: level.area(name) for name in areas}
        left, bottom, right, top = level.layout.bounds
        longest = max(right - left, top - bottom)
        cell = float(np.ptp(level.layout.outline, axis=0).min())
        # Whole pixels to a cell keep thin walls from flickering in and out.
        self._cell_pixels = min(48, max(1, int(_USUAL_SIDE * cell / longest)))
        self._zoom = min(self._cell_pixels / cell, _LONGEST_SIDE / longest)
        self._top_left = np.array([left, top])
        width, height = (max(1, round(side * self._zoom)) for side in (right - left, top - bottom))
        cells = Image.fromarray(self._pixels(width, height))
        self._image = ImageOps.expand(cells, _MARGIN, _BACKGROUND)
        self._draw = ImageDraw.Draw(self._image)
        self._font = ImageFont.load_default(13)
        self._draw_passages()
        across = float(_MARGIN)
        for name, colour in zip(self._areas, cycle(_AREAS)):
            label = printable(name)[:40]
            self._draw.text((across, 0), label, colour, self._font)
            across += self._font.getlength(label) + _MARGIN

    def lines(self, lines: Iterable[Floats], *, is_faint: bool = False) -> None:
        """Draw lines, each through (n, 2) points."""
        colour, width = (_FAINT, 1) if is_faint else (_FINE, max(2, self._cell_pixels // 8))
        for points in lines:
            self._draw.line(self._place(points).ravel().tolist(), colour, width, "curve")

    def mark(self, point: ArrayLike, label: str, *, is_problem: bool) -> None:
        """Put a dot with a label on a point, or on the edge nearest to it."""
        x, y = self._place(point).clip(0, self._image.size).tolist()
        colour, radius = _PROBLEM if is_problem else _FINE, max(3, self._cell_pixels / 4)
        self._draw.circle((x, y), radius, colour, _BACKGROUND)
        side = 1 if x < self._image.width * 0.8 else -1
        self._draw.text(
            (x + side * (radius + 3), y),
            printable(label)[:40],
            colour,
            self._font,
            anchor="lm" if side > 0 else "rm",
            stroke_width=2,
            stroke_fill=_BACKGROUND,
        )

    def save(self, path: Path) -> None:
        if path.suffix.lower() != ".png":
            raise InvalidValueError(f"--png names {str(path)!r}; give a name that ends in .png")
        check_not_an_image_of(self._level, path)
        self._image.save(path, "PNG", compress_level=3)

    def _draw_passages(self) -> None:
        layout, one_way = self._level.layout, self._level.grid.one_way
        centres = layout.centres(np.argwhere(one_way)[:, ::-1])
        steps = 0.3 * layout.one_way_steps(one_way[one_way > 0])
        for centre, step in zip(centres, steps, strict=True):
            self._arrow(centre - step, centre + step)
        for link in self._level.links:
            self._arrow(link.a, link.b)
            if link.both_ways:
                self._arrow(link.b, link.a)

    def _arrow(self, tail: ArrayLike, tip: ArrayLike) -> None:
        start, end = (complex(*self._place(point)) for point in (tail, tip))
        head = cmath.rect(max(3, self._cell_pixels / 3), cmath.phase(start - end))
        corners = [end, end + head * (1 + 0.5j), end + head * (1 - 0.5j)]
        shaft = [(each.real, each.imag) for each in (start, end + head / 2)]
        self._draw.line(shaft, _PASSAGE, max(1, self._cell_pixels // 12))
        self._draw.polygon([(corner.real, corner.imag) for corner in corners], _PASSAGE)

    def _place(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray((points - self._top_left) * (self._zoom, -self._zoom) + _MARGIN)

    def _pixels(self, width: int, height: int) -> NDArray[np.uint8]:
        grid, view = self._level.grid, self._view
        regions, cost, transparent = view.grid.regions, view.grid.cost, grid.transparent
        largest = np.bincount(regions[regions > 0], minlength=1).argmax()
        pixels = np.empty((height, width, 3), np.uint8)
        points = np.empty((width, 2))
        points[:, 0] = self._top_left[0] + (np.arange(width) + 0.5) / self._zoom
        above = np.zeros((width, 2), np.int64)
        for row in range(height):
            points[:, 1] = self._top_left[1] - (row + 0.5) / self._zoom
            cells = self._level.layout.cells_at(points)
            x, y = cells.clip(0, (grid.width - 1, grid.height - 1)).T
            square = tuple(view.squares_at(points).T[::-1])
            labels = regions[square]
            if self._is_side_view:
                labels = np.where(labels, largest, 0)
            colours = _colours(labels, cost[square], int(largest))
            colours[(labels == 0) & transparent[y, x] & ~grid.walkable[y, x]] = _SEEN_THROUGH
            stripes = (np.arange(width) + row) // 2 % (2 + len(self._areas))
            for index, area in enumerate(self._areas.values()):
                colours[area[y, x] & (stripes == index)] = _AREAS[index % len(_AREAS)]
            if self._cell_pixels >= 8:
                is_edge = (cells != above) | (cells != np.roll(cells, 1, axis=0))
                colours[is_edge.any(axis=1)] *= 0.9
            colours[(x != cells[:, 0]) | (y != cells[:, 1])] = _BACKGROUND
            pixels[row], above = colours, cells
        return pixels


def _colours(
    regions: NDArray[np.int32], cost: NDArray[np.float64], largest: int
) -> NDArray[np.float64]:
    colours = _OTHER_REGIONS[regions % len(_OTHER_REGIONS)].astype(float)
    colours[regions == largest] = _MAIN_REGION
    strength = 0.85 * (1 - np.minimum(cost, 1 / cost))[:, None]
    colours += (np.where(cost[:, None] > 1, _DEAR, _CHEAP) - colours) * strength
    colours[regions == 0] = _WALL
    return np.asarray(colours)
