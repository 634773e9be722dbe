"""How a party comes to rest round a target that only a few of them can touch."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.crowd.arrival import come_to_rest, stopping_gap
from gamepath.crowd.manners import GIVE_UP_AFTER, rests_at_goal_of
from gamepath.crowd.neighbours import Buckets, Sorting, find_near
from gamepath.crowd.records import ARRIVED, CHASE, MOVING, PATROL, Record, Records, radius_of
from gamepath.crowd.review import LEEWAY, wake
from gamepath.level.walking.lattice import Lattice, clamp, length, pixel_length, to_pixels

_PACKING = 0.6  # The share of the ground that a resting party covers.
_PATIENCE, _ROAMING_PATIENCE = 0.15, 1.5  # Seconds.
_MOST_TRIES = 6
_WIDEST_TURN = 2.2
_TURN_RATE = 0.8  # Radians for each radius walked.


@inline_kernel
def presses_in(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether an agent pushes its resting party on, so that the heap is centred on the goal."""
    return bool(agent.order != CHASE and agent.roamed and _may_roam(lattice, agent, party))


@inline_kernel
def _heap_radius(agent: Record, party: Record) -> float:
    return radius_of(agent) * math.sqrt(party.resting / _PACKING)


@inline_kernel
def _may_roam(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether it is worth looking for a nearer place round the heap of those that rest."""
    radius, heap = radius_of(agent), _heap_radius(agent, party)
    longest = 4 * heap
    if agent.order == CHASE:
        gap = stopping_gap(agent)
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
    pace: float,
    dt: float,
) -> None:
    """Steer an agent round those of its party that rest, and rest it when it can do no better.

    `pace` is the share of a full step that it has just made.
    """
    walked, mate = agent.speed * dt, others[max(leans_on, 0)]
    turn = min(_TURN_RATE * walked / me.radius, 0.4)
    if leans_on >= 0 and _may_roam(lattice, agent, party):
        if agent.roamed == 0:
            agent.stalled = 0
            on_left = me.way_x * (mate.y - me.y) > me.way_y * (mate.x - me.x)
            agent.roamed = -1e-3 if on_left else 1e-3
        # It keeps to one side, turning out when it is held up and in again when it is not.
        side = math.copysign(1.0, agent.roamed)
        agent.roamed += side * walked
        agent.turn = side * clamp(abs(agent.turn) + turn * (0.7 - pace) * 2, 0.0, _WIDEST_TURN)
        held = agent.order == CHASE and agent.stalled > _ROAMING_PATIENCE
    else:
        agent.turn = math.copysign(max(abs(agent.turn) - turn, 0.0), agent.turn)
        held = agent.stalled > _PATIENCE
    slow = agent.headway < 0.25 and (agent.turn == 0 or length(agent.trend_x, agent.trend_y) < 0.4)
    agent.stalled = clamp(agent.stalled + (dt if slow else -2 * dt), 0.0, GIVE_UP_AFTER + 0.5)
    if leans_on >= 0 and held and slow:
        come_to_rest(agent, party, mate.rest + 1)
        agent.turn = 0
        if agent.order == CHASE and agent.state != ARRIVED:
            layer = 1.1 * (me.radius + mate.radius)
            agent.closer = min(max(mate.rest * layer, mate.closer + layer), agent.stop_at)


@inline_kernel
def keep_resting(
    agent: Record, party: Record, me: Record, others: Records, near: NDArray[np.int32]
) -> None:
    """Wake an agent when those that held it up have gone, and pass on calls to move closer."""
    if agent.state == ARRIVED and agent.order != CHASE:
        return
    held_up = False
    for index in near:
        other = others[index]
        held_up |= other.rest < me.rest and rests_at_goal_of(me, other)
        if other.closer > agent.closer and other.rest > me.rest and rests_at_goal_of(other, me):
            agent.closer = other.closer
    reach = agent.stop_at + party.half_width + me.radius
    could_be_in_reach = agent.state == MOVING and _heap_radius(agent, party) < reach
    if me.rest > 1 and (could_be_in_reach or not held_up) and _tries_again(agent):
        agent.rest = 0
        if could_be_in_reach:
            agent.roamed, agent.stalled = math.copysign(1e-3, agent.roamed), 0


@inline_kernel
def _tries_again(agent: Record) -> bool:
    """While nothing changes, a few tries are all that it gets: so every heap comes to rest."""
    agent.tries = min(agent.tries + 1, _MOST_TRIES + 1)
    return bool(agent.tries <= _MOST_TRIES)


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
    for near in found[: find_near(buckets, sorting, index, (x, y), 0.0, found)]:
        other = buckets.sorted[near]
        if length(other.x - x, other.y - y) < me.radius + other.radius:
            return
    wake(agent)
