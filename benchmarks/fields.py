"""Distance fields against tcod's, and the slowest single call measured in tcod's fields."""

import itertools
from statistics import geometric_mean

import numpy as np
import tcod.path
from scipy import sparse

import gamepath as gp
from benchmarks.movingai import Cell, Map, maps
from benchmarks.report import duration, figure, table, timed, times, verdict
from gamepath._compile import Array

FIRST, LATER = 2, 6
STRAIGHT, DIAGONAL = 1000, 1414


def run() -> str:
    found, rows = maps(), []
    gp.Grid([[1]]).find_path((0, 0), (0, 0))
    for each in found:
        grounds = np.ones(each.walkable.shape), each.patches()
        (peer, first, ours), weighted = (_race(each, cost) for cost in grounds)
        slowest = max(_slowest_call(each, cost) for cost in grounds)
        ratios = peer / first, peer / ours, weighted[0] / weighted[1], weighted[0] / weighted[2]
        rows.append((peer, ours, *ratios, slowest / peer))
    means = [geometric_mean(column) for column in zip(*rows, strict=True)]
    means[-1] = worst = max(row[-1] for row in rows)
    names = [each.name for each in found] + ["**Geometric mean** (last column: worst)"]
    lines = [
        [name, *map(duration, row[:2]), *map(times, row[2:-1]), figure(row[-1])]
        for name, row in zip(names, [*rows, means], strict=True)
    ]
    even, patches = (verdict("10×", means[column] >= 10) for column in (3, 5))
    lines.append(["Target", "", "", "", even, "", patches, verdict("2 at most", worst <= 2)])
    header = ["Map", "tcod", "gamepath", "Even, first", "Even", "Patches, first", "Patches"]
    return table([*header, "Slowest query or edit, in tcod fields"], lines)


def _race(each: Map, cost: Array) -> tuple[float, float, float]:
    """Seconds for tcod's field, for our first on a new grid, and for our later ones."""
    # tcod always cuts corners.
    grid, goals = gp.Grid(each.walkable, cost, "always"), [pair[:1] for pair in each.pairs]
    entry_cost, graph = (cost * each.walkable).astype(np.int32), _graph(each.walkable, cost)

    def by_tcod(goal: Cell) -> Array:
        distance = tcod.path.maxarray(cost.shape, np.int32)
        distance[goal[::-1]] = 0
        return tcod.path.dijkstra2d(distance, entry_cost, STRAIGHT, DIAGONAL, out=distance)

    seconds, kept = [], []  # A game that keeps its fields gets fresh memory for each.
    for (x, y), *_ in goals[: FIRST + LATER]:
        theirs, [answer] = timed(by_tcod, [[(x, y)]])
        ours, [field] = timed(lambda goal: grid.distance_field([goal]).distance, [[(x, y)]])
        expected = sparse.csgraph.dijkstra(graph, indices=y * grid.width + x)
        assert np.allclose(field.ravel(), expected)
        assert ((answer < np.iinfo(np.int32).max) == (field < np.inf)).all()
        seconds.append((theirs, ours))
        kept.append((answer, field))
    peer, later = np.median(seconds[FIRST:], axis=0)
    return peer, seconds[0][1], later


def _graph(walkable: Array, cost: Array) -> sparse.csr_array:
    (y, x), free, width = np.nonzero(walkable), np.pad(walkable, 1), walkable.shape[1]
    edges = []
    for dx, dy in itertools.product((-1, 0, 1), repeat=2):
        here = (y * width + x)[free[y + dy + 1, x + dx + 1]]
        there = here + dy * width + dx
        edges.append((np.hypot(dx, dy) * (cost.flat[here] + cost.flat[there]) / 2, here, there))
    lengths, *ends = map(np.concatenate, zip(*edges, strict=True))
    return sparse.csr_array((lengths, ends), shape=(walkable.size, walkable.size))


def _slowest_call(each: Map, cost: Array) -> float:
    """The work is the same on each new grid, so the best of three removes the machine's hiccups."""
    runs = []
    for _ in range(3):
        grid = gp.Grid(each.walkable, cost)
        calls = [(grid.find_path, pair) for pair in each.pairs[:40]]
        for start, goal in each.pairs[40:80]:
            calls += [(grid.block, [goal]), (grid.unblock, [goal]), (grid.find_path, (start, goal))]
        runs.append([timed(call, [arguments])[0] for call, arguments in calls])
    return float(np.min(runs, axis=0).max())
