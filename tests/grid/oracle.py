"""An independent account of grids: neighbours from the geometry of centres, costs from scipy."""

import itertools
from math import sqrt

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from gamepath import Grid

DIAGONALS = ["both_free", "one_free", "always", "never"]
STAGGERS = [
    {"stagger_axis": axis, "stagger_index": index} for axis in "xy" for index in ("odd", "even")
]
SQUARE_RULES = [{"diagonal": diagonal} for diagonal in DIAGONALS]
RULES = [
    *SQUARE_RULES,
    *[{"tiling": "hexagonal", **stagger} for stagger in STAGGERS],
    *[{"tiling": "staggered", **s, **d} for s in STAGGERS for d in SQUARE_RULES],
]


def name_of(rules):
    return "-".join(rules.values())


def centres(grid, x, y):
    """Where cells lie, as complex numbers, with neighbours across an edge 1 apart."""
    if grid.tiling == "square":
        return x + 1j * y
    along, across = (x, y) if grid.stagger_axis == "y" else (y, x)
    along = along + 0.5 * (across % 2 == (grid.stagger_index == "odd"))
    if grid.tiling == "hexagonal":
        return along + 1j * across * sqrt(3) / 2
    return sqrt(2) * along + 1j * across / sqrt(2)


def graph_of(grid):
    """The sparse matrix of step costs between cells numbered along the rows."""
    y, x = np.nonzero(grid.walkable)
    free, here = np.pad(grid.walkable, 2), centres(grid, x, y)
    around = [
        (dx, dy, centres(grid, x + dx, y + dy), free[y + dy + 2, x + dx + 2])
        for dx, dy in itertools.product(range(-2, 3), repeat=2)
    ]
    beside = [(there, ok & np.isclose(abs(there - here), 1)) for _, _, there, ok in around]
    beside = [(there, ok) for there, ok in beside if ok.any()]
    needed = {"both_free": 2, "one_free": 1, "always": 0, "never": 3}[grid.diagonal]
    rows, columns, costs = [], [], []
    for dx, dy, there, is_free in around:
        length = abs(there - here)
        legal = np.isclose(length, 1)
        if (corner := np.isclose(length, sqrt(2))).any():
            sides = sum(ok & np.isclose(abs(there - side), 1) for side, ok in beside)
            legal |= corner & (sides >= needed)
        legal &= is_free
        from_x, from_y = x[legal], y[legal]
        rows.append(from_y * grid.width + from_x)
        columns.append(rows[-1] + dy * grid.width + dx)
        mean = (grid.cost[from_y, from_x] + grid.cost[from_y + dy, from_x + dx]) / 2
        costs.append(length[legal] * mean)
    size = grid.width * grid.height
    ends = np.concatenate(rows), np.concatenate(columns)
    return csr_array((np.concatenate(costs), ends), shape=(size, size))


class Oracle:
    """The right answers for a grid as it is now."""

    def __init__(self, grid):
        self.grid, self.graph = grid, graph_of(grid)

    def distances(self, *cells, **options):
        grid = self.grid
        nodes = [y * grid.width + x for x, y in cells if grid.walkable[y, x]]
        if not nodes:
            return np.full(grid.walkable.shape, np.inf)
        found = dijkstra(self.graph, indices=nodes, min_only=True, **options)
        return found.reshape(grid.walkable.shape)

    def check_steps(self, path, start, goal):
        """Assert that the path can be walked, and costs what it says."""
        assert tuple(path.cells[0]) == tuple(start)
        assert tuple(path.cells[-1]) == tuple(goal)
        nodes = path.cells[:, 1] * self.grid.width + path.cells[:, 0]
        steps = self.graph[nodes[:-1], nodes[1:]] if len(nodes) > 1 else np.empty(0)
        assert (steps > 0).all()
        assert path.cost == pytest.approx(steps.sum(), rel=1e-11, abs=0)

    def check(self, path, start, goal):
        """Assert that the answer is an optimal path, or None if there is no way."""
        best = self.distances(start)[goal[1], goal[0]]
        assert (path is None) == (best == np.inf)
        if path is not None:
            self.check_steps(path, start, goal)
            assert path.complete
            assert path.cost == pytest.approx(best, rel=1e-9, abs=0)


GROUNDS = ["uniform", "patches", "tenths", "noise", "extreme"]


def random_grid(rng, ground="uniform", largest=24, **rules):
    shape = rng.integers(1, largest + 1, 2)
    walkable = rng.random(shape) >= rng.choice([0, 0.05, 0.2, 0.35])
    cost = np.full(shape, rng.choice([1, 0.3, 50]))
    if ground in ("patches", "tenths"):
        for _ in range(6):
            (top, left), (rows, columns) = rng.integers(0, shape), rng.integers(1, largest // 2, 2)
            choices = [0.5, 2, 4, 8] if ground == "patches" else [0.1, 0.2, 0.3, 0.7]
            cost[top : top + rows, left : left + columns] = rng.choice(choices)
    elif ground == "noise":
        cost = rng.uniform(0.2, 3, shape)
    elif ground == "extreme":
        cost = rng.choice([1e-12, 1e-3, 1, 1e12], shape)
    return Grid(walkable, cost, **rules)


def random_cell(rng, grid):
    return int(rng.integers(grid.width)), int(rng.integers(grid.height))
