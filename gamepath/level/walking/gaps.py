"""Gaps between walls that are too narrow for a body."""

import bisect
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import allocating_kernel
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Ints
from gamepath.level.movers import WALKER, Mover
from gamepath.level.walking.ground import Ground
from gamepath.level.walking.lattice import SPECK, Box, Lattice, Pair, node_at, span


@dataclass(frozen=True)
class Gap:
    """A place that a point passes and a body does not.

    Attributes:
        cell: A cell in the gap.
        width: How many pixels of body it lets through.
    """

    cell: tuple[int, int]
    width: float


def narrow_gaps(ground: Ground, size: Point, mover: Mover = WALKER) -> list[Gap]:
    """All gaps too narrow for a body, top row first. A long passage is listed at both ends."""
    near, far = _pinches(ground.lattice_for(mover), ground.box(size))
    layout = ground.raster.layout
    widths = (abs(far - near).round() / ground.box((2, 2))).max(axis=1)
    cells = layout.cells_at(ground.points((near + far) / 2))
    real = widths > 0
    if layout.tiling == "hexagonal":
        # The corner between touching hexagons is no gap, nor are the notches of the map's edge.
        inward = np.sign(far - near) * 1.5
        ends = ground.points(np.array([near - inward, far + inward]))
        walls = layout.cells_at(ends)
        real &= np.hypot(*np.subtract(*layout.staggered(walls)).T) > 1.2
        real &= layout.has_cells(walls).any(axis=0)
    narrowest: dict[tuple[int, int], float] = {}
    for (x, y), width in zip(cells[real].tolist(), widths[real].tolist(), strict=True):
        narrowest[y, x] = min(width, narrowest.get((y, x), width))
    return [Gap((x, y), round(width, 6)) for (y, x), width in sorted(narrowest.items())]


def blocking_gap(
    ground: Ground, size: Point, start: Pair, goal: Pair, mover: Mover = WALKER
) -> tuple[Gap, bool] | None:
    """The widest gap between a body and its goal, and whether it is the body's height that sticks.

    None if not even a point gets there.
    """
    box = ground.box(size)
    rows, columns = ground.lattice.walkable.shape
    # Shrunk to each of these shares of its size, the body needs one column or one row fewer.
    by_width = {n / (2 * box.half_x) for n in range(1, min(span(box.half_x), columns + 1))}
    by_height = {n / (2 * box.half_y) for n in range(1, min(span(box.half_y), rows + 1))}
    shares = sorted(by_width | by_height)

    def shrunk(share: float) -> Box:
        return Box(max(box.half_x * share, SPECK), max(box.half_y * share, SPECK))

    def sticks(share: float) -> bool:
        small = shrunk(share)
        return not ground.surface(mover, small).destination(node_at(small, *start), goal)[1]

    passing = bisect.bisect(shares, False, key=sticks)
    if not passing:
        return None
    share = shares[passing - 1]
    larger = shrunk(shares[passing]) if passing < len(shares) else box
    place = _first_misfit(ground, mover, shrunk(share), larger, start, goal)
    too_tall = share not in by_width and size[0] != size[1]
    return Gap(ground.cell_under(place), round(share * size[too_tall], 6)), too_tall


def _first_misfit(
    ground: Ground, mover: Mover, small: Box, large: Box, start: Pair, goal: Pair
) -> Pair:
    """The first place on a small body's way to which a large one cannot follow."""
    passes = ground.surface(mover, small)
    first = node_at(small, *start)
    path = passes.grid.find_path(first, passes.destination(first, goal)[0])
    assert path is not None
    stuck = ground.surface(mover, large)
    regions, reached = (
        stuck.grid.regions,
        set(stuck.regions_reached(node_at(large, *start)).tolist()),
    )
    spare_x, spare_y = stuck.wide - passes.wide, stuck.high - passes.high
    for x, y in path.cells.tolist():
        around = regions[max(y - spare_y, 0) : y + 1, max(x - spare_x, 0) : x + 1]
        if reached.isdisjoint(around.flat):
            break
    return x + passes.wide / 2, y + passes.high / 2


def _pinches(lattice: Lattice, box: Box) -> tuple[Floats, Floats]:
    """Corners of walls, and for each the nearest place on a facing wall within the box's span."""
    free = np.pad(lattice.walkable, 1)
    found = []
    for flip in product((1, -1), repeat=2):
        flipped = np.ascontiguousarray(free[:: flip[1], :: flip[0]])
        corners = np.argwhere(
            ~flipped[:-1, :-1] & flipped[1:, :-1] & flipped[:-1, 1:] & flipped[1:, 1:]
        )[:, ::-1]
        corners = np.ascontiguousarray(corners + 1)
        gaps = _facing_walls(flipped, corners, span(box.half_x), span(box.half_y))
        ends = np.array([corners, corners + gaps], float)[:, gaps.any(axis=1)]
        # A gap along an edge is named by the cells that it lies beside.
        ends -= (ends[0] == ends[1]) / 2
        found.append(np.where(np.array(flip) < 0, free.shape[::-1] - ends, ends) - 1)
    near, far = np.concatenate(found, axis=1)
    return near, far


@allocating_kernel
def _facing_walls(free: NDArray[np.bool_], corners: Ints, wide: int, high: int) -> Ints:
    """The step from each bottom right corner to the nearest wall beyond it, or (0, 0)."""
    rows, columns = free.shape
    gaps = np.zeros_like(corners)
    for index in range(len(corners)):
        x, y = corners[index, 0], corners[index, 1]
        nearest = max(wide, high)
        for row in range(y - 1, rows):
            down = max(row - y, 0)
            if down >= min(high, nearest):
                break
            for column in range(x - (row >= y), min(x + min(wide, nearest), columns)):
                if not free[row, column]:
                    across = max(column - x, 0)
                    nearest = max(across, down)
                    gaps[index, 0], gaps[index, 1] = across, down
                    break
    return gaps
