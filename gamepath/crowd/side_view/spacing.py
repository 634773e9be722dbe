"""Keeping agents with gravity from standing on one spot.

On a ledge nobody can step round another, so those that move pass through each other. One that
comes up behind another that rests at the same goal stops there, and those that rest too close
together shuffle apart.
"""

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.crowd.codes import NO_ORDER, SHORT
from gamepath.crowd.records import NOBODY, Record, Records, Slots
from gamepath.crowd.side_view.records import goes_by_party
from gamepath.level.side_view.walker import ON_FOOT
from gamepath.level.walking.lattice import clamp

_SPACING = 0.8  # How far apart two stand, as a share of the distance at which they touch.
_STILL_HELD = 1.25  # One that has stopped goes on only at so many times that distance.
_CONTENT = 0.015  # The share of the spacing by which it may be crowded, and not shuffle.
_MOST_LOOKED_PAST = 4  # Of those that rest beside it and have other goals.
_SHUFFLE_SPEED = 0.5  # As a share of its speed.
_SPRING = 12.0  # It shuffles at so many times its overlap each second.


def make_room(agents: Records, runners: Records, slots: Slots, tile: int, dt: float) -> None:
    """Set `held`, `pressed` and the shuffle of every agent with gravity."""
    keys = np.empty(len(slots))
    if floors := _sort_keys(agents, runners, slots, tile, keys):
        order = slots[keys.argsort()]
        neighbours, latest = np.empty((len(runners), 2), np.int64), np.empty(floors + 2, np.int64)
        _make_room(agents, runners, order, tile, dt, neighbours, latest)


@kernel
def _sort_keys(agents: Records, runners: Records, slots: Slots, tile: int, keys: Array) -> int:
    """Return how many rows of tiles there are down to the lowest that rests. 0 if none does."""
    floors = 0
    for index in range(len(slots)):
        slot = slots[index]
        runner = runners[slot]
        # Of two on one spot, the later is behind.
        keys[index] = runner.walker.x - 1e-9 * slot * agents[slot].body.facing_x
        runner.pressed, runner.walker.shuffle = False, 0.0
        runner.held &= runner.rests
        if runner.rests and runner.walker.mode == ON_FOOT:
            floors = max(floors, int(runner.walker.y / tile) + 2)
    return floors


@kernel
def _make_room(
    agents: Records,
    runners: Records,
    order: Slots,
    tile: int,
    dt: float,
    neighbours: Array,
    latest: Array,
) -> None:
    for side in range(2):  # Find the nearest that rests on the left of each, then on the right.
        latest[:] = NOBODY
        for step in range(len(order)):
            slot = order[len(order) - 1 - step if side else step]
            walker, nearest, least = runners[slot].walker, NOBODY, np.inf
            floor = int(max(walker.y, 0.0) / tile) + 1
            if walker.mode == ON_FOOT and floor + 1 < len(latest):
                for other in latest[floor - 1 : floor + 2]:
                    if other != NOBODY:
                        there = runners[other].walker
                        is_level = abs(there.y - walker.y) < agents[slot].body.half_y + tile / 4
                        if is_level and abs(there.x - walker.x) < least:
                            nearest, least = other, abs(there.x - walker.x)
                if runners[slot].rests:
                    latest[floor] = slot
            neighbours[slot, side] = nearest
    for slot in order:
        _place_among(agents, runners, slot, neighbours, dt)


@inline_kernel
def _place_among(
    agents: Records, runners: Records, slot: int, neighbours: Array, dt: float
) -> None:
    agent, runner = agents[slot], runners[slot]
    walker, was_held, push, spacing = runner.walker, runner.held, 0.0, 0.0
    is_first, is_idle = _is_there(runner), agent.order.kind == NO_ORDER
    runner.held = False
    for side in range(2):
        beside = neighbours[slot, side]
        if not is_idle:
            beside = _nearest_rival(agents, runners, slot, neighbours[:, side])
        if beside == NOBODY:
            continue
        other, its, way = agents[beside], runners[beside], 2 * side - 1
        spacing = _SPACING * (agent.body.half_x + other.body.half_x)
        distance = abs(its.walker.x - walker.x)
        leads = _is_there(its) or (its.held and its.walker.heading == way)
        if leads and walker.heading == way and not (runner.in_reach or runner.in_hazard):
            limit = spacing * (_STILL_HELD if was_held else 1.0) + walker.speed * dt
            if distance < limit:
                runner.held = its.pressed = True
        if distance < spacing:
            push -= way * (spacing - distance)
            outranks = _is_nearer(its, beside, runner, slot) or not _would_queue(other, agent)
            is_first &= not (_is_there(its) and outranks)
    stays = is_idle or runner.held or _is_there(runner)
    if runner.rests and stays and not is_first and abs(push) > _CONTENT * spacing:
        most = _SHUFFLE_SPEED * walker.speed
        walker.shuffle = clamp(push * min(_SPRING, 0.4 / max(dt, 1e-9)), -most, most)


@inline_kernel
def _nearest_rival(agents: Records, runners: Records, slot: int, next_along: Array) -> int:
    """The nearest on one side that it would queue behind, or NOBODY."""
    beside = next_along[slot]
    for _ in range(_MOST_LOOKED_PAST):
        if beside == NOBODY or _defers(
            agents[slot], runners[slot], agents[beside], runners[beside]
        ):
            return int(beside)
        beside = next_along[beside]
    return NOBODY


@inline_kernel
def _is_there(runner: Record) -> bool:
    """Whether it rests because its order is done, as far as it can be."""
    return bool(runner.in_reach or runner.walker.at_end)


@inline_kernel
def _is_nearer(runner: Record, slot: int, other: Record, other_slot: int) -> bool:
    """Whether the first is nearer to its goal than the second. A tie goes to the earlier slot."""
    miss = abs(runner.walker.x - runner.walker.goal.x)
    its = abs(other.walker.x - other.walker.goal.x)
    return bool(miss < its - 1e-9 or (miss <= its + 1e-9 and slot < other_slot))


@inline_kernel
def _defers(agent: Record, runner: Record, other: Record, its: Record) -> bool:
    """Whether it would queue behind another. Pushed away by any other, it would walk back."""
    if other.order.kind == NO_ORDER or not _would_queue(agent, other):
        return False
    spacing = _SPACING * (agent.body.half_x + other.body.half_x)
    goal, theirs = runner.walker.goal, its.walker.goal
    is_party = agent.order.target == other.order.target and goes_by_party(agent)
    is_near = abs(goal.x - theirs.x) < spacing and abs(goal.y - theirs.y) < agent.body.half_y
    return bool(is_near or (is_party and goes_by_party(other)))


@inline_kernel
def _would_queue(agent: Record, other: Record) -> bool:
    """It does not queue behind one that stops further off, or that has no way on when it has."""
    is_as_able = other.route.ending != SHORT or agent.route.ending == SHORT
    return bool(is_as_able and other.order.stop_at <= agent.order.stop_at)
