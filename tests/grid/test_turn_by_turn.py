"""`blocked`, `within` and movement ranges, on grids with every mixture of options."""

import numpy as np
import pytest

import gamepath as gp
from tests.grid.oracle import Oracle, centres, random_cell, random_cells
from tests.grid.test_directed import grids, some_rules


def scenes(rules):
    """A grid, a start, some units, and the right answers. The start is often among the units."""
    for rng, grid, _ in grids(rules):
        before = grid.version, grid.engine.tables.terrain.moves.copy()
        for count in (2, grid.walkable.size // 6 + 1):
            units = random_cells(rng, grid, count)
            start = units[0] if rng.random() < 0.5 else random_cell(rng, grid)
            yield rng, grid, start, units, Oracle(grid, set(units) - {start})
        assert grid.version == before[0]
        assert (grid.engine.tables.terrain.moves == before[1]).all()


def steps_on_an_empty_grid(grid, cell):
    """It is made wider, by an even margin, so that its edges are in nobody's way."""
    rules = {n: getattr(grid, n) for n in ("diagonal", "tiling", "stagger_axis", "stagger_index")}
    empty = gp.Grid(np.ones((grid.height + 4, grid.width + 4)), **rules)
    return Oracle(empty).distances((cell[0] + 2, cell[1] + 2), unweighted=True)[2:-2, 2:-2]


@some_rules
def test_blocked_cells_are_walls_for_one_call(rules):
    for rng, grid, start, units, oracle in scenes(rules):
        expected = oracle.distances(start)
        for goal in random_cells(rng, grid, 25):
            path = grid.find_path(start, goal, blocked=units)
            assert (path.cost if path else np.inf) == pytest.approx(expected[goal[::-1]], rel=1e-9)
            assert grid.reachable(start, goal, blocked=units) == (path is not None)
            if path:
                oracle.check_steps(path, start, goal)
        for options in ({"algorithm": "astar"}, {"heuristic": lambda a, b: 0}):
            oracle.check(grid.find_path(start, goal, blocked=units, **options), start, goal)


@some_rules
def test_within_ends_at_the_cheapest_cell_that_is_near_enough(rules):
    for rng, grid, start, units, oracle in scenes(rules):
        goal, within = units[-1], rng.integers(1, 4)
        is_near = steps_on_an_empty_grid(grid, goal) <= within
        best = oracle.distances(start)[is_near].min()
        options = {"blocked": units, "within": within}
        for path in (
            grid.find_path(start, goal, **options),
            grid.find_path(start, goal, "dijkstra", **options),
            grid.find_nearest(start, [goal, goal], **options),
        ):
            assert (path.cost if path else np.inf) == pytest.approx(best, rel=1e-9)
            if path:
                assert path.complete
                assert is_near[path[-1][::-1]]
                oracle.check_steps(path, start, path[-1])


@some_rules
def test_partial_paths_heed_blocked_cells(rules):
    for _, grid, start, units, oracle in scenes(rules):
        path = grid.find_path(start, units[-1], partial=True, blocked=units)
        y, x = np.nonzero(oracle.distances(start) < np.inf)
        assert (path is None) == (len(x) == 0)
        if path:
            goal = centres(grid, *units[-1])
            nearest = abs(centres(grid, x, y) - goal).min()
            assert abs(centres(grid, *path[-1]) - goal) == pytest.approx(nearest)
            oracle.check_steps(path, start, path[-1])


@some_rules
def test_a_movement_range_walks_out_from_its_start(rules):
    for rng, grid, start, units, oracle in scenes(rules):
        points, expected = grid.lowest_cost * rng.uniform(0, 9), oracle.distances(start)
        moves = grid.movement_range(start, points, blocked=units)
        cells = {(x, y) for x, y in np.argwhere(points >= expected.T).tolist()}
        assert (set(moves), len(moves), len(moves.cells)) == (cells, len(cells), len(cells))
        for cell in [*random_cells(rng, grid, 9), *list(cells)[:9]]:
            assert (cell in moves) == (cell in moves.cells) == (cell in cells)
            if cell in cells:
                assert moves.cost_to(cell) == pytest.approx(expected[cell[::-1]])
                oracle.check_steps(moves.path_to(cell), start, cell)
            else:
                assert moves.path_to(cell) is None


@some_rules
def test_a_field_never_blocks_its_goals(rules):
    for _, grid, _, units, _ in scenes(rules):
        goals = units[:2]
        expected = Oracle(grid, set(units) - set(goals)).distances(*goals, inward=True)
        found = grid.distance_field(goals, blocked=units).distance
        np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_entering_mud_costs_what_the_mud_does():
    grid = gp.Grid.from_text(".~.", {"~": 3}, cost_on="enter")
    assert [grid.find_path(*ends).cost for ends in (((0, 0), (1, 0)), ((1, 0), (2, 0)))] == [3, 1]
    assert (1, 0) not in grid.movement_range((0, 0), 2)
    assert (1, 0) in grid.distance_field([(0, 0)], 2)


@pytest.mark.parametrize("is_prepared", [False, True])
def test_diagonals_that_cost_1_make_no_zigzag(is_prepared):
    grid = gp.Grid(np.ones((15, 15)), diagonal_cost=1)
    for goal in [(13, 7), (7, 13), (1, 7), (7, 1), (13, 9), (5, 1)]:
        if is_prepared:
            grid.prepare()
        for path in (
            grid.find_path((7, 7), goal),
            grid.find_path((7, 7), goal, "astar"),
            grid.find_path((7, 7), goal, blocked=[(0, y) for y in range(15)]),
            grid.movement_range((7, 7), 6).path_to(goal),
            grid.distance_field([goal]).path_from((7, 7)),
        ):
            assert path.cost == 6
            assert abs(np.diff(path.cells, axis=0)).sum() == abs(goal[0] - 7) + abs(goal[1] - 7)


def test_paths_fields_and_ranges_are_containers_of_cells():
    grid = gp.Grid(np.ones((9, 9)), diagonal="never")
    path, field = grid.find_path((0, 0), (3, 0)), grid.distance_field([(0, 0)], 2)
    assert (path[1], path[-1], path[1:3]) == ((1, 0), (3, 0), [(1, 0), (2, 0)])
    for container in (path, field, field.cells, grid.movement_range((0, 0), 2)):
        assert (2, 0) in container
        assert (2, 8) not in container
        assert (-1, 99) not in container
    assert type(field.cells + 1) is np.ndarray


@pytest.mark.parametrize("is_prepared", [False, True])
def test_a_unit_that_is_shut_in_costs_no_search_of_the_whole_grid(is_prepared):
    rng = np.random.default_rng(0)
    walkable = rng.random((300, 300)) > 0.15
    walkable[:5, :5] = walkable[147:154, 147:154] = True
    grid = gp.Grid(walkable)
    if is_prepared:
        grid.prepare()
    ring = [(150 + x, 150 + y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    assert grid.find_path((0, 0), (150, 150), blocked=ring) is None
    assert grid.find_path((150, 150), (0, 0), blocked=ring, within=1) is None
    assert np.count_nonzero(grid.engine.searcher.parts.state.nodes["stamp"]) < 15_000


def test_a_long_way_round_a_row_of_units_is_found():
    grid, units = gp.Grid(np.ones((200, 200))), [(100, y) for y in range(199)]
    oracle = Oracle(grid, units)
    for _ in range(3):
        oracle.check(grid.find_path((90, 0), (110, 0), blocked=units), (90, 0), (110, 0))
        oracle.check(grid.find_nearest((90, 0), [(110, 0)], blocked=units), (90, 0), (110, 0))
        grid.prepare()
