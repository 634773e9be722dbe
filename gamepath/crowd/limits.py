"""The step nearest to the one wanted, among those that walk into no agent and no wall.

A limit is a row (x, y, room): a step may go at most `room` along the unit vector (x, y). Room is
never negative, so standing still is always allowed, and no answer is longer than the step wanted.
"""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.records import Record, box_of
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits, slide
from gamepath.level.walking.lattice import TOUCH, Lattice, Pair, clamp, length, to_cells, to_pixels
from gamepath.level.walking.smoothing import travel

_REBOUND = 0.2  # A step against the last one is cut to this share, so that trembling dies out.


@inline_kernel
def add_limit(limits: Floats, count: int, x: float, y: float, room: float) -> int:
    limits[count, 0], limits[count, 1], limits[count, 2] = x, y, max(room, 0.0)
    return count + 1


@kernel
def nearest_allowed(limits: Floats, count: int, want: Pair) -> Pair:
    step_x, step_y = want_x, want_y = want
    for index in range(count):
        x, y, room = limits[index, 0], limits[index, 1], limits[index, 2]
        if step_x * x + step_y * y <= room:
            continue
        # The answer now lies on this limit's edge, between where the earlier ones cut that.
        low, high = -math.inf, math.inf
        for earlier in range(index):
            slant = limits[earlier, 1] * x - limits[earlier, 0] * y
            spare = limits[earlier, 2] - room * (limits[earlier, 0] * x + limits[earlier, 1] * y)
            if slant > 1e-9:
                high = min(high, spare / slant)
            elif slant < -1e-9:
                low = max(low, spare / slant)
        along = clamp(want_y * x - want_x * y, low, high)
        step_x, step_y = room * x - along * y, room * y + along * x
    return step_x, step_y


@kernel
def take_step(
    lattice: Lattice,
    agent: Record,
    limits: Floats,
    count: int,
    want: Pair,
    push: Pair,
    effort: float,
) -> Pair:
    """Set `next_x` and `next_y` from a wanted step and a push. Returns the step made, in pixels."""
    box, x, y = box_of(agent), agent.x, agent.y
    dx, dy = _affordable(lattice, agent, nearest_allowed(limits, count, want), push, effort)
    to_x, to_y = slide(lattice, box, x, y, dx, dy)
    if (to_x, to_y) != (x + dx, y + dy):
        # Sliding along the wall might walk into someone, so choose again with the wall as a limit.
        a, b, c, d = lattice.inverse
        count = _limit_by_wall(limits, count, a, c, dx, to_x - x)
        count = _limit_by_wall(limits, count, b, d, dy, to_y - y)
        dx, dy = _affordable(lattice, agent, nearest_allowed(limits, count, want), push, effort)
        to_x, to_y = slide(lattice, box, x, y, dx, dy)
        share = travel(lattice, x, y, to_x - x, to_y - y, effort * (1 + TOUCH))[0]
        if share < 1:
            to_x, to_y = x + (to_x - x) * share, y + (to_y - y) * share
            if not fits(lattice, box, to_x, to_y):
                to_x, to_y = x, y
    agent.next_x, agent.next_y, agent.unsure = to_x, to_y, True
    return to_pixels(lattice, to_x - x, to_y - y)


@inline_kernel
def _affordable(lattice: Lattice, agent: Record, step: Pair, push: Pair, effort: float) -> Pair:
    """A step and a push as one step on the lattice, that the agent's speed and rules allow."""
    dx, dy = step[0] + push[0], step[1] + push[1]
    if dx * agent.velocity_x + dy * agent.velocity_y < 0:
        dx, dy = dx * _REBOUND, dy * _REBOUND
    dx, dy = to_cells(lattice, dx, dy)
    if lattice.four_way:
        dx, dy = (dx, 0.0) if abs(dx) > abs(dy) else (0.0, dy)
    share = travel(lattice, agent.x, agent.y, dx, dy, effort)[0]
    return dx * share, dy * share


@inline_kernel
def _limit_by_wall(
    limits: Floats, count: int, x: float, y: float, tried: float, went: float
) -> int:
    """Add the wall that cut a step short along the lattice axis that grows by (x, y) a pixel."""
    if abs(tried - went) <= TOUCH:
        return count
    scale = math.copysign(1 / length(x, y), tried)
    return add_limit(limits, count, x * scale, y * scale, went * scale)
