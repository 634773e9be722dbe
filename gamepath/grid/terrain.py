"""A grid as kernels see it: flat arrays, in which cell (x, y) is node `y * width + x`."""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from gamepath._jit import Array, inline_kernel, kernel, record
from gamepath.grid.tiling import Rules, is_shifted, tiling_for

_FACTS = np.dtype(
    [
        *[(name, "i8") for name in ("width", "height", "last_label")],
        ("lowest_cost", "f8"),
        ("highest_cost", "f8"),
        ("offset", "i8", 16),  # What each move adds to a node.
    ]
)


class Terrain(NamedTuple):
    """The cells. Bit k of `moves` is set if move k is legal, so no search checks a border."""

    walkable: Array
    cost: Array
    moves: Array
    tiling: Any
    facts: Any


def new_terrain(walkable: Array, cost: Array, rules: Rules) -> Terrain:
    """A terrain that shares these [y, x] arrays. Its moves are yet to be worked out."""
    tiling, facts = tiling_for(rules), record(_FACTS)
    facts.height, facts.width = walkable.shape
    facts.offset = tiling.dy * facts.width + tiling.dx
    terrain = Terrain(
        walkable.ravel(), cost.ravel(), np.zeros(walkable.size, np.uint16), tiling, facts
    )
    measure_costs(terrain)
    return terrain


def measure_costs(terrain: Terrain) -> None:
    """Make the bounds on the cost of walkable cells tight. Edits only ever widen them."""
    lowest, highest = terrain.cost.min(), terrain.cost.max()
    if lowest != highest and terrain.walkable.any():
        costs = terrain.cost[terrain.walkable]
        lowest, highest = costs.min(), costs.max()
    terrain.facts.lowest_cost, terrain.facts.highest_cost = lowest, highest


@inline_kernel
def moves_at(terrain: Terrain, node: int) -> int:
    """The set of legal moves."""
    return np.int64(terrain.moves[np.uint32(node)])  # type: ignore[return-value]


@inline_kernel
def first_move(moves: int) -> int:
    """The lowest move in a set of them. `moves &= moves - 1` then drops it."""
    return np.uint8(trailing_zeros(moves))  # type: ignore[return-value]


@inline_kernel
def cell_of(terrain: Terrain, node: int) -> tuple[int, int]:
    """A node's x and y."""
    width = terrain.facts.width
    y = np.int64(np.uint32(node) // np.uint32(width))
    return node - y * width, y  # type: ignore[return-value]


@inline_kernel
def mean_cost(terrain: Terrain, node: int, other: int) -> float:
    """What a step between two cells costs for each unit of its length."""
    mean: float = terrain.facts.lowest_cost
    if mean != terrain.facts.highest_cost:
        mean = 0.5 * (terrain.cost[np.uint32(node)] + terrain.cost[np.uint32(other)])
    return mean


@inline_kernel
def move_between(terrain: Terrain, node: int, other: int) -> int:
    """The legal move from one node to another, or -1."""
    moves = moves_at(terrain, node)
    while moves:
        move = first_move(moves)
        moves &= moves - 1
        if node + terrain.facts.offset[move] == other:
            return move
    return -1


@inline_kernel
def is_free(terrain: Terrain, x: int, y: int) -> bool:
    """Whether the cell is on the grid and walkable."""
    width, height = terrain.facts.width, terrain.facts.height
    return 0 <= x < width and 0 <= y < height and terrain.walkable[y * width + x]


@inline_kernel
def free_ring(terrain: Terrain, x: int, y: int) -> int:
    """The set of the eight cells round this one that are walkable."""
    tiling, facts = terrain.tiling, terrain.facts
    first, free = 8 * is_shifted(tiling, x, y), 0
    if 2 <= x < facts.width - 2 and 2 <= y < facts.height - 2:
        for k in range(8):
            free |= terrain.walkable[np.uint32(y * facts.width + x + facts.offset[first + k])] << k
    else:
        for k in range(8):
            free |= is_free(terrain, x + tiling.dx[first + k], y + tiling.dy[first + k]) << k
    return free


@kernel
def update_moves(terrain: Terrain, left: int, top: int, right: int, bottom: int) -> None:
    """Work out the legal moves in a box of cells, whose right and bottom are not included."""
    tiling, width, height = terrain.tiling, terrain.facts.width, terrain.facts.height
    for y in range(max(top, 0), min(bottom, height)):
        for x in range(max(left, 0), min(right, width)):
            node = np.uint32(y * width + x)
            free = free_ring(terrain, x, y) if terrain.walkable[node] else 0
            terrain.moves[node] = tiling.legal[np.uint8(free)] << 8 * is_shifted(tiling, x, y)
