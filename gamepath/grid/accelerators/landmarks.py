"""The ALT heuristic: A*, landmarks and the triangle inequality.

Two cells are at least as far apart as their distances to any third cell differ.

Each cell keeps its distance to up to 16 landmarks, one to a lane, as integers in one cache line.
Estimates subtract a lane's slack, which allows for shortcuts that its distances do not know of.
Distances are PLANAR, so they hold in both directions and know nothing of links.
"""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, record
from gamepath._compile.intrinsics import LANES, prefetch, widest_gap

FAR = 1 << 30
"""The slack of a lane that is off."""
# Entries stop here and so does the slack of a lane that is on, which then covers any gap.
LARGEST = FAR - 1
_MAX_ENTRIES = 1 << 26
# On a grid with fewer cells, half the lanes do as well.
_SMALL = 1 << 13
# What floating point may lose of a distance that is a whole number of units.
_ROUNDING = 1e-4
_ROWS_AHEAD = 48
_GAUGE = np.dtype(
    [("per_tick", "f8"), ("ticks", "f8"), ("inexact", "i4", LANES)]
    # The rest is room for repairs.
    + [(name, "i4", LANES) for name in ("lowest", "highest")]
    + [("shortcut", "i8", LANES), ("allowance", "i8"), ("log", "i4", (4096, 2))]
)


class Landmarks(NamedTuple):
    """The table, which is empty on a grid that has none. The gauge says what its unit is."""

    table: Array
    slack: Array
    gauge: Any


def lanes_for(size: int) -> int:
    """How many landmarks a grid of this many cells gets."""
    return min(LANES // 2 if size < _SMALL else LANES, _MAX_ENTRIES >> (size - 1).bit_length())


def new_landmarks(size: int) -> Landmarks:
    """A table with every lane off."""
    # `widest_gap` reads past the end of a shorter row, where the slack is FAR.
    lanes, slack = lanes_for(size), np.full(LANES, FAR, np.int32)
    memory = np.zeros(size * lanes + 2 * LANES, np.int32)
    aligned = memory[-memory.ctypes.data % 64 // 4 :][: size * lanes]
    return Landmarks(aligned.reshape(size, lanes), slack[:lanes], record(_GAUGE))


@inline_kernel
def has_lanes(landmarks: Landmarks) -> bool:
    """Whether any lane is on."""
    least = FAR
    for slack in landmarks.slack:
        least = min(least, slack)
    return least < FAR


@inline_kernel
def lower_bound(landmarks: Landmarks, node: int, goal: int) -> float:
    """No path between the two costs fewer ticks."""
    table = landmarks.table
    gap = widest_gap(table[np.uint32(node)], table[np.uint32(goal)], landmarks.slack)
    return gap * landmarks.gauge.ticks  # type: ignore[no-any-return]


@inline_kernel
def to_units(ticks: float, per_tick: float) -> int:
    return int(min(ticks * per_tick + _ROUNDING, LARGEST))


@inline_kernel
def store(
    landmarks: Landmarks, lane: int, ticks: Array, labels: Array, first: int, last: int
) -> None:
    """Set the distances to a landmark of the walkable cells from `first` up to `last`."""
    table, per_tick, is_inexact = landmarks.table, landmarks.gauge.per_tick, False
    for node in range(first, last):
        if labels[np.uint32(node)]:
            prefetch(table, node + _ROWS_AHEAD)
            distance = ticks[np.uint32(node)]
            table[np.uint32(node), np.uint32(lane)] = units = to_units(distance, per_tick)
            is_inexact |= (units < LARGEST) & (distance * per_tick - units > _ROUNDING)
    landmarks.gauge.inexact[lane] |= is_inexact
