"""Links and one-way cells, as bodies meet them."""

import copy
import itertools
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from gamepath.level.diagnosis import Trap, blocked_links, traps
from gamepath.level.walking.collision import is_clear
from gamepath.level.walking.lattice import node_at
from tests.level.making import lake
from tests.level.test_layout import LAYOUTS, level_of

FLOORS = "...#.../...#.../...#..."
WEST, EAST = (10, 10), (60, 10)


@pytest.mark.parametrize("size", [0, 8, 20])
def test_a_route_takes_a_link_while_it_is_there(size):
    level = lake(FLOORS)
    assert level.find_route(WEST, EAST, size) is None
    link = level.link((15, 15), (55, 15), length=7, both_ways=False)
    route = level.find_route(WEST, EAST, size)
    assert route.points == pytest.approx(np.array([WEST, (15, 15), (55, 15), EAST]))
    assert route.links == ((1, link),) and route.length == pytest.approx(7 + 2 * math.hypot(5, 5))
    assert level.find_route(EAST, WEST, size) is None
    for _ in range(2):
        link.remove()
    assert level.find_route(WEST, EAST, size) is None and not link.alive and level.links == ()


def test_a_link_is_taken_only_if_it_saves_time():
    for length, is_taken in [(39, True), (41, False)]:
        level = lake(".....")
        level.link((5, 5), (45, 5), length)
        assert bool(level.find_route((5, 5), (45, 5)).links) == is_taken


def test_a_wide_body_uses_a_link_by_a_wall_until_a_crate_is_on_it():
    level = lake(FLOORS)
    level.link((28, 28), (42, 28))
    assert level.find_route(WEST, EAST, 18).points[1:3] == pytest.approx(
        np.array([(21, 21), (49, 21)])
    )
    level.block((45, 25))
    assert level.find_route(WEST, EAST, 18) is None
    assert [end for _, end in blocked_links(level)] == [(42, 28)]
    level.unblock((45, 25))
    assert level.find_route(WEST, EAST, 18) and blocked_links(level) == []


def test_a_link_in_an_area_is_for_those_who_cross_it():
    level = lake(FLOORS)
    level.link((15, 15), (55, 15), area="Vents")
    assert level.find_route(WEST, EAST) is None and not level.grid.links
    assert level.find_route(WEST, EAST, crosses="vents")
    assert level.ground.obstacle(level.mover(), (0.5, 0.5), (6.5, 0.5)) == "Vents"


def test_the_level_and_its_grid_have_the_same_links():
    level = lake(FLOORS)
    twin = level.grid.link((1, 1), (5, 1), cost=2)
    [link] = level.links
    assert (link.a, link.b, link.length) == ((15, 15), (55, 15), 20)
    assert level.find_route(WEST, EAST, 18).links == ((1, link),)
    twin.remove()
    assert not link.alive and level.find_route(WEST, EAST, 18) is None
    level.link((15, 15), (55, 15), 30)
    assert level.grid.find_path((1, 1), (5, 1)).cost == 3


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_copies_keep_their_links(duplicate):
    level = lake(FLOORS)
    link, _ = level.link((15, 15), (55, 15)), level.link((5, 5), (65, 5), area="Vents")
    twin_link, twin = duplicate((link, level))
    assert twin.find_route(WEST, EAST).links == ((1, twin_link),) and len(twin.links) == 2
    twin_link.remove()
    assert twin.find_route(WEST, EAST) is None and twin.find_route(WEST, EAST, crosses="Vents")
    assert level.find_route(WEST, EAST)


@pytest.mark.parametrize(
    "arguments",
    [
        (WEST, (700, 5)),
        (WEST, WEST),
        (WEST, None),
        (WEST, EAST, -1),
        (WEST, EAST, math.inf),
        (WEST, EAST, math.nan),
        (WEST, EAST, 0, "no"),
        (WEST, EAST, 0, True, 5),
        (WEST, (700, 5), 0, True, "new"),
    ],
)
def test_a_bad_link_changes_nothing(arguments):
    level = lake(FLOORS)
    with pytest.raises(gp.GamepathError):
        level.link(*arguments)
    assert not level.links and not level.grid.links and not level.areas.names()


@pytest.mark.parametrize("y_down", [False, True])
@pytest.mark.parametrize("size", [0, 12, 40])
@pytest.mark.parametrize("layout", [LAYOUTS[0], *LAYOUTS[3::2]])
def test_a_ledge_and_a_link_work_on_every_tiling(layout, size, y_down):
    level = level_of(replace(layout, width=14, height=24, y_down=y_down))
    level.grid.set_one_way(list(itertools.product(range(14), (11, 12))), "down")
    top, bottom = level.to_point((6, 5)), level.to_point((7, 19))
    assert level.find_route(top, bottom, size).length < 1.1 * math.dist(top, bottom)
    assert level.find_route(bottom, top, size) is None
    assert level.to_cell(level.slide(bottom, np.subtract(top, bottom), size))[1] >= 11
    level.link(level.to_point((4, 18)), level.to_point((4, 6)), both_ways=False)
    assert len(level.find_route(bottom, top, size).links) == 1


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from([0, 7, 10, 14, 25]))
def test_among_one_way_cells_bodies_go_just_where_their_grid_leads(seed, size):
    rng = np.random.default_rng(seed)
    level = gp.Level(gp.Grid(rng.random((12, 12)) > 0.04), 10)
    for direction in ("up", "down", "left", "right"):
        level.grid.set_one_way(rng.integers(0, 12, (12, 2)), direction)
    ground = level.ground
    box = ground.box((size, size))
    surface = ground.surface(level.mover(), box)
    for _ in range(12):
        a, b = (level.nearest_fit(rng.uniform(0, 120, 2), size) for _ in range(2))
        start, goal = node_at(box, *ground.place(a)), node_at(box, *ground.place(b))
        slid = level.slide(a, np.subtract(b, a), size)
        assert surface.grid.reachable(start, node_at(box, *ground.place(slid)))
        route = level.find_route(a, b, size)
        assert (route is not None) == surface.grid.reachable(start, goal)
        for here, there in itertools.pairwise(route.points if route else ()):
            assert is_clear(surface.lattice, box, *ground.place(here), *ground.place(there))


def test_a_place_that_can_be_entered_and_never_left_is_found():
    level = lake(".....#./.....#./#.###.#/....##.")
    assert traps(level) == []
    level.grid.set_one_way([(1, 2)], "down")
    assert traps(level) == [Trap((0, 3), 4)]
    level.link((5, 5), (5, 35), both_ways=False, area="Vents")
    assert traps(level) == []
