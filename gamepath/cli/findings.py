"""What `gamepath check` finds out about a level, as data that JSON can hold."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath.cli.bodies import Body
from gamepath.cli.maps import Cell
from gamepath.cli.view import View
from gamepath.formats import LoadedLevel
from gamepath.formats.passages import DIRECTIONS
from gamepath.formats.tiled.model import Layer
from gamepath.formats.tiled.properties import ObjectId
from gamepath.formats.words import words_of
from gamepath.level import MapObject
from gamepath.level.diagnosis import blocked_links

_SPAWN_WORDS = re.compile(
    r"(spawn|spawner|spawnpoint|start|player|monster|npc)s?|enemy|enemies|hero"
)
_FIXTURE_WORDS = re.compile(r"(light|lamp|sound|camera|label)s?|torch|torches")

type Findings = dict[str, Any]


class Spawn(NamedTuple):
    """Where something starts. `status` is "ok", "in a wall", "cut off" or "off the map"."""

    thing: MapObject
    cell: Cell
    status: str

    @property
    def label(self) -> str:
        return label_of(self.thing)


def label_of(thing: MapObject) -> str:
    return thing.name or thing.type or f"#{thing.id}"


def find_regions(view: View) -> list[Findings]:
    """The size of each walkable region and its first cell, largest first."""
    labels = view.grid.regions.ravel()
    sizes = np.bincount(labels)
    starts = np.flatnonzero(np.diff(labels, prepend=0))
    found, first = np.unique(labels[starts], return_index=True)
    rows, columns = np.divmod(starts[first], view.grid.width)
    table = np.column_stack([sizes[found], columns, rows])[found > 0]
    table = table[np.argsort(-table[:, 0], kind="stable")]
    return [
        {"cells": round(size / view.squares_in_a_cell), "first_cell": view.cell_of((x, y))}
        for size, x, y in table.tolist()
        if size >= view.squares_in_a_cell / 2  # Less is a chink between shapes.
    ]


def find_spawns(level: LoadedLevel, view: View) -> list[Spawn]:
    """Where things start. Those with no way to or from the region with the most are cut off."""
    link_ends = {end for link in level.links for end in (link.a, link.b)}
    things = [each for each in level.objects if _is_spawn(each, each.position in link_ends)]
    points = np.reshape([thing.position for thing in things], (-1, 2))
    cells, grid = level.layout.cells_at(points), view.grid
    on_map = level.layout.has_cells(cells)
    labels = np.where(on_map, view.regions_at(points), -1).tolist()
    squares = dict(zip(labels, map(tuple, view.squares_at(points).tolist()), strict=True))
    crowds, sizes = (
        Counter(label for label in labels if label > 0),
        np.bincount(grid.regions.ravel()),
    )
    statuses = {-1: "off the map", 0: "in a wall"}
    if crowds:
        main = squares[max(crowds, key=lambda label: (crowds[label], sizes[label]))]
        for label in crowds:
            is_joined = grid.reachable(main, squares[label]) or grid.reachable(squares[label], main)
            statuses[label] = "ok" if is_joined else "cut off"
    return [
        Spawn(thing, (x, y), statuses[label])
        for thing, (x, y), label in zip(things, cells.tolist(), labels, strict=True)
    ]


def find_links(level: LoadedLevel, body: Body) -> list[Findings]:
    """Each link, with those of its ends at which the body does not fit."""
    blocked = defaultdict(list)
    for link, end in blocked_links(level, body.size, body.mover):
        blocked[link].append(level.to_cell(end))
    return [
        {
            "from": level.to_cell(link.a),
            "to": level.to_cell(link.b),
            "both_ways": link.both_ways,
            "length": link.length,
            "area": link.area,
            "blocked_ends": blocked[link],
        }
        for link in level.links
    ]


def count_one_way_cells(level: LoadedLevel) -> dict[str, int]:
    counts = np.bincount(level.grid.one_way.ravel(), minlength=5)[1:].tolist()
    return {way: count for way, count in zip(DIRECTIONS, counts, strict=True) if count}


def find_misplaced_layers(level: LoadedLevel) -> Iterator[Findings]:
    """The layers that `arcade.load_tilemap` draws elsewhere than Tiled does."""
    marking = {mark.layer for mark in level.marks}
    for layer in level.tiled_map.layers if level.tiled_map else ():
        if why := _why_misplaced(layer):
            name = layer.full_name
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
    names = {thing.name for thing in level.objects} | {str(thing.id) for thing in level.objects}
    for thing in level.objects:
        link = thing.properties.get("link")
        if link and not isinstance(link, ObjectId) and str(link) in names:
            yield f"the link of {label_of(thing)!r} is not of Tiled's type object, so it makes none"


def _is_spawn(thing: MapObject, is_link_end: bool) -> bool:
    words = words_of(f"{thing.name} {thing.type}") + words_of(thing.layer)[-1:]
    if any(map(_SPAWN_WORDS.fullmatch, words)):
        return thing.kind not in ("polyline", "text")
    return (
        thing.kind == "point" and not is_link_end and not any(map(_FIXTURE_WORDS.fullmatch, words))
    )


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
