"""Noting the corner that a route turns round, and how many lanes there is room for beside it."""

import math

from gamepath._compile import kernel
from gamepath.crowd.records import Record, box_of
from gamepath.level.walking.collision import slide
from gamepath.level.walking.lattice import (
    Cells,
    Lattice,
    Pair,
    length,
    pixel_length,
    to_cells,
    to_pixels,
)
from gamepath.level.walking.smoothing import leg_effort, waypoint

_WIDEST = 20.0  # Radii.
_LEAST_TURN = 0.15  # The sine of the angle.
_SAME_CORNER = 3.0  # Cells.
_GATE = 3  # Nodes, from the aim on, beside which there must be room.


@kernel
def note_corner(lattice: Lattice, agent: Record, nodes: Cells, end: Pair, place: Pair) -> None:
    """Call this with a new aim. An outer lane sees past its corner long before it is round it."""
    steering, box = agent.steering, box_of(agent)
    aim_x, aim_y = steering.aim_x, steering.aim_y
    way_x, way_y = to_pixels(lattice, aim_x - place[0], aim_y - place[1])
    if steering.turn:
        moved = length(aim_x - steering.pivot_x, aim_y - steering.pivot_y)
        to_x, to_y = to_pixels(lattice, steering.pivot_x - place[0], steering.pivot_y - place[1])
        is_rounding = to_x * way_x + to_y * way_y > 0 and length(to_x, to_y) < length(way_x, way_y)
        if moved == 0 or (is_rounding and (moved > _SAME_CORNER or agent.disc.lane > 0)):
            return
    to_left = way_x * steering.onward_y - way_y * steering.onward_x
    steering.turn, steering.pivot_x, steering.pivot_y = 0, aim_x, aim_y
    if abs(to_left) <= _LEAST_TURN * length(way_x, way_y) or lattice.four_way:
        return
    side, room = math.copysign(1.0, to_left), _WIDEST * agent.body.radius
    for index in range(steering.aimed, min(steering.aimed + _GATE, len(nodes))):
        (x, y), (next_x, next_y) = (
            waypoint(box, nodes, end, index),
            waypoint(box, nodes, end, index + 1),
        )
        along_x, along_y = to_pixels(lattice, next_x - x, next_y - y)
        scale = side * room / max(length(along_x, along_y), 1e-9)
        dx, dy = to_cells(lattice, along_y * scale, -along_x * scale)
        out_x, out_y = slide(lattice, box, x, y, dx, dy)
        room = min(room, pixel_length(lattice, out_x - x, out_y - y))
        if lattice.plan_cost.size and room > 0:
            # A lane over dear ground gains nothing.
            usual = leg_effort(lattice, box, x, y, next_x, next_y) / length(along_x, along_y)
            room *= min(usual * room / leg_effort(lattice, box, x, y, out_x, out_y), 1.0) ** 2
    steering.turn, steering.room = int(side), room if room > 0 else 0.0


@kernel
def edge_past_aim(lattice: Lattice, agent: Record, place: Pair, following: Pair) -> None:
    """Move a near aim on towards the following node, as far as it stays in sight.

    One that waits beside a door would else back into the queue to get to the middle of a node.
    """
    steering, box = agent.steering, box_of(agent)
    x, y = steering.aim_x, steering.aim_y
    if lattice.four_way or length(x - place[0], y - place[1]) > _SAME_CORNER:
        return
    if leg_effort(lattice, box, x, y, following[0], following[1]) == math.inf:
        return  # The way has shut. It must get to its aim to find that out.
    dx, dy = following[0] - x, following[1] - y
    effort = leg_effort(lattice, box, place[0], place[1], x, y)
    for share in (0.5, 0.25, 0.125, 0.0625):
        to_x, to_y = x + dx * share, y + dy * share
        direct = leg_effort(lattice, box, place[0], place[1], to_x, to_y)
        if direct <= effort + leg_effort(lattice, box, x, y, to_x, to_y) and direct < math.inf:
            x, y, effort = to_x, to_y, direct
    if length(x - place[0], y - place[1]) > 0.01:
        steering.aim_x, steering.aim_y = x, y
