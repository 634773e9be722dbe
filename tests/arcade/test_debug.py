import arcade
import numpy as np
import pytest

import gamepath as gp
from gamepath.arcade import draw_debug
from gamepath.arcade.debug import STATE_COLOURS


def picture(window, subject, camera=None):
    """What draw_debug draws on black, indexed [x, y] from the bottom left."""
    window.clear(color=arcade.color.BLACK)
    with (camera or arcade.Camera2D()).activate():
        draw_debug(subject)
    return np.array(arcade.get_image().convert("RGB")).astype(int)[::-1].swapaxes(0, 1)


def test_walls_and_costs_show_through_the_camera(window):
    level = gp.Level(gp.Grid.from_text("#.\n~=", costs={"~": 3, "=": 0.5}), offset=(5000, -900))
    camera = arcade.Camera2D(position=(5020, -880), zoom=2)
    camera.angle = 30
    pixels = picture(window, level, camera)
    wall, floor, mud, road = (
        pixels[tuple(map(int, camera.project(level.to_point(cell))))]
        for cell in [(0, 0), (1, 0), (0, 1), (1, 1)]
    )
    assert wall[0] > 3 * wall[1]
    assert not floor.any()
    assert mud[0] > mud[1] > 2 * mud[2]
    assert road[2] > road[1] > road[0]


@pytest.mark.parametrize("tiling", ["square", "hexagonal", "staggered"])
def test_red_is_just_where_cells_are_blocked(window, tiling):
    walkable = np.random.default_rng(0).random((40, 40)) < 0.6
    level = gp.Level(gp.Grid(walkable, tiling=tiling), offset=(-100, -100))
    level.block((50, 50))
    points = np.argwhere(np.ones(window.size))
    xs, ys = level.layout.cells_at(points + 0.5).T
    is_red = picture(window, level)[..., 0].ravel() > 0
    assert np.mean(is_red == ~level.grid.walkable[ys, xs]) > 0.98


def test_a_huge_level_is_drawn_whole(window):
    level = gp.Level(gp.Grid(np.zeros((1000, 1000), bool)), tile_size=1)
    camera = arcade.Camera2D(position=(500, 500), zoom=0.35)
    assert picture(window, level, camera)[..., 0].min() > 0


def test_paths_and_bodies_show_in_the_colours_of_their_states(window):
    crowd = gp.Crowd(gp.Level(gp.Grid.from_text("........\n" * 6)), budget_ms=None)
    crowd.add((40.5, 40.5), size=20).go_to((200, 40.5))
    crowd.add((40.5, 140.5), size=20)
    crowd.update(0.001)
    pixels = picture(window, crowd)
    assert tuple(pixels[40, 50]) == pytest.approx(STATE_COLOURS[gp.State.MOVING][:3], abs=8)
    assert tuple(pixels[40, 150]) == pytest.approx(STATE_COLOURS[gp.State.IDLE][:3], abs=8)
    assert pixels[60:198, 40, 2].min() > 100
    assert not pixels[60:198, 140].any()


def test_an_empty_crowd_out_of_view_draws_nothing(window):
    crowd = gp.Crowd(gp.Level(gp.Grid.from_text(".#"), offset=(-900, 0)))
    assert not picture(window, crowd).any()


def test_other_things_are_refused(window):
    with pytest.raises(gp.GamepathError, match="a Crowd or a Level"):
        draw_debug(gp.Grid.from_text("."))
