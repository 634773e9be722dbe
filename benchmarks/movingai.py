"""The public Moving AI maps and their queries, read without gamepath."""

import os
from pathlib import Path

import numpy as np

from gamepath._jit import Array

Cell = tuple[int, int]
FOLDER = Path(os.environ.get("MOVINGAI", Path(__file__).resolve().parents[2] / "shared/movingai"))


def read_map(file: Path) -> Array:
    """The [y, x] array that is True for floor."""
    rows = file.read_text().split()[7:]
    return np.isin([list(row) for row in rows], list(".GS"))


def read_queries(file: Path) -> list[tuple[Cell, Cell, float]]:
    """The start, goal and published cost of each query that comes with a map."""
    table = np.loadtxt(f"{file}.scen", skiprows=1, usecols=range(4, 9), ndmin=2).tolist()
    return [((int(x), int(y)), (int(u), int(v)), cost) for x, y, u, v, cost in table]
