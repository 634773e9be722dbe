"""What `gamepath check` finds out about a level, as data that JSON can hold."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath.cli.maps import Cell
from gamepath.formats import LoadedLevel
from gamepath.formats.rules import words_of
from gamepath.formats.tiled.model import Layer
from gamepath.level import MapObject

_SPAWN_WORDS = re.compile(
    r"(spawn|spawner|spawnpoint|start|player|monster|npc)s?|enemy|enemies|hero"
)
_FIXTURE_WORDS = re.compile(r"(light|lamp|sound|camera|label)s?|torch|torches")

Findings = dict[str, Any]


class Spawn(NamedTuple):
    """Where something starts. `status` is "ok", "in a wall", "cut off" or "off the map"."""

    thing: MapObject
    cell: Cell
    status: str

    @property
    def label(self) -> str:
        return self.thing.name or self.thing.type or f"#{self.thing.id}"


def find_regions(level: LoadedLevel) -> list[Findings]:
    """The size of each walkable region and its first cell, largest first."""
    labels = level.grid.regions.ravel()
    sizes = np.bincount(labels)
    starts = np.flatnonzero(np.diff(labels, prepend=0))
    found, first = np.unique(labels[starts], return_index=True)
    rows, columns = np.divmod(starts[first], level.grid.width)
    table = np.column_stack([sizes[found], columns, rows])[found > 0]
    table = table[np.argsort(-table[:, 0], kind="stable")]
    return [{"cells": size, "first_cell": (x, y)} for size, x, y in table.tolist()]


def find_spawns(level: LoadedLevel) -> list[Spawn]:
    """Where things start. Those outside the region that has most of them are cut off."""
    things = [thing for thing in level.objects if _is_spawn(thing)]
    cells = level.layout.cells_at(
        np.reshape([thing.position for thing in things], (-1, 2))
    ).tolist()
    regions, width, height = level.grid.regions, level.grid.width, level.grid.height
    labels = [int(regions[y, x]) if 0 <= x < width and 0 <= y < height else -1 for x, y in cells]
    crowds, sizes = Counter(label for label in labels if label > 0), np.bincount(regions.ravel())
    main = max(crowds, key=lambda label: (crowds[label], sizes[label]), default=1)
    statuses = {-1: "off the map", 0: "in a wall", main: "ok"}
    return [
        Spawn(thing, (x, y), statuses.get(label, "cut off"))
        for thing, (x, y), label in zip(things, cells, labels, strict=True)
    ]


def find_misplaced_layers(level: LoadedLevel) -> Iterator[Findings]:
    """The layers that `arcade.load_tilemap` draws elsewhere than Tiled does."""
    marking = {mark.layer for mark in level.marks}
    for layer in level.tiled_map.layers if level.tiled_map else ():
        if why := _why_misplaced(layer):
            name = "/".join(layer.path)
            yield {"layer": name, "why": why, "affects_paths": name in marking}


def find_notes(level: LoadedLevel) -> Iterator[str]:
    """What is worth knowing about the map as a whole."""
    if tiled_map := level.tiled_map:
        if tiled_map.infinite:
            yield "arcade.load_tilemap cannot load an infinite map"
        if tiled_map.orientation != "orthogonal":
            yield f"arcade.load_tilemap draws this {tiled_map.orientation} map as orthogonal"
        for missing in tiled_map.missing:
            yield f"tileset {str(missing)!r} is missing, and with it its properties and shapes"


def _is_spawn(thing: MapObject) -> bool:
    words = words_of(f"{thing.name} {thing.type}") + words_of(thing.layer)[-1:]
    if any(map(_SPAWN_WORDS.fullmatch, words)):
        return thing.kind not in ("polyline", "text")
    return thing.kind == "point" and not any(map(_FIXTURE_WORDS.fullmatch, words))


def _why_misplaced(layer: Layer) -> str:
    if any(layer.offset) and (layer.tiles or layer.objects):
        return f"it ignores the layer's offset of {layer.offset[0]:g},{layer.offset[1]:g} px"
    for tile in [*layer.tiles.values(), *(thing.tile for thing in layer.objects if thing.tile)]:
        tileset = tile.tileset
        if any(tileset.offset):
            return f"it ignores the drawing offset of tileset {tileset.name!r}"
        if layer.objects and tileset.alignment not in ("unspecified", "bottomleft"):
            return f"it ignores the object alignment of tileset {tileset.name!r}"
        if layer.tiles and tileset.fits_grid:
            return f"it ignores the render size of tileset {tileset.name!r}"
    return ""
