"""Which moves are worth making from a cell of a square grid, given the move that entered it.

The way p → x → n is pruned if one or two steps from p to n round x are cheaper, or cost the same
and end with a ray where x → n is a sweep. Sweeps are the diagonal moves (on a four-way grid, the
vertical ones), and rays the others. Of a cell's optimal last steps, a ray, or else a sweep, always
survives, whichever way the search came to x. On even ground this is jump point search, and it
holds just as well for every diagonal rule and where costs change.
"""

from math import inf
from typing import NamedTuple

import numpy as np

from gamepath._jit import Array, inline_kernel, kernel
from gamepath.grid.terrain import (
    Terrain,
    cell_of,
    first_move,
    free_ring,
    is_free,
    mean_cost,
    moves_at,
)

# A way must be cheaper by more than the rounding of a whole path could hide. That holds while
# costs differ by no more than this factor.
_MAX_COST_RATIO = 1e4
_MARGIN = 1 - 1e-6


class TurnMemo(NamedTuple):
    """The turns on even ground for each pattern of free cells round a cell, and scratch space."""

    turns: Array
    known: Array
    spokes: Array
    hops: Array


def new_memo() -> TurnMemo:
    """An empty memo."""
    return TurnMemo(np.zeros(256, np.int64), np.zeros(256, np.bool_), np.empty(8), np.empty((8, 4)))


@inline_kernel
def may_prune(terrain: Terrain) -> bool:
    """Whether the grid's costs are close enough for turns to be trusted."""
    return terrain.facts.highest_cost <= _MAX_COST_RATIO * terrain.facts.lowest_cost  # type: ignore[no-any-return]


@inline_kernel
def is_sweep(terrain: Terrain, move: int) -> bool:
    """Whether the move is a sweep and not a ray."""
    return move & (1 if terrain.tiling.has_diagonals else 2) != 0


@inline_kernel
def find_turns(terrain: Terrain, memo: TurnMemo, x: int, y: int) -> int:
    """Eight sets of moves, a byte each: byte k is for a cell that was entered by move k."""
    node, free = y * terrain.facts.width + x, free_ring(terrain, x, y)
    is_even = _is_even(terrain, node, free)
    if is_even and memo.known[free]:
        return memo.turns[free]  # type: ignore[no-any-return]
    turns = _prune(terrain, memo, node)
    if is_even:
        memo.turns[free], memo.known[free] = turns, True
    return turns


@inline_kernel
def _is_even(terrain: Terrain, node: int, free: int) -> bool:
    is_even = True
    if terrain.facts.lowest_cost != terrain.facts.highest_cost:
        while free:
            neighbor = node + terrain.facts.offset[first_move(free)]
            is_even &= terrain.cost[np.uint32(neighbor)] == terrain.cost[np.uint32(node)]
            free &= free - 1
    return is_even


@kernel
def _prune(terrain: Terrain, memo: TurnMemo, node: int) -> int:
    """Cells round the node are named by the move that leads to them."""
    _price_steps(terrain, memo, node)
    moves, turns = moves_at(terrain, node), 0
    for source in range(8):
        if not moves >> source & 1:
            continue
        kept = moves & ~(1 << source)
        for hop in range(4):
            if memo.hops[source, hop] < inf:
                kept &= ~_beaten(terrain, memo, source, source, hop, 0.0)
                via = _hop(source, hop)[0]
                for second in range(4):
                    kept &= ~_beaten(terrain, memo, source, via, second, memo.hops[source, hop])
        turns |= kept << 8 * (source ^ 4)
    return turns


@inline_kernel
def _hop(ring: int, hop: int) -> tuple[int, int]:
    """The cell and move of one of four steps along the ring: one or two places, either way."""
    sense, places = 1 - 2 * (hop & 1), 1 + (hop >> 1)
    return (ring + sense * places) & 7, (ring + sense * (1 + places + (ring & 1))) & 7


@inline_kernel
def _price_steps(terrain: Terrain, memo: TurnMemo, node: int) -> None:
    """The cost of each step to the ring and along it; inf where there is none."""
    facts, ticks = terrain.facts, terrain.tiling.ticks
    x, y = cell_of(terrain, node)
    for ring in range(8):
        cell = node + facts.offset[ring]
        is_there = is_free(terrain, x + terrain.tiling.dx[ring], y + terrain.tiling.dy[ring])
        memo.spokes[ring] = ticks[ring] * mean_cost(terrain, node, cell) if is_there else inf
        for hop in range(4):
            move, memo.hops[ring, hop] = _hop(ring, hop)[1], inf
            # No single step joins two corners.
            if is_there and (hop < 2 or ring % 2 == 0) and moves_at(terrain, cell) >> move & 1:
                other = cell + facts.offset[move]
                memo.hops[ring, hop] = ticks[move] * mean_cost(terrain, cell, other)


@inline_kernel
def _beaten(terrain: Terrain, memo: TurnMemo, source: int, via: int, hop: int, spent: float) -> int:
    """The move to this hop's end, as a set, if the way round beats the way through; else none."""
    target, last_move = _hop(via, hop)
    around, through = spent + memo.hops[via, hop], memo.spokes[source] + memo.spokes[target]
    wins_ties = is_sweep(terrain, target) and not is_sweep(terrain, last_move)
    return int(around <= (through if wins_ties else through * _MARGIN)) << target
