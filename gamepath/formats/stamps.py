"""Marks the cells under a layer's tiles. Each kind of tile is rasterised once, as a stamp."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.formats.tiled.model import Layer, Tile
from gamepath.formats.tiled.outlines import collision_shapes
from gamepath.formats.tiled.projection import OWN_PLACE, Ground, Projection
from gamepath.level import Layout, Shape
from gamepath.level.cover import SPILL, cover_each
from gamepath.level.layout import Floats, Ints
from gamepath.level.patches import Mask, cells_of

# Layers are worked through in bands of about this many tiles, to bound the memory.
_BAND = 2**20


class Stamper:
    """Paints arrays of a level's cells from tile layers."""

    def __init__(self, projection: Projection, cells: Layout, origin: tuple[int, int]) -> None:
        self._projection = projection
        self._cells = cells
        self._origin = origin
        # Shifted rows or columns have other neighbours, so they need stamps of their own.
        self._parities = (0,) if cells.tiling == "square" else (0, 1)

    def paint(
        self,
        array: NDArray[Any],
        layer: Layer,
        values: Mapping[int, float],
        by_shapes: bool = False,
    ) -> None:
        """Set the cells under tiles, or under their collision shapes, to their ids' values."""
        if not values or layer.gids is None:
            return
        for parity in self._parities:
            alike = defaultdict(list)
            for stamp, gids in self._stamps(layer, values, parity, by_shapes):
                for gid in gids:
                    alike[values[gid], stamp].append(gid)
            kinds = sorted(alike)
            corner = np.subtract(layer.corner, self._origin)
            for kind, tiles in _places(layer, [alike[kind] for kind in kinds], corner):
                value, stamp = kinds[kind]
                self._press(
                    array, value, np.frombuffer(stamp, np.int64).reshape(-1, 4), tiles, parity
                )

    def odd_tiles(
        self, layer: Layer, gids: Iterable[int]
    ) -> Iterator[tuple[int, list[Shape], Floats]]:
        """The tile ids that block parts of cells, each with its shapes and its tiles' centres."""
        projection, shift = self._projection, self._projection.shift(layer)
        outlines, odd_tiles = {}, set()
        for gid in gids:
            tile = layer.tiles[gid]
            shapes = self._collision_shapes(tile, gid, shift)
            if not shapes and (shift.any() or any(tile.tileset.offset)):
                ground = projection.tile_ground(tile, gid)
                shapes = [Shape(projection.ground_outline(ground) + shift)]
            outlines[gid] = shapes
            if shapes and not self._fills_tiles(shapes):
                odd_tiles.add(tile)
        odd = {gid: shapes for gid, shapes in outlines.items() if layer.tiles[gid] in odd_tiles}
        if not odd or layer.gids is None:
            return
        ids, places = list(odd), defaultdict(list)
        corner = np.subtract(layer.corner, self._origin)
        for index, tiles in _places(layer, [[gid] for gid in ids], corner):
            places[ids[index]].append(tiles.T)
        for gid, bands in places.items():
            yield gid, odd[gid], projection.tiles.centres(np.concatenate(bands))

    def on_tiles(self) -> Mask:
        """The cells that lie on the map's tiles: all, unless it is staggered and subdivided."""
        cells, tiles = self._cells, self._projection.tiles
        if cells.tiling == "square" or cells.subdivide == 1:
            return np.ones((cells.height, cells.width), bool)
        found = np.zeros((cells.height, cells.width), bool)
        for parity in self._parities:
            [stamp] = self._rasterise([[Shape(tiles.outline)]], parity)
            self._press(
                found, True, stamp, np.indices((tiles.width, tiles.height)).reshape(2, -1), parity
            )
        return found

    def _collision_shapes(self, tile: Tile, gid: int, shift: Floats) -> list[Shape]:
        """A tile's collision shapes, round the centre of its place."""
        if not tile.collision:
            return []
        pose = self._projection.tile_pose(tile, gid)
        return [
            Shape(pose.place(points) + shift, closed) for points, closed in collision_shapes(tile)
        ]

    def _fills_tiles(self, shapes: list[Shape]) -> bool:
        """Whether shapes round a tile's centre are one block of whole tiles, near enough."""
        tiles, (points, closed) = self._projection.tiles, shapes[0]
        if len(shapes) > 1 or not closed or len(points) != len(tiles.outline):
            return False
        if tiles.tiling != "square":
            return bool(np.allclose(points, tiles.outline))
        corners = tiles.in_cells(points + tiles.first_centre) + 0.5
        whole = corners.round()
        sides = np.count_nonzero(whole - np.roll(whole, 1, axis=0), axis=1)
        is_block = (sides == 1).all() and np.ptp(whole, axis=0).all()
        return bool(is_block and np.abs(corners - whole).max() <= SPILL / 2)

    def _stamps(
        self, layer: Layer, gids: Iterable[int], parity: int, by_shapes: bool
    ) -> Iterator[tuple[bytes, list[int]]]:
        """Stamps, as the bytes of their patches, each with tile ids that have it."""
        projection, shift = self._projection, self._projection.shift(layer)
        whole: dict[Ground, list[int]] = defaultdict(list)
        owners, outlines = [], []
        for gid in gids:
            tile = layer.tiles[gid]
            if by_shapes and (shapes := self._collision_shapes(tile, gid, shift)):
                owners.append([gid])
                outlines.append(shapes)
            else:
                whole[projection.tile_ground(tile, gid)].append(gid)
        parts = self._cells.subdivide
        for ground, group in whole.items():
            if ground != OWN_PLACE or shift.any() or (parts > 1 and self._cells.tiling != "square"):
                owners.append(group)
                outlines.append([Shape(projection.ground_outline(ground) + shift)])
            else:
                yield np.array([0, 0, parts, parts], np.int64).tobytes(), group
        for stamp, group in zip(self._rasterise(outlines, parity), owners, strict=True):
            yield stamp.tobytes(), group

    def _rasterise(self, outlines: list[list[Shape]], parity: int) -> list[Ints]:
        """The patches under shapes drawn round a tile's centre, from that tile's first cell."""
        centre = self._projection.tiles.centres((parity, parity))
        placed = [
            [Shape(points + centre, closed) for points, closed in shapes] for shapes in outlines
        ]
        stamps = cover_each(self._cells, placed, beyond_edges=True)
        return [stamp - parity * self._cells.subdivide for stamp in stamps]

    def _press(
        self, array: NDArray[Any], value: float, stamp: Ints, tiles: Ints, parity: int
    ) -> None:
        """Paint a stamp at those of the (2, n) tiles whose row or column has this parity."""
        if len(self._parities) > 1:
            tiles = tiles[:, tiles[int(self._cells.stagger_axis == "y")] % 2 == parity]
        firsts = tiles * self._cells.subdivide
        area = int((stamp[:, 2:] - stamp[:, :2]).prod(axis=1).sum())
        if area * firsts.shape[1] > array.size + len(stamp) * firsts.shape[1]:
            array[_union(stamp, firsts, array.shape)] = value
            return
        x, y = firsts[:, None] + cells_of(stamp)[0].T[:, :, None]
        on_map = (x >= 0) & (x < array.shape[1]) & (y >= 0) & (y < array.shape[0])
        array.put((y * array.shape[1] + x)[on_map], value)


def _places(layer: Layer, groups: list[list[int]], corner: Ints) -> Iterator[tuple[int, Ints]]:
    """The index of each group of tile ids, with the (2, n) columns and rows of its tiles."""
    gids = layer.gids
    assert gids is not None
    wanted = np.concatenate(groups).astype(np.uint32)
    order, wants_all = wanted.argsort(), len(wanted) == len(layer.tiles)
    group_of = np.repeat(np.arange(len(groups)), [len(group) for group in groups])[order]
    rows = max(1, _BAND // gids.shape[1])
    for top in range(0, len(gids), rows):
        band = gids[top : top + rows]
        found = np.flatnonzero(band != 0 if wants_all else np.isin(band, wanted))
        ends = []
        if len(groups) > 1:
            kinds = group_of[np.searchsorted(wanted[order], band.take(found))]
            found, ends = found[kinds.argsort()], np.bincount(kinds).cumsum()[:-1].tolist()
        y, x = np.divmod(found, gids.shape[1])
        yield from enumerate(np.split(np.array([x + corner[0], y + corner[1] + top]), ends, axis=1))


def _union(stamp: Ints, firsts: Ints, shape: tuple[int, ...]) -> Mask:
    """The cells under stamps that overlap a lot, by summing counts put at their corners."""
    counts = np.zeros((shape[0] + 1, shape[1] + 1), np.int32)
    x, y = firsts
    for left, top, right, bottom in stamp.tolist():
        for across, down, sign in (
            (left, top, 1),
            (right, top, -1),
            (left, bottom, -1),
            (right, bottom, 1),
        ):
            np.add.at(
                counts,
                ((y + down).clip(0, shape[0]), (x + across).clip(0, shape[1])),
                np.int32(sign),
            )
    return counts.cumsum(axis=0, out=counts).cumsum(axis=1, out=counts)[:-1, :-1] > 0
