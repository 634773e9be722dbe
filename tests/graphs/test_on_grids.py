"""The four algorithms and `Search` on grids of every tiling."""

import copy
import math
import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamepath as gp

BUILT_IN = [gp.manhattan_distance, gp.euclidean_distance, gp.diagonal_distance, gp.octile_distance]


@st.composite
def problems(draw):
    noise = np.random.default_rng(draw(st.integers(0, 10**6)))
    height, width = shape = noise.integers(1, 12, 2).tolist()
    grid = gp.Grid(
        noise.random(shape) < 0.8,
        noise.choice(draw(st.sampled_from([[1], [1, 5], [0.25, 1, 3]])), shape),
        draw(st.sampled_from(["both_free", "one_free", "always", "never"])),
        tiling=draw(st.sampled_from(["square", "hexagonal", "staggered"])),
        stagger_axis=draw(st.sampled_from("xy")),
        stagger_index=draw(st.sampled_from(["odd", "even"])),
    )
    start, goal = map(tuple, noise.integers(0, (width, height), (2, 2)).tolist())
    return start, goal, grid


def as_networkx(grid):
    graph = nx.DiGraph()
    for y, x in np.argwhere(grid.walkable).tolist():
        graph.add_node((x, y))
        for neighbor in grid.neighbors((x, y)):
            graph.add_edge((x, y), neighbor, weight=grid.step_cost((x, y), neighbor))
    return graph


@given(problems())
def test_costs_equal_networkx_and_the_default_heuristic_never_overestimates(problem):
    start, goal, grid = problem
    graph = as_networkx(grid)
    left = nx.shortest_path_length(graph, target=goal, weight="weight") if goal in graph else {}
    cheapest = [gp.astar(*problem), gp.dijkstra(*problem), gp.astar(*problem, lambda a, b: 0)]
    if start not in left:
        assert [*cheapest, gp.bfs(*problem), gp.dfs(*problem)] == [None] * 5
        return
    for path in cheapest:
        assert nx.path_weight(graph, path, "weight") == pytest.approx(left[start])
    assert len(gp.bfs(*problem)) - 1 == nx.shortest_path_length(graph, start, goal)
    assert nx.is_simple_path(graph, gp.dfs(*problem))
    search = gp.Search(*problem)
    assert all(search.h(cell) <= cost + 1e-6 for cell, cost in left.items())


@pytest.mark.parametrize("algorithm", ["astar", "dijkstra", "bfs", "dfs"])
@given(problems(), st.sampled_from([None, *BUILT_IN, math.dist]))
def test_every_step_is_consistent_and_ends_in_the_one_shot_path(algorithm, problem, heuristic):
    start, _, grid = problem
    search, expanded = gp.Search(*problem, algorithm, heuristic), set()
    while search.status == "running":
        waiting = {cell: search.f(cell) for cell in search.open}
        search.step()
        if waiting:
            expanded.add(search.current)
            assert search.is_closed(search.current)
            if algorithm in ("astar", "dijkstra"):
                assert waiting[search.current] == pytest.approx(min(waiting.values()))
        assert search.closed == expanded - search.open
        for cell in search.open:
            assert search.is_open(cell)
            assert cell in grid.neighbors(search.parent(cell))
    guide = [heuristic] if algorithm == "astar" else []
    assert search.path == getattr(gp, algorithm)(*problem, *guide)
    assert search.parent(start) is None
    if search.path:
        assert search.cost == pytest.approx(
            sum(map(grid.step_cost, search.path, search.path[1:], strict=False))
        )


@pytest.mark.parametrize("heuristic", BUILT_IN)
def test_a_compiled_heuristic_gives_what_the_function_does(heuristic):
    search = gp.Search((0, 0), (7, 2), gp.Grid(np.ones((9, 9))), heuristic=heuristic)
    for cell in np.ndindex(9, 9):
        assert search.h(cell) == pytest.approx(heuristic(cell, (7, 2)))


def test_a_search_floods_before_it_says_no_path():
    search = gp.Search((0, 0), (3, 0), gp.Grid.from_text("S.#G"))
    assert (search.run(), search.closed, search.g((3, 0))) == (
        "no_path",
        {(0, 0), (1, 0)},
        math.inf,
    )


@pytest.mark.parametrize("heuristic", [None, math.dist])
def test_an_edit_starts_a_running_search_afresh(heuristic):
    grid = gp.Grid.from_text("S...G\n.....", diagonal="never")
    search = gp.Search((0, 0), (4, 0), grid, heuristic=heuristic)
    search.step(3)
    grid.block((1, 0))
    assert (search.run(), search.cost) == ("found", 6)


def test_searches_on_one_grid_do_not_disturb_each_other():
    grid = gp.Grid(np.ones((60, 60)))
    first, second = (
        gp.Search((0, 0), (59, 0), grid, "bfs"),
        gp.Search([5, 5], np.array([5, 9]), grid),
    )
    while first.step(7) == "running":
        second.step()
        grid.find_path((3, 3), (40, 50))
    assert (len(first.path), second.path) == (60, [(5, y) for y in range(5, 10)])


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("graph", [gp.Grid(np.ones((6, 6))), nx.grid_2d_graph(6, 6)])
def test_a_copy_of_a_search_goes_on_by_itself(graph, clone):
    search = gp.Search((0, 0), (5, 4), graph, heuristic=gp.euclidean_distance)
    search.step(3)
    twin, closed = clone(search), search.closed
    search.run()
    assert (twin.closed, twin.expansions) == (closed, 3)
    assert (twin.run(), twin.path) == ("found", search.path)


def test_the_sets_are_whole_far_from_the_start():
    search = gp.Search((150, 1), (0, 0), gp.Grid(np.ones((3, 400)), diagonal="never"))
    search.run()
    reached = {cell for cell in np.ndindex(400, 3) if search.g(cell) < math.inf}
    assert search.open | search.closed == reached >= set(search.path)


def test_a_cell_off_the_grid_raises():
    grid = gp.Grid.from_text("..")
    for call in (gp.astar, gp.Search):
        with pytest.raises(gp.OffMapError):
            call((-1, 0), (1, 0), grid)
    with pytest.raises(gp.OffMapError):
        gp.Search((0, 0), (1, 0), grid).h((2, 0))


def test_the_cap_holds_on_a_grid():
    with pytest.raises(gp.ExpansionLimitError):
        gp.bfs((0, 0), (9, 9), gp.Grid(np.ones((10, 10))), max_expansions=20)
