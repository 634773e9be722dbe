"""The table for jump point search (JPS+), which skips the cells that have no turn worth making.

The table holds each cell's turns, and the length of each ray from it. Sweeps are walked during
the search, so that an edit only has three rows and three columns to repair. A sweep reads only a
byte of marks at each cell, as those stay in the processor's cache where the table does not.
"""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath.grid.accelerators.pruning import TurnMemo, find_turns, is_sweep, may_prune, new_memo
from gamepath.grid.topology.terrain import (
    LINKED,
    NEAR_BLOCKED,
    PLAIN,
    PLANAR,
    Terrain,
    is_even_ground,
    moves_at,
    word_at,
)

# A ray is the number of steps to the next jump point, or minus the number to a dead end.
_JUMP = np.dtype([("turns", "i8"), ("ray", "i2", 4)], align=True)
_STATUS = np.dtype([("is_filled", "?")])
_LONGEST_RAY = 0x7FFF
_DOWN = 2
_RAY_MARKS = 0x55

# A new table is filled in bands of whole rows: from the top down, and then from the bottom up for
# the rays that point down. A repair also follows the rays that lead into its box.
FIRST_PASS, SECOND_PASS, REPAIR = range(3)


class Jumps(NamedTuple):
    """The table, which is empty on a grid that has none. Edits repair even a half-filled one."""

    table: Array
    marks: Array
    memo: TurnMemo
    status: Any


def new_jumps(size: int) -> Jumps:
    """A table that is yet to be filled."""
    return Jumps(np.zeros(size, _JUMP), np.zeros(size, np.uint8), new_memo(), record(_STATUS))


@inline_kernel
def may_jump(terrain: Terrain, jumps: Jumps) -> bool:
    """Whether a search may go by the table."""
    return jumps.status.is_filled and may_prune(terrain)


@inline_kernel
def turns_at(table: Array, node: int, move: int) -> int:
    """The table's turns for a node that was entered by this move."""
    return table[np.uint32(node)].turns >> 8 * move & 0xFF  # type: ignore[no-any-return]


@inline_kernel
def moves_worth_making(
    terrain: Terrain, table: Array, node: int, entered_by: int, direction: int
) -> int:
    """The turns that a search in this direction can take. Ask the table only where it knows."""
    turns, facts = turns_at(table, node, entered_by), terrain.facts
    if direction != PLAIN and facts.one_way_cells | facts.links | facts.has_blocked:
        is_special = word_at(terrain, node) & (LINKED | NEAR_BLOCKED)
        turns = 0xFF if is_special else turns & ~(1 << (entered_by ^ 4))
        turns &= moves_at(terrain, node, direction)
    return turns


@inline_kernel
def ray_at(table: Array, node: int, move: int) -> int:
    """The ray from a node along a straight move."""
    return np.int64(table[np.uint32(node)].ray[np.uint8(move >> 1)])  # type: ignore[return-value]


@inline_kernel
def ray_mark(move: int) -> int:
    """The mark of a cell whose ray along this move ends at a jump point."""
    return 1 << (move & 6)


@inline_kernel
def sweep_mark(move: int) -> int:
    """The mark of a cell at which this sweep cannot just go on."""
    return 2 << (move & 6)


@inline_kernel
def must_turn(turns: int, move: int, fan: int) -> bool:
    """Whether a sweep has turns other than its two rays, which lie `fan` moves to either side."""
    return turns & ~(1 << (move - fan & 7) | 1 << move | 1 << (move + fan & 7)) != 0


@kernel(nogil=True)
def update_jumps(
    terrain: Terrain, jumps: Jumps, left: int, top: int, right: int, bottom: int, stage: int
) -> None:
    """Work out a box of cells, whose right and bottom are not included."""
    width, height = terrain.facts.width, terrain.facts.height
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    for y in range(top, top if stage == SECOND_PASS else bottom):
        for x in range(left, right):
            node = np.uint32(y * width + x)
            if terrain.walkable[node]:
                jumps.table[node].turns = turns = find_turns(terrain, jumps.memo, x, y)
                has_diagonals = terrain.tiling.has_diagonals
                marks = _sweep_marks(turns, 1) if has_diagonals else _sweep_marks(turns, 2)
                jumps.marks[node] = jumps.marks[node] & _RAY_MARKS | marks
    for move in range(0, 8, 2):
        is_due = stage == REPAIR or (stage == SECOND_PASS) == (move == _DOWN)
        if is_due and not is_sweep(terrain, move, PLANAR):
            _update_rays(terrain, jumps, move, left, top, right, bottom)
            if stage == REPAIR:
                _update_rays_into(terrain, jumps, move, left, top, right, bottom)


@inline_kernel
def _sweep_marks(all_turns: int, fan: int) -> int:
    marks = 0
    for move in range(fan, 8, 2 * fan):
        turns = all_turns >> 8 * move & 0xFF
        marks |= (must_turn(turns, move, fan) | (turns >> move & 1 == 0)) * sweep_mark(move)
    return marks


@inline_kernel
def _update_rays(
    terrain: Terrain, jumps: Jumps, move: int, left: int, top: int, right: int, bottom: int
) -> None:
    width, dx, dy = terrain.facts.width, terrain.tiling.dx[move], terrain.tiling.dy[move]
    offset, is_even = dy * width + dx, is_even_ground(terrain)
    # A ray follows from the one in the next cell, so go against the move.
    for row in range(bottom - top):
        y = bottom - 1 - row if dy > 0 else top + row
        for column in range(right - left):
            node = y * width + (right - 1 - column if dx > 0 else left + column)
            if terrain.walkable[np.uint32(node)]:
                can_move = moves_at(terrain, node, PLANAR) >> move & 1
                # On maps of scattered walls, a branch here would be guessed wrong half the time.
                ahead = node + can_move * offset
                beyond = ray_at(jumps.table, ahead, move)
                ray = _ray_into(terrain, jumps, ahead, move, beyond, can_move * offset, is_even)
                _set_ray(jumps, node, move, can_move * ray)


@inline_kernel
def _update_rays_into(
    terrain: Terrain, jumps: Jumps, move: int, left: int, top: int, right: int, bottom: int
) -> None:
    """Go back from the box along each line that leads into it, for as long as rays change."""
    width, dx, dy = terrain.facts.width, terrain.tiling.dx[move], terrain.tiling.dy[move]
    offset, is_even = dy * width + dx, is_even_ground(terrain)
    for line in range(bottom - top if dx else right - left):
        x = left + line if dy else (left if dx > 0 else right - 1)
        y = top + line if dx else (top if dy > 0 else bottom - 1)
        node = y * width + x
        ray = ray_at(jumps.table, node, move)
        while moves_at(terrain, node, PLANAR) >> (move ^ 4) & 1:
            ray = _ray_into(terrain, jumps, node, move, ray, offset, is_even)
            node -= offset
            if ray == ray_at(jumps.table, node, move):
                break
            _set_ray(jumps, node, move, ray)


@inline_kernel
def _ray_into(
    terrain: Terrain, jumps: Jumps, node: int, move: int, beyond: int, offset: int, is_even: bool
) -> int:
    """The ray whose first step enters a node, given the node's own."""
    turns = turns_at(jumps.table, node, move)
    goes_on = (turns == 1 << move) & (abs(beyond) != _LONGEST_RAY)
    if not is_even and goes_on:
        goes_on = terrain.cost[np.uint32(node)] == terrain.cost[np.uint32(node + offset)]
    longer = beyond + (1 if beyond > 0 else -1)
    return longer if goes_on else (1 if turns else -1)


@inline_kernel
def _set_ray(jumps: Jumps, node: int, move: int, ray: int) -> None:
    at, mark = np.uint32(node), ray_mark(move)
    jumps.table[at].ray[np.uint8(move >> 1)] = ray
    jumps.marks[at] = jumps.marks[at] & ~mark | (ray > 0) * mark
