"""Lanes round a corner.

Every shortest path grazes the corner, so left to itself a crowd would pass it in single file.
Instead each agent clears the corner by a body more than its neighbour on the inside does, as far as
there is room. A stream so keeps its width, like a column that wheels.
"""

import math

from gamepath._compile import inline_kernel
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.records import Record
from gamepath.level.walking.lattice import Pair, length


@inline_kernel
def lane_beside(me: Record, other: Record) -> float:
    """How widely an agent must round its corner to leave room for another of its stream."""
    contact = me.radius + other.radius
    apart = (me.pivot_x - other.pivot_x) ** 2 + (me.pivot_y - other.pivot_y) ** 2
    if other.turn != me.turn or apart > (TUNING.merge_range * contact) ** 2:
        return 0.0
    course_x, course_y = me.way_x + other.way_x, me.way_y + other.way_y
    inside = me.turn * (course_x * (other.y - me.y) - course_y * (other.x - me.x)) / 2
    ahead = (course_x * (other.x - me.x) + course_y * (other.y - me.y)) / 2
    if inside < TUNING.abreast * abs(ahead):
        return 0.0
    return float(other.lane + min(inside, contact) * TUNING.lane_width)


@inline_kernel
def change_lane(me: Record, wanted: float) -> None:
    most = TUNING.lane_change * me.stride
    me.lane = min(me.room, max(min(wanted, me.lane + 8 * most), me.lane - most))


@inline_kernel
def wheeling_step(me: Record) -> Pair:
    """The wanted step, turned outwards as far as it takes to clear the corner in its lane."""
    to_x, to_y = me.pivot_x - me.x, me.pivot_y - me.y
    distance = length(to_x, to_y)
    if me.lane <= 0 or to_x * me.way_x + to_y * me.way_y <= 0:
        return me.want_x, me.want_y
    sine = min(me.lane / distance, TUNING.widest_wheel)
    cosine, sine = math.sqrt(1 - sine * sine), -me.turn * sine
    x, y = (to_x * cosine - to_y * sine) / distance, (to_x * sine + to_y * cosine) / distance
    if me.turn * (x * me.way_y - y * me.way_x) <= 0:
        return me.want_x, me.want_y
    stride = length(me.want_x, me.want_y)
    return x * stride, y * stride
