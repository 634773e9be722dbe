"""Region labels: two cells have the same one when two-way steps join them. Walls have 0.

After an edit, floods race from the cell's neighbours to see what was cut off or joined. That
settles most edits within a few cells. For the rest, `chunks.py` works the labels out.
"""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath.grid.topology.terrain import Terrain, cell_of, first_move, two_way_moves

CHUNK_BITS = 5
CHUNK = 1 << CHUNK_BITS
_RUNNER = np.dtype([(name, "i4") for name in ("team", "waiting", "label")])
_TALLY = np.dtype([(name, "i8") for name in ("last_label", "are_stale", "dirty_chunks", "edits")])


class Regions(NamedTuple):
    """The labels, the chunks that were edited since `chunks.py` last looked, and scratch space."""

    labels: Array
    dirty: Array
    queue: Array
    runners: Array
    tally: Any


def new_regions(width: int, height: int) -> Regions:
    """Regions that are yet to be labelled."""
    dirty = np.ones((-(-height // CHUNK), -(-width // CHUNK)), np.bool_)
    # A race that fills the queue has taken about as long as the chunks will.
    queue = np.empty(2048 + width * height // 256, np.int32)
    labels = np.zeros(width * height, np.int32)
    return Regions(labels, dirty, queue, np.zeros(8, _RUNNER), record(_TALLY))


@inline_kernel
def mark_dirty(terrain: Terrain, regions: Regions, node: int) -> None:
    """Note that a cell's moves have changed."""
    x, y = cell_of(terrain, node)
    regions.tally.edits += 1
    regions.tally.dirty_chunks += not regions.dirty[y >> CHUNK_BITS, x >> CHUNK_BITS]
    regions.dirty[y >> CHUNK_BITS, x >> CHUNK_BITS] = True


@inline_kernel
def fresh_label(regions: Regions) -> int:
    """A label that no cell has."""
    regions.tally.last_label += 1
    return regions.tally.last_label  # type: ignore[no-any-return]


@kernel
def mend_regions(terrain: Terrain, regions: Regions, node: int, moves: int) -> int:
    """Follow a cell's opening or closing, given its moves while open. Return the cells visited.

    The floods that run out of cells are on the smaller sides, and only those get another label.
    If two are still running when the queue is full, the labels are marked as stale.
    """
    labels, runners, opened = regions.labels, regions.runners, terrain.walkable[node]
    labels[node] = 0
    count = _line_up(terrain, regions, node, moves & terrain.tiling.linking)
    visited, running = _race(terrain, regions, count)
    winner = 0
    for k in range(count):
        if runners[k].waiting:
            winner = runners[k].label
    for k in range(count):
        if runners[k].team == k and not runners[k].waiting:
            runners[k].label = winner if opened else fresh_label(regions)
    for seen in regions.queue[:visited]:
        labels[seen] = runners[runners[~labels[seen]].team].label
    if opened:
        labels[node] = winner if count else fresh_label(regions)
    regions.tally.are_stale = running > 1
    return visited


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
def _race(terrain: Terrain, regions: Regions, count: int) -> tuple[int, int]:
    """Mark cells with ~runner. Runners that meet become one team.

    Return how many cells were marked, and how many teams are still running.
    """
    labels, queue, runners = regions.labels, regions.queue, regions.runners
    head, tail, running = 0, count, count
    while running > 1 and tail + 8 <= len(queue):
        node = queue[head]
        head += 1
        team = runners[~labels[node]].team
        moves = two_way_moves(terrain, node) & terrain.tiling.linking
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
    return tail, running
