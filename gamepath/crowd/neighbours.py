"""Finding the agents near a place."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.records import Record, Records, fields
from gamepath.level.walking.lattice import Lattice, Pair, length, pixel_length, to_pixels

# What others need to know of an agent, packed so that those near each other are so in memory.
NEIGHBOUR = np.dtype(
    [
        *fields(np.float64, "x y"),  # Pixels from the lattice's origin, as is its goal.
        *fields(np.int32, "band slot quarry party rest"),
        *fields(np.float32, "radius"),
        *fields(np.float32, "way_x way_y"),  # The unit vector of the step that it wants, or zero.
        *fields(np.float32, "velocity_x velocity_y"),  # As much as those behind may count on.
        *fields(np.float32, "goal_x goal_y aim_x aim_y speed stop_at"),
        *fields(np.float32, "impatience wary dodge headway stalled jammed"),
        *fields(np.bool_, "hopeless in_company"),
    ],
    align=True,
)

# Agents heed each other within this many times the sum of their radii.
NOTICE = 1.5
# In a heap of thousands on one point, a few will do to push away from.
_MOST_IN_A_BAND = 40
_LEAST_RADIUS = 1e-6  # Pixels.
_SCATTER = 2654435761


class Buckets(NamedTuple):
    """Room to sort agents into: by band across the world, then by column along it."""

    sorted: Records
    starts: NDArray[np.int32]
    of_slot: NDArray[np.int32]
    met: NDArray[np.bool_]  # By slot: whether it has had others to heed in this step.

    @classmethod
    def for_agents(cls, count: int) -> "Buckets":
        slots = 1 << max(count - 1, 63).bit_length()
        starts, of_slot = np.zeros(4 * slots + 3, np.int32), np.zeros(slots, np.int32)
        return cls(np.zeros(slots, NEIGHBOUR), starts, of_slot, np.zeros(slots, bool))


class Sorting(NamedTuple):
    """How the buckets are laid out. Giants have bands of their own, so as not to slow the rest."""

    agents: int
    left: float
    columns: int
    radii: tuple[float, float]  # The largest of the usual agents, and of the giants.
    per_pixel: tuple[float, float]  # The buckets to a pixel, for each.


@inline_kernel
def _is_solid(agent: Record) -> bool:
    return bool(agent.alive and agent.radius > _LEAST_RADIUS and not agent.escaping)


@kernel
def sort_agents(lattice: Lattice, agents: Records, buckets: Buckets) -> Sorting:
    """Fill the buckets with every agent that takes up room."""
    sorting = _lay_out(lattice, agents, buckets)
    if sorting.agents == 0:
        return sorting
    starts = buckets.starts[: 2 * len(buckets.sorted) + sorting.columns + 2]
    for bucket in range(len(starts)):
        starts[bucket] = 0
    for slot in range(len(agents)):
        agent = agents[slot]
        if _is_solid(agent):
            x, y = to_pixels(lattice, agent.x, agent.y)
            giant = agent.radius > sorting.radii[0]
            bucket = _band_start(buckets, _band(sorting, giant, y)) + _column(sorting, giant, x)
            buckets.of_slot[slot] = bucket
            starts[bucket] += 1
    total = 0
    for bucket in range(len(starts)):
        total += starts[bucket]
        starts[bucket] = total
    for slot in range(len(agents) - 1, -1, -1):
        if _is_solid(agents[slot]):
            starts[buckets.of_slot[slot]] -= 1
            _describe(
                lattice, sorting, agents[slot], slot, buckets.sorted[starts[buckets.of_slot[slot]]]
            )
    return sorting


@inline_kernel
def _lay_out(lattice: Lattice, agents: Records, buckets: Buckets) -> Sorting:
    count, radii, largest, left, right = 0, 0.0, 0.0, math.inf, -math.inf
    for agent in agents:
        if _is_solid(agent):
            x = to_pixels(lattice, agent.x, agent.y)[0]
            left, right = min(left, x), max(right, x)
            count += 1
            radii += agent.radius
            largest = max(largest, agent.radius)
    if count == 0:
        return Sorting(0, 0.0, 0, (0.0, 0.0), (0.0, 0.0))
    usual = min(largest, 1.5 * radii / count)
    cell = max(pixel_length(lattice, 1.0, 0.0), pixel_length(lattice, 0.0, 1.0))
    narrowest = max((right - left) / (2 * len(buckets.sorted)), cell / 32)
    per_pixel = 1 / max(2 * NOTICE * usual, narrowest), 1 / max(2 * NOTICE * largest, narrowest)
    return Sorting(count, left, int((right - left) * per_pixel[0]) + 1, (usual, largest), per_pixel)


@inline_kernel
def _describe(lattice: Lattice, sorting: Sorting, agent: Record, slot: int, entry: Record) -> None:
    entry.x, entry.y = to_pixels(lattice, agent.x, agent.y)
    entry.band = _band(sorting, agent.radius > sorting.radii[0], entry.y)
    step = to_pixels(lattice, agent.next_x - agent.x, agent.next_y - agent.y)
    entry.way_x, entry.way_y = _unit(step)
    entry.goal_x, entry.goal_y = to_pixels(lattice, agent.goal_x, agent.goal_y)
    entry.aim_x, entry.aim_y, entry.hopeless = agent.aim_x, agent.aim_y, agent.hopeless
    entry.slot, entry.party, entry.rest = slot, agent.party, agent.rest
    entry.radius, entry.speed = agent.radius, agent.speed
    entry.stop_at, entry.quarry = agent.stop_at, agent.quarry
    entry.in_company, entry.headway = agent.in_company, 1.0
    entry.impatience = entry.wary = entry.dodge = entry.stalled = entry.jammed = 0
    if agent.in_company:
        entry.headway, entry.impatience, entry.wary = agent.headway, agent.impatience, agent.wary
        entry.dodge, entry.stalled, entry.jammed = agent.dodge, agent.stalled, agent.jammed
    trust = max(entry.headway, 0.0) ** 2
    entry.velocity_x, entry.velocity_y = agent.velocity_x * trust, agent.velocity_y * trust


@inline_kernel
def _unit(step: Pair) -> Pair:
    size = length(step[0], step[1])
    return (step[0] / size, step[1] / size) if size else (0.0, 0.0)


@inline_kernel
def _band(sorting: Sorting, giant: bool, y: float) -> int:
    return 2 * math.floor(y * sorting.per_pixel[int(giant)] / 2) + giant


@inline_kernel
def _column(sorting: Sorting, giant: bool, x: float) -> int:
    column = int((x - sorting.left) * sorting.per_pixel[int(giant)])
    return min(max(column, 0), sorting.columns - 1)


@inline_kernel
def _band_start(buckets: Buckets, band: int) -> int:
    # Bands overlap in one table, which so needs room for the agents and not for the map.
    return (band * _SCATTER >> 8) & (2 * len(buckets.sorted) - 1)


@inline_kernel
def find_near(
    buckets: Buckets, sorting: Sorting, index: int, place: Pair, dt: float, found: NDArray[np.int32]
) -> int:
    """Write whom a sorted agent would have to heed at this place to `found`; return how many."""
    count, me, (x, y) = 0, buckets.sorted[index], place
    for kind in range(1 + (sorting.radii[1] > sorting.radii[0])):
        giant, reach = kind == 1, NOTICE * (me.radius + sorting.radii[kind])
        left, right = _column(sorting, giant, x - reach), _column(sorting, giant, x + reach)
        lowest, highest = _band(sorting, giant, y - reach), _band(sorting, giant, y + reach)
        for band in range(lowest, highest + 1, 2):
            start = _band_start(buckets, band)
            first, end = buckets.starts[start + left], buckets.starts[start + right + 1]
            if end - first > _MOST_IN_A_BAND:
                first = min(max(index - _MOST_IN_A_BAND // 2, first), end - _MOST_IN_A_BAND)
                end = first + _MOST_IN_A_BAND
            # No branches here: they would be guessed wrong half of the time.
            for candidate in range(first, end):
                other = buckets.sorted[np.uint32(candidate)]
                contact = me.radius + other.radius
                # Those that walk with it need no warning, only room for a step or two.
                along = (other.party == me.party) & (other.rest | me.rest == 0)
                heeded = min(contact * NOTICE, contact + 2 * me.speed * dt if along else math.inf)
                near = (other.x - x) ** 2 + (other.y - y) ** 2 < heeded**2
                found[np.uint32(count)] = candidate
                fits = count < len(found) - 1
                # A chaser and its target have to touch.
                heeds = (candidate != index) & (other.slot != me.quarry) & (other.quarry != me.slot)
                count += near & heeds & (other.band == band) & fits
    return count
