"""One look round for each disc: the step that it would like, and the contacts that limit it."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.intrinsics import prefetch
from gamepath.crowd.avoidance import lanes, right_of_way, settling
from gamepath.crowd.avoidance.contacts import add_contact
from gamepath.crowd.avoidance.dodging import sidestep, turned_step
from gamepath.crowd.avoidance.neighbours import Neighbours
from gamepath.crowd.avoidance.right_of_way import LOSING, UNOPPOSED, WINNING
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.codes import ABSENT, SETTLER, WALKER
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.records import DISC_LINES, Record, Records
from gamepath.level.walking.lattice import length

_GOLDEN_ANGLE = 2.399963
_ONCOMING = -0.5  # The cosine of the angle between two ways.


@kernel
def look_round(
    agents: Records, found: Neighbours, count: int, contacts: Records, dt: float
) -> None:
    """Set the step and list the contacts of each of the `count` agents that have company."""
    slots = found.company[:count]
    for index, slot in enumerate(slots):
        later = upcoming(slots, index)
        prefetch_lines(agents, later, DISC_LINES)
        prefetch(agents, later)
        prefetch(found.lists, later)
        prefetch(contacts, later)
        following = slots[min(index + 1, count - 1)]
        for other in found.lists[following, : found.counts[following]]:
            prefetch_lines(agents, other, DISC_LINES)
        me, near = agents[slot].disc, found.lists[slot, : found.counts[slot]]
        me.contacts, me.leans_on, me.barred = 0, 0, False
        if me.role == WALKER:
            _walk(agents, slot, near, contacts[slot], dt)
        elif me.role != ABSENT:
            _stand(agents, slot, near, contacts[slot], dt)


@inline_kernel
def _heeds(me: Record, slot: int, other: Record, other_slot: int) -> bool:
    """A chaser and its target have to touch."""
    return bool((other.role != ABSENT) & (me.quarry != other_slot) & (other.quarry != slot))


@inline_kernel
def _bearing(me: Record, slot: int, other: Record, other_slot: int) -> tuple[float, float, float]:
    """The unit vector to another disc, and the distance."""
    dx, dy = other.x - me.x, other.y - me.y
    distance = length(dx, dy)
    if distance > 1e-6:
        return dx * (1 / distance), dy * (1 / distance), distance
    # Two on one point part along a line of their own.
    angle = _GOLDEN_ANGLE * (slot + other_slot) + math.pi * (slot < other_slot)
    return math.cos(angle), math.sin(angle), 0.0


@inline_kernel
def _walk(
    agents: Records,
    slot: int,
    near: NDArray[np.int32],
    contacts: Records,
    dt: float,
) -> None:
    me = agents[slot].disc
    turn = round_heap = lane = 0.0
    keep_right = me.keep_right - dt / TUNING.lane_memory
    me.contest, me.claim_ahead, me.stuck_ahead = UNOPPOSED, 0, math.inf
    circles = settling.may_circle(me)
    for other_slot in near:
        other = agents[np.uint32(other_slot)].disc
        if not _heeds(me, slot, other, other_slot):
            continue
        x, y, distance = _bearing(me, slot, other, other_slot)
        contact = me.radius + other.radius
        is_ahead = x * me.way_x + y * me.way_y > 0
        touches = distance < contact * TUNING.touching + min(me.stride, contact / 4)
        squeeze = 0.0
        if other.role == WALKER and right_of_way.in_one_stream(me, other):
            share = 0.0
            if right_of_way.is_behind(me, other, slot < other_slot):
                share = 1.0
                if other.stride < 0.9 * me.stride:
                    turn += TUNING.overtake * sidestep(me, other, 0.0, dt)
                keep_right = max(keep_right, other.keep_right - TUNING.lane_falloff)
                me.claim_ahead = max(me.claim_ahead, other.claim)
                if touches:
                    me.stuck_ahead = min(me.stuck_ahead, other.stuck)
                    me.barred |= other.barred and me.stuck > TUNING.squeeze_after
            if me.room:
                lane = max(lane, lanes.lane_beside(me, other))
            if not (me.barred or other.barred):  # Squeezing gets no one past a solid agent.
                squeeze = min(max(me.stuck, other.stuck) - TUNING.gridlock_after, 1.0)
        elif other.role == WALKER:
            wins = right_of_way.has_right_of_way(me, other, slot < other_slot)
            share = TUNING.winner_share if wins else 1 - TUNING.winner_share
            oncoming = me.way_x * other.way_x + me.way_y * other.way_y < _ONCOMING
            dodge = sidestep(me, other, TUNING.right_bias * oncoming, dt)
            turn += TUNING.dodge * dodge
            keep_right += dt / TUNING.lane_forming * (oncoming and dodge < 0)
            if touches and is_ahead:
                me.contest = max(me.contest, WINNING if wins else LOSING)
                me.barred |= (me.solid or other.solid) and me.stuck > TUNING.gridlock_after
                if not wins:
                    me.stuck_ahead = min(me.stuck_ahead, other.stuck)
            squeeze = max(me.squeeze, other.squeeze)
        elif settling.holds_goal_of(me, other):
            share = 1.0
            if (touches and is_ahead) or (me.stalled > 1 and distance < contact * TUNING.propped):
                depth = settling.depth_towards_goal_of(me, other)
                me.leans_on = min(me.leans_on, depth) if me.leans_on else depth
            if circles and distance < contact * TUNING.support and (is_ahead or me.circled):
                round_heap = max(round_heap, settling.turn_to_clear(me, x, y, distance, contact))
        else:
            share = 1.0 if other.firm else TUNING.passer_share
            turn += TUNING.dodge * sidestep(me, other, 0.0, dt)
            if touches and is_ahead:
                me.contest = max(me.contest, WINNING)
                me.barred |= other.solid or (me.solid and other.firm)
            squeeze = me.squeeze
        if squeeze > 0 and not (me.solid or other.solid):
            contact *= 1 - squeeze
        add_contact(me, contacts, other, other_slot, (x, y, distance), contact, share, dt)
    me.keep_right = min(max(keep_right, 0.0), 1.0)
    lanes.change_lane(me, lane)
    turn -= TUNING.lane_angle * me.keep_right
    me.dodge += (turn - me.dodge) * min(me.stride / (TUNING.agility * me.radius), 1.0)
    if round_heap:
        me.step_x, me.step_y = settling.circling_step(me, round_heap)
    else:
        me.step_x, me.step_y = turned_step(me, lanes.wheeling_step(me), me.dodge)


@inline_kernel
def _stand(
    agents: Records,
    slot: int,
    near: NDArray[np.int32],
    contacts: Records,
    dt: float,
) -> None:
    me = agents[slot].disc
    me.step_x = me.step_y = 0
    me.contest, me.spot_taken, me.pressed = UNOPPOSED, False, False
    beyond, is_hemmed_in = 0, False
    for other_slot in near:
        other = agents[np.uint32(other_slot)].disc
        if not _heeds(me, slot, other, other_slot):
            continue
        contact = me.radius + other.radius
        if (other.x - me.x) ** 2 + (other.y - me.y) ** 2 > (contact * TUNING.support) ** 2:
            if me.is_weary:
                beyond = settling.depth_of_support(me, other) or beyond
            continue
        me.spot_taken |= length(other.x - me.aim_x, other.y - me.aim_y) < contact * TUNING.touching
        x, y, distance = _bearing(me, slot, other, other_slot)
        outranks = me.role == SETTLER and other.role >= WALKER and settling.holds_goal_of(other, me)
        if other.role == WALKER:
            share = 0.0 if outranks or me.firm else 1 - TUNING.passer_share
            contact *= 1 - other.squeeze
            me.pressed |= outranks and other.stalled > TUNING.patience
            if not outranks and distance < contact * TUNING.touching:
                me.contest = LOSING
                # It steps off the walker's line too, so as not to be swept along.
                side = 0.5 if x * other.way_y - y * other.way_x >= 0 else -0.5
                push = max(contact - distance + other.stride, 0.0) * share * side
                me.step_x, me.step_y = (
                    me.step_x - other.way_y * push,
                    me.step_y + other.way_x * push,
                )
        else:
            share, contact = 0.5, contact * TUNING.snug
            depth = settling.depth_of_support(me, other)
            if depth:
                me.leans_on, share = depth, 1.0
            is_hemmed_in |= x * (me.goal_x - me.x) + y * (me.goal_y - me.y) > 0
            if other.role == SETTLER and outranks and me.depth < other.depth:
                me.pressed, share = True, 0.0
            if other.solid:
                share = 1.0
            if distance >= contact and other.vx == 0 and other.vy == 0:
                continue
        if not me.solid:
            add_contact(me, contacts, other, other_slot, (x, y, distance), contact, share, dt)
    if is_hemmed_in and not me.leans_on:
        me.leans_on = beyond  # Or it would squeeze past a stranger, and be pushed back, for ever.
