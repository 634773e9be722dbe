"""Most agents, in most steps, are alone and far from anything, and only go straight on."""

import math

from gamepath._compile import inline_kernel
from gamepath.crowd.records import Record
from gamepath.crowd.states import WALKING
from gamepath.level.walking.lattice import Lattice, length, pixel_length


@inline_kernel
def start_cruising(lattice: Lattice, agent: Record) -> None:
    """Let an agent that has just walked a whole step go on so until its next look, if it may."""
    steering = agent.steering
    dx, dy = steering.aim_x - steering.next_x, steering.aim_y - steering.next_y
    is_plain = lattice.cost.size == 0 and not lattice.four_way
    if is_plain and not (steering.in_company or steering.off_line) and (dx or dy):
        scale = 1 / pixel_length(lattice, dx, dy)
        steering.cruise_x, steering.cruise_y, steering.cruises = dx * scale, dy * scale, True
        steering.look_in = min(steering.look_in, length(dx, dy))


@inline_kernel
def cruise(
    lattice: Lattice, agent: Record, target: Record, pixels_per_cell: float, dt: float
) -> bool:
    """Move a cruising agent, unless this step needs more thought. Return whether it has."""
    body, steering, order = agent.body, agent.steering, agent.order
    pixels = body.speed * dt / lattice.flat_cost
    dx, dy = steering.cruise_x * pixels, steering.cruise_y * pixels
    cells = length(dx, dy)
    reach = order.stop_at + pixels + 2 * (body.radius + target.half_width + target.half_height)
    away = max(abs(order.goal_x - body.x), abs(order.goal_y - body.y)) * pixels_per_cell
    if (
        (cells >= steering.look_in * (1 - 1e-6))
        | (away <= reach)
        | steering.off_line
        | (agent.status.phase != WALKING)
        | (body.acceleration < math.inf)
    ):
        return False
    steering.next_x, steering.next_y = body.x, body.y = body.x + dx, body.y + dy
    steering.look_in -= cells
    return True


@inline_kernel
def least_pixels_per_cell(lattice: Lattice) -> float:
    """Two places that are a cell apart along either axis are at least this many pixels apart."""
    a, b, c, d = lattice.inverse
    return 1 / max(length(a, c), length(b, d))
