"""Finding where a body can rest: the nodes of the graph."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.tables import (
    GROUND,
    NONE,
    PLATFORM,
    RUNG,
    VACANT,
    GraphTables,
    Record,
    bucket_column,
    bucket_row,
)
from gamepath.level.side_view.terrain import (
    AVOIDED,
    BARBED,
    CHANGE,
    FLOOR,
    LADDER,
    LEVEL,
    RIGHTWARD,
    SOLID,
    TURNSTILE,
    any_in,
    covered,
    danger_at,
    is_free,
    slowness_at,
)
from gamepath.level.walking.lattice import clamp

# A foothold ends wherever one of these, or the kind of support, changes.
_SUPPORT, _ON_LADDER, _AVOIDED, _TURNSTILE, _RIGHTWARD = 3, 4, 8, 16, 32
_TOUCHING = 2e-9
_ELBOW_ROOM = 0.1  # In tiles, from a wall or a hazard.


@kernel
def find_footholds(tables: GraphTables, left: int, top: int, right: int, bottom: int) -> bool:
    """Replace the footholds in a block of buckets. False if the table needs more room first."""
    body, terrain, tally = tables.body, tables.terrain, tables.tally
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            while tables.buckets[row, column] != NONE:
                slot = tables.buckets[row, column]
                hold = tables.holds[slot]
                tables.buckets[row, column] = hold.next
                hold.support, hold.dirty, hold.next = VACANT, False, tally.free_hold
                tally.free_hold = slot
    first_line = max(math.floor(top * body.tile_height - body.height), 0)
    for line in range(first_line, min((bottom + 1) * body.tile_height, terrain.rows + 1)):
        # A body stands or holds on at the line, or it hangs with its head there: from the end of a
        # ladder, or as high as a ceiling lets it climb.
        for hangs in (False, True):
            y = line + body.height if hangs else float(line)
            # Most lines of a fine lattice have nothing on them.
            is_bare = not any_in(terrain, CHANGE, line, line, 0, terrain.columns)
            if (is_bare and line % body.tile_height) or not top <= bucket_row(tables, y) <= bottom:
                continue
            has_ladder = any_in(terrain, LADDER, line - 1, int(y), 0, terrain.columns)
            if hangs and (is_bare or not has_ladder):
                continue
            for column in range(left, right + 1):
                low = column * body.stride
                near = int(low - body.half_width - 1), int(low + body.stride + body.half_width)
                if hangs:
                    possible = any_in(terrain, CHANGE, line, line, near[0], near[1]) and any_in(
                        terrain, LADDER, line - 1, int(y), near[0], near[1]
                    )
                else:
                    possible = any_in(terrain, FLOOR, line, line, near[0], near[1]) or (
                        line % body.tile_height == 0
                        and any_in(terrain, LADDER, int(y - body.height), line, near[0], near[1])
                    )
                if possible and not _fill_bucket(tables, column, y, hangs):
                    return False
    return True


@kernel
def _fill_bucket(tables: GraphTables, column: int, y: float, hangs: bool) -> bool:
    half, stride = tables.body.half_width, tables.body.stride
    start = x = float(column * stride)
    end, kind = start + stride, 0
    while True:
        # Nothing changes until one side of the body comes to the edge of a square.
        ahead = min(math.floor(x + half + 1e-10) + 1 - half, end)
        ahead = min(math.floor(x - half + 1e-10) + 1 + half, ahead)
        found = _kind_at(tables, (x + ahead) / 2, y, hangs) if x < end else 0
        if found != kind:
            if kind and not _add_foothold(tables, column, start, x, y, kind):
                return False
            start, kind = x, found
        if x >= end:
            return True
        x = ahead


@inline_kernel
def _kind_at(tables: GraphTables, x: float, y: float, hangs: bool) -> int:
    """What holds a body up at a place, with the flags above. 0 if it cannot rest there."""
    body, terrain = tables.body, tables.terrain
    if not is_free(terrain, body, x, y):
        return 0
    top, bottom, left, right = covered(body, x, y)
    on_ladder = any_in(terrain, LADDER, top, bottom, left, right)
    under = bottom + 1
    if hangs:
        if not any_in(terrain, SOLID if on_ladder else LADDER, top - 1, top - 1, left, right):
            return 0
        kind = RUNG | _ON_LADDER
    elif any_in(terrain, SOLID, under, under, left, right):
        kind = GROUND | _ON_LADDER * on_ladder
    elif any_in(terrain, FLOOR, under, under, left, right):
        kind = PLATFORM | _ON_LADDER * any_in(terrain, LADDER, top, under, left, right)
    elif on_ladder and under % body.tile_height == 0:
        kind = RUNG | _ON_LADDER
    else:
        return 0
    kind |= _AVOIDED * any_in(terrain, AVOIDED, top, bottom, left, right)
    kind |= _AVOIDED * any_in(terrain, BARBED, under, under, left, right)
    kind |= _TURNSTILE * any_in(terrain, TURNSTILE, top, bottom, left, right)
    return kind | _RIGHTWARD * any_in(terrain, RIGHTWARD, top, bottom, left, right)


@inline_kernel
def _add_foothold(
    tables: GraphTables, column: int, low: float, high: float, y: float, kind: int
) -> bool:
    body, terrain, tally = tables.body, tables.terrain, tables.tally
    slot = tally.free_hold
    if slot != NONE:
        tally.free_hold = tables.holds[slot].next
    elif tally.holds < len(tables.holds):
        slot = tally.holds
        tally.holds += 1
    else:
        return False
    hold, row = tables.holds[slot], bucket_row(tables, y)
    hold.next, tables.buckets[row, column] = tables.buckets[row, column], slot
    hold.y, hold.low, hold.high = y, low, high
    hold.support, hold.on_ladder = kind & _SUPPORT, kind & _ON_LADDER != 0
    hold.one_way = (1 if kind & _RIGHTWARD else -1) if kind & _TURNSTILE else 0
    hold.first_out = hold.left = hold.right = NONE
    hold.dirty, hold.has_link = True, False
    _measure_floor(tables, hold)

    inset = body.tile_width / 2 if hold.support == RUNG else 0.0
    x = clamp((column + 0.5) * body.stride, hold.floor_left + inset, hold.floor_right - inset)
    room = min(_ELBOW_ROOM * body.tile_width, (high - low) / 2)
    hold.x = clamp(x, low + room, high - room)
    hold.slowness = slowness_at(terrain, hold.x, y)
    hold.rate = hold.slowness * danger_at(terrain, body, hold.x, y)
    tally.lowest_rate = min(tally.lowest_rate, hold.rate)
    return True


@inline_kernel
def _measure_floor(tables: GraphTables, hold: Record) -> None:
    """Find the ends of the floor or ladder that a foothold uses. A step down is still floor."""
    body = tables.body
    top, bottom, left, _ = covered(body, hold.low, hold.y)
    right = covered(body, hold.high, hold.y)[3]
    if hold.support == RUNG:
        plane, top = LADDER, top - 1
    else:
        plane, top, bottom = FLOOR, bottom + 1, int(hold.y + body.step)
    while left < right and not any_in(tables.terrain, plane, top, bottom, left, left):
        left += 1
    while left < right and not any_in(tables.terrain, plane, top, bottom, right, right):
        right -= 1
    hold.floor_left, hold.floor_right = left, right + 1


@inline_kernel
def neighbour_of(tables: GraphTables, slot: int, side: int) -> int:
    """The foothold that is walked to from this one, to the left (-1) or the right (1); or NONE."""
    other = _touching(tables, slot, side)
    return other if other != NONE and _touching(tables, other, -side) == slot else NONE


@kernel
def _touching(tables: GraphTables, slot: int, side: int) -> int:
    """The foothold, no more than a step up or down, that starts where this one ends."""
    hold, step = tables.holds[slot], tables.body.step + LEVEL
    end = hold.high if side > 0 else hold.low
    best, least = NONE, math.inf
    columns = bucket_column(tables, end - _TOUCHING), bucket_column(tables, end + _TOUCHING)
    for row in range(bucket_row(tables, hold.y - step), bucket_row(tables, hold.y + step) + 1):
        for column in range(columns[0], columns[1] + 1):
            index = tables.buckets[row, column]
            while index != NONE:
                other = tables.holds[index]
                gap, rise = (other.low - end if side > 0 else end - other.high), other.y - hold.y
                if -1e-10 < gap < _TOUCHING and abs(rise) <= step and index != slot:
                    # Of two that are as near, the higher wins.
                    miss = abs(rise) + gap + rise * 1e-3
                    if miss < least:
                        best, least = index, miss
                index = other.next
    return best


@kernel
def nearest_foothold(tables: GraphTables, x: float, y: float, across: float, down: float) -> int:
    """The foothold nearest to a place, at most so far from it along each axis; or NONE."""
    body, best, least = tables.body, NONE, math.inf
    columns = bucket_column(tables, x - across), bucket_column(tables, x + across)
    for row in range(bucket_row(tables, y - down), bucket_row(tables, y + down) + 1):
        for column in range(columns[0], columns[1] + 1):
            slot = tables.buckets[row, column]
            while slot != NONE:
                hold = tables.holds[slot]
                dx, dy = abs(clamp(x, hold.low, hold.high) - x), abs(hold.y - y)
                miss = (dx / body.tile_width) ** 2 + (dy / body.tile_height) ** 2
                if dx <= across and dy <= down and miss < least:
                    best, least = slot, miss
                slot = hold.next
    return best


@inline_kernel
def foothold_at(tables: GraphTables, x: float, y: float) -> int:
    """The foothold that has this very place, or NONE."""
    return nearest_foothold(tables, x, y, LEVEL, LEVEL)


@inline_kernel
def firm_spot(tables: GraphTables, hold: Record, x: float) -> float:
    """The place on a foothold nearest to `x` where the body does not teeter, if it has one."""
    overhang = tables.body.half_width / 2
    firm = clamp(x, hold.floor_left - overhang, hold.floor_right + overhang)
    return clamp(firm, hold.low, hold.high)
