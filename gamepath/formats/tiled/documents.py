"""Any of Tiled's files as a `Node`. XML is recast in the shape of Tiled's JSON."""

import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gamepath.errors import MapError
from gamepath.formats.files import read_bytes
from gamepath.formats.tiled.node import SAVE_AGAIN, Node, deeper

_JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj", ".tiled-project")
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    "tileset": "tilesets",
    "tile": "tiles",
    "object": "objects",
    "item": "value",
    "objecttype": "objecttypes",
}


def is_json(path: Path) -> bool:
    return path.suffix.lower() in _JSON_SUFFIXES


def read_document(path: Path, kind: str) -> Node:
    """Read a file that must be a "map", "tileset", "template", "project" or "objecttypes"."""
    content, as_json = read_bytes(path), is_json(path)
    try:
        fields = json.loads(content) if as_json else _from_xml(content)
    except MapError:
        raise
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise MapError(
            f"this is not whole, valid {'JSON' if as_json else 'XML'} ({error}); it may be cut off "
            f"or in another encoding: {SAVE_AGAIN}"
        ) from None
    document = Node({kind: fields} if kind == "objecttypes" and as_json else fields)
    if (found := document.text("type", kind)) != kind:
        raise MapError(f"this is a {found[:40]!r} file, not a {kind}; name the {kind} itself")
    return document


def _from_xml(content: bytes) -> dict[str, Any]:
    if b"<!ENTITY" in content:
        raise MapError("the file defines XML entities, which Tiled never does; remove them")
    root = ElementTree.fromstring(content)
    fields = _recast(root, 0) | {"type": root.tag}
    if root.tag == "template":
        fields["object"] = fields.get("objects", [None])[0]
        fields["tileset"] = fields.get("tilesets", [None])[0]
    return fields


def _recast(element: Element, depth: int) -> dict[str, Any]:
    fields: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {}
    for child in element:
        tag = child.tag
        if tag == "properties":
            members = [_recast(member, deeper(depth)) for member in child]
            lists.setdefault("properties", []).extend(members)
        elif tag == "property":
            lists.setdefault("properties", []).append(_recast(child, deeper(depth)))
        elif tag in _LAYER_TYPES and element.tag != "tile":
            layer = _recast(child, deeper(depth)) | {"type": _LAYER_TYPES[tag]}
            lists.setdefault("layers", []).append(layer)
        elif tag in _LISTS:
            lists.setdefault(_LISTS[tag], []).append(_recast(child, deeper(depth)))
        elif tag in ("objectgroup", "tileoffset", "grid", "text"):
            fields[tag] = _recast(child, deeper(depth))
        elif tag in ("ellipse", "capsule", "point"):
            fields[tag] = True
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            fields[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag == "image":
            fields |= _image(child)
        elif tag == "data":
            fields |= _data(child)
    if element.tag in ("property", "item") and len(element) == 0 and element.text:
        fields.setdefault("value", element.text)  # Text of several lines.
    return fields | lists


def _image(element: Element) -> dict[str, Any]:
    names = {
        "source": "image",
        "width": "imagewidth",
        "height": "imageheight",
        "trans": "transparentcolor",
    }
    return {names[key]: value for key, value in element.attrib.items() if key in names}


def _data(element: Element) -> dict[str, Any]:
    def payload(holder: Element) -> str:
        if element.get("encoding"):
            return holder.text or ""
        return ",".join([tile.get("gid", "0") for tile in holder.findall("tile")])

    fields = {
        "encoding": element.get("encoding") or "csv",
        "compression": element.get("compression"),
    }
    if chunks := element.findall("chunk"):
        return {**fields, "chunks": [{**chunk.attrib, "data": payload(chunk)} for chunk in chunks]}
    return {**fields, "data": payload(element)}
