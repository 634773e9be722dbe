"""The public Moving AI maps and their queries, read without gamepath."""

import os
import random
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.report import SkippedError
from gamepath._compile import Array

type Cell = tuple[int, int]
FOLDER = Path(os.environ.get("MOVINGAI", Path(__file__).resolve().parents[2] / "shared/movingai"))


def read_map(file: Path) -> Array:
    """The [y, x] array that is True for floor."""
    rows = file.read_text().split()[7:]
    return np.isin([list(row) for row in rows], list(".GS"))


def read_queries(file: Path) -> list[tuple[Cell, Cell, float]]:
    """The start, goal and published cost of each query that comes with a map."""
    table = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9), ndmin=2).tolist()
    return [((int(x), int(y)), (int(u), int(v)), cost) for x, y, u, v, cost in table]


class Map(NamedTuple):
    """A map with its queries in a seeded random order."""

    name: str
    walkable: Array
    pairs: list[tuple[Cell, Cell]]
    costs: list[float]

    def patches(self) -> Array:
        """Ground of cost 1 with 60 seeded patches of cost 2, 4 and 8."""
        rng, cost = np.random.default_rng(1), np.ones(self.walkable.shape)
        side = max(4, min(cost.shape) // 12)
        for _ in range(60):
            (top, left), (rows, columns) = (
                rng.integers(cost.shape),
                rng.integers(side // 2, side * 2, 2),
            )
            cost[top : top + rows, left : left + columns] = rng.choice([2, 4, 8])
        return cost

    def price(self, cells: Any, cost: Array | None = None) -> float:
        """What a path of (x, y) cells costs; inf if it leaps, cuts a corner or enters a wall."""
        x, y = np.transpose(cells)
        dx, dy, free = np.diff(x), np.diff(y), self.walkable
        is_clear = free[y, x].all() and (free[y[1:], x[:-1]] & free[y[:-1], x[1:]]).all()
        if not is_clear or (np.maximum(abs(dx), abs(dy)) != 1).any():
            return np.inf
        ground = np.ones(len(x)) if cost is None else cost[y, x]
        return float(np.hypot(dx, dy) @ (ground[1:] + ground[:-1]) / 2)


def maps() -> list[Map]:
    """The maps in `FOLDER`, smallest first."""
    found = []
    for file in FOLDER.glob("*.map"):
        queries = list(dict.fromkeys(query for query in read_queries(file) if query[2] > 0))
        random.Random(0).shuffle(queries)
        pairs, costs = [query[:2] for query in queries], [query[2] for query in queries]
        found.append(Map(file.stem, read_map(file), pairs, costs))
    if not found:
        raise SkippedError(f"no Moving AI maps in {FOLDER}; set MOVINGAI to a folder of them")
    return sorted(found, key=lambda each: (each.walkable.sum(), each.name))
