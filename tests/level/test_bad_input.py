"""Whatever a game passes, a level answers with a clear error and no change, or carries on whole."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from tests.formats.making import layer, load, tmx, write
from tests.level.making import crate
from tests.level.odd_arguments import ODD_VALUES, each_argument, is_refused

HERE, THERE = (5, 5), (45, 5)
PLACES = {"crosses": (), "floor": None}
PRICES = {"costs": None, "avoid": None}
POWERS = {"speed": 50, "gravity": 900, "jump_speed": 200, "climbs": None}
CALLS = {
    "to_cell": {"point": HERE},
    "to_point": {"cell": (1, 1)},
    "block": {"thing": (15, 25), "area": "locked", "see_through": False},
    "unblock": {"thing": (35, 25)},
    "cells_under": {"thing": HERE},
    "set_area": {"name": "danger", "things": [HERE]},
    "set_area by cells": {"name": "new", "cells": [(1, 1)]},
    "area": {"selector": "Water"},
    "link": {"a": HERE, "b": THERE, "length": 0, "both_ways": True, "area": "stairs"},
    "find_route": {"a": HERE, "b": THERE, "size": 4, **PLACES, **PRICES, "speed": None},
    "find_route with gravity": {"a": HERE, "b": THERE, "size": 4, **PLACES, **PRICES, **POWERS},
    "slide": {"point": HERE, "step": (9, 9), "size": 4, **PLACES},
    "nearest_fit": {"point": HERE, "size": 4, **PLACES},
    "can_see": {"a": HERE, "b": THERE},
    "narrow_gaps": {"size": 15},
}
SHARED_OPTIONS = {"walls": ["Walls", "Water"], "costs": None, "floor": None, "see_through": None}
SHARED_OPTIONS |= {"subdivide": 1, "diagonal": "never", "diagonal_cost": 1, "cost_on": "mean"}
OPTIONS = SHARED_OPTIONS | {"scaling": 1, "offset": (0, 0), "like_arcade": False, "y_down": False}
POND = tmx(
    (5, 3),
    layer("Water", "...../..#../....."),
    layer("Walls", "...../...../..#.."),
    tilewidth=10,
    tileheight=10,
    tileset='<tileset firstgid="1" name="tiles" tilewidth="10" tileheight="10"/>',
)


@pytest.fixture(scope="module")
def saved_level(tmp_path_factory):
    level = load(tmp_path_factory.mktemp("pond"), POND, walls=["Walls", "Water"])
    level.block([(35, 25), crate(5, 25)])
    level.set_area("danger", cells=[(3, 1)])
    level.link((15, 5), (35, 5), 20)
    return pickle.dumps(level)


def all_that_shows(level):
    grid, names = level.grid, level.areas.names()
    arrays = [grid.walkable, grid.transparent, grid.cost, *map(level.area, names)]
    return [array.tolist() for array in arrays], names, level.links, grid.links


def try_call(level, call, name, value):
    before = all_that_shows(level)
    if is_refused(getattr(level, call.split()[0]), CALLS[call] | {name: value}):
        assert all_that_shows(level) == before, value
    assert np.isfinite(level.slide(HERE, (9, 9), 4)).all()


@each_argument(CALLS)
def test_each_argument_is_taken_or_refused_whole(saved_level, call, name):
    assert not is_refused(getattr(pickle.loads(saved_level), call.split()[0]), CALLS[call])
    for value in ODD_VALUES:
        try_call(pickle.loads(saved_level), call, name, value)


@settings(max_examples=60)
@given(st.data())
def test_no_run_of_odd_calls_spoils_a_level(saved_level, data):
    level = pickle.loads(saved_level)
    arguments = st.sampled_from([(call, name) for call in CALLS for name in CALLS[call]])
    values = st.sampled_from(ODD_VALUES) | st.tuples(st.floats(-9, 60), st.floats(-9, 40))
    for (call, name), value in data.draw(st.lists(st.tuples(arguments, values), min_size=5)):
        try_call(level, call, name, value)
    twin = pickle.loads(pickle.dumps(level))
    assert all_that_shows(twin)[:2] == all_that_shows(level)[:2]


@pytest.mark.parametrize("name", ["grid", "tile_size", "offset", "y_down"])
def test_a_level_is_made_whole_or_refused(name):
    for value in ODD_VALUES:
        arguments = {"grid": gp.Grid.from_text(".#"), name: value}
        if not is_refused(gp.Level, arguments):
            level = gp.Level(**arguments)
            assert level.nearest_fit(level.to_point((0, 0))) is not None


@pytest.mark.parametrize("file", ["pond.tmx", "pond.txt"])
@pytest.mark.parametrize("name", ["path", *OPTIONS])
def test_a_map_is_loaded_whole_or_refused(tmp_path, file, name):
    is_text = file.endswith("txt")
    right = OPTIONS | {"path": write(tmp_path, ".....\n..~..\n..#.." if is_text else POND, file)}
    right |= {"walls": ["#", "~"]} if is_text else {}
    assert not is_refused(gp.load_map, right)
    for value in ODD_VALUES:
        if not is_refused(gp.load_map, right | {name: value}):
            level = gp.load_map(**right | {name: value})
            assert np.isfinite(level.slide(level.to_point((0, 0)), (9, 9))).all()
