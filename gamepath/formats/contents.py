"""A Tiled map's parts laid over a level's cells: which cells each of them covers."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.formats.options import Geometry
from gamepath.formats.stamps import Stamper
from gamepath.formats.things import Part, object_part, tile_parts
from gamepath.formats.tiled.layouts import subdivided
from gamepath.formats.tiled.model import Layer, TiledMap, TiledObject
from gamepath.formats.tiled.projection import Projection
from gamepath.level import MapObject, Shape
from gamepath.level.cover import cover_each
from gamepath.level.layout import Floats, Ints
from gamepath.level.map_data import Stamp
from gamepath.level.patches import Mask, paint


class Contents:
    """The parts of a map, and the cells under them.

    Attributes:
        layout: The level's cells.
        layers: The parts of each layer, from the bottom up.
        parts: The same, end to end.

    Args:
        objects: The objects that a level already has for this map, if it comes from a pickle.
    """

    def __init__(
        self, tiled_map: TiledMap, geometry: Geometry, objects: Iterable[MapObject] = ()
    ) -> None:
        self.tiled_map, self.geometry = tiled_map, geometry
        self.projection = projection = Projection(
            tiled_map, geometry.scaling, geometry.offset, geometry.like_arcade
        )
        # Cells are worked out with y up. Only the points that leave here are turned over.
        upright = subdivided(projection.tiles, geometry.subdivide)
        self.layout = geometry.oriented(upright)
        self._stamper = Stamper(projection, upright, tiled_map.origin)
        # An object shares its dictionary of properties with its source, and with no other.
        known = {id(thing.properties): thing for thing in objects}
        self.layers = {layer: self._parts_of(layer, known) for layer in tiled_map.layers}
        self.parts = [part for parts in self.layers.values() for part in parts]
        self._patches: dict[Part, Ints] = {}

    @property
    def objects(self) -> list[MapObject]:
        return [part.placed for part in self.parts if part.placed]

    def to_level(self, points: Any) -> Floats:
        """Points of the projection, whose y is up, as the level's."""
        if not self.geometry.y_down:
            return np.asarray(points, float)
        _, bottom, _, top = self.projection.tiles.bounds
        return np.asarray(np.multiply(points, (1, -1)) + np.array([0, bottom + top]))

    def blank(self) -> Mask:
        return np.zeros((self.layout.height, self.layout.width), bool)

    def on_tiles(self) -> Mask:
        """The cells that lie on the map's tiles: all, unless it is staggered and subdivided."""
        return self._stamper.on_tiles()

    def patches(self, objects: Collection[Part]) -> list[Ints]:
        """The patches that each of some objects covers."""
        if new := [part for part in objects if part not in self._patches]:
            covered = cover_each(self.layout, [part.placed.shapes for part in new if part.placed])
            self._patches.update(zip(new, covered, strict=True))
        return [self._patches[part] for part in objects]

    def paint(
        self, array: NDArray[Any], values: Mapping[Part, float], by_shapes: bool = False
    ) -> None:
        """Set the cells under parts, or their tiles' collision shapes, from the bottom layer up."""
        for layer, parts in self._by_layer(values).items():
            if layer.tiles:
                by_gid = {gid: values[part] for part in parts for gid in part.gids}
                self._stamper.paint(array, layer, by_gid, by_shapes)
            else:
                for part, patches in zip(parts, self.patches(parts), strict=True):
                    paint(array, patches, values[part])

    def under(self, parts: Iterable[Part], by_shapes: bool = False) -> Mask:
        """The cells under some parts."""
        cells = self.blank()
        self.paint(cells, dict.fromkeys(parts, True), by_shapes)
        return cells

    def walled(self, walls: Iterable[Part], bridges: Iterable[Part]) -> Mask:
        """The cells that the tiles among some walls block, but for those with a bridge above."""
        cells = self.blank()
        tiles, above = self._by_layer(part for part in walls if part.gids), self._by_layer(bridges)
        for layer in self.layers:
            self.paint(cells, dict.fromkeys(above.get(layer, ()), False))
            self.paint(cells, dict.fromkeys(tiles.get(layer, ()), True), by_shapes=True)
        return cells

    def stamps(self, walls: Iterable[Part]) -> dict[Part, list[Stamp]]:
        """The shapes of those wall tiles that do not fill whole cells."""
        found = defaultdict(list)
        for layer, parts in self._by_layer(part for part in walls if part.gids).items():
            owners = {gid: part for part in parts for gid in part.gids}
            for gid, shapes, centres in self._stamper.odd_tiles(layer, owners):
                turned = tuple(
                    Shape(points * self.layout.mirror, closed) for points, closed in shapes
                )
                found[owners[gid]].append(Stamp(turned, self.to_level(centres)))
        return found

    def centre_cells(self, parts: Iterable[Part]) -> Ints:
        """The (n, 2) cells of the map that are under some tiles, or under some objects' centres."""
        parts = list(parts)
        positions = np.reshape([part.placed.position for part in parts if part.placed], (-1, 2))
        cells = self.layout.cells_at(positions)
        cells = cells[self.layout.has_cells(cells)]
        tiles = np.argwhere(self.under(part for part in parts if part.gids))[:, ::-1]
        return np.concatenate([cells, tiles])

    def extent(self, parts: Iterable[Part]) -> float:
        """Roughly how many tiles some parts cover, found without painting them."""
        total = 0.0
        for layer, some in self._by_layer(parts).items():
            if layer.gids is None:
                area = math.prod(self.tiled_map.tile_size)
                sources = (part.source for part in some if part.source and part.has_extent)
                total += sum(max(1, _box_area(source) / area) for source in sources)
            elif len(some) == len(self.layers[layer]):
                total += int(np.count_nonzero(layer.gids))
            else:
                total += int(np.isin(layer.gids, [gid for part in some for gid in part.gids]).sum())
        return total

    def _by_layer(self, parts: Iterable[Part]) -> dict[Layer, list[Part]]:
        found = defaultdict(list)
        for part in parts:
            found[part.layer].append(part)
        return {layer: found[layer] for layer in self.layers if layer in found} if found else {}

    def _parts_of(self, layer: Layer, known: dict[int, MapObject]) -> list[Part]:
        objects = [
            object_part(layer, each, known.get(id(each.properties)) or self._placed(each, layer))
            for each in layer.objects
        ]
        return [*tile_parts(layer), *objects]

    def _placed(self, source: TiledObject, layer: Layer) -> MapObject:
        centre, shapes = self.projection.object_shapes(source, layer)
        if self.geometry.y_down:
            x, y = self.to_level(centre).tolist()
            centre = x, y
            shapes = tuple(Shape(self.to_level(points), closed) for points, closed in shapes)
        return MapObject(
            source.name,
            source.type,
            layer.name,
            source.properties,
            centre,
            source.id,
            source.kind,
            shapes,
        )


def _box_area(thing: TiledObject) -> float:
    """The area of the box round an object, before it is turned."""
    if not thing.points:
        return abs(math.prod(thing.size))
    return math.prod(max(values) - min(values) for values in zip(*thing.points, strict=True))
