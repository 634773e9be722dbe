"""What a pickled level keeps of its map: plain data under a version number."""

from pathlib import Path
from typing import Any

from gamepath.formats.areas import TiledAreas
from gamepath.formats.characters import TextAreas
from gamepath.formats.contents import Contents
from gamepath.formats.options import Geometry
from gamepath.formats.rules import Mark, claim_of, folded_names, truth
from gamepath.formats.things import Part
from gamepath.level import Level, MapObject
from gamepath.level.saving import State, check_version

VERSION = 1

type LoadedAreas = TiledAreas | TextAreas | None


def saved(areas: LoadedAreas, files: list[Path], marks: list[Mark], idle: list[Any]) -> State:
    state: State = {"version": VERSION, "files": list(map(str, files)), "idle_layers": idle}
    state["marks"] = list(map(tuple, marks))
    if isinstance(areas, TextAreas):
        state["text"] = areas.codes, areas.walls
    elif areas:
        contents = areas.contents
        numbers = {part: number for number, part in enumerate(contents.parts)}
        roles = [[numbers[part] for part in role] for role in (areas.walls, areas.bridges)]
        state["tiled"] = contents.tiled_map, tuple(contents.geometry), contents.objects, *roles
    return state


def restored_areas(state: State) -> LoadedAreas:
    check_version(state, VERSION)
    if "tiled" not in state:
        return TextAreas(*state["text"]) if "text" in state else None
    tiled_map, geometry, objects, *roles = state["tiled"]
    contents = Contents(tiled_map, Geometry(*geometry), objects)
    walls, bridges = ([contents.parts[number] for number in role] for role in roles)
    return TiledAreas(contents, walls, bridges)


def from_first_release(level: Level) -> State:
    """Version 0.1 pickled a level's attributes as they were. Its marks tell what blocked."""
    old = {name: vars(level).pop(name) for name in ("files", "marks", "tiled_map", "_projection")}
    areas = None
    if projection := old["_projection"]:
        geometry = Geometry(
            projection.scaling,
            level.layout.subdivide,
            projection.tiles.offset,
            projection.like_arcade,
            y_down=False,
        )
        objects = [thing for thing in level.objects if isinstance(thing, MapObject)]
        contents = Contents(old["tiled_map"], geometry, objects)
        walls = [part for part in contents.parts if _was_wall(part, old["marks"])]
        bridges = [
            part
            for part in {*contents.parts} - {*walls}
            if truth(folded_names(part.thing.properties).get("walkable"))
        ]
        areas = TiledAreas(contents, walls, bridges)
    return saved(areas, old["files"], old["marks"], [])


def _was_wall(part: Part, marks: list[Mark]) -> bool:
    name, claim = part.layer.full_name, claim_of(part.own)
    for why in (mark.why for mark in marks if (mark.layer, mark.effect) == (name, "wall")):
        if why == "collision shapes":
            blocked = part.has_shapes
        else:
            is_own = why.startswith(f"the {part.whose} property")
            blocked = bool(claim and claim.blocks and claim.is_plain) if is_own else True
        if blocked:
            return True
    return False
