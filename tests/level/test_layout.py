import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely
from pyglet.math import Vec3

import gamepath as gp
from gamepath.level import Layout

LAYOUTS = [
    Layout("orthogonal", 7, 5, (32, 24), offset=(-10, 3)),
    Layout("isometric", 7, 5, (64, 32)),
    Layout("oblique", 7, 5, (32, 24), skew=(-8, 3)),
    *(
        Layout(orientation, 7, 5, (32, 24), stagger_axis=axis, stagger_index=index, hex_side=side)
        for orientation, side in (("staggered", 0), ("hexagonal", 10))
        for axis, index in itertools.product("xy", ("odd", "even"))
    ),
]
layouts = pytest.mark.parametrize("layout", LAYOUTS)


def level_of(layout):
    shape = {key: getattr(layout, key) for key in ("tiling", "stagger_axis", "stagger_index")}
    return gp.Level(gp.Grid(np.ones((layout.height, layout.width)), **shape), layout)


@layouts
def test_each_point_lies_in_the_outline_of_its_cell(layout):
    points = np.random.default_rng(0).uniform(-200, 500, (3000, 2))
    outlines = shapely.polygons(layout.centres(layout.cells_at(points))[:, None] + layout.outline)
    assert shapely.intersects_xy(outlines, *points.T).all()


@layouts
def test_cells_tile_the_plane_within_the_bounds(layout):
    cells = list(itertools.product(range(7), range(5)))
    outlines = shapely.polygons(layout.centres(cells)[:, None] + layout.outline)
    whole = shapely.union_all(outlines)
    assert whole.geom_type == "Polygon"
    assert whole.area == pytest.approx(shapely.area(outlines).sum())
    assert whole.bounds == pytest.approx(layout.bounds)


@layouts
def test_the_grids_neighbours_are_the_cells_that_touch(layout):
    level = level_of(layout)
    cells = list(itertools.product(range(7), range(5)))
    outlines = shapely.polygons(layout.centres(cells)[:, None] + layout.outline)
    for cell in itertools.product((2, 3), (2,)):
        near = shapely.dwithin(outlines, outlines[cells.index(cell)], 1e-6)
        assert set(level.grid.neighbors(cell)) == set(itertools.compress(cells, near)) - {cell}
    assert [level.to_cell(level.to_point(cell)) for cell in cells] == cells


def test_a_cell_has_its_left_and_bottom_edges():
    level = gp.Level(gp.Grid(np.ones((30, 30))), tile_size=9.6)
    assert [level.to_cell((9.6 * n, 9.6 * n)) for n in range(30)] == [
        (n, 29 - n) for n in range(30)
    ]


def test_tile_size_may_be_a_pair_and_the_map_may_be_moved():
    level = gp.Level(gp.Grid.from_text("..\n.."), (10, 20), offset=(100, -40))
    assert level.to_point((1, 0)) == (115, -10)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda level: level.to_cell((64, 0)), gp.OffMapError),
        (lambda level: level.to_cell((-0.01, 0)), gp.OffMapError),
        (lambda level: level.to_cell((1e308, -1e308)), gp.OffMapError),
        (lambda level: level.to_cell((10**400, 0)), gp.InvalidValueError),
        (lambda level: level.to_cell((float("nan"), 0)), gp.InvalidValueError),
        (lambda level: level.to_cell("12"), gp.InvalidTypeError),
        (lambda level: level.to_cell((1, 2, 3)), gp.InvalidTypeError),
        (lambda level: level.to_cell(None), gp.InvalidTypeError),
        (lambda level: level.to_point((-1, 0)), gp.OffMapError),
        (lambda level: level.to_point((0.5, 0)), gp.InvalidTypeError),
        (lambda level: gp.Level("map.tmx"), gp.InvalidTypeError),
        (lambda level: gp.Level(level.grid, 0), gp.InvalidValueError),
        (lambda level: gp.Level(level.grid, (32, float("inf"))), gp.InvalidValueError),
        (lambda level: gp.Level(level.grid, "32"), gp.InvalidTypeError),
        (lambda level: gp.Level(level.grid, 1e308), gp.LimitError),
        (lambda level: gp.Level(level.grid, 1e-300), gp.LimitError),
        (lambda level: gp.Level(level.grid, LAYOUTS[0]), gp.InvalidValueError),
        (lambda level: Layout("round", 2, 2, (32, 32)), gp.InvalidValueError),
        (lambda level: Layout("oblique", 2, 2, (32, 32), skew=(32, 32)), gp.InvalidValueError),
        (lambda level: Layout("isometric", 2, 2, (32, float("nan"))), gp.InvalidValueError),
        (lambda level: Layout("hexagonal", 2, 2, (32, 32), hex_side=40), gp.InvalidValueError),
    ],
)
def test_bad_input_is_refused(call, error):
    with pytest.raises(error):
        call(gp.Level(gp.Grid.from_text("..\n..")))


@layouts
def test_y_down_mirrors_everything(layout):
    up, down = level_of(layout), level_of(replace(layout, y_down=True))
    _, low, _, high = layout.bounds
    assert down.layout.bounds == pytest.approx(layout.bounds)
    for level in (up, down):
        level.grid.edit([(3, 2), (4, 1)], walkable=False)
    for x, y, dx, dy in np.random.default_rng(0).uniform(-40, 200, (40, 4)):
        assert (layout.cells_at((x, y)) == down.layout.cells_at((x, low + high - y))).all()
        end_x, end_y = up.slide((x, y), (dx, dy), 9)
        assert down.slide((x, low + high - y), (dx, -dy), 9) == pytest.approx(
            (end_x, low + high - end_y)
        )


def test_with_y_down_a_cell_has_its_left_and_top_edges():
    level = gp.Level(gp.Grid.from_text("..\n#."), 10, y_down=True)
    assert [level.to_cell(point) for point in [(0, 0), (10, 10)]] == [(0, 0), (1, 1)]
    assert level.find_route((0, 0), (10, 10)) and level.can_see((0, 0), (10, 0))


def test_the_three_numbers_from_a_camera_are_a_point():
    level = gp.Level(gp.Grid.from_text("..\n.."))
    assert level.to_cell(Vec3(40, 40, -0.5)) == level.to_cell((40, 40, 0)) == (1, 0)


@layouts
def test_one_way_steps_point_at_the_next_cell_that_way(layout):
    steps = layout.one_way_steps(np.array([1, 2, 3, 4], np.uint8))
    ahead = layout.centres([(4, 2), (2, 4), (0, 2), (2, 0)]) - layout.centres((2, 2))
    assert steps == pytest.approx(ahead / np.hypot(*ahead.T)[:, None] * layout.pitch)
