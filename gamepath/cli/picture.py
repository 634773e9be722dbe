"""A picture of a level's walls, costs and regions, made without a display."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gamepath.cli.maps import check_not_an_image_of
from gamepath.errors import InvalidValueError
from gamepath.formats import LoadedLevel, printable

_BACKGROUND = (255, 255, 255)
_WALL = (52, 56, 70)
_MAIN_REGION = (238, 236, 228)
_OTHER_REGIONS = np.array([(190, 215, 245), (225, 200, 240), (185, 230, 225), (250, 205, 215)])
_DEAR, _CHEAP = (170, 110, 40), (90, 190, 90)
_FINE, _PROBLEM = (20, 100, 220), (225, 30, 40)

_USUAL_SIDE, _LONGEST_SIDE = 1200, 4096
_MARGIN = 16


class Picture:
    """Walls are dark, dear ground brown, cheap ground green, and lesser regions tinted."""

    def __init__(self, level: LoadedLevel) -> None:
        from PIL import Image, ImageDraw, ImageFont, ImageOps

        self._level = level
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

    def line(self, cells: Sequence[Sequence[int]]) -> None:
        """Join the centres of some cells."""
        if len(cells) > 1:
            corners = self._place(self._level.layout.centres(cells)).ravel().tolist()
            self._draw.line(corners, _FINE, max(2, self._cell_pixels // 6), "curve")

    def mark(self, point: tuple[float, float], label: str, *, is_problem: bool) -> None:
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

    def _place(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray((points - self._top_left) * (self._zoom, -self._zoom) + _MARGIN)

    def _pixels(self, width: int, height: int) -> NDArray[np.uint8]:
        grid = self._level.grid
        regions, cost = grid.regions, grid.cost
        largest = np.bincount(regions[regions > 0], minlength=1).argmax()
        pixels = np.empty((height, width, 3), np.uint8)
        points = np.empty((width, 2))
        points[:, 0] = self._top_left[0] + (np.arange(width) + 0.5) / self._zoom
        above = np.zeros((width, 2), np.int64)
        for row in range(height):
            points[:, 1] = self._top_left[1] - (row + 0.5) / self._zoom
            cells = self._level.layout.cells_at(points)
            x, y = cells.clip(0, (grid.width - 1, grid.height - 1)).T
            colours = _colours(regions[y, x], cost[y, x], int(largest))
            if self._cell_pixels >= 8:
                colours[((cells != above) | (cells != np.roll(cells, 1, axis=0))).any(axis=1)] *= (
                    0.9
                )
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
