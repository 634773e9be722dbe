"""Who is near whom: Verlet lists, made with a spatial hash and kept for a few steps.

Each list reaches far enough to hold all that its agent can meet before the next is made. Most
agents of a scattered crowd have nobody near them, and so cost avoidance nothing.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.intrinsics import prefetch
from gamepath.crowd.avoidance.calm import MOST_CALM_NEIGHBOURS, are_all_calm, keep_in_step
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.memory import AHEAD, prefetch_lines
from gamepath.crowd.records import CRUISING_LINES, Record, Records, fields
from gamepath.crowd.states import is_on_its_feet
from gamepath.level.walking.lattice import Lattice, length, to_pixels

MOST_NEIGHBOURS = 14
# In a heap of thousands on one point, a few will do to push away from.
_MOST_IN_A_BAND = 48
_LEAST_RADIUS = 1e-6
_SCATTER = 2654435761

_ENTRY = np.dtype(
    [
        *fields(np.float64, "x y"),
        *fields(np.float32, "radius travel"),  # How far it can go while the lists are kept.
        *fields(np.float32, "dx dy"),  # How far it will go meanwhile, if it keeps on as it is.
        *fields(np.int32, "band slot party bucket"),
    ],
    align=True,
)


class Neighbours(NamedTuple):
    """For each slot, its nearest others. `company` lists the slots that have any."""

    lists: NDArray[np.int32]
    counts: NDArray[np.uint8]
    company: NDArray[np.int32]

    @classmethod
    def for_agents(cls, count: int) -> Neighbours:
        lists = np.zeros((count, MOST_NEIGHBOURS), np.int32)
        return cls(lists, np.zeros(count, np.uint8), np.zeros(count, np.int32))


class SpatialHash(NamedTuple):
    """Room to sort agents into: by band across the world, then by column along it."""

    unsorted: Records
    entries: Records
    starts: NDArray[np.int32]
    gaps: NDArray[np.float32]

    @classmethod
    def for_agents(cls, count: int) -> SpatialHash:
        room = 1 << max(count - 1, 63).bit_length()
        starts, gaps = np.zeros(4 * room + 3, np.int32), np.zeros(MOST_NEIGHBOURS, np.float32)
        return cls(np.zeros(room, _ENTRY), np.zeros(room, _ENTRY), starts, gaps)


class _Cells(NamedTuple):
    """The hash's cells. Those that reach far have larger ones, so as not to slow the rest."""

    notice: float
    left: float
    columns: int
    longest: tuple[float, float]  # The longest of the usual agents, and of all.
    per_pixel: tuple[float, float]


@kernel
def find_neighbours(
    lattice: Lattice,
    agents: Records,
    table: SpatialHash,
    found: Neighbours,
    calm: Records,
    seconds: float,
    dt: float,
) -> int:
    """Make lists that hold for so many seconds. Return how many agents have company."""
    count, is_one_party = 0, True
    for slot in range(len(agents)):
        agent, entry = agents[slot], table.unsorted[count]
        body = agent.body
        prefetch_lines(agents, slot + AHEAD, CRUISING_LINES)
        found.counts[slot] = calm[slot].neighbours = 0
        calm[slot].vx, calm[slot].vy = agent.steering.vx, agent.steering.vy
        if body.radius > _LEAST_RADIUS and is_on_its_feet(agent) and not body.has_gravity:
            entry.x, entry.y = to_pixels(lattice, body.x, body.y)
            entry.radius, entry.travel = body.radius, min(body.speed * seconds, 8 * body.radius)
            entry.dx, entry.dy = agent.steering.vx * seconds, agent.steering.vy * seconds
            entry.slot, entry.party = slot, 0 if agent.order.has_own_goal else agent.order.party
            is_one_party &= entry.party == table.unsorted[0].party != 0
            count += 1
    if count < 2:
        return 0
    cells = _lay_out(table, count, TUNING.notice_in_party if is_one_party else TUNING.notice)
    _sort(table, count, cells)
    for index in range(count):
        _list_nearest(table, cells, index, found, calm, dt / seconds)
    in_company = 0
    for slot in range(len(agents)):
        if calm[slot].neighbours and are_all_calm(calm, found.lists[slot, : found.counts[slot]]):
            found.counts[slot] = 0
        found.company[in_company] = slot
        in_company += found.counts[slot] > 0
    return in_company


@inline_kernel
def _reach(entry: Record, notice: float) -> float:
    return float(entry.radius * notice + entry.travel)


@inline_kernel
def _lay_out(table: SpatialHash, count: int, notice: float) -> _Cells:
    total, longest, left, right = 0.0, 0.0, math.inf, -math.inf
    for entry in table.unsorted[:count]:
        left, right = min(left, entry.x), max(right, entry.x)
        total, longest = total + _reach(entry, notice), max(longest, _reach(entry, notice))
    usual = min(longest, 1.5 * total / count)
    narrowest = max((right - left) / (2 * len(table.entries)), 1e-3)
    per_pixel = 1 / max(2 * usual, narrowest), 1 / max(2 * longest, narrowest)
    return _Cells(notice, left, int((right - left) * per_pixel[0]) + 1, (usual, longest), per_pixel)


@inline_kernel
def _sort(table: SpatialHash, count: int, cells: _Cells) -> None:
    """A counting sort, which also puts agents that are near each other so in memory."""
    starts = table.starts[: 2 * len(table.entries) + cells.columns + 2]
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for entry in table.unsorted[:count]:
        tier = int(_reach(entry, cells.notice) > cells.longest[0])
        entry.band = _band(cells, tier, entry.y)
        entry.bucket = _band_start(table, entry.band) + _column(cells, tier, entry.x)
        starts[np.uint32(entry.bucket)] += 1
    total = 0
    for bucket in range(len(starts)):
        total += starts[bucket]
        starts[bucket] = total
    for index, entry in enumerate(table.unsorted[:count]):
        prefetch(table.entries, starts[table.unsorted[min(index + AHEAD, count - 1)].bucket] - 1)
        starts[np.uint32(entry.bucket)] -= 1
        table.entries[np.uint32(starts[np.uint32(entry.bucket)])] = entry


@inline_kernel
def _band(cells: _Cells, tier: int, y: float) -> int:
    return 2 * math.floor(y * cells.per_pixel[tier]) + tier


@inline_kernel
def _column(cells: _Cells, tier: int, x: float) -> int:
    return min(max(int((x - cells.left) * cells.per_pixel[tier]), 0), cells.columns - 1)


@inline_kernel
def _band_start(table: SpatialHash, band: int) -> int:
    # Bands overlap in one table, which so needs room for the agents and not for the map.
    return (band * _SCATTER >> 8) & (2 * len(table.entries) - 1)


@inline_kernel
def _list_nearest(
    table: SpatialHash,
    cells: _Cells,
    index: int,
    found: Neighbours,
    calm: Records,
    step_share: float,
) -> None:
    me, gaps, count, farthest = table.entries[index], table.gaps, 0, 0
    slots, is_calm = found.lists[np.uint32(me.slot)], True
    for tier in range(1 + (cells.longest[1] > cells.longest[0])):
        reach = _reach(me, cells.notice) + cells.longest[tier]
        left, right = _column(cells, tier, me.x - reach), _column(cells, tier, me.x + reach)
        for band in range(
            _band(cells, tier, me.y - reach), _band(cells, tier, me.y + reach) + 1, 2
        ):
            start = _band_start(table, band)
            first = np.int64(table.starts[np.uint32(start + left)])
            end = np.int64(table.starts[np.uint32(start + right + 1)])
            stride = 1 + (end - first) // (8 * _MOST_IN_A_BAND) * 4
            # A `range` with a stride would divide, which takes longer than most of these loops.
            candidate = (first + index % stride if stride > 1 else first) - stride
            while (candidate := candidate + stride) < end:
                other = table.entries[np.uint32(candidate)]
                contact = me.radius + other.radius
                dx, dy = other.x - me.x, other.y - me.y
                in_party = (other.party == me.party) & (me.party > 0)
                notice = TUNING.notice_in_party if in_party else TUNING.notice
                farthest_heeded = contact * notice + me.travel + other.travel
                is_near = dx * dx + dy * dy < farthest_heeded**2
                if not is_near & (other.band == band) & (candidate != index):
                    continue
                gap = length(dx, dy) - contact
                is_calm &= in_party and keep_in_step(me, other, gap, step_share)
                if count < MOST_NEIGHBOURS:
                    slots[count], gaps[count] = other.slot, gap
                    farthest = count if gap > gaps[farthest] else farthest
                    count += 1
                elif gap < gaps[farthest]:
                    slots[farthest], gaps[farthest] = other.slot, gap
                    for kept in range(MOST_NEIGHBOURS):
                        farthest = kept if gaps[kept] > gaps[farthest] else farthest
    found.counts[np.uint32(me.slot)] = count
    calm[np.uint32(me.slot)].neighbours = count * (is_calm and count <= MOST_CALM_NEIGHBOURS)
