"""Levels that were pickled by any release open whole."""

import json
import pickle
import pickletools

import pytest

import gamepath as gp
from tests.formats.making import picture
from tests.level.making import crate, lake


def opened(shared, name):
    expected = json.loads((shared / "pickles/expected.json").read_text())[name]
    level = pickle.loads((shared / f"pickles/{name}.pickle").read_bytes())
    assert picture(level).split("/") == expected["walls"]
    assert level.grid.find_path(expected["start"], expected["goal"]).cost == pytest.approx(
        expected["cost"]
    )
    assert list(level.to_point(expected["start"])) == expected["start_point"]
    assert len(level.objects) == expected["objects"]
    assert level.find_route(expected["start_point"], level.to_point(expected["goal"]), 10)
    return level


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_level_of_the_first_release_opens_with_its_blocker(shared, saved_again):
    level = opened(shared, "level")
    level = pickle.loads(pickle.dumps(level)) if saved_again else level
    level.unblock([level.to_point((1, 1)), level.to_point((2, 1))])
    assert picture(level) == "..../.#../...."


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_loaded_level_of_the_first_release_opens_with_its_door(shared, saved_again):
    level = opened(shared, "loaded_level")
    level = pickle.loads(pickle.dumps(level)) if saved_again else level
    door = next(thing for thing in level.objects if thing.layer == "Doors")
    x, y = level.to_cell(door)
    assert not level.grid.walkable[y, x]
    level.unblock(door)
    assert level.grid.walkable[y, x] and level.grid.transparent[y, x]


def test_a_pickle_names_only_public_classes():
    level = gp.Level(gp.Grid.from_text("..."), 10)
    level.block(crate(5, 5), area="locked")
    level.link((15, 5), (25, 5))
    level.find_route((15, 5), (25, 5), 5)
    words = {
        word for _, word, _ in pickletools.genops(pickle.dumps(level)) if isinstance(word, str)
    }
    assert {word for word in words if word.startswith("gamepath.level")} == {
        f"gamepath.level.{module}" for module in ("level", "layout", "links")
    }


def test_a_level_from_a_newer_release_is_refused():
    level = lake(".")
    with pytest.raises(gp.GamepathError, match="newer"):
        level.__setstate__(level.__getstate__() | {"version": 99})
