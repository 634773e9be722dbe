"""Bending each agent's step round the others.

Of two agents going the same way only the one behind gives way, so a queue always drains from its
head. Any others both step aside, and if they still get nowhere they squeeze past each other.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.limits import add_limit, nearest_allowed
from gamepath.crowd.neighbours import NOTICE, Buckets, find_near, sort_agents
from gamepath.crowd.records import Record, Records, box_of
from gamepath.crowd.review import regain_footing
from gamepath.crowd.settling import keep_resting, mill_round, return_to_spot
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits, slide
from gamepath.level.walking.lattice import (
    TOUCH,
    Lattice,
    Pair,
    clamp,
    length,
    to_cells,
    to_pixels,
)
from gamepath.level.walking.smoothing import travel

_MOST_NEIGHBOURS = 48
_SAME_WAY = 0.3  # The cosine of the widest angle between two that count as one stream.
_SNUG = 0.95  # Those at rest put up with being this near, or they would never stop shuffling.
_LEAST_PUSH = 0.002  # In radii.
_IMPATIENCE_RISE, _IMPATIENCE_FALL = 1.5, 1.0  # A second.


class Scratch(NamedTuple):
    """Room for the neighbours of one agent, and for the limits that they and walls set."""

    near: NDArray[np.int32]
    limits: Floats

    @classmethod
    def new(cls) -> "Scratch":
        return cls(np.zeros(_MOST_NEIGHBOURS, np.int32), np.zeros((_MOST_NEIGHBOURS + 2, 3)))


class Pressure(NamedTuple):
    """What an agent's neighbours ask of it."""

    limits: int
    push_x: float
    push_y: float
    swerve: float  # To its left; negative to its right.
    obstructed: bool  # By someone whom waiting will not clear.
    leans_on: int  # The sorted index of a resting agent of its party that it walks into, or -1.


@kernel
def step_together(
    lattice: Lattice,
    agents: Records,
    parties: Records,
    buckets: Buckets,
    scratch: Scratch,
    dt: float,
) -> None:
    """Move every agent to `next_x` and `next_y`, or as near as the others let it."""
    sorting = sort_agents(lattice, agents, buckets)
    for index in range(sorting.agents):
        me = buckets.sorted[index]
        agent = agents[me.slot]
        near = scratch.near[: find_near(buckets, sorting, index, me.x, me.y, scratch.near)]
        if len(near):
            _make_way(lattice, agent, parties, me, buckets.sorted, near, scratch.limits, dt)
        else:
            agent.impatience = agent.stalled = agent.turn = 0
        if me.rest:
            keep_resting(agent, me, buckets.sorted, near)
            return_to_spot(lattice, agent, buckets, sorting, index, scratch.near)
    for agent in agents:
        agent.x, agent.y = agent.next_x, agent.next_y
        if agent.escaping and fits(lattice, box_of(agent), agent.x, agent.y):
            regain_footing(agent)


@inline_kernel
def _make_way(
    lattice: Lattice,
    agent: Record,
    parties: Records,
    me: Record,
    others: Records,
    near: NDArray[np.int32],
    limits: Floats,
    dt: float,
) -> None:
    free_x, free_y = to_pixels(lattice, agent.next_x - agent.x, agent.next_y - agent.y)
    stride = length(free_x, free_y)
    pressure = _feel(me, others, near, stride, limits)
    angle = clamp(pressure.swerve, -1.0, 1.0) * (1 - agent.impatience / 2) + agent.turn
    want_x, want_y = free_x, free_y
    if angle and not agent.at_end:
        sine, cosine = math.sin(angle), math.cos(angle)
        want_x, want_y = free_x * cosine - free_y * sine, free_x * sine + free_y * cosine
    step_x, step_y = nearest_allowed(limits, pressure.limits, want_x, want_y)
    if (step_x, step_y) != (free_x, free_y) or pressure.push_x or pressure.push_y:
        step_x, step_y = _step_among_walls(
            lattice, agent, pressure, limits, (want_x, want_y), (step_x, step_y), agent.speed * dt
        )
    if stride:
        progress = (step_x * free_x + step_y * free_y) / stride**2
        rate = _IMPATIENCE_RISE if pressure.obstructed and progress < 0.4 else -_IMPATIENCE_FALL
        agent.impatience = clamp(agent.impatience + rate * dt, 0.0, 1.0)
        leans_on = others[max(pressure.leans_on, 0)]
        mill_round(
            lattice,
            agent,
            parties[agent.party],
            me,
            leans_on,
            pressure.leans_on >= 0,
            progress,
            length(step_x, step_y) / stride,
            dt,
        )
    else:
        agent.impatience = 0


@inline_kernel
def _feel(
    me: Record, others: Records, near: NDArray[np.int32], stride: float, limits: Floats
) -> Pressure:
    count, pushers, leans_on, obstructed = 0, 0, -1, False
    push_x = push_y = swerve = 0.0
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        contact = me.radius + other.radius
        other_walks = other.way_x != 0 or other.way_y != 0
        if not stride:
            overlap = contact * _SNUG - distance
            if overlap > 0:
                away_x, away_y = _out_of_the_way(other, x, y)
                overlap *= 1.0 if other_walks else 0.4
                push_x, push_y = push_x + away_x * overlap, push_y + away_y * overlap
                pushers += 1
            continue
        mates = me.party == other.party
        in_front = x * me.way_x + y * me.way_y
        alike = me.way_x * other.way_x + me.way_y * other.way_y
        in_stream = other_walks and (mates or alike > _SAME_WAY)
        if in_stream and not _is_behind(me, other, x, y):
            continue
        waits = in_stream and other.speed >= 0.9 * me.speed
        if mates and other.rest:
            waits = True
            if in_front > 0 and distance < contact * 1.05 + stride:
                leans_on = index
        if not waits:
            contact *= 1 - max(me.impatience, other.impatience * (not in_stream))
            obstructed |= in_front > 0 and distance < me.radius + other.radius + 2 * stride
            swerve += _swerve(me, other, x, y, distance, alike)
        room = distance - contact
        if other_walks and not in_stream:
            room /= 2  # It takes the other half.
        if room < stride and contact > 0:
            count = add_limit(limits, count, x, y, room)
        if room < 0 and other_walks:
            push_x, push_y = push_x + x * room, push_y + y * room
            pushers += 1
    # Many pushes at once, each enough alone, would overshoot and come back.
    share = 1 / max(1.0, pushers / 3)
    if length(push_x, push_y) < _LEAST_PUSH * me.radius:
        share = 0.0
    return Pressure(count, push_x * share, push_y * share, swerve, obstructed, leans_on)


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
def _is_behind(me: Record, other: Record, x: float, y: float) -> bool:
    """True for exactly one of two walking agents."""
    lead = x * (me.way_x + other.way_x) + y * (me.way_y + other.way_y)
    return bool(lead > 0 if abs(lead) > 1e-3 else other.slot < me.slot)


@inline_kernel
def _out_of_the_way(other: Record, x: float, y: float) -> Pair:
    """Away from another agent, and off its line if it walks, so as not to be swept along."""
    side = 1.0 if x * other.way_y - y * other.way_x >= 0 else -1.0
    return -x - other.way_y * side / 2, -y + other.way_x * side / 2


@inline_kernel
def _swerve(me: Record, other: Record, x: float, y: float, distance: float, alike: float) -> float:
    """The angle by which to turn, to pass someone in the way. Oncoming agents keep right."""
    contact = me.radius + other.radius
    to_left = (me.way_x * y - me.way_y * x) * distance / contact
    if x * me.way_x + y * me.way_y <= 0 or abs(to_left) >= 1:
        return 0.0
    side = -1.0 if to_left > (-0.5 if alike < -0.5 else -0.01) else 1.0
    urgency = min(1.0, (NOTICE - distance / contact) / (NOTICE - 1))
    return float(side * urgency * (1 - abs(to_left)))


@kernel
def _step_among_walls(
    lattice: Lattice,
    agent: Record,
    pressure: Pressure,
    limits: Floats,
    want: Pair,
    step: Pair,
    effort: float,
) -> Pair:
    """Set `next_x` and `next_y` from a step and a push, and return the step made, in pixels."""
    box, x, y = box_of(agent), agent.x, agent.y
    dx, dy = _affordable(lattice, agent, step, pressure, effort)
    to_x, to_y = slide(lattice, box, x, y, dx, dy)
    if (to_x, to_y) != (x + dx, y + dy):
        # Sliding along the wall might walk into someone, so choose again with the wall as a limit.
        a, b, c, d = lattice.inverse
        count = _limit_by_wall(limits, pressure.limits, a, c, dx, to_x - x)
        count = _limit_by_wall(limits, count, b, d, dy, to_y - y)
        step = nearest_allowed(limits, count, want[0], want[1])
        dx, dy = _affordable(lattice, agent, step, pressure, effort)
        to_x, to_y = slide(lattice, box, x, y, dx, dy)
        share = travel(lattice, x, y, to_x - x, to_y - y, effort * (1 + TOUCH))[0]
        if share < 1:
            to_x, to_y = x + (to_x - x) * share, y + (to_y - y) * share
            if not fits(lattice, box, to_x, to_y):
                to_x, to_y = x, y
    agent.next_x, agent.next_y = to_x, to_y
    return to_pixels(lattice, to_x - x, to_y - y)


@inline_kernel
def _affordable(
    lattice: Lattice, agent: Record, step: Pair, pressure: Pressure, effort: float
) -> Pair:
    """A step and a push as one step on the lattice, that the agent's speed and rules allow."""
    dx, dy = to_cells(lattice, step[0] + pressure.push_x, step[1] + pressure.push_y)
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
