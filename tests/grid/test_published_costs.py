"""Every query of the Moving AI sample has its published cost, on a path that can be walked."""

import numpy as np
import pytest

from benchmarks.movingai import read_map, read_queries
from gamepath import Grid

MAPS = "arena den312d den520d brc202d Aftershock Berlin_0_256 16room_000 maze512-4-0 random512-20-0"


@pytest.mark.parametrize("name", MAPS.split())
def test_published_costs(shared, name):
    file = shared / "movingai" / f"{name}.map"
    walkable = read_map(file)
    grid = Grid(walkable)
    for start, goal, cost in read_queries(file):
        path = grid.find_path(start, goal)
        x, y = path.cells.T
        dx, dy = x[1:] - x[:-1], y[1:] - y[:-1]
        assert ((x[0], y[0]), (x[-1], y[-1])) == (start, goal)
        assert (np.maximum(abs(dx), abs(dy)) == 1).all()
        assert (walkable[y[1:], x[1:]] & walkable[y[:-1], x[1:]] & walkable[y[1:], x[:-1]]).all()
        assert abs(np.sqrt(dx * dx + dy * dy).sum() - path.cost) < 1e-7
        assert abs(path.cost - cost) <= 1e-5 * cost
