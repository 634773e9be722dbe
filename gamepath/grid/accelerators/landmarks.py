"""The ALT heuristic: A*, landmarks and the triangle inequality.

Two cells are at least as far apart as their distances to any third cell differ.

Each cell keeps its distance to up to 16 landmarks, one to a lane, as integers in one cache line.
An edit that shortens a way adds to the lane's slack; estimates subtract it, and stay admissible.
Distances are PLANAR, so they hold in both directions and know nothing of links.
"""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath._compile.intrinsics import LANES, prefetch, widest_gap
from gamepath.grid.topology.terrain import (
    PLANAR,
    Terrain,
    first_move,
    move_between,
    moves_at,
    step_cost,
)

FAR = 1 << 30
"""The slack of a lane that is off."""
# Entries stop here and so does the slack of a lane that is on, which then covers any gap.
_LARGEST = FAR - 1
_MAX_ENTRIES = 1 << 26
# On a grid with fewer cells, half the lanes do as well.
_SMALL = 1 << 13
# What floating point may lose of a distance that is a whole number of units.
_ROUNDING = 1e-4
_ROWS_AHEAD = 48
_GAUGE = np.dtype(
    [("per_tick", "f8"), ("ticks", "f8"), ("inexact", "i4", LANES)]
    + [(scratch, "i4", LANES) for scratch in ("lowest", "highest")]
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
def _units(ticks: float, per_tick: float) -> int:
    return int(min(ticks * per_tick + _ROUNDING, _LARGEST))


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
            table[np.uint32(node), np.uint32(lane)] = units = _units(distance, per_tick)
            is_inexact |= (units < _LARGEST) & (distance * per_tick - units > _ROUNDING)
    landmarks.gauge.inexact[lane] |= is_inexact


@inline_kernel
def _step_units(terrain: Terrain, landmarks: Landmarks, node: int, move: int) -> int:
    other = node + terrain.facts.offset[move]
    ticks = terrain.tiling.ticks[move] * step_cost(terrain, node, other, PLANAR)
    return _units(ticks, landmarks.gauge.per_tick)


@inline_kernel
def _loosen(landmarks: Landmarks, lane: int, shortcut: int) -> bool:
    """Allow for a way that beats the lane by this much. Each rounded entry may hide one more."""
    slack = landmarks.slack[lane] + max(shortcut, 0) + landmarks.gauge.inexact[lane]
    landmarks.slack[lane] = min(slack, max(_LARGEST, landmarks.slack[lane]))
    return shortcut > 1


@kernel
def allow_for_easing(terrain: Terrain, landmarks: Landmarks, node: int, opened: bool) -> bool:
    """Keep estimates admissible after a cell opened or got cheaper. Return whether they suffer."""
    table, offset, suffers = landmarks.table, terrain.facts.offset, False
    lanes, lowest, highest = len(landmarks.slack), landmarks.gauge.lowest, landmarks.gauge.highest
    for lane in range(LANES):
        lowest[lane], highest[lane] = 0, _LARGEST
    moves = moves_at(terrain, node, PLANAR)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        there = table[np.uint32(node + offset[move])]
        step: Any = np.int32(_step_units(terrain, landmarks, node, move))
        for lane in range(lanes):
            lowest[lane] = max(lowest[lane], np.int32(there[lane] - step))
            highest[lane] = min(highest[lane], np.int32(there[lane] + step))
    here = table[np.uint32(node)]
    for lane in range(lanes):
        here[lane] = min(max(here[lane], lowest[lane]), highest[lane])
        suffers |= _loosen(landmarks, lane, lowest[lane] - highest[lane])
    # The cell may also have let diagonal steps pass its corners.
    moves = moves_at(terrain, node, PLANAR) if opened and terrain.tiling.has_diagonals else 0
    for side in range(0, 16, 2):
        next_side = side & 8 | (side + 2) & 7
        if moves >> side & moves >> next_side & 1:
            a, b = node + offset[side], node + offset[next_side]
            move = move_between(terrain, a, b, PLANAR)
            if move >= 0:
                step = _step_units(terrain, landmarks, a, move)
                for lane in range(len(landmarks.slack)):
                    suffers |= _loosen(landmarks, lane, abs(table[a, lane] - table[b, lane]) - step)
    return suffers
