"""Neighbour pruning: which moves are worth making from a cell, given the move that entered it.

It needs a square grid. The way p → x → n is pruned if one or two steps from p to n round x are
cheaper, or cost the same and end with a ray where x → n is a sweep. Sweeps are the diagonal moves
(on a four-way grid, the vertical ones), and rays the others. Of a cell's optimal last steps, a ray,
or else a sweep, always survives, whichever way the search came to x. On even ground this is jump
point search, and it holds just as well for every diagonal rule and where costs change.

Where steps differ by direction, a move is kept if a search in either direction needs it. The move
straight back is never worth making, so its bit is free to mean "stop here and look at the cell".
"""

from math import inf
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.grid.topology.terrain import (
    BACKWARD,
    FORWARD,
    LINKED,
    ONE_WAY_SHIFT,
    PLAIN,
    PLANAR,
    Terrain,
    first_move,
    free_ring,
    is_even_ground,
    moves_at,
    ring_codes,
    step_cost,
    two_way_moves,
    word_at,
)

# A way must be cheaper by more than the rounding of a whole path could hide. That holds while
# costs differ by no more than this factor.
_MAX_COST_RATIO = 1e4
_MARGIN = 1 - 1e-6

# The eight cells round x are named by the moves that lead to them. A hop is a step from one of
# them to another: its start, its end and its move. No single step joins two corners.
_HOPS = [
    (ring, (ring + sense * places) % 8, (ring + sense * (1 + places + ring % 2)) % 8)
    for ring in range(8)
    for places in ((1,) if ring % 2 else (1, 2))
    for sense in (1, -1)
]
# The list of prices has the steps into x, those out of x, the hops, and a hop that costs nothing.
_OUT_OF, _FIRST_HOP, _NO_HOP = 8, 16, 16 + len(_HOPS)
# Each way round x: p, n, the last move, and the places of its two hops in the list of prices.
_DETOURS = np.array(
    [(p, n, move, hop, _NO_HOP) for hop, (p, n, move) in enumerate(_HOPS, _FIRST_HOP)]
    + [
        (p, n, move, first, second)
        for first, (p, via, _) in enumerate(_HOPS, _FIRST_HOP)
        for second, (start, n, move) in enumerate(_HOPS, _FIRST_HOP)
        if start == via and n != p
    ],
    np.uint8,
)
_HOP_TABLE = np.array(_HOPS, np.uint8)


class TurnMemo(NamedTuple):
    """The turns on even ground for each pattern of free cells round a cell, and scratch space."""

    turns: Array
    known: Array
    prices: Array


def new_memo() -> TurnMemo:
    """An empty memo."""
    return TurnMemo(np.zeros(256, np.int64), np.zeros(256, np.bool_), np.zeros(_NO_HOP + 1))


@inline_kernel
def may_prune(terrain: Terrain) -> bool:
    """Whether the grid's costs are close enough for turns to be trusted."""
    return terrain.facts.highest_cost <= _MAX_COST_RATIO * terrain.facts.lowest_cost  # type: ignore[no-any-return]


@inline_kernel
def is_sweep(terrain: Terrain, move: int, direction: int) -> bool:
    """Whether the move is a sweep and not a ray."""
    return move & (1 if direction == PLAIN or terrain.tiling.has_diagonals else 2) != 0


@inline_kernel
def find_turns(terrain: Terrain, memo: TurnMemo, x: int, y: int) -> int:
    """Eight sets of moves, a byte each: byte k is for a cell that was entered by move k."""
    node = y * terrain.facts.width + x
    word = word_at(terrain, node)
    # A free corner that no diagonal step leads to is of no use to any way round the cell.
    free = word & 0xFF if terrain.tiling.has_diagonals else free_ring(terrain, x, y)
    is_regular = _is_even(terrain, node, free)
    if terrain.facts.one_way_cells | terrain.facts.links:
        codes = word >> ONE_WAY_SHIFT | ring_codes(terrain, node, free, 0)
        is_regular &= not (codes or word & LINKED)
    if is_regular and memo.known[np.uint8(free)]:
        return memo.turns[np.uint8(free)]  # type: ignore[no-any-return]
    turns = _prune(terrain, memo.prices, node, free)
    if is_regular:
        memo.turns[free], memo.known[free] = turns, True
    return turns


@inline_kernel
def _is_even(terrain: Terrain, node: int, free: int) -> bool:
    is_even = True
    while free and not is_even_ground(terrain):
        neighbor = node + terrain.facts.offset[first_move(free)]
        is_even &= terrain.cost[np.uint32(neighbor)] == terrain.cost[np.uint32(node)]
        free &= free - 1
    return is_even


@kernel
def _prune(terrain: Terrain, prices: Array, node: int, free: int) -> int:
    is_symmetric = not (terrain.facts.one_way_cells or terrain.tiling.costs_on_enter)
    turns = 0
    for direction in range(FORWARD, (FORWARD if is_symmetric else BACKWARD) + 1):
        _price_steps(terrain, prices, node, free, direction)
        moves, candidates = moves_at(terrain, node, direction), 0
        for source in range(8):
            if prices[source] < inf:
                candidates |= (moves & ~(1 << source)) << 8 * (source ^ 4)
        turns |= candidates & ~_beaten(terrain, prices)
    sources, two_way = moves_at(terrain, node, PLANAR), two_way_moves(terrain, node)
    for source in range(8):
        entered_by = source ^ 4
        if sources >> source & 1 and (
            word_at(terrain, node) & LINKED or turns >> 8 * entered_by & 0xFF & ~two_way
        ):
            turns |= 1 << 8 * entered_by + source
    return turns


@inline_kernel
def _price_steps(terrain: Terrain, prices: Array, node: int, free: int, direction: int) -> None:
    """Fill in the list of prices, with inf where there is no step."""
    offset, ticks = terrain.facts.offset, terrain.tiling.ticks
    moves = moves_at(terrain, node, direction)
    sources = moves_at(terrain, node, FORWARD + BACKWARD - direction)
    for ring in range(8):
        cell = node + offset[ring]
        prices[ring] = prices[_OUT_OF + ring] = inf
        if sources >> ring & 1:
            prices[ring] = ticks[ring] * step_cost(terrain, cell, node, direction)
        if moves >> ring & 1:
            prices[_OUT_OF + ring] = ticks[ring] * step_cost(terrain, node, cell, direction)
    for hop in range(len(_HOP_TABLE)):
        ring, end, move = _HOP_TABLE[hop, 0], _HOP_TABLE[hop, 1], _HOP_TABLE[hop, 2]
        cell, price = node + offset[ring], inf
        if free >> ring & free >> end & 1 and moves_at(terrain, cell, direction) >> move & 1:
            price = ticks[move] * step_cost(terrain, cell, cell + offset[move], direction)
        prices[_FIRST_HOP + hop] = price


@inline_kernel
def _beaten(terrain: Terrain, prices: Array) -> int:
    """The turns for which some way round the cell beats the way through it."""
    beaten: Any = 0
    for k in range(len(_DETOURS)):
        source, target, last_move = _DETOURS[k, 0], _DETOURS[k, 1], _DETOURS[k, 2]
        around = prices[_DETOURS[k, 3]] + prices[_DETOURS[k, 4]]
        through = prices[source] + prices[_OUT_OF + target]
        wins_ties = is_sweep(terrain, target, PLANAR) & (not is_sweep(terrain, last_move, PLANAR))
        wins = around <= through * (1.0 if wins_ties else _MARGIN)
        beaten |= np.int64(wins) << np.int64(8 * (source ^ 4) + target)
    return beaten  # type: ignore[no-any-return]
