"""Seeded random grids of every tiling, rule and kind of ground."""

import numpy as np
import pytest

from tests.grid.oracle import GROUNDS, RULES, Oracle, name_of, random_cell, random_grid

every_rule = pytest.mark.parametrize("rules", RULES, ids=name_of)


def grids(rules, rounds=1):
    rng = np.random.default_rng(RULES.index(rules))
    for ground in GROUNDS * rounds:
        grid = random_grid(rng, ground, **rules)
        yield rng, grid, Oracle(grid)


@every_rule
@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra"])
def test_paths_are_optimal(rules, algorithm):
    for rng, grid, oracle in grids(rules):
        for _ in range(12):
            start, goal = random_cell(rng, grid), random_cell(rng, grid)
            oracle.check(grid.find_path(start, goal, algorithm), start, goal)


@every_rule
def test_fields_are_exact(rules):
    for rng, grid, oracle in grids(rules):
        goals = [random_cell(rng, grid) for _ in range(3)]
        field = grid.distance_field(goals)
        np.testing.assert_allclose(field.distance, oracle.distances(*goals), rtol=1e-12)


@every_rule
def test_edits(rules):
    for rng, grid, oracle in grids(rules):
        for _ in range(10):
            for _ in range(10):
                (grid.block if rng.random() < 0.4 else grid.unblock)(random_cell(rng, grid))
            oracle = Oracle(grid)
            start, goal = random_cell(rng, grid), random_cell(rng, grid)
            oracle.check(grid.find_path(start, goal), start, goal)
            if grid.walkable[start[::-1]]:
                assert (
                    (grid.regions == grid.regions[start[::-1]])
                    == np.isfinite(oracle.distances(start))
                ).all()
                assert grid.find_path(start, goal, partial=True)
            grid.line_of_sight(start, goal)
