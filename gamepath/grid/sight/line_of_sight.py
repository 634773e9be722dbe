"""Line of sight on any tiling, in exact integer arithmetic."""

from typing import Any

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.topology.terrain import Terrain, cell_of, first_move
from gamepath.grid.topology.tiling import HEXAGONAL, is_shifted, lattice_offset

_BLOCKED, _CLEAR, _GRAZES = range(3)


@kernel
def is_in_sight(box: Handle, start: int, end: int) -> bool:
    """Whether the line between two cells' centres touches nothing opaque, not even at a corner."""
    terrain = box.contents.terrain
    if not terrain.transparent[start]:
        return False
    for side in range(-1, 2, 2):
        view = _look(terrain, start, end, side)
        if view != _GRAZES:
            return view == _CLEAR
    return True


@kernel
def _look(terrain: Terrain, start: int, end: int, side: int) -> int:
    """Follow the line from cell to cell, keeping to one side where it meets a corner."""
    tiling, width, height = terrain.tiling, terrain.facts.width, terrain.facts.height
    (start_x, start_y), (end_x, end_y) = cell_of(terrain, start), cell_of(terrain, end)
    line = lattice_offset(tiling, start_x, start_y, end_x, end_y)
    x, y, view = start_x, start_y, _CLEAR
    while x != end_x or y != end_y:
        centre = lattice_offset(tiling, start_x, start_y, x, y)
        moves = tiling.across_edges & (0xFF << 8 * is_shifted(tiling, x, y))
        best, best_step, best_gap, best_speed = 0, (0, 0), 1, 0
        while moves:
            move = first_move(moves)
            moves &= moves - 1
            step = lattice_offset(tiling, x, y, x + tiling.dx[move], y + tiling.dy[move])
            # The line crosses this edge after the share gap / speed of its length.
            gap, speed = _dot(tiling, centre, step) + 1, _dot(tiling, line, step)
            later = gap * best_speed - best_gap * speed
            if speed > 0 and later == 0:
                view = _GRAZES
                later = side * (step[0] * best_step[1] - step[1] * best_step[0])
            if speed > 0 and later < 0:
                best, best_step, best_gap, best_speed = move, step, gap, speed
        x, y = x + tiling.dx[best], y + tiling.dy[best]
        if 0 <= x < width and 0 <= y < height and not terrain.transparent[y * width + x]:
            return _BLOCKED
    return view


@inline_kernel
def _dot(tiling: Any, a: tuple[int, int], b: tuple[int, int]) -> int:
    """Twice the dot product of two lattice offsets."""
    skew = a[0] * b[1] + a[1] * b[0] if tiling.kind == HEXAGONAL else 0
    return 2 * (a[0] * b[0] + a[1] * b[1]) - skew
