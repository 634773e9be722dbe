"""Cells that are walls for one query only, such as those that other units stand on.

The cells get a flag, and their neighbours lose the moves into them. Regions, jump points and
landmarks stay as they are, and all is put back before the grid's lock is released.
"""

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.topology.terrain import (
    BLOCKED,
    NEAR_BLOCKED,
    Terrain,
    cell_of,
    first_move,
    free_ring,
    update_moves_round,
    word_at,
)
from gamepath.grid.topology.tiling import HEXAGONAL, is_shifted

_DIRECTED_BYTES = 0xFFFF00


@kernel
def set_blocked(box: Handle, nodes: Array, spared: int, is_blocked: bool) -> None:
    """Block all the nodes but the spared one, or release them."""
    terrain = box.contents.terrain
    terrain.facts.has_blocked = is_blocked
    for node in nodes:
        if node != spared and terrain.walkable[node]:
            _set(terrain, node, is_blocked)
    if terrain.facts.one_way_cells:
        for node in nodes:
            update_moves_round(terrain, node)


@inline_kernel
def _set(terrain: Terrain, node: int, is_blocked: bool) -> None:
    """This gives the neighbours the right moves only if the grid has no one-way cells."""
    tiling, (x, y) = terrain.tiling, cell_of(terrain, node)
    terrain.moves[node] = word_at(terrain, node) & ~BLOCKED | is_blocked * BLOCKED
    ring_size = 6 if tiling.kind == HEXAGONAL else 8
    moves = (free_ring(terrain, x, y) & (1 << ring_size) - 1) << 8 * is_shifted(tiling, x, y)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        neighbor, back = node + terrain.facts.offset[move], (move & 7) + ring_size // 2
        word = word_at(terrain, neighbor)
        if is_blocked:
            back -= ring_size * (back >= ring_size)
            legal = tiling.legal[np.uint8(word >> 8 & ~(1 << back))]
            word = word & ~_DIRECTED_BYTES | legal * 0x010100 | NEAR_BLOCKED
        else:
            word = word & ~(_DIRECTED_BYTES | NEAR_BLOCKED) | (word & 0xFF) * 0x010100
        terrain.moves[np.uint32(neighbor)] = word
