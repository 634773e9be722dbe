"""Bad input gets one of our errors, which names the cause."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamepath as gp
from gamepath import Grid

NAN, INF = float("nan"), float("inf")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda _: Grid([]), ValueError, "rows and columns"),
        (lambda _: Grid([[]]), ValueError, "at least one cell"),
        (lambda _: Grid([[1, 1], [1]]), ValueError, "same length"),
        (lambda _: Grid(["..", ".#"]), TypeError, "Grid.from_text"),
        (lambda _: Grid([[NAN]]), ValueError, "NaN"),
        (lambda _: Grid([[1, 1]], [[1, 0]]), ValueError, r"not 0.0 at cell \(1, 0\)"),
        (lambda _: Grid([[1, 1]], INF), ValueError, "finite"),
        (lambda _: Grid([[1, 1]], [[1], [1]]), ValueError, r"shape \(1, 2\)"),
        (lambda _: Grid([[1]], diagonal=True), ValueError, "'both_free'"),
        (lambda _: Grid([[1]], tiling="hex"), ValueError, "'hexagonal'"),
        (lambda _: Grid(np.broadcast_to(True, (10**5, 10**5))), gp.LimitError, "limit"),
        (lambda _: Grid([[1] * 10**5] * 10**5), gp.LimitError, "limit"),
        (lambda _: Grid([np.ones(10**5)] * 10**5), gp.LimitError, "limit"),
        (lambda _: Grid.from_text(""), ValueError, "at least one cell"),
        (lambda _: Grid.from_text("..\n."), ValueError, "line 2"),
        (lambda _: Grid.from_text("..", {"mud": 2}), ValueError, "one character"),
        (lambda _: Grid.from_text("..", {"~": -1}), ValueError, "above 0"),
        (lambda g: g.find_path((-1, 0), (0, 0)), IndexError, r"start \(-1, 0\) is outside"),
        (lambda g: g.find_path((0, 0), (2**70, 0)), IndexError, "goal"),
        (lambda g: g.find_path((0.5, 0), (0, 0)), TypeError, "integers"),
        (lambda g: g.find_path((0, 0), (1, 0), "a*"), ValueError, "'astar'"),
        (lambda g: g.find_path((0, 0), (1, 0), heuristic="octile"), TypeError, "function"),
        (lambda g: g.find_path((0, 0), (1, 0), heuristic=lambda *_: NAN), ValueError, "NaN"),
        (lambda g: g.find_path((0, 0), (1, 0), heuristic=lambda *_: None), TypeError, "number"),
        (lambda g: g.find_paths([(0, 0), (1, 0)]), TypeError, r"\(start, goal\)"),
        (lambda g: g.distance_field((0, 0)), TypeError, "list of"),
        (lambda g: g.distance_field([(0, 0), (0, -1)]), IndexError, r"\(0, -1\)"),
        (lambda g: g.distance_field([(0, 0)], NAN), ValueError, "limit"),
        (lambda g: g.set_cost((0, 0), 0), ValueError, "block the cell"),
        (lambda g: g.set_cost((0, 0), -1), ValueError, "above 0"),
        (lambda g: g.step_cost((0, 0), (2, 0)), ValueError, "no single step"),
        (lambda g: g.start_query((0, 0), (2, 0)).advance(-1), ValueError, "0 or more"),
        (lambda _: Grid([[1]], diagonal_cost=0.5), ValueError, "from 1 to 2"),
        (lambda _: Grid([[1]], diagonal_cost=NAN), ValueError, "from 1 to 2"),
        (lambda _: Grid([[1]], cost_on="leave"), ValueError, "'enter'"),
        (lambda _: Grid([[1]], transparent=[[1, 1]]), ValueError, "transparent"),
        (lambda g: g.link((0, 0), (0, 0)), ValueError, "two different cells"),
        (lambda g: g.link((0, 0), (3, 0)), IndexError, r"b \(3, 0\) is outside"),
        (lambda g: g.link((0, 0), (2, 0), -1), ValueError, "0 or more"),
        (lambda g: g.link((0, 0), (2, 0), INF), ValueError, "cost"),
        (lambda g: g.link((0, 0), (2, 0), 1, "no"), TypeError, "True or False"),
        (lambda g: g.set_one_way([(0, 0)], "north"), ValueError, "'up'"),
        (
            lambda g: g.find_path((0, 0), (1, 0), blocked=(1, 1)),
            TypeError,
            "blocked must be a list",
        ),
        (lambda g: g.find_path((0, 0), (1, 0), blocked=[(-1, 1)]), IndexError, "in blocked"),
        (lambda g: g.find_path((0, 0), (1, 0), blocked=[(1, 1, 1), (0,)]), ValueError, "blocked"),
        (lambda g: g.find_path((0, 0), (1, 0), within=-1), ValueError, "within"),
        (lambda g: g.find_path((0, 0), (1, 0), within=1.5), TypeError, "whole number"),
        (lambda g: g.find_path((0, 0), (1, 0))[2], IndexError, "2 cells"),
        (lambda g: g.movement_range((0, 0), -1), ValueError, "points"),
        (lambda g: g.field_of_view((0, 0), NAN), ValueError, "radius"),
    ],
)
def test_the_error_names_the_cause(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call(Grid.from_text("...\n..."))
    assert isinstance(caught.value, gp.GamepathError)


def test_a_wall_may_come_with_any_cost():
    tcod_style = np.array([[2, 0], [2, 2]])
    assert Grid(tcod_style, tcod_style).find_path((0, 0), (1, 1)).cost == 4


@pytest.mark.parametrize("text", ["\ufeff.#\r\n..\r\n\r\n", "\n    .#\n    ..\n    ", " #\n é"])
def test_text_as_people_write_it(text):
    assert Grid.from_text(text).walkable.tolist() == [[True, False], [True, True]]


small = st.integers(-1, 3)
atoms = st.none() | st.booleans() | small | st.integers() | st.floats() | st.text(max_size=3)
cells = st.tuples(small, small)
anything = cells | st.lists(cells) | st.recursive(atoms, st.lists, max_leaves=6)
anything |= st.lists(cells, max_size=3).map(np.array)
CALLS = {
    "find_path": 5, "find_paths": 1, "find_nearest": 2, "start_query": 2, "distance_field": 2,
    "reachable": 2, "line_of_sight": 2, "neighbors": 1, "step_cost": 2, "block": 1, "unblock": 1,
    "set_cost": 2, "edit": 3, "edits_since": 1, "from_text": 3, "link": 4, "set_one_way": 2,
    "movement_range": 2, "field_of_view": 2, "regions_reached": 1, "prepare": 1, "edges": 1,
}  # fmt: skip


@pytest.mark.parametrize(("name", "count"), CALLS.items())
@given(data=st.data())
def test_any_arguments_give_an_answer_or_our_error_and_leave_the_grid_whole(name, count, data):
    grid = Grid.from_text("...\n.#.")
    arguments = [data.draw(anything) for _ in range(count)]
    try:
        getattr(grid, name)(*arguments)
    except gp.GamepathError:
        assert grid.version == 0
    assert grid.reachable((0, 0), (2, 1)) == (grid.find_path((0, 0), (2, 1)) is not None)


@given(anything, anything)
def test_any_arguments_make_a_working_grid_or_our_error(walkable, cost):
    with contextlib.suppress(gp.GamepathError):
        grid = Grid(walkable, cost)
        assert (grid.find_path((0, 0), (0, 0)) is not None) == grid.walkable[0, 0]
