"""How a party comes to rest round a target that only a few of them can touch."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.crowd.arrival import come_to_rest, stopping_gap
from gamepath.crowd.neighbours import Buckets, Sorting, find_near
from gamepath.crowd.records import ARRIVED, CHASE, PATROL, Record, Records, radius_of
from gamepath.crowd.review import LEEWAY, wake
from gamepath.level.walking.lattice import Lattice, Pair, clamp, length, pixel_length, to_pixels

_PACKING = 0.6  # The share of the ground that a resting party covers.
_PATIENCE = 0.2  # Seconds.
_WIDEST_TURN = 2.2
_TURN_RATE = 0.8  # Radians for each radius walked.


@inline_kernel
def presses_in(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether an agent pushes its resting party on, so that the heap is centred on the goal."""
    return bool(agent.order != CHASE and agent.roamed and _may_roam(lattice, agent, party))


@inline_kernel
def _may_roam(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether it is worth looking for a nearer place round the heap of those that rest."""
    radius = radius_of(agent)
    heap = radius * math.sqrt(party.resting / _PACKING)
    longest = 4 * heap
    if agent.order == CHASE:
        gap = stopping_gap(agent, party)
        heap = length(heap, gap + party.half_width + radius)
        longest = 8 * radius if gap else 4 * heap
    distance = pixel_length(lattice, agent.goal_x - agent.x, agent.goal_y - agent.y)
    fruitless = agent.cut_off or agent.order == PATROL or abs(agent.roamed) > longest
    # Far beyond the heap, it is walls that string the party out.
    return heap < distance < 2 * heap + 2 * radius and not fruitless


@inline_kernel
def mill_round(
    lattice: Lattice,
    agent: Record,
    party: Record,
    me: Record,
    others: Records,
    leans_on: int,
    headway: Pair,
    dt: float,
) -> None:
    """Steer an agent round those of its party that rest, and rest it when it can do no better.

    `headway` is the shares of its step that it made: towards its aim, and in any direction.
    """
    (progress, pace), walked, mate = headway, agent.speed * dt, others[max(leans_on, 0)]
    turn = min(_TURN_RATE * walked / me.radius, 0.4)
    if leans_on >= 0 and _may_roam(lattice, agent, party):
        if agent.roamed == 0:
            on_left = me.way_x * (mate.y - me.y) > me.way_y * (mate.x - me.x)
            agent.roamed = -1e-3 if on_left else 1e-3
        # It keeps to one side, turning out when it is held up and in again when it is not.
        side = math.copysign(1.0, agent.roamed)
        agent.roamed += side * walked
        agent.turn = side * clamp(abs(agent.turn) + turn * (0.7 - pace) * 2, 0.0, _WIDEST_TURN)
        held = pace < 0.2 and abs(agent.turn) > _WIDEST_TURN - 0.1 and agent.order == CHASE
    else:
        agent.turn = math.copysign(max(abs(agent.turn) - turn, 0.0), agent.turn)
        held = progress < 0.25
    agent.stalled = clamp(agent.stalled + (dt if held else -dt / 2), 0.0, 2 * _PATIENCE)
    if leans_on >= 0 and held and agent.stalled > _PATIENCE:
        come_to_rest(agent, party, mate.rest + 1)
        agent.turn = 0
        if agent.order == CHASE and agent.state != ARRIVED:
            party.closer = max(party.closer, min(mate.rest * 2.2 * me.radius, agent.stop_at))


@inline_kernel
def keep_resting(agent: Record, me: Record, others: Records, near: NDArray[np.int32]) -> None:
    """Wake an agent that is short of its goal when those that held it up have gone."""
    if me.rest == 1 or (agent.state == ARRIVED and agent.order != CHASE):
        return
    for index in near:
        if others[index].party == me.party and 0 < others[index].rest < me.rest:
            return
    agent.rest = 0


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
