"""Motion with weight: a limit on acceleration, and a facing that turns steadily."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import CORNER
from gamepath.crowd.records import Record
from gamepath.level.walking.lattice import Lattice, Pair, clamp, cost_at, length, to_pixels

_BRAKES = 0.8  # The share of its acceleration that it plans to brake with. The rest steers.
_SWING = 4.0  # Pixels by which it may swing wide of a corner.
# Among others its way wavers, so it turns only for a change of at least this many radians.
_WAVER = 0.5


@kernel
def safe_speed(lattice: Lattice, agent: Record, room: float, passes: bool, dt: float) -> float:
    """The top speed from which it can still stop in `room` pixels, or make the turn at its aim."""
    body, steering = agent.body, agent.steering
    dx, dy = to_pixels(lattice, steering.aim_x - steering.next_x, steering.aim_y - steering.next_y)
    distance, brakes = length(dx, dy), _BRAKES * body.acceleration
    turn = 1 - (dx * steering.onward_x + dy * steering.onward_y) / distance
    if passes:
        distance = room = distance + _SWING
    elif steering.aim == CORNER:
        distance += _SWING / max(turn, 1e-3)
    # The speed falls in steps, and not smoothly.
    half_step = brakes * dt / 2
    speed = math.sqrt(2 * brakes * min(distance, room) + half_step**2) - half_step
    return float(min(speed * cost_at(lattice, steering.next_x, steering.next_y), body.speed))


@inline_kernel
def with_inertia(agent: Record, step: Pair, dt: float) -> Pair:
    """The nearest to this step that its acceleration allows."""
    last_x, last_y = agent.steering.vx * dt, agent.steering.vy * dt
    dx, dy = step[0] - last_x, step[1] - last_y
    most = agent.body.acceleration * dt * dt
    if length(dx, dy) <= most:
        return step
    share = most / length(dx, dy)
    return last_x + dx * share, last_y + dy * share


@inline_kernel
def turn_towards(body: Record, dx: float, dy: float, is_wavering: bool, dt: float) -> None:
    """Turn a body's facing to this direction, as fast as it can."""
    size = length(dx, dy)
    if size == 0:
        return
    ahead = (body.facing_x * dx + body.facing_y * dy) / size
    if is_wavering and ahead > math.cos(_WAVER):
        return
    if body.turn_rate == math.inf:
        body.facing_x, body.facing_y = dx / size, dy / size
        return
    most = math.radians(body.turn_rate) * dt
    angle = clamp(math.atan2((body.facing_x * dy - body.facing_y * dx) / size, ahead), -most, most)
    angle += math.atan2(body.facing_y, body.facing_x)
    body.facing_x, body.facing_y = math.cos(angle), math.sin(angle)
