"""Steps, free places, sight and gaps for bodies."""

import copy
import math
import pickle

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

import gamepath as gp
from gamepath.level.walking.collision import fits, is_clear, nearest_fit, slide
from gamepath.level.walking.lattice import TOUCH
from tests.crowd.scenes import in_walls, level_of, open_level, random_level, walls_of

seeds, sizes = st.integers(0, 2**32), st.sampled_from([0, 10, 32, 50])


def box_at(point, size):
    return np.array([[*np.subtract(point, size / 2), *np.add(point, size / 2)]])


@given(seeds)
def test_sight_agrees_with_shapely(seed):
    rng = np.random.default_rng(seed)
    level, (a, b) = random_level(rng), rng.uniform(-10, 590, (2, 2))
    assert level.can_see(a, b) == (not walls_of(level).intersects(shapely.LineString([a, b])))


@given(seeds, sizes)
def test_the_nearest_fit_agrees_with_shapely(seed, size):
    rng = np.random.default_rng(seed)
    level, point = random_level(rng), rng.uniform(0, 576, 2)
    walls = walls_of(level)
    room = shapely.box(0, 0, 576, 576).difference(walls.buffer(size / 2, join_style="mitre"))
    fit = level.nearest_fit(point, size)
    assert not in_walls(walls, box_at(fit, size)).any()
    assert math.dist(fit, point) == pytest.approx(room.distance(shapely.Point(point)), abs=0.01)


@given(seeds, sizes)
def test_a_slide_of_any_length_ends_outside_walls_and_in_its_own_region(seed, size):
    rng = np.random.default_rng(seed)
    level = random_level(rng)
    start = level.nearest_fit(rng.uniform(0, 576, 2), size)
    end = level.slide(start, rng.normal(size=2) * rng.choice([5, 100, 1e6]), size)
    assert not in_walls(walls_of(level), box_at(end, size)).any()
    assert level.find_route(start, end, size) is not None


def test_a_slide_keeps_the_part_of_the_step_along_the_wall():
    assert open_level(5, 5, np.s_[:, 2]).slide((40, 40), (100, 30), 20) == pytest.approx((54, 70))


def test_a_route_needs_room_at_both_ends_and_points_on_the_map():
    level, marks = level_of("A#B/...")
    assert level.find_route(marks.A, (48, 48)) is None
    assert level.find_route((4, 48), marks.B, size=20) is None
    assert level.find_route((0, 0), (64, 32)).length > 70
    assert level.find_route(marks.A, marks.A).length == 0
    with pytest.raises(gp.OffMapError):
        level.find_route(marks.A, (500, 0))


def test_routes_see_edits_and_survive_copying():
    level = open_level(9, 4, np.s_[2:, 4])
    assert level.find_route((32, 32), (256, 32), 50)
    level.block((144, 112))
    for twin in (level, copy.deepcopy(level), pickle.loads(pickle.dumps(level))):
        assert twin.find_route((32, 32), (256, 32), 50) is None
        twin.unblock((144, 112))
        assert twin.find_route((32, 32), (256, 32), 50)


def test_narrow_gaps_are_doors_and_pinches_but_not_the_corners_of_rooms():
    level, _ = level_of("""
        ...#..........
        ...#..........
        ..............
        ...#....#.....
        ...#..........
        ...#......#...
        ...#..........
        ...#..........
    """)
    assert level.narrow_gaps(32) == []
    assert level.narrow_gaps(40) == [gp.Gap((3, 2), 32), gp.Gap((9, 4), 32)]


def test_a_corridor_of_hexagons_is_a_gap_only_for_a_body_wider_than_it():
    walkable = np.ones((15, 15), bool)
    walkable[7, :7] = walkable[7, 8:] = False
    level = gp.Level(gp.Grid(walkable, tiling="hexagonal"), 60)
    assert level.narrow_gaps(20) == []
    assert {gap.cell for gap in level.narrow_gaps(70) if gap.cell[0] > 0} == {(7, 7)}


@given(seeds, st.sampled_from([0, 14, 24, 32]), st.sampled_from(["hexagonal", "square"]))
def test_fits_is_clear_and_slide_agree_at_the_very_edge_of_walls(seed, size, tiling):
    rng = np.random.default_rng(seed)
    ground = gp.Level(gp.Grid(rng.random((8, 8)) > 0.15, tiling=tiling)).ground
    lattice, box = ground.lattice, ground.box((size, size))
    # Places that touch a wall, moved by about as much as counts as touching.
    spots = rng.uniform(0, lattice.walkable.shape[::-1], (30, 2))
    places = np.array([nearest_fit(lattice, box, *spot) for spot in spots])
    places += rng.choice([-TOUCH, 0, TOUCH], places.shape)
    places += np.spacing(places) * rng.integers(-2, 3, places.shape)
    for a in places:
        assert is_clear(lattice, box, *a, *a) == fits(lattice, box, *a)
        for step in rng.choice([0, 1e-12, -1e-9, 1e-9, 0.3, -1, 1, 4], (8, 2)):
            clear = is_clear(lattice, box, *a, *a + step)
            assert clear == is_clear(lattice, box, *a + step, *a)
            assert not clear or (fits(lattice, box, *a) and fits(lattice, box, *a + step))
            if fits(lattice, box, *a):
                assert fits(lattice, box, *slide(lattice, box, *a, *step))


def test_a_body_of_even_width_is_not_led_along_the_edge_of_mud():
    rng = np.random.default_rng(1)
    cost = np.kron(rng.choice([1, 1, 10], (10, 10)), np.ones((4, 4)))
    level = gp.Level(gp.Grid(np.ones((40, 40)), cost))

    def effort(a, b, size):
        line = shapely.LineString(level.find_route(a, b, size).points)
        samples = shapely.line_interpolate_point(line, np.linspace(0, 1, 2000), normalized=True)
        x, y = level.layout.cells_at(shapely.get_coordinates(samples)).T
        return line.length * cost[y, x].mean()

    ends = level.layout.centres(rng.integers(2, 38, (40, 2, 2)))
    assert max(effort(a, b, 48) / effort(a, b, 24) for a, b in ends) < 1.25
