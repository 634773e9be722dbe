"""Situations that pathfinders get wrong."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from math import sqrt

import numpy as np
import pytest

import gamepath as gp
from tests.grid.oracle import RULES, Oracle, random_cell, random_grid


@pytest.fixture(params=["fresh", "prepared", "astar", "dijkstra"])
def solve(request):
    """Find the path from S to G in a drawing whose rows are parted by slashes."""

    def solve(drawing, goal=None, partial=False, **options):
        rows = drawing.split("/")
        marks = {mark: (x, y) for y, row in enumerate(rows) for x, mark in enumerate(row)}
        grid = gp.Grid.from_text("\n".join(rows), **options)
        if request.param == "prepared":
            grid.prepare()
        algorithm = "auto" if request.param in ("fresh", "prepared") else request.param
        return grid.find_path(marks["S"], goal or marks["G"], algorithm, partial=partial)

    return solve


@pytest.mark.parametrize(
    ("drawing", "options", "cost"),
    [
        ("S#G", {}, None),
        ("#G/S#", {}, None),
        ("#G/S#", {"diagonal": "one_free"}, None),
        ("#G/S#", {"diagonal": "always"}, sqrt(2)),
        ("S#/.G", {}, 2),
        ("S#/.G", {"diagonal": "one_free"}, sqrt(2)),
        ("S../.../..G", {"diagonal": "never"}, 4),
        ("S.....G/=======", {"costs": {"=": 0.1}}, 1.7),
    ],
)
def test_cost(solve, drawing, options, cost):
    path = solve(drawing, **options)
    assert path is None if cost is None else path.cost == pytest.approx(cost)


def test_no_needless_zigzag(solve):
    assert list(solve("...../S...G/.....")) == [(x, 1) for x in range(5)]


def test_x_and_y_are_not_swapped(solve):
    assert solve("S....G/......").cells[-1].tolist() == [5, 0]
    with pytest.raises(IndexError, match=r"\(0, 5\) is outside"):
        solve("S....G/......", goal=(0, 5))


def test_start_is_goal(solve):
    path = solve("S.", goal=(0, 0))
    assert (list(path), path.cost, path.complete) == ([(0, 0)], 0, True)


def test_partial_paths(solve):
    path = solve("......./..###../..#G#.S/..###../.......", partial=True)
    assert (list(path)[-1], path.complete) == ((5, 2), False)
    assert list(solve("S..#", goal=(3, 0), partial=True))[-1] == (2, 0)
    assert solve("S..G", partial=True).complete


def test_a_blocked_start_has_no_path():
    grid = gp.Grid.from_text("#.")
    assert grid.find_path((0, 0), (1, 0), partial=True) is None
    assert grid.find_path((0, 0), (0, 0)) is None
    assert grid.find_nearest((0, 0), [(0, 0)]) is None
    assert not grid.reachable((0, 0), (0, 0))


@pytest.mark.parametrize("ground", ["uniform", "patches"])
def test_asking_again_gives_the_same_path(ground):
    rng = np.random.default_rng(5)
    for _ in range(30):
        grid = random_grid(rng, ground)
        start, goal = random_cell(rng, grid), random_cell(rng, grid)
        if first := grid.find_path(start, goal):
            cells = first.cells.tolist()
            for _ in range(40):
                grid.find_path(start, random_cell(rng, grid))
                again = grid.find_path(start, goal)
                assert (again.cells.tolist(), again.cost) == (cells, first.cost)
            assert first.cells.tolist() == cells


def expansions(grid, start, goal):
    query = grid.start_query(start, goal)
    query.advance(np.inf)
    return query.expansions


@pytest.mark.parametrize("cost", [50, 0.1])
def test_dear_ground_everywhere_does_not_slow_the_search(cost):
    plain, dear = (gp.Grid(np.ones((256, 256)), each) for each in (1, cost))
    assert expansions(dear, (3, 9), (250, 130)) == expansions(plain, (3, 9), (250, 130)) == 248


def test_an_unreachable_goal_needs_no_flood():
    grid = gp.Grid(np.ones((512, 512)))
    grid.edit([(510, 511), (510, 510), (511, 510)], walkable=False)
    assert grid.find_path((0, 0), (511, 511)) is None
    assert expansions(grid, (0, 0), (511, 511)) == 0


def test_a_long_spiral_is_found():
    walkable, turtle, heading = np.zeros((200, 200), bool), 0j, 1
    walkable[0, 0] = True
    for length in [198, 198, 198, *np.repeat(range(196, 0, -2), 2)]:
        for _ in range(length):
            turtle += heading
            walkable[int(turtle.imag), int(turtle.real)] = True
        heading *= 1j
    grid = gp.Grid(walkable)
    for _ in range(4):
        assert len(grid.find_path((0, 0), (int(turtle.real), int(turtle.imag)))) == walkable.sum()


@pytest.mark.parametrize("shape", [(1, 70_000), (70_000, 1)])
def test_a_corridor_longer_than_any_jump(shape):
    grid = gp.Grid(np.ones(shape))
    grid.prepare()
    assert grid.find_path((0, 0), (shape[1] - 1, shape[0] - 1)).cost == 69_999


def test_more_searches_than_there_are_stamps():
    grid = gp.Grid.from_text("...#...")
    assert grid.find_path((0, 0), (2, 0), "astar").cost == 2
    grid.prepare()
    for wait in (65_533, 65_534, 65_535):
        grid.find_paths(np.broadcast_to([(4, 0), (6, 0)], (wait, 2, 2)))
        assert grid.find_path((0, 0), (2, 0), "astar").cost == 2


def test_one_question_builds_no_table_and_many_cut_the_work():
    rng = np.random.default_rng(0)
    grid = gp.Grid(rng.random((128, 128)) > 0.2)
    ends = np.argwhere(np.bincount(grid.regions.ravel())[1:].argmax() + 1 == grid.regions.T)
    before = expansions(grid, ends[0], ends[-1])
    assert len(grid.engine.tables.jumps.table) == len(grid.engine.tables.landmarks.table) == 0
    grid.find_paths(rng.choice(ends, (40, 2)))
    assert expansions(grid, ends[0], ends[-1]) < before / 10


def test_sliced_queries_earn_landmarks_too():
    rng = np.random.default_rng(0)
    grid = gp.Grid(rng.random((48, 48)) > 0.2)
    oracle, ends = Oracle(grid), np.argwhere(grid.regions[24, 20:24].max() == grid.regions.T)
    before = expansions(grid, ends[0], ends[-1])
    for start, goal in rng.choice(ends, (150, 2)):
        query = grid.start_query(start, goal)
        while not query.advance(400):
            pass
        oracle.check(query.path, start, goal)
    assert expansions(grid, ends[0], ends[-1]) < before / 3


@pytest.mark.parametrize(
    "heuristic",
    [gp.octile_distance, gp.euclidean_distance, gp.diagonal_distance, gp.manhattan_distance],
)
def test_heuristics_give_optimal_paths_compiled_or_not(heuristic):
    rng = np.random.default_rng(2)
    diagonal = "never" if heuristic is gp.manhattan_distance else "both_free"
    grid = gp.Grid(rng.random((20, 20)) > 0.2, rng.integers(1, 3, (20, 20)), diagonal)
    oracle = Oracle(grid)

    def inconsistent(a, b):
        return heuristic(a, b) * (sum(a) % 3 == 0)

    for _ in range(15):
        start, goal = random_cell(rng, grid), random_cell(rng, grid)
        for function in (heuristic, inconsistent):
            oracle.check(grid.find_path(start, goal, heuristic=function), start, goal)


def test_the_heuristic_is_really_used():
    grid = gp.Grid.from_text("S.....G\n=======", {"=": 0.1})
    for overestimate in (gp.manhattan_distance, lambda a, b: 9 * gp.manhattan_distance(a, b)):
        assert grid.find_path((0, 0), (6, 0), heuristic=overestimate).cost > 2


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda grid: pickle.loads(pickle.dumps(grid))])
def test_copies_are_equal_and_independent(clone):
    grid = gp.Grid.from_text("..~.\n....\n....", {"~": 3}, **RULES[-2])
    grid.block((1, 0))
    twin = clone(grid)
    assert (Oracle(twin).graph != Oracle(grid).graph).nnz == 0
    twin.block((0, 0))
    assert grid.walkable[0, 0]
    assert list(clone(grid.find_path((0, 0), (3, 1)))) == list(grid.find_path((0, 0), (3, 1)))


def test_inputs_are_copied_and_views_are_live_and_read_only():
    walkable, cost = np.ones((2, 3), bool, order="F"), np.ones((2, 3))
    grid = gp.Grid(walkable, cost)
    views = grid.walkable, grid.cost, grid.regions
    walkable[:], cost[:] = False, 9
    grid.edit([(2, 0)], False, 4)
    assert [view[0].tolist() for view in views] == [[1, 1, 0], [1, 1, 4], [1, 1, 0]]
    assert not any(view.flags.writeable for view in views)


def test_threads_share_a_grid():
    rng = np.random.default_rng(3)
    walkable = rng.random((64, 64)) > 0.25
    walkable[:, 60:] = False
    grid, pairs = gp.Grid(walkable), rng.integers(0, 60, (400, 2, 2))
    oracle = Oracle(grid)

    def ask(pair):
        (grid.block if pair[0, 0] % 2 else grid.unblock)((63, pair[0, 1]))
        query = grid.start_query(*pair)
        while not query.advance(20):
            pass
        return grid.find_path(*pair), query.path

    with ThreadPoolExecutor(4) as pool:
        for pair, paths in zip(pairs, list(pool.map(ask, pairs)), strict=True):
            for path in paths:
                oracle.check(path, *pair)


def test_a_flood_of_a_large_grid_is_right_and_can_be_copied():
    flood = gp.Flood(gp.Grid(np.ones((1024, 1024), bool), diagonal="never"))
    flood.restart([(0, 0)])
    assert not flood.advance(200_000)
    for each in (copy.deepcopy(flood), flood):
        assert each.advance(10**9)
        assert (each.distance == np.indices((1024, 1024)).sum(axis=0)).all()
