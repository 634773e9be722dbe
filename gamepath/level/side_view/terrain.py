"""The lattice as rows of bits, so that a box is tested against 64 squares at once."""

import math
from typing import NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel
from gamepath.level.side_view.physique import Body

# The planes of bits. The first four can stop a flight.
SOLID = 0
AVOIDED = 1
NO_RISING = 2  # One way, downwards.
TURNSTILE = 3  # One way, sideways. It is only walked through.
RIGHTWARD = 4  # A turnstile that is passed to the right.
LADDER = 5
FLOOR = 6  # The square's top edge can be stood on.
BARBED = 7  # Solid and avoided: spikes that are stood on.
CHANGE = 8  # Something starts or ends at the square's top edge.
PLANES = 9

# Sets of planes that stop a flight.
WALLS = 1 << SOLID
BARRIERS = WALLS | 1 << NO_RISING | 1 << TURNSTILE
BARRIERS_AND_HAZARDS = BARRIERS | 1 << AVOIDED

# Heights that differ by less than this are the same but for rounding.
LEVEL = 1e-8

_ALL = np.uint64(2**64 - 1)


class Terrain(NamedTuple):
    """What one kind of body meets. Above the map is open sky, and below it nothing to stand on."""

    bits: Array  # [plane, row, word], with one row more than the map, for its bottom edge.
    cost: Array  # Each square's slowness and danger. It is empty while all are alike.
    flat_cost: float
    rows: int
    columns: int


@inline_kernel
def any_in(terrain: Terrain, plane: int, top: int, bottom: int, left: int, right: int) -> bool:
    """Whether a plane has a bit in a block of squares. All four bounds are included."""
    left, right = max(left, 0), min(right, terrain.columns - 1)
    for word in range(left >> 6, (right >> 6) + 1):
        wanted = bits_between(word, left, right)
        for row in range(max(top, 0), min(bottom, terrain.rows) + 1):
            if terrain.bits[plane, row, word] & wanted:
                return True
    return False


@inline_kernel
def bits_between(word: int, left: int, right: int) -> np.uint64:
    """The bits of a word that stand for the columns from `left` to `right`."""
    from_left = _ALL << np.uint64(max(left - 64 * word, 0))
    return from_left & (_ALL >> np.uint64(max(64 * word + 63 - right, 0)))


@inline_kernel
def covered(body: Body, x: float, y: float) -> tuple[int, int, int, int]:
    """Top, bottom, left and right of the squares that a body overlaps."""
    half = body.half_width - 1e-10
    return (
        math.floor(y - body.height + LEVEL),
        math.floor(y - LEVEL),
        math.floor(x - half),
        math.floor(x + half),
    )


@inline_kernel
def overlaps(terrain: Terrain, body: Body, plane: int, x: float, y: float) -> bool:
    top, bottom, left, right = covered(body, x, y)
    return any_in(terrain, plane, top, bottom, left, right)


@inline_kernel
def is_free(terrain: Terrain, body: Body, x: float, y: float) -> bool:
    """Whether a body is between the sides of the map, and in no wall."""
    top, bottom, left, right = covered(body, x, y)
    within = left >= 0 and right < terrain.columns
    return within and not any_in(terrain, SOLID, top, bottom, left, right)


@inline_kernel
def slowness_at(terrain: Terrain, x: float, y: float) -> float:
    """The cost of the square that a body's feet are in."""
    if terrain.cost.size == 0:
        return terrain.flat_cost
    row = min(max(math.floor(y - LEVEL), 0), terrain.rows - 1)
    return float(terrain.cost[row, min(int(x), terrain.columns - 1), 0])


@inline_kernel
def danger_at(terrain: Terrain, body: Body, x: float, y: float) -> float:
    """The worst `avoid` factor of the squares that a body overlaps or stands on."""
    if terrain.cost.size == 0:
        return 1.0
    top, bottom, left, right = covered(body, x, y)
    if any_in(terrain, BARBED, bottom + 1, math.floor(y + LEVEL), left, right):
        bottom += 1
    worst = 0.0
    for row in range(max(top, 0), min(bottom + 1, terrain.rows)):
        for column in range(max(left, 0), min(right + 1, terrain.columns)):
            worst = max(worst, terrain.cost[row, column, 1])
    return worst if worst > 0 else 1.0
