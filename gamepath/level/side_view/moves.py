"""Finding the walks, climbs, jumps and falls from each foothold: the edges of the graph."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.footholds import neighbour_of
from gamepath.level.side_view.physique import launch_for, rise_of
from gamepath.level.side_view.steering import place_in, steer, trace_back
from gamepath.level.side_view.sweep import add_peak, list_landings, sweep
from gamepath.level.side_view.tables import (
    CLIMB,
    FALL,
    JUMP,
    NONE,
    RUNG,
    WALK,
    GraphTables,
    Record,
    bucket_column,
    bucket_row,
)
from gamepath.level.side_view.terrain import (
    AVOIDED,
    BARRIERS,
    BARRIERS_AND_HAZARDS,
    LEVEL,
    SOLID,
    any_in,
    covered,
    danger_at,
)
from gamepath.level.walking.lattice import clamp

# Seconds added to a move's cost. They choose among ways that are about as quick.
_JUMP_PENALTY = 0.1  # So that it walks where it can.
_FALL_PENALTY = 0.02
_TEETER_PENALTY = 0.5  # For taking off or landing with only a toe on the ledge.
_HAZARD_PENALTY = 0.05
_OFF_CENTRE_PENALTY = 0.05  # For each rung that it climbs with its middle beside the ladder.

_GRIP = 1e-5  # The least part of a ledge, in squares, that a body lands on or jumps from.
_HOPS = 3  # How many lower jumps are tried, beside those that ceilings call for.
_HOP_CLEARANCE = 0.35  # In tiles.
# Moves are planned for a hair less than the body's speed, so that rounding cannot undo one.
_SAFETY = 1 - 1e-6
_WALKED = -2  # In place of a best move: there is no call to fly to this foothold.


@kernel
def forget_moves(tables: GraphTables, left: float, top: float, right: float, bottom: float) -> None:
    """Drop the moves of each foothold that has looked at a block of squares."""
    for slot in range(tables.tally.holds):
        hold = tables.holds[slot]
        across = hold.seen_left <= right and hold.seen_right >= left
        if across and hold.seen_top <= bottom and hold.seen_bottom >= top and hold.support:
            _drop_moves(tables, hold)


@kernel(nogil=True)
def connect(tables: GraphTables, flight: Record) -> bool:
    """Find the moves of all dirty footholds. False if a table needs more room to go on."""
    for slot in range(tables.tally.holds):
        hold = tables.holds[slot]
        if hold.dirty:
            hold.left, hold.right = neighbour_of(tables, slot, -1), neighbour_of(tables, slot, 1)
    for slot in range(tables.tally.holds):
        hold = tables.holds[slot]
        if hold.dirty:
            _connect_one(tables, slot, flight)
            if _is_full(tables) or not _enter_moves(tables, slot):
                _drop_moves(tables, hold)
                return False
            hold.dirty = False
    return True


@inline_kernel
def _connect_one(tables: GraphTables, slot: int, flight: Record) -> None:
    body, tally, hold = tables.body, tables.tally, tables.holds[slot]
    tally.connected += 1
    tally.top, tally.bottom, tally.left, tally.right = covered(body, hold.x, hold.y)
    tally.left, tally.right = tally.left - 2 * body.stride, tally.right + 2 * body.stride
    tally.top, tally.bottom = tally.top - body.tile_height, tally.bottom + body.tile_height + 1
    hold.best_for, hold.best_move = tally.connected, _WALKED
    for side in (-1, 1):
        _add_walk(tables, slot, side)
    if hold.on_ladder:
        _add_climbs(tables, slot)

    tally.peaks = 0
    _add_flights(tables, slot, 0.0, math.inf, flight)
    highest = rise_of(body, body.jump_speed)
    if hold.support != RUNG and highest > 0:
        leads_away = _add_flights(tables, slot, body.jump_speed, math.inf, flight)
        # A jump that stops just short of a ceiling goes wherever one that hits it does.
        tried = 0
        while tried < tally.peaks:
            launch = launch_for(body, tables.peaks[tried])
            leads_away |= _add_flights(tables, slot, launch, math.inf, flight)
            tried += 1
        # Lower jumps are for getting to near places sooner.
        apart = body.tile_height * math.ceil(highest / body.tile_height / (_HOPS + 1))
        for hop in range(_HOPS + 1 if leads_away else 0):
            rise = hop * apart + _HOP_CLEARANCE * body.tile_height
            is_new = rise < 0.95 * highest
            for peak in tables.peaks[:tried]:
                is_new &= abs(peak - rise) > _HOP_CLEARANCE * body.tile_height
            if is_new:
                add_peak(tables, rise)
        for hop in range(tried, tally.peaks):
            launch = launch_for(body, tables.peaks[hop])
            _add_flights(tables, slot, launch, hold.y + highest, flight)
    hold.seen_left, hold.seen_right = tally.left, tally.right + 1
    hold.seen_top, hold.seen_bottom = tally.top, tally.bottom + 1


@kernel
def _add_walk(tables: GraphTables, slot: int, side: int) -> None:
    """Add the walk to one side, and rule out flights to where plain walking leads."""
    body, tally, hold = tables.body, tables.tally, tables.holds[slot]
    reach = 3 * body.speed * body.jump_speed / body.gravity + 2 * body.stride
    here = hold
    while abs(here.x - hold.x) < reach:
        index = here.right if side > 0 else here.left
        if index == NONE:
            return
        other, is_neighbour = tables.holds[index], here.x == hold.x
        allowed = here.one_way != -side and other.one_way != -side
        plain = allowed and here.rate <= 1 and other.rate <= 1 and other.support != RUNG
        if is_neighbour or plain:
            other.best_for, other.best_move = tally.connected, _WALKED
            top, bottom, left, right = covered(body, other.x, other.y)
            tally.left, tally.right = min(tally.left, left), max(tally.right, right)
            tally.top, tally.bottom = min(tally.top, top), max(tally.bottom, bottom + 1)
        if is_neighbour and allowed:
            border = hold.high if side > 0 else hold.low
            effort = abs(border - hold.x) * hold.rate + abs(other.x - border) * other.rate
            _add_move(tables, slot, index, WALK, effort / body.speed, border, border, 0.0)
        if not plain:
            return
        here = other


@kernel
def _add_climbs(tables: GraphTables, slot: int) -> None:
    body, hold = tables.body, tables.holds[slot]
    column, reach = bucket_column(tables, hold.x), body.tile_height + LEVEL
    for row in range(bucket_row(tables, hold.y - reach), bucket_row(tables, hold.y + reach) + 1):
        index = tables.buckets[row, column]
        while index != NONE:
            other, target = tables.holds[index], index
            index = other.next
            low, high = max(hold.low, other.low), min(hold.high, other.high)
            rise = abs(hold.y - other.y)
            if not (other.on_ladder and low < high and 0 < rise <= reach):
                continue
            rung = other if other.support == RUNG else hold
            x = clamp(rung.x, low, high)
            top, _, left, right = covered(body, x, min(hold.y, other.y))
            bottom = covered(body, x, max(hold.y, other.y))[1]
            is_walked = target == hold.left or target == hold.right
            if is_walked or any_in(tables.terrain, SOLID, top, bottom, left, right):
                continue
            cost = _walks(tables, hold, x, other, x)
            cost += rise / body.climb_speed * max(hold.rate, other.rate)
            cost += _OFF_CENTRE_PENALTY * (not rung.floor_left < x < rung.floor_right)
            _add_move(tables, slot, target, CLIMB, cost, x, x, 0.0)


@kernel
def _add_flights(
    tables: GraphTables, slot: int, launch: float, lowest: float, flight: Record
) -> bool:
    """Add the jumps, or falls, with one launch speed. Return whether any leaves the ledge."""
    body, tally, hold = tables.body, tables.tally, tables.holds[slot]
    speed, low, high = body.speed * _SAFETY, hold.low, hold.high
    if launch > 0:
        overhang = body.half_width - _GRIP
        low, high = max(low, hold.floor_left - overhang), min(high, hold.floor_right + overhang)
    leads_away = False
    for stoppers in (BARRIERS_AND_HAZARDS, BARRIERS):
        spans = sweep(tables, low, high, hold.y, launch, speed, stoppers, lowest)
        for index in range(list_landings(tables, spans, _GRIP)):
            landing = tables.landings[index]
            other = tables.holds[landing.hold]
            if other.best_for != tally.connected or other.best_move != _WALKED:
                leads_away = True
                _add_flight(tables, slot, landing, launch, stoppers == BARRIERS, flight)
        near_hazards = tally.barriers >> AVOIDED & 1 and any_in(
            tables.terrain, AVOIDED, tally.top, tally.bottom, tally.left, tally.right
        )
        if not near_hazards:
            break
    return leads_away


@inline_kernel
def _add_flight(
    tables: GraphTables, slot: int, landing: Record, launch: float, is_rash: bool, flight: Record
) -> None:
    """Add the flight to one landing, unless a better one is known. A rash one ignores hazards."""
    body, hold, other = tables.body, tables.holds[slot], tables.holds[landing.hold]
    speed = body.speed * _SAFETY
    cost = tables.spans[landing.span].end + (_JUMP_PENALTY if launch > 0 else _FALL_PENALTY)
    cost += _HAZARD_PENALTY * is_rash
    if other.y > hold.y:  # A hop before each drop would get it down a little sooner, and look odd.
        cost += launch / body.gravity
    to_beat = math.inf
    if other.best_for == tables.tally.connected:
        to_beat = tables.moves[other.best_move].cost
    if cost >= to_beat:
        return
    end = clamp(other.x, landing.low, landing.high)
    low, high, _ = trace_back(tables, landing.span, end, speed)
    start = clamp(hold.x, low, high)
    if launch > 0 and start != hold.x:
        # It is a stretch. Share that between both ends, so that neither is at the very edge.
        end += clamp(start - hold.x, end - landing.high, end - landing.low) * -0.5
        low, high, _ = trace_back(tables, landing.span, end, speed)
        start = clamp(hold.x, low, high)
    cost += _walks(tables, hold, start, other, end)
    cost += _teetering(tables, other, end) + (launch > 0) * _teetering(tables, hold, start)
    if is_rash and cost < to_beat:
        flight.y, flight.launch = hold.y, launch
        steer(tables, landing.span, start, end, speed, flight)
        cost += _harm(tables, flight)
    if cost < to_beat:
        _add_move(
            tables, slot, landing.hold, JUMP if launch > 0 else FALL, cost, start, end, launch
        )


@inline_kernel
def _walks(
    tables: GraphTables, hold: Record, takeoff: float, other: Record, landing: float
) -> float:
    """The cost of walking to a move's takeoff, and on from its landing."""
    effort = abs(takeoff - hold.x) * hold.rate + abs(landing - other.x) * other.rate
    return float(effort / tables.body.speed)


@inline_kernel
def _teetering(tables: GraphTables, hold: Record, x: float) -> float:
    overhang = max(hold.floor_left - x, x - hold.floor_right) / tables.body.half_width
    return float(_TEETER_PENALTY * max(overhang - 0.3, 0.0))


@inline_kernel
def _harm(tables: GraphTables, flight: Record) -> float:
    """The seconds that `avoid` adds to a flight."""
    body = tables.body
    fastest = max(abs(flight.launch), body.gravity * flight.seconds - flight.launch, body.speed)
    samples = int(clamp(2 * fastest * flight.seconds / body.tile_height, 4, 256))
    harm = 0.0
    for sample in range(samples):
        x, y = place_in(tables, flight, flight.seconds * (sample + 0.5) / samples)
        harm += max(danger_at(tables.terrain, body, x, y) - 1, 0.0)
    return float(harm * flight.seconds / samples)


@inline_kernel
def _is_full(tables: GraphTables) -> bool:
    return bool(tables.tally.free_move == NONE and tables.tally.moves == len(tables.moves))


@inline_kernel
def _add_move(
    tables: GraphTables,
    source: int,
    target: int,
    kind: int,
    cost: float,
    takeoff: float,
    landing: float,
    launch: float,
) -> None:
    """Add a move, in place of any that joins the same two footholds."""
    tally, hold, other = tables.tally, tables.holds[source], tables.holds[target]
    slot = other.best_move
    if other.best_for != tally.connected or slot == _WALKED:
        if _is_full(tables):
            return
        slot = tally.free_move
        if slot == NONE:
            slot = tally.moves
            tally.moves += 1
        else:
            tally.free_move = tables.moves[slot].next_out
        move = tables.moves[slot]
        move.source, move.target = source, target
        move.next_out, hold.first_out = hold.first_out, slot
        other.best_for, other.best_move = tally.connected, _WALKED if kind == WALK else slot
    move = tables.moves[slot]
    move.kind, move.cost = kind, cost
    move.takeoff, move.landing, move.launch = takeoff, landing, launch


@inline_kernel
def _enter_moves(tables: GraphTables, source: int) -> bool:
    """List a foothold's moves with their targets. False if `entries` needs more room."""
    entries, tally, slot = tables.entries, tables.tally, tables.holds[source].first_out
    while slot != NONE:
        move = tables.moves[slot]
        other = tables.holds[move.target]
        if other.count_in == other.room_in:
            # A slot keeps its room when it is used again, so edits waste none.
            room = max(2 * other.room_in, 16)
            if tally.entries + room > len(entries):
                return False
            for index in range(other.count_in):
                entries[tally.entries + index] = entries[other.first_in + index]
            other.first_in, other.room_in = tally.entries, room
            tally.entries += room
        entry = entries[other.first_in + other.count_in]
        entry.source, entry.cost = source, move.cost
        other.count_in += 1
        slot = move.next_out
    return True


@inline_kernel
def _drop_moves(tables: GraphTables, hold: Record) -> None:
    entries, tally = tables.entries, tables.tally
    while hold.first_out != NONE:
        slot = hold.first_out
        move = tables.moves[slot]
        other = tables.holds[move.target]
        last = other.first_in + other.count_in - 1
        for index in range(other.first_in, last + 1):
            if entries[index].source == move.source:
                entries[index] = entries[last]
                other.count_in -= 1
                break
        hold.first_out, move.next_out, tally.free_move = move.next_out, tally.free_move, slot
        move.source = NONE
    hold.dirty = True
