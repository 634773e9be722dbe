"""The stand-in for arcade's A*, against arcade's own, on a 100×100 level."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import arcade
import numpy as np

from benchmarks.report import Race, race_table, timed
from gamepath.arcade import AStarBarrierList, astar_calculate_path

SIDE = 100
CELL = 32
QUERIES = 400
ROUNDS = 3
BARRIER_TARGET, PATH_TARGET = 10, 100


def run() -> str:
    return race_table(row for name, is_wall in _levels().items() for row in _rows(name, is_wall))


def _levels() -> dict[str, np.ndarray]:
    ys, xs = np.mgrid[:SIDE, :SIDE]
    rooms = ((xs % 11 == 0) | (ys % 11 == 0)) & (xs % 11 != 5) & (ys % 11 != 5)
    return {"rooms": rooms, "scattered": np.random.default_rng(1).random((SIDE, SIDE)) < 0.2}


def _rows(level: str, is_wall: np.ndarray) -> Iterator[tuple[str, str, Race, float]]:
    (their_time, theirs), (our_time, ours) = (
        _build(kind, is_wall) for kind in (arcade.AStarBarrierList, AStarBarrierList)
    )
    assert ours.barrier_list == theirs.barrier_list
    yield f"The barrier list, {level}", "arcade", Race(their_time, our_time), BARRIER_TARGET
    places = np.argwhere(~is_wall)[:, ::-1] * CELL
    pairs = np.random.default_rng(2).choice(places, (QUERIES, 2)).tolist()
    walls = np.random.default_rng(3).choice(np.argwhere(is_wall)[:, ::-1] * CELL, QUERIES).tolist()
    from_walls = [[wall, end] for wall, (_, end) in zip(walls, pairs, strict=True)]
    for work, ends, diagonal in (
        ("An eight-way path", pairs, True),
        ("A four-way path", pairs, False),
        ("A path from a barrier", from_walls, True),
    ):
        result, found = _race_paths(ends, ours, theirs, diagonal)
        yield f"{work}, {level}", f"arcade, which finds {found}", result, PATH_TARGET


def _build(kind: type, is_wall: np.ndarray) -> tuple[float, Any]:
    rounds = [timed(kind, [_arguments(is_wall)]) for _ in range(ROUNDS)]
    return min(seconds for seconds, _ in rounds), rounds[0][1][0]


def _arguments(is_wall: np.ndarray) -> tuple[Any, ...]:
    """New sprites each time, in the spatially hashed list that suits arcade best."""
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for y, x in np.argwhere(is_wall).tolist():
        walls.append(arcade.SpriteSolidColor(CELL, CELL, x * CELL, y * CELL))
    edge = (SIDE - 1) * CELL
    return arcade.SpriteSolidColor(24, 28), walls, CELL, 0, edge, 0, edge


def _race_paths(pairs: list[Any], ours: Any, theirs: Any, diagonal: bool) -> tuple[Race, str]:
    """There is one round, so that the time includes the tables that the stand-in builds."""
    our_time, our_paths = timed(astar_calculate_path, [(*pair, ours, diagonal) for pair in pairs])
    their_time, their_paths = timed(
        arcade.astar_calculate_path, [(*pair, theirs, diagonal) for pair in pairs]
    )
    barriers = set(ours.barrier_list)
    for pair, path, their_path in zip(pairs, our_paths, their_paths, strict=True):
        if path:
            _check(path, pair, barriers)
        # With diagonals, arcade's paths cut corners, and so may be shorter or exist alone.
        if their_path and not diagonal:
            assert path and len(path) == len(their_path)
    found = f"{sum(map(bool, their_paths))} of {sum(map(bool, our_paths))}"
    return Race(their_time, our_time), found


def _check(path: list[Any], ends: list[Any], barriers: set[Any]) -> None:
    assert [list(path[0]), list(path[-1])] == ends
    for (x, y), (next_x, next_y) in pairwise((x // CELL, y // CELL) for x, y in path):
        assert math.hypot(next_x - x, next_y - y) < 1.5
        assert not barriers & {(next_x, next_y), (x, next_y), (next_x, y)} - {(x, y)}
