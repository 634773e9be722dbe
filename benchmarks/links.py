"""One query on a map with links or one-way tiles, against peers on the same map without them."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import tcod.path
from w9_pathfinding import envs, pf

import gamepath as gp
from benchmarks.movingai import Map, maps
from benchmarks.queries import FIRST
from benchmarks.report import Race, mean_race, race_table, timed

QUERIES = slice(FIRST, FIRST + 60)
DIRECTIONS = "up", "down", "left", "right"
type Change = Callable[[gp.Grid, list[list[int]]], None]


def run() -> str:
    found = [each for each in maps() if each.walkable.shape == (512, 512)]
    peers = [_faster_peer(each) for each in found]
    rows = []
    for work, change, target in (("100 links", _link, 20), ("5,000 one-way tiles", _one_way, 10)):
        races = [Race(peer, _ours(each, change)) for each, peer in zip(found, peers, strict=True)]
        peer = "tcod or w9, the faster"
        rows.append((f"**{work}**, geometric mean", peer, mean_race(races), target))
        rows += [(each.name, "", race, None) for each, race in zip(found, races, strict=True)]
    return race_table(rows)


def _link(grid: gp.Grid, floor: list[list[int]]) -> None:
    """Teleporters between random cells, which make every path and every estimate different."""
    for a, b in zip(floor[:100], floor[100:200], strict=True):
        grid.link(a, b)


def _one_way(grid: gp.Grid, floor: list[list[int]]) -> None:
    for k, direction in enumerate(DIRECTIONS):
        grid.set_one_way(floor[k:5000:4], direction)


def _ours(each: Map, change: Change) -> float:
    """Only queries that still have a path count, as the others take no search."""
    grid = gp.Grid(each.walkable)
    change(grid, np.random.default_rng(3).permutation(np.argwhere(each.walkable.T))[:5000].tolist())
    grid.prepare()
    pairs = [pair for pair in each.pairs[FIRST:] if grid.reachable(*pair)][: QUERIES.stop]
    seconds, paths = timed(grid.find_path, pairs)
    for (start, goal), path in zip(pairs[:4], paths, strict=False):
        assert np.isclose(path.cost, grid.find_path(start, goal, "dijkstra").cost)
        assert np.isclose(path.cost, sum(grid.step_cost(a, b) for a, b in pairwise(path)))
    return seconds


def _faster_peer(each: Map) -> float:
    world = envs.Grid(
        np.where(each.walkable, 1, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=2**0.5,
    )
    finder = tcod.path.AStar(np.ascontiguousarray(each.walkable.T, np.int8), diagonal=2**0.5)
    peers = pf.AStar(world).find_path, lambda start, goal: finder.get_path(*start, *goal)
    return min(timed(peer, each.pairs[QUERIES])[0] for peer in peers)
