"""Marks the cells under a layer's tiles. Each kind of tile is rasterised once, as a stamp."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.formats.tiled.model import Layer
from gamepath.formats.tiled.outlines import collision_shapes
from gamepath.formats.tiled.projection import OWN_PLACE, Ground, Projection
from gamepath.level import Layout, Shape
from gamepath.level.cover import Mask, cells_of, cover_each, paint
from gamepath.level.layout import Ints

# Painting one patch from Python takes about as long as numpy does to pass over this many tiles.
_PATCH_EFFORT = 500


class Stamper:
    """Paints arrays of a level's cells from tile layers."""

    def __init__(self, projection: Projection, cells: Layout, origin: tuple[int, int]) -> None:
        self._projection = projection
        self._cells = cells
        self._origin = origin
        # Shifted rows or columns have other neighbours, so they need stamps of their own.
        self._samples = (0,) if cells.tiling == "square" else (0, 1)

    def paint(
        self,
        array: NDArray[Any],
        value: Any,
        layer: Layer,
        gids: Collection[int],
        by_shapes: bool = False,
    ) -> None:
        """Set the cells under a layer's tiles of these ids, or under their collision shapes."""
        if not gids or layer.gids is None:
            return
        corner = np.subtract(layer.corner, self._origin)
        for sample in self._samples:
            for stamp, alike in self._stamps(layer, gids, sample, by_shapes):
                is_all = len(alike) == len(layer.tiles)
                tiles = (
                    layer.gids != 0 if is_all else np.isin(layer.gids, np.array(alike, np.uint32))
                )
                self._press(array, value, stamp, tiles, corner, sample)

    def on_tiles(self) -> Mask:
        """The cells that lie on the map's tiles: all, unless it is staggered and subdivided."""
        cells, tiles = self._cells, self._projection.tiles
        if cells.tiling == "square" or cells.subdivide == 1:
            return np.ones((cells.height, cells.width), bool)
        found = np.zeros((cells.height, cells.width), bool)
        for sample in self._samples:
            [stamp] = self._rasterise([[Shape(tiles.outline)]], sample)
            everywhere = np.ones((tiles.height, tiles.width), bool)
            self._press(found, True, stamp, everywhere, np.zeros(2, np.int64), sample)
        return found

    def _stamps(
        self, layer: Layer, gids: Collection[int], sample: int, by_shapes: bool
    ) -> list[tuple[Ints, list[int]]]:
        """Each different stamp, and the tile ids that have it."""
        projection, shift = self._projection, self._projection.shift(layer)
        whole: dict[Ground, list[int]] = defaultdict(list)
        owners, outlines = [], []
        for gid in gids:
            tile = layer.tiles[gid]
            if by_shapes and tile.collision and (shapes := collision_shapes(tile)):
                pose = projection.tile_pose(tile, gid)
                owners.append([gid])
                outlines.append([Shape(pose.place(p) + shift, closed) for p, closed in shapes])
            else:
                whole[projection.tile_ground(tile, gid)].append(gid)
        parts = self._cells.subdivide
        alike: dict[bytes, list[int]] = defaultdict(list)
        for ground, group in whole.items():
            if ground != OWN_PLACE or shift.any() or (parts > 1 and self._cells.tiling != "square"):
                owners.append(group)
                outlines.append([Shape(projection.ground_outline(ground) + shift)])
            else:
                alike[np.array([0, 0, parts, parts], np.int64).tobytes()] += group
        for stamp, group in zip(self._rasterise(outlines, sample), owners, strict=True):
            alike[stamp.tobytes()] += group
        return [
            (np.frombuffer(key, np.int64).reshape(-1, 4), group) for key, group in alike.items()
        ]

    def _rasterise(self, outlines: list[list[Shape]], sample: int) -> list[Ints]:
        """The patches under shapes drawn round a tile's centre, from that tile's first cell."""
        centre = self._projection.tiles.centres((sample, sample))
        placed = [
            [Shape(points + centre, closed) for points, closed in shapes] for shapes in outlines
        ]
        stamps = cover_each(self._cells, placed, beyond_edges=True)
        return [stamp - sample * self._cells.subdivide for stamp in stamps]

    def _press(
        self, array: NDArray[Any], value: Any, stamp: Ints, tiles: Mask, corner: Ints, sample: int
    ) -> None:
        """Paint a stamp at each marked tile of the sample's kind of row or column."""
        stride = np.ones(2, np.int64)
        if len(self._samples) > 1:
            stride[int(self._cells.stagger_axis == "y")] = 2
        skip = (sample - corner) % stride
        tiles = tiles[skip[1] :: stride[1], skip[0] :: stride[0]]
        start, step = (corner + skip) * self._cells.subdivide, stride * self._cells.subdivide
        area = int((stamp[:, 2:] - stamp[:, :2]).prod(axis=1).sum())
        if np.count_nonzero(tiles) * len(stamp) * _PATCH_EFFORT < area * (
            tiles.size + _PATCH_EFFORT
        ):
            for place in np.argwhere(tiles)[:, ::-1] * step + start:
                paint(array, (stamp + np.tile(place, 2)).clip(0), value)
            return
        for first in cells_of(stamp)[0] + start:
            cut = np.maximum(0, -(first // step))
            x, y = first + cut * step
            target, where = array[y :: step[1], x :: step[0]], tiles[cut[1] :, cut[0] :]
            rows, columns = np.minimum(target.shape, where.shape)
            np.copyto(target[:rows, :columns], value, where=where[:rows, :columns])
