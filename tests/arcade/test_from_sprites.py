import math

import arcade
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from gamepath.arcade import from_sprites


def wall(x, y, width=32, height=32, angle=0):
    return arcade.SpriteSolidColor(width, height, center_x=x, center_y=y, angle=angle)


def blocked_points(level):
    return {level.to_point((x, y)) for y, x in np.argwhere(~level.grid.walkable)}


@pytest.mark.parametrize("shift", [0, 16, -1000.25])
def test_cells_line_up_with_the_walls(shift):
    places = {(shift + 32 * x, shift + 32 * y) for x, y in [(0, 0), (1, 0), (-3, 2), (5, -7)]}
    assert blocked_points(from_sprites([wall(*place) for place in places], 32)) == places


def test_trimmed_hit_boxes_do_not_shift_the_cells():
    image = ":resources:images/tiles/rock.png"
    rocks = [arcade.Sprite(image, 0.25, x, 16) for x in (16, 80)]
    assert blocked_points(from_sprites(rocks, 32)) == {(16, 16), (80, 16)}


coordinates, lengths = st.floats(-200, 200), st.integers(8, 150)


@settings(max_examples=30)
@given(st.lists(st.tuples(coordinates, coordinates, lengths, lengths, coordinates), max_size=4))
def test_blocked_cells_agree_with_arcades_collisions(shapes):
    walls = [wall(*shape) for shape in shapes]
    level = from_sprites(walls, 32, bounds=(-200, -200, 200, 200))
    for y, x in np.ndindex(level.grid.walkable.shape):
        is_free = level.grid.walkable[y, x]
        size = 27 if is_free else 33
        probe = wall(*level.to_point((x, y)), size, size)
        assert any(arcade.check_for_collision(probe, each) for each in walls) != is_free


def test_there_is_a_way_round_the_outermost_wall():
    level = from_sprites([wall(-5000, -5000, 32, 320)], 32)
    assert level.find_route((-5050, -5000), (-4950, -5000), size=30).length > 320


def test_the_level_covers_the_window(window):
    assert from_sprites([], 32).layout.bounds == (0, 0, *window.size)


def test_bounds_may_be_a_rect():
    level = from_sprites([], (32, 16), bounds=arcade.LRBT(-64, 32, 16, 48))
    assert level.layout.bounds == (-64, 16, 32, 48)


def test_a_wall_can_be_knocked_down():
    walls = [wall(16, 16), wall(48, 16)]
    level = from_sprites(walls, 32)
    level.unblock(walls[0])
    assert blocked_points(level) == {(48, 16)}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"walls": None}, "walls"),
        ({"walls": [(0, 0)]}, "walls"),
        ({"walls": [wall(math.nan, 0)]}, "NaN"),
        ({"walls": [wall(0, 0), wall(1e9, 1e9)]}, "limit"),
        ({"cell_size": 0}, "cell_size"),
        ({"cell_size": 1e-320}, "limit"),
        ({"bounds": (0, 100, 0, 100)}, "order"),
        ({"bounds": 5}, "bounds"),
        ({"diagonal": "sometimes"}, "diagonal"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(gp.GamepathError, match=message):
        from_sprites(**{"walls": [wall(0, 0)], "cell_size": 32} | change)
