"""Describing an agent to avoidance, and reading back the step that it is left with."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.avoidance.right_of_way import LOSING, forget_struggle, take_stock
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.codes import (
    ABSENT,
    BYSTANDER,
    CHASE,
    CORNER,
    END,
    KEEP_RANGE,
    SETTLER,
    SHORT,
    WALKER,
)
from gamepath.crowd.records import NOBODY, Record, box_of
from gamepath.crowd.states import SETTLED, WALKING, is_on_its_feet, may_retry
from gamepath.level.walking.collision import fits, slide
from gamepath.level.walking.lattice import (
    Box,
    Lattice,
    Pair,
    box_round,
    cost_at,
    length,
    to_pixels,
)

_WALL_NOTICE = 3.0  # Strides.
_SAME_STEP = 2e-3  # Strides.


@inline_kernel
def leave_company(agent: Record) -> None:
    disc = agent.disc
    disc.role, disc.leans_on, disc.shoved, disc.sways = ABSENT, 0, 0, 0
    disc.spot_taken = disc.pressed = disc.barred = False


@inline_kernel
def describe(lattice: Lattice, agent: Record, target: Record, dt: float) -> None:
    """Fill in the disc of an agent that has neighbours, once it knows the step that it wants."""
    body, steering, order, disc = agent.body, agent.steering, agent.order, agent.disc
    if not is_on_its_feet(agent) or steering.carried:
        leave_company(agent)
        return
    disc.x, disc.y = to_pixels(lattice, body.x, body.y)
    disc.radius, disc.solid, disc.vx, disc.vy = body.radius, body.solid, steering.vx, steering.vy
    disc.stride = body.speed * dt / cost_at(lattice, body.x, body.y)
    want_x, want_y = to_pixels(lattice, steering.next_x - body.x, steering.next_y - body.y)
    disc.want_x, disc.want_y, wanted = want_x, want_y, length(want_x, want_y)
    was_alone, is_walker = disc.role == ABSENT, wanted > 1e-9 * body.radius
    disc.way_x, disc.way_y = (want_x / wanted, want_y / wanted) if is_walker else (0.0, 0.0)
    disc.role = WALKER if is_walker else SETTLER if agent.status.phase == SETTLED else BYSTANDER
    if was_alone or agent.status.phase != WALKING:
        forget_struggle(disc)
    has_had_enough = disc.shoved > TUNING.most_shoved * body.radius
    disc.firm = not is_walker and (body.solid or body.speed == 0 or has_had_enough)
    disc.depth = agent.status.depth
    disc.aim_x, disc.aim_y = to_pixels(lattice, steering.aim_x, steering.aim_y)
    disc.course_x, disc.course_y = disc.way_x, disc.way_y
    to_aim = (disc.aim_x - disc.x) ** 2 + (disc.aim_y - disc.y) ** 2
    disc.is_turning = (
        steering.aim == CORNER and to_aim < (TUNING.merge_range * 2 * body.radius) ** 2
    )
    if disc.is_turning:
        disc.course_x, disc.course_y = steering.onward_x, steering.onward_y
    disc.pivot_x, disc.pivot_y = to_pixels(lattice, steering.pivot_x, steering.pivot_y)
    disc.turn, disc.room = steering.turn, steering.room if steering.turn else 0
    disc.goal_x, disc.goal_y = to_pixels(lattice, order.goal_x, order.goal_y)
    if order.kind == KEEP_RANGE and order.has_own_goal:
        disc.goal_x = math.nan  # One that backs off does not queue: anywhere out there will do.
    disc.stop_at, disc.falls_short = order.stop_at, agent.route.ending == SHORT
    disc.sees_end = steering.aim == END or agent.status.phase == SETTLED
    disc.is_weary = not may_retry(agent)
    disc.quarry = target.slot if order.kind == CHASE else NOBODY
    disc.tolerance = max(agent.status.retries - 2, 0) * body.radius
    hole = max(order.stop_at, 2 * body.radius * (order.kind != CHASE))
    if order.kind == CHASE:
        hole += max(target.half_width, target.half_height) + body.radius
    settled = max(target.was_settled, 1) if not order.has_own_goal else 1
    disc.heap = math.sqrt(hole**2 + settled * body.radius**2 / TUNING.packing)
    if disc.is_weary:
        disc.heap = math.inf
    reach = box_round(lattice, _WALL_NOTICE * disc.stride, _WALL_NOTICE * disc.stride)
    padded = Box(body.half_x + reach.half_x, body.half_y + reach.half_y)
    disc.by_wall = (steering.in_throng or disc.contacts > 0) and not fits(
        lattice, padded, body.x, body.y
    )
    if disc.by_wall:
        _measure_room(lattice, agent, reach)


@kernel
def _measure_room(lattice: Lattice, agent: Record, reach: Box) -> None:
    """It slows before a wall that others push it at, but not before one that its route grazes."""
    disc, box, x, y = agent.disc, box_of(agent), agent.body.x, agent.body.y
    across, down = agent.steering.next_x - x, agent.steering.next_y - y
    ease = 1 / _WALL_NOTICE
    disc.left = max((x - slide(lattice, box, x, y, -reach.half_x, 0.0)[0]) * ease, -across)
    disc.right = max((slide(lattice, box, x, y, reach.half_x, 0.0)[0] - x) * ease, across)
    disc.up = max((y - slide(lattice, box, x, y, 0.0, -reach.half_y)[1]) * ease, -down)
    disc.down = max((slide(lattice, box, x, y, 0.0, reach.half_y)[1] - y) * ease, down)


@inline_kernel
def is_undisturbed(disc: Record, step: Pair) -> bool:
    """Whether a step is as good as the one that it wanted."""
    least = _SAME_STEP * disc.stride if disc.role == WALKER else TUNING.least_push * disc.radius
    return bool(length(step[0] - disc.want_x, step[1] - disc.want_y) <= least)


@inline_kernel
def smoothed_step(disc: Record, speed: float, dt: float) -> Pair:
    """Its step, with no sharper change from the last than the eye takes for smooth."""
    last_x, last_y = disc.vx * dt, disc.vy * dt
    dx, dy = disc.step_x - last_x, disc.step_y - last_y
    share = min(TUNING.sharpest_change * speed * dt * dt / max(length(dx, dy), 1e-30), 1.0)
    return last_x + dx * share, last_y + dy * share


@inline_kernel
def _turns_back(disc: Record, step: Pair) -> bool:
    return bool(step[0] * disc.last_x + step[1] * disc.last_y < 0)


@inline_kernel
def would_tremble(disc: Record, step: Pair) -> bool:
    """Whether this step would turn it back again, just after or once too often."""
    is_hasty = disc.steady_for < TUNING.steadiness * disc.radius
    is_nudged = length(disc.step_x, disc.step_y) < TUNING.nudge * disc.stride
    has_swayed_enough = is_nudged and disc.sways >= TUNING.most_sways
    return bool(_turns_back(disc, step) and (is_hasty or has_swayed_enough))


@inline_kernel
def is_creeping(disc: Record, step: Pair) -> bool:
    """Whether one that stands is left with next to nothing of a push, as it is wedged in."""
    return bool(disc.role != WALKER and length(step[0], step[1]) < _SAME_STEP * disc.stride)


@inline_kernel
def note_step(disc: Record, step: Pair, dt: float) -> None:
    """Remember the step that it has made in the end."""
    disc.steady_for += disc.stride
    if step[0] or step[1]:
        if _turns_back(disc, step):
            disc.steady_for, disc.sways = 0, min(disc.sways + 1, TUNING.most_sways)
        disc.last_x, disc.last_y = step
    if disc.role == WALKER or disc.contest == LOSING:
        disc.sways = 0
    if disc.role == WALKER:
        take_stock(disc, step[0], step[1], dt)
    elif disc.contest == LOSING:
        disc.shoved += length(step[0], step[1])
    else:
        disc.shoved = max(disc.shoved - disc.radius * dt, 0)
