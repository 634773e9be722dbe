"""Choosing a lattice that is fine enough for a map's shapes, and drawing them on it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamepath._compile import allocating_kernel, kernel
from gamepath.level.cover import Rasteriser
from gamepath.level.layout import Ints
from gamepath.level.map_data import Stamp
from gamepath.level.model import LevelModel
from gamepath.level.objects import MapObject, Shape
from gamepath.level.patches import Mask, joined, paint, patches_of, write_patch
from gamepath.level.walking.raster import Raster
from gamepath.level.walls import MAP_SHAPED, MAP_WALL

# With squares a quarter of a tile wide, a gap loses less than half a tile.
_PARTS_OF_A_TILE = 4
# The parts are doubled if that makes at most _FEW_SQUARES, and cut to stay within _MOST_SQUARES.
_FEW_SQUARES, _MOST_SQUARES = 1 << 17, 1 << 22


class Outlines(NamedTuple):
    """The squares that a map's shapes cover.

    They count only in cells that the grid blocks, and in `tips`.

    Attributes:
        tiles: For each square by number, whether the shapes of tiles cover it.
        objects: The patches of squares that each solid object covers.
        tips: For each square by number, whether a corner of an object reaches far into its cell
            although the grid leaves that open. It can, along the edge between two cells.
    """

    tiles: Mask
    objects: dict[MapObject, Ints]
    tips: Mask


def lay_lattice(model: LevelModel) -> tuple[Raster, Outlines | None]:
    """A level's lattice, and its shapes on that unless they all fill their cells.

    This goes by the map as it was loaded, so that every copy of a level has the same lattice.
    """
    layout = model.layout
    coarse = Raster(layout)
    if not model.stamps and not model.blockers.solid_objects:
        return coarse, None
    if layout.tiling == "hexagonal":
        return coarse, _draw(model, coarse)
    parts = math.ceil(_PARTS_OF_A_TILE / layout.subdivide)
    parts = min(parts, math.isqrt(_MOST_SQUARES // coarse.size))
    if parts <= 1:
        return coarse, None
    fine = Raster(layout, parts)
    outlines = _draw(model, fine)
    if _fill_their_cells(model, fine, outlines):
        return coarse, None
    if 4 * fine.size > _FEW_SQUARES:
        return fine, outlines
    finer = Raster(layout, 2 * parts)
    return finer, _draw(model, finer)


def _draw(model: LevelModel, raster: Raster) -> Outlines:
    rasteriser, solid = _rasteriser(raster), model.blockers.solid_objects
    covered = rasteriser.cover([thing.shapes for thing in solid])
    tiles = _stamped(model.stamps, raster, rasteriser)
    cells = _cells_of_shapes(model) | (model.walls.state.flags & MAP_WALL > 0)
    tips = _tips(model, cells, raster)
    # A shape's squares in an open cell do not count, so cover the wall's squares next to them.
    blocked = _squares_of(cells, raster) | tips
    spilled = patches_of(np.ascontiguousarray(np.argwhere(tiles & ~blocked)[:, ::-1]))
    paint(tiles, _stand_ins(spilled, blocked), True)
    covered = [joined([patches, _stand_ins(patches, blocked)]) for patches in covered]
    return Outlines(tiles.ravel(), dict(zip(solid, covered, strict=True)), tips.ravel())


def _rasteriser(raster: Raster, with_rims: bool = True) -> Rasteriser:
    first_centre = raster.origin + raster.axes.sum(axis=0) / 2
    parts, size = raster.parts * raster.layout.subdivide, raster.shape[::-1]
    return Rasteriser.of_squares(first_centre, raster.inverse, size, parts, with_rims)


def _tips(model: LevelModel, blocked_cells: Mask, raster: Raster) -> Mask:
    """The squares of the cells that an object's corner reaches into and the grid leaves open."""
    if model.layout.tiling == "hexagonal":
        return np.zeros(raster.shape, bool)
    cells, shapes = Raster(model.layout), [it.shapes for it in model.blockers.solid_objects]
    reached, entered = np.zeros((2, *cells.shape), bool)
    paint(reached, joined(_rasteriser(cells).cover(shapes)), True)
    paint(entered, joined(_rasteriser(cells, with_rims=False).cover(shapes)), True)
    blocked = _squares_of(blocked_cells, cells)
    # A thin wall along an edge enters neither cell. It blocks one, and the other is to stay open.
    thin = np.pad(blocked & reached & ~entered, 1)
    beside = thin[:-2, 1:-1] | thin[2:, 1:-1] | thin[1:-1, :-2] | thin[1:-1, 2:]
    rows, columns = np.nonzero(reached & ~blocked & ~beside)
    found = cells.cells_at(np.column_stack([columns + 0.5, rows + 0.5]))
    x, y = found[model.layout.has_cells(found)].T
    tips = np.zeros_like(blocked_cells)
    tips[y, x] = True
    return _squares_of(tips, raster)


@allocating_kernel
def _stand_ins(patches: Ints, blocked: Mask) -> Ints:
    """The squares of blocked cells that lie beside those of the patches that are in open ones."""
    rows, columns = blocked.shape
    found, count = np.empty((0, 4), np.int64), 0
    for _ in range(2):  # The first round only counts.
        found, count = np.empty((count, 4), np.int64), 0
        for k in range(len(patches)):
            for row in range(patches[k, 1], patches[k, 3]):
                for column in range(patches[k, 0], patches[k, 2]):
                    if blocked[row, column]:
                        continue
                    for x, y in (
                        (column - 1, row),
                        (column + 1, row),
                        (column, row - 1),
                        (column, row + 1),
                    ):
                        if 0 <= x < columns and 0 <= y < rows and blocked[y, x]:
                            write_patch(found, count, x, y, x + 1, y + 1)
                            count += 1
    return found


def _stamped(stamps: Sequence[Stamp], raster: Raster, rasteriser: Rasteriser) -> Mask:
    """The squares under stamps. Each is drawn once for all copies that lie alike on the lattice."""
    drawn, shifts = [], []
    for shapes, points in stamps:
        places = ((points - raster.origin) @ raster.inverse).round(6)
        squares = np.floor(places).astype(np.int64)
        within = (places - squares).round(6) @ (1, 1j)
        for each in np.unique(within):
            copies = np.flatnonzero(within == each)
            drawn.append([Shape(outline + points[copies[0]], closed) for outline, closed in shapes])
            shifts.append(squares[copies] - squares[copies[0]])
    found = np.zeros(raster.shape, bool)
    for patches, shift in zip(rasteriser.cover(drawn, beyond_edges=True), shifts, strict=True):
        _press(found, patches, shift)
    return found


@kernel
def _press(found: Mask, patches: Ints, shifts: Ints) -> None:
    rows, columns = found.shape
    for copy in range(len(shifts)):
        dx, dy = shifts[copy, 0], shifts[copy, 1]
        for k in range(len(patches)):
            for y in range(max(patches[k, 1] + dy, 0), min(patches[k, 3] + dy, rows)):
                for x in range(max(patches[k, 0] + dx, 0), min(patches[k, 2] + dx, columns)):
                    found[y, x] = True


def _fill_their_cells(model: LevelModel, raster: Raster, outlines: Outlines) -> bool:
    covered = outlines.tiles.reshape(raster.shape).copy()
    paint(covered, joined(list(outlines.objects.values())), True)
    return not (_squares_of(_cells_of_shapes(model), raster) & ~covered).any()


def _cells_of_shapes(model: LevelModel) -> Mask:
    """The cells that the map blocks by nothing but shapes."""
    flags = model.walls.state.flags
    cells: Mask = flags & MAP_SHAPED > 0
    paint(cells, joined([solid.patches for solid in model.blockers.solid_objects.values()]), True)
    cells &= flags & (MAP_WALL | MAP_SHAPED) != MAP_WALL
    return cells


def _squares_of(cells: Mask, raster: Raster) -> Mask:
    """The squares that overlap any of some cells."""
    if raster.layout.tiling == "square":
        return cells.repeat(raster.parts, axis=1).repeat(raster.parts, axis=0)
    found = np.empty(raster.shape, bool)
    for squares in raster.squares_in():
        under, _, on_map = raster.cells_under(squares)
        found.ravel()[squares] = (cells.ravel()[under] & on_map).any(axis=0)
    return found
