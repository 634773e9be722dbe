"""Whether a chaser is near enough to its target."""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.records import CHASE, Record, box_of
from gamepath.level.walking.collision import fits, is_clear
from gamepath.level.walking.lattice import (
    POINT,
    SPECK,
    TOUCH,
    Lattice,
    box_round,
    clamp,
    length,
    to_pixels,
)
from gamepath.level.walking.smoothing import end_point

ROUNDING = 1e-4  # Pixels.


@inline_kernel
def gap_to_target(lattice: Lattice, agent: Record, party: Record, x: float, y: float) -> float:
    """The pixels between an agent's box, were it here, and its target's."""
    dx, dy = to_pixels(lattice, party.x - x, party.y - y)
    return length(
        max(abs(dx) - agent.half_width - party.half_width, 0.0),
        max(abs(dy) - agent.half_height - party.half_height, 0.0),
    )


@inline_kernel
def stopping_gap(agent: Record) -> float:
    """Each time that a chaser is jostled out of reach, it goes further in."""
    return float(max(agent.stop_at - agent.tries * agent.radius, 0.0))


@inline_kernel
def is_within(
    lattice: Lattice, agent: Record, party: Record, x: float, y: float, gap: float
) -> bool:
    """Whether an agent here is this near to its target, with no wall between them."""
    near = gap_to_target(lattice, agent, party, x, y) <= gap + ROUNDING
    return near and _sees_target(lattice, party, x, y)


@kernel
def _sees_target(lattice: Lattice, party: Record, x: float, y: float) -> bool:
    to_x, to_y = party.x, party.y
    if not fits(lattice, POINT, to_x, to_y):
        # The cells that a tower or a door itself blocks are no wall between.
        box = box_round(lattice, party.half_width, party.half_height)
        to_x, to_y = _short_of(x, to_x, box.half_x), _short_of(y, to_y, box.half_y)
    return is_clear(lattice, POINT, x, y, to_x, to_y)


@inline_kernel
def _short_of(place: float, centre: float, half: float) -> float:
    """Along one axis, the nearest to a place that is just outside the cells under a box."""
    first, end = math.floor(centre - half + TOUCH), math.ceil(centre + half - TOUCH)
    return clamp(place, first - 2 * SPECK, end + 2 * SPECK)


@kernel
def reaches_from(lattice: Lattice, agent: Record, party: Record, column: int, row: int) -> bool:
    """Whether a chaser whose way ends at this node will be in reach there."""
    x, y = end_point(lattice, box_of(agent), column, row, (party.x, party.y))
    return agent.order == CHASE and is_within(lattice, agent, party, x, y, agent.stop_at)
