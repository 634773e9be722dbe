"""Region labels: two cells have the same one exactly when a path joins them. Walls have 0."""

from typing import NamedTuple

import numpy as np

from gamepath._jit import Array, allocating_kernel, inline_kernel, kernel
from gamepath.grid.box import Box
from gamepath.grid.terrain import Terrain, cell_of, first_move, moves_at
from gamepath.grid.tiling import squared_distance

_RUNNER = np.dtype([(name, "i4") for name in ("team", "waiting", "label")])


class Regions(NamedTuple):
    """The labels, and scratch space for mending them."""

    labels: Array
    queue: Array
    runners: Array


def new_regions(size: int) -> Regions:
    """Regions that are yet to be labelled."""
    return Regions(np.zeros(size, np.int32), np.empty(size, np.int32), np.zeros(8, _RUNNER))


@kernel
def label_regions(terrain: Terrain, regions: Regions) -> None:
    """Label the whole grid, by union-find in which each cell points to an earlier one."""
    labels, offset = regions.labels, terrain.facts.offset
    backward = 0
    for move in range(16):
        backward |= (offset[move] < 0) << move
    for node in range(len(labels)):
        labels[node] = root = node
        moves = moves_at(terrain, node) & backward & terrain.tiling.linking
        while moves:
            other = _root(labels, node + offset[first_move(moves)])
            moves &= moves - 1
            labels[max(root, other)] = labels[node] = min(root, other)
            root = min(root, other)
    last = 0
    for node in range(len(labels)):
        if not terrain.walkable[node]:
            labels[node] = 0
        elif labels[node] == node:
            labels[node] = last = last + 1
        else:
            labels[node] = labels[labels[node]]
    terrain.facts.last_label = last


@inline_kernel
def _root(pointers: Array, node: int) -> int:
    while pointers[np.uint32(node)] != node:
        pointers[node] = pointers[pointers[node]]
        node = pointers[node]
    return node


@kernel
def mend_regions(terrain: Terrain, regions: Regions, node: int, moves: int) -> int:
    """Follow a cell's opening or closing, given its moves while open. Return the cells visited.

    Floods race from the cell's neighbours until one is left. Those that ran out of cells are the
    smaller sides, and only they get another label.
    """
    labels, runners, opened = regions.labels, regions.runners, terrain.walkable[node]
    labels[node] = 0
    count = _line_up(terrain, regions, node, moves & terrain.tiling.linking)
    # Joining two large regions is quicker in one pass over all labels.
    visited = _race(terrain, regions, count, len(labels) // 128 + 16 if opened else len(labels))
    winner = 0
    for k in range(count):
        if runners[k].waiting:
            winner = runners[k].label
    for k in range(count):
        if runners[k].team == k and not runners[k].waiting:
            runners[k].label = winner if opened else _fresh_label(terrain)
    for seen in regions.queue[:visited]:
        labels[seen] = runners[runners[~labels[seen]].team].label
    if opened:
        labels[node] = winner if count else _fresh_label(terrain)
        for k in range(count):
            if runners[k].label != winner:
                _replace(labels, runners[k].label, winner)
    return visited


@inline_kernel
def _replace(labels: Array, old: int, new: int) -> None:
    for node in range(len(labels)):
        labels[node] = new if labels[node] == old else labels[node]


@inline_kernel
def _fresh_label(terrain: Terrain) -> int:
    terrain.facts.last_label += 1
    label: int = terrain.facts.last_label
    return label


@inline_kernel
def _line_up(terrain: Terrain, regions: Regions, node: int, moves: int) -> int:
    """Start a runner at each neighbour; for an opened cell, one in each region is enough."""
    count = 0
    while moves:
        neighbor = node + terrain.facts.offset[first_move(moves)]
        moves &= moves - 1
        label, known = regions.labels[neighbor], False
        for k in range(count):
            known |= regions.runners[k].label == label
        if not (known and terrain.walkable[node]):
            runner = regions.runners[count]
            runner.team, runner.waiting, runner.label = count, 1, label
            regions.queue[count], regions.labels[neighbor] = neighbor, ~count
            count += 1
    return count


@inline_kernel
def _race(terrain: Terrain, regions: Regions, count: int, limit: int) -> int:
    """Mark cells with ~runner. Runners that meet become one team."""
    labels, queue, runners = regions
    head, tail, running = 0, count, count
    while running > 1 and head < limit:
        node = queue[head]
        head += 1
        team = runners[~labels[node]].team
        moves = moves_at(terrain, node) & terrain.tiling.linking
        while moves:
            neighbor = node + terrain.facts.offset[first_move(moves)]
            moves &= moves - 1
            if labels[neighbor] > 0:
                labels[neighbor], queue[tail] = ~team, neighbor
                tail += 1
                runners[team].waiting += 1
            elif labels[neighbor] < 0 and runners[~labels[neighbor]].team != team:
                met = runners[~labels[neighbor]].team
                runners[team].waiting += runners[met].waiting
                runners[met].waiting = 0
                running -= 1
                for k in range(count):
                    if runners[k].team == met:
                        runners[k].team = team
        runners[team].waiting -= 1
        running -= runners[team].waiting == 0
    return tail


@allocating_kernel
def nearest_in_region(box: Box, member: int, goal: int) -> int:
    """Queue the cells of the member's region that lie nearest to the goal, and count them."""
    terrain, regions = box.contents.terrain, box.contents.regions
    label = regions.labels[member]
    width, height = terrain.facts.width, terrain.facts.height
    goal_x, goal_y = cell_of(terrain, goal)
    reach = 4
    while True:
        count, nearest = 0, 1 << 60
        for y in range(max(goal_y - reach, 0), min(goal_y + reach + 1, height)):
            for x in range(max(goal_x - reach, 0), min(goal_x + reach + 1, width)):
                if regions.labels[y * width + x] == label:
                    distance = squared_distance(terrain.tiling, x, y, goal_x, goal_y)
                    if distance < nearest:
                        count, nearest = 0, distance
                    if distance == nearest:
                        regions.queue[count] = y * width + x
                        count += 1
        # Rows of a staggered grid are √½ apart, the closest of any tiling.
        if 2 * nearest <= reach * reach or reach >= max(width, height):
            return count
        reach *= 2
