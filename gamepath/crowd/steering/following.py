"""Where each agent would get to in one step, were it alone."""

import math

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.avoidance.crowding import Company
from gamepath.crowd.avoidance.discs import describe, leave_company
from gamepath.crowd.codes import CORNER, CURRENT, END, FOLLOW, LINK, NO_AIM, NO_ROUTE
from gamepath.crowd.events import AT_LINK, AT_STOP, OVER_LINK, Events, report
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.orders.goals import is_done_waiting
from gamepath.crowd.records import ALL_LINES, Record, Scene, Slots, Tables, box_of
from gamepath.crowd.routes import drop_route
from gamepath.crowd.states import CROSSING, ESCAPING, SETTLED, WALKING
from gamepath.crowd.steering.aiming import Guide, take_aim
from gamepath.crowd.steering.cruising import start_cruising
from gamepath.crowd.steering.footing import walk_out
from gamepath.crowd.steering.inertia import safe_speed
from gamepath.crowd.steering.links import glide
from gamepath.crowd.steering.reach import HAIR, gap_to_goal, is_within, stopping_gap, stops_short
from gamepath.level.walking.collision import is_clear
from gamepath.level.walking.lattice import length, pixel_length
from gamepath.level.walking.smoothing import bend, travel

_MOST_PIECES = 100_000
_THRONG = 3  # Neighbours.


@kernel
def follow_routes(
    scene: Scene,
    tables: Tables,
    slots: Slots,
    guide: Guide,
    company: Company,
    events: Events,
    dt: float,
    resumes: bool,
) -> None:
    """Set `next_x` and `next_y` of agents that follow this guide, and describe their discs."""
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), ALL_LINES)
        agent = tables.agents[np.uint32(slot)]
        steering, phase, event = agent.steering, agent.status.phase, 0
        steering.cruises, steering.has_steered = False, True
        if not resumes:
            steering.next_x, steering.next_y, steering.time_left = agent.body.x, agent.body.y, dt
        steering.at_end, had_company = False, steering.in_company
        neighbours = company.neighbours.counts[slot]
        steering.in_company = neighbours > 0
        steering.in_throng = neighbours >= _THRONG or (neighbours > 0 and agent.disc.stalled > 0)
        if phase == WALKING:
            event = _walk(scene, tables, agent, guide, dt)
        elif phase == CROSSING:
            event = OVER_LINK * glide(scene.lattice, agent)
        elif phase == ESCAPING:
            walk_out(scene.lattice, agent, guide.nodes)
        if agent.order.has_next_stop and (steering.at_end or phase == SETTLED):
            is_done, steering.time_left = is_done_waiting(agent, steering.time_left)
            event = AT_STOP * is_done
        if event:
            report(events, event, slot)
        if steering.in_company:
            describe(scene.lattice, agent, tables.targets[agent.order.target], dt)
        elif had_company:
            steering.look_in *= not steering.off_line  # So that it can cruise again.
            leave_company(agent)


@inline_kernel
def _walk(scene: Scene, tables: Tables, agent: Record, guide: Guide, dt: float) -> int:
    """Spend the step's time on its route. Returns AT_LINK, or else 0.

    Alone, it looks ahead by distance walked and not by frames, so its way is the same at any rate.
    One that others hold up will not get to where its step leads, so it must not look from there.
    """
    lattice, steering, speed = scene.lattice, agent.steering, agent.body.speed
    is_held = steering.in_company and agent.disc.stalled > 0
    for _ in range(_MOST_PIECES):
        x, y = steering.next_x, steering.next_y
        room = _room_to_walk(scene, agent, tables.targets[agent.order.target], x, y)
        if room == 0:
            steering.at_end = True
            break
        is_at_aim = x == steering.aim_x and y == steering.aim_y
        if steering.look_in <= 0 or is_at_aim:
            if is_held and steering.time_left < dt and steering.aim == CORNER:
                break
            take_aim(scene, tables, agent, guide, (x, y))
            is_at_aim = x == steering.aim_x and y == steering.aim_y
        if steering.aim == NO_AIM or agent.route.status == NO_ROUTE:
            break
        if steering.aim == LINK and (is_at_aim or _is_by_link(scene, agent, x, y)):
            return AT_LINK
        if is_at_aim:
            steering.at_end = steering.aim == END and agent.route.status == CURRENT
            if not steering.at_end and (guide.field or steering.aim != END):
                drop_route(agent)
            break
        if agent.body.acceleration < math.inf:
            passes = agent.order.kind == FOLLOW and agent.order.has_next_stop
            speed = safe_speed(lattice, agent, room, passes, dt)
        effort = speed * steering.time_left
        if effort <= 0:
            break
        to_x, to_y = bend(lattice, x, y, steering.aim_x, steering.aim_y)
        dx, dy = to_x - x, to_y - y
        cells = length(dx, dy)
        limit = 1.0 if is_held else min(1.0, (steering.look_in + 1e-3) / cells)
        limit = min(limit, room / pixel_length(lattice, dx, dy))
        share, spent = travel(lattice, x, y, dx * limit, dy * limit, effort)
        if share * limit < 1:
            to_x, to_y = x + dx * share * limit, y + dy * share * limit
        if steering.off_line and not is_clear(lattice, box_of(agent), x, y, to_x, to_y):
            steering.look_in = 0
            continue
        steering.next_x, steering.next_y = to_x, to_y
        steering.look_in -= cells * share * limit
        steering.time_left = 0.0 if share < 1 else max(steering.time_left - spent / speed, 0.0)
        if share < 1:
            start_cruising(lattice, agent, (x, y), (dx * share * limit, dy * share * limit), effort)
            break
    return 0


@inline_kernel
def _room_to_walk(scene: Scene, agent: Record, target: Record, x: float, y: float) -> float:
    """How many pixels it can surely walk before it is near enough."""
    if not stops_short(agent):
        return math.inf
    gap = stopping_gap(agent)
    spare = gap_to_goal(scene.lattice, agent, target, x, y) - gap
    if spare > HAIR:
        return spare
    if is_within(scene, agent, target, (x, y), gap):
        return 0.0
    return HAIR if spare > 0 else pixel_length(scene.lattice, 0.25, 0.0)


@inline_kernel
def _is_by_link(scene: Scene, agent: Record, x: float, y: float) -> bool:
    """In a crowd, or at speed, it need not stand on the link's very point."""
    steering, body = agent.steering, agent.body
    miss = pixel_length(scene.lattice, steering.aim_x - x, steering.aim_y - y)
    is_lax = steering.in_company or body.acceleration < math.inf or not body.driven
    return bool(is_lax and miss <= max(2 * body.radius, 1.0))
