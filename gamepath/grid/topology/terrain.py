"""A grid as kernels see it: flat arrays, in which cell (x, y) is node `y * width + x`."""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath._compile.intrinsics import trailing_zeros
from gamepath.grid.topology.tiling import SQUARE, Rules, is_shifted, tiling_for

# The three ways to read a grid. FORWARD is how it is walked. BACKWARD turns every step round, for
# searches that start at the goal. PLANAR is symmetric and never dearer than either: it has no
# links, lets one-way cells be crossed both ways, and gives a step the lower of its two costs.
PLANAR, FORWARD, BACKWARD = range(3)
# On a grid that `is_plain`, all three are the same. The busiest loops are compiled a second time
# with this constant as their direction, which lets the compiler drop the checks for all options.
PLAIN = 4

# A cell's word in `Terrain.moves` has one byte of legal moves for each of those. Above them come
# these flags, and then the cell's one-way code.
LINKED = 1 << 24  # A link starts or ends here.
BLOCKED = 1 << 25  # The query under way treats the cell as a wall.
NEAR_BLOCKED = 1 << 26  # It treats one of the eight cells round this one as a wall.
SHIFTED = 1 << 27  # The cell lies in a shifted row or column, so its moves are 8 to 15.
ONE_WAY_SHIFT = 28
MOVE_BYTES = 0xFFFFFF

_FACTS = np.dtype(
    [
        *[(name, "i8") for name in ("width", "height", "one_way_cells", "links", "has_blocked")],
        *[(name, "i8") for name in ("per_row", "per_row_shift")],  # They divide by the width.
        ("lowest_cost", "f8"),
        ("highest_cost", "f8"),
        ("offset", "i8", 16),  # What each move adds to a node.
    ]
)


class Terrain(NamedTuple):
    """The cells. `moves` says which steps are legal, so that no search checks a border."""

    walkable: Array
    transparent: Array
    cost: Array
    moves: Array
    tiling: Any
    facts: Any


def new_terrain(walkable: Array, transparent: Array, cost: Array, rules: Rules) -> Terrain:
    """A terrain that shares these [y, x] arrays. Its moves are yet to be worked out."""
    tiling, facts = tiling_for(rules), record(_FACTS)
    facts["height"], facts["width"] = walkable.shape
    facts["offset"] = tiling["dy"] * walkable.shape[1] + tiling["dx"]
    shift = (walkable.size * walkable.shape[1]).bit_length()
    facts["per_row"], facts["per_row_shift"] = (1 << shift) // walkable.shape[1] + 1, shift
    moves = np.zeros(walkable.size, np.uint32)
    terrain = Terrain(walkable.ravel(), transparent.ravel(), cost.ravel(), moves, tiling, facts)
    measure_costs(terrain)
    return terrain


def measure_costs(terrain: Terrain) -> None:
    """Make the bounds on the cost of walkable cells tight. Edits only ever widen them."""
    lowest, highest = terrain.cost.min(), terrain.cost.max()
    if lowest != highest and terrain.walkable.any():
        costs = terrain.cost[terrain.walkable]
        lowest, highest = costs.min(), costs.max()
    terrain.facts["lowest_cost"], terrain.facts["highest_cost"] = lowest, highest


@inline_kernel
def word_at(terrain: Terrain, node: int) -> int:
    """A cell's moves, flags and one-way code."""
    return np.int64(terrain.moves[np.uint32(node)])  # type: ignore[return-value]


@inline_kernel
def moves_at(terrain: Terrain, node: int, direction: int) -> int:
    """The set of legal moves: bit k stands for move k."""
    word = word_at(terrain, node)
    return (word >> 8 * (direction & 3) & 0xFF) << (word >> 24 & 8)


@inline_kernel
def two_way_moves(terrain: Terrain, node: int) -> int:
    """The set of legal moves that can also be taken back."""
    return moves_at(terrain, node, FORWARD) & moves_at(terrain, node, BACKWARD)


@inline_kernel
def first_move(moves: int) -> int:
    """The lowest move in a set of them. `moves &= moves - 1` then drops it."""
    return np.uint8(trailing_zeros(moves))  # type: ignore[return-value]


@inline_kernel
def cell_of(terrain: Terrain, node: int) -> tuple[int, int]:
    """A node's x and y."""
    facts = terrain.facts
    y = node * facts.per_row >> facts.per_row_shift
    return node - y * facts.width, y


@inline_kernel
def is_even_ground(terrain: Terrain) -> bool:
    """Whether all walkable cells are known to cost the same."""
    return terrain.facts.lowest_cost == terrain.facts.highest_cost  # type: ignore[no-any-return]


@inline_kernel
def is_plain(terrain: Terrain) -> bool:
    """Whether a square grid has even ground, ordinary diagonals, and only walls in the way."""
    tiling, facts = terrain.tiling, terrain.facts
    is_special = facts.one_way_cells | facts.links | facts.has_blocked or tiling.tie_break > 0
    return is_even_ground(terrain) and tiling.has_diagonals > 0 and not is_special


@inline_kernel
def has_blocked(terrain: Terrain, direction: int) -> bool:
    """Whether some cells are walls for the query under way."""
    return direction != PLAIN and terrain.facts.has_blocked > 0


@inline_kernel
def step_cost(terrain: Terrain, node: int, other: int, direction: int) -> float:
    """What a step between two cells costs for each unit of its length."""
    if direction == PLAIN or is_even_ground(terrain):
        return terrain.facts.lowest_cost  # type: ignore[no-any-return]
    here: float = terrain.cost[np.uint32(node)]
    there: float = terrain.cost[np.uint32(other)]
    if not terrain.tiling.costs_on_enter:
        return 0.5 * (here + there)
    if direction == PLANAR:
        return min(here, there)
    return there if direction == FORWARD else here


@inline_kernel
def move_between(terrain: Terrain, node: int, other: int, direction: int) -> int:
    """The legal move from one node to another, or -1."""
    moves = moves_at(terrain, node, direction)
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
def is_open(terrain: Terrain, node: int) -> bool:
    """Whether the query under way may enter the cell."""
    return terrain.walkable[np.uint32(node)] and not word_at(terrain, node) & BLOCKED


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


@inline_kernel
def ring_codes(terrain: Terrain, node: int, free: int, first: int) -> int:
    """The one-way codes of the free cells round a node, four bits each. `first` is 0 or 8."""
    codes = 0
    while free:
        ring = first_move(free)
        free &= free - 1
        word = word_at(terrain, node + terrain.facts.offset[first + ring])
        codes |= word >> ONE_WAY_SHIFT << 4 * ring
    return codes


@kernel(nogil=True)
def update_moves(terrain: Terrain, left: int, top: int, right: int, bottom: int) -> None:
    """Work out the legal moves in a box of cells, whose right and bottom are not included."""
    tiling, facts = terrain.tiling, terrain.facts
    for y in range(max(top, 0), min(bottom, facts.height)):
        for x in range(max(left, 0), min(right, facts.width)):
            node, shifted = y * facts.width + x, is_shifted(tiling, x, y)
            word = word_at(terrain, node) & ~MOVE_BYTES | shifted * SHIFTED
            if terrain.walkable[np.uint32(node)]:
                free = free_ring(terrain, x, y)
                legal: Any = np.int64(tiling.legal[np.uint8(free)])
                if facts.one_way_cells:
                    word |= legal | _directed_moves(terrain, node, free, 8 * shifted)
                else:
                    word |= legal * 0x010101
            terrain.moves[np.uint32(node)] = word


@inline_kernel
def update_moves_round(terrain: Terrain, node: int) -> None:
    """Work out the legal moves of a cell and of the eight round it."""
    (x, y), reach = cell_of(terrain, node), 1 if terrain.tiling.kind == SQUARE else 2
    update_moves(terrain, x - reach, y - reach, x + reach + 1, y + reach + 1)


@inline_kernel
def _directed_moves(terrain: Terrain, node: int, free: int, first: int) -> int:
    """The FORWARD and BACKWARD bytes of a cell on a grid that has one-way cells.

    To a step that goes against it, a one-way cell is a wall, whose corner may not be cut either.
    """
    tiling, word, free_cells = terrain.tiling, word_at(terrain, node), free
    while free_cells and word & NEAR_BLOCKED:
        ring = first_move(free_cells)
        free_cells &= free_cells - 1
        if word_at(terrain, node + terrain.facts.offset[first + ring]) & BLOCKED:
            free &= ~(1 << ring)
    codes, own_code = ring_codes(terrain, node, free, first), word >> ONE_WAY_SHIFT
    if not codes | own_code:
        return np.int64(tiling.legal[np.uint8(free)]) * 0x010100  # type: ignore[return-value]
    both = 0
    for direction in range(FORWARD, BACKWARD + 1):
        barred, moves = tiling.barred[direction - FORWARD], 0
        for move in range(8):
            passable = free
            for ring in range(move - 1, move + 2):
                passable &= ~((barred[codes >> 4 * (ring & 7) & 15] >> move & 1) << (ring & 7))
            moves |= tiling.legal[np.uint8(passable)] & 1 << move
        both |= (moves & ~barred[own_code]) << 8 * direction
    return both
