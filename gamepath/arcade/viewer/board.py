"""Draws one search on its map."""

import functools
import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from gamepath.arcade.viewer import style
from gamepath.arcade.viewer.camera import EDGE, PLAIN, STRIPE, Camera
from gamepath.graphs import Search
from gamepath.grid.checks import Cell

ROOM_FOR_NUMBERS = 34
_ROOM_FOR_ARROWS = 20

# A cell's look is one of these, or CLOSED plus a shade...
_FLOOR, _WALL, _OPEN, _CURRENT, _PATH, _START, _GOAL, _CLOSED = range(8)
_SHADES = 32
_LOOKS = _CLOSED + _SHADES
# ...on the ground that lies between two of these costs: road, plain, then ever deeper mud.
_GROUND_COSTS = (1.0, math.nextafter(1.0, 2.0), 2.5, 7.5)
_GROUND_TINTS = ((style.ROAD, 0.3), (style.MUD, 0.0), *((style.MUD, t) for t in (0.28, 0.45, 0.7)))


def draw_board(search: Search[Cell], camera: Camera) -> Image.Image:
    """The map in the camera's view, with the state of the search on it."""
    raster = camera.raster
    costs, closed = search.grid_run.costs_and_closed(raster.nodes)
    path = search.grid_run.found.cells if search.status == "found" else None
    image = _paint_cells(camera, _looks(search, camera, costs, closed, path))
    if camera.room < 1:  # Each pixel shows one of several cells, which looks like noise.
        image = image.filter(ImageFilter.BoxBlur(0.7))
    numbered = camera.room >= ROOM_FOR_NUMBERS
    if camera.room >= _ROOM_FOR_ARROWS:
        reached = raster.nodes[np.isfinite(costs)]
        cells = list(map(camera.level.grid.cell_of, reached.tolist()))
        _draw_parents(image, search, camera, cells)
        if numbered:
            _draw_numbers(image, search, camera, cells)
    if not numbered:
        _draw_route(image, search, camera, path)
    return image


def _looks(
    search: Search[Cell],
    camera: Camera,
    costs: NDArray[np.float64],
    closed: NDArray[np.bool_],
    path: NDArray[np.intp] | None,
) -> NDArray[np.uint8]:
    """The look of each cell in view."""
    raster, grid = camera.raster, camera.level.grid
    looks = np.where(np.isfinite(costs), np.uint8(_OPEN), np.uint8(_FLOOR))
    settled = costs[closed]
    if settled.any():
        settled *= (_SHADES - 1) / settled.max()
    looks[closed] = _CLOSED + settled
    looks[~grid.walkable.take(raster.nodes)] = _WALL
    if path is not None:
        looks[raster.find(path)] = _PATH
    elif search.status == "running" and search.current is not None:
        looks[raster.find([search.current])] = _CURRENT
    if camera.room >= ROOM_FOR_NUMBERS:
        looks[raster.find([search.start])] = _START
        looks[raster.find([search.goal])] = _GOAL
    return looks


def _paint_cells(camera: Camera, looks: NDArray[np.uint8]) -> Image.Image:
    raster = camera.raster
    costs = camera.level.grid.cost.take(raster.nodes)
    codes = looks.copy()
    for threshold in _GROUND_COSTS:
        codes += (costs >= threshold) * np.uint8(_LOOKS)
    palette = _palette()
    colours = palette.take(np.append(codes, np.uint8(palette.shape[1] - 1)), axis=1)
    return Image.frombytes("RGB", camera.size, colours.take(raster.pixels).tobytes(), "raw", "RGBX")


@functools.cache
def _palette() -> NDArray[np.uint32]:
    """Packed colours by kind of pixel, then by ground and look; last, the background."""
    special = (style.FLOOR, style.WALL, style.OPEN, style.CURRENT, style.PATH)
    shades = np.linspace(style.CLOSED_NEAR, style.CLOSED_FAR, _SHADES)
    looks = np.vstack([*special, style.START, style.GOAL, shades])
    tinted = ~np.isin(np.arange(_LOOKS), (_WALL, _START, _GOAL))[:, np.newaxis]
    colours = np.empty((3, len(_GROUND_TINTS) * _LOOKS + 1, 4), dtype=np.uint8)
    for kind, depth in ((PLAIN, 0.45), (STRIPE, 1.0), (EDGE, 0.7)):
        grounds = [looks + (tint - looks) * tinted * share * depth for tint, share in _GROUND_TINTS]
        shade = 0.8 if kind == EDGE else 1.0
        colours[kind, :, :3] = np.vstack([shade * np.vstack(grounds), style.BACKGROUND])
    return colours.view(np.uint32)[..., 0]


def _draw_parents(
    image: Image.Image, search: Search[Cell], camera: Camera, cells: list[Cell]
) -> None:
    """An arrowhead on each cell, towards the cell that it was reached from."""
    if not cells:
        return
    centres = camera.centres(cells)
    steps = camera.centres([search.parent(cell) or cell for cell in cells]) - centres
    angles = np.degrees(np.arctan2(steps[:, 1], steps[:, 0])).round().astype(int)
    # Where there are numbers, the arrowhead makes way for them.
    places = centres + steps * (0.46 if camera.room >= ROOM_FOR_NUMBERS else 0.0)
    size = max(8, round(camera.room * 0.19))
    for cell, (x, y), angle in zip(cells, places.tolist(), angles.tolist(), strict=True):
        if cell != search.start:
            style.stamp(image, (x, y), style.arrowhead(size, angle), style.ARROW)


def _draw_numbers(
    image: Image.Image, search: Search[Cell], camera: Camera, cells: list[Cell]
) -> None:
    room = int(camera.room)
    if search.goal not in cells:
        x, y = camera.centres([search.goal])[0]
        style.write(image, (x, y), "goal", style.WHITE, room * 3 // 10, bold=True, align=0.5)
    if not cells:
        return
    for cell, (x, y) in zip(cells, camera.centres(cells).tolist(), strict=True):
        values = [search.g(cell)]
        if search.algorithm == "astar":
            values += [search.h(cell), search.f(cell)]
        ink = style.WHITE if cell in (search.start, search.goal) else style.INK
        style.stamp(image, (x, y), numbers(room, *map(style.brief, values)), ink)


@functools.lru_cache(maxsize=4096)
def numbers(room: int, g: str, h: str | None = None, f: str | None = None) -> Image.Image:
    """A mask for a cell: F between G and H, which are in opposite corners; or else G alone."""
    mask = Image.new("L", (room, room))
    style.write(mask, (room / 2, room / 2), f or g, 255, round(room * 0.3), bold=True, align=0.5)
    if h is None:
        return mask
    small = max(9, round(room * 0.23))
    style.write(mask, (room * 0.07, room * 0.19), g, 225, small)
    style.write(mask, (room * 0.92, room * 0.81), h, 225, small, align=1.0)
    return mask


def _draw_route(
    image: Image.Image, search: Search[Cell], camera: Camera, path: NDArray[np.intp] | None
) -> None:
    """The path as a line and its ends as discs, which show however small the cells are."""
    if path is not None:
        corners = (camera.centres(path) - 0.5).ravel().tolist()
        thickness = 3 if camera.room >= 6 else 2
        ImageDraw.Draw(image).line(corners, style.PATH_LINE, thickness)
    side = max(15, round(camera.room * 0.95))
    ends = camera.centres([search.start, search.goal]).tolist()
    for (x, y), colour in zip(ends, (style.START, style.GOAL), strict=True):
        for diameter, fill in ((side, style.WHITE), (side - 4, colour)):
            style.stamp(image, (x, y), style.rounded_box(diameter, diameter, diameter / 2), fill)
