"""The outlines of Tiled's shapes, in its own pixels."""

import math

import numpy as np

from gamepath.formats.tiled.model import Tile, TiledObject
from gamepath.level import Shape
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats


def outline(thing: TiledObject) -> tuple[Point, Shape | None]:
    """An object's centre and outline, from its position and unturned. Points and text have none."""
    width, height = thing.size
    if thing.kind in ("polygon", "polyline") and thing.points:
        xs, ys = zip(*thing.points, strict=True)
        centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        return centre, Shape(np.array(thing.points), thing.kind == "polygon")
    if thing.kind == "point":
        return (0, 0), None
    centre = width / 2, height / 2
    if thing.kind == "text" or width == height == 0:
        return centre, None
    if thing.kind not in ("ellipse", "capsule"):
        return centre, Shape(np.array([(0, 0), (width, 0), (width, height), (0, height)], float))
    half = np.abs(centre)
    radii = half if thing.kind == "ellipse" else np.full(2, half.min())
    return centre, Shape(_rounded(half, radii) + centre)


def collision_shapes(tile: Tile) -> list[Shape]:
    """A tile's collision shapes, from the centre of its picture."""
    matrix, zero = np.identity(2), np.divide(tile.size, -2)
    if grid := tile.tileset.isometric_grid:
        matrix, zero = isometric(grid), zero + np.array([grid[0] / 2, tile.size[1] - grid[1]])
    return [
        Shape(
            shape.points @ matrix @ rotation(thing.rotation) + thing.position @ matrix + zero,
            shape.closed,
        )
        for thing in tile.collision
        if (shape := outline(thing)[1])
    ]


def isometric(tile_size: Point) -> Floats:
    """The matrix from an isometric map's pixels, a tile's height to a tile, to the screen's."""
    across = tile_size[0] / tile_size[1] / 2
    return np.array([(across, 0.5), (-across, 0.5)])


def rotation(degrees: float) -> Floats:
    """The matrix that turns x towards y: clockwise where y is down."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([(cos, sin), (-sin, cos)])


def _rounded(half: Floats, radii: Floats) -> Floats:
    """A box with round corners, true to about a tenth of a pixel."""
    steps = min(64, 4 + int(2 * math.sqrt(radii.max())))
    angles = np.linspace(0, math.pi / 2, steps)
    quarter = np.column_stack([np.cos(angles), np.sin(angles)]) * radii + (half - radii)
    lower = np.concatenate([quarter, quarter[::-1] * (-1, 1)])
    return np.concatenate([lower, -lower])
