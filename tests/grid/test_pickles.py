"""Grids that were stored by this release and by earlier ones."""

import json
import pickle

import pytest

from gamepath import Grid, InvalidValueError


@pytest.mark.parametrize("name", ["grid", "hex_grid"])
def test_a_pickle_of_the_first_release_opens_whole(shared, name):
    expected = json.loads((shared / "pickles/expected.json").read_text())[name]
    grid = pickle.loads((shared / f"pickles/{name}.pickle").read_bytes())
    assert grid.walkable.tolist() == [[c != "#" for c in row] for row in expected["walls"]]
    path = grid.find_path(expected["start"], expected["goal"])
    assert path.cost == pytest.approx(expected["cost"])


def test_a_pickle_of_a_later_release_is_refused():
    state = Grid([[1]]).__getstate__()
    with pytest.raises(InvalidValueError, match="newer gamepath"):
        Grid.__new__(Grid).__setstate__(state | {"format": state["format"] + 1})
