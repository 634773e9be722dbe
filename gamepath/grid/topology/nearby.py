"""The cells near a goal, for searches that need not or cannot end on the goal itself."""

import numpy as np

from gamepath._compile import Array, allocating_kernel, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.topology.terrain import cell_of, is_open
from gamepath.grid.topology.tiling import SQUARE, fewest_steps, lattice_offset, squared_distance


@allocating_kernel
def nodes_within(box: Handle, goal: int, steps: int, start: int) -> Array:
    """The walkable nodes that are at most so many steps from the goal on an empty grid.

    If the start is one of them, no other is needed. If not, only a link can lead past their rim.
    """
    terrain, count = box.contents.terrain, 0
    tiling, width, height = terrain.tiling, terrain.facts.width, terrain.facts.height
    (goal_x, goal_y), (x, y) = cell_of(terrain, goal), cell_of(terrain, start)
    left, top, right, bottom = x, y, x + 1, y + 1
    least = 0
    du, dv = lattice_offset(tiling, goal_x, goal_y, x, y)
    if fewest_steps(tiling, du, dv) > steps:
        least = 0 if terrain.facts.links else steps
        reach = steps if tiling.kind == SQUARE else 2 * steps
        left, right = max(goal_x - reach, 0), min(goal_x + reach + 1, width)
        top, bottom = max(goal_y - reach, 0), min(goal_y + reach + 1, height)
    nodes = np.empty((right - left) * (bottom - top), np.int64)
    for y in range(top, bottom):
        for x in range(left, right):
            du, dv = lattice_offset(tiling, goal_x, goal_y, x, y)
            if terrain.walkable[y * width + x] and least <= fewest_steps(tiling, du, dv) <= steps:
                nodes[count] = y * width + x
                count += 1
    return nodes[:count]


@kernel
def nearest_labelled(box: Handle, labels: Array, wanted: Array, goal: int, nodes: Array) -> int:
    """List the open nodes with a wanted label that lie nearest to the goal, and count them.

    `wanted` is sorted, and some open node has one of its labels.
    """
    terrain = box.contents.terrain
    width, height = terrain.facts.width, terrain.facts.height
    goal_x, goal_y = cell_of(terrain, goal)
    reach = 4
    while True:
        count, nearest = 0, 1 << 60
        for y in range(max(goal_y - reach, 0), min(goal_y + reach + 1, height)):
            for x in range(max(goal_x - reach, 0), min(goal_x + reach + 1, width)):
                node = y * width + x
                if _holds(wanted, labels[node]) and is_open(terrain, node):
                    distance = squared_distance(terrain.tiling, x, y, goal_x, goal_y)
                    if distance < nearest:
                        count, nearest = 0, distance
                    if distance == nearest and count < len(nodes):
                        nodes[count] = node
                        count += 1
        # Rows of a staggered grid are √½ apart, the closest of any tiling.
        if 2 * nearest <= reach * reach or reach >= max(width, height):
            return count
        reach *= 2


@inline_kernel
def _holds(ascending: Array, value: int) -> bool:
    low, high = 0, len(ascending) - 1
    while low < high:
        middle = (low + high) >> 1
        if ascending[middle] < value:
            low = middle + 1
        else:
            high = middle
    return ascending[low] == value  # type: ignore[no-any-return]
