"""Pathfinders that Python games often use, on the smaller maps, and how right their paths are."""

from collections.abc import Callable
from statistics import geometric_mean
from types import SimpleNamespace
from typing import Any

import arcade
import numpy as np
import pyastar2d
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid as NodeGrid
from pathfinding.finder.a_star import AStarFinder

import gamepath as gp
from benchmarks.movingai import Cell, Map, maps
from benchmarks.queries import FIRST
from benchmarks.report import duration, table, timed, times

MAPS, QUERIES = 4, slice(FIRST, FIRST + 30)
type Ask = Callable[[Cell, Cell], Any]


def run() -> str:
    found = maps()[:MAPS]
    results = {name: [_try(each, make(each)) for each in found] for name, make in FINDERS.items()}
    means = {name: geometric_mean(row[0] for row in rows) for name, rows in results.items()}
    lines = []
    for name, rows in results.items():
        excess = np.concatenate([row[1] for row in rows])
        kinds = abs(excess) < 1e-5, (excess >= 1e-5) & (excess < np.inf), excess == np.inf
        shares = [f"{kind.mean():.0%}" for kind in (*kinds, np.isnan(excess))]
        label = name if kinds[0].all() else f"{name} (not optimal)"
        lines.append(
            [label, duration(means[name]), times(means[name] / means["gamepath"]), *shares]
        )
    header = ["Library", "One query", "Slower by", "Optimal", "Longer", "Cuts corners", "Gives up"]
    return f"On {', '.join(each.name for each in found)}:\n\n{table(header, lines)}"


def _try(each: Map, ask: Ask) -> tuple[float, Any]:
    """The mean seconds, and by what share each path is too long: NaN for none, inf if illegal."""
    seconds, paths = timed(ask, each.pairs[QUERIES])
    costs = [np.nan if cells is None else each.price(np.array(cells, int)) for cells in paths]
    return seconds, np.divide(costs, each.costs[QUERIES]) - 1


def _gamepath(each: Map) -> Ask:
    grid = gp.Grid(each.walkable)
    grid.find_paths(each.pairs[:FIRST])
    return lambda start, goal: grid.find_path(start, goal).cells


def _pyastar2d(each: Map) -> Ask:
    weights = np.where(each.walkable.T, 1, np.inf).astype(np.float32, order="C")
    return lambda start, goal: pyastar2d.astar_path(weights, start, goal, allow_diagonal=True)


def _python_pathfinding(each: Map) -> Ask:
    grid = NodeGrid(matrix=each.walkable.astype(int).tolist())
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)

    def ask(start: Cell, goal: Cell) -> Any:
        nodes, _ = finder.find_path(grid.node(*start), grid.node(*goal), grid)
        return [(node.x, node.y) for node in nodes] or None

    return ask


def _arcade(each: Map) -> Ask:
    """What `AStarBarrierList` would hold for one-pixel tiles, without the wait for it."""
    (height, width), walls = each.walkable.shape, np.argwhere(~each.walkable.T).tolist()
    barriers = SimpleNamespace(
        grid_size=1,
        left=0,
        bottom=0,
        right=width - 1,
        top=height - 1,
        barrier_list=[*map(tuple, walls)],
    )
    return lambda start, goal: arcade.astar_calculate_path(start, goal, barriers)


FINDERS = {
    "gamepath": _gamepath,
    "pyastar2d": _pyastar2d,
    "python-pathfinding": _python_pathfinding,
    "arcade": _arcade,
}
