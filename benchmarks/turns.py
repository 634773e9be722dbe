"""What a turn-based game asks on each turn: a field of view, a range, and a path round units."""

from typing import Any

import numpy as np
import tcod.constants
import tcod.map
import tcod.path
from w9_pathfinding import envs, pf

import gamepath as gp
from benchmarks.movingai import Map
from benchmarks.report import Race, race, race_table, timed
from gamepath._compile import Array

SIGHT, POINTS, UNITS, TURNS = 8, 6, 50, 100
type Cell = tuple[int, int]


def run() -> str:
    rows = []
    for width, height in ((80, 50), (256, 256)):
        walkable, rng = dungeon(width, height), np.random.default_rng(width)
        grid = gp.Grid(walkable, diagonal="always", diagonal_cost=1.5)  # tcod always cuts corners.
        grid.prepare()
        floor = [(x, y) for x, y in np.argwhere(walkable.T).tolist()]
        turns = [[floor[k] for k in rng.choice(len(floor), UNITS + 2, False)] for _ in range(TURNS)]
        starts, size = [cells[:1] for cells in turns], f"{width}×{height}"
        by_tcod, by_w9 = _paths(grid, turns)
        rows += [
            (f"{size}: field of view, radius {SIGHT}", "tcod", _views(grid, starts), 2),
            (f"{size}: range of {POINTS}", "tcod", _ranges(grid, starts), 2),
            (f"{size}: path round {UNITS} units", "tcod", by_tcod, 10),
            (f"{size}: path round {UNITS} units", "w9-pathfinding", by_w9, 10),
        ]
    for options in ({"diagonal_cost": 1}, {"diagonal_cost": 1.5}, {"cost_on": "enter"}):
        [(name, value)] = options.items()
        work = f"256×256 with mud: path with `{name}={value!r}`"
        rows.append((work, "our defaults", _against_defaults(options), 0.5))
    return race_table(rows)


def dungeon(width: int, height: int) -> Array:
    """Rooms, each joined to the nearest earlier one by a corridor two cells wide."""
    rng, walkable = np.random.default_rng(0), np.zeros((height, width), bool)
    centres: list[Array] = []
    for _ in range(width * height // 130):
        size = rng.integers(5, 12, 2)
        left, top = corner = rng.integers(1, (width, height) - size)
        walkable[top : top + size[1], left : left + size[0]] = True
        x, y = centre = corner + size // 2
        if centres:
            u, v = min(centres, key=lambda other: abs(other - centre).sum())
            walkable[y : y + 2, min(x, u) : max(x, u) + 2] = True
            walkable[min(y, v) : max(y, v) + 2, u : u + 2] = True
        centres.append(centre)
    return walkable


def _against_defaults(options: dict[str, Any]) -> Race:
    walkable, rng = dungeon(256, 256), np.random.default_rng(1)
    cost = Map("dungeon", walkable, [], []).patches()
    plain, chosen = gp.Grid(walkable, cost), gp.Grid(walkable, cost, **options)
    assert plain.prepare() and chosen.prepare()
    pairs = rng.choice(np.argwhere(walkable.T), (TURNS, 2)).tolist()
    return race(plain.find_path, chosen.find_path, pairs, rounds=9)


def _window(cell: Cell, radius: int) -> tuple[Any, Cell]:
    """The slices round a cell, and its row and column in them."""
    x, y = cell
    left, top = max(x - radius, 0), max(y - radius, 0)
    return np.s_[top : y + radius + 1, left : x + radius + 1], (y - top, x - left)


def _views(grid: gp.Grid, starts: list[list[Cell]]) -> Race:
    transparent, algorithm = grid.transparent, tcod.constants.FOV_SYMMETRIC_SHADOWCAST

    def by_tcod(cell: Cell) -> Array:
        window, centre = _window(cell, SIGHT)
        return tcod.map.compute_fov(transparent[window], centre, SIGHT, True, algorithm)

    for (cell,) in starts:  # tcod leaves out the cells at exactly its radius.
        ours = grid.field_of_view(cell, SIGHT - 1e-9)[_window(cell, SIGHT)[0]]
        assert (ours == by_tcod(cell)).mean() > 0.97
    # As in a game, each view is dropped before the next is made.
    views = lambda cell: by_tcod(cell).size, lambda cell: grid.field_of_view(cell, SIGHT).size
    return race(*views, starts, rounds=9)


def _ranges(grid: gp.Grid, starts: list[list[Cell]]) -> Race:
    cost = grid.walkable.astype(np.int32)

    def by_tcod(cell: Cell) -> Array:
        window, centre = _window(cell, POINTS)
        distance = tcod.path.maxarray(cost[window].shape, np.int32)
        distance[centre] = 0
        return tcod.path.dijkstra2d(distance, cost[window], 2, 3, out=distance)

    for (cell,) in starts:
        assert len(grid.movement_range(cell, POINTS)) == (by_tcod(cell) <= 2 * POINTS).sum()
    return race(by_tcod, lambda cell: grid.movement_range(cell, POINTS).cells, starts, rounds=9)


def _paths(grid: gp.Grid, turns: list[list[Cell]]) -> tuple[Race, Race]:
    """The units differ on each turn. The peers' time leaves out walling their cells."""
    cost = np.ascontiguousarray(grid.walkable.T, np.int8)
    finder = tcod.path.AStar(cost, diagonal=grid.diagonal_cost)
    world = envs.Grid(
        np.where(grid.walkable, 1, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.always,
        diagonal_movement_cost_multiplier=grid.diagonal_cost,
    )
    questions = [(start, goal, units) for start, goal, *units in turns]
    runs = [
        timed(lambda a, b, units: grid.find_path(a, b, blocked=units), questions) for _ in "123"
    ]
    ours, paths = min(runs, key=lambda run: run[0])
    by_tcod = by_w9 = 0.0
    for (start, goal, units), path in zip(questions, paths, strict=True):
        for unit in units:
            cost[unit] = 0
            world.add_obstacle(unit)
        by_tcod += min(timed(finder.get_path, [(*start, *goal)])[0] for _ in "123")
        seconds, [cells] = min(timed(pf.AStar(world).find_path, [(start, goal)]) for _ in "123")
        by_w9 += seconds
        assert np.isclose(path.cost, world.calculate_cost(cells)) if path else not cells
        for unit in units:
            cost[unit] = 1
            world.remove_obstacle(unit)
    return Race(by_tcod / TURNS, ours), Race(by_w9 / TURNS, ours)
