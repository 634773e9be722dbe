"""Applies a Tiled map's layers, from bottom to top, to arrays of walls and costs."""

import numpy as np

from gamepath.formats.files import within
from gamepath.formats.options import Options
from gamepath.formats.rules import Effect, LayerRule, Mark
from gamepath.formats.stamps import Stamper
from gamepath.formats.tiled.layouts import subdivided
from gamepath.formats.tiled.model import Layer, Tile, TiledMap
from gamepath.formats.tiled.outlines import outline
from gamepath.formats.tiled.projection import Projection
from gamepath.level import MapObject
from gamepath.level.cover import Mask, cover_each, paint
from gamepath.level.layout import Floats, Ints


class Terrain:
    """The walls, costs and objects of a map.

    Attributes:
        walls: The cells that tiles block, and those without floor.
        cost: The cost of each cell, or None while all are 1.
        solid_objects: The objects that block, each with its patches.
        marks: What made the walls and the costs.
    """

    def __init__(self, tiled_map: TiledMap, options: Options, like_arcade: bool) -> None:
        self.tiled_map = tiled_map
        self.projection = projection = Projection(
            tiled_map, options.scaling, options.offset, like_arcade
        )
        self.cells = cells = subdivided(projection.tiles, options.subdivide)
        self._stamper = Stamper(projection, cells, tiled_map.origin)
        self.walls: Mask = np.zeros((cells.height, cells.width), bool)
        self._floor: Mask = np.zeros_like(self.walls)
        self.cost: Floats | None = None
        self.objects: list[MapObject] = []
        self.solid_objects: list[tuple[MapObject, Ints]] = []
        self.marks: list[Mark] = []
        for layer in tiled_map.layers:
            with within(f"layer {layer.name!r}"):
                self._apply(layer, LayerRule(layer, options))
        self.walls |= ~self._stamper.on_tiles()
        if options.floor is not None:
            self.walls |= ~self._floor

    def walkable(self) -> Mask:
        walkable = ~self.walls
        for _, patches in self.solid_objects:
            paint(walkable, patches, False)
        return walkable

    def _apply(self, layer: Layer, rule: LayerRule) -> None:
        effects = (
            self._apply_tiles(layer, rule) if layer.tiles else self._apply_objects(layer, rule)
        )
        name = "/".join(layer.path)
        marks = [
            Mark(name, "floor", "floor=" if rule.is_floor else ""),
            Mark(name, "wall", rule.why_wall),
        ]
        for effect in dict.fromkeys(effects):
            marks.append(Mark(name, "wall", effect.why_wall))
            marks.append(Mark(name, "reopen", effect.why_reopens))
            marks.append(Mark(name, "cost", effect.why_cost, effect.cost))
        self.marks += [mark for mark in dict.fromkeys(marks) if mark.why]

    def _apply_tiles(self, layer: Layer, rule: LayerRule) -> list[Effect]:
        effects = {}
        for gid, tile in layer.tiles.items():
            with within(f"tile {tile.id} of {tile.tileset.name!r}"):
                effects[gid] = rule.effect(tile.properties, _has_shapes(tile), "tile")
        if costs := {gid: effect.cost for gid, effect in effects.items() if effect.why_cost}:
            self._stamper.paint(self._costs(), layer, costs)
        if rule.is_floor:
            self._stamper.paint(self._floor, layer, dict.fromkeys(effects, True))
        reopening = {gid: False for gid, effect in effects.items() if effect.why_reopens}
        self._stamper.paint(self.walls, layer, reopening)
        blocking = {gid: True for gid, effect in effects.items() if effect.why_wall}
        self._stamper.paint(self.walls, layer, blocking, by_shapes=True)
        return list(effects.values())

    def _apply_objects(self, layer: Layer, rule: LayerRule) -> list[Effect]:
        acting = []
        for thing in layer.objects:
            centre, shapes = self.projection.object_shapes(thing, layer)
            placed = MapObject(
                thing.name,
                thing.type,
                layer.name,
                thing.properties,
                centre,
                thing.id,
                thing.kind,
                shapes,
            )
            self.objects.append(placed)
            if shapes:
                with within(f"object {thing.id}"):
                    effect = rule.effect(thing.properties, _has_shapes(thing.tile), "object")
                if effect != Effect() or rule.is_floor:
                    acting.append((placed, effect))
        covered = cover_each(self.cells, [placed.shapes for placed, _ in acting])
        for (placed, effect), patches in zip(acting, covered, strict=True):
            if effect.why_cost:
                paint(self._costs(), patches, effect.cost)
            if rule.is_floor:
                paint(self._floor, patches, True)
            if effect.why_reopens:
                paint(self.walls, patches, False)
            if effect.why_wall:
                self.solid_objects.append((placed, patches))
        return [effect for _, effect in acting]

    def _costs(self) -> Floats:
        if self.cost is None:
            self.cost = np.ones(self.walls.shape)
        return self.cost


def _has_shapes(tile: Tile | None) -> bool:
    return tile is not None and any(outline(thing)[1] for thing in tile.collision)
