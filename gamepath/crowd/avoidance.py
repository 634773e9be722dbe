"""Bending each agent's step round the others."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.limits import nearest_allowed, take_step
from gamepath.crowd.manners import Pressure, feel, heed_followers, jostle
from gamepath.crowd.neighbours import Buckets, find_near, sort_agents
from gamepath.crowd.reach import gap_to_target
from gamepath.crowd.records import ARRIVED, CHASE, Record, Records, box_of
from gamepath.crowd.review import regain_footing
from gamepath.crowd.settling import keep_resting, mill_round, presses_in, return_to_spot
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits
from gamepath.level.walking.lattice import (
    Lattice,
    Pair,
    clamp,
    cost_at,
    length,
    pixel_length,
    to_cells,
    to_pixels,
)

_MOST_NEIGHBOURS = 48
_KEEP_RIGHT = 0.5  # Radians, for a stream that has met oncoming agents.
_HEAD_OF_QUEUE = 0.8  # The share of its step that those ahead leave to it.
_MOST_SHOVED = 5.0  # Radii. One that stands then stands firm, and is squeezed past.
_SHORT_STEP = 0.25  # Radii.
_BEARABLE_HEADWAY = 0.5
# In seconds.
_WARY_FOR = 0.7
_TO_TURN = 0.07
_TO_LOSE_PATIENCE, _TO_REGAIN_PATIENCE = 1.4, 1.0
_TREND = 0.15


class Scratch(NamedTuple):
    """Room for the neighbours of one agent, and for the limits that they and walls set."""

    near: NDArray[np.int32]
    limits: Floats

    @classmethod
    def new(cls) -> "Scratch":
        return cls(np.zeros(_MOST_NEIGHBOURS, np.int32), np.zeros((_MOST_NEIGHBOURS + 2, 3)))


@kernel
def step_together(
    lattice: Lattice,
    agents: Records,
    parties: Records,
    buckets: Buckets,
    scratch: Scratch,
    dt: float,
    beat: int,
) -> None:
    """Move every agent to `next_x` and `next_y`, or as near as the others let it.

    `beat` counts the steps.
    """
    sorting, others = sort_agents(lattice, agents, buckets), buckets.sorted
    for index in range(sorting.agents):
        me = others[index]
        # One that was alone, and is slow enough, need only look round in every other step.
        may_wait = not (me.in_company or me.rest) and me.speed * dt < _SHORT_STEP * me.radius
        if may_wait and (me.slot + beat) & 1:
            continue
        near = scratch.near[: find_near(buckets, sorting, index, (me.x, me.y), dt, scratch.near)]
        if len(near) == 0 and not me.rest:
            continue
        agent, buckets.met[me.slot] = agents[me.slot], True
        if not agent.in_company:
            agent.in_company, agent.trend_x, agent.trend_y = True, me.way_x, me.way_y
        party = parties[agent.party]
        if me.way_x or me.way_y:
            _walk(lattice, agent, party, me, others, near, scratch.limits, dt)
        else:
            _stand(lattice, agent, party, me, others, near, scratch.limits, dt)
        if me.rest:
            keep_resting(agent, me, others, near)
            return_to_spot(lattice, agent, buckets, sorting, index, scratch.near)
    for slot in range(len(agents)):
        agent = agents[slot]
        agent.x, agent.y = agent.next_x, agent.next_y
        if agent.in_company and not buckets.met[slot]:
            agent.impatience = agent.stalled = agent.turn = agent.wary = agent.dodge = 0
            agent.in_company, agent.shoved, agent.jammed = False, 0, 0
        buckets.met[slot] = False
        if agent.escaping and fits(lattice, box_of(agent), agent.x, agent.y):
            regain_footing(agent)


@inline_kernel
def _stand(
    lattice: Lattice,
    agent: Record,
    party: Record,
    me: Record,
    others: Records,
    near: NDArray[np.int32],
    limits: Floats,
    dt: float,
) -> None:
    agent.impatience = agent.wary = agent.dodge = agent.trend_x = agent.trend_y = agent.headway = 0
    agent.jammed = 0
    push, firm_push, passed = jostle(me, others, near, agent.shoved < _MOST_SHOVED * me.radius)
    if agent.order == CHASE and agent.state == ARRIVED:
        dx, dy = to_cells(lattice, push[0], push[1])
        if gap_to_target(lattice, agent, party, agent.x + dx, agent.y + dy) > agent.stop_at:
            push = firm_push
    if push != (0.0, 0.0):
        step = take_step(lattice, agent, limits, 0, (0.0, 0.0), push, agent.speed * dt)
        agent.shoved += length(step[0], step[1]) * passed
    if not passed:
        agent.shoved = max(agent.shoved - me.radius * dt, 0.0)


@inline_kernel
def _walk(
    lattice: Lattice,
    agent: Record,
    party: Record,
    me: Record,
    others: Records,
    near: NDArray[np.int32],
    limits: Floats,
    dt: float,
) -> None:
    free = to_pixels(lattice, agent.next_x - agent.x, agent.next_y - agent.y)
    stride = length(free[0], free[1])
    pressure = feel(me, others, near, stride, dt, presses_in(lattice, agent, party), limits)
    want = _turned(free, _dodge(lattice, agent, me, pressure, dt) + agent.turn)
    step, count = nearest_allowed(limits, pressure.limits, want), pressure.limits
    # Only the head of a queue shoves those behind it. If all did, a queue would churn.
    if step[0] * want[0] + step[1] * want[1] < _HEAD_OF_QUEUE * stride**2:
        count = heed_followers(me, others, near, stride, limits, count)
    if step != free or pressure.push != (0.0, 0.0):
        step = take_step(lattice, agent, limits, count, want, pressure.push, agent.speed * dt)
    full_stride = agent.speed * dt / cost_at(lattice, agent.x, agent.y)
    share = step[0] / full_stride, step[1] / full_stride
    _take_stock(agent, me, share, pressure.obstructed, dt)
    gets_on = agent.headway > 0.25 or pressure.leans_on >= 0
    agent.jammed = 0 if gets_on else min(me.jammed, pressure.jammed) + dt
    pace = length(share[0], share[1])
    mill_round(lattice, agent, party, me, others, pressure.leans_on, pace, dt)


@inline_kernel
def _dodge(lattice: Lattice, agent: Record, me: Record, pressure: Pressure, dt: float) -> float:
    """The angle by which an agent turns aside in this step."""
    agent.wary = max(agent.wary - dt / _WARY_FOR, pressure.wary)
    wanted = clamp(pressure.swerve - _KEEP_RIGHT * agent.wary, -1.0, 1.0)
    agent.dodge += (wanted - agent.dodge) * min(1.0, dt / _TO_TURN)
    if abs(agent.dodge) < 0.01 and not wanted:
        agent.dodge = 0
        return 0.0
    # Turning aside just before its aim would have it circle that.
    to_aim = pixel_length(lattice, agent.aim_x - agent.x, agent.aim_y - agent.y) / me.radius
    return float(agent.dodge * (1 - agent.impatience) * clamp(to_aim / 2 - 0.75, 0.0, 1.0))


@inline_kernel
def _take_stock(agent: Record, me: Record, step: Pair, obstructed: bool, dt: float) -> None:
    """Note how an agent is getting on. Steps to and fro cancel out."""
    weight = min(1.0, dt / _TREND)
    agent.trend_x += (step[0] - agent.trend_x) * weight
    agent.trend_y += (step[1] - agent.trend_y) * weight
    agent.headway = agent.trend_x * me.way_x + agent.trend_y * me.way_y
    change = -dt / _TO_REGAIN_PATIENCE if agent.stalled < _TO_REGAIN_PATIENCE else 0.0
    if obstructed:
        change = dt / _TO_LOSE_PATIENCE * (1 - agent.headway / _BEARABLE_HEADWAY)
    agent.impatience = clamp(agent.impatience + change, 0.0, 1.0)


@inline_kernel
def _turned(step: Pair, angle: float) -> Pair:
    if not angle:
        return step
    sine, cosine = math.sin(angle), math.cos(angle)
    return step[0] * cosine - step[1] * sine, step[0] * sine + step[1] * cosine
