"""From a map's file to a level."""

import os
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gamepath.errors import InvalidTypeError, MapError, MapNotFoundError
from gamepath.formats.contents import Contents
from gamepath.formats.files import read_bytes, within
from gamepath.formats.loaded import LoadedLevel
from gamepath.formats.options import Options, as_costs, as_geometry, if_given
from gamepath.formats.terrain import Terrain
from gamepath.formats.text import load_text_map
from gamepath.formats.tiled.reader import read_tiled_map
from gamepath.grid.topology.tiling import ROOT_TWO
from gamepath.level.bodies import Point
from gamepath.level.selectors import Selectors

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
    walls: Selectors | None = None,
    costs: Mapping[Any, float] | None = None,
    floor: Selectors | None = None,
    scaling: float = 1.0,
    subdivide: int = 1,
    diagonal: str = "both_free",
    *,
    offset: Point = (0, 0),
    like_arcade: bool = False,
    see_through: Selectors | None = None,
    y_down: bool = False,
    diagonal_cost: float = ROOT_TWO,
    cost_on: str = "mean",
) -> LoadedLevel:
    """Read a Tiled map (.tmx, .tmj, .json), a Moving AI map (.map) or a text map (.txt).

    `walls`, `floor`, `see_through` and the keys of `costs` are selectors: a name, a function or a
    list of them. A name may have `*` in it, and matches in any letter case. It stands for the
    layers or groups so named or, if there is none, for the objects and tiles with that name or
    class, or with that property true. In a text map it is a character. A function is given each
    object and each kind of tile in a layer, with `.layer`, `.name`, `.type`, `.properties`,
    `.kind`, `.id` and `.gid`.

    Args:
        path: The map's file.
        walls: What blocks. By default, walls are found from names, from properties and from
            tiles' collision shapes. `[]` says that there are none.
        costs: The cost of walking on each of these, as in `{"Mud": 3}`.
        floor: The things outside which nothing can walk.
        scaling: As in `arcade.load_tilemap`.
        subdivide: Split each tile into this many cells each way, to keep narrow gaps open.
        diagonal: When a diagonal step is allowed; see `Grid`.
        offset: The point at the bottom left corner of the map; with `y_down`, the top left.
        like_arcade: Put things where `arcade.load_tilemap` draws them, not where Tiled does.
        see_through: What blocks bodies and not sight. By default, water, lava, pits, holes, fences,
            windows, and whatever has the property `see_through` or `transparent`.
        y_down: Whether y grows down the screen, as in pygame and pytmx.
        diagonal_cost: The length of a diagonal step on `level.grid`; see `Grid`.
        cost_on: Which cells a step on `level.grid` pays for; see `Grid`.

    Raises:
        MapError: The map cannot be read, its walls are unclear, or a name matches nothing.
    """
    if not isinstance(path, str | os.PathLike) or not isinstance(os.fspath(path), str):
        raise InvalidTypeError(f"load_map takes the path of a map's file, not {reprlib.repr(path)}")
    file = Path(path)
    options = Options(
        if_given(walls, "walls"),
        as_costs(costs),
        if_given(floor, "floor"),
        if_given(see_through, "see_through"),
        as_geometry(scaling, subdivide, offset, like_arcade, y_down),
        {"diagonal": diagonal, "diagonal_cost": diagonal_cost, "cost_on": cost_on},
    )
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
            contents = Contents(read_tiled_map(file, like_arcade), options.geometry)
            return LoadedLevel.from_terrain(contents, Terrain(contents, options), options.steps)
        except RecursionError:
            raise MapError("it, or a file that it uses, is nested too deeply; flatten it") from None


def _not_a_map(file: Path) -> MapError:
    read_bytes(file)  # That it is missing, or a folder, says more.
    kinds = (kind for kind, suffixes in _NOT_MAPS.items() if file.suffix.lower() in suffixes)
    return MapError(
        f"this is {next(kinds, 'an unknown kind of file')}, not a map; "
        "name a .tmx, .tmj, .json, .map or .txt file"
    )
