"""A Tiled map's file, read into the model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamepath.errors import MapError
from gamepath.formats.files import MapLimitError, check_size, within
from gamepath.formats.tiled.documents import read_document
from gamepath.formats.tiled.library import Library, TileIds, read_colour, read_image
from gamepath.formats.tiled.model import ID_MASK, Layer, TiledMap
from gamepath.formats.tiled.node import Node, deeper
from gamepath.formats.tiled.properties import Properties
from gamepath.formats.tiled.tile_data import decode
from gamepath.grid import MAX_CELLS
from gamepath.level.layout import ORIENTATIONS
from gamepath.level.patches import distinct

MAX_TILES_IN_ALL_LAYERS = 12 * MAX_CELLS

_RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")


class _Box(NamedTuple):
    """A rectangle of tiles, and the undecoded data that fill it, if any."""

    x: int
    y: int
    width: int
    height: int
    data: Any = None


def read_tiled_map(path: Path, like_arcade: bool = False) -> TiledMap:
    """Read a .tmx, .tmj or .json map with its tilesets, templates and project."""
    node = read_document(path, "map")
    if "orientation" not in node and "layers" not in node:
        raise MapError("this is not a Tiled map, as it has no layers; name the map itself")
    tiled_map = _read_header(node, path)
    library = Library(path, tiled_map.tile_size, like_arcade)
    ids = library.tile_ids(node.children("tilesets"), path.parent)
    tiled_map.properties = _properties(node, library, "map")
    tiled_map.tilesets = list(ids.tilesets.values())
    tiled_map.files, tiled_map.missing = library.files, library.missing
    entries = list(_flatten(node, Layer("group", ()), library, 0))
    chunks = [_chunks(entry, layer, tiled_map) for entry, layer in entries]
    _measure(tiled_map, chunks)
    for (entry, layer), boxes in zip(entries, chunks, strict=True):
        with within(f"layer {layer.name!r}"):
            if boxes:
                _read_tiles(entry, layer, boxes, ids)
            _read_objects(entry, layer, library, ids, path.parent)
            layer.image = read_image(entry, path.parent)
        tiled_map.layers.append(layer)
    return tiled_map


def _read_header(node: Node, path: Path) -> TiledMap:
    orientation = node.choice("orientation", ORIENTATIONS)
    infinite = node.flag("infinite")
    staggering = node if orientation in ("staggered", "hexagonal") else Node({})
    least = 0 if infinite else 1
    return TiledMap(
        path=path,
        orientation=orientation,
        size=(node.integer("width", None, least=least), node.integer("height", None, least=least)),
        origin=(0, 0),
        infinite=infinite,
        tile_size=(
            node.integer("tilewidth", None, least=1),
            node.integer("tileheight", None, least=1),
        ),
        stagger_axis=staggering.choice("staggeraxis", ("x", "y"), "y"),
        stagger_index=staggering.choice("staggerindex", ("odd", "even"), "odd"),
        hex_side=node.integer("hexsidelength", least=0) if orientation == "hexagonal" else 0,
        skew=(node.number("skewx"), node.number("skewy")) if orientation == "oblique" else (0, 0),
        render_order=node.choice("renderorder", _RENDER_ORDERS, "right-down"),
        background=read_colour(node, "backgroundcolor"),
        properties={},
        layers=[],
        tilesets=[],
        files=[],
        missing=[],
    )


def _properties(node: Node, library: Library, use: str) -> Properties:
    defaults = library.classes.defaults(node.text("class"), use)
    return defaults | library.classes.own_properties(node, library.folder)


def _flatten(
    group: Node, parent: Layer, library: Library, depth: int
) -> Iterator[tuple[Node, Layer]]:
    """The layers in a group from bottom to top, as yet without their content."""
    for node in group.children("layers"):
        name = node.text("name")
        with within(f"layer {name!r}"):
            tint = read_colour(node, "tintcolor") or (255, 255, 255, 255)
            red, green, blue, alpha = (a * b // 255 for a, b in zip(parent.tint, tint, strict=True))
            own = _properties(node, library, "layer")
            layer = Layer(
                kind=node.choice("type", ("tilelayer", "objectgroup", "imagelayer", "group")),
                path=(*parent.path, name),
                offset=(
                    parent.offset[0] + node.number("offsetx"),
                    parent.offset[1] + node.number("offsety"),
                ),
                visible=parent.visible and node.flag("visible", True),
                opacity=parent.opacity * node.number("opacity", 1),
                tint=(red, green, blue, alpha),
                properties=parent.properties | own,
                declared=(*parent.declared, own),
                sorts_objects=node.text("draworder") != "index",
            )
        if layer.kind == "group" and node.children("layers"):
            yield from _flatten(node, layer, library, deeper(depth))
        else:
            yield node, layer


def _chunks(node: Node, layer: Layer, tiled_map: TiledMap) -> list[_Box]:
    if layer.kind != "tilelayer":
        return []
    with within(f"layer {layer.name!r}"):
        data = node.fields.get("data")
        is_blank = not (data.strip() if isinstance(data, str) else data)
        if "chunks" in node or (tiled_map.infinite and is_blank):
            return [_box(chunk, (None, None)) for chunk in node.children("chunks")]
        return [_box(node, tiled_map.size)]


def _box(node: Node, size: tuple[int | None, int | None]) -> _Box:
    width, height = (
        node.integer("width", size[0], least=1),
        node.integer("height", size[1], least=1),
    )
    return _Box(node.integer("x"), node.integer("y"), width, height, node.fields.get("data"))


def _union(boxes: list[_Box]) -> _Box:
    left, top = min(box.x for box in boxes), min(box.y for box in boxes)
    right = max(box.x + box.width for box in boxes)
    bottom = max(box.y + box.height for box in boxes)
    return _Box(left, top, right - left, bottom - top)


def _measure(tiled_map: TiledMap, chunks: list[list[_Box]]) -> None:
    """Find an infinite map's extent, and refuse any map too large before decoding it."""
    extents = [_union(boxes) for boxes in chunks if boxes]
    if tiled_map.infinite:
        whole = _union(extents or [_Box(0, 0, *(max(1, side) for side in tiled_map.size))])
        tiled_map.origin, tiled_map.size = (whole.x, whole.y), (whole.width, whole.height)
    check_size(*tiled_map.size)
    for extent in extents:
        check_size(extent.width, extent.height)
    decoded = sum(box.width * box.height for boxes in chunks for box in boxes)
    if max(decoded, sum(box.width * box.height for box in extents)) > MAX_TILES_IN_ALL_LAYERS:
        raise MapLimitError(
            f"its layers span over {MAX_TILES_IN_ALL_LAYERS:,} tiles in all; merge some of them"
        )


def _read_tiles(node: Node, layer: Layer, boxes: list[_Box], ids: TileIds) -> None:
    whole = _union(boxes)
    gids = np.zeros((whole.height, whole.width), np.uint32)
    for x, y, width, height, data in boxes:
        x, y = x - whole.x, y - whole.y
        gids[y : y + height, x : x + width] = decode(node, data, width, height)
    for gid in distinct(gids).tolist():
        if gid & ID_MASK:
            layer.tiles[gid] = ids.tile(gid)
        elif gid:  # Flip bits on no tile.
            gids[gids == gid] = 0
    layer.gids, layer.corner = gids, (whole.x, whole.y)


def _read_objects(node: Node, layer: Layer, library: Library, ids: TileIds, folder: Path) -> None:
    if layer.kind != "objectgroup":
        return
    for entry in node.children("objects"):
        try:
            layer.objects.append(library.object(entry, ids, folder))
        except MapError:
            with within(f"object {entry.fields.get('id', '')}"):
                raise
