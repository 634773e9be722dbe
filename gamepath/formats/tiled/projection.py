"""Where Tiled, or arcade, draws each thing of a map, as points of a level.

Matrices here act on rows: `points @ matrix`. Tiled's screen has y down; a level has y up.
"""

import math
from typing import NamedTuple

import numpy as np

from gamepath.formats.tiled.layouts import tile_layout
from gamepath.formats.tiled.library import ALIGNMENTS
from gamepath.formats.tiled.model import (
    FLIPPED_DIAGONALLY,
    FLIPPED_X,
    FLIPPED_Y,
    TURNED_120,
    Layer,
    Tile,
    TiledMap,
    TiledObject,
)
from gamepath.formats.tiled.outlines import collision_shapes, isometric, outline, rotation
from gamepath.level import Shape
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats


class Pose(NamedTuple):
    """How a tile's picture lies: scaled (mirrored if negative), turned clockwise, then moved."""

    scale: Point
    angle: float
    centre: Floats

    def place(self, points: Floats) -> Floats:
        """Pixels from the picture's centre, y down, as points."""
        return np.asarray((points * self.scale) @ rotation(self.angle) * (1, -1) + self.centre)


class Ground(NamedTuple):
    """So many tiles to the right and upwards of a tile's place, moved by so many pixels."""

    columns: int
    rows: int
    x: float
    y: float


OWN_PLACE = Ground(1, 1, 0, 0)


class Projection:
    """The geometry of one map at one scale.

    Attributes:
        tiles: The layout of the map's tiles.
        like_arcade: Whether to lay things out as arcade does: every map as an orthogonal one,
            without offsets, and with tiles at their own size, hung by the bottom left corner.
    """

    def __init__(
        self, tiled_map: TiledMap, scaling: float, offset: Point, like_arcade: bool
    ) -> None:
        self.like_arcade = like_arcade
        self.scaling = scaling
        self.tiles = tile_layout(tiled_map, scaling, offset, like_arcade)
        self._tile_size = width, height = tiled_map.tile_size
        self._up = np.array([scaling, -scaling])
        basis, orientation = self.tiles.basis, self.tiles.orientation
        self._to_screen = np.identity(2)
        if orientation == "isometric":
            self._to_screen = isometric((width, height))
        elif orientation == "oblique":
            self._to_screen = basis / self._up / [[width], [height]]
        self._to_points = self._to_screen * self._up
        # From a tile's centre to the corner at which Tiled starts counting pixels.
        half_tile = np.multiply(self.tiles.tile_size, (0.5, -0.5))
        to_corner = -basis.sum(axis=0) / 2 if self.tiles.tiling == "square" else -half_tile
        self._zero = self.tiles.first_centre - tiled_map.origin @ basis + to_corner
        self._to_bottom_left = half_tile * (-1, 1)
        if orientation == "oblique":
            self._to_bottom_left = (basis[1] - basis[0]) / 2
        self._image_zero = self._zero.copy()
        if orientation == "isometric":
            self._image_zero[0] -= tiled_map.size[1] * half_tile[0]

    def shift(self, layer: Layer) -> Floats:
        """How far a layer is moved."""
        return np.asarray(self._up * ((0, 0) if self.like_arcade else layer.offset))

    def image_corner(self, layer: Layer) -> Floats:
        """The top left corner of an image layer's picture."""
        return np.asarray(self._image_zero + self._up * layer.offset)

    def tile_pose(self, tile: Tile, flips: int) -> Pose:
        """A tile in a tile layer, from the centre of its place."""
        pose = self._pose(tile, flips, self._drawn_size(tile))
        return pose._replace(centre=pose.centre + self._to_bottom_left)

    def tile_ground(self, tile: Tile, flips: int) -> Ground:
        """The ground that a whole tile stands on.

        On an orthogonal map that is what its picture covers, in whole tiles. But an offset on a
        picture of another size than the map's tiles only seats it on its own place.
        """
        if self.tiles.orientation != "orthogonal":
            return OWN_PLACE
        size = self._drawn_size(tile)
        if any(tile.tileset.offset) and not self.like_arcade:
            x, y = self._up * tile.tileset.offset * np.divide(size, np.maximum(tile.size, 1))
            return Ground(1, 1, x, y) if size == self._tile_size else OWN_PLACE
        width, height = size[::-1] if flips & FLIPPED_DIAGONALLY else size
        columns = math.ceil(width / self._tile_size[0] - 0.5)
        rows = math.ceil(height / self._tile_size[1] - 0.5)
        return Ground(max(1, columns), max(1, rows), 0, 0)

    def ground_outline(self, ground: Ground) -> Floats:
        """The corners of a tile's ground, from the centre of its place."""
        from_corner = self.tiles.outline - self._to_bottom_left
        return np.asarray(from_corner * ground[:2] + self._to_bottom_left + ground[2:])

    def object_pose(self, thing: TiledObject, tile: Tile, layer: Layer) -> Pose:
        """The picture of a tile object."""
        pose = self._pose(tile, thing.flips, thing.size)
        centre = self._from_bottom_left(thing, tile, layer, pose.centre)
        return Pose(pose.scale, pose.angle + thing.rotation, centre)

    def object_shapes(self, thing: TiledObject, layer: Layer) -> tuple[Point, tuple[Shape, ...]]:
        """An object's centre, and what it covers."""
        if thing.tile:
            return self._tile_object_shapes(thing, thing.tile, layer)
        # Text is upright on any map.
        matrix = np.diag(self._up) if thing.kind == "text" else self._to_points
        if thing.rotation:
            matrix = matrix @ rotation(-thing.rotation)
        anchor = self._anchor(thing, layer)
        centre, shape = outline(thing)
        x, y = (centre @ matrix + anchor).tolist()
        return (x, y), (Shape(shape.points @ matrix + anchor, shape.closed),) if shape else ()

    def _tile_object_shapes(
        self, thing: TiledObject, tile: Tile, layer: Layer
    ) -> tuple[Point, tuple[Shape, ...]]:
        pose = self.object_pose(thing, tile, layer)
        x, y = pose.centre.tolist()
        if shapes := collision_shapes(tile):
            return (x, y), tuple(Shape(pose.place(points), closed) for points, closed in shapes)
        if self.tiles.orientation in ("orthogonal", "oblique"):
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * tile.size / 2
            return (x, y), (Shape(pose.place(corners)),)
        # The picture stands upright, on ground that is a tile's shape and as wide as itself.
        ground = self.tiles.outline - self._to_bottom_left
        ground = ground * thing.size[0] / self._tile_size[0]
        return (x, y), (Shape(self._from_bottom_left(thing, tile, layer, ground)),)

    def _drawn_size(self, tile: Tile) -> Point:
        return self._tile_size if tile.tileset.fits_grid and not self.like_arcade else tile.size

    def _anchor(self, thing: TiledObject, layer: Layer) -> Floats:
        return np.asarray(thing.position @ self._to_points + self._zero + self.shift(layer))

    def _from_bottom_left(
        self, thing: TiledObject, tile: Tile, layer: Layer, points: Floats
    ) -> Floats:
        """Points measured from a tile object's bottom left corner, as points of the level."""
        alignment = "unspecified" if self.like_arcade else tile.tileset.alignment
        default = "bottom" if self.tiles.orientation == "isometric" else "bottomleft"
        across, down = ALIGNMENTS.get(alignment, ALIGNMENTS[default])
        corner = self._up * thing.size * (-across, 1 - down)
        return np.asarray(
            (points + corner) @ rotation(-thing.rotation) + self._anchor(thing, layer)
        )

    def _pose(self, tile: Tile, flips: int, size: Point) -> Pose:
        """A tile that fills a box of this size, from the box's bottom left corner."""
        width, height = size
        scale_x, scale_y = width / (tile.size[0] or 1), height / (tile.size[1] or 1)
        if tile.tileset.keeps_aspect and not self.like_arcade:
            scale_x = scale_y = min(scale_x, scale_y)
        offset_x, offset_y = (0, 0) if self.like_arcade else tile.tileset.offset
        mirror_x, mirror_y, angle = bool(flips & FLIPPED_X), bool(flips & FLIPPED_Y), 0
        if self.tiles.orientation == "hexagonal":
            angle = 60 * bool(flips & FLIPPED_DIAGONALLY) + 120 * bool(flips & TURNED_120)
        elif flips & FLIPPED_DIAGONALLY:
            mirror_x, mirror_y, angle = mirror_y, not mirror_x, 90
            width, height = height, width
        centre = self._up * (width / 2 + offset_x * scale_x, offset_y * scale_y - height / 2)
        scale_x *= -self.scaling if mirror_x else self.scaling
        scale_y *= -self.scaling if mirror_y else self.scaling
        return Pose((scale_x, scale_y), angle, centre)
