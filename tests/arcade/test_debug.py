import arcade
import numpy as np
import pytest

import gamepath as gp
from gamepath.arcade import draw_cones, draw_debug
from gamepath.arcade.debug import STATE_COLOURS


def picture(window, subject, camera=None, **options):
    """What draw_debug draws on black, indexed [x, y] from the bottom left."""
    window.clear(color=arcade.color.BLACK)
    with (camera or arcade.Camera2D()).activate():
        draw_debug(subject, **options)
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


def open_level(**options):
    return gp.Level(gp.Grid(np.ones((8, 10), bool), **options))


def lit_cells(level, pixels):
    return {level.to_cell(point + 0.5) for point in np.argwhere(pixels.any(axis=2))}


def test_areas_that_overlap_all_show_in_their_own_cells(window):
    level = open_level()
    level.set_area("danger", cells=[(1, 1), (2, 5)])
    level.set_area("smoke", cells=[(2, 5)])
    level.set_area("empty", [])
    pixels = picture(window, level)
    assert lit_cells(level, pixels) == {(1, 1), (2, 5)}
    assert len(np.unique(pixels[64:96, 64:96].reshape(-1, 3), axis=0)) == 3
    assert lit_cells(level, picture(window, level, areas="smoke")) == {(2, 5)}
    assert not picture(window, level, areas=[]).any()


def test_an_area_of_the_map_shows_when_it_is_named(window, tmp_path):
    (tmp_path / "pond.txt").write_text("..........\n" * 7 + "...w.....#")
    level = gp.load_map(tmp_path / "pond.txt")
    assert lit_cells(level, picture(window, level, areas="w")) == {(3, 7), (9, 7)}


@pytest.mark.parametrize(
    ("direction", "step"), [("right", (1, 0)), ("left", (-1, 0)), ("up", (0, 1)), ("down", (0, -1))]
)
def test_a_one_way_cell_has_its_arrowhead_in_front(window, direction, step):
    level = open_level()
    level.grid.set_one_way([(4, 3)], direction)
    pixels = picture(window, level)
    assert lit_cells(level, pixels) == {(4, 3)}
    middle = np.argwhere(pixels.any(axis=2)).mean(axis=0) + 0.5
    assert (middle - level.to_point((4, 3))) @ step > 0.5


@pytest.mark.parametrize("both_ways", [True, False])
def test_a_link_has_an_arrowhead_at_each_end_that_it_leads_to(window, both_ways):
    level = open_level()
    level.link((40, 100.5), (280, 100.5), both_ways=both_ways)
    is_lit = picture(window, level).any(axis=2)
    assert is_lit[42:278, 100].all()
    assert (is_lit[271, 103], is_lit[49, 103]) == (True, both_ways)


@pytest.mark.parametrize("tiling", ["square", "hexagonal", "staggered"])
@pytest.mark.parametrize("cone", [(110, 100), (None, 360)])
def test_a_cone_covers_just_what_its_agent_can_see(window, tiling, cone):
    random = np.random.default_rng(1)
    walkable = random.random((20, 12)) < 0.85
    glass = walkable | (random.random(walkable.shape) < 0.3)
    level = gp.Level(gp.Grid(walkable, transparent=glass, tiling=tiling))
    crowd = gp.Crowd(level)
    agent = crowd.add(level.nearest_fit((150, 120), 8), size=8)
    agent.facing = 1, 2
    added = picture(window, crowd, cells=False, cones=cone) - picture(window, crowd, cells=False)
    points = np.argwhere(np.ones(window.size))[::23]
    seen = np.array([agent.can_see(point, *cone) for point in (points + 0.5).tolist()])
    assert seen.sum() > 50
    assert (added.any(axis=2)[tuple(points.T)] != seen).sum() < 0.08 * seen.sum()


def test_cones_are_drawn_for_the_chosen_agents_only(window):
    crowd = gp.Crowd(open_level())
    _, guard, gone = (crowd.add((x, 100)) for x in (50, 150, 250))
    gone.remove()
    window.clear(color=arcade.color.BLACK)
    with arcade.Camera2D().activate():
        draw_cones(crowd, 30, agents=[guard, gone], colour=(0, 0, 255, 255))
    assert [arcade.get_pixel(x, 110)[2] for x in (50, 150, 250)] == [0, 255, 0]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda crowd: draw_debug(crowd, cones=200), "max_distance, fov"),
        (lambda crowd: draw_debug(crowd, cones=(200, 400)), "at most 360"),
        (lambda crowd: draw_debug(crowd.level, cones=(200, 90)), "the crowd"),
        (lambda crowd: draw_debug(crowd, areas="Lava"), "no such area"),
        (lambda crowd: draw_cones(crowd.level), "for a Crowd"),
        (lambda crowd: draw_cones(crowd, agents=[(1, 2)]), "list of agents"),
        (lambda crowd: draw_cones(crowd, agents=[gp.Crowd(crowd.level).add((5, 5))]), "not in"),
        (lambda crowd: draw_cones(crowd, colour="red"), "opacity"),
    ],
)
def test_bad_options_are_named(window, draw, message):
    with pytest.raises(gp.GamepathError, match=message):
        draw(gp.Crowd(open_level()))
