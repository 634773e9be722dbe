"""The stand-in for arcade's A*, against arcade's own, on a 100×100 level."""

import gc
import math
import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import arcade
import numpy as np

from gamepath.arcade import AStarBarrierList, astar_calculate_path

SIDE = 100
CELL = 32
QUERIES = 400
REPEATS = 3


def run() -> str:
    rows = [
        "| Level | Work | arcade | gamepath | Ratio | Target | arcade finds |",
        "|---|---|---:|---:|---:|---|---:|",
    ]
    for name, is_wall in _levels().items():
        rows += [f"| {name} | {row} |" for row in _measure(is_wall)]
    return "\n".join(rows)


def _levels() -> dict[str, np.ndarray]:
    ys, xs = np.mgrid[:SIDE, :SIDE]
    rooms = ((xs % 11 == 0) | (ys % 11 == 0)) & (xs % 11 != 5) & (ys % 11 != 5)
    return {"rooms": rooms, "scattered": np.random.default_rng(1).random((SIDE, SIDE)) < 0.2}


def _measure(is_wall: np.ndarray) -> list[str]:
    build_ours, build_theirs = (
        [_timed(partial(kind, *_arguments(is_wall))) for _ in range(REPEATS)]
        for kind in (AStarBarrierList, arcade.AStarBarrierList)
    )
    ours, theirs = build_ours[0][1], build_theirs[0][1]
    assert ours.barrier_list == theirs.barrier_list
    best = (min(seconds for seconds, _ in builds) for builds in (build_theirs, build_ours))
    rows = [f"barrier list | {_compare(*best, target=10)} | "]
    places = np.argwhere(~is_wall)[:, ::-1] * CELL
    pairs = np.random.default_rng(2).choice(places, (QUERIES, 2)).tolist()
    for work, diagonal in ("path, 8 ways", True), ("path, 4 ways", False):
        rows.append(f"{work} | {_measure_paths(pairs, ours, theirs, diagonal)}")
    walls = np.random.default_rng(3).choice(np.argwhere(is_wall)[:, ::-1] * CELL, QUERIES).tolist()
    pairs = [[wall, end] for wall, (_, end) in zip(walls, pairs, strict=True)]
    return [*rows, f"path from a barrier | {_measure_paths(pairs, ours, theirs, diagonal=True)}"]


def _arguments(is_wall: np.ndarray) -> tuple[Any, ...]:
    """New sprites each time, in the spatially hashed list that suits arcade best."""
    walls = arcade.SpriteList(use_spatial_hash=True, lazy=True)
    for y, x in np.argwhere(is_wall).tolist():
        walls.append(arcade.SpriteSolidColor(CELL, CELL, x * CELL, y * CELL))
    edge = (SIDE - 1) * CELL
    return arcade.SpriteSolidColor(24, 28), walls, CELL, 0, edge, 0, edge


def _measure_paths(pairs: list[Any], ours: Any, theirs: Any, diagonal: bool) -> str:
    """The time includes the tables that the stand-in builds on the way."""
    our_time, our_paths = _timed(
        lambda: [astar_calculate_path(*pair, ours, diagonal) for pair in pairs]
    )
    their_time, their_paths = _timed(
        lambda: [arcade.astar_calculate_path(*pair, theirs, diagonal) for pair in pairs]
    )
    barriers = set(ours.barrier_list)
    for pair, path, their_path in zip(pairs, our_paths, their_paths, strict=True):
        if path:
            _check(path, pair, barriers)
        # With diagonals, arcade's paths cut corners, and so may be shorter or exist alone.
        if their_path and not diagonal:
            assert path and len(path) == len(their_path)
    found = f"{sum(map(bool, their_paths))} of {sum(map(bool, our_paths))}"
    return f"{_compare(their_time / QUERIES, our_time / QUERIES, target=100)} | {found}"


def _check(path: list[Any], ends: list[Any], barriers: set[Any]) -> None:
    assert [list(path[0]), list(path[-1])] == ends
    for (x, y), (next_x, next_y) in pairwise((x // CELL, y // CELL) for x, y in path):
        assert math.hypot(next_x - x, next_y - y) < 1.5
        assert not barriers & {(next_x, next_y), (x, next_y), (next_x, y)} - {(x, y)}


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    gc.disable()  # As in timeit: one sweep over thousands of sprites would swamp a short run.
    started = time.process_time()
    result = work()
    seconds = time.process_time() - started
    gc.enable()
    return seconds, result


def _compare(theirs: float, ours: float, target: int) -> str:
    verdict = "met" if theirs / ours >= target else "missed"
    times = f"{theirs * 1000:.3g} ms | {ours * 1000:.3g} ms"
    return f"{times} | {theirs / ours:.0f}× | {target}×, {verdict}"
