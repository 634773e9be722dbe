"""Lines of sight on the lattice."""

import math

import numpy as np

from gamepath._compile import allocating_kernel, inline_kernel, kernel
from gamepath.level.layout import Floats, Ints
from gamepath.level.walking.collision import is_clear
from gamepath.level.walking.lattice import (
    SPECK,
    Box,
    Lattice,
    Pair,
    off_the_edge,
    place_of,
    step_of,
)

type Patch = tuple[int, int, int, int]

NOWHERE: Patch = 0, 0, 0, 0


@kernel
def sees(sight: Lattice, eye: Pair, target: Pair, eye_own: Patch, target_own: Patch) -> bool:
    """Whether the line between two places is on the map and crosses nothing opaque.

    A thing that blocks does not hide itself, so each end comes with the squares that are its own.
    """
    (x0, y0), (x1, y1) = off_the_edge(sight, eye), off_the_edge(sight, target)
    dx, dy = x1 - x0, y1 - y0
    ahead, behind = (
        _share_within(eye_own, x0, y0, dx, dy),
        _share_within(target_own, x1, y1, -dx, -dy),
    )
    if ahead + behind >= 1:
        return True
    x0, y0, x1, y1 = x0 + dx * ahead, y0 + dy * ahead, x1 - dx * behind, y1 - dy * behind
    return is_clear(sight, Box(SPECK, SPECK), x0, y0, x1, y1)


@inline_kernel
def is_surely_hidden(
    sight: Lattice, eye: Pair, target: Pair, target_own: Patch, walls: Ints
) -> bool:
    """A quick test before `sees`, which samples the line once a square from the target outwards.

    `walls` remembers how many squares away the last wall was on each of the target's four sides.
    That sample is tried first, as one wall hides a target from many.
    """
    (rows, columns), (left, top, right, bottom) = sight.walkable.shape, target_own
    (x0, y0), dx, dy = target, eye[0] - target[0], eye[1] - target[1]
    squares, side = max(abs(dx), abs(dy)), 2 * (dx > dy) + (dx > -dy)
    is_on_map = max(x0, eye[0]) < columns and max(y0, eye[1]) < rows and min(*eye, *target) >= 0
    dx, dy = dx * (1 / squares), dy * (1 / squares)
    for turn in range(int(squares) * is_on_map):
        away = turn or min(walls[side], int(squares) - 1)
        x, y = x0 + dx * away, y0 + dy * away
        column, row = np.uint32(x), np.uint32(y)
        if not sight.walkable[row, column]:
            is_well_inside = max(abs(x - column - 0.5), abs(y - row - 0.5)) < 0.499
            if is_well_inside and not (left <= column < right and top <= row < bottom):
                walls[side] = away
                return True
    return False


@allocating_kernel
def sight_reaches(sight: Lattice, eyes: Floats, rays: Floats) -> Floats:
    """For (n, 2) points and steps in pixels, the share of each step that nothing opaque stops."""
    (rows, columns), shares = sight.walkable.shape, np.empty(len(rays))
    for ray in range(len(rays)):
        x, y = place_of(sight, eyes[ray, 0], eyes[ray, 1])
        dx, dy = step_of(sight, rays[ray, 0], rays[ray, 1])
        column, row, share = math.floor(x), math.floor(y), 0.0
        while share < 1 and 0 <= column < columns and 0 <= row < rows:
            if not sight.walkable[row, column]:
                break
            across = (column + (dx > 0) - x) / dx if dx else math.inf
            down = (row + (dy > 0) - y) / dy if dy else math.inf
            share = min(across, down, 1.0)
            if across <= down:
                column += 1 if dx > 0 else -1
            else:
                row += 1 if dy > 0 else -1
        shares[ray] = share
    return shares


@inline_kernel
def _share_within(patch: Patch, x: float, y: float, dx: float, dy: float) -> float:
    """The share of a step from inside a patch that it takes to get clear of it."""
    left, top, right, bottom = patch
    margin, share = 2 * SPECK, 1.0
    if left == right or not (left <= x <= right and top <= y <= bottom):
        return 0.0
    if dx:
        share = min(share, ((right + margin if dx > 0 else left - margin) - x) / dx)
    if dy:
        share = min(share, ((bottom + margin if dy > 0 else top - margin) - y) / dy)
    return share
