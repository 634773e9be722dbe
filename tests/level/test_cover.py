"""The 1/16 rule, against hand-made cases and against testing every cell in pixels."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from gamepath.level import Shape
from tests.level.test_layout import LAYOUTS, level_of


def thing(points, closed=True):
    return gp.MapObject(
        "", "", "", {}, (-99, -99), shapes=(Shape(np.array(points, float), closed),)
    )


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


@pytest.mark.parametrize(
    ("points", "closed", "expected"),
    [
        (box(32, 32, 64, 64), True, ".../.#./..."),
        (box(30, 30, 66, 66), True, ".../.#./..."),
        (box(29.9, 32, 64, 64), True, ".../##./..."),
        (box(31, 0, 32, 64), True, "#../#../..."),
        (box(30, 0, 34, 96), True, ".#./.#./.#."),
        (box(0, 62.5, 96, 65.5), True, ".../.../###"),
        (box(31, 31, 34, 34), True, "##./##./..."),
        (box(32, 0, 32, 64), True, ".#./.#./..."),
        (box(-1e9, -1e9, 1e9, 20), True, "###/.../..."),
        (box(-50, 0, 1, 96), True, ".../.../..."),
        ([(0, 32), (64, 32)], False, ".../##./..."),
        ([(64, 64), (64, 0)], False, "..#/..#/..."),
        ([(0, 0), (96, 96)], False, "#../.#./..#"),
        ([(0, 96), (96, 0)], False, "..#/.#./#.."),
        ([(16, 16), (80, 16), (80, 80)], False, "###/..#/..#"),
        ([(0, 0), (96, 96), (96, 0), (0, 96)], True, "#.#/###/#.#"),
        ([(0, 0), (32, 0), (32, 96), (31, 96), (31, 32), (0, 32)], True, "#../.#./.#."),
    ],
)
def test_which_cells_a_shape_blocks(points, closed, expected):
    level = gp.Level(gp.Grid(np.ones((3, 3))))
    level.block(thing([(x, 96 - y) for x, y in points], closed))
    assert (
        "/".join("".join(".#"[not free] for free in row) for row in level.grid.walkable) == expected
    )


corners = st.lists(st.tuples(st.floats(-100, 900), st.floats(-100, 700)), min_size=3, max_size=7)


@settings(max_examples=120)
@given(st.sampled_from(LAYOUTS), corners, st.booleans())
def test_a_shape_blocks_what_it_enters_and_cannot_be_walked_through(layout, points, closed):
    level = level_of(replace(layout, width=24, height=20))
    layout = level.layout
    drawn = shapely.Polygon(points) if closed else shapely.LineString(points)
    drawn = shapely.make_valid(drawn, method="structure") if closed else drawn
    cells = np.array(list(itertools.product(range(24), range(20))))
    centres = layout.centres(cells)[:, None]
    level.block(thing(points, closed))
    blocked = ~level.grid.walkable[cells[:, 1], cells[:, 0]]
    if drawn.length > 1:
        assert blocked[
            shapely.intersects(drawn, shapely.polygons(centres + layout.outline * 0.87))
        ].all()
    assert shapely.intersects(
        drawn.union(shapely.LineString(points)), shapely.polygons(centres + layout.outline * 1.13)
    )[blocked].all()
    steps = [(cell, to) for cell in cells[~blocked].tolist() for to in level.grid.neighbors(cell)]
    if steps and drawn.length > 20:
        assert not shapely.intersects(drawn, shapely.linestrings(layout.centres(steps))).any()
