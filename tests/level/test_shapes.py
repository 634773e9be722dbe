"""Bodies follow the shapes of a map, and routes are nearly the shortest: checked by shapely."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import dijkstra

import gamepath as gp
from gamepath.level import Layout, Shape
from gamepath.level.map_data import MapData, Stamp
from tests.level.making import rectangle, with_map, with_shapes
from tests.level.test_layout import LAYOUTS

SMALL, LARGE = Layout("orthogonal", 10, 10, (32, 32)), Layout("orthogonal", 60, 60, (32, 32))


@settings(max_examples=60)
@given(st.floats(60, 200), st.floats(1, 60), st.sampled_from([SMALL, LARGE]))
def test_a_gap_half_a_tile_wider_than_a_body_lets_it_pass(left, size, layout):
    def passes(gap):
        walls = [rectangle(-9, 100, left, 150), rectangle(left + gap, 100, 2000, 150)]
        return with_shapes(layout, walls).find_route((50, 50), (50, 250), size) is not None

    assert passes(size + 16)
    assert not passes(size - 4.01)


def floor_and_shapes(layout, polygons):
    """Where bodies may stand, and the shapes, in units of tiles."""
    ground = with_shapes(layout, polygons).ground
    raster, squares = ground.raster, np.argwhere(ground.lattice.walkable)[:, ::-1]
    near = squares[np.hypot(*(ground.points(squares) - 70).T) < 150]
    tile = np.abs(layout.outline @ raster.inverse).max(axis=0) * 2
    floor = shapely.union_all(shapely.box(*(near / tile).T, *((near + 1) / tile).T))
    return floor, shapely.polygons((polygons - raster.origin) @ raster.inverse / tile)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([SMALL, LARGE, *LAYOUTS[1:]]))
def test_no_body_gets_deeper_into_a_shape_than_a_sixteenth_of_a_tile(seed, layout):
    rng = np.random.default_rng(seed)
    triangles = rng.uniform(20, 120, (6, 1, 2)) + rng.normal(size=(6, 3, 2)) * rng.uniform(2, 30, 2)
    floor, shapes = floor_and_shapes(layout, triangles)
    # As for cells, the sixteenth is measured along each axis.
    corners = rectangle(-1, -1, 1, 1) * (1 / 16 + 1e-3)
    moved = [shapely.transform(shapes, corner.__add__) for corner in corners]
    assert not shapely.intersects(floor, shapely.intersection_all(moved, axis=0)).any()


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from([SMALL, LARGE]))
def test_no_corner_of_a_rectangle_gets_deeper_into_a_body_than_that(seed, layout):
    rng = np.random.default_rng(seed)
    boxes = np.array([rectangle(0, 0, *rng.uniform(6, 50, 2)) for _ in range(6)]) @ (1, 1j)
    boxes *= np.exp(1j * rng.uniform(0, 7, (6, 1)) * rng.integers(2, size=(6, 1)))
    corners = np.stack([boxes.real, boxes.imag], axis=-1) + rng.uniform(20, 120, (6, 1, 2))
    floor, shapes = floor_and_shapes(layout, corners)
    assert not shapely.intersects(floor.buffer(-1 / 16 - 1e-3, join_style="mitre"), shapes).any()


def test_a_thin_wall_along_an_edge_does_not_narrow_the_cells_that_it_leaves_open():
    level = with_shapes(SMALL, [rectangle(30.5, -9, 33.5, 400)])
    assert level.find_route((16, 16), (16, 300), 32).length == 284


def test_shapes_that_fill_their_cells_cost_nothing():
    level = with_shapes(SMALL, [rectangle(32, 32, 95, 129)])
    assert level.ground.surface(level.mover(), level.ground.box((20, 20))).grid is level.grid


@pytest.fixture
def fenced():
    """A lane one tile wide, with a fence of tiles along its bottom edge."""
    walls = np.zeros((1, 5), bool)
    walls[0, 1:4] = True
    fence = Stamp(
        (Shape(rectangle(-16, -16, 16, -10)),), np.array([(48, 16), (80, 16), (112, 16.0)])
    )
    data = MapData(walls, stamps=[fence], shaped=walls)
    return with_map(data, replace(SMALL, width=5, height=1))


def test_a_fence_leaves_the_lane_beside_it_open(fenced):
    assert fenced.grid.find_path((0, 0), (4, 0)) is None
    assert fenced.find_route((16, 16), (144, 16), 20)
    assert fenced.find_route((16, 16), (144, 16), 30) is None
    assert fenced.can_see((5, 20), (150, 20)) and not fenced.can_see((5, 3), (150, 3))


def test_edits_to_the_grid_reach_bodies_among_shapes(fenced):
    assert fenced.find_route((16, 16), (144, 16), 20)
    fenced.grid.block((2, 0))
    assert fenced.find_route((16, 16), (144, 16), 20) is None
    fenced.grid.edit([(1, 0), (2, 0), (3, 0)], walkable=True)
    assert fenced.find_route((16, 16), (144, 16), 30)


def test_a_solid_object_can_be_opened_holed_and_shut_again():
    level = with_shapes(SMALL, [rectangle(-9, 100, 400, 110)])
    [wall] = level.objects

    def passes():
        return level.find_route((50, 50), (50, 250), 20) is not None

    def is_fixed():
        return not level.ground.walker.fixed_lattice.walkable.all()

    assert not passes() and is_fixed()
    level.grid.unblock((4, 6))
    assert passes() and level.grid.walkable[6, 4]
    level.block(wall)
    assert not passes() and not is_fixed() and not level.grid.walkable[6, 4]
    assert level.nearest_fit((50, 123), 20) == (50, 123)
    level.unblock(wall)
    assert passes()


def true_lengths(level, size, points):
    """The shortest ways between points, over the visibility graph of the walls' corners."""
    centres = level.layout.centres(np.argwhere(~level.grid.walkable)[:, ::-1])
    half = np.array(level.layout.tile_size) / 2 + size / 2
    walls = shapely.union_all(shapely.box(*(centres - half).T, *(centres + half).T))
    room = shapely.box(*level.layout.bounds).buffer(-size / 2).difference(walls)
    stops = np.vstack([points, np.unique(shapely.get_coordinates(room.simplify(0)), axis=0)])
    a, b = np.triu_indices(len(stops), 1)
    room = room.buffer(1e-6, join_style="mitre")
    shapely.prepare(room)
    lines = shapely.linestrings(np.stack([stops[a], stops[b]], axis=1))
    graph = np.zeros((len(stops), len(stops)))
    graph[a, b] = shapely.length(lines) * shapely.covers(room, lines)
    return dijkstra(graph, directed=False, indices=range(len(points)))


def excess_lengths(level, size, rng, count=10):
    points = [
        level.nearest_fit(rng.uniform(0, level.layout.bounds[2:]), size) for _ in range(count)
    ]
    best = true_lengths(level, size, points)
    for i, j in itertools.combinations(range(count), 2):
        route = level.find_route(points[i], points[j], size)
        assert (route is None) == np.isinf(best[i, j])
        if route:
            yield route.length / best[i, j] - 1


@pytest.mark.parametrize(("size", "share", "block"), [(1, 0.2, 1), (20, 0.15, 1), (40, 0.2, 3)])
def test_routes_are_within_a_hundredth_of_the_shortest(size, share, block):
    rng = np.random.default_rng(size)
    walkable = np.kron(rng.random((27 // block,) * 2) > share, np.ones((block, block)))
    excess = list(excess_lengths(gp.Level(gp.Grid(walkable), (32, 24)), size, rng))
    assert min(excess) > -1e-6 and np.mean(excess) < 0.01
