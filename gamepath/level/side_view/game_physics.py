"""Steering a body that the game's own physics moves.

Our walker goes on as if we moved it, and the game is given the velocity that keeps the real body
with it. Only when the two come apart does the walker start again from where the body is. So a
physics engine that rounds, lags a frame or has bevelled corners still makes each jump.
"""

import math

import numpy as np

from gamepath._compile import inline_kernel
from gamepath.level.side_view.following import walk
from gamepath.level.side_view.footing import find_feet, put
from gamepath.level.side_view.physique import rise_of
from gamepath.level.side_view.tables import RUNG, GraphTables, Record, fields
from gamepath.level.side_view.terrain import SOLID, any_in, covered
from gamepath.level.side_view.walker import FLYING, LOOSE, ON_FOOT
from gamepath.level.walking.lattice import Pair, clamp

# How far, in tiles, the body may be from the walker.
_LEEWAY_ACROSS, _LEEWAY_UP = 0.25, 0.4
_CLEARANCE = 1 / 100  # In tiles: an engine may count a body that touches a corner as resting on it.

REAL_BODY = np.dtype(
    [
        *fields("f8", "x y"),  # Where the game has its feet.
        *fields("f8", "rise"),  # Its upward speed in the last update.
        *fields("f8", "asked_x"),  # How far across it was last asked to go.
        *fields("f8", "off_x off_y"),  # How far from the walker it had to be, as the two last met.
        *fields("?", "is_blocked"),
    ],
    align=True,
)


@inline_kernel
def observe(
    tables: GraphTables, walker: Record, real: Record, x: float, y: float, dt: float
) -> None:
    """Take up where the game has moved a body in the last `dt` seconds."""
    body = tables.body
    last_rise, real.rise = real.rise, (real.y - y) / dt if dt > 0 else 0.0
    real.is_blocked = abs(x - real.x) < abs(real.asked_x) / 4
    real.x, real.y = x, y
    leeway_across = _LEEWAY_ACROSS * body.tile_width + abs(real.asked_x)
    is_walking = walker.mode == ON_FOOT and walker.version == tables.tally.version
    if is_walking and 0 < abs(x - walker.x) <= leeway_across:
        walk(tables, walker, x, np.inf)
    off_x, off_y = abs(x - walker.x), abs(y - walker.y)
    real.off_x, real.off_y = min(real.off_x, off_x), min(real.off_y, off_y)
    leeway = _LEEWAY_UP * body.tile_height
    if (
        walker.mode == LOOSE
        or off_x > real.off_x + leeway_across
        or off_y > real.off_y + leeway + body.gravity * dt * dt
    ):
        # A body that was put somewhere, or walks up a slope, is not in flight.
        is_coasting = abs(real.rise - last_rise) <= 4 * body.gravity * dt
        is_thrown = real.rise > 1.5 * walker.climb_speed or walker.mode == FLYING
        rise = real.rise if is_coasting and (is_thrown or real.rise < 0) else 0.0
        put(walker, x, y, rise)
        find_feet(tables, walker, leeway if rise == 0 else 0.0)
        real.off_x, real.off_y = abs(x - walker.x), abs(y - walker.y)


@inline_kernel
def velocity_for(
    tables: GraphTables, walker: Record, real: Record, from_y: float, dt: float
) -> Pair:
    """The velocity, to the right and upwards, that takes the body to where the walker now is."""
    body = tables.body
    across = clamp((walker.x - real.x) / dt, -walker.speed, walker.speed)
    up, planned = (real.y - walker.y) / dt, (from_y - walker.y) / dt
    # An engine takes a frame's gravity off whatever it is given, and that much is made good.
    spare = 2 * body.gravity * dt
    if walker.mode == FLYING:
        up = min(clamp(up, planned - spare, planned + spare), body.jump_speed)
        x = _clear_of_corners(tables, walker, real.x + across * dt, real.y - up * dt, up * dt)
        across = clamp((x - real.x) / dt, -walker.speed, walker.speed)
    elif walker.mode != ON_FOOT or tables.holds[walker.hold].support == RUNG:
        up = clamp(up, -walker.climb_speed, walker.climb_speed + spare)
    elif real.is_blocked and up > spare:
        up = min(up + spare, body.jump_speed)  # A step that the engine does not walk up.
    else:
        up = max(min(up, 0.0), min(planned, -walker.climb_speed) - spare)
    real.asked_x = across * dt
    return across, up


@inline_kernel
def _clear_of_corners(
    tables: GraphTables, walker: Record, x: float, y: float, rise: float
) -> float:
    """An x at which a flying body does not catch on a wall, in this frame or in the next."""
    body, flight = tables.body, walker.flight
    peak = flight.y - rise_of(body, max(flight.launch, 0.0))
    ahead = max(y - rise, peak) if rise > 0 else min(y - rise, walker.to_y)
    y = min(y, walker.to_y) if rise <= 0 else y
    top, bottom = covered(body, x, min(y, ahead))[0], covered(body, x, max(y, ahead))[1]
    half = body.half_width + _CLEARANCE * body.tile_width
    left, right = math.floor(x - half), math.floor(x + half)
    on_left = any_in(tables.terrain, SOLID, top, bottom, left, left)
    on_right = any_in(tables.terrain, SOLID, top, bottom, right, right)
    if on_left == on_right:
        return x
    return float(left + 1 + half if on_left else right - half)
