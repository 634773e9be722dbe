"""Custom properties, and the defaults that a Tiled project's classes give them."""

import contextlib
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from gamepath.errors import MapNotFoundError
from gamepath.formats.files import locate, within
from gamepath.formats.tiled.documents import read_document
from gamepath.formats.tiled.node import Node, deeper

type Properties = dict[str, Any]


class ObjectId(int):
    """The value of a property of Tiled's type "object": an object's id, or 0 for none."""


_PARSERS: dict[str, Any] = {
    "int": int,
    "object": ObjectId,
    "float": float,
    "bool": lambda text: {"true": True, "1": True, "false": False, "0": False}[text.lower()],
}
_USES = ("property", "map", "layer", "object", "tile")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][\w+.-]*:")  # A root, a drive or a URL's scheme.


class _Class(NamedTuple):
    """A class's members by name, and the folder of the file that declares them."""

    members: dict[str, Node]
    folder: Path


class Classes:
    """The classes of the nearest Tiled project, beside a map or above it.

    Each `folder` here is that of the file being read. File properties are written from there,
    and we give them from the map's folder.
    """

    def __init__(self, map_path: Path) -> None:
        self.files: list[Path] = []
        self._map_folder = map_path.parent
        self._classes: dict[tuple[str, str], _Class] = {}
        self._defaults: dict[tuple[str, str], Properties] = {}
        as_written = Path(os.path.normpath(map_path.absolute()))
        for folder in dict.fromkeys([*as_written.parents, *map_path.resolve().parents]):
            # Hidden ones are not projects: macOS leaves a "._" twin of each file that it copies.
            if projects := sorted(folder.glob("[!.]*.tiled-project")):
                for project in projects:
                    self._read_project(project)
                break

    def defaults(self, name: str, use: str, depth: int = 0) -> Properties:
        """The properties that a class gives a "map", "layer", "object", "tile" or "property"."""
        if (name, use) not in self._defaults:
            members, folder = self._class(name, use)
            self._defaults[name, use] = self._from_list([*members.values()], folder, deeper(depth))
        return self._defaults[name, use]

    def own_properties(self, node: Node, folder: Path) -> Properties:
        """The properties that are set on a node itself."""
        found = node.fields.get("properties")
        if isinstance(found, dict):  # As Tiled wrote JSON before 1.2.
            return dict(found)
        return self._from_list(node.children("properties"), folder, 0) if found else {}

    def _class(self, name: str, use: str) -> _Class:
        return self._classes.get((name, use), _Class({}, self._map_folder))

    def _from_list(self, nodes: list[Node], folder: Path, depth: int) -> Properties:
        return {node.text("name"): self._value(node, folder, depth) for node in nodes}

    def _value(self, node: Node, folder: Path, depth: int) -> Any:
        kind = node.text("type")
        if kind == "list":
            return [self._value(item, folder, deeper(depth)) for item in node.children("value")]
        if kind == "class":
            name = node.text("propertytype") or node.text("propertyType")
            members = node.children("properties") or self._typed(node.child("value"), name)
            values = self._from_list(members, folder, deeper(depth))
            return _merged(self.defaults(name, "property", depth), values)
        value = node.fields.get("value", node.fields.get("default", ""))
        if kind == "file" and isinstance(value, str):
            return self._from_map_folder(value, folder)
        if isinstance(value, str) and kind in _PARSERS:
            with contextlib.suppress(ValueError, KeyError):  # What is mistyped stays text.
                return _PARSERS[kind](value)
        is_whole = isinstance(value, int | float) and abs(value) < 2**53 and value % 1 == 0
        if kind in ("float", "object") and is_whole:  # Other tools write 1.0 as 1, and 1 as 1.0.
            return _PARSERS[kind](value)
        return value

    def _typed(self, values: Node, class_name: str) -> list[Node]:
        """A class value's members with their types, which JSON leaves to the class to say."""
        declared = self._class(class_name, "property").members
        return [
            Node({**_type_of(value, declared.get(name)), "name": name, "value": value})
            for name, value in values.fields.items()
        ]

    def _from_map_folder(self, file: str, folder: Path) -> str:
        if not file or folder == self._map_folder or _ABSOLUTE.match(file):
            return file
        try:
            return Path(os.path.relpath(folder / file, self._map_folder)).as_posix()
        except ValueError:  # It is on another drive.
            return (folder / file).as_posix()

    def _read_project(self, path: Path) -> None:
        self.files.append(path)
        with within(f"project {path}"):
            project = read_document(path, "project")
            for kind in reversed(project.children("propertyTypes")):  # The first of a name wins.
                if kind.text("type", "class") == "class":
                    uses = kind.fields.get("useAs")
                    uses = uses if isinstance(uses, list) else _USES
                    self._declare(kind, "members", [use for use in _USES if use in uses], path)
            # Before 1.9, the classes of objects had a file of their own. It was often kept outside
            # the game's folder, and Tiled does without it if it is not there.
            if name := project.text("objectTypesFile"):
                file = locate(name, path.parent)
                with contextlib.suppress(MapNotFoundError), within(name):
                    for kind in read_document(file, "objecttypes").children("objecttypes"):
                        self._declare(kind, "properties", ["object", "tile"], file)
                    self.files.append(file)

    def _declare(self, kind: Node, key: str, uses: list[str], file: Path) -> None:
        members = {member.text("name"): member for member in kind.children(key)}
        for use in uses:
            self._classes[kind.text("name"), use] = _Class(members, file.parent)


def class_of(node: Node) -> str:
    """The class of an object or a tile, which only Tiled 1.9 saved under that word."""
    return node.text("type") or node.text("class")


def _type_of(value: Any, declared: Node | None) -> dict[str, Any]:
    """The fields that give a member's type. Lists and classes show theirs without a project."""
    fields = declared.fields if declared else {}
    if isinstance(value, list):
        is_tileds = all(isinstance(item, dict) and "value" in item for item in value)
        return {"type": "list" if is_tileds else ""}
    return fields | {"type": "class"} if isinstance(value, dict) else fields


def _merged(defaults: Properties, members: Properties) -> Properties:
    merged = defaults | members
    for name, value in members.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            merged[name] = _merged(defaults[name], value)
    return merged
