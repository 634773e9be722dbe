"""Dijkstra's algorithm over a whole grid, with a bucket queue (Dial's algorithm).

Cells wait in a ring of buckets, each as wide as the cheapest step, so no cell in a bucket can
improve another and their order does not matter. What does not fit the ring waits in a heap, and so
does the far end of a link, which may be cheaper than any step. Where the grid has a table of
turns, a cell only tries the moves that are worth making, and a straight run of cells with no turns
is filled in at once, without waiting in the queue (canonical Dijkstra).
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, allocating_kernel, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath._compile.intrinsics import prefetch
from gamepath.grid.accelerators.jump_points import Jumps, may_jump, moves_worth_making, ray_at
from gamepath.grid.accelerators.pruning import is_sweep
from gamepath.grid.topology.links import arcs_from
from gamepath.grid.topology.terrain import (
    BACKWARD,
    FORWARD,
    LINKED,
    PLAIN,
    Terrain,
    first_move,
    is_even_ground,
    is_open,
    is_plain,
    moves_at,
    step_cost,
    word_at,
)
from gamepath.search.heap import heap_pop, heap_push

# A cell's heading is the move that reached it, or one of these.
VIA_LINK, NO_HEADING = 254, 255
# How a call of `spread` begins: by going on with the last run, or with a new one.
CARRY_ON, RESTART, RESTART_UNPRUNED = range(3)
BUCKETS = 32
CELLS_CLEARED_PER_WORK = 8
_LONGEST_RUN = 16
_CLEARLY_BELOW = 1 - 1e-9

FRONT = np.dtype(
    [
        *[(name, "i8") for name in ("direction", "prunes", "fills_runs", "is_clearing")],
        *[(name, "i8") for name in ("bucket", "heaped")],
        # The cells that were reached: how many are in `listed`, and the span of those queued.
        *[(name, "i8") for name in ("listed", "first", "last")],
        *[(name, "f8") for name in ("settled", "farthest", "width", "limit")],
        ("length", "f8", 16),
        ("filled", "i8", BUCKETS),
    ]
)


class Queue(NamedTuple):
    """The grid, and the cells that wait. `taken` is the link into each slot of the arcs."""

    terrain: Terrain
    arcs: Array
    jumps: Jumps
    ring: Array
    keys: Array
    items: Array
    listed: Array
    taken: Array
    front: Any


@kernel(nogil=True)
def spread(
    box: Handle,
    distance: Array,
    heading: Array,
    seeds: Array,
    work: int,
    beginning: int,
    limit: float,
) -> tuple[int, int, float]:
    """Return the work left, the seeds planted, and the distance below which all are final.

    That distance is inf when the run is over. If work is left before then, the heap is full.
    """
    queue, planted = box.contents, 0
    front = queue.front
    if beginning != CARRY_ON:
        front.is_clearing, front.limit, front.settled = True, limit, 0.0
        if front.first <= front.last:
            # Cells were also filled in up to a run away from those that were queued.
            run = _LONGEST_RUN * queue.terrain.facts.width
            front.first = max(front.first - run, 0)
            front.last = min(front.last + run, len(distance) - 1)
        front.prunes = beginning == RESTART and may_jump(queue.terrain, queue.jumps)
    if front.is_clearing:
        work = _clear(queue, distance, work)
    while planted < min(len(seeds), work) and front.heaped < len(queue.keys):
        seed, planted = seeds[planted], planted + 1
        if is_open(queue.terrain, seed) and distance[seed] > 0:
            _improve(queue, distance, heading, seed, 0.0, NO_HEADING)
            _enqueue(queue, seed, 0.0, 0.0)
    work -= planted
    if planted == len(seeds) and front.settled < inf:
        front.prunes = front.prunes and may_jump(queue.terrain, queue.jumps)
        if front.prunes and is_plain(queue.terrain):
            work = _expand_cells(queue, distance, heading, work, PLAIN)
        else:
            work = _expand_cells(queue, distance, heading, work, front.direction)
    return work, planted, front.settled


@allocating_kernel
def collect(box: Handle, distance: Array, heading: Array) -> tuple[Array, Array]:
    """The x and y, and the distance and heading, of each cell in `listed`, which has them all."""
    queue = box.contents
    count = queue.front.listed
    cells, values = np.empty((count, 2), np.int64), np.empty((count, 2))
    for k in range(count):
        node = np.uint32(queue.listed[k])
        cells[k, 1] = y = node // np.uint32(queue.terrain.facts.width)
        cells[k, 0] = node - y * queue.terrain.facts.width
        values[k, 0], values[k, 1] = distance[node], heading[node]
    return cells, values


@inline_kernel
def _clear(queue: Queue, distance: Array, work: int) -> int:
    """Take back the last run's distances. Return the work left, which is 0 until that is done."""
    front, most = queue.front, min(work, 1 << 40) * CELLS_CLEARED_PER_WORK
    if front.listed < len(queue.listed):
        count = min(front.listed, most)
        for k in range(front.listed - count, front.listed):
            distance[np.uint32(queue.listed[k])] = inf
        front.listed -= count
        if front.listed:
            return 0
    else:
        count = min(max(front.last + 1 - front.first, 0), most)
        stretch = distance[front.first : front.first + count]
        for k in range(len(stretch)):
            stretch[k] = inf
        front.first += count
        if front.first <= front.last:
            return 0
    front.is_clearing, front.listed, front.first, front.last = False, 0, len(distance), -1
    front.heaped, front.width = 0, front.length[0] * queue.terrain.facts.lowest_cost
    for bucket in range(BUCKETS):
        front.filled[bucket] = 0
    return work - count // CELLS_CLEARED_PER_WORK


@inline_kernel
def _improve(
    queue: Queue, distance: Array, heading: Array, node: int, cost: float, move: int
) -> None:
    """Give a cell a better distance."""
    front = queue.front
    if front.listed < len(queue.listed):
        queue.listed[np.uint32(front.listed)] = node
        front.listed += distance[np.uint32(node)] == inf
    distance[np.uint32(node)], heading[np.uint32(node)] = cost, move


@inline_kernel
def _enqueue(queue: Queue, node: int, cost: float, buckets_ahead: float) -> None:
    front = queue.front
    front.first, front.last = min(front.first, node), max(front.last, node)
    if buckets_ahead < BUCKETS:
        bucket = np.uint32((front.bucket + int(buckets_ahead)) & (BUCKETS - 1))
        filled = front.filled[bucket]
        if filled < queue.ring.shape[1]:
            queue.ring[bucket, np.uint32(filled)] = node
            front.filled[bucket] = filled + 1
            return
    heap_push(queue.keys, queue.items, front.heaped, cost, node)
    front.heaped += 1


@inline_kernel
def _expand_cells(queue: Queue, distance: Array, heading: Array, work: int, direction: int) -> int:
    front = queue.front
    is_special = queue.terrain.facts.has_blocked or queue.terrain.tiling.tie_break > 0
    front.fills_runs = front.prunes and not is_special
    per_width, most_heaped = 1 / front.width, len(queue.keys) - 8 - queue.arcs.shape[1]
    while work > 0 and front.heaped <= most_heaped:
        bucket = np.uint32(front.bucket)
        node: Any
        if front.filled[bucket]:
            front.filled[bucket] -= 1
            node = np.int64(queue.ring[bucket, np.uint32(front.filled[bucket])])
        elif front.heaped and queue.keys[0] - front.settled < front.width:
            node = np.int64(heap_pop(queue.keys, queue.items, front.heaped))
            front.heaped -= 1
        elif _turn_ring(queue):
            continue
        else:
            break
        work -= 1
        # A cell that was queued twice has had its turn.
        if distance[np.uint32(node)] >= front.settled * _CLEARLY_BELOW:
            work -= _expand(queue, distance, heading, node, per_width, direction)
    return work


@inline_kernel
def _turn_ring(queue: Queue) -> bool:
    """Go on to the next bucket, or leap to the heap's nearest cell. False if no cell waits."""
    front = queue.front
    front.bucket = (front.bucket + 1) & (BUCKETS - 1)
    for ahead in range(BUCKETS):
        if front.filled[(front.bucket + ahead) & (BUCKETS - 1)]:
            front.settled += front.width
            return True
    front.farthest = front.settled + front.width
    front.settled = queue.keys[0] if front.heaped else inf
    return front.heaped > 0  # type: ignore[no-any-return]


@inline_kernel
def _expand(
    queue: Queue, distance: Array, heading: Array, node: int, per_width: float, direction: int
) -> int:
    """Return how many cells were filled in that need no turn of their own."""
    terrain, front, is_plain_grid = queue.terrain, queue.front, direction == PLAIN
    table, here, limit, filled = queue.jumps.table, distance[np.uint32(node)], front.limit, 0
    entered_by: Any = np.int64(heading[np.uint32(node)])
    if (is_plain_grid or front.prunes) and entered_by < VIA_LINK:
        moves = moves_worth_making(terrain, table, node, entered_by, direction)
    else:
        moves = moves_at(terrain, node, direction)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        offset, length = terrain.facts.offset[move], front.length[move]
        other = node + offset
        # Only an edit in mid-run can make a step narrower than a bucket.
        cost = here + max(length * step_cost(terrain, node, other, direction), front.width)
        if (is_plain_grid or front.fills_runs) and not is_sweep(terrain, move, direction):
            step = max(length * step_cost(terrain, other, other, direction), front.width)
            for _ in range(min(abs(ray_at(table, node, move)), _LONGEST_RUN) - 1):
                if not cost < distance[np.uint32(other)] or cost > limit:
                    break
                _improve(queue, distance, heading, other, cost, move)
                other, cost, filled = other + offset, cost + step, filled + 1
        known = distance[np.uint32(other)]
        if cost < known and cost <= limit:
            _improve(queue, distance, heading, other, cost, move)
            _enqueue(queue, other, cost, (cost - front.settled) * per_width)
            prefetch(table, other)
            prefetch(distance, other + offset)
            if not (is_plain_grid or is_even_ground(terrain)):
                prefetch(terrain.cost, other + offset)
        elif not is_plain_grid and terrain.tiling.tie_break and cost == known and not move & 1:
            heading[np.uint32(other)] = move  # A straight step wins the tie, so no path zigzags.
    if FORWARD <= direction <= BACKWARD and terrain.facts.links and word_at(terrain, node) & LINKED:
        arcs = queue.arcs[direction - FORWARD]
        for k in range(*arcs_from(arcs, node)):
            head, cost = arcs[k].head, here + arcs[k].cost
            if cost < distance[head] and cost <= limit and is_open(terrain, head):
                queue.taken[arcs[k].slot] = arcs[k].link
                _improve(queue, distance, heading, head, cost, VIA_LINK)
                _enqueue(queue, head, cost, inf)
    return filled
