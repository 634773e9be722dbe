"""Line of sight, against shapely."""

import numpy as np
import pytest
import shapely

from gamepath import Grid
from tests.grid.oracle import STAGGERS, Oracle, centres, name_of, random_cell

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


def views_of(grid, radius=None):
    """A matrix of which cell sees which."""
    cells = [(x, y) for y in range(grid.height) for x in range(grid.width)]
    return np.array([grid.field_of_view(cell, radius).ravel() for cell in cells])


@pytest.mark.parametrize("rules", TILINGS, ids=name_of)
@pytest.mark.parametrize("radius", [None, 4.5])
def test_a_field_of_view_is_symmetric_and_holds_every_clear_line(rules, radius):
    rng = np.random.default_rng(1)
    grid = Grid(rng.random((17, 19)) > 0.15, **rules)
    floor, views = grid.walkable.ravel(), views_of(grid, radius)
    assert (views[floor][:, floor] == views[floor][:, floor].T).all()
    for a, b in rng.integers(len(floor), size=(3000 * (radius is None), 2)).tolist():
        assert views[a, b] or not grid.line_of_sight(grid.cell_of(a), grid.cell_of(b))


@pytest.mark.parametrize("rules", TILINGS, ids=name_of)
def test_a_view_ends_at_its_radius_and_at_the_walls_of_a_room(rules):
    grid, (y, x) = Grid(np.ones((25, 25)), diagonal="always", **rules), np.mgrid[:25, :25]
    gaps = abs(centres(grid, x, y) - centres(grid, 12, 12))
    steps = Oracle(grid).distances((12, 12), unweighted=True)
    within = steps <= 5 if grid.tiling == "hexagonal" else gaps < 5.001
    assert (grid.field_of_view((12, 12), 5) == within).all()
    assert grid.field_of_view((0, 1)).all()
    grid.edit(np.argwhere(steps.T == 3), walkable=False)
    assert (grid.field_of_view((12, 12)) == (steps <= 3)).all()


def test_a_radius_only_cuts_the_view_off():
    grid, (y, x) = Grid(np.random.default_rng(3).random((21, 21)) > 0.12), np.mgrid[:21, :21]
    for column, row in np.argwhere(grid.walkable.T)[::5].tolist():
        for square in (1, 13, 50):
            within = (x - column) ** 2 + (y - row) ** 2 <= square
            expected = grid.field_of_view((column, row)) & within
            assert (grid.field_of_view((column, row), square**0.5) == expected).all()


def test_a_field_of_view_agrees_with_tcod():
    tcod = pytest.importorskip("tcod")
    rng, agreed = np.random.default_rng(2), []
    for walls in (0.03, 0.1, 0.3):
        grid = Grid(rng.random((40, 50)) > walls)
        for x, y in np.argwhere(grid.walkable.T)[::23].tolist():
            theirs = tcod.map.compute_fov(
                grid.walkable, (y, x), algorithm=tcod.constants.FOV_SYMMETRIC_SHADOWCAST
            )
            ours = grid.field_of_view((x, y))
            agreed.append((ours == theirs)[ours | theirs])
    assert np.concatenate(agreed).mean() >= 0.99


def test_sight_goes_by_transparent_and_not_by_walkable():
    grid = Grid([[1, 0, 1, 1, 1]], transparent=[[1, 1, 1, 0, 1]])
    assert grid.field_of_view((0, 0)).tolist() == [[True, True, True, True, False]]
    assert grid.line_of_sight((0, 0), (2, 0))
    assert not grid.line_of_sight((2, 0), (4, 0))
    grid.edit([(3, 0)], transparent=True)
    assert (grid.line_of_sight((0, 0), (4, 0)), grid.version) == (True, 1)
    grid.block((2, 0))
    assert not grid.line_of_sight((0, 0), (4, 0))
    grid.edit([(2, 0)], walkable=False, transparent=True)
    assert grid.line_of_sight((0, 0), (4, 0))
