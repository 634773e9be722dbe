"""Bending each agent's step round the others.

Of two agents going the same way only the one behind gives way, so a queue always drains from its
head. Any others both step aside, and if they still get nowhere they squeeze past each other.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.limits import add_limit, nearest_allowed, take_step
from gamepath.crowd.neighbours import NOTICE, Buckets, find_near, sort_agents
from gamepath.crowd.records import Record, Records, box_of
from gamepath.crowd.review import regain_footing
from gamepath.crowd.settling import keep_resting, mill_round, presses_in, return_to_spot
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits
from gamepath.level.walking.lattice import (
    Lattice,
    Pair,
    clamp,
    length,
    to_pixels,
)

_MOST_NEIGHBOURS = 48
_SAME_WAY = 0.3  # The cosine of the widest angle between two that count as one stream.
_SNUG = 0.95  # Those at rest put up with being this near, or they would never stop shuffling.
_LEAST_PUSH = 0.002  # In radii.
_IMPATIENCE_RISE, _IMPATIENCE_FALL = 0.7, 1.0  # A second.
_ONCOMING = -0.5  # A cosine.
_KEEP_RIGHT = 0.5  # Radians.
_WARY_FOR = 0.7  # Seconds.
_GIVE = 30.0  # A second: how fast a walking agent backs out of an overlap.
_PRESSED = 0.8
_CRAMPED = 0.9
_AGILITY = 15.0
_HEAD_OF_QUEUE = 0.8
_BEARABLE_PROGRESS = 0.6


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
    push: Pair
    swerve: float  # To its left; negative to its right.
    wary: float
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
        agent.wary = max(agent.wary - dt / _WARY_FOR, 0.0)
        if len(near):
            _make_way(lattice, agent, parties, me, buckets.sorted, near, scratch.limits, dt)
        else:
            agent.impatience = agent.stalled = agent.turn = agent.wary = agent.dodge = 0
            agent.headway = 1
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
    free = to_pixels(lattice, agent.next_x - agent.x, agent.next_y - agent.y)
    stride = length(free[0], free[1])
    if not stride:
        agent.impatience = 0
        push = _jostle(me, others, near)
        if push != (0.0, 0.0):
            take_step(lattice, agent, limits, 0, free, push, agent.speed * dt)
        return
    party = parties[agent.party]
    pressure = _feel(me, others, near, stride, dt, presses_in(lattice, agent, party), limits)
    agent.wary = max(agent.wary, pressure.wary)
    dodge = clamp(pressure.swerve - _KEEP_RIGHT * agent.wary, -1.0, 1.0)
    agent.dodge += (dodge - agent.dodge) * min(1.0, _AGILITY * dt)
    if abs(agent.dodge) < 0.01 or agent.at_end:
        agent.dodge = 0
    want = _turned(free, agent.dodge * (1 - agent.impatience) + agent.turn)
    step, count = nearest_allowed(limits, pressure.limits, want), pressure.limits
    if step[0] * want[0] + step[1] * want[1] < _HEAD_OF_QUEUE * stride**2:
        count = _heed_followers(me, others, near, stride, limits, count)
    if step != free or pressure.push != (0.0, 0.0):
        step = take_step(lattice, agent, limits, count, want, pressure.push, agent.speed * dt)
    progress = (step[0] * free[0] + step[1] * free[1]) / stride**2
    agent.headway += (progress - agent.headway) * min(1.0, _AGILITY * dt)
    rate = -_IMPATIENCE_FALL
    if pressure.obstructed:
        rate = _IMPATIENCE_RISE * (1 - progress / _BEARABLE_PROGRESS)
    agent.impatience = clamp(agent.impatience + rate * dt, 0.0, 1.0)
    pace = length(step[0], step[1]) / stride
    mill_round(lattice, agent, party, me, others, pressure.leans_on, (progress, pace), dt)


@inline_kernel
def _turned(step: Pair, angle: float) -> Pair:
    if not angle:
        return step
    sine, cosine = math.sin(angle), math.cos(angle)
    return step[0] * cosine - step[1] * sine, step[0] * sine + step[1] * cosine


@inline_kernel
def _jostle(me: Record, others: Records, near: NDArray[np.int32]) -> Pair:
    """The push on an agent that stands."""
    push_x, push_y, pushers = 0.0, 0.0, 0
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        overlap = (me.radius + other.radius) * _SNUG - distance
        if overlap > 0:
            away_x, away_y = _out_of_the_way(other, x, y)
            overlap *= 1.0 if _walks(other) else 0.5
            push_x, push_y = push_x + away_x * overlap, push_y + away_y * overlap
            pushers += 1
    return _tempered(me, push_x, push_y, pushers)


@inline_kernel
def _feel(
    me: Record,
    others: Records,
    near: NDArray[np.int32],
    stride: float,
    dt: float,
    presses: bool,
    limits: Floats,
) -> Pressure:
    """What the neighbours of an agent that walks ask of it. It writes their `limits`."""
    count, pushers, leans_on, obstructed = 0, 0, -1, False
    push_x = push_y = swerve = wary = 0.0
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        mates = me.party == other.party
        in_stream = _in_one_stream(me, other)
        if in_stream and not _is_behind(me, other, x, y):
            continue
        contact = me.radius + other.radius
        in_front = x * me.way_x + y * me.way_y > 0
        touches = in_front and distance < contact * 1.05 + stride
        if mates and other.rest:
            leans_on = index if touches else leans_on
            contact *= _PRESSED if presses else 1.0
        elif in_stream and other.speed >= 0.9 * me.speed:
            wary = max(wary, other.wary - 0.1)
        else:
            contact *= 1 - max(me.impatience, other.impatience * (not in_stream))
            oncoming = me.way_x * other.way_x + me.way_y * other.way_y < _ONCOMING
            dodge = _swerve(me, other, x, y, distance, oncoming)
            swerve += dodge
            obstructed |= touches or dodge != 0
            wary = 1.0 if oncoming and dodge < 0 else wary
        room = distance - contact
        if distance < contact * _CRAMPED and _walks(other):
            overlap = contact * _CRAMPED - distance
            push_x, push_y = push_x - x * overlap, push_y - y * overlap
            pushers += 1
        if in_stream:
            room += max(x * other.velocity_x + y * other.velocity_y, 0.0) * dt
        elif _walks(other):
            room /= 2  # It takes the other half.
        if room < stride and contact > 0:
            count = add_limit(limits, count, x, y, room)
    give = min(1.0, _GIVE * dt)
    push = _tempered(me, push_x * give, push_y * give, pushers)
    return Pressure(count, push, swerve, wary, obstructed, leans_on)


@inline_kernel
def _heed_followers(
    me: Record, others: Records, near: NDArray[np.int32], stride: float, limits: Floats, count: int
) -> int:
    """Add limits for those behind. Only the head of a queue may shove them, or all would churn."""
    for index in near:
        other = others[index]
        x, y, distance = _bearing(me, other)
        room = distance - (me.radius + other.radius) * _CRAMPED
        if room < stride and _in_one_stream(me, other) and not _is_behind(me, other, x, y):
            count = add_limit(limits, count, x, y, room)
    return count


@inline_kernel
def _in_one_stream(me: Record, other: Record) -> bool:
    """Whether two agents walk the same way, or will once they are through the same gap."""
    if not _walks(other):
        return False
    if me.party == other.party or me.way_x * other.way_x + me.way_y * other.way_y > _SAME_WAY:
        return True
    one_gap = length(me.aim_x - other.aim_x, me.aim_y - other.aim_y) < 3
    return bool(one_gap and me.bound_x * other.bound_x + me.bound_y * other.bound_y > _SAME_WAY)


@inline_kernel
def _tempered(me: Record, x: float, y: float, pushers: int) -> Pair:
    if length(x, y) < _LEAST_PUSH * me.radius:
        return 0.0, 0.0
    # Many pushes at once, each enough alone, would overshoot and come back.
    share = 1 / max(1.0, pushers / 2.5)
    return x * share, y * share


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
def _swerve(me: Record, other: Record, x: float, y: float, distance: float, oncoming: bool) -> float:
    """The angle by which to turn, to pass someone in the way. Oncoming agents keep right."""
    contact = me.radius + other.radius
    to_left = (me.way_x * y - me.way_y * x) * distance / contact
    if x * me.way_x + y * me.way_y <= 0 or abs(to_left) >= 1:
        return 0.0
    side = -1.0 if to_left + oncoming / 2 - me.dodge / 2 > -0.01 else 1.0
    urgency = min(1.0, (NOTICE - distance / contact) / (NOTICE - 1))
    return float(side * urgency * (1 - abs(to_left)))
