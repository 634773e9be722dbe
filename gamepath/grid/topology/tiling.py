"""How cells touch: square, hexagonal and staggered grids as one table of moves.

Moves 0 to 7 go round a cell in order. Moves 8 to 15 do the same for a cell in a shifted row or
column. On square and staggered grids, odd moves cross a corner, between the moves beside them.
"""

import functools
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import inline_kernel, record

SQUARE, HEXAGONAL, STAGGERED = range(3)
TILINGS = {"square": SQUARE, "hexagonal": HEXAGONAL, "staggered": STAGGERED}
# How many of the two cells beside a diagonal step must be free.
DIAGONALS = {"both_free": 2, "one_free": 1, "always": 0, "never": 3}
COST_RULES = ("mean", "enter")
ROOT_TWO = sqrt(2)
# The code of a one-way cell is its direction's place in this list, with y growing downwards.
# Only a level uses the last four, for the lattice of a staggered map, which is turned by 45°.
ONE_WAY_CODES = {"right": 1, "down": 2, "left": 3, "up": 4}
_ONE_WAYS = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)]

# Searches measure in whole ticks, so that equally long paths tie exactly. The ratio of the two
# is √2 to nine digits.
STRAIGHT_TICKS, DIAGONAL_TICKS = 27720.0, 39202.0
# If a diagonal step costs the same as a straight one, a zigzag ties with a straight line. This
# much is then added to estimates for each step left, which breaks ties and decides nothing else.
_TIE_BREAK = STRAIGHT_TICKS * 2.0**-33

# Square moves are in cells. The others are in half cells along a row, and in rows.
_RINGS = {
    SQUARE: [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)],
    HEXAGONAL: [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1), (0, 0), (0, 0)],
    STAGGERED: [(1, 1), (0, 2), (-1, 1), (-2, 0), (-1, -1), (0, -2), (1, -1), (2, 0)],
}

_TILING = np.dtype(
    [
        *[(name, "i8") for name in ("kind", "has_diagonals", "staggers_x", "shifted_parity")],
        ("across_edges", "i8"),  # The set of moves that cross an edge and not a corner.
        ("linking", "i8"),  # A set of moves that is enough to reach all that can be reached.
        ("costs_on_enter", "i8"),
        ("tie_break", "f8"),
        ("barred", "i8", (2, len(_ONE_WAYS))),  # For each code: the moves against it, and with it.
        ("dx", "i8", 16),
        ("dy", "i8", 16),
        ("length", "f8", 16),
        ("ticks", "f8", 16),
        ("legal", "u1", 256),
    ]
)


class Rules(NamedTuple):
    """The options of a `Grid` that say how its cells touch, and what steps cost."""

    diagonal: str = "both_free"
    tiling: str = "square"
    stagger_axis: str = "y"
    stagger_index: str = "odd"
    diagonal_cost: float = ROOT_TWO
    cost_on: str = "mean"


@functools.cache
def tiling_for(rules: Rules) -> Any:
    """The table of moves. Its `legal` maps the free cells round a cell to the moves allowed."""
    tiling = record(_TILING)
    tiling.kind = kind = TILINGS[rules.tiling]
    tiling.has_diagonals = kind != HEXAGONAL and rules.diagonal != "never"
    tiling.staggers_x = kind != SQUARE and rules.stagger_axis == "x"
    tiling.shifted_parity = rules.stagger_index == "odd"
    tiling.across_edges = 0x3F3F if kind == HEXAGONAL else 0x5555
    tiling.linking = 0xFFFF if rules.diagonal == "always" else tiling.across_edges
    tiling.costs_on_enter = rules.cost_on == "enter"
    tiling.tie_break = _TIE_BREAK if tiling.has_diagonals and rules.diagonal_cost == 1 else 0
    parts = np.array(_ONE_WAYS) @ np.array(_RINGS[kind]).T[:: -1 if tiling.staggers_x else 1]
    tiling.barred = np.array([parts < 0, parts > 0]) @ (1 << np.arange(8))
    along, across = np.array(_RINGS[kind] * 2).T
    if kind != SQUARE:
        along = (along + np.repeat([0, 1], 8)) // 2
    tiling.dx, tiling.dy = (across, along) if tiling.staggers_x else (along, across)
    crosses_corner = (np.arange(16) % 2 == 1) & (kind != HEXAGONAL)
    tiling.length = np.where(crosses_corner, rules.diagonal_cost, 1.0)
    tiling.ticks = STRAIGHT_TICKS * tiling.length
    tiling.ticks[tiling.length == ROOT_TWO] = DIAGONAL_TICKS
    free = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    if kind == HEXAGONAL:
        free[:, 6:] = 0
    else:
        free_sides = np.roll(free, 1, axis=1) + np.roll(free, -1, axis=1)
        free[:, 1::2] &= free_sides[:, 1::2] >= DIAGONALS[rules.diagonal]
    tiling.legal = np.packbits(free, axis=1, bitorder="little")[:, 0]
    return tiling


@inline_kernel
def is_shifted(tiling: Any, x: int, y: int) -> int:
    """1 if the cell's row or column is pushed along by half a cell, else 0."""
    line = x if tiling.staggers_x else y
    return 1 if tiling.kind != SQUARE and line & 1 == tiling.shifted_parity else 0


@inline_kernel
def lattice_offset(tiling: Any, x: int, y: int, to_x: int, to_y: int) -> tuple[int, int]:
    """The way from one cell to another, as a count of steps along two axes of the tiling.

    The axes are at right angles, except on a hexagonal grid, where they are 120 degrees apart.
    """
    dx, dy = to_x - x, to_y - y
    if tiling.kind == SQUARE:
        return dx, dy
    along, across = (dy, dx) if tiling.staggers_x else (dx, dy)
    halves = 2 * along + is_shifted(tiling, to_x, to_y) - is_shifted(tiling, x, y)
    return (halves + across) >> 1, (across if tiling.kind == HEXAGONAL else (across - halves) >> 1)


@inline_kernel
def cell_at_offset(tiling: Any, x: int, y: int, du: int, dv: int) -> tuple[int, int]:
    """The cell that lies at this `lattice_offset` from another. It may be off the grid."""
    if tiling.kind == SQUARE:
        return x + du, y + dv
    across, halves = (dv, 2 * du - dv) if tiling.kind == HEXAGONAL else (du + dv, du - dv)
    along = (halves + is_shifted(tiling, x, y) - is_shifted(tiling, x + across, y + across)) >> 1
    return (x + across, y + along) if tiling.staggers_x else (x + along, y + across)


@inline_kernel
def octile_ticks(du: int, dv: int, diagonal_ticks: float) -> float:
    """The length of the shortest way by straight and diagonal steps."""
    du, dv = abs(du), abs(dv)
    return STRAIGHT_TICKS * max(du, dv) + (diagonal_ticks - STRAIGHT_TICKS) * min(du, dv)


@inline_kernel
def open_ground_ticks(tiling: Any, x: int, y: int, to_x: int, to_y: int) -> float:
    """The length of the shortest path between two cells if nothing is in the way."""
    du, dv = lattice_offset(tiling, x, y, to_x, to_y)
    if tiling.has_diagonals:
        return octile_ticks(du, dv, tiling.ticks[1])
    return STRAIGHT_TICKS * fewest_steps(tiling, du, dv)


@inline_kernel
def fewest_steps(tiling: Any, du: int, dv: int) -> int:
    """How many steps cover a `lattice_offset` if nothing is in the way."""
    if tiling.kind == HEXAGONAL:
        return max(abs(du), abs(dv), abs(du - dv))
    return max(abs(du), abs(dv)) if tiling.has_diagonals else abs(du) + abs(dv)


@inline_kernel
def squared_distance(tiling: Any, x: int, y: int, to_x: int, to_y: int) -> int:
    """The square of the straight-line distance between two cells' centres."""
    du, dv = lattice_offset(tiling, x, y, to_x, to_y)
    return du * du + dv * dv - (du * dv if tiling.kind == HEXAGONAL else 0)


@functools.cache
def moves_in(rules: Rules, moves: int) -> list[tuple[int, int, float]]:
    """The dx, dy and length of each move in a set."""
    tiling = tiling_for(rules)
    table = zip(tiling.dx.tolist(), tiling.dy.tolist(), tiling.length.tolist(), strict=True)
    return [row for move, row in enumerate(table) if moves >> move & 1]
