"""The layout of a Tiled map's tiles, and that of the cells which they are split into."""

from dataclasses import replace

import numpy as np

from gamepath.errors import InvalidValueError, LimitError, MapError
from gamepath.formats.files import MapLimitError, check_size
from gamepath.formats.tiled.model import TiledMap
from gamepath.level import Layout
from gamepath.level.bodies import Point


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
    check_size(size[0], size[1], parts)
    cells = replace(cells, width=size[0], height=size[1])
    if tiles.orientation != "staggered":
        return cells
    wanted = tiles.first_centre + np.multiply(tiles.tile_size, (-0.5, 0.5)) * (1 - 1 / parts)
    x, y = (cells.offset + wanted - cells.first_centre).tolist()
    return replace(cells, offset=(x, y))


def tile_layout(tiled_map: TiledMap, scaling: float, offset: Point, like_arcade: bool) -> Layout:
    """The layout of a map's whole tiles. arcade takes every map for an orthogonal one."""
    size, side = list(tiled_map.tile_size), tiled_map.hex_side
    axis = int(tiled_map.stagger_axis == "y")
    if like_arcade:
        return Layout("orthogonal", *tiled_map.size, (size[0] * scaling, size[1] * scaling), offset)
    if tiled_map.orientation in ("staggered", "hexagonal"):
        # Tiled keeps the corners of these tiles on whole pixels.
        size[axis] -= (size[axis] - side) % 2
        size[1 - axis] -= size[1 - axis] % 2
    is_odd = (tiled_map.stagger_index == "odd") ^ (tiled_map.origin[axis] % 2 == 1)
    try:
        return Layout(
            tiled_map.orientation,
            *tiled_map.size,
            (size[0] * scaling, size[1] * scaling),
            offset,
            stagger_axis=tiled_map.stagger_axis,
            stagger_index="odd" if is_odd else "even",
            hex_side=side * scaling,
            skew=(tiled_map.skew[0] * scaling, tiled_map.skew[1] * scaling),
        )
    except InvalidValueError as error:
        fault = MapLimitError if isinstance(error, LimitError) else MapError
        raise fault(f"{error}; mend the size of its tiles in Tiled, or the scaling") from None
