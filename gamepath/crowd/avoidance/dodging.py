"""Turning aside ahead of time, by the time to collision (Karamouzas et al., 2014)."""

from gamepath._compile import inline_kernel
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.records import Record
from gamepath.level.walking.lattice import Pair, clamp, length


@inline_kernel
def sidestep(me: Record, other: Record, right_bias: float, dt: float) -> float:
    """The tangent of the angle by which to turn left, so as to miss another. Below 0 is right."""
    dx, dy = other.x - me.x, other.y - me.y
    closing_x, closing_y = me.want_x - other.vx * dt, me.want_y - other.vy * dt
    approach, closing = dx * closing_x + dy * closing_y, closing_x**2 + closing_y**2
    if approach <= 0 or dx * me.way_x + dy * me.way_y <= 0:
        return 0.0
    steps = approach / closing  # Until the two are at their nearest.
    horizon, walked = TUNING.horizon * me.radius + other.radius, steps * me.stride
    if walked > horizon:
        return 0.0
    miss_x, miss_y = dx - closing_x * steps, dy - closing_y * steps
    contact = me.radius + other.radius
    lacking = TUNING.berth * contact - length(miss_x, miss_y)
    if lacking <= 0:
        return 0.0
    on_left = me.way_x * miss_y - me.way_y * miss_x
    # It keeps to the side that it has begun to take.
    side = -1.0 if on_left + (right_bias - 0.5 * me.dodge) * contact > -1e-3 * contact else 1.0
    return float(side * lacking / max(walked, contact) * min(2 * (1 - walked / horizon), 1.0))


@inline_kernel
def turned_step(me: Record, step: Pair, turn: float) -> Pair:
    """A step, turned left by the angle with this tangent."""
    turn = clamp(turn, -TUNING.widest_dodge, TUNING.widest_dodge)
    # Turning aside just short of its aim would have it circle that.
    to_aim = length(me.aim_x - me.x, me.aim_y - me.y) / me.radius
    turn *= clamp(to_aim / 2 - 0.75, 0.0, 1.0) * (1 - me.squeeze)
    scale = 1 / length(1.0, turn)
    return (step[0] - step[1] * turn) * scale, (step[1] + step[0] * turn) * scale
