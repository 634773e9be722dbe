"""Time and memory as grids grow. Each size is measured in a new process."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np

import gamepath as gp
from benchmarks.report import duration, figure, table, timed, verdict

SIDES = 64, 512, 2048, 4096
FIRST, LATER = 60, 60


def run() -> str:
    rows = []
    for side in SIDES:
        command = [sys.executable, "-m", __name__, str(side)]
        *seconds, peak = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[1]))
        target = {
            512: verdict("128 a cell", peak <= 128 * side**2),
            4096: verdict("2 GB", peak < 2e9),
        }
        memory = f"{figure(peak / 1e6)} MB", figure(peak / side**2), target.get(side, "")
        rows.append([f"{side}×{side}", *map(duration, seconds), *memory])
    header = ["Rooms", "Make", "First query", "Slowest query", "Later query", "Edit"]
    header += ["Split in two", "128×128 costs", "Field", "Peak memory", "Bytes a cell", "Target"]
    return table(header, rows)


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
    grid.edit([(side // 2, y) for y in range(side)], walkable=False)
    gate = [(side // 2 + x, 8) for x in (-1, 0, 1)]
    split = max(timed(grid.edit, [(gate, is_open)])[0] for is_open in (True, False) * 3)
    area = np.argwhere(np.ones((min(side, 128),) * 2))
    costs, _ = timed(grid.edit, [(area, None, rng.uniform(1, 2, len(area))) for _ in range(5)])
    del grid, found
    tracemalloc.start()
    grid = gp.Grid(walkable)
    for pair in pairs[:FIRST]:
        grid.find_path(*pair)
    peak = tracemalloc.get_traced_memory()[1]
    return [make, first[0], max(first), later, edit, split, costs, field, peak]


if __name__ == "__main__":
    print(json.dumps(_measure(int(sys.argv[1]))))
