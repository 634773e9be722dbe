"""Dijkstra's algorithm over a whole grid, without a priority queue for most cells.

Cells wait in a ring of buckets, each as wide as the cheapest step, so no cell in a bucket can
improve another and their order does not matter. What does not fit the ring waits in a heap.
Where the grid has a table of turns, a cell only tries the moves that are worth making.
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from gamepath._jit import Array, allocating_kernel, inline_kernel, record
from gamepath.grid.box import Box, boxed
from gamepath.grid.intrinsics import prefetch
from gamepath.grid.jumps import turns_at
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import Terrain, first_move, mean_cost, moves_at
from gamepath.grid.turns import may_prune
from gamepath.search.heap import heap_pop, heap_push

NO_HEADING = 255
_BUCKETS = 32
_CELLS_CLEARED_PER_WORK = 8
_CLEARLY_BELOW = 1 - 1e-9
_FRONT = np.dtype(
    [
        *[(name, "i8") for name in ("bucket", "heaped", "first", "last")],
        *[(name, "f8") for name in ("settled", "farthest", "width", "limit")],
        ("length", "f8", 16),
        ("filled", "i8", _BUCKETS),
    ]
)


class _Parts(NamedTuple):
    terrain: Terrain
    jumps: Array
    distance: Array
    heading: Array
    ring: Array
    keys: Array
    items: Array
    front: Any


class Wave:
    """Distances from some seeds, found a slice at a time. Trusts its arguments.

    Only the nodes in `span`, all by default, are ever set, so the wave must stay among them.
    """

    def __init__(self, tables: Tables, lengths: Array, span: range | None = None) -> None:
        terrain, size = tables.terrain, len(tables.terrain.moves)
        span = range(size) if span is None else span
        # The first run clears these, as it would after a run that had reached all of them.
        self.distance, self.heading = np.empty(size), np.empty(size, np.uint8)
        self._front = front = record(_FRONT)
        front["length"], front["first"], front["last"] = lengths, span.start, span.stop - 1
        ring = np.empty((_BUCKETS, 6 * min(terrain.facts["width"], terrain.facts["height"])), "i4")
        heap = np.empty(64), np.empty(64, np.int32)
        self._parts = _Parts(
            terrain, tables.jumps.table, self.distance, self.heading, ring, *heap, front
        )
        self._box = boxed(self._parts)
        self.restart(np.empty(0, np.int64))

    @property
    def settled(self) -> float:
        """Distances below this are final."""
        return max(float(self._front["settled"]), 0.0)

    @property
    def farthest(self) -> float:
        """Once the wave is over, no distance is larger."""
        return float(self._front["farthest"])

    def restart(self, seeds: Array, limit: float = inf) -> None:
        """Begin again. The last run is cleared away as `advance` is called."""
        self._seeds = seeds
        self._front["settled"], self._front["limit"] = -inf, limit

    def advance(self, work: int) -> bool:
        """Handle about this many cells. Return whether all are done."""
        while True:
            work, planted, over = _advance(self._box, self._seeds, work)
            self._seeds = self._seeds[planted:]
            if over or work <= 0:
                return over
            keys, items = np.tile(self._parts.keys, 2), np.tile(self._parts.items, 2)
            self._parts = self._parts._replace(keys=keys, items=items)
            self._box = boxed(self._parts)


@allocating_kernel
def _advance(box: Box, seeds: Array, work: int) -> tuple[int, int, bool]:
    """Return the work left, the seeds planted and whether it is over. A full heap stops it."""
    wave, planted = box.contents, 0
    if wave.front.settled < 0:
        work = _clear(wave, work)
    while planted < min(len(seeds), work) and wave.front.heaped < len(wave.keys):
        seed, planted = seeds[planted], planted + 1
        if wave.terrain.walkable[seed]:
            wave.distance[seed], wave.heading[seed] = 0.0, NO_HEADING
            _enqueue(wave, seed, 0.0, 0.0)
    work -= planted
    if planted == len(seeds) and wave.front.settled < inf:
        work = _spread(wave, work)
    return work, planted, wave.front.settled == inf


@inline_kernel
def _clear(wave: _Parts, work: int) -> int:
    front = wave.front
    first = front.first
    count = max(min(front.last + 1 - first, min(work, 1 << 40) * _CELLS_CLEARED_PER_WORK), 0)
    stretch = wave.distance[first : first + count]
    for k in range(len(stretch)):
        stretch[k] = inf
    front.first += count
    if front.first <= front.last:
        return 0
    front.first, front.last, front.heaped, front.settled = len(wave.distance), -1, 0, 0.0
    front.width = front.length[0] * wave.terrain.facts.lowest_cost
    for bucket in range(_BUCKETS):
        front.filled[bucket] = 0
    return work - count // _CELLS_CLEARED_PER_WORK


@inline_kernel
def _enqueue(wave: _Parts, node: int, distance: float, buckets_ahead: float) -> None:
    front = wave.front
    front.first, front.last = min(front.first, node), max(front.last, node)
    if buckets_ahead < _BUCKETS:
        bucket = np.uint32((front.bucket + int(buckets_ahead)) & (_BUCKETS - 1))
        filled = front.filled[bucket]
        if filled < wave.ring.shape[1]:
            wave.ring[bucket, np.uint32(filled)] = node
            front.filled[bucket] = filled + 1
            return
    heap_push(wave.keys, wave.items, front.heaped, distance, node)
    front.heaped += 1


@inline_kernel
def _spread(wave: _Parts, work: int) -> int:
    front, prunes = wave.front, len(wave.jumps) > 0 and may_prune(wave.terrain)
    per_width = 1 / front.width
    while work > 0 and front.heaped + 8 <= len(wave.keys):
        bucket = np.uint32(front.bucket)
        if front.filled[bucket]:
            front.filled[bucket] -= 1
            node = np.int64(wave.ring[bucket, np.uint32(front.filled[bucket])])
        elif front.heaped and wave.keys[0] - front.settled < front.width:
            node = np.int64(heap_pop(wave.keys, wave.items, front.heaped))
            front.heaped -= 1
        elif _turn_ring(wave):
            continue
        else:
            break
        work -= 1
        _expand(wave, node, per_width, prunes)  # type: ignore[arg-type]
    return work


@inline_kernel
def _turn_ring(wave: _Parts) -> bool:
    """Go on to the next bucket, or leap to the heap's nearest cell. False if no cell waits."""
    front = wave.front
    front.bucket = (front.bucket + 1) & (_BUCKETS - 1)
    for ahead in range(_BUCKETS):
        if front.filled[(front.bucket + ahead) & (_BUCKETS - 1)]:
            front.settled += front.width
            return True
    front.farthest = front.settled + front.width
    front.settled = wave.keys[0] if front.heaped else inf
    return front.heaped > 0  # type: ignore[no-any-return]


@inline_kernel
def _expand(wave: _Parts, node: int, per_width: float, prunes: bool) -> None:
    terrain, front = wave.terrain, wave.front
    here, heading = wave.distance[np.uint32(node)], np.int64(wave.heading[np.uint32(node)])
    if here < front.settled * _CLEARLY_BELOW:
        return  # It was queued twice, and has had its turn.
    if prunes and heading != NO_HEADING:
        moves = turns_at(wave.jumps, node, heading)  # type: ignore[arg-type]
    else:
        moves = moves_at(terrain, node)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        neighbor = node + terrain.facts.offset[move]
        # Only an edit in mid-run can make a step narrower than a bucket.
        distance = here + max(front.length[move] * mean_cost(terrain, node, neighbor), front.width)
        if distance < wave.distance[np.uint32(neighbor)] and distance <= front.limit:
            wave.distance[np.uint32(neighbor)], wave.heading[np.uint32(neighbor)] = distance, move
            _enqueue(wave, neighbor, distance, (distance - front.settled) * per_width)
            if prunes:  # The neighbour will most likely carry straight on.
                prefetch(wave.jumps, neighbor)
                prefetch(wave.distance, 2 * neighbor - node)
                if terrain.facts.lowest_cost != terrain.facts.highest_cost:
                    prefetch(terrain.cost, 2 * neighbor - node)
