"""Seeded random grids of every tiling, rule and kind of ground."""

import numpy as np
import pytest

from gamepath import Flood
from tests.grid.oracle import (
    GROUNDS,
    RULES,
    SQUARE_RULES,
    Oracle,
    centres,
    name_of,
    random_cell,
    random_grid,
)

every_rule = pytest.mark.parametrize("rules", RULES, ids=name_of)


def grids(rules, rounds=1, largest=24):
    rng = np.random.default_rng(RULES.index(rules))
    for ground in GROUNDS * rounds:
        grid = random_grid(rng, ground, largest, **rules)
        yield rng, grid, Oracle(grid)


@every_rule
@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra"])
def test_paths_are_optimal(rules, algorithm):
    for rng, grid, oracle in grids(rules):
        for _ in range(24 if algorithm == "auto" else 6):  # Enough to earn each table in turn.
            start, goal = random_cell(rng, grid), random_cell(rng, grid)
            oracle.check(grid.find_path(start, goal, algorithm), start, goal)


@pytest.mark.parametrize("rules", SQUARE_RULES, ids=name_of)
def test_jumps_reach_every_cell_optimally(rules):
    for rng, grid, oracle in grids(rules, rounds=8):
        grid.prepare()
        for _ in range(3):
            start = random_cell(rng, grid)
            goals = np.argwhere(np.ones((grid.width, grid.height)))
            paths = grid.find_paths([(start, goal) for goal in goals])
            costs = [path.cost if path else np.inf for path in paths]
            np.testing.assert_allclose(costs, oracle.distances(start).T.ravel(), rtol=1e-9)


@every_rule
def test_bfs_takes_fewest_steps_and_dfs_any_way(rules):
    for rng, grid, oracle in grids(rules):
        start, goal = random_cell(rng, grid), random_cell(rng, grid)
        steps = oracle.distances(start, unweighted=True)[goal[::-1]]
        breadth, depth = (grid.find_path(start, goal, name) for name in ("bfs", "dfs"))
        if steps == np.inf:
            assert breadth is depth is None
        else:
            assert len(breadth) == steps + 1
            oracle.check_steps(breadth, start, goal)
            oracle.check_steps(depth, start, goal)


@every_rule
def test_fields_and_nearest_goals(rules):
    for rng, grid, oracle in grids(rules):
        goals = [random_cell(rng, grid) for _ in range(3)]
        expected, field = oracle.distances(*goals), grid.distance_field(goals)
        np.testing.assert_allclose(field.distance, expected, rtol=1e-12)
        start = random_cell(rng, grid)
        for path in (field.path_from(start), grid.find_nearest(start, goals)):
            assert (path.cost if path else np.inf) == pytest.approx(expected[start[::-1]])
            if path:
                assert tuple(path.cells[-1]) in goals
                oracle.check_steps(path, start, path.cells[-1])


@every_rule
def test_a_limit_cuts_the_field_off(rules):
    for rng, grid, oracle in grids(rules, rounds=2):
        goals = [random_cell(rng, grid) for _ in range(rng.integers(1, 3))]
        expected, limit = oracle.distances(*goals), grid.lowest_cost * rng.uniform(0, 9)
        field = grid.distance_field(goals, limit)
        np.testing.assert_allclose(field.distance, np.where(expected <= limit, expected, np.inf))
        for y, x in np.argwhere(expected <= limit)[::7]:
            path = field.path_from((x, y))
            oracle.check_steps(path, (x, y), path.cells[-1])


@every_rule
def test_a_sliced_flood_is_right_as_far_as_it_has_settled(rules):
    for rng, grid, oracle in grids(rules):
        flood = Flood(grid)
        for work in (37, 5):
            seed = random_cell(rng, grid)
            expected = oracle.distances(seed)
            flood.restart([seed])
            while not flood.advance(work):
                final = expected < flood.settled * (1 - 1e-12)
                assert np.allclose(flood.distance[final], expected[final], rtol=1e-12, atol=0)
            np.testing.assert_allclose(flood.distance, expected, rtol=1e-12)
            for y, x in np.argwhere((expected > 0) & (expected < np.inf))[::9]:
                ahead = tuple((x, y) + flood.steps[flood.heading[y, x]])
                via = expected[ahead[::-1]] + grid.step_cost((x, y), ahead)
                assert via == pytest.approx(expected[y, x])


@every_rule
def test_partial_paths_end_at_the_nearest_then_cheapest_cell(rules):
    for rng, grid, oracle in grids(rules, rounds=2):
        walls = np.argwhere(~grid.walkable.T)
        for goal in walls[rng.permutation(len(walls))[:4]]:
            start = random_cell(rng, grid)
            costs, path = oracle.distances(start), grid.find_path(start, goal, partial=True)
            y, x = np.nonzero(costs < np.inf)
            assert (path is None) == (len(x) == 0)
            if path:
                gaps = abs(centres(grid, x, y) - centres(grid, *goal))
                nearest = np.isclose(gaps, gaps.min())
                assert tuple(path.cells[-1]) in zip(x[nearest], y[nearest], strict=True)
                assert path.cost == pytest.approx(costs[y, x][nearest].min())
                assert not path.complete
                oracle.check_steps(path, start, path.cells[-1])


@every_rule
def test_neighbors_and_step_costs(rules):
    for rng, grid, oracle in grids(rules):
        for x, y in (random_cell(rng, grid) for _ in range(5)):
            row = oracle.graph[[y * grid.width + x]].tocoo()
            expected = {
                divmod(n, grid.width)[::-1]: c for n, c in zip(row.col, row.data, strict=True)
            }
            found = {cell: grid.step_cost((x, y), cell) for cell in grid.neighbors((x, y))}
            assert found == pytest.approx(expected)
