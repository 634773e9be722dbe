"""How many agents come to rest round a goal that only a few of them can touch.

One that meets the heap goes round it until it finds a place as near as a round heap would give it.
So chasers surround their target, and do not pile up on the near side.
"""

import math

from gamepath._compile import inline_kernel
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.codes import SETTLER, WALKER
from gamepath.crowd.records import Record
from gamepath.level.walking.lattice import Pair, clamp, length

_WIDEST_TURN = 2.3  # Radians.


@inline_kernel
def share_a_goal(me: Record, other: Record) -> bool:
    apart = (me.goal_x - other.goal_x) ** 2 + (me.goal_y - other.goal_y) ** 2
    return bool(apart < (0.95 * (me.radius + other.radius) + me.tolerance) ** 2)


@inline_kernel
def holds_goal_of(me: Record, other: Record) -> bool:
    """Whether another stands as near to an agent's goal as that agent could hope to get."""
    if other.role == WALKER:
        return False
    if other.role == SETTLER and share_a_goal(me, other):
        return bool(other.stop_at <= me.stop_at and me.falls_short >= other.falls_short)
    if other.role == SETTLER and me.falls_short and me.sees_end and other.falls_short:
        return True  # Both have gone as far as they can, wherever they were sent.
    return (other.role == SETTLER or other.firm or me.is_weary) and is_on_goal_of(me, other)


@inline_kernel
def is_on_goal_of(me: Record, other: Record) -> bool:
    apart = (me.goal_x - other.x) ** 2 + (me.goal_y - other.y) ** 2
    return bool(apart < ((0.9 + me.is_weary) * (me.radius + other.radius)) ** 2)


@inline_kernel
def depth_towards_goal_of(me: Record, other: Record) -> int:
    """The place in an agent's heap of another that `holds_goal_of` it."""
    return 1 if is_on_goal_of(me, other) else max(int(other.depth), 1)


@inline_kernel
def depth_of_support(me: Record, other: Record) -> int:
    """The depth of another that stands further in than a settled agent, in its heap. Else 0."""
    if me.role != SETTLER or not holds_goal_of(me, other):
        return 0
    depth = depth_towards_goal_of(me, other)
    return depth if depth < me.depth else 0


@inline_kernel
def may_circle(me: Record) -> bool:
    """Whether it is worth looking for a nearer place round the heap."""
    distance = length(me.goal_x - me.x, me.goal_y - me.y)
    return bool(
        me.heap < distance
        and not (me.by_wall and distance > TUNING.farthest_circler * (me.heap + me.radius))
        and abs(me.circled) < TUNING.circling * distance
        and not me.falls_short
    )


@inline_kernel
def turn_to_clear(me: Record, x: float, y: float, distance: float, contact: float) -> float:
    """The angle by which to turn to its side of the heap, to pass one in this direction."""
    ahead, on_left = x * me.way_x + y * me.way_y, me.way_x * y - me.way_y * x
    if me.circled == 0:
        me.circled, me.stalled = -1e-3 if on_left > 0 else 1e-3, 0
    elif me.by_wall and me.stalled > TUNING.patience and not me.has_turned_back:
        # The heap meets a wall on this side, so it tries the other, once.
        me.circled, me.stalled, me.has_turned_back = math.copysign(1e-3, -me.circled), 0, True
    bearing = math.atan2(on_left, ahead) * math.copysign(1.0, me.circled)
    shadow = math.asin(min(contact / max(distance, 1e-9), 1.0))
    return clamp(bearing + shadow, 0.0, _WIDEST_TURN) if bearing < 2 else 0.0


@inline_kernel
def circling_step(me: Record, angle: float) -> Pair:
    me.circled += math.copysign(me.stride, me.circled)
    sine, cosine = math.sin(angle) * math.copysign(1.0, me.circled), math.cos(angle)
    return me.want_x * cosine - me.want_y * sine, me.want_x * sine + me.want_y * cosine


@inline_kernel
def is_held_up(me: Record) -> bool:
    """Whether a walker has leant on the heap at its goal for long enough to settle."""
    patience = TUNING.circling_patience if me.circled and may_circle(me) else TUNING.patience
    return bool(me.leans_on and me.stalled > patience)
