"""What a map refers to: tilesets, templates and classes, and the objects made from them."""

import bisect
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from gamepath.errors import MapError
from gamepath.formats.files import locate, within
from gamepath.formats.tiled.documents import is_json, read_document
from gamepath.formats.tiled.model import ID_MASK, Colour, Image, Tile, TiledObject, Tileset
from gamepath.formats.tiled.node import SAVE_AGAIN, Node
from gamepath.formats.tiled.properties import Classes, Properties, class_of
from gamepath.formats.tiled.sheets import fit_to_sheet, tiles_across

# How far across and down a tile object's picture its position lies.
ALIGNMENTS = {
    row + column or "center": (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
}

_KINDS = ("point", "text", "ellipse", "capsule", "polygon", "polyline")


class TileIds:
    """The tilesets of one map or template, by the global ids of their tiles."""

    def __init__(self, tilesets: dict[int, Tileset]) -> None:
        self.tilesets = tilesets
        self._first_ids = sorted(tilesets)

    def tile(self, gid: int) -> Tile:
        gid &= ID_MASK
        if index := bisect.bisect_right(self._first_ids, gid):
            first = self._first_ids[index - 1]
            tileset, number = self.tilesets[first], gid - first
            if number in tileset.tiles:
                return tileset.tiles[number]
            if not _holds(tileset, number) and tileset.image and not fit_to_sheet(tileset):
                raise MapError(
                    f"it uses tile id {gid}, which no tileset has, unless the picture "
                    f"{str(tileset.image.path)!r} has grown; put that picture there, or save "
                    "its tileset again from Tiled"
                )
            if _holds(tileset, number):
                return tileset.tiles.setdefault(number, Tile(tileset, number, tileset.tile_size))
        raise MapError(
            f"it uses tile id {gid}, which no tileset has; erase it in Tiled, or add its tileset"
        )


class Library:
    """Reads each file that a map refers to once."""

    def __init__(self, map_path: Path, tile_size: tuple[int, int], like_arcade: bool) -> None:
        self.folder = map_path.parent
        self._like_arcade = like_arcade
        self.classes = Classes(map_path)
        self.files = [map_path, *self.classes.files]
        self.missing: list[Path] = []
        self._tile_size = tile_size
        self._tilesets: dict[Path, Tileset] = {}
        self._templates: dict[Path, tuple[Node, Properties, TileIds]] = {}

    def tile_ids(self, references: list[Node], folder: Path) -> TileIds:
        """The tilesets that a file in this folder lists."""
        tilesets = {}
        for node in references:
            with within(f"tileset {node.text('source') or node.text('name')!r}"):
                first = node.integer("firstgid", None, least=1)
                if first in tilesets:
                    raise MapError(f"another tileset starts at id {first} too; {SAVE_AGAIN}")
                source = node.text("source")
                tilesets[first] = (
                    self._external(source, folder) if source else self._tileset(node, folder)
                )
        return TileIds(tilesets)

    def object(self, node: Node, ids: TileIds | None, folder: Path) -> TiledObject:
        """An object of a layer, or, without `ids`, one of a tile's collision shapes."""
        own = self.classes.own_properties(node, folder)
        if source := node.text("template"):
            path = locate(source, folder)
            template, inherited, template_ids = self._template(path, ids is None)
            if self._like_arcade and is_json(path):
                node = _overruled(node, template)
            ids = ids and (ids if "gid" in node else template_ids)
            node, own = _instance(template, node), inherited | own
        gid = node.integer("gid", least=0)
        tile = ids.tile(gid) if ids and gid & ID_MASK else None
        kind = "tile" if tile else _kind(node)
        size = node.number("width"), node.number("height")
        type_ = class_of(node)
        if tile:
            size = size[0] or tile.size[0], size[1] or tile.size[1]
            type_, own = type_ or tile.type, tile.own_properties | own
        corners = node.children(kind) if kind in ("polygon", "polyline") else []
        return TiledObject(
            id=node.integer("id"),
            name=node.text("name"),
            type=type_,
            kind=kind,
            position=(node.number("x"), node.number("y")),
            size=size,
            rotation=node.number("rotation"),
            points=[(corner.number("x", None), corner.number("y", None)) for corner in corners],
            tile=tile,
            flips=gid & ~ID_MASK,
            visible=node.flag("visible", True),
            opacity=node.number("opacity", 1),
            properties=_unshared(self.classes.defaults(type_, "object") | own),
            gid=gid & ID_MASK,
        )

    def _template(self, path: Path, for_collision: bool) -> tuple[Node, Properties, TileIds]:
        if path in self._templates:
            return self._templates[path]
        self.files.append(path)
        with within(f"template {path}"):
            document = read_document(path, "template")
            if "object" not in document:
                raise MapError(f"it holds no object; {SAVE_AGAIN}")
            node, has_tile = document.child("object"), "tileset" in document
            if has_tile and for_collision:
                raise MapError("a tile cannot be a collision shape; draw a shape in its place")
            ids = self.tile_ids([document.child("tileset")] if has_tile else [], path.parent)
            self._templates[path] = node, self.classes.own_properties(node, path.parent), ids
        return self._templates[path]

    def _external(self, source: str, folder: Path) -> Tileset:
        path = locate(source, folder)
        if source.startswith((":/", "qrc:")):  # Built into Tiled, for automapping.
            return Tileset(source, self._tile_size)
        if path not in self._tilesets:
            self.files.append(path)
            if not path.exists():
                self.missing.append(path)
                self._tilesets[path] = Tileset(source, self._tile_size)
            else:
                self._tilesets[path] = self._tileset(read_document(path, "tileset"), path.parent)
        return self._tilesets[path]

    def _tileset(self, node: Node, folder: Path) -> Tileset:
        offset, grid = node.child("tileoffset"), node.child("grid")
        tileset = Tileset(
            name=node.text("name"),
            tile_size=(
                node.integer("tilewidth", None, least=0),
                node.integer("tileheight", None, least=0),
            ),
            image=read_image(node, folder),
            margin=node.integer("margin", least=0),
            spacing=node.integer("spacing", least=0),
            columns=node.integer("columns", least=0),
            offset=(offset.number("x"), offset.number("y")),
            alignment=node.choice("objectalignment", ("unspecified", *ALIGNMENTS), "unspecified"),
            fits_grid=node.text("tilerendersize") == "grid",
            keeps_aspect=node.text("fillmode") == "preserve-aspect-fit",
        )
        if grid.text("orientation") == "isometric":
            tileset.isometric_grid = (
                grid.integer("width", None, least=1),
                grid.integer("height", None, least=1),
            )
        tileset.count = _tile_count(tileset, node)
        for entry in _tile_entries(node):
            number = entry.integer("id", None, least=0)
            with within(f"tile {number}"):
                tileset.tiles[number] = self._tile(entry, number, tileset, folder)
        return tileset

    def _tile(self, node: Node, number: int, tileset: Tileset, folder: Path) -> Tile:
        image = read_image(node, folder)
        width, height = image.size if image else (0, 0)
        # Before Tiled 1.1, a tile's properties could be put on the group of its shapes.
        group = node.child("objectgroup")
        own = self.classes.own_properties(group, folder) | self.classes.own_properties(node, folder)
        return Tile(
            tileset,
            number,
            size=(
                node.integer("width", width, least=0) or tileset.tile_size[0],
                node.integer("height", height, least=0) or tileset.tile_size[1],
            ),
            type=class_of(node),
            properties=self.classes.defaults(class_of(node), "tile") | own,
            own_properties=own,
            collision=tuple(
                self.object(shape, None, folder) for shape in group.children("objects")
            ),
            image=image,
            corner=(node.integer("x"), node.integer("y")),
        )


def read_image(node: Node, folder: Path) -> Image | None:
    if not node.text("image"):
        return None
    size = node.integer("imagewidth"), node.integer("imageheight")
    return Image(locate(node.text("image"), folder), read_colour(node, "transparentcolor"), size)


def read_colour(node: Node, key: str) -> Colour | None:
    """Tiled's #AARRGGBB or #RRGGBB as red, green, blue and alpha. Like Tiled, it skips others."""
    digits = node.text(key).removeprefix("#")
    if not re.fullmatch(r"([0-9a-fA-F]{2}){3,4}", digits):
        return None
    alpha, red, green, blue = bytes.fromhex(digits.rjust(8, "f"))
    return red, green, blue, alpha


def _holds(tileset: Tileset, number: int) -> bool:
    return tileset.count is None or number < tileset.count


def _unshared(properties: Properties) -> Properties:
    """A game may change one object's properties, and must not change its siblings' with them."""
    is_nested = any(isinstance(value, dict | list) for value in properties.values())
    return deepcopy(properties) if is_nested else properties


def _tile_count(tileset: Tileset, node: Node) -> int | None:
    """The number of tiles that exist without being listed."""
    stated = node.integer("tilecount", least=0)
    if tileset.image is None:
        is_collection = tileset.columns == 0 and "imagewidth" not in node
        return 0 if is_collection and "tiles" in node else stated or None
    size = tileset.image.size
    return max(stated, tiles_across(tileset, size, 0) * tiles_across(tileset, size, 1)) or None


def _tile_entries(tileset: Node) -> list[Node]:
    """The tiles that a tileset lists. Before 1.2, Tiled's JSON had them in two tables by id."""
    if not isinstance(tileset.fields.get("tiles"), dict) and "tileproperties" not in tileset:
        return tileset.children("tiles")
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    return [
        Node(
            {
                **tiles.child(number).fields,
                "id": number,
                "properties": properties.child(number).fields,
            }
        )
        for number in tiles.fields | properties.fields
    ]


def _kind(node: Node) -> str:
    for kind in _KINDS:
        if node.fields.get(kind, False) not in (False, None):
            return kind
    return "rectangle"


def _overruled(node: Node, template: Node) -> Node:
    """An instance without the changes that arcade drops: a JSON template's own fields win there."""
    lost = template.fields.keys() - {"id", "name", "properties"}
    return Node({key: value for key, value in node.fields.items() if key not in lost})


def _instance(template: Node, node: Node) -> Node:
    """A template's object with an instance's changes."""
    fields: dict[str, Any] = dict(template.fields)
    if class_of(node):
        fields.pop("type", None)
    if _kind(node) != "rectangle":
        fields = {key: value for key, value in fields.items() if key not in _KINDS}
    return Node(fields | {key: value for key, value in node.fields.items() if value != ""})
