import itertools
import math
import random

import arcade
import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyglet.math import Vec3

import gamepath as gp
from gamepath.arcade import AStarBarrierList, astar_calculate_path


def box(x, y, size=32):
    return arcade.SpriteSolidColor(size, size, center_x=x, center_y=y)


def barriers_from(text, left=0, bottom=0):
    """Rows from the top, split by '/'; the last row's first cell is (left, bottom)."""
    rows = text.split("/")[::-1]
    walls = [
        box((left + x) * 32, (bottom + y) * 32)
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark == "#"
    ]
    right, top = left + len(rows[0]) - 1, bottom + len(rows) - 1
    return AStarBarrierList(box(0, 0), walls, 32, left * 32, right * 32, bottom * 32, top * 32)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("grid_size", [32, 20.5])
def test_barriers_and_attributes_are_arcades(seed, grid_size):
    rng = random.Random(seed)
    images = [":resources:images/tiles/rock.png", ":resources:images/tiles/boxCrate.png"]
    textures = [arcade.load_texture(image) for image in images]
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for _ in range(25):
        wall = arcade.Sprite(rng.choice(textures), scale=rng.choice([0.25, (0.8, 0.1)]))
        wall.position = rng.randrange(-20, 20) * 16, rng.randrange(-20, 20) * 16
        wall.angle = rng.choice([0, 0, 90, rng.uniform(0, 360)])
        walls.append(wall)
    mover = rng.choice([box(7, 9), arcade.Sprite(textures[0], 0.3, 7, 9, angle=30)])
    walls.append(mover)
    arguments = mover, walls, grid_size, -250, 301, -290, 199
    ours, theirs = AStarBarrierList(*arguments), arcade.AStarBarrierList(*arguments)
    assert len(theirs.barrier_list) > 20
    assert {name: getattr(ours, name) for name in vars(theirs)} == vars(theirs)
    assert mover.position == (7, 9)


def reference_graph(barriers, diagonal):
    """Steps between free cells and off barriers, none of which cuts a corner."""
    columns = range(barriers.left, barriers.right + 1)
    rows = range(barriers.bottom, barriers.top + 1)
    free = set(itertools.product(columns, rows)) - set(barriers.barrier_list)
    graph = nx.DiGraph()
    for (x, y), dx, dy in itertools.product(free, (-1, 0, 1), (-1, 0, 1)):
        if not (dx and dy) or (diagonal and {(x + dx, y), (x, y + dy)} <= free):
            graph.add_edge((x + dx, y + dy), (x, y), weight=math.hypot(dx, dy))
    return graph


@settings(max_examples=200)
@given(st.integers(0, 10**6), st.booleans())
def test_paths_are_the_shortest_that_cut_no_corner(seed, diagonal):
    rng = random.Random(seed)
    text = "/".join("".join(rng.choices(".#", (3, 1), k=9)) for _ in range(7))
    barriers = barriers_from(text, left=-4, bottom=-2)
    graph = reference_graph(barriers, diagonal)
    start, end = (rng.randint(-6, 5), rng.randint(-3, 5)), (rng.randint(-4, 5), rng.randint(-2, 4))
    graph.add_nodes_from([start, end])
    path = astar_calculate_path(
        (start[0] * 32, start[1] * 32), (end[0] * 32 + 31, end[1] * 32 + 5), barriers, diagonal
    )
    if not nx.has_path(graph, start, end):
        assert path is None
        return
    cells = [(x // 32, y // 32) for x, y in path]
    assert (cells[0], cells[-1]) == (start, end)
    shortest = nx.dijkstra_path_length(graph, start, end)
    assert nx.path_weight(graph, cells, "weight") == pytest.approx(shortest)


@pytest.mark.parametrize("grid_size", [32, 12.5])
@pytest.mark.parametrize("start", [(-40, 3), (70, 3), (-110, 0), (-500, 0)])
def test_a_result_is_just_like_arcades(grid_size, start):
    arguments = box(0, 0), arcade.SpriteList(lazy=True), grid_size, -96, 96, 0, 0
    ours = astar_calculate_path(start, (70, 3), AStarBarrierList(*arguments))
    theirs = arcade.astar_calculate_path(start, (70, 3), arcade.AStarBarrierList(*arguments))
    assert repr(ours) == repr(theirs)


def test_a_sprite_in_a_rooms_bottom_left_corner_gets_a_path():
    barriers = barriers_from("#../#../###")
    assert astar_calculate_path((30, 30), (64, 64), barriers) == [(0, 0), (32, 32), (64, 64)]


def test_a_long_way_is_not_given_up():
    rows = ["." * 60, "#" * 59 + ".", "." * 60, "." + "#" * 59] * 10
    path = astar_calculate_path((0, 0), (0, 39 * 32), barriers_from("/".join(rows)))
    assert len(path) == 20 * 60 + 20


def test_recalculating_and_editing_the_attributes_take_effect():
    barriers = barriers_from(".#.")
    query = (0, 0), (64, 0), barriers
    assert astar_calculate_path(*query) is None
    barriers.blocking_sprites.clear()
    barriers.recalculate()
    assert len(astar_calculate_path(*query)) == 3
    barriers.barrier_list.append((1, 0))
    assert astar_calculate_path(*query) is None
    barriers.top = 1
    assert len(astar_calculate_path(*query)) == 5
    barriers.barrier_list = {(1, 0), (1, 1), (99, -99)}
    assert astar_calculate_path(*query) is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grid_size": 0}, "grid_size"),
        ({"grid_size": "32"}, "grid_size"),
        ({"grid_size": 1e-300}, "over"),
        ({"left": math.nan}, "left"),
        ({"right": 1e9, "top": 1e9}, "larger grid_size"),
        ({"moving_sprite": (0, 0)}, "moving_sprite"),
        ({"blocking_sprites": box(0, 0)}, "blocking_sprites"),
        ({"blocking_sprites": [box(math.inf, 0)]}, "infinite"),
    ],
)
def test_bad_arguments_are_named(change, message):
    good = {"moving_sprite": box(0, 0), "blocking_sprites": [], "grid_size": 32}
    with pytest.raises(gp.GamepathError, match=message):
        AStarBarrierList(**good | {"left": 0, "right": 64, "bottom": 0, "top": 64} | change)


def test_bad_queries_are_named():
    with pytest.raises(gp.GamepathError, match="end_point"):
        astar_calculate_path((0, 0), (math.nan, 0), barriers_from(".."))
    arguments = box(0, 0), arcade.SpriteList(lazy=True), 32, 0, 32, 0, 32
    with pytest.raises(gp.GamepathError, match=r"gamepath\.arcade\.AStarBarrierList"):
        astar_calculate_path((0, 0), (32, 0), arcade.AStarBarrierList(*arguments))


def test_arcades_own_example_runs_on_the_stand_in(window, monkeypatch):
    from arcade.examples.astar_pathfinding import GameView

    def path_in_example():
        random.seed(3)
        game = GameView()
        game.setup()
        game.player.position = 530, 200
        game.on_update(1 / 60)
        game.on_draw()
        return game.path

    theirs = path_in_example()
    monkeypatch.setattr(arcade, "AStarBarrierList", AStarBarrierList)
    monkeypatch.setattr(arcade, "astar_calculate_path", astar_calculate_path)
    ours = path_in_example()
    assert (ours[0], ours[-1], len(ours)) == (theirs[0], theirs[-1], len(theirs))


@pytest.mark.parametrize("whose", [0, 1])
@pytest.mark.parametrize(
    ("points", "scale"),
    [
        ([(-32, -8), (32, -8), (32, 8), (-32, 8), (-32, -8)], (1, 1)),
        ([(-32, -8), (32, -8), (32, 8), (-32, 8)], (-1, 1)),
        ([(20, -8), (90, -8), (90, 8), (20, 8)], (1, 1)),
    ],
)
def test_odd_hit_boxes_collide_as_this_arcade_has_them(points, scale, whose):
    sprites = [arcade.SpriteSolidColor(64, 16, 64, 64), box(64, 64, 16)][:: 1 - 2 * whose]
    odd = sprites[whose]
    odd.scale = scale
    odd.hit_box = arcade.hitbox.HitBox(points, odd.position, odd.scale)
    walls = arcade.SpriteList(lazy=True)
    walls.extend([sprites[1], box(0, 0)])
    arguments = sprites[0], walls, 8, 0, 160, 0, 128
    ours = AStarBarrierList(*arguments).barrier_list
    assert sprites[0].position == (64, 64)
    assert ours == arcade.AStarBarrierList(*arguments).barrier_list


def test_a_point_of_the_camera_is_taken():
    path = astar_calculate_path((0, 0), Vec3(40, 5, 0), barriers_from(".."))
    assert path == [(0, 0), (32, 0)]
