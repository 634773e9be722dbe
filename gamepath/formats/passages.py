"""The links that a map's objects make, and the tiles and objects that are crossed one way."""

import reprlib
from typing import Any, NamedTuple

from gamepath.errors import MapError
from gamepath.formats import words
from gamepath.formats.contents import Contents
from gamepath.formats.files import blaming, within
from gamepath.formats.rules import folded_names, number, truth
from gamepath.formats.things import Part
from gamepath.formats.tiled.model import FLIPPED_DIAGONALLY, FLIPPED_X, FLIPPED_Y
from gamepath.formats.tiled.properties import ObjectId, Properties
from gamepath.grid.topology.tiling import ONE_WAY_CODES
from gamepath.level import MapObject

# Right, down, left and up: clockwise, as Tiled turns things.
DIRECTIONS = tuple(ONE_WAY_CODES)


class MapLink(NamedTuple):
    """A link from one object to another. `length` is in the level's pixels."""

    part: Part
    a: MapObject
    b: MapObject
    length: float
    both_ways: bool
    area: str | None


class OneWay(NamedTuple):
    """The way in which a part is crossed. A tile's own direction `turns` with the tile."""

    direction: str
    why: str
    turns: bool = False

    def turned(self, flips: int, degrees: float = 0) -> str:
        """The direction of a tile with these flip bits, and then turned clockwise."""
        if not self.turns:
            return self.direction
        index = DIRECTIONS.index(self.direction)
        for flag, mirror in ((FLIPPED_DIAGONALLY, 1), (FLIPPED_X, 2), (FLIPPED_Y, 0)):
            index = mirror - index if flips & flag else index
        return DIRECTIONS[(index + round(degrees / 90)) % 4]


def is_link(part: Part) -> bool:
    target = folded_names(part.own).get("link") if part.placed and part.own else None
    return isinstance(target, ObjectId) and target != 0


def find_links(contents: Contents) -> list[MapLink]:
    """A link for each object whose `link` refers to another. A mutual pair makes one link."""
    objects = {thing.id: thing for thing in reversed(contents.objects)}  # The first of an id.
    links: dict[tuple[object, ...], MapLink] = {}
    for part in filter(is_link, contents.parts):
        with within(f"layer {part.layer.name!r}"), within(part):
            link = _link(part, objects, contents)
        ends = frozenset((link.a, link.b)) if link.both_ways else (link.a, link.b)
        twin = links.setdefault((ends, link.area), link)
        links[ends, link.area] = twin._replace(length=max(twin.length, link.length))
    return list(links.values())


def find_one_ways(contents: Contents) -> dict[Part, OneWay]:
    found: dict[Part, OneWay | None] = {}
    for layer, parts in contents.layers.items():
        is_named = any(map(words.names_one_way, layer.path)) and _holds_platforms(layer.path)
        marked = [p for p in parts if (is_named or p.thing.properties) and not is_link(p)]
        with within(f"layer {layer.name!r}"):
            found |= blaming(_one_way, [part for part in marked if part.has_extent])
    return {part: one_way for part, one_way in found.items() if one_way}


def _link(part: Part, objects: dict[int, MapObject], contents: Contents) -> MapLink:
    assert part.placed
    properties = folded_names(part.thing.properties)
    target = objects.get(properties["link"])
    if target is None or target is part.placed:
        what = "itself" if target else f"object {properties['link']}, which is not in the map"
        raise MapError(f"its link refers to {what}; pick another object for it in Tiled")
    for end in (part.placed, target):
        if not contents.layout.has_cells(contents.layout.cells_at(end.position)):
            raise MapError(f"its link ends off the map, at object {end.id}; move that onto it")
    one_way = _one_way_value(part.thing.properties)
    if truth(one_way or False) is None:
        raise MapError(
            f"its one_way is {reprlib.repr(one_way)}; on a link, make it a bool: true if the link "
            "leads only from this object to the other"
        )
    area = properties.get("area")
    area = area.strip() if isinstance(area, str) else None
    length = _length(properties.get("length", 0)) * contents.geometry.scaling
    return MapLink(part, part.placed, target, length, not truth(one_way), area or None)


def _length(value: Any) -> float:
    length = 0.0 if value in (None, "") else number(value)
    if length is None or not 0 <= length <= 2**32:
        raise MapError(
            f"the length of its link is {reprlib.repr(value)}; make it a number of pixels, "
            "0 or more"
        )
    return length


def _one_way(part: Part) -> OneWay | None:
    is_platform = _holds_platforms((*part.layer.path, *part.labels))
    for holder, properties in part.holders:
        value = _one_way_value(properties)
        why = f"the {holder} property one_way"
        if isinstance(value, str) and value.strip().casefold() in DIRECTIONS:
            direction = value.strip().casefold()
            is_tiles = holder != "layer" and part.tile and _one_way_value(part.tile.properties)
            return OneWay(direction, why, turns=is_tiles == value)
        if truth(value) is False:
            return None
        if truth(value) and is_platform:
            return OneWay("up", why)
        if value is not None and "one_way" in folded_names(properties):
            raise MapError(
                f"{why} is {reprlib.repr(value)}; make it a string that says which way it is "
                "crossed: up, down, left or right"
            )
    is_named = is_platform and any(map(words.names_one_way, part.layer.path))
    return OneWay("up", "the layer name") if is_named else None


def _one_way_value(properties: Properties) -> Any:
    """The value of `one_way`, or of "oneWay" and the like. None if it is absent or blank."""
    spelled = (v for name, v in properties.items() if _is_one_way(name))
    return next((value for value in spelled if str(value).strip()), None)


def _is_one_way(property_name: str) -> bool:
    return "".join(words.words_of(property_name)) in ("oneway", "isoneway")


def _holds_platforms(names: tuple[str, ...]) -> bool:
    return any(map(words.names_platforms, names))
