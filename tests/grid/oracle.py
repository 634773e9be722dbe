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


def on_screen(grid, place):
    """`centres` swaps the axes of a grid whose columns are shifted. This swaps them back."""
    return 1j * np.conj(place) if grid.tiling != "square" and grid.stagger_axis == "x" else place


ONE_WAYS = np.array([0, 1, 1j, -1, -1j, 1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j])


def walks_of(grid, walkable):
    """The start, end and cost of each legal step, with cells numbered along the rows."""
    y, x = np.nonzero(walkable)
    free, here = np.pad(walkable, 2), centres(grid, x, y)
    ways = np.pad(ONE_WAYS[grid.one_way if grid.one_way.size else 0 * walkable], 2)
    around = [
        (dx, dy, centres(grid, x + dx, y + dy), free[y + dy + 2, x + dx + 2])
        for dx, dy in itertools.product(range(-2, 3), repeat=2)
    ]
    beside = [(*cell, ok & np.isclose(abs(cell[2] - here), 1)) for *cell, ok in around]
    beside = [cell for cell in beside if cell[3].any()]
    needed = {"both_free": 2, "one_free": 1, "always": 0, "never": 3}[grid.diagonal]
    steps = []
    for dx, dy, there, is_free in around:

        def allows(dx, dy, step=on_screen(grid, there - here)):  # noqa: B008
            return (step * np.conj(ways[y + dy + 2, x + dx + 2])).real > -1e-9

        legal = np.isclose(abs(there - here), 1)
        if (corner := np.isclose(abs(there - here), sqrt(2))).any():
            sides = sum(
                ok & np.isclose(abs(there - side), 1) & allows(*offset)
                for *offset, side, ok in beside
            )
            legal |= corner & (sides >= needed)
        legal &= is_free & allows(0, 0) & allows(dx, dy)
        from_x, from_y = x[legal], y[legal]
        left, entered = grid.cost[from_y, from_x], grid.cost[from_y + dy, from_x + dx]
        ground = entered if grid.cost_on == "enter" else (left + entered) / 2
        starts = from_y * grid.width + from_x
        length = np.where(corner[legal], grid.diagonal_cost, 1)
        steps.append((starts, starts + dy * grid.width + dx, length * ground))
    return [np.concatenate(column) for column in zip(*steps, strict=True)]


class Oracle:
    """The right answers for a grid as it is now, with the `blocked` cells as walls."""

    def __init__(self, grid, blocked=()):
        self.grid, self.walkable = grid, grid.walkable.copy()
        for x, y in blocked:
            self.walkable[y, x] = False
        starts, ends, costs = walks_of(grid, self.walkable)
        self.walks = dict(zip(zip(starts.tolist(), ends.tolist(), strict=True), costs, strict=True))
        edges = dict(self.walks)
        for link in grid.links:
            for a, b in [(link.a, link.b), (link.b, link.a)][: 1 + link.both_ways]:
                if self.walkable[a[::-1]] and self.walkable[b[::-1]]:
                    arc = self.node(a), self.node(b)
                    edges[arc] = min(link.cost, edges.get(arc, np.inf))
        # scipy takes a stored 0 for an edge that costs nothing.
        arcs, size = np.array(list(edges), int).reshape(-1, 2).T, self.walkable.size
        self.graph = csr_array((np.array(list(edges.values())), tuple(arcs)), shape=(size, size))

    def node(self, cell):
        return int(cell[1]) * self.grid.width + int(cell[0])

    def distances(self, *cells, inward=False, **options):
        """The cost of walking out from the nearest of these cells, or in to it."""
        nodes = [self.node((x, y)) for x, y in cells if self.walkable[y, x]]
        if not nodes:
            return np.full(self.walkable.shape, np.inf)
        graph = self.graph.T if inward else self.graph
        return dijkstra(graph, indices=nodes, min_only=True, **options).reshape(self.walkable.shape)

    def check_steps(self, path, start, goal):
        """Assert that the path can be walked, and costs what it says."""
        assert (path[0], path[-1]) == (tuple(start), tuple(goal))
        assert self.walkable[path.cells[:, 1], path.cells[:, 0]].all()
        links, cost = dict(path.links), 0
        assert [k for k, _ in path.links] == sorted(links)
        for k, (a, b) in enumerate(itertools.pairwise(path)):
            if link := links.pop(k, None):
                assert link in self.grid.links
                assert (a, b) == (link.a, link.b) or (link.both_ways and (b, a) == (link.a, link.b))
            cost += link.cost if link else self.walks[self.node(a), self.node(b)]
        assert not links
        assert path.cost == pytest.approx(cost, rel=1e-11, abs=0)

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


def random_cells(rng, grid, count):
    return [random_cell(rng, grid) for _ in range(count)]


def add_link(rng, grid):
    """A link that is free, cheap or dear, and often between cells that are close or in line."""
    (x, y), b = random_cells(rng, grid, 2)
    b = [b, (b[0], y), (min(x + 1, grid.width - 1), y)][rng.choice(3, p=[0.6, 0.25, 0.15])]
    if (x, y) != b:
        cost = grid.lowest_cost * rng.choice([0, 0, 0.3, 1, 4, 40])
        grid.link((x, y), b, cost, both_ways=bool(rng.integers(2)))


def add_one_way(rng, grid):
    """A single cell, or a ledge along part of a row."""
    x, y = random_cell(rng, grid)
    cells = [(column, y) for column in range(x, min(x + rng.choice([1, 1, 4, 30]), grid.width))]
    grid.set_one_way(cells, [None, "up", "down", "left", "right"][rng.integers(5)])


def mixed_grid(rng, rules, largest=20):
    """A grid with any mixture of the options for costs, of links, and of one-way cells."""
    options = {
        "diagonal_cost": rng.choice([1, 1, 1.2, sqrt(2), 1.5, 2]),
        "cost_on": str(rng.choice(["mean", "enter"])),
    }
    grid = random_grid(rng, rng.choice(GROUNDS), largest, **rules, **options)
    if rng.random() < 0.4:
        grid.prepare()
    for _ in range(rng.choice([0, 1, 8])):
        add_link(rng, grid)
    for _ in range(rng.choice([0, 2, 20])):
        add_one_way(rng, grid)
    if rng.random() < 0.6:
        grid.prepare()
    return grid
