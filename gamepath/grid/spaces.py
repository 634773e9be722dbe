"""A grid as the search loop sees it. Costs and estimates are in ticks."""

from collections.abc import Iterator
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from gamepath._jit import Array, compiled_methods, inline_kernel, record
from gamepath.grid.landmarks import Landmarks, lower_bound
from gamepath.grid.terrain import Terrain, cell_of, first_move, mean_cost, moves_at
from gamepath.grid.tiling import STRAIGHT_TICKS, octile_ticks, open_ground_ticks
from gamepath.search import heuristics

WITH_LANDMARKS, TIGHTEST, MANHATTAN, EUCLIDEAN, DIAGONAL, OCTILE = range(6)
COMPILED_HEURISTICS = {
    None: TIGHTEST,
    heuristics.manhattan_distance: MANHATTAN,
    heuristics.euclidean_distance: EUCLIDEAN,
    heuristics.diagonal_distance: DIAGONAL,
    heuristics.octile_distance: OCTILE,
}
MAX_EDGES = 8

_GOAL = np.dtype([(name, "i8") for name in ("node", "x", "y", "heuristic")])


@compiled_methods
class CellSpace(NamedTuple):
    """Each cell is a node, and each legal move an edge."""

    terrain: Terrain
    landmarks: Landmarks
    goal: Any
    neighbors: Array
    steps: Array

    def aim_at(self, goal: int, heuristic: int) -> None:
        """Set the goal, and one of the `COMPILED_HEURISTICS`."""
        self.goal.node, self.goal.heuristic = goal, heuristic
        self.goal.x, self.goal.y = cell_of(self.terrain, goal)

    def is_goal(self, node: int) -> bool:
        return node == self.goal.node  # type: ignore[no-any-return]

    def edges(self, node: int) -> Iterator[tuple[int, float]]:
        count = _list_steps(self, node)
        return zip(self.neighbors[:count], self.steps[:count])  # noqa: B905

    def estimate(self, node: int, goal: Any) -> float:
        terrain = self.terrain
        x, y = cell_of(terrain, node)
        if goal.heuristic <= TIGHTEST:
            bound = open_ground_ticks(terrain.tiling, x, y, goal.x, goal.y)
            bound *= terrain.facts.lowest_cost
            if goal.heuristic == WITH_LANDMARKS:
                bound = max(bound, lower_bound(self.landmarks, node, goal.node))
            return bound
        dx, dy = abs(goal.x - x), abs(goal.y - y)
        if goal.heuristic == OCTILE:
            return octile_ticks(dx, dy)
        if goal.heuristic == EUCLIDEAN:
            return STRAIGHT_TICKS * sqrt(dx * dx + dy * dy)
        return STRAIGHT_TICKS * float(dx + dy if goal.heuristic == MANHATTAN else max(dx, dy))


def new_space(terrain: Terrain, landmarks: Landmarks) -> CellSpace:
    """A space for one search at a time."""
    return CellSpace(
        terrain, landmarks, record(_GOAL), np.empty(MAX_EDGES, np.int64), np.empty(MAX_EDGES)
    )


@inline_kernel
def _list_steps(space: CellSpace, node: int) -> int:
    terrain, count = space.terrain, 0
    moves = moves_at(terrain, node)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        space.neighbors[count] = neighbor = node + terrain.facts.offset[move]
        space.steps[count] = terrain.tiling.ticks[move] * mean_cost(terrain, node, neighbor)
        count += 1
    return count
