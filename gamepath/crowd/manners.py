"""Who gives way to whom, and what that asks of an agent's step.

Of two agents in one stream only the one behind gives way, so a queue always drains from its head.
Any others both step aside, and if they still get nowhere they squeeze past each other.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.crowd.limits import add_limit
from gamepath.crowd.neighbours import NOTICE
from gamepath.crowd.records import Record, Records
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Pair, length

# Cosines of the angle between two agents' ways.
_SAME_WAY, _ONCOMING = 0.3, -0.5
# Shares of the distance at which two touch. Without this slack they would never stop shuffling.
_SNUG = 0.95  # Nearer than this, one that stands is pushed.
_CRAMPED = 0.9  # Nearer than this, one that walks backs off.
_PRESSED = 0.8  # This near goes one that pushes a resting heap along.
_GIVE = 30.0  # Overlaps a second: how fast a walking agent backs off.
_LEAST_PUSH = 0.002  # In radii.
GIVE_UP_AFTER = 4.0  # Seconds of getting nowhere, beside others that rest at its goal.
_GRIDLOCK = 2.0  # Seconds. A queue whose head has not moved for so long may be a ring.
_WARINESS_LOST = 0.1  # From each agent of a stream to the next.


class Pressure(NamedTuple):
    """What its neighbours ask of an agent that walks."""

    limits: int
    push: Pair
    swerve: float  # The angle to turn to its left.
    wary: float
    jammed: float  # The least, of those that it queues behind.
    obstructed: bool  # By someone whom waiting will not clear.
    leans_on: int  # The sorted index of one that rests between it and its goal, or -1.


class Jostle(NamedTuple):
    """What its neighbours ask of an agent that stands."""

    push: Pair
    # The part that may take a chaser out of reach. If all could, two would swap places for ever.
    firm_push: Pair
    passed: bool  # Someone is pushing through on the way to somewhere else.


@inline_kernel
def feel(
    me: Record,
    others: Records,
    near: NDArray[np.int32],
    stride: float,
    dt: float,
    presses: bool,
    limits: Floats,
) -> Pressure:
    """Weigh up the neighbours of an agent that walks, and write the `limits` that they set."""
    count, pushers, leans_on, obstructed = 0, 0, -1, False
    push_x = push_y = swerve = wary = 0.0
    jammed = math.inf
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        in_stream = _in_one_stream(me, other)
        if in_stream and not _is_behind(me, other):
            continue
        contact = me.radius + other.radius
        touches = x * me.way_x + y * me.way_y > 0 and distance < contact * 1.05 + stride
        if in_stream and touches:
            jammed = min(jammed, other.jammed)
        if me.stalled > GIVE_UP_AFTER and other.rest and _share_a_goal(me, other):
            leans_on = index
        if rests_at_goal_of(me, other):
            leans_on = index if touches else leans_on
            contact *= _PRESSED if presses else 1.0
        elif in_stream and me.jammed < _GRIDLOCK and not _may_overtake(me, other):
            wary = max(wary, other.wary - _WARINESS_LOST)
        else:
            contact *= 1 - max(me.impatience, other.impatience * (not in_stream))
            oncoming = me.way_x * other.way_x + me.way_y * other.way_y < _ONCOMING
            dodge = _swerve(me, other, x, y, distance, oncoming)
            swerve += dodge
            obstructed |= touches or dodge != 0
            wary = 1.0 if oncoming and dodge < 0 else wary
        if distance < contact * _CRAMPED and _walks(other):
            overlap = contact * _CRAMPED - distance
            push_x, push_y, pushers = push_x - x * overlap, push_y - y * overlap, pushers + 1
        room = distance - contact
        if in_stream:
            room += max(x * other.velocity_x + y * other.velocity_y, 0.0) * dt
        elif _walks(other):
            room /= 2  # It takes the other half.
        if room < stride and contact > 0:
            count = add_limit(limits, count, x, y, room)
    give = min(1.0, _GIVE * dt)
    push = _tempered(me, push_x * give, push_y * give, pushers)
    return Pressure(count, push, swerve, wary, jammed, obstructed, leans_on)


@inline_kernel
def heed_followers(
    me: Record, others: Records, near: NDArray[np.int32], stride: float, limits: Floats, count: int
) -> int:
    """Add the limits that `feel` leaves out: those of the agents behind it in its stream."""
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        room = distance - (me.radius + other.radius) * _CRAMPED
        if room < stride and _in_one_stream(me, other) and not _is_behind(me, other):
            count = add_limit(limits, count, x, y, room)
    return count


@inline_kernel
def jostle(me: Record, others: Records, near: NDArray[np.int32], gives_way: bool) -> Jostle:
    """The pushes on an agent that stands. Unless it `gives_way`, passers-by do not move it."""
    push_x = push_y = firm_x = firm_y = 0.0
    pushers, passed = 0, False
    for index in near:
        other = others[index]
        contact = (me.radius + other.radius) * _SNUG
        if (other.x - me.x) ** 2 + (other.y - me.y) ** 2 >= contact**2:
            continue
        passes = _walks(other) and (other.stop_at < me.stop_at or not _share_a_goal(me, other))
        passed |= passes
        if passes and not gives_way:
            continue
        x, y, distance = _bearing(me, other)
        overlap = (contact - distance) * (1.0 if _walks(other) else 0.5)
        # Also off the line of one that walks, so as not to be swept along.
        side = 0.5 if x * other.way_y - y * other.way_x >= 0 else -0.5
        dx, dy = (-x - other.way_y * side) * overlap, (-y + other.way_x * side) * overlap
        push_x, push_y, pushers = push_x + dx, push_y + dy, pushers + 1
        senior = other.stop_at < me.stop_at or (other.rest == 1 and other.slot < me.slot)
        if senior or not _share_a_goal(me, other):
            firm_x, firm_y = firm_x + dx, firm_y + dy
    push, firm = _tempered(me, push_x, push_y, pushers), _tempered(me, firm_x, firm_y, pushers)
    return Jostle(push, firm, passed)


@inline_kernel
def rests_at_goal_of(me: Record, other: Record) -> bool:
    """Whether another rests as near to an agent's goal as that agent could hope to get."""
    if not other.rest or other.stop_at > me.stop_at:
        return False
    return bool(me.party == other.party or (not other.hopeless and _share_a_goal(me, other)))


@inline_kernel
def is_passing(me: Record, other: Record) -> bool:
    """Whether another is on its way to somewhere else."""
    return bool(other.headway > 0.5 and _walks(other) and not _share_a_goal(me, other))


@inline_kernel
def _share_a_goal(me: Record, other: Record) -> bool:
    if not (me.party and other.party):
        return False
    apart = (me.goal_x - other.goal_x) ** 2 + (me.goal_y - other.goal_y) ** 2
    return bool(apart < ((me.radius + other.radius) * _SNUG) ** 2)


@inline_kernel
def _in_one_stream(me: Record, other: Record) -> bool:
    """Whether two agents walk the same way, or will once they are through the same gap."""
    if not _walks(other):
        return False
    if me.party == other.party or me.way_x * other.way_x + me.way_y * other.way_y > _SAME_WAY:
        return True
    if length(me.aim_x - other.aim_x, me.aim_y - other.aim_y) > 3:
        return False
    dx, dy = other.goal_x - other.x, other.goal_y - other.y
    return _share_a_goal(me, other) or (me.goal_x - me.x) * dx + (me.goal_y - me.y) * dy > 0


@inline_kernel
def _is_behind(me: Record, other: Record) -> bool:
    """True for exactly one of two walking agents."""
    dx, dy = other.x - me.x, other.y - me.y
    lead = dx * (me.way_x + other.way_x) + dy * (me.way_y + other.way_y)
    return bool(
        lead > 0 if abs(lead) > 1e-3 * me.radius + 1e-3 * other.radius else other.slot < me.slot
    )


@inline_kernel
def _may_overtake(me: Record, other: Record) -> bool:
    """Whether the one ahead is slow by nature, and not because it is queueing too."""
    return bool(other.speed < 0.9 * me.speed and other.headway > 0.5)


@inline_kernel
def _walks(other: Record) -> bool:
    return bool(other.way_x or other.way_y)


@inline_kernel
def _bearing(me: Record, other: Record) -> tuple[float, float, float]:
    """The unit vector to another agent, and the distance."""
    dx, dy = other.x - me.x, other.y - me.y
    distance = length(dx, dy)
    if distance > 1e-6:
        return dx / distance, dy / distance, distance
    # Two on one point part along a line of their own.
    angle = 2.399963 * (me.slot + other.slot) + math.pi * (me.slot < other.slot)
    return math.cos(angle), math.sin(angle), 0.0


@inline_kernel
def _swerve(
    me: Record, other: Record, x: float, y: float, distance: float, oncoming: bool
) -> float:
    """The angle by which to turn, to pass someone in the way. Oncoming agents keep right."""
    contact = me.radius + other.radius
    to_left = (me.way_x * y - me.way_y * x) * distance / contact
    if x * me.way_x + y * me.way_y <= 0 or abs(to_left) >= 1:
        return 0.0
    side = -1.0 if to_left + oncoming / 2 - me.dodge / 2 > -0.01 else 1.0
    urgency = min(1.0, (NOTICE - distance / contact) / (NOTICE - 1))
    return float(side * urgency * (1 - abs(to_left)))


@inline_kernel
def _tempered(me: Record, x: float, y: float, pushers: int) -> Pair:
    if length(x, y) < _LEAST_PUSH * me.radius:
        return 0.0, 0.0
    # Many pushes at once, each enough alone, would overshoot and come back.
    share = 1 / max(1.0, pushers / 2.5)
    return x * share, y * share
