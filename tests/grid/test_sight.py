"""Line of sight, against shapely."""

import numpy as np
import pytest
import shapely

from gamepath import Grid
from tests.grid.oracle import STAGGERS, centres, name_of, random_cell

TILINGS = [
    {"tiling": "square"},
    *[{"tiling": tiling, **s} for tiling in ("hexagonal", "staggered") for s in STAGGERS],
]
CORNERS = {
    "square": 0.5**0.5 * np.exp(1j * np.pi * (np.arange(4) / 2 + 1 / 4)),
    "staggered": 0.5**0.5 * np.exp(1j * np.pi * np.arange(4) / 2),
    "hexagonal": 3**-0.5 * np.exp(1j * np.pi * (np.arange(6) / 3 + 1 / 6)),
}


def points(numbers):
    return np.stack((numbers.real, numbers.imag), axis=-1)


@pytest.mark.parametrize("rules", TILINGS, ids=name_of)
def test_a_line_is_clear_if_it_touches_no_wall(rules):
    rng = np.random.default_rng(0)
    grid = Grid(rng.random((11, 14)) > 0.1, **rules)
    y, x = np.nonzero(~grid.walkable)
    walls = shapely.polygons(points(centres(grid, x, y)[:, None] + CORNERS[grid.tiling]))
    for _ in range(400):
        a, b = random_cell(rng, grid), random_cell(rng, grid)
        line = shapely.multipoints(points(centres(grid, *np.transpose([a, b])))).convex_hull
        is_clear = shapely.distance(walls, line).min() > 1e-9
        assert grid.line_of_sight(a, b) == grid.line_of_sight(b, a) == is_clear
