"""The layout of a Tiled map's tiles, and that of the cells which they are split into."""

import math
from dataclasses import replace

import numpy as np

from gamepath.errors import InvalidValueError, MapError
from gamepath.formats.files import check_size
from gamepath.formats.tiled.model import TiledMap
from gamepath.level import Layout
from gamepath.level.bodies import Point
from gamepath.level.level import check_extent


def subdivided(tiles: Layout, parts: int) -> Layout:
    """The layout with each tile split into parts x parts cells."""
    if parts == 1:
        return tiles
    if tiles.orientation == "hexagonal":
        raise InvalidValueError("a hexagon does not split into hexagons; leave subdivide at 1")
    size = [tiles.width * parts, tiles.height * parts]
    cells = replace(tiles, subdivide=parts)
    if tiles.orientation == "staggered":  # Its ragged edges need cells too.
        axis = int(tiles.stagger_axis == "y")
        size[axis] += parts - 1
        size[1 - axis] += parts // 2
        cells = replace(cells, stagger_index=tiles.stagger_index if parts % 2 else "even")
    check_size(size[0], size[1], "cells with this subdivide")
    cells = replace(cells, width=size[0], height=size[1])
    if tiles.orientation != "staggered":
        return cells
    wanted = tiles.first_centre + np.multiply(tiles.tile_size, (-0.5, 0.5)) * (1 - 1 / parts)
    x, y = (cells.offset + wanted - cells.first_centre).tolist()
    return replace(cells, offset=(x, y))


def tile_layout(tiled_map: TiledMap, scaling: float, offset: Point, like_arcade: bool) -> Layout:
    size = list(tiled_map.tile_size)
    layout = Layout("orthogonal", *tiled_map.size, (size[0] * scaling, size[1] * scaling), offset)
    if not like_arcade:
        skew_x, skew_y = tiled_map.skew
        if math.isclose(skew_x * skew_y, size[0] * size[1]):
            raise MapError("its skew flattens every tile into a line; lessen the skew in Tiled")
        layout = replace(
            layout, orientation=tiled_map.orientation, skew=(skew_x * scaling, skew_y * scaling)
        )
    if layout.tiling != "square":
        axis, side = int(tiled_map.stagger_axis == "y"), tiled_map.hex_side
        # Tiled keeps the corners of these tiles on whole pixels.
        size[axis] -= (size[axis] - side) % 2
        size[1 - axis] -= size[1 - axis] % 2
        if min(size) < 1 or side > size[axis]:
            raise MapError("its tiles are too small for their shape; mend their size in Tiled")
        is_odd = (tiled_map.stagger_index == "odd") ^ (tiled_map.origin[axis] % 2 == 1)
        layout = replace(
            layout,
            tile_size=(size[0] * scaling, size[1] * scaling),
            stagger_axis=tiled_map.stagger_axis,
            stagger_index="odd" if is_odd else "even",
            hex_side=side * scaling,
        )
    check_extent(layout)
    return layout
