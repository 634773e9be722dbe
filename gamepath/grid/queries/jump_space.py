"""A grid as jump point search sees it: only the cells where a path may turn are nodes."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, compiled_methods, inline_kernel
from gamepath._compile.intrinsics import prefetch
from gamepath.grid.accelerators.jump_points import (
    Jumps,
    moves_worth_making,
    must_turn,
    ray_at,
    ray_mark,
    sweep_mark,
    turns_at,
)
from gamepath.grid.accelerators.pruning import is_sweep
from gamepath.grid.queries.cell_space import CellSpace, add_links
from gamepath.grid.queries.estimates import plain_estimate
from gamepath.grid.topology.terrain import (
    NEAR_BLOCKED,
    PLAIN,
    Terrain,
    cell_of,
    first_move,
    has_blocked,
    moves_at,
    step_cost,
    word_at,
)

# The move for each sign of dx and dy, four bits each.
_MOVE_FOR_SIGNS = 0x123004765
_LONGEST_CHECK = 32


@compiled_methods
class JumpSpace(NamedTuple):
    """Each edge is a straight run of equal moves, or a link.

    The table does not know of cells that are blocked for one query. While there are any, its
    turns still hold away from them, but rays are checked cell by cell, and sweeps take one step.
    """

    cells: CellSpace
    jumps: Jumps
    nodes: Array
    goal: Any
    direction: int

    def is_goal(self, node: int) -> bool:
        return self.cells.is_goal(node)

    def edges(self, node: int) -> Iterator[tuple[int, float]]:
        count = _list_jumps(self, node)
        return zip(self.cells.neighbors[:count], self.cells.steps[:count])  # noqa: B905

    def estimate(self, node: int, goal: Any) -> float:
        if self.direction == PLAIN:
            return plain_estimate(self.cells.estimator, node)
        return self.cells.estimate(node, goal)


@inline_kernel
def _list_jumps(space: JumpSpace, node: int) -> int:
    terrain, table, direction = space.cells.terrain, space.jumps.table, space.direction
    parent = space.nodes[np.uint32(node)].parent
    (x, y), (from_x, from_y) = cell_of(terrain, node), cell_of(terrain, parent)
    signs = 4 + 3 * (int(y > from_y) - int(y < from_y)) + int(x > from_x) - int(x < from_x)
    if parent == node:
        moves = moves_at(terrain, node, direction)
    else:
        moves = moves_worth_making(
            terrain, table, node, _MOVE_FOR_SIGNS >> 4 * signs & 7, direction
        )
    count, to_x, to_y = 0, space.goal.x - x, space.goal.y - y
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        offset = terrain.facts.offset[move]
        if not is_sweep(terrain, move, direction):
            steps, ground = _shoot(terrain, table, node, move, to_x, to_y, direction)
        elif has_blocked(terrain, direction):
            steps, ground = 1, step_cost(terrain, node, node + offset, direction)
        else:
            steps, ground = _sweep(terrain, space.jumps, node, move, to_x, to_y, direction)
        space.cells.neighbors[count] = end = node + steps * offset
        prefetch(space.nodes, end)
        prefetch(table, end)
        prefetch(space.cells.estimator.landmarks.table, end)
        space.cells.steps[count] = ground * terrain.tiling.ticks[move]
        count += steps > 0
    return count if direction == PLAIN else add_links(space.cells, node, count)


@inline_kernel
def _shoot(
    terrain: Terrain, table: Array, node: int, move: int, to_x: int, to_y: int, direction: int
) -> tuple[int, float]:
    """The steps along a ray to a jump point or the goal (0 if none), and their summed costs."""
    dx, dy, ray = terrain.tiling.dx[move], terrain.tiling.dy[move], ray_at(table, node, move)
    to_goal = dx * to_x + dy * to_y
    steps = to_goal if dx * to_y == dy * to_x and 0 < to_goal <= abs(ray) else max(ray, 0)
    offset = terrain.facts.offset[move]
    if has_blocked(terrain, direction):
        for k in range(1, (steps if steps else -ray) + 1):
            if k == _LONGEST_CHECK or word_at(terrain, node + k * offset) & NEAR_BLOCKED:
                steps = k
                break
    end = node + steps * offset
    # All of a ray's cells but the first cost the same.
    first, later = step_cost(terrain, node, end, direction), step_cost(terrain, end, end, direction)
    return steps, first + (steps - 1) * later


@inline_kernel
def _sweep(
    terrain: Terrain, jumps: Jumps, node: int, move: int, to_x: int, to_y: int, direction: int
) -> tuple[int, float]:
    """As `_shoot`, but it also stops where a ray to either side may find something."""
    dx, dy, offset = terrain.tiling.dx[move], terrain.tiling.dy[move], terrain.facts.offset[move]
    level_with_goal = min(dx * to_x, dy * to_y) if dx else dy * to_y
    fan = 1 if dx else 2
    rays = ray_mark(move - fan) | ray_mark(move + fan)
    steps, ground = 0, 0.0
    while True:
        ground += step_cost(terrain, node, node + offset, direction)
        node, steps = node + offset, steps + 1
        marks = jumps.marks[np.uint32(node)]
        if (marks & rays != 0) | (steps == level_with_goal):
            return steps, ground
        if marks & sweep_mark(move):
            return steps * must_turn(turns_at(jumps.table, node, move), move, fan), ground
