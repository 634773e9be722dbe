"""How a party comes to rest round a target that only a few of them can touch."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.crowd.arrival import come_to_rest, tries_again
from gamepath.crowd.manners import GIVE_UP_AFTER, is_passing, rests_at_goal_of
from gamepath.crowd.neighbours import Buckets, Sorting, find_near
from gamepath.crowd.records import ARRIVED, CHASE, PATROL, Record, Records
from gamepath.crowd.review import LEEWAY, wake
from gamepath.level.walking.lattice import Lattice, clamp, length, pixel_length, to_pixels

_PACKING = 0.6  # The share of the ground that a resting party covers.
_PATIENCE, _ROAMING_PATIENCE = 0.15, 1.5  # Seconds.
_WIDEST_TURN = 2.2
_TURN_RATE = 0.8  # Radians for each radius walked.


@inline_kernel
def presses_in(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether an agent pushes those that rest on, so that the heap is centred on the goal."""
    if not (agent.roamed and _may_roam(lattice, agent, party)):
        return False
    return bool(agent.order != CHASE or _reach_has_room(agent, party))


@inline_kernel
def _heap_radius(agent: Record, party: Record) -> float:
    return float(agent.radius * math.sqrt(max(party.resting, 1) / _PACKING))


@inline_kernel
def _reach_has_room(agent: Record, party: Record) -> bool:
    # Reach is a rounded square, and a pressed heap is tight.
    reach = 1.25 * (agent.stop_at + agent.radius)
    return bool(agent.order == CHASE and _heap_radius(agent, party) < reach)


@inline_kernel
def _may_roam(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Whether it is worth looking for a nearer place round the heap of those that rest."""
    if agent.hopeless or agent.order == PATROL:
        return False
    radius, heap = agent.radius, _heap_radius(agent, party)
    if _reach_has_room(agent, party):
        return bool(abs(agent.roamed) < 20 * heap)
    if agent.order == CHASE:
        heap = length(heap, party.half_width + radius)
    distance = pixel_length(lattice, agent.goal_x - agent.x, agent.goal_y - agent.y)
    # Far beyond the heap, it is walls that string the party out.
    return bool(heap < distance < 2 * (heap + radius) and abs(agent.roamed) < 5 * heap)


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
    """Steer an agent round those that rest at its goal, and rest it when it can do no better.

    `pace` is the share of a full step that it has just made.
    """
    walked, mate = agent.speed * dt, others[max(leans_on, 0)]
    turn, patience = min(_TURN_RATE * walked / me.radius, 0.4), _PATIENCE
    if leans_on >= 0 and _may_roam(lattice, agent, party):
        if agent.roamed == 0:
            on_left = me.way_x * (mate.y - me.y) > me.way_y * (mate.x - me.x)
            agent.roamed, agent.stalled = -1e-3 if on_left else 1e-3, 0
        # It keeps to one side, turning out when it is held up and in again when it is not.
        side = math.copysign(1.0, agent.roamed)
        widest = _WIDEST_TURN / 3 if _reach_has_room(agent, party) else _WIDEST_TURN
        agent.roamed += side * walked
        agent.turn = side * clamp(abs(agent.turn) + turn * (0.7 - pace) * 2, 0.0, widest)
        patience = GIVE_UP_AFTER if presses_in(lattice, agent, party) else _ROAMING_PATIENCE
    else:
        agent.turn = math.copysign(max(abs(agent.turn) - turn, 0.0), agent.turn)
    slow = agent.headway < 0.25 and (agent.turn == 0 or length(agent.trend_x, agent.trend_y) < 0.4)
    agent.stalled = clamp(agent.stalled + (dt if slow else -2 * dt), 0.0, GIVE_UP_AFTER + 0.5)
    if leans_on >= 0 and slow and agent.stalled > patience:
        come_to_rest(agent, party, mate.rest + 1)
        agent.turn = 0


@inline_kernel
def keep_resting(agent: Record, me: Record, others: Records, near: NDArray[np.int32]) -> None:
    """Wake an agent that is short of its goal when those that held it up have gone."""
    held_up = me.rest == 1 or (agent.state == ARRIVED and agent.order != CHASE)
    for index in near:
        other = others[index]
        held_up |= other.rest < me.rest and rests_at_goal_of(me, other)
        if is_passing(me, other):
            agent.tries = 0
    if not held_up and tries_again(agent):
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
    for near in found[: find_near(buckets, sorting, index, (x, y), 0.0, found)]:
        other = buckets.sorted[near]
        if length(other.x - x, other.y - y) < me.radius + other.radius:
            return
    wake(agent)
