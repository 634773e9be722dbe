"""Choosing one way through the air, of all those that a sweep has found."""

import math

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.physique import feet_after
from gamepath.level.side_view.sweep import sweep
from gamepath.level.side_view.tables import NONE, GraphTables, Record, fields
from gamepath.level.side_view.terrain import AVOIDED, BARRIERS, BARRIERS_AND_HAZARDS, LEVEL
from gamepath.level.walking.lattice import clamp

MOST_TURNS = 8
# The room that a body leaves round corners if it can, in tiles, from the best to none.
_MARGINS = (0.25, 0.1, 0.03, 0.0)

# Gravity gives a flight's height at any time. Its x goes straight from each turn to the next.
FLIGHT = np.dtype(
    [
        *fields("f8", "y launch"),
        *fields("f8", "seconds"),  # Until it lands. If it has too many turns, they end sooner.
        *fields("i8", "turns"),
        ("time", "f8", MOST_TURNS),
        ("x", "f8", MOST_TURNS),
    ]
)


@inline_kernel
def trace_back(tables: GraphTables, index: int, x: float, speed: float) -> tuple[float, float, int]:
    """Follow a sweep back from `x` at the end of a span.

    Return the range of takeoffs that lead there, and how many of `tables.gates` were filled: the
    gaps between walls that it passes, the last first.
    """
    spans, count = tables.spans, 0
    low = high = x
    while True:
        span = spans[index]
        growth = speed * (span.end - span.start)
        low, high = max(low - growth, span.wall_low), min(high + growth, span.wall_high)
        if span.earlier == NONE:
            first, last = span.start_low, span.start_high
            return clamp(low, first, last), clamp(high, first, last), count
        widest = -math.inf
        for before in range(span.earlier, span.first):
            shared = min(high, spans[before].high) - max(low, spans[before].low)
            if shared > widest:
                widest, index = shared, before
        earlier, gate = spans[index], tables.gates[count]
        low, high = clamp(low, earlier.low, earlier.high), clamp(high, earlier.low, earlier.high)
        gate.time = span.start
        gate.low = max(span.wall_low, earlier.wall_low)
        gate.high = max(min(span.wall_high, earlier.wall_high), gate.low)
        count += 1


@kernel
def steer(
    tables: GraphTables, index: int, takeoff: float, landing: float, speed: float, flight: Record
) -> None:
    """Write the turns of the smoothest flight from a takeoff to the end of a span."""
    _, _, gates = trace_back(tables, index, landing, speed)
    flight.seconds = tables.spans[index].end
    for margin in _MARGINS:
        room = margin * tables.body.tile_width
        if _pull_taut(tables, gates, takeoff, landing, room, speed, flight) <= speed:
            return


@inline_kernel
def _pull_taut(
    tables: GraphTables,
    gates: int,
    x: float,
    landing: float,
    room: float,
    speed: float,
    flight: Record,
) -> float:
    """Thread x through the gates like a taut string (the funnel algorithm). Return its top speed.

    No other way through the same gates has a lower top speed.
    """
    flight.time[0], flight.x[0], flight.turns = 0.0, x, 1
    time, fastest, passed = 0.0, 0.0, gates
    while passed > NONE:
        # The slowest and the quickest straight course so far, and the gate's edge that bounds each.
        least, most = (-math.inf, NONE, 0.0, 0.0), (math.inf, NONE, 0.0, 0.0)
        turn = (0.0, NONE, flight.seconds, landing)
        for index in range(passed - 1, NONE - 1, -1):
            when, low, high = flight.seconds, landing, landing
            if index != NONE:
                gate = tables.gates[index]
                spare = speed * min(gate.time, flight.seconds - gate.time) / 2
                inset = min(room, spare, (gate.high - gate.low) / 2)
                when, low, high = gate.time, gate.low + inset, gate.high - inset
            if when <= time:
                continue
            to_low, to_high = (low - x) / (when - time), (high - x) / (when - time)
            if to_low > most[0] or to_high < least[0]:
                turn = most if to_low > most[0] else least
                break
            if to_low >= least[0]:
                least = to_low, index, when, low
            if to_high <= most[0]:
                most = to_high, index, when, high
        _, passed, when, to_x = turn
        fastest = max(fastest, (abs(to_x - x) - LEVEL) / max(when - time, 1e-12))
        time, x = when, to_x
        if flight.turns < MOST_TURNS:
            flight.time[flight.turns], flight.x[flight.turns] = time, x
            flight.turns += 1
    return fastest


@kernel
def plan_flight(tables: GraphTables, step: Record, speed: float, flight: Record) -> bool:
    """Work out a jump or a fall on the map as it is now. False if it cannot be made."""
    x, landing = step.takeoff, step.landing
    has_hazards = tables.tally.barriers >> AVOIDED & 1
    for stoppers in (BARRIERS_AND_HAZARDS, BARRIERS):
        count = sweep(tables, x, x, step.from_y, step.launch, speed, stoppers, step.to_y)
        for index in range(tables.spans[count - 1].first if count else 0, count):
            span = tables.spans[index]
            comes_down = span.end_y > span.start_y and abs(span.end_y - step.to_y) < LEVEL
            if comes_down and span.low - LEVEL <= landing <= span.high + LEVEL:
                flight.y, flight.launch = step.from_y, step.launch
                steer(tables, index, x, landing, speed, flight)
                return True
        if not has_hazards:
            break
    return False


@inline_kernel
def place_in(tables: GraphTables, flight: Record, seconds: float) -> tuple[float, float]:
    """Where a body is, so long into a flight."""
    turn = 1
    while turn < flight.turns - 1 and flight.time[turn] < seconds:
        turn += 1
    start, from_x = flight.time[turn - 1], flight.x[turn - 1]
    share = min((seconds - start) / max(flight.time[turn] - start, 1e-12), 1.0)
    x = from_x + (flight.x[turn] - from_x) * share
    return x, feet_after(tables.body, flight.y, flight.launch, seconds)
