"""Taking the steps that avoidance has left, within each agent's speed and clear of walls."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.intrinsics import prefetch
from gamepath.crowd.avoidance.contacts import allowed_share, deflected
from gamepath.crowd.avoidance.crowding import Company
from gamepath.crowd.avoidance.discs import (
    is_creeping,
    is_undisturbed,
    note_step,
    smoothed_step,
    would_tremble,
)
from gamepath.crowd.codes import ABSENT, CHASE, WALKER
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.records import ALL_LINES, Record, Slots, Tables, box_of
from gamepath.crowd.states import ESCAPING, is_on_its_feet
from gamepath.crowd.steering.footing import end_escape_if_free
from gamepath.crowd.steering.inertia import with_inertia
from gamepath.crowd.steering.reach import HAIR
from gamepath.level.walking.collision import fits, is_clear, slide
from gamepath.level.walking.lattice import TOUCH, Lattice, Pair, length, to_cells, to_pixels
from gamepath.level.walking.smoothing import travel


@kernel
def take_steps(lattice: Lattice, tables: Tables, slots: Slots, company: Company, dt: float) -> None:
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), ALL_LINES)
        prefetch(company.contacts, upcoming(slots, index))
        agent = tables.agents[slot]
        body, steering = agent.body, agent.steering
        x, y = steering.next_x, steering.next_y
        in_company = steering.in_company and agent.disc.role != ABSENT
        if in_company or (body.acceleration < math.inf and is_on_its_feet(agent)):
            x, y = _bent_step(lattice, tables, slot, company, in_company, dt)
        step = to_pixels(lattice, x - body.x, y - body.y)
        if in_company:
            note_step(agent.disc, step, dt)
        if steering.cruises and body.acceleration == math.inf:  # It may have turned in mid-step.
            dx, dy = steering.cruise_x * body.speed, steering.cruise_y * body.speed
            steering.vx, steering.vy = to_pixels(lattice, dx, dy)
        elif not steering.carried:
            steering.vx, steering.vy = step[0] * (1 / dt), step[1] * (1 / dt)
        body.x, body.y = x, y
        if agent.status.phase == ESCAPING:
            end_escape_if_free(lattice, agent)


@inline_kernel
def _bent_step(
    lattice: Lattice, tables: Tables, slot: int, company: Company, in_company: bool, dt: float
) -> Pair:
    """Where an agent ends up that others or its own weight keep from the step that it wants."""
    agent = tables.agents[slot]
    body, steering, disc = agent.body, agent.steering, agent.disc
    step = wanted = to_pixels(lattice, steering.next_x - body.x, steering.next_y - body.y)
    if in_company:
        step = float(disc.step_x), float(disc.step_y)
        is_pushed = disc.role != WALKER and not is_undisturbed(disc, step)
        if not steering.at_end and (disc.role == WALKER or is_pushed):
            step = _steadied(lattice, agent, step, dt)
        step = deflected(disc, company.contacts[slot], step)
        if not steering.at_end and would_tremble(disc, step):
            step = 0.0, 0.0
        # A push begins gently, and so at high frame rates with steps that would count as none.
        if is_undisturbed(disc, step) and not is_pushed:
            step = wanted
    if body.acceleration < math.inf and not steering.carried:
        step = with_inertia(agent, step, dt)
    x, y = steering.next_x, steering.next_y
    if step != wanted:
        if agent.order.kind == CHASE:
            step = _outside_target(lattice, agent, tables.targets[agent.order.target], step)
        x, y = _walked(lattice, agent, step, dt)
    if in_company:
        step = to_pixels(lattice, x - body.x, y - body.y)
        share = allowed_share(disc, company.contacts[slot], step)
        if body.acceleration == math.inf and is_creeping(disc, (step[0] * share, step[1] * share)):
            x, y = steering.next_x, steering.next_y
        elif share < 1:
            x, y = _part_way(lattice, agent, x, y, share)
    if x != steering.next_x or y != steering.next_y:
        # Pushed off its line, it must look again before it passes its aim.
        to_aim = length(steering.aim_x - x, steering.aim_y - y)
        steering.look_in = min(steering.look_in, to_aim**2 / 3 if steering.in_throng else to_aim)
        steering.off_line = True
    return x, y


@inline_kernel
def _steadied(lattice: Lattice, agent: Record, step: Pair, dt: float) -> Pair:
    body, disc = agent.body, agent.disc
    smooth = smoothed_step(disc, body.speed, dt)
    if smooth != step and disc.by_wall:
        # Swinging wide must not make it miss a door that it only just fits.
        dx, dy = to_cells(lattice, smooth[0], smooth[1])
        if not is_clear(lattice, box_of(agent), body.x, body.y, body.x + dx, body.y + dy):
            return step
    return smooth


@inline_kernel
def _outside_target(lattice: Lattice, agent: Record, target: Record, step: Pair) -> Pair:
    """A step that takes a chaser no further into its target's box than touching."""
    body, margin = agent.body, 2 * HAIR if agent.body.solid or agent.order.stop_at else -HAIR
    dx, dy = to_pixels(lattice, body.x - target.x, body.y - target.y)
    wide = body.half_width + target.half_width + margin
    high = body.half_height + target.half_height + margin
    if abs(dx + step[0]) >= wide or abs(dy + step[1]) >= high:
        return step
    if abs(dx) - wide > abs(dy) - high:
        side = math.copysign(1.0, dx)
        return side * max(side * step[0], min(wide - abs(dx), 0.0)), step[1]
    side = math.copysign(1.0, dy)
    return step[0], side * max(side * step[1], min(high - abs(dy), 0.0))


@kernel
def _walked(lattice: Lattice, agent: Record, step: Pair, dt: float) -> Pair:
    """Where a step in pixels ends, by the map's rules and as far as the ground allows."""
    x, y = agent.body.x, agent.body.y
    dx, dy = to_cells(lattice, step[0], step[1])
    if lattice.four_way:
        dx, dy = (dx, 0.0) if abs(dx) > abs(dy) else (0.0, dy)
    to_x, to_y = slide(lattice, box_of(agent), x, y, dx, dy)
    share = travel(lattice, x, y, to_x - x, to_y - y, agent.body.speed * dt * (1 + TOUCH))[0]
    return (to_x, to_y) if share >= 1 else _part_way(lattice, agent, to_x, to_y, share)


@inline_kernel
def _part_way(lattice: Lattice, agent: Record, to_x: float, to_y: float, share: float) -> Pair:
    """The step may have gone round a corner, so the straight line to its end may not be free."""
    x, y = agent.body.x, agent.body.y
    to_x, to_y = x + (to_x - x) * share, y + (to_y - y) * share
    return (to_x, to_y) if fits(lattice, box_of(agent), to_x, to_y) else (x, y)
