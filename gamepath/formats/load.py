"""From a map's file to a level."""

import os
import reprlib
from collections.abc import Mapping
from pathlib import Path

from gamepath.errors import InvalidTypeError, MapError, MapNotFoundError
from gamepath.formats.files import read_bytes, within
from gamepath.formats.loaded import LoadedLevel
from gamepath.formats.options import Names, Options, listed
from gamepath.formats.rules import check_layer_names
from gamepath.formats.terrain import Terrain
from gamepath.formats.text import load_text_map
from gamepath.formats.tiled.model import TiledMap
from gamepath.formats.tiled.reader import read_tiled_map
from gamepath.level.bodies import Point

_TILED_SUFFIXES = (".tmx", ".tmj", ".json", ".xml")
_TEXT_SUFFIXES = (".txt", ".map")
_NOT_MAPS = {
    "a tileset": (".tsx", ".tsj"),
    "a template": (".tx", ".tj"),
    "a picture": (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp"),
    "a project": (".tiled-project",),
    "a world of several maps": (".world",),
}


def load_map(
    path: str | os.PathLike[str],
    walls: Names = None,
    costs: Mapping[str, float] | None = None,
    floor: Names = None,
    scaling: float = 1.0,
    subdivide: int = 1,
    diagonal: str = "both_free",
    *,
    offset: Point = (0, 0),
    like_arcade: bool = False,
) -> LoadedLevel:
    """Read a Tiled map (.tmx, .tmj, .json), a Moving AI map (.map) or a text map (.txt).

    Layers' names match in any letter case, and a group's name stands for all its layers. In a
    text map, characters take the place of layers.

    Args:
        path: The map's file.
        walls: The layer or layers that block. By default, walls are found from layers' names,
            from properties and from tiles' collision shapes. `[]` says that there are none.
        costs: The cost of walking on each of these layers, as in `{"Mud": 3}`.
        floor: The layer or layers outside which nothing can walk.
        scaling: As in `arcade.load_tilemap`.
        subdivide: Split each tile into this many cells each way, to keep narrow gaps open.
        diagonal: When a diagonal step is allowed; see `Grid`.
        offset: The point at the bottom left corner of the map.
        like_arcade: Put things where `arcade.load_tilemap` draws them, not where Tiled does.

    Raises:
        MapError: The map cannot be read, nothing in it marks a wall, or it has no such layer.
    """
    if not isinstance(path, str | os.PathLike) or not isinstance(os.fspath(path), str):
        raise InvalidTypeError(f"load_map takes the path of a map's file, not {reprlib.repr(path)}")
    file = Path(path)
    options = Options.checked(walls, costs, floor, scaling, subdivide, diagonal, offset)
    with within(file):
        if str(file).startswith(":"):
            raise MapNotFoundError(
                "this is one of arcade's handles; pass arcade.resources.resolve(it)"
            )
        if file.suffix.lower() in _TEXT_SUFFIXES:
            return load_text_map(file, options)
        if file.suffix.lower() not in _TILED_SUFFIXES:
            raise _not_a_map(file)
        try:
            return _build(read_tiled_map(file), options, like_arcade)
        except RecursionError:
            raise MapError("it, or a file that it uses, is nested too deeply; flatten it") from None


def _not_a_map(file: Path) -> MapError:
    read_bytes(file)  # That it is missing, or a folder, says more.
    kinds = (kind for kind, suffixes in _NOT_MAPS.items() if file.suffix.lower() in suffixes)
    return MapError(
        f"this is {next(kinds, 'an unknown kind of file')}, not a map; "
        "name a .tmx, .tmj, .json, .map or .txt file"
    )


def _build(tiled_map: TiledMap, options: Options, like_arcade: bool) -> LoadedLevel:
    if tiled_map.missing and options.walls is None:
        raise MapNotFoundError(
            f"its tileset {str(tiled_map.missing[0])!r} is missing; put it there, or name the wall "
            "layers with walls=, which needs no tileset"
        )
    check_layer_names(tiled_map.layers, options)
    terrain = Terrain(tiled_map, options, like_arcade)
    if options.walls is None and not any(
        mark.effect in ("wall", "floor") for mark in terrain.marks
    ):
        raise MapError(
            "nothing in it marks a wall. Name the wall layers with walls=, or call one 'Walls' in "
            "Tiled, or pass walls=[] if it is open on purpose. "
            f"Its layers are: {listed([name for layer in tiled_map.layers for name in layer.path])}"
        )
    return LoadedLevel._from_terrain(terrain, options.diagonal)
