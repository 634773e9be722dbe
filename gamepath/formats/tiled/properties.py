"""Custom properties, and the defaults that a Tiled project's classes give them."""

import contextlib
from pathlib import Path
from typing import Any

from gamepath.formats.files import within
from gamepath.formats.tiled.documents import read_document
from gamepath.formats.tiled.node import Node, deeper

Properties = dict[str, Any]

_PARSERS: dict[str, Any] = {
    "int": int,
    "object": int,
    "float": float,
    "bool": lambda text: {"true": True, "1": True, "false": False, "0": False}[text.lower()],
}


class Classes:
    """The classes of the nearest Tiled project, beside a map or above it."""

    def __init__(self, map_path: Path) -> None:
        self.files: list[Path] = []
        self._members: dict[str, list[Node]] = {}
        self._defaults: dict[str, Properties] = {}
        for folder in map_path.resolve().parents:
            # Hidden ones are not projects: macOS leaves a "._" twin of each file that it copies.
            if projects := sorted(folder.glob("[!.]*.tiled-project")):
                for project in projects:
                    self._read_project(project)
                break

    def defaults(self, name: str, depth: int = 0) -> Properties:
        """The properties that a class gives all its instances."""
        if name not in self._defaults:
            self._defaults[name] = self._from_list(self._members.get(name, []), deeper(depth))
        return self._defaults[name]

    def own_properties(self, node: Node) -> Properties:
        """The properties that are set on a node itself."""
        found = node.fields.get("properties")
        if isinstance(found, dict):  # As Tiled wrote JSON before 1.2.
            return dict(found)
        return self._from_list(node.children("properties"), 0) if found else {}

    def _from_list(self, nodes: list[Node], depth: int) -> Properties:
        return {node.text("name"): self._value(node, depth) for node in nodes}

    def _value(self, node: Node, depth: int) -> Any:
        kind = node.text("type")
        if kind == "list":
            return [self._value(item, deeper(depth)) for item in node.children("value")]
        if kind == "class":
            members = self._from_list(node.children("properties"), deeper(depth))
            name = node.text("propertytype") or node.text("propertyType")
            return _merged(self.defaults(name, depth), members or node.child("value").fields)
        value = node.fields.get("value", node.fields.get("default", ""))
        if isinstance(value, str) and kind in _PARSERS:
            with contextlib.suppress(ValueError, KeyError):  # What is mistyped stays text.
                return _PARSERS[kind](value)
        if kind == "float" and isinstance(value, int) and abs(value) < 2**53:
            return float(value)
        return value

    def _read_project(self, path: Path) -> None:
        self.files.append(path)
        with within(f"project {path}"):
            project = read_document(path, "project")
            for kind in project.children("propertyTypes"):
                self._members[kind.text("name")] = kind.children("members")
            # Before 1.9, the classes of objects had a file of their own.
            if name := project.text("objectTypesFile"):
                self.files.append(path.parent / name)
                with within(name):
                    types = read_document(path.parent / name, "objecttypes")
                    for kind in types.children("objecttypes"):
                        self._members[kind.text("name")] = kind.children("properties")


def class_of(node: Node) -> str:
    """The class of an object or a tile, which only Tiled 1.9 saved under that word."""
    return node.text("type") or node.text("class")


def _merged(defaults: Properties, members: Properties) -> Properties:
    merged = defaults | members
    for name, value in members.items():
        if isinstance(value, dict) and isinstance(defaults.get(name), dict):
            merged[name] = _merged(defaults[name], value)
    return merged
