"""Everywhere that a flying body can get to.

Its height depends only on the time, and it steers as it likes. So the places where it can be at
any moment are a few ranges of x, which widen at its speed and are cut by the walls. Following
those ranges finds every way through the air at once, however it must twist.
"""

import math

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.intrinsics import trailing_zeros
from gamepath.level.side_view.physique import launch_for, rise_of
from gamepath.level.side_view.tables import NONE, GraphTables, bucket_column, bucket_row
from gamepath.level.side_view.terrain import (
    CHANGE,
    LEVEL,
    NO_RISING,
    TURNSTILE,
    any_in,
    bits_between,
)

# Ranges of x that are this far apart still meet.
MEET = 1e-10
_TILES_IN_A_SLICE = 4


@kernel
def sweep(
    tables: GraphTables,
    low: float,
    high: float,
    y: float,
    launch: float,
    speed: float,
    stoppers: int,
    lowest: float,
) -> int:
    """Fill `tables.spans` for a body that leaves from between `low` and `high`. Return how many.

    `stoppers` is the set of planes that it may not touch, and it is followed down to `lowest`.
    Each ceiling that it meets is added to `tables.peaks`.
    """
    body, terrain, spans, tally = tables.body, tables.terrain, tables.spans, tables.tally
    peak, peak_time = y - rise_of(body, launch), launch / body.gravity
    lowest = min(lowest, terrain.rows + body.height)
    takeoff_y, time, count, earlier = y, 0.0, 0, NONE
    hull_low, hull_high = low, high
    rising = launch > 0 and peak < y - LEVEL
    while rising or y < lowest - LEVEL:
        # Look as far ahead as a few tiles. Above the map there is nothing to look at.
        stride = _TILES_IN_A_SLICE * body.tile_height
        if rising:
            limit = max(y - stride, peak) if y > 0 else peak
        else:
            limit = min(max(y, 0.0) + stride, lowest)
        way = -1.0 if rising else 1.0
        seconds = peak_time + way * launch_for(body, limit - peak) / body.gravity - time
        beyond = speed * seconds + body.half_width + body.tile_width
        left, right = int(max(hull_low - beyond, 0)), int(min(hull_high + beyond, 2**30))
        right = min(right, terrain.columns - 1)
        end_y = _next_change(tables, y, limit, left, right)
        end = max(peak_time + way * launch_for(body, end_y - peak) / body.gravity, time)

        middle = max((y + end_y) / 2, -1.0)
        top, bottom = math.floor(middle - body.height), math.floor(middle)
        planes = stoppers & tally.barriers & ~(0 if rising else 1 << NO_RISING)
        _gather(tables, planes, top, bottom, left, right)
        tally.left, tally.right = min(tally.left, left), max(tally.right, right)
        tally.top, tally.bottom = min(tally.top, top - 1), max(tally.bottom, bottom + 1)

        first, growth, kept = count, speed * (end - time), 0.0
        column = _next_bit(tables, left, right, False)
        while column <= right:
            wall = _next_bit(tables, column, right, True)
            wall_low, wall_high = column + body.half_width, wall - body.half_width
            column = _next_bit(tables, wall, right, False)
            if wall_low > wall_high:
                continue
            for before in range(earlier, first):
                from_low, from_high = low, high
                if earlier != NONE:
                    from_low, from_high = spans[before].low, spans[before].high
                from_low, from_high = max(from_low, wall_low), min(from_high, wall_high)
                if from_low > from_high + MEET:
                    continue
                kept += from_high - from_low
                to_low = max(from_low - growth, wall_low)
                if count == first or spans[count - 1].high < to_low:
                    if count == len(spans):
                        return first
                    span = spans[count]
                    span.start, span.end, span.start_y, span.end_y = time, end, y, end_y
                    span.wall_low, span.wall_high = wall_low, wall_high
                    span.earlier, span.first = earlier, first
                    span.start_low, span.low = min(from_low, wall_high), to_low
                    count += 1
                span = spans[count - 1]
                span.start_high = max(from_high, wall_low)
                span.high = min(span.start_high + growth, wall_high)
        if rising and earlier != NONE:
            for before in range(earlier, first):
                kept -= spans[before].high - spans[before].low
            if kept < -MEET or count == first:
                add_peak(tables, takeoff_y - y - 10 * LEVEL)
        if count == first:
            break
        hull_low, hull_high = spans[first].low, spans[count - 1].high
        time, y, earlier = end, end_y, first
        rising = rising and y > peak
    return count


@inline_kernel
def add_peak(tables: GraphTables, rise: float) -> None:
    """Note a height of jump that is worth trying, unless it is known."""
    tally = tables.tally
    if rise < tables.body.tile_height / 64 or tally.peaks == len(tables.peaks):
        return
    for known in range(tally.peaks):
        if abs(tables.peaks[known] - rise) < LEVEL:
            return
    tables.peaks[tally.peaks] = rise
    tally.peaks += 1


@inline_kernel
def _next_change(tables: GraphTables, y: float, limit: float, left: int, right: int) -> float:
    """The next height of the feet, up to `limit`, at which they or the head pass an edge."""
    terrain = tables.terrain
    for offset in (0.0, tables.body.height):
        if limit > y:
            first = math.floor(max(y - offset + LEVEL, -1.0)) + 1
            lines = range(first, min(math.floor(max(limit - offset, -1.0)), terrain.rows) + 1, 1)
        else:
            first = min(math.ceil(max(y - offset - LEVEL, 0.0)) - 1, terrain.rows)
            lines = range(first, math.ceil(max(limit - offset, 0.0)) - 1, -1)
        for line in lines:
            if any_in(terrain, CHANGE, line, line, left, right):
                limit = line + offset
                break
    return limit


@inline_kernel
def _gather(tables: GraphTables, planes: int, top: int, bottom: int, left: int, right: int) -> None:
    """Set a bit of `tables.words` for each column that is blocked in any of these rows."""
    terrain = tables.terrain
    for word in range(left >> 6, (right >> 6) + 1):
        blocked = np.uint64(0)
        for plane in range(TURNSTILE + 1):
            if planes >> plane & 1:
                for row in range(max(top, 0), min(bottom + 1, terrain.rows)):
                    blocked |= terrain.bits[plane, row, word]
        tables.words[word] = blocked


@inline_kernel
def _next_bit(tables: GraphTables, column: int, right: int, blocked: bool) -> int:
    """The first column from here that is blocked, or that is free. Else the one after `right`."""
    for word in range(column >> 6, (right >> 6) + 1):
        bits = tables.words[word] if blocked else ~tables.words[word]
        bits &= bits_between(word, column, right)
        if bits:
            return 64 * word + int(np.int64(trailing_zeros(bits)))
    return right + 1


@inline_kernel
def list_landings(tables: GraphTables, span_count: int, grip: float) -> int:
    """Fill `tables.landings` with where the last sweep can come down. Return how many.

    At least `grip` of the body's width must be over what it lands on.
    """
    count, overhang = 0, tables.body.half_width - grip
    for index in range(span_count):
        span = tables.spans[index]
        if span.end_y <= span.start_y:
            continue
        row = bucket_row(tables, span.end_y)
        for column in range(bucket_column(tables, span.low), bucket_column(tables, span.high) + 1):
            slot = tables.buckets[row, column]
            while slot != NONE:
                hold = tables.holds[slot]
                if abs(hold.y - span.end_y) < LEVEL and count < len(tables.landings):
                    low = max(span.low, hold.low, hold.floor_left - overhang)
                    high = min(span.high, hold.high, hold.floor_right + overhang)
                    if low <= high:
                        landing = tables.landings[count]
                        landing.span, landing.hold = index, slot
                        landing.low, landing.high = low, high
                        count += 1
                slot = hold.next
    return count
