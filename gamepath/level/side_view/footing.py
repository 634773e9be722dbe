"""Finding a body's feet after it was added, pushed or knocked, or the map changed under it."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.footholds import firm_spot, foothold_at, nearest_foothold
from gamepath.level.side_view.physique import rise_of
from gamepath.level.side_view.steering import steer
from gamepath.level.side_view.sweep import list_landings, sweep
from gamepath.level.side_view.tables import FALL, NONE, RUNG, GraphTables, Record
from gamepath.level.side_view.terrain import (
    BARRIERS,
    BARRIERS_AND_HAZARDS,
    LEVEL,
    WALLS,
    covered,
    is_free,
)
from gamepath.level.side_view.walker import (
    FLYING,
    GONE,
    LOOSE,
    ON_FOOT,
    SLIDING,
    drop_plan,
)
from gamepath.level.walking.lattice import clamp

_FALL_OUT_OF_SIGHT = 3.0  # Seconds for which a body goes on falling below the map.
_SNAP = 0.02  # In tiles: feet that are this near to a floor stand on it.
_WIDEST_DOOR = 8  # In tiles: a body on which a door shuts looks so far for its sides.
_HOMING = 6  # In tiles: a body that is thrown further does not try to get back.


@inline_kernel
def put(walker: Record, x: float, y: float, rise: float) -> None:
    """Move a body by force. It goes on from there with this upward speed."""
    walker.x, walker.y, walker.rise, walker.mode = x, y, rise, LOOSE


@kernel
def find_feet(tables: GraphTables, walker: Record, slack: float) -> None:
    """Stand a body on what is under it, or else plan its fall.

    Feet that are up to `slack` above a floor count as on it.
    """
    body, was_edited = tables.body, walker.version != tables.tally.version
    old_hold = NONE if was_edited else walker.hold
    walker.version = tables.tally.version
    walker.stale |= was_edited
    if walker.mode == GONE:
        return
    if walker.mode == SLIDING:
        walker.hold = foothold_at(tables, walker.to_x, walker.to_y)
        if walker.hold != NONE:
            return
    if walker.mode == ON_FOOT:
        slot = foothold_at(tables, walker.x, walker.to_y)
        if slot != NONE and is_free(tables.terrain, body, walker.x, walker.y):
            walker.hold = slot
            return
    if not is_free(tables.terrain, body, walker.x, walker.y):
        is_shut_in, walker.mode = was_edited and walker.mode != LOOSE, LOOSE
        _get_out_of_wall(tables, walker, _WIDEST_DOOR * body.tile_width * is_shut_in)
    slot, wanted_y = NONE, walker.to_y
    if walker.rise <= 0 and walker.mode != FLYING:
        half = max(slack, _SNAP * body.tile_height) / 2
        slot = nearest_foothold(tables, walker.x, walker.y + half, LEVEL, half + 1e-5)
    if slot != NONE:
        hold = tables.holds[slot]
        walker.mode, walker.hold, walker.rise = ON_FOOT, slot, 0.0
        walker.x = walker.to_x = clamp(walker.x, hold.low, hold.high)
        walker.y = walker.to_y = hold.y
    elif walker.mode != GONE:
        _plan_fall(tables, walker)
    if walker.hold == NONE or abs(walker.to_y - wanted_y) > body.step + LEVEL:
        drop_plan(walker)
    walker.stale |= walker.hold != old_hold
    walker.at_end = False


@inline_kernel
def _get_out_of_wall(tables: GraphTables, walker: Record, sideways: float) -> None:
    """Move a body to the edges of the squares that it is in, or else to the nearest foothold.

    It also looks up to `sideways` squares further to each side, so as not to go through a ceiling.
    """
    body, x, y = tables.body, walker.x, walker.y
    top, bottom, left, right = covered(body, x, y)
    least = math.inf
    for further in range(int(sideways) + 1):
        for to_x in (x, right - further - body.half_width, left + further + 1 + body.half_width):
            for to_y in (y, float(bottom), float(max(bottom - 1, top)), top + 1 + body.height):
                # Feet in a floor are far commoner than a body in the side of a wall.
                rise = (y - to_y) / body.tile_height
                miss = abs(to_x - x) / body.tile_width + max(rise / 3, -rise)
                if miss < least and is_free(tables.terrain, body, to_x, to_y):
                    walker.x, walker.y, least = to_x, to_y, miss
    reach = 2.0
    while least == math.inf:
        slot = nearest_foothold(tables, x, y, reach * body.tile_width, reach * body.tile_height)
        if slot != NONE:
            hold = tables.holds[slot]
            walker.x, walker.y, walker.rise, least = firm_spot(tables, hold, x), hold.y, 0.0, 0.0
        elif reach > 2**27:
            walker.mode, walker.hold = GONE, NONE
            return
        reach *= 4


@inline_kernel
def _plan_fall(tables: GraphTables, walker: Record) -> None:
    """Steer for the landing nearest to where it stood, or was going, and clear of hazards."""
    body, flight, x = tables.body, walker.flight, walker.x
    away = abs(walker.to_x - x) / body.tile_width
    away += max(abs(walker.to_y - walker.y) - rise_of(body, body.jump_speed), 0) / body.tile_height
    is_homing = walker.hold != NONE and (away < _HOMING or walker.mode == FLYING)
    if walker.mode != FLYING:
        walker.mode, walker.leg = FLYING, FALL
        walker.departures += 1
    flight.y, flight.launch, walker.elapsed = walker.y, walker.rise, 0.0
    for stoppers in (BARRIERS_AND_HAZARDS, BARRIERS, WALLS):
        spans = sweep(tables, x, x, walker.y, walker.rise, walker.speed, stoppers, math.inf)
        best, best_x, least = NONE, x, math.inf
        for index in range(list_landings(tables, spans, 0.0)):
            landing = tables.landings[index]
            hold, wanted = tables.holds[landing.hold], walker.to_x if is_homing else x
            end = clamp(firm_spot(tables, hold, wanted), landing.low, landing.high)
            miss = abs(end - wanted) / body.tile_width + tables.spans[landing.span].end
            miss += 3 * is_homing * abs(hold.y - walker.to_y) / body.tile_height
            miss += hold.rate / hold.slowness + (hold.support == RUNG and not is_homing)
            miss += abs(firm_spot(tables, hold, end) - end) / body.half_width
            if miss < least:
                best, best_x, least = index, end, miss
        if best != NONE:
            landing = tables.landings[best]
            steer(tables, landing.span, x, best_x, walker.speed, flight)
            walker.hold, walker.to_x = landing.hold, best_x
            walker.to_y = tables.holds[landing.hold].y
            return
    # There is no landing. It goes straight up to a ceiling, or straight down off the map.
    spans = sweep(tables, x, x, walker.y, walker.rise, 0.0, WALLS, math.inf)
    walker.hold, walker.to_x, walker.to_y, flight.seconds = NONE, x, walker.y, 0.0
    if spans:
        walker.to_y, flight.seconds = tables.spans[spans - 1].end_y, tables.spans[spans - 1].end
    if walker.to_y >= tables.terrain.rows:
        walker.to_y, flight.seconds = math.inf, flight.seconds + _FALL_OUT_OF_SIGHT
    flight.turns, flight.time[0], flight.time[1] = 2, 0.0, flight.seconds
    flight.x[0] = flight.x[1] = x
