"""A map as pictures to draw: which rectangle of which image goes where."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gamepath.formats.tiled.model import Colour, Image, Layer, Tile, TiledMap
from gamepath.formats.tiled.projection import Pose, Projection
from gamepath.formats.tiled.sheets import fit_to_sheet, measure, tiles_across
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Ints


@dataclass(frozen=True)
class Picture:
    """A rectangle of an image, and how to draw it: mirror it, stretch it, then turn it.

    Attributes:
        path: The image's file, which may be missing. None if the map names none.
        source: The rectangle's left, top, width and height in the image.
        transparent: The colour in the image that is not drawn, if any.
        size: The width and height to draw it at.
        angle: Degrees clockwise about its centre, as in arcade.
        mirrored: Whether left and right are swapped, and whether top and bottom are.
        opacity: From 0 to 1, with that of its layer.
    """

    path: Path | None
    source: tuple[int, int, int, int]
    transparent: Colour | None
    size: Point
    angle: float = 0.0
    mirrored: tuple[bool, bool] = (False, False)
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class DrawnLayer:
    """A visible layer: draw `pictures[indices[i]]` centred on `centres[i]`, for each i in turn.

    Attributes:
        name: The layer's name.
        tint: The red, green, blue and alpha, up to 255, to multiply its pictures by.
    """

    name: str
    tint: Colour
    pictures: list[Picture]
    indices: Ints
    centres: Floats


def drawn_layers(tiled_map: TiledMap, projection: Projection) -> Iterator[DrawnLayer]:
    for tileset in tiled_map.tilesets:
        fit_to_sheet(tileset)
    for layer in tiled_map.layers:
        if not layer.visible:
            continue
        if layer.tiles:
            yield _tile_layer(layer, tiled_map, projection)
        elif layer.image:
            yield _image_layer(layer, layer.image, projection)
        elif any(thing.tile for thing in layer.objects):
            yield _object_layer(layer, projection)


def _tile_layer(layer: Layer, tiled_map: TiledMap, projection: Projection) -> DrawnLayer:
    assert layer.gids is not None
    poses = [projection.tile_pose(tile, gid) for gid, tile in layer.tiles.items()]
    rows, columns = layer.gids.nonzero()
    indices = np.searchsorted(list(layer.tiles), layer.gids[rows, columns])
    tiles = np.column_stack([columns, rows]) + np.subtract(layer.corner, tiled_map.origin)
    places = projection.tiles.centres(tiles)
    if projection.tiles.orientation in ("orthogonal", "oblique"):
        across, down = tiled_map.render_order.split("-")
        order = np.lexsort(
            (columns if across == "right" else -columns, rows if down == "down" else -rows)
        )
    else:
        order = np.lexsort((places[:, 0], -places[:, 1].round(6)))
    centres = places + np.array([pose.centre for pose in poses])[indices] + projection.shift(layer)
    pictures = [
        _picture(tile, pose, layer.opacity)
        for tile, pose in zip(layer.tiles.values(), poses, strict=True)
    ]
    return DrawnLayer(layer.name, layer.tint, pictures, indices[order], centres[order])


def _object_layer(layer: Layer, projection: Projection) -> DrawnLayer:
    things = layer.objects
    if layer.sorts_objects:
        things = sorted(things, key=lambda thing: thing.position[1])
    pictures, centres = [], []
    for thing in things:
        if thing.tile and thing.visible:
            pose = projection.object_pose(thing, thing.tile, layer)
            pictures.append(_picture(thing.tile, pose, layer.opacity * thing.opacity))
            centres.append(pose.centre)
    indices = np.arange(len(pictures))
    return DrawnLayer(layer.name, layer.tint, pictures, indices, np.reshape(centres, (-1, 2)))


def _image_layer(layer: Layer, image: Image, projection: Projection) -> DrawnLayer:
    width, height = _size_of(image)
    size = width * projection.scaling, height * projection.scaling
    picture = Picture(
        image.path, (0, 0, width, height), image.transparent, size, opacity=layer.opacity
    )
    centre = projection.image_corner(layer) + np.multiply(size, (0.5, -0.5))
    return DrawnLayer(layer.name, layer.tint, [picture], np.zeros(1, np.int64), centre[None])


def _picture(tile: Tile, pose: Pose, opacity: float) -> Picture:
    tileset, (left, top) = tile.tileset, tile.corner
    width, height = map(int, tile.size)
    image = tile.image or tileset.image
    if image and not tile.image:
        columns = tileset.columns or tiles_across(tileset, _size_of(image), 0)
        row, column = divmod(tile.id, max(1, columns))
        left = tileset.margin + column * (width + tileset.spacing)
        top = tileset.margin + row * (height + tileset.spacing)
    return Picture(
        path=image.path if image else None,
        source=(left, top, width, height),
        transparent=image.transparent if image else None,
        size=(abs(pose.scale[0]) * width, abs(pose.scale[1]) * height),
        angle=pose.angle,
        mirrored=(pose.scale[0] < 0, pose.scale[1] < 0),
        opacity=opacity,
    )


def _size_of(image: Image) -> tuple[int, int]:
    """An image's size. Old maps leave it out, and then a missing image has none."""
    return image.size if all(image.size) else measure(image) or (0, 0)
