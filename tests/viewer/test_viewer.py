"""The viewer's model, picture and controls, with no window."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import gamepath as gp
from gamepath.arcade.viewer import style
from gamepath.arcade.viewer.controls import Controls
from gamepath.arcade.viewer.maze import MUD_COST, generate_maze, maze_scene
from gamepath.arcade.viewer.panel import describe
from gamepath.arcade.viewer.picture import SMALLEST_SIZE, Picture
from gamepath.arcade.viewer.race import Race
from gamepath.arcade.viewer.scene import scene_of
from gamepath.level import Layout


class Viewer:
    def __init__(self, level, *ends, **options):
        self.race = Race(scene_of(level, "test", *ends), **options)
        self.picture = Picture(self.race)
        self.controls = Controls(self.picture)

    @property
    def search(self):
        (search,) = self.race.searches.values()
        return search

    def press(self, *keys, frames=1):
        for key in keys:
            self.controls.press_key(key)
        for _ in range(frames):
            self.controls.tick()

    def drag(self, button, first, last):
        self.controls.press_button(self.picture.pixel_of(first), button)
        self.controls.move(self.picture.pixel_of(last))
        self.controls.release_button()
        self.controls.tick()

    def colour(self, cell, below=0.0):
        x, y = self.picture.pixel_of(cell)
        return self.picture.draw().getpixel((x, y + below * self.picture.camera.room))


def field(width=9, height=5, **options):
    level = gp.Level(gp.Grid(np.ones((height, width)), diagonal="never"))
    return Viewer(level, (0, height // 2), (width - 1, height // 2), **options)


@given(st.integers(3, 40), st.integers(3, 40), st.integers(0, 1000))
def test_a_maze_is_connected_and_its_ends_are_floor(width, height, seed):
    level, _, start, goal = maze_scene(width, height, seed, "never")
    walkable = level.grid.walkable
    assert walkable.shape == (height, width)
    assert ndimage.label(walkable)[1] == 1
    assert walkable[start[::-1]] and walkable[goal[::-1]] and start != goal
    assert (generate_maze(width, height, seed).cost == level.grid.cost).all()


def test_ends_left_open_are_far_apart_in_the_largest_region():
    level = gp.Level(gp.Grid.from_text(".#....\n##...."))
    assert scene_of(level, "")[2:] == ((2, 0), (5, 1))


def test_pace_pause_and_single_step():
    viewer = field(40, 30, algorithm="dijkstra")
    for keys, frames, expansions in [
        ((), 5, 5),
        (("space",), 5, 5),
        (("right", "right"), 5, 7),
        (("space", "up", "up"), 2, 15),
        (("down",) * 4, 8, 17),
        (("r",), 0, 0),
    ]:
        viewer.press(*keys, frames=frames)
        assert viewer.search.expansions == expansions
    viewer.press("enter")
    assert viewer.race.reports()[0].verdict == "Path found"


def test_keys_change_the_search():
    viewer = field()
    viewer.press("3")
    assert viewer.search.algorithm == "bfs"
    viewer.press("h", "h")
    assert (viewer.search.algorithm, viewer.search.h((4, 0))) == ("astar", pytest.approx(20**0.5))
    viewer.press("d", "c")
    assert (viewer.race.level.grid.diagonal, len(viewer.race.searches)) == ("both_free", 4)
    viewer.press("n")
    assert not viewer.race.level.grid.walkable.all()
    viewer.press("x")
    assert viewer.race.level.grid.walkable.all()


def test_a_fast_stroke_leaves_no_gap_and_the_result_follows_it():
    viewer = field()
    viewer.press("enter")
    viewer.drag("left", (4, 0), (4, 4))
    assert viewer.race.reports()[0][1:] == ("No solution", "20 expansions")
    viewer.drag("left", (4, 2), (4, 2))
    viewer.drag("right", (5, 0), (5, 4))
    assert viewer.search.cost == 7 + MUD_COST
    assert describe(viewer.race, (5, 2)) == "Cell (5, 2): costs 5, closed, G 7 + H 3 = F 10"
    viewer.drag("right", (5, 0), (5, 4))
    assert viewer.race.reports()[0].details.startswith("cost 8 (the cheapest)")


def test_a_stroke_is_closed_even_where_cells_are_smaller_than_pixels():
    viewer = field(1500, 1500)
    viewer.drag("left", (700, 2), (900, 1497))
    assert not viewer.race.level.grid.reachable(viewer.race.start, viewer.race.goal)


def test_the_ends_are_dragged_and_never_walled_in():
    viewer = field()
    viewer.drag("left", (0, 2), (2, 0))
    viewer.drag("left", (1, 0), (3, 0))
    viewer.drag("left", (8, 2), (3, 0))
    assert (viewer.search.start, viewer.search.goal) == ((2, 0), (8, 2))
    assert viewer.race.level.grid.walkable[0, :4].tolist() == [True, False, True, False]


def test_a_dear_path_is_told_from_the_cheapest():
    grid = gp.Grid.from_text("S~G\n...", costs={"~": 9}, diagonal="never")
    viewer = Viewer(gp.Level(grid), (0, 0), (2, 0), algorithm="bfs")
    viewer.press("enter")
    assert viewer.race.reports()[0].details.startswith("cost 10 (the cheapest is 4)")


def test_cells_have_the_legends_colours():
    viewer = field()
    viewer.drag("left", (4, 0), (4, 0))
    viewer.press(frames=1)
    expected = {
        (0, 2): style.START,
        (1, 2): style.CURRENT,
        (2, 2): style.OPEN,
        (3, 2): style.FLOOR,
        (4, 0): style.WALL,
        (8, 2): style.GOAL,
    }
    assert {cell: viewer.colour(cell, below=-0.3) for cell in expected} == expected
    viewer.press("enter")
    assert viewer.colour((3, 2), below=-0.3) == style.PATH


@pytest.mark.parametrize(
    "layout",
    [
        Layout("orthogonal", 30, 20, (16, 48), offset=(-999, 77)),
        Layout("isometric", 30, 20, (64, 32)),
        Layout("oblique", 30, 20, (32, 32), skew=(8, 4)),
        Layout("staggered", 30, 20, (64, 32), stagger_axis="x"),
        Layout("hexagonal", 30, 20, (28, 32), stagger_index="even", hex_side=16),
    ],
    ids=lambda layout: layout.orientation,
)
def test_every_layout_is_drawn_where_the_mouse_finds_it(layout):
    stagger = {"stagger_axis": layout.stagger_axis, "stagger_index": layout.stagger_index}
    grid = gp.Grid(np.ones((20, 30)), tiling=layout.tiling, **stagger)
    viewer, wall = Viewer(gp.Level(grid, layout)), (17, 9)
    viewer.drag("left", wall, wall)
    assert np.argwhere(~grid.walkable).tolist() == [[9, 17]]
    pixel = viewer.picture.pixel_of(wall)
    for notches in (0, 5, -20):
        viewer.controls.scroll(pixel, notches)
        assert viewer.picture.cell_at(pixel) == wall
        assert (viewer.colour(wall), viewer.colour((18, 9))) == (style.WALL, style.FLOOR)


pixels = st.tuples(st.integers(-50, 1100), st.integers(-50, 700))
inputs = st.one_of(
    st.tuples(st.just("press_key"), st.sampled_from([*"1234chdxnrq", "enter", "space", "right"])),
    st.tuples(st.just("press_button"), pixels, st.sampled_from(["left", "right", "middle"])),
    st.tuples(st.just("move"), pixels),
    st.tuples(st.just("scroll"), pixels, st.integers(-9, 9)),
)


@settings(max_examples=15)
@given(st.sampled_from([(1, 1), (2, 70), (25, 25)]), st.lists(inputs, min_size=8, max_size=12))
def test_any_input_leaves_the_ends_on_floor_and_a_picture_to_show(size, events):
    viewer = field(*size)
    viewer.picture.size = SMALLEST_SIZE
    for name, *arguments in events:
        getattr(viewer.controls, name)(*arguments)
        viewer.controls.tick()
        assert viewer.picture.draw().size == SMALLEST_SIZE
        assert viewer.race.level.grid.walkable[viewer.race.start[::-1]]
        assert viewer.race.level.grid.walkable[viewer.race.goal[::-1]]
