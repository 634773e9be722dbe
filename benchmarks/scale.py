"""Time and memory as grids grow, and the time to start. Each is measured in a new process."""

import json
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

import gamepath as gp
from benchmarks.report import duration, figure, table, timed, verdict

SIDES = 64, 512, 2048, 4096
FIRST, LATER = 60, 60
FIRST_QUERY = "import gamepath; assert gamepath.Grid([[1, 1]]).find_path((0, 0), (1, 0)).cost == 1"


def run() -> str:
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (_start_up(cache) for _ in range(4))
    rows = []
    for side in SIDES:
        *seconds, peak = json.loads(_python("-m", __name__, str(side)))
        target = {
            512: verdict("128 a cell", peak <= 128 * side**2),
            4096: verdict("2 GB", peak < 2e9),
        }
        memory = f"{figure(peak / 1e6)} MB", figure(peak / side**2), target.get(side, "")
        rows.append([f"{side}×{side}", *map(duration, seconds), *memory])
    header = ["Rooms", "Make", "First query", "Slowest query", "Later query", "Edit", "Field"]
    starts = [
        ["Empty disk cache: the first run after installing", duration(cold), ""],
        ["Warm disk cache", duration(min(warm)), verdict("1 s", min(warm) < 1)],
    ]
    return "\n\n".join(
        [
            table([*header, "Peak memory", "Bytes a cell", "Target"], rows),
            table(["Start Python, import, and answer one query", "Time", "Target"], starts),
        ]
    )


def _python(*arguments: str, **settings: str) -> bytes:
    root = Path(__file__).parents[1]
    return subprocess.check_output(
        [sys.executable, *arguments], cwd=root, env=os.environ | settings
    )


def _start_up(cache: str) -> float:
    began = time.perf_counter()
    _python("-c", FIRST_QUERY, NUMBA_CACHE_DIR=cache, PYTHONDONTWRITEBYTECODE="")
    return time.perf_counter() - began


def _measure(side: int) -> list[float]:
    """Rooms of 15×15 cells, with a door at a random place in each wall."""
    rng, walkable = np.random.default_rng(side), np.ones((side, side), bool)
    walkable[::16] = walkable[:, ::16] = False
    for view in walkable, walkable.T:
        y, x = np.mgrid[:side:16, :side:16]
        view[y, x + rng.integers(1, 16, x.shape)] = True
    pairs = (rng.integers(side // 16, size=(FIRST + LATER, 2, 2)) * 16 + 8).tolist()
    gp.Grid([[1]]).find_path((0, 0), (0, 0))
    make, [grid] = timed(gp.Grid, [[walkable]])
    first = [timed(grid.find_path, [pair])[0] for pair in pairs[:FIRST]]
    later, paths = timed(grid.find_path, pairs[FIRST:])
    start, goal = pairs[-1]
    field, [found] = timed(grid.distance_field, [[[goal]]])
    assert all(paths)
    assert np.isclose(paths[-1].cost, found.distance[start[1], start[0]])
    edit, _ = timed(grid.block, [pair[:1] for pair in pairs])
    del grid, found
    tracemalloc.start()
    grid = gp.Grid(walkable)
    for pair in pairs[:FIRST]:
        grid.find_path(*pair)
    return [make, first[0], max(first), later, edit, field, tracemalloc.get_traced_memory()[1]]


if __name__ == "__main__":
    print(json.dumps(_measure(int(sys.argv[1]))))
