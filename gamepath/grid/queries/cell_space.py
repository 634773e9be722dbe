"""A grid as the search loop sees it, cell by cell. Costs and estimates are in ticks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, compiled_methods, inline_kernel
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.queries.estimates import Estimator, estimate, new_estimator
from gamepath.grid.topology.links import arcs_from
from gamepath.grid.topology.terrain import (
    FORWARD,
    LINKED,
    Terrain,
    first_move,
    is_open,
    moves_at,
    step_cost,
    word_at,
)
from gamepath.grid.topology.tiling import STRAIGHT_TICKS


@compiled_methods
class CellSpace(NamedTuple):
    """Each cell is a node, and each legal move or link an edge."""

    terrain: Terrain
    arcs: Array
    estimator: Estimator
    goal: Any
    neighbors: Array
    steps: Array

    def is_goal(self, node: int) -> bool:
        return node == self.goal.node  # type: ignore[no-any-return]

    def edges(self, node: int) -> Iterator[tuple[int, float]]:
        count = add_links(self, node, _list_steps(self, node))
        return zip(self.neighbors[:count], self.steps[:count])  # noqa: B905

    def estimate(self, node: int, goal: Any) -> float:
        return estimate(self.estimator, node)


def new_space(tables: Tables, most_links_at_one_cell: int) -> CellSpace:
    """A space for one search at a time."""
    estimator, edges = new_estimator(tables), 8 + most_links_at_one_cell
    lists = np.empty(edges, np.int64), np.empty(edges)
    return CellSpace(tables.terrain, tables.arcs, estimator, estimator.goal, *lists)


@inline_kernel
def _list_steps(space: CellSpace, node: int) -> int:
    terrain, direction, count = space.terrain, space.goal.direction, 0
    moves = moves_at(terrain, node, direction)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        space.neighbors[count] = other = node + terrain.facts.offset[move]
        space.steps[count] = terrain.tiling.ticks[move] * step_cost(terrain, node, other, direction)
        count += 1
    return count


@inline_kernel
def add_links(space: CellSpace, node: int, count: int) -> int:
    """Add a node's links to the `count` edges that are listed. Return how many there are now."""
    if space.goal.heeds_links and word_at(space.terrain, node) & LINKED:
        arcs = space.arcs[space.goal.direction - FORWARD]
        for k in range(*arcs_from(arcs, node)):
            space.neighbors[count], space.steps[count] = arcs[k].head, STRAIGHT_TICKS * arcs[k].cost
            count += is_open(space.terrain, arcs[k].head)
    return count
