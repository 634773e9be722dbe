"""How a party comes to rest round a target that only a few of them can touch."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.crowd.arrival import come_to_rest, stopping_gap
from gamepath.crowd.neighbours import Buckets, Sorting, find_near
from gamepath.crowd.records import ARRIVED, CHASE, PATROL, Record, Records
from gamepath.crowd.review import LEEWAY, wake
from gamepath.level.walking.lattice import Lattice, clamp, length, pixel_length, to_pixels

_PACKING = 0.6  # The share of the ground that a resting party covers.
_PATIENCE = 0.2  # Seconds.
_WIDEST_TURN = 2.2
_TURN_RATE = 0.8  # Radians for each radius walked.


@inline_kernel
def mill_round(
    lattice: Lattice,
    agent: Record,
    party: Record,
    me: Record,
    mate: Record,
    leaning: bool,
    progress: float,
    pace: float,
    dt: float,
) -> None:
    """Steer an agent round those of its party that rest, and rest it when it can do no better.

    `progress` and `pace` are the shares of its step that it made: towards its aim, and in all.
    """
    walked = agent.speed * dt
    distance = pixel_length(lattice, agent.goal_x - agent.x, agent.goal_y - agent.y)
    heap = me.radius * math.sqrt(party.resting / _PACKING)
    if agent.order == CHASE:
        heap = math.hypot(heap, stopping_gap(agent, party) + party.half_width + me.radius)
    roams = distance > heap and abs(agent.roamed) < 4 * heap and not agent.cut_off
    turn = min(_TURN_RATE * walked / me.radius, 0.4)
    if leaning and roams and agent.order != PATROL:
        if agent.roamed == 0:
            on_left = me.way_x * (mate.y - me.y) > me.way_y * (mate.x - me.x)
            agent.roamed = -1e-3 if on_left else 1e-3
        # It keeps to one side, turning out when it is held up and in again when it is not.
        side = math.copysign(1.0, agent.roamed)
        agent.roamed += side * walked
        agent.turn = side * clamp(abs(agent.turn) + turn * (0.7 - pace) * 2, 0.0, _WIDEST_TURN)
        held = pace < 0.2 and abs(agent.turn) > _WIDEST_TURN - 0.1
    else:
        agent.turn = math.copysign(max(abs(agent.turn) - turn, 0.0), agent.turn)
        held = progress < 0.25
    agent.stalled = clamp(agent.stalled + (dt if held else -dt / 2), 0.0, 2 * _PATIENCE)
    if leaning and held and agent.stalled > _PATIENCE:
        come_to_rest(agent, party, mate.rest + 1)
        agent.turn = 0
        if agent.order == CHASE and agent.state != ARRIVED:
            party.closer = min(party.closer + me.radius, max(agent.stop_at, party.closer))


@inline_kernel
def keep_resting(agent: Record, me: Record, others: Records, near: NDArray[np.int32]) -> None:
    """Wake an agent that is short of its goal when those that held it up have gone."""
    if me.rest == 1 or (agent.state == ARRIVED and agent.order != CHASE):
        return
    for index in near:
        if others[index].party == me.party and 0 < others[index].rest < me.rest:
            return
    wake(agent)


@inline_kernel
def return_to_spot(
    lattice: Lattice,
    agent: Record,
    buckets: Buckets,
    sorting: Sorting,
    index: int,
    found: NDArray[np.int32],
) -> None:
    """Wake an agent that was pushed off the end of its way, once that place is free again."""
    if agent.rest != 1 or (agent.order == CHASE and agent.state == ARRIVED):
        return
    me = buckets.sorted[index]
    x, y = to_pixels(lattice, agent.aim_x, agent.aim_y)
    if length(x - me.x, y - me.y) <= (1e-3 if agent.driven else 2 * LEEWAY):
        return
    for near in found[: find_near(buckets, sorting, index, x, y, found)]:
        other = buckets.sorted[near]
        if length(other.x - x, other.y - y) < me.radius + other.radius:
            return
    wake(agent)
