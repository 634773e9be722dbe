"""Keeping the landmarks' estimates admissible when a cell opens or gets cheaper.

They are admissible while no two neighbours' entries differ by more than the step between them. An
edit may break that. Most shortcuts matter to only a few cells behind them, whose entries are put
right. One that matters to many is added to the lane's slack instead.
"""

from typing import Any

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.intrinsics import LANES
from gamepath.grid.accelerators.landmarks import LARGEST, Landmarks, to_units
from gamepath.grid.topology.terrain import (
    PLANAR,
    Terrain,
    first_move,
    move_between,
    moves_at,
    step_cost,
)
from gamepath.grid.topology.tiling import STRAIGHT_TICKS

# How many entries one call of `edit` may try to put right, over all its cells and lanes.
ALLOWANCE = 1 << 14
# Slack, in steps: what slows queries if all lanes have it, and what makes a lane all but useless.
_LOOSE, _HOPELESS = 2, 16
# Rounding hides less than two units on each of the two steps that a path takes at a changed cell.
_HIDDEN_BY_ROUNDING = 4


@kernel
def allow_for_easing(terrain: Terrain, landmarks: Landmarks, node: int, opened: bool) -> bool:
    """Take up an edit of one cell. Return whether the estimates suffer."""
    gauge, slack, suffers = landmarks.gauge, landmarks.slack, False
    _fit_between_neighbours(terrain, landmarks, node)
    if opened and terrain.tiling.has_diagonals:
        _add_steps_past_corners(terrain, landmarks, node)
    hopeless = _HOPELESS * _cheapest_step(terrain, landmarks)
    for lane in range(len(slack)):
        shortcut, changed = gauge.shortcut[lane], 2
        if shortcut > gauge.inexact[lane] and slack[lane] < hopeless:
            for sign in range(1, -2, -2):
                count = _put_right(terrain, landmarks, node, lane, sign)
                if count:
                    shortcut, changed = 0, count + 2
                    break
        added = shortcut + _HIDDEN_BY_ROUNDING * changed * gauge.inexact[lane]
        slack[lane] = min(slack[lane] + added, max(LARGEST, slack[lane]))
        suffers |= shortcut > gauge.inexact[lane]
    return suffers


def are_loose(terrain: Terrain, landmarks: Landmarks) -> bool:
    """Whether edits have cost the lanes so much that they should soon be measured again."""
    steps = landmarks.slack / _cheapest_step(terrain, landmarks)
    return bool(np.minimum(steps, _HOPELESS).mean() > _LOOSE)


@inline_kernel
def _cheapest_step(terrain: Terrain, landmarks: Landmarks) -> float:
    return STRAIGHT_TICKS * terrain.facts.lowest_cost * landmarks.gauge.per_tick  # type: ignore[no-any-return]


@inline_kernel
def _step_units(terrain: Terrain, landmarks: Landmarks, node: int, move: int) -> int:
    other = node + terrain.facts.offset[move]
    ticks = terrain.tiling.ticks[move] * step_cost(terrain, node, other, PLANAR)
    return to_units(ticks, landmarks.gauge.per_tick)


@inline_kernel
def _fit_between_neighbours(terrain: Terrain, landmarks: Landmarks, node: int) -> None:
    """Set the cell's entries, and each lane's `shortcut`: by how much a way through it beats it."""
    table, gauge, lanes = landmarks.table, landmarks.gauge, len(landmarks.slack)
    lowest, highest = gauge.lowest, gauge.highest
    for lane in range(LANES):
        lowest[lane], highest[lane] = 0, LARGEST
    moves = moves_at(terrain, node, PLANAR)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        there = table[np.uint32(node + terrain.facts.offset[move])]
        step: Any = np.int32(_step_units(terrain, landmarks, node, move))
        for lane in range(lanes):
            lowest[lane] = max(lowest[lane], np.int32(there[lane] - step))
            highest[lane] = min(highest[lane], np.int32(there[lane] + step))
    here = table[np.uint32(node)]
    for lane in range(lanes):
        here[lane] = min(max(here[lane], lowest[lane]), highest[lane])
        gauge.shortcut[lane] = max(lowest[lane] - highest[lane], 0)


@inline_kernel
def _add_steps_past_corners(terrain: Terrain, landmarks: Landmarks, node: int) -> None:
    """A cell that opens may also allow diagonal steps between its neighbours."""
    table, offset, moves = landmarks.table, terrain.facts.offset, moves_at(terrain, node, PLANAR)
    for side in range(0, 16, 2):
        next_side = side & 8 | (side + 2) & 7
        if moves >> side & moves >> next_side & 1:
            a, b = node + offset[side], node + offset[next_side]
            move = move_between(terrain, a, b, PLANAR)
            if move >= 0:
                step = _step_units(terrain, landmarks, a, move)
                for lane in range(len(landmarks.slack)):
                    gap = abs(table[a, lane] - table[b, lane])
                    landmarks.gauge.shortcut[lane] += max(gap - step, 0)


@inline_kernel
def _put_right(terrain: Terrain, landmarks: Landmarks, node: int, lane: int, sign: int) -> int:
    """Lower the entries behind a shortcut, or with a sign of -1 raise those in front of it.

    Return how many were looked at. If they are too many, put all back and return 0.
    """
    gauge, entries, offset = landmarks.gauge, landmarks.table[:, lane], terrain.facts.offset
    log, most = gauge.log, min(len(gauge.log), gauge.allowance) - 8
    log[0, 0], log[0, 1] = node, entries[node]
    done, count = 0, 1
    while done < count <= most:
        here = log[done, 0]
        moves, start = moves_at(terrain, here, PLANAR), sign * entries[np.uint32(here)]
        while moves:
            move = first_move(moves)
            moves &= moves - 1
            there = np.uint32(here + offset[move])
            limit = start + _step_units(terrain, landmarks, here, move) + gauge.inexact[lane]
            # The edited cell's neighbours have new steps too, so all of them get a turn.
            if sign * entries[there] > limit or not done:
                log[count, 0], log[count, 1] = there, entries[there]
                entries[there] = sign * min(sign * entries[there], limit)
                count += 1
        done += 1
    gauge.allowance -= count
    if done == count:
        return count
    for k in range(count - 1, 0, -1):
        entries[np.uint32(log[k, 0])] = log[k, 1]
    return 0
