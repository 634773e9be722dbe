"""Reading the path that a search found, and pricing a path."""

from typing import Any

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.queries.cell_space import CellSpace
from gamepath.grid.topology.links import arcs_from
from gamepath.grid.topology.terrain import (
    FORWARD,
    LINKED,
    Terrain,
    cell_of,
    is_even_ground,
    is_open,
    move_between,
    moves_at,
    step_cost,
    word_at,
)
from gamepath.grid.topology.tiling import SQUARE, STRAIGHT_TICKS

_BATCH = 8
_ROUNDING = 1 - 1e-12


@inline_kernel
def trace(space: CellSpace, nodes: Array, trail: Array, crossings: Array) -> tuple[int, float, int]:
    """Write the way that a search found to its goal into the end of the trail.

    Return its first row, which is negative if the trail is too short; its cost; and how many links
    it crosses. For each, last first, `crossings` gets the row before it and the link's number.
    """
    terrain, direction, node = space.terrain, space.goal.direction, space.goal.node
    row, cost, crossed, x, y = len(trail) - 1, 0.0, 0, space.goal.x, space.goal.y
    while nodes[np.uint32(node)].parent != node:
        parent: Any = np.int64(nodes[np.uint32(node)].parent)
        from_x, from_y = cell_of(terrain, parent)
        link, link_cost = _link_taken(space, nodes, parent, node)
        if link >= 0:
            steps, dx, dy = 1, 0, 0
            crossings[crossed, 0], crossings[crossed, 1] = row - 1, link
            cost, crossed = cost + link_cost, crossed + 1
        else:
            steps, dx, dy, length = _run(terrain, parent, node, x - from_x, y - from_y, direction)
            cost += length * _ground(terrain, node, dy * terrain.facts.width + dx, steps, direction)
        if row < steps + _BATCH:
            return -1, 0.0, 0
        # Most runs fit one batch, which spares a branch. The next run overwrites the excess.
        for batch in range(0, steps, _BATCH):
            for k in range(_BATCH):
                cell = trail[np.uint32(row - batch - k)]
                cell[0], cell[1] = x - (batch + k) * dx, y - (batch + k) * dy
        row, node, x, y = row - steps, parent, from_x, from_y
    trail[row, 0], trail[row, 1] = x, y
    return row, cost, crossed


@inline_kernel
def _link_taken(space: CellSpace, nodes: Array, parent: int, node: int) -> tuple[int, float]:
    """The number and cost of a link from parent to node, or -1 if the search did better on foot."""
    if space.goal.heeds_links and word_at(space.terrain, parent) & LINKED:
        arcs = space.arcs[space.goal.direction - FORWARD]
        for k in range(*arcs_from(arcs, parent)):
            by_link = nodes[parent].cost + STRAIGHT_TICKS * arcs[k].cost
            if arcs[k].head == node and by_link * _ROUNDING <= nodes[node].cost:
                return arcs[k].link, arcs[k].cost
    return -1, 0.0


@inline_kernel
def _run(
    terrain: Terrain, parent: int, node: int, dx: int, dy: int, direction: int
) -> tuple[int, int, int, float]:
    """How many equal steps lead from a parent to its node, and the dx, dy and length of one."""
    if terrain.tiling.kind != SQUARE:
        return 1, dx, dy, terrain.tiling.length[move_between(terrain, parent, node, direction)]
    length = terrain.tiling.length[1] if dx * dy else 1.0
    return max(abs(dx), abs(dy)), min(max(dx, -1), 1), min(max(dy, -1), 1), length


@inline_kernel
def _ground(terrain: Terrain, node: int, offset: int, steps: int, direction: int) -> float:
    """The summed costs, for each unit of length, of the steps that end at a node."""
    total: float = steps * terrain.facts.lowest_cost
    if not is_even_ground(terrain):
        total = 0.0
        for k in range(steps):
            total += step_cost(terrain, node - (k + 1) * offset, node - k * offset, direction)
    return total


@kernel
def price(box: Handle, cells: Array) -> float:
    """What walking these cells, with no links, costs now: inf if a step is not legal."""
    terrain, cost, move = box.contents.terrain, 0.0, 0
    node = cells[0, 1] * terrain.facts.width + cells[0, 0]
    if not is_open(terrain, node):
        return np.inf
    for k in range(1, len(cells)):
        last, node = node, cells[k, 1] * terrain.facts.width + cells[k, 0]
        goes_on = node - last == terrain.facts.offset[move]  # As most steps do.
        if not (goes_on and moves_at(terrain, last, FORWARD) >> move & 1):
            move = move_between(terrain, last, node, FORWARD)
            if move < 0:
                return np.inf
        cost += terrain.tiling.length[move] * step_cost(terrain, last, node, FORWARD)
    return cost
