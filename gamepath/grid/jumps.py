"""Jump points: a search skips the cells at which it has no turn worth making.

The length of each ray is in a table. Sweeps are walked during the search, so that an edit only
has three rows and three columns to repair.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath._jit import Array, compiled_methods, inline_kernel, kernel
from gamepath.grid.intrinsics import prefetch
from gamepath.grid.spaces import CellSpace
from gamepath.grid.terrain import Terrain, cell_of, first_move, is_free, mean_cost, moves_at
from gamepath.grid.turns import TurnMemo, find_turns, is_sweep, new_memo

# A ray is the number of steps to the next jump point, or minus the number to a dead end.
_JUMP = np.dtype([("turns", "i8"), ("ray", "i2", 4)], align=True)
_LONGEST_RAY = 0x7FFF
# The move for each sign of dx and dy, four bits each.
_MOVE_FOR_SIGNS = 0x123004765


class Jumps(NamedTuple):
    """The table, which is empty on a grid that has none."""

    table: Array
    memo: TurnMemo


def new_jumps(size: int) -> Jumps:
    """A table that is yet to be filled."""
    return Jumps(np.zeros(size, _JUMP), new_memo())


@kernel
def update_jumps(
    terrain: Terrain, jumps: Jumps, left: int, top: int, right: int, bottom: int
) -> None:
    """Work out a box of cells, right and bottom not included, and the rays that lead into it."""
    width, height, table = terrain.facts.width, terrain.facts.height, jumps.table
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, width), min(bottom, height)
    for y in range(top, bottom):
        for x in range(left, right):
            if terrain.walkable[y * width + x]:
                table[y * width + x].turns = find_turns(terrain, jumps.memo, x, y)
    for move in range(0, 8, 2):
        if not is_sweep(terrain, move):
            _update_rays(terrain, table, move, left, top, right, bottom)


@inline_kernel
def _update_rays(
    terrain: Terrain, table: Array, move: int, left: int, top: int, right: int, bottom: int
) -> None:
    width, dx, dy = terrain.facts.width, terrain.tiling.dx[move], terrain.tiling.dy[move]
    # A ray follows from the one in the next cell, so go against the move.
    for row in range(bottom - top):
        y = bottom - 1 - row if dy > 0 else top + row
        for column in range(right - left):
            x = right - 1 - column if dx > 0 else left + column
            if terrain.walkable[np.uint32(y * width + x)]:
                _update_ray(terrain, table, y * width + x, move)
    for line in range(bottom - top if dx else right - left):
        x = left + line if dy else (left - 1 if dx > 0 else right)
        y = top + line if dx else (top - 1 if dy > 0 else bottom)
        while is_free(terrain, x, y) and _update_ray(terrain, table, y * width + x, move):
            x, y = x - dx, y - dy


@inline_kernel
def _update_ray(terrain: Terrain, table: Array, node: int, move: int) -> bool:
    """Return whether the ray changed."""
    offset, ray = terrain.facts.offset[move], 0
    if moves_at(terrain, node) >> move & 1:
        ahead = node + offset
        turns, beyond = turns_at(table, ahead, move), _ray(table, ahead, move)
        if turns == 0:
            ray = -1
        elif (
            turns != 1 << move
            or abs(beyond) == _LONGEST_RAY
            or _cost_changes(terrain, ahead, offset)
        ):
            ray = 1
        else:
            ray = beyond + 1 if beyond > 0 else beyond - 1
    changed = _ray(table, node, move) != ray
    table[np.uint32(node)].ray[np.uint8(move >> 1)] = ray
    return changed


@inline_kernel
def _cost_changes(terrain: Terrain, node: int, offset: int) -> bool:
    is_uneven = terrain.facts.lowest_cost != terrain.facts.highest_cost
    return is_uneven and terrain.cost[node] != terrain.cost[node + offset]  # type: ignore[no-any-return]


@inline_kernel
def turns_at(table: Array, node: int, move: int) -> int:
    """The moves worth making from a node that was entered by this one."""
    return table[np.uint32(node)].turns >> 8 * move & 0xFF  # type: ignore[no-any-return]


@inline_kernel
def _ray(table: Array, node: int, move: int) -> int:
    return np.int64(table[np.uint32(node)].ray[np.uint8(move >> 1)])  # type: ignore[return-value]


@compiled_methods
class JumpSpace(NamedTuple):
    """Only jump points are nodes. Each edge is a straight run of equal moves."""

    cells: CellSpace
    table: Array
    nodes: Array
    goal: Any

    def is_goal(self, node: int) -> bool:
        return self.cells.is_goal(node)

    def edges(self, node: int) -> Iterator[tuple[int, float]]:
        count = _list_jumps(self, node)
        return zip(self.cells.neighbors[:count], self.cells.steps[:count])  # noqa: B905

    def estimate(self, node: int, goal: Any) -> float:
        return self.cells.estimate(node, goal)


@inline_kernel
def _list_jumps(space: JumpSpace, node: int) -> int:
    terrain, parent = space.cells.terrain, space.nodes[np.uint32(node)].parent
    (x, y), (from_x, from_y) = cell_of(terrain, node), cell_of(terrain, parent)
    signs = 4 + 3 * (int(y > from_y) - int(y < from_y)) + int(x > from_x) - int(x < from_x)
    entered_by = _MOVE_FOR_SIGNS >> 4 * signs & 7
    moves = moves_at(terrain, node) if parent == node else turns_at(space.table, node, entered_by)
    count, to_x, to_y = 0, space.goal.x - x, space.goal.y - y
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        if is_sweep(terrain, move):
            steps, ground = _sweep(terrain, space.table, node, move, to_x, to_y)
        else:
            steps, ground = _shoot(terrain, space.table, node, move, to_x, to_y)
        space.cells.neighbors[count] = end = node + steps * terrain.facts.offset[move]
        prefetch(space.nodes, end)
        prefetch(space.table, end)
        prefetch(space.cells.landmarks.table, end)
        space.cells.steps[count] = ground * terrain.tiling.ticks[move]
        count += steps > 0
    return count


@inline_kernel
def _shoot(
    terrain: Terrain, table: Array, node: int, move: int, to_x: int, to_y: int
) -> tuple[int, float]:
    """The steps along a ray to a jump point or the goal (0 if none), and their summed costs."""
    dx, dy, ray = terrain.tiling.dx[move], terrain.tiling.dy[move], _ray(table, node, move)
    to_goal = dx * to_x + dy * to_y
    steps = to_goal if dx * to_y == dy * to_x and 0 < to_goal <= abs(ray) else max(ray, 0)
    end = node + steps * terrain.facts.offset[move]
    return steps, mean_cost(terrain, node, end) + (steps - 1) * mean_cost(terrain, end, end)


@inline_kernel
def _sweep(
    terrain: Terrain, table: Array, node: int, move: int, to_x: int, to_y: int
) -> tuple[int, float]:
    """As `_shoot`, but it also stops where a ray to either side may find something."""
    dx, dy, offset = terrain.tiling.dx[move], terrain.tiling.dy[move], terrain.facts.offset[move]
    level_with_goal = min(dx * to_x, dy * to_y) if dx else dy * to_y
    fan = 1 if dx else 2
    left, right = (move - fan) & 7, (move + fan) & 7
    unusual = ~(1 << left | 1 << move | 1 << right)
    steps, ground = 0, 0.0
    while True:
        ground += mean_cost(terrain, node, node + offset)
        node, steps = node + offset, steps + 1
        turns = turns_at(table, node, move)
        sees_jump = max(_ray(table, node, left), _ray(table, node, right)) > 0
        if sees_jump | (turns & unusual != 0) | (steps == level_with_goal):
            return steps, ground
        if not turns >> move & 1:
            return 0, 0.0
