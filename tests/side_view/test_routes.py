"""Routes for bodies with gravity."""

import math
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

import gamepath as gp
from gamepath.level import Layout
from gamepath.level.side_view.drawing import lines_of
from gamepath.level.side_view.search import live_footholds
from tests.side_view.scenes import SIZE, TUTORIAL, Scene, boxes, random_scene


def flights(route):
    return [move for move in route.moves if move != "walk"]


def test_it_walks_where_it_can():
    route = Scene("a........b / ##########").route()
    assert route.moves == ("walk",)
    assert route.seconds == pytest.approx(9 * 64 / 300)
    assert route.length == pytest.approx(9 * 64)


def test_a_route_has_a_motion_and_a_trace_for_each_leg():
    scene = Scene("....H.b / ....H## / ....H.. / ....H.. / ....H.. / a...H.. / ##.####")
    route = scene.route(jump_speed=700)
    assert flights(route)[-1] == "climb" and "jump" in route.moves
    assert len(route.points) == len(route.moves) + 1 == len(route.traces) + 1
    assert np.allclose([route.points[0], route.points[-1]], [scene.a, scene.b])
    assert np.allclose([trace[-1] for trace in route.traces], route.points[1:])


@pytest.mark.parametrize("share, is_made", [(0.5, True), (0.99, True), (1.01, False)])
def test_a_gap_is_jumped_exactly_when_the_physics_allows(share, is_made):
    # The body is in the air for 2 * 1200 / 3600 s, and each end may overhang by its width.
    speed = (4 * 64 - SIZE[0]) / share / (2 * 1200 / 3600)
    assert (Scene("a......b / ##....##").route(speed=speed) is not None) == is_made


@pytest.mark.parametrize("share, is_made", [(0.5, True), (0.99, True), (1.01, False)])
def test_a_ledge_is_reached_exactly_when_the_physics_allows(share, is_made):
    jump_speed = math.sqrt(2 * 3600 * 3 * 64 / share)
    route = Scene("..b / ..# / ..# / a.# / ###").route(jump_speed=jump_speed)
    assert (route is not None) == is_made


HARD = {
    "out and back onto the ledge above": "b.... / ##... / a.... / ##...",
    "a low hop under a ceiling": "###### / ...... / a....b / ##..##",
    "a steered drop": "a.... / ##... / #.... / #..## / " + "#.... / " * 5 + "#...b / #...#",
    "through a window": "..#.. / ..#.. / ..... / ..#.. / a.#.b / #####",
    "into a slot under the ledge": "a... / ##.. / b... / ##..",
    "over the top of the map": "a#b / ###",
}


@pytest.mark.parametrize("name", HARD)
def test_hard_jumps(name):
    scene = Scene(HARD[name])
    route = scene.route()
    assert np.allclose(route.points[-1], scene.b)
    touched = shapely.intersects(scene.shape("#"), boxes(np.vstack(route.traces), SIZE, -1e-3))
    assert not touched.any()


def test_a_ceiling_can_make_a_gap_too_wide():
    assert Scene("....... / ....... / ....... / a.....b / ##...##").route()
    assert Scene("####### / a.....b / ##...##").route() is None


def test_a_body_of_exactly_a_tile_fits_shafts_and_tunnels_of_a_tile():
    scene = Scene("a.... / ##.## / ##.## / ##..b / #####", size=(64, 64))
    assert flights(scene.route()) == ["fall"]
    assert flights(scene.route(scene.b, scene.a)) == ["jump"]


def test_it_takes_the_quickest_way():
    # Dropping and climbing back is shorter than the way round, and slower than a jump.
    scene = Scene("a.....b / ##...## / ####### ")
    route = scene.route()
    assert flights(route) == ["jump"]
    assert route.seconds <= 6 * 64 / 300 * 1.1


def test_it_does_not_jump_higher_than_it_must():
    route = Scene("...... / ...... / ...... / ....b. / a...## / ######").route()
    assert np.vstack(route.traces)[:, 1].max() - SIZE[1] / 2 < 2.5 * 64


def test_one_way_platforms_are_jumped_through_stood_on_and_dropped_through():
    scene = Scene(".b. / === / ... / .a. / ###")
    assert flights(scene.route()) == ["jump"]
    assert flights(scene.route(scene.b, scene.a)) == ["fall"]


def test_a_turnstile_is_passed_one_way():
    scene = Scene("##### / a...b / #####")
    scene.level.grid.set_one_way([(2, 1)], "right")
    assert scene.route().moves == ("walk",)
    assert scene.route(scene.b, scene.a) is None


def test_climbs_names_the_ladders():
    scene = Scene(".b / H# / H. / H. / H. / Ha / ##")
    scene.level.set_area("vines", [])
    assert "climb" in scene.route().moves
    assert scene.route(climbs=[]) is scene.route(climbs="vines") is None
    scene.level.set_area("vines", cells=[(0, row) for row in range(1, 6)])
    assert scene.route(climbs="vines", jump_speed=0).seconds == pytest.approx(7 * 64 / 300, abs=0.1)


def test_a_body_wider_than_a_ladder_climbs_beside_a_wall():
    assert Scene("..b / .H# / .H# / .H# / .H# / aH# / ###", (90, 56)).route(a=(50, 92))


def test_hazards_are_jumped_over_and_crossed_only_if_they_must_be():
    scene = Scene("...... / ...... / ...... / a..^.b / ######")
    assert scene.route().moves == ("walk",)
    route = scene.route(avoid={"spikes": 20})
    assert not shapely.intersects(scene.shape("^"), boxes(np.vstack(route.traces), SIZE)).any()
    assert Scene("###### / a.^^.b / ######").route(avoid={"spikes": 20})


def test_mud_slows_it():
    scene = Scene("###### / a....b / ######")
    scene.level.grid.edit([(2, 1), (3, 1)], cost=3)
    assert scene.route().seconds == pytest.approx((3 + 2 * 3) * 64 / 300)


def test_links():
    scene = Scene("##### / a.#.b / #####")
    assert scene.route() is None
    link = scene.level.link((96, 96), (224, 96), length=30, both_ways=False)
    route = scene.route()
    assert route.links == ((1, link),)
    assert route.length == pytest.approx(64 + 30 + 64)
    assert route.seconds == pytest.approx(route.length / 300)
    assert scene.route(scene.b, scene.a) is None
    link.remove()
    assert scene.route() is None


def test_a_point_in_the_air_means_the_ground_under_it():
    scene = Scene(".... / .... / a..b / ##.#")
    assert np.allclose(scene.route(b=(scene.b[0], 250)).points[-1], scene.b)
    assert scene.route(b=(160, 250)) is None
    assert scene.route(a=(32, 220)).moves[0] == "fall"


def test_a_route_to_where_it_stands_has_no_legs():
    scene = Scene("a / #")
    assert scene.route(b=scene.a).moves == ()


@pytest.mark.parametrize("tile, offset, y_down", [(8, (-50, 7), False), (100, (0, 0), True)])
def test_any_scale_and_either_direction_of_y(tile, offset, y_down):
    text, scale = "b.... / ##... / ....a / ##.##", tile / 64
    scene = Scene(text, (40 * scale, 56 * scale), tile, offset=offset, y_down=y_down)
    route = scene.route(**{name: value * scale for name, value in TUTORIAL.items()})
    assert route.seconds == pytest.approx(Scene(text).route().seconds, abs=0.05)
    assert np.allclose(route.points[-1], scene.b)


def moves_of(graph):
    tables = graph.tables
    holds, moves = tables.holds, tables.moves[: tables.tally.moves]
    moves = moves[moves["source"] >= 0]
    assert holds["count_in"][live_footholds(tables)].sum() == len(moves)
    ends = [holds[name][moves[end]] for end in ("source", "target") for name in ("x", "y")]
    return sorted(map(tuple, np.column_stack([*ends, moves["cost"]]).round(4).tolist()))


@pytest.mark.parametrize("seed", range(6))
def test_a_mended_graph_equals_a_new_one(seed):
    scene, random = random_scene(seed, width=40), np.random.default_rng(seed)
    level = scene.level

    def graph_of(level):
        return level.ledge_graph(scene.size, 180, 3600, 780, mover=level.mover(avoid={"spikes": 9}))

    for _ in range(12):
        graph_of(level)
        cells = random.integers(0, (40, 14), (random.integers(1, 4), 2))
        match random.integers(5):
            case 0:
                level.set_area("spikes", cells=cells)
            case 1:
                level.set_area("ladders", cells=cells)
            case 2:
                level.grid.set_one_way(cells, "up")
            case _:
                level.grid.edit(cells, walkable=bool(random.integers(2)))
        assert moves_of(graph_of(level)) == moves_of(graph_of(pickle.loads(pickle.dumps(level))))


def test_an_edit_is_mended_locally():
    scene = random_scene(0, width=600)
    graph = scene.level.ledge_graph(scene.size, **TUTORIAL)
    built = graph.tables.tally.connected
    scene.level.grid.block((300, 12))
    graph.refresh()
    assert 0 < graph.tables.tally.connected - built < built / 8


@pytest.mark.parametrize("seed", range(10))
def test_every_drawn_arc_can_be_flown_and_touches_no_wall(seed):
    scene = random_scene(seed)
    arcs = lines_of(scene.level.ledge_graph(scene.size, **TUTORIAL)).arcs
    assert len(arcs) and np.isfinite(arcs).all()
    bodies = boxes(arcs[:, 0] + (0, scene.size[1] / 2), scene.size, -1e-3)
    assert not shapely.intersects(scene.shape("#"), bodies).any()


@pytest.mark.parametrize(
    "options, words",
    [
        ({"gravity": None, "speed": None}, "jump_speed needs gravity"),
        ({"gravity": None, "jump_speed": None}, "speed needs gravity"),
        ({"speed": None}, "gravity needs a speed"),
        ({"speed": 0}, "gravity needs a speed"),
        ({"gravity": 0}, "gravity must be above 0"),
        ({"gravity": -3600}, "gravity"),
        ({"gravity": math.nan}, "gravity"),
        ({"gravity": "down"}, "gravity"),
        ({"jump_speed": 1e11}, "at most"),
        ({"climbs": "laders"}, "Did you mean 'ladders'"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(gp.GamepathError, match=words):
        Scene("ab / ##").route(**options)


def test_an_isometric_map_has_no_side_view():
    level = gp.Level(gp.Grid.from_text("..\n##"), Layout("isometric", 2, 2, (64, 32)))
    with pytest.raises(gp.GamepathError, match="orthogonal"):
        level.find_route(level.to_point((0, 0)), level.to_point((1, 0)), **TUTORIAL)


@pytest.mark.parametrize("size", [0, 1e-9, 1e9, (1e9, 1), (1, 1e9)])
@pytest.mark.parametrize("speed, gravity, jump_speed", [(1e-3, 1e-3, 1e9), (1e9, 1e9, 1e-3)])
def test_absurd_bodies_get_an_answer(size, speed, gravity, jump_speed):
    scene = Scene("a..b / ####")
    options = {"speed": speed, "gravity": gravity, "jump_speed": jump_speed}
    route = scene.level.find_route(scene.a, scene.b, size, **options)
    assert (route is None) == (np.max(size) == 1e9)


def test_a_door_opens_and_shuts_the_way():
    scene = Scene("##### / a...b / #####")
    door = SimpleNamespace(position=(160, 96))
    scene.level.block(door, area="locked")
    assert scene.route() is None and scene.route(crosses="locked")
    scene.level.unblock(door)
    assert scene.route()
