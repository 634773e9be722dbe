"""The tiles and objects of a Tiled map, as rules and selectors see them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamepath.formats.tiled.model import ID_MASK, Layer, Tile, TiledObject
from gamepath.formats.tiled.outlines import outline
from gamepath.formats.tiled.properties import Properties
from gamepath.level import MapObject

# Engines that do not show an object's name or class have people write it in one of these.
_LABEL_PROPERTIES = ("name", "type", "class", "kind", "tag")


@dataclass(eq=False, slots=True)
class Thing:
    """An object, or one kind of tile in one layer: what a selector's function is given.

    Attributes:
        layer: The name of its layer.
        name: An object's name. Empty for a tile.
        type: Its class in Tiled.
        properties: Its custom properties, over those of its layer and groups.
        kind: "tile", or another `MapObject.kind`.
        id: An object's id, or a tile's id in its tileset, as Tiled shows them.
        gid: The number by which the map's file calls its tile, or 0 if it has none.
    """

    layer: str
    name: str
    type: str
    properties: Properties
    kind: str = "tile"
    id: int = 0
    gid: int = 0


@dataclass(eq=False, slots=True)
class Part:
    """A `Thing` with its place in the map.

    Attributes:
        own: Its properties without those of its layer.
        gids: The values that stand for it in a tile layer, with their flip bits.
        placed: An object as the level has it.
    """

    thing: Thing
    layer: Layer
    own: Properties
    tile: Tile | None
    gids: list[int] = field(default_factory=list)
    source: TiledObject | None = None
    placed: MapObject | None = None

    def __str__(self) -> str:
        if self.source or not self.tile:
            return f"object {self.thing.id}"
        return f"tile {self.tile.id} of {self.tile.tileset.name!r}"

    @property
    def whose(self) -> str:
        return "object" if self.source else "tile"

    @property
    def holders(self) -> tuple[tuple[str, Properties], ...]:
        """Its own properties and then its layer's, each after the word for whose they are."""
        return (self.whose, self.own), ("layer", self.layer.properties)

    @property
    def labels(self) -> list[str]:
        """Its name and its class, wherever they are written."""
        written = [
            value
            for name, value in self.own.items()
            if isinstance(value, str) and name.casefold() in _LABEL_PROPERTIES
        ]
        return [label for label in (self.thing.name, self.thing.type, *written) if label]

    @property
    def has_shapes(self) -> bool:
        """Whether its tile has collision shapes."""
        return self.tile is not None and any(outline(each)[1] for each in self.tile.collision)

    @property
    def has_extent(self) -> bool:
        """Whether it covers anything, as points and text do not."""
        return self.placed is None or bool(self.placed.shapes)

    @property
    def is_outline(self) -> bool:
        """Whether it is a drawn shape, which a game does not show."""
        return self.tile is None and self.has_extent


def tile_parts(layer: Layer) -> Iterator[Part]:
    """One part for each kind of tile in a layer, however it is flipped."""
    flipped = defaultdict(list)
    for gid in layer.tiles:
        flipped[gid & ID_MASK].append(gid)
    for number, gids in flipped.items():
        tile = layer.tiles[gids[0]]
        properties = layer.properties | tile.properties
        thing = Thing(layer.name, "", tile.type, properties, "tile", tile.id, number)
        yield Part(thing, layer, tile.properties, tile, gids)


def object_part(layer: Layer, source: TiledObject, placed: MapObject) -> Part:
    properties = layer.properties | source.properties
    gid = source.gid
    thing = Thing(layer.name, source.name, source.type, properties, source.kind, source.id, gid)
    return Part(thing, layer, source.properties, source.tile, source=source, placed=placed)
