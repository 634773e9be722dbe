"""Carrying out a plan. Each move is a function of time, so no frame rate can spoil one."""

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.level.side_view.footholds import firm_spot, foothold_at
from gamepath.level.side_view.footing import find_feet, put
from gamepath.level.side_view.steering import place_in, plan_flight
from gamepath.level.side_view.tables import (
    CLIMB,
    FALL,
    JUMP,
    LINK,
    NONE,
    RUNG,
    STAND,
    WALK,
    GraphTables,
    Record,
)
from gamepath.level.side_view.terrain import LEVEL, SOLID, any_in, covered, is_free
from gamepath.level.side_view.walker import (
    FLYING,
    GONE,
    LOOSE,
    NO_PLAN,
    ON_FOOT,
    SLIDING,
    drop_plan,
)
from gamepath.level.walking.lattice import clamp

_MOST_ACTS = 64  # In one update. Time beyond them is dropped.
_GENTLEST_RAMP = 4.5  # A tread that is so many times as long as its step is high is level floor.
_DONE = -1.0  # In place of the seconds left: it has nothing more to do.


@inline_kernel
def advance_walker(tables: GraphTables, walker: Record, dt: float) -> float:
    """Move a body on by `dt` seconds. Return how many of them it had no use for."""
    left, from_x, from_y = dt, walker.x, walker.y
    for _ in range(_MOST_ACTS):
        after = act(tables, walker, left)
        if after == _DONE:
            break
        left = after
        if left == 0:
            break
    if walker.mode == FLYING:
        walker.motion = JUMP if walker.rise > 0 else FALL
    elif walker.mode == SLIDING:
        walker.motion = CLIMB if walker.leg == CLIMB else WALK
    elif walker.mode != ON_FOOT:
        walker.motion = FALL
    elif tables.holds[walker.hold].support == RUNG:
        walker.motion = CLIMB
    elif dt > 0:
        walker.motion = STAND if walker.x == from_x and walker.y == from_y else WALK
    return left


@kernel
def act(tables: GraphTables, walker: Record, seconds: float) -> float:
    """Go on with the present move for at most so long. Return the seconds that are left over."""
    if walker.mode == LOOSE or walker.version != tables.tally.version:
        find_feet(tables, walker, 0.0)
    if walker.mode == FLYING:
        return _fly(tables, walker, seconds)
    if walker.mode == SLIDING:
        return _slide(walker, seconds)
    if walker.mode == GONE:
        return _DONE
    is_last = walker.next_step == walker.steps
    step = walker.plan[min(walker.next_step, len(walker.plan) - 1)]
    x = clamp(walker.goal.x, walker.end_low, walker.end_high) if is_last else step.takeoff
    is_there = abs(x - walker.x) <= LEVEL or walker.ending == NO_PLAN
    walker.heading = 0 if is_there else 1 if x > walker.x else -1
    walker.at_end &= is_there
    if walker.halted or walker.ending == NO_PLAN or walker.speed == 0:
        _make_room(tables, walker, seconds)
        return _DONE
    if not is_there:
        walker.leg = WALK
        left = walk(tables, walker, x, seconds)
        if left == _DONE:
            drop_plan(walker)
        return left
    if is_last and abs(walker.to_y - walker.end_y) <= tables.body.step + LEVEL:
        walker.at_end = True
    elif not is_last and _set_out(tables, walker, step):
        walker.next_step += 1
        walker.footholds_left -= 1
        return seconds
    else:
        drop_plan(walker)
    return _DONE


@kernel
def walk(tables: GraphTables, walker: Record, x: float, seconds: float) -> float:
    """Walk along the ledge to `x`. Return the seconds left over, or below 0 if the ledge ends."""
    side, start = 1 if x > walker.x else -1, walker.x
    hold = tables.holds[walker.hold]
    while hold.one_way != -side:
        stop, pace = clamp(x, hold.low, hold.high), walker.speed / hold.slowness
        if abs(stop - walker.x) > pace * seconds:
            walker.x += side * pace * seconds
            seconds = 0.0
            break
        seconds = max(seconds - abs(stop - walker.x) / pace, 0.0)
        walker.x = stop
        if abs(stop - x) <= LEVEL:
            break
        onward = hold.right if side > 0 else hold.left
        if onward == NONE or tables.holds[onward].one_way == -side:
            seconds = _DONE
            break
        walker.hold, hold = onward, tables.holds[onward]
        walker.x = clamp(walker.x, hold.low, hold.high)
        walker.footholds_left -= 1
    else:
        seconds = _DONE
    body, feet = tables.body, hold.y
    if body.step >= 1:
        # It eases up onto the ramp after landing below it.
        highest = walker.y - 2 * abs(walker.x - start) * body.tile_height / body.tile_width
        feet = min(max(_ramp_at(tables, hold, walker.x), highest), hold.y)
    walker.y, walker.to_x, walker.to_y = feet, walker.x, hold.y
    return seconds


@inline_kernel
def _ramp_at(tables: GraphTables, hold: Record, x: float) -> float:
    """The height of a ramp laid over the steps of a slope, so that feet glide and do not judder."""
    left, left_rise = _end_of_tread(tables, hold, -1)
    right, right_rise = _end_of_tread(tables, hold, 1)
    lift = 0.0
    for rise, away in ((left_rise, x - left), (right_rise, right - x)):
        if rise > 0:
            is_slope = min(left_rise, right_rise) < 0 and right - left < _GENTLEST_RAMP * rise
            run = right - left if is_slope else rise
            lift = max(lift, rise * (1 - away / run))
    is_clear = lift > 0 and is_free(tables.terrain, tables.body, x, hold.y - lift)
    return float(hold.y - lift if is_clear else hold.y)


@inline_kernel
def _end_of_tread(tables: GraphTables, hold: Record, side: int) -> tuple[float, float]:
    """Where level floor ends on one side, if that is close, and the height of the step up there."""
    rise = 0.0
    for _ in range(3):
        onward = hold.right if side > 0 else hold.left
        if onward == NONE:
            break
        rise = hold.y - tables.holds[onward].y
        if rise != 0:
            break
        hold = tables.holds[onward]
    return hold.high if side > 0 else hold.low, rise


@inline_kernel
def _make_room(tables: GraphTables, walker: Record, seconds: float) -> None:
    """Shuffle aside as `walker.shuffle` asks, but never off the ledge or into a hazard."""
    if walker.shuffle == 0 or walker.speed == 0:
        return
    hold = tables.holds[walker.hold]
    x = walker.x + walker.shuffle * seconds
    onward = hold.right if walker.shuffle > 0 else hold.left
    stays = hold.low <= x <= hold.high or onward == NONE
    if not stays:
        other = tables.holds[onward]
        stays = other.rate > hold.rate or other.one_way != 0 or other.support == RUNG
    x = firm_spot(tables, hold if stays else tables.holds[onward], x)
    if (x - walker.x) * walker.shuffle > 0:
        walk(tables, walker, x, seconds)


@inline_kernel
def _set_out(tables: GraphTables, walker: Record, step: Record) -> bool:
    """Begin a step from its takeoff, if it can still be made."""
    hold, flight, body = tables.holds[walker.hold], walker.flight, tables.body
    target = foothold_at(tables, step.landing, step.to_y)
    if target == NONE or abs(hold.y - step.from_y) > body.step + LEVEL:
        return False
    if step.kind == LINK:
        seconds = -1.0
        for passage in tables.passages:
            if passage.link == step.link:
                seconds = passage.seconds * body.speed / walker.speed
        if seconds < 0:
            return False
        walker.mode, walker.link, flight.seconds = SLIDING, step.link, seconds
    elif step.kind == CLIMB:
        top, _, left, right = covered(body, step.takeoff, min(step.from_y, step.to_y))
        bottom = covered(body, step.takeoff, max(step.from_y, step.to_y))[1]
        if any_in(tables.terrain, SOLID, top, bottom, left, right):
            return False
        walker.mode = SLIDING
        flight.seconds = abs(step.to_y - walker.y) * hold.slowness / walker.climb_speed
    elif plan_flight(tables, step, walker.speed, flight):
        walker.mode = FLYING
    else:
        return False
    if walker.mode == SLIDING:
        flight.x[0], flight.y = walker.x, walker.y
    walker.hold, walker.to_x, walker.to_y = target, step.landing, step.to_y
    walker.leg, walker.elapsed = step.kind, 0.0
    walker.departures += 1
    return True


@inline_kernel
def _fly(tables: GraphTables, walker: Record, seconds: float) -> float:
    flight = walker.flight
    end = flight.time[flight.turns - 1]
    left = max(walker.elapsed + seconds - end, 0.0)
    walker.elapsed = min(walker.elapsed + seconds, end)
    walker.x, walker.y = place_in(tables, flight, walker.elapsed)
    walker.rise = flight.launch - tables.body.gravity * walker.elapsed
    if walker.elapsed < end:
        return 0.0
    if end < flight.seconds:  # It has run out of turns, and plans the rest.
        walker.version = 0
    elif walker.hold != NONE:
        walker.mode, walker.x, walker.y, walker.rise = ON_FOOT, walker.to_x, walker.to_y, 0.0
    elif walker.y > tables.terrain.rows:
        walker.mode = GONE
    else:  # Its head has hit a ceiling.
        put(walker, walker.x, walker.to_y, 0.0)
    return float(left)


@inline_kernel
def _slide(walker: Record, seconds: float) -> float:
    """Go straight along a ladder or a link."""
    flight = walker.flight
    walker.elapsed += seconds
    if walker.elapsed >= flight.seconds:
        walker.mode, walker.x, walker.y = ON_FOOT, walker.to_x, walker.to_y
        return float(walker.elapsed - flight.seconds)
    share = walker.elapsed / flight.seconds
    walker.x = flight.x[0] + (walker.to_x - flight.x[0]) * share
    walker.y = flight.y + (walker.to_y - flight.y) * share
    return 0.0


@kernel
def trace(tables: GraphTables, walker: Record, interval: float, rows: Array) -> int:
    """Run a body through its plan, noting where it is at each interval and after each move.

    A row is x, y, the kind of move that got there, the count of departures, the seconds taken
    and the last link. Return how many were filled.
    """
    count = 0
    for _ in range(2 * len(rows)):
        x, y = walker.x, walker.y
        left = act(tables, walker, interval)
        if walker.x != x or walker.y != y:
            row = rows[count]
            row[0], row[1], row[2], row[3] = walker.x, walker.y, walker.leg, walker.departures
            row[4], row[5] = interval - max(left, 0.0), walker.link
            count += 1
        if left == _DONE or count == len(rows):
            break
    return count
