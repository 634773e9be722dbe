"""A level's model as plain data under a version number, for pickles and deep copies."""

from typing import Any

import numpy as np

from gamepath.errors import InvalidValueError
from gamepath.level.blockers import Blocker
from gamepath.level.map_data import SolidObject, Stamp
from gamepath.level.model import LevelModel
from gamepath.level.objects import MapObject, Shape
from gamepath.level.walls import MAP_WALL, OPAQUE

VERSION = 1

type State = dict[str, Any]


def _is_sprite(thing: Any) -> bool:
    """The sprites of arcade and pygame refuse to be pickled, and hold pictures."""
    return hasattr(thing, "sprite_lists") or hasattr(thing, "image")


def saved(model: LevelModel) -> State:
    """The model. A sprite is left out, and will be known again by the cells that it covers."""
    grid_links = {twin: index for index, twin in enumerate(model.grid.links)}
    return {
        "version": VERSION,
        "grid": model.grid,
        "layout": model.layout,
        "free": model.walls.state.free,
        "flags": model.walls.state.flags,
        "map_areas": model.areas.map_areas,
        "stamps": [(list(map(tuple, shapes)), points) for shapes, points in model.stamps],
        "solid_objects": list(map(tuple, model.blockers.solid_objects.values())),
        "areas": {area.name: area.nodes for area in model.areas.own.values()},
        "blockers": [
            blocker._asdict() | ({"thing": object()} if _is_sprite(blocker.thing) else {})
            for blocker in model.blockers
        ],
        "links": [
            (link, grid_links[twin] if twin else None) for link, twin in model.links.live().items()
        ],
    }


def share_sprites(model: LevelModel, state: State, memo: dict[int, Any]) -> None:
    """Have a deep copy of a saved state keep the very sprites that block."""
    for blocker, fields in zip(model.blockers, state["blockers"], strict=True):
        if _is_sprite(blocker.thing):
            memo[id(fields["thing"])] = memo.get(id(blocker.thing), blocker.thing)


def restored(state: State) -> LevelModel:
    """The model from what `saved` gave."""
    model = LevelModel(state["grid"], state["layout"])
    areas = model.areas
    model.walls.restore(state["free"], state["flags"])
    areas.map_areas = state["map_areas"]
    model.stamps = [
        Stamp(tuple(map(Shape._make, shapes)), points) for shapes, points in state["stamps"]
    ]
    model.blockers.know(list(map(SolidObject._make, state["solid_objects"])))
    for name, nodes in state["areas"].items():
        areas.set(name, nodes, [])
    model.blockers.inherit(Blocker(**fields) for fields in state["blockers"])
    for blocker in model.blockers:
        for key in blocker.set_areas:
            areas.own[key].things[id(blocker.thing)] = blocker.thing
    grid_links = model.grid.links
    for link, index in state["links"]:
        model.links.adopt(link, None if index is None else grid_links[index])
    return model


def upgraded(state: State) -> State:
    """A level's state from any release, in today's form."""
    if "_blockers" in state:
        return _from_first_release(dict(state))
    check_version(state, VERSION)
    return state


def check_version(state: State, newest: int) -> None:
    """Refuse a part of a level that a later release has saved."""
    if state["version"] > newest:
        raise InvalidValueError("this level was saved by a newer gamepath; upgrade to open it")


def _from_first_release(attributes: State) -> State:
    """Version 0.1 pickled a level's attributes as they were, and kept no shapes or areas."""
    grid, blockers = attributes.pop("grid"), vars(attributes.pop("_blockers"))
    del attributes["_cached_ground"]
    walls = np.where(blockers["_counts"] > 0, blockers["_walled"], ~grid.walkable)
    # These had been keyed by their place, and stayed there when unblocked.
    inherited = [vars(hold) for holds in blockers["_inherited"].values() for hold in holds]
    from_file = "files" in attributes
    solid = {
        hold["thing"]: hold["patches"]
        for hold in inherited
        if from_file and isinstance(hold["thing"], MapObject)
    }
    return {
        "grid": grid,
        "layout": attributes.pop("layout"),
        "free": ~walls,
        "flags": walls * np.uint8(OPAQUE | MAP_WALL),
        "map_areas": None,
        "stamps": [],
        "solid_objects": [(thing, patches, False) for thing, patches in solid.items()],
        "areas": {},
        "blockers": [
            vars(hold)
            | {"origin": hold.thing}
            | dict.fromkeys(("is_solid_object", "is_untouched"), hold.thing in solid)
            if isinstance(hold.thing, MapObject)
            else vars(hold)
            for hold in blockers["_holds"].values()
        ],
        "links": [],
        "extra": attributes,
    }
