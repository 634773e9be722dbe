"""The end of an update: who has moved, who settles or wakes, and what the game is told."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.avoidance.settling import is_held_up
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.codes import (
    AT_GOAL,
    CHASE,
    CURRENT,
    END,
    KEEP_RANGE,
    NO_AIM,
    NO_ORDER,
    NO_ROUTE,
    SHORT,
)
from gamepath.crowd.events import ARRIVAL, Events, report
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.records import CONCLUDING_LINES, STEERING_LINES, Record, Scene, Slots, Tables
from gamepath.crowd.states import (
    ARRIVED,
    SETTLED,
    WALKING,
    is_on_its_feet,
    may_retry,
    publish_state,
    retry,
    settle,
    wake,
)
from gamepath.crowd.steering.footing import LEEWAY
from gamepath.crowd.steering.inertia import turn_towards
from gamepath.crowd.steering.reach import (
    ROUNDING,
    gap_to_goal,
    is_within,
    reach_of,
    stopping_gap,
    stops_short,
)
from gamepath.level.walking.lattice import Lattice, length, pixel_length, to_pixels, to_world

_HELD_UP = 1.0  # Seconds, after which one in reach is content not to get further in.


@kernel
def conclude(
    scene: Scene,
    tables: Tables,
    slots: Slots,
    events: Events,
    dt: float,
    moved: Slots,
) -> tuple[int, int]:
    moves = followers = 0
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), CONCLUDING_LINES)
        soon = slots[min(index + 3, len(slots) - 1)]
        if tables.agents[soon].steering.has_steered:
            prefetch_lines(tables.agents, soon, STEERING_LINES)
        agent = tables.agents[slot]
        target, in_reach, has_left = tables.targets[agent.order.target], False, True
        has_steered = agent.steering.has_steered or not agent.steering.cruises or dt == 0
        agent.steering.has_steered = False
        if not has_steered:
            has_left = stops_short(agent)
        elif agent.order.kind != NO_ORDER and is_on_its_feet(agent):
            has_left = False
            if stops_short(agent):
                in_reach, has_left = _judge_reach(scene, agent, target)
            if not in_reach:
                _settle_or_wake(scene.lattice, agent)
        if publish_state(agent, in_reach, has_left, dt):
            report(events, ARRIVAL, slot)
        if has_steered or agent.body.turn_rate < math.inf:
            _face(scene.lattice, agent, target, dt)
        if _publish_position(scene.lattice, agent, target, dt):
            moved[moves] = slot
            moves += 1
        if agent.status.phase == SETTLED:
            target.settled += 1
        followers += agent.status.phase == WALKING and not (
            agent.route.is_first or agent.route.queued
        )
    return moves, followers


@inline_kernel
def _judge_reach(scene: Scene, agent: Record, target: Record) -> tuple[bool, bool]:
    """Return whether one that stops short is in reach, and whether it is well out of reach."""
    body, status, steering = agent.body, agent.status, agent.steering
    gap, reach = gap_to_goal(scene.lattice, agent, target, body.x, body.y), reach_of(agent)
    has_left = gap > reach + body.radius / 2 + ROUNDING
    in_reach = not has_left and gap >= agent.order.keep_off - LEEWAY
    in_reach = in_reach and is_within(scene, agent, target, (body.x, body.y), reach)
    if not in_reach:
        if status.depth == 1 and status.state == ARRIVED:
            retry(agent)
    elif status.depth == 1:
        has_room_ahead = gap > agent.order.keep_off + 2 * body.radius
        if agent.disc.pressed and has_room_ahead and may_retry(agent):
            retry(agent)
    else:
        is_held = status.depth > 1 or (steering.in_company and agent.disc.stalled > _HELD_UP)
        if is_held or gap <= stopping_gap(agent) + ROUNDING:
            _settle_here(agent)
    return in_reach, has_left


@inline_kernel
def _settle_or_wake(lattice: Lattice, agent: Record) -> None:
    steering, status, disc = agent.steering, agent.status, agent.disc
    slack = ROUNDING if agent.body.driven else LEEWAY
    # One that cannot get there anyway does not fight for the last of the way.
    is_resigned = agent.route.ending == SHORT and (
        not may_retry(agent) or disc.claim > TUNING.longest_contest
    )
    has_stopped = status.phase == SETTLED or disc.stalled > TUNING.patience
    if is_resigned and has_stopped and steering.in_company and agent.route.status == CURRENT:
        _settle_here(agent)
    elif status.phase == WALKING:
        is_crowded_out = steering.in_company and disc.stalled > TUNING.circling_patience
        if is_crowded_out and steering.aim == END and agent.route.status == CURRENT:
            is_there = not stops_short(agent) and _miss(lattice, agent) < agent.body.radius / 2
        else:
            is_there = False
        if is_there or (steering.at_end and _miss(lattice, agent) <= slack):
            settle(agent, 1)
        elif steering.in_company and is_held_up(disc) and not agent.route.is_first:
            settle(agent, disc.leans_on + 1)
    elif status.depth > 1:
        if not disc.leans_on:
            retry(agent)
    elif _miss(lattice, agent) > agent.body.radius + slack:
        retry(agent)
    elif _miss(lattice, agent) > 2 * slack and not disc.spot_taken:
        wake(agent)


@inline_kernel
def _settle_here(agent: Record) -> None:
    steering = agent.steering
    steering.aim_x, steering.aim_y, steering.look_in = agent.body.x, agent.body.y, 0
    settle(agent, 1)


@inline_kernel
def _miss(lattice: Lattice, agent: Record) -> float:
    steering = agent.steering
    return pixel_length(lattice, steering.aim_x - agent.body.x, steering.aim_y - agent.body.y)


@inline_kernel
def _face(lattice: Lattice, agent: Record, target: Record, dt: float) -> None:
    """It faces its way, whatever jostles it, and its target once it is there."""
    body, steering, kind = agent.body, agent.steering, agent.order.kind
    if agent.status.phase == SETTLED or agent.status.state == ARRIVED:
        if kind != CHASE and kind != KEEP_RANGE:
            return
        dx, dy = target.x - body.x, target.y - body.y
    elif is_on_its_feet(agent) and (steering.aim == NO_AIM or agent.route.status == NO_ROUTE):
        return
    else:
        dx, dy = steering.aim_x - body.x, steering.aim_y - body.y
        if lattice.four_way and not steering.in_company:
            dx, dy = body.x - steering.from_x, body.y - steering.from_y
    dx, dy = to_pixels(lattice, dx, dy)
    # An aim that it is about to pass swings round it.
    if not steering.in_company or length(dx, dy) > body.radius:
        turn_towards(body, dx, dy, steering.in_company, dt)


@inline_kernel
def _publish_position(lattice: Lattice, agent: Record, target: Record, dt: float) -> bool:
    """Turn an update's steps into a velocity and a position. True if the body is to be moved."""
    body, steering = agent.body, agent.steering
    dx, dy = to_pixels(lattice, body.x - steering.from_x, body.y - steering.from_y)
    body.velocity_x, body.velocity_y = (dx * (1 / dt), dy * (1 / dt)) if dt else (0.0, 0.0)
    steering.next_x, steering.next_y = body.x, body.y
    is_carried, steering.carried = steering.carried, False
    if dx == 0 and dy == 0 and not is_carried:
        return False
    if not (body.driven or is_carried):
        body.x, body.y = steering.from_x, steering.from_y
        body.displaced = True  # Its footing is to be checked again, even if the game leaves it.
        return False
    x, y = to_world(lattice, body.x, body.y)
    body.world_x, body.world_y = x - body.offset_x, y - body.offset_y
    if steering.at_end and agent.route.ending == AT_GOAL:
        # Undo the rounding of the way to the lattice and back.
        goal_x, goal_y = agent.order.world_x, agent.order.world_y
        if not agent.order.has_own_goal:
            goal_x, goal_y = target.world_x, target.world_y
        if length(body.world_x - goal_x, body.world_y - goal_y) <= ROUNDING:
            body.world_x, body.world_y = goal_x, goal_y
    return True
