"""Small worlds, and checks on them that owe nothing to the code under test."""

import math
from types import SimpleNamespace

import numpy as np
import shapely
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import gamepath as gp

TILE = 32


def level_of(text, **options):
    """A level from rows parted by "/" or by lines, and the points of the letters in it."""
    rows = text.replace("/", " ").split()
    level = gp.Level(gp.Grid.from_text("\n".join(rows), **options), TILE)
    marks = {
        letter: level.to_point((x, y))
        for y, row in enumerate(rows)
        for x, letter in enumerate(row)
        if letter.isalpha()
    }
    return level, SimpleNamespace(**marks)


def open_level(width, height, *walls):
    walkable = np.ones((height, width), bool)
    for wall in walls:
        walkable[wall] = False
    return gp.Level(gp.Grid(walkable), TILE)


def random_level(rng, diagonal="both_free", muddy=False, side=18):
    walkable, cost = np.ones((side, side), bool), np.ones((side, side))
    for _ in range(rng.integers(0, 14)):
        (x, y), (width, height) = rng.integers(0, side, 2), rng.permutation([1, rng.integers(1, 9)])
        walkable[y : y + height, x : x + width] = False
    for _ in range(6 * muddy):
        (x, y), (width, height) = rng.integers(0, side, 2), rng.integers(1, 6, 2)
        cost[y : y + height, x : x + width] = rng.choice([0.5, 2, 5])
    return gp.Level(gp.Grid(walkable, cost, diagonal), TILE)


def thing(position):
    return SimpleNamespace(position=tuple(position))


def walls_of(level):
    """All that a body may not enter: blocked cells, and everything off the map."""
    centres = level.layout.centres(np.argwhere(level.grid.walkable)[:, ::-1])
    cells = shapely.polygons(centres[:, None] + level.layout.outline)
    floor = shapely.union_all(shapely.buffer(cells, 1e-4, join_style="mitre"))
    walls = shapely.box(*level.layout.bounds).buffer(1e4).difference(floor)
    shapely.prepare(walls)
    return walls


def in_walls(walls, boxes):
    return shapely.intersects(walls, shapely.box(*(boxes + np.array([0, 0, 1e-6, 1e-6])).T))


def play(crowd, seconds, fps=60, until=None, each=None):
    """Update, checking on every frame that no body is in a wall. Returns all the positions."""
    track, version = [crowd.positions], None
    for _ in range(round(seconds * fps)):
        if each:
            each(len(track) - 1)
        if version != crowd.level.grid.version:
            walls, version = walls_of(crowd.level), crowd.level.grid.version
        was_clear = ~in_walls(walls, crowd.boxes)
        crowd.update(1 / fps)
        assert not in_walls(walls, crowd.boxes)[was_clear].any()
        track.append(crowd.positions)
        if until and until():
            break
    return np.array(track)


def all_in(crowd, state):
    return lambda: all(agent.state == state for agent in crowd.agents)


def seconds_to_arrive(crowd, fps=60, limit=60):
    track = play(crowd, limit, fps, all_in(crowd, "arrived"))
    assert all_in(crowd, "arrived")(), [agent.why() for agent in crowd.agents]
    return (len(track) - 1) / fps


def best_costs(level, size, start):
    """By scipy: for each block of cells that holds the body, the cost from the block at `start`."""
    span = max(math.ceil(size / TILE), 1)
    free = np.pad(sliding_window_view(level.grid.walkable, (span, span)).all(axis=(2, 3)), 1)
    cost = np.pad(level.grid.cost[(span - 1) // 2 :, span // 2 :], 1)
    ids, (y, x), edges = np.arange(free.size).reshape(free.shape), np.nonzero(free), []
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)][: 2 if level.grid.diagonal == "never" else 4]:
        legal = free[y + dy, x + dx] & free[y, x + dx] & free[y + dy, x]
        weight = math.hypot(dx, dy) * (cost[y, x] + cost[y + dy, x + dx]) / 2
        edges.append(np.array([weight, ids[y, x], ids[y + dy, x + dx]])[:, legal])
    weights, *ends = np.hstack(edges)
    graph = coo_array((weights, np.array(ends, int)), shape=(free.size, free.size))
    costs = dijkstra(graph, directed=False, indices=ids[start[1] + 1, start[0] + 1])
    return np.where(free, costs.reshape(free.shape), np.inf)[1:-1, 1:-1]


def free_blocks(level, size):
    """The top left cell and the centre of every block of cells that holds the body."""
    span = max(math.ceil(size / TILE), 1)
    free = sliding_window_view(level.grid.walkable, (span, span)).all(axis=(2, 3))
    cells = np.argwhere(free)[:, ::-1]
    return cells, level.layout.centres(cells) + np.array([1, -1]) * (span - 1) * TILE / 2
