"""Lines of sight on the lattice."""

import math

import numpy as np

from gamepath._compile import allocating_kernel, inline_kernel, kernel
from gamepath.level.layout import Floats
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
