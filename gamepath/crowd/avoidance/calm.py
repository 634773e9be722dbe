"""Agents of one party that walk in step are *calm*: they are near each other, but will not touch.

One that is calm among calm neighbours skips avoidance, as if it were alone. When it changes its
velocity, it and its neighbours are put back in company for the next step.
"""

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.memory import AHEAD, prefetch_lines
from gamepath.crowd.records import CRUISING_LINES, Record, Records, fields
from gamepath.level.walking.lattice import length

MOST_CALM_NEIGHBOURS = 3
_CALM = np.dtype(
    [
        *fields(np.int32, "neighbours"),  # How many it has, or 0 if it is not calm.
        *fields(np.float32, "vx vy"),  # The velocity at which it was found calm.
    ]
)


def new_calm(count: int) -> Records:
    return np.zeros(count, _CALM)


@inline_kernel
def keep_in_step(me: Record, other: Record, gap: float, step_share: float) -> bool:
    """Whether two entries of the spatial hash can ignore each other while the lists are kept.

    They must not touch if they keep on as they are, nor come too near in the one step that it takes
    to notice that they do not.
    """
    contact, travel = me.radius + other.radius, me.travel + other.travel
    drift = length(other.dx - me.dx, other.dy - me.dy)
    slowed = travel - length(other.dx + me.dx, other.dy + me.dy)
    return bool(
        slowed < min(me.travel, other.travel) / 2
        and gap + TUNING.slack * contact > max(drift, slowed)
        and gap + (1 - TUNING.nearest) * contact > travel * step_share
    )


@inline_kernel
def are_all_calm(calm: Records, neighbours: NDArray[np.int32]) -> bool:
    is_calm = True
    for other in neighbours:
        is_calm &= calm[np.uint32(other)].neighbours > 0
    return is_calm


@kernel
def wake_those_out_of_step(
    agents: Records,
    calm: Records,
    lists: NDArray[np.int32],
    counts: NDArray[np.uint8],
    company: NDArray[np.int32],
    in_company: int,
) -> int:
    """Add to `company`, and return how many it then holds."""
    for slot in range(len(agents)):
        if calm[min(slot + AHEAD, len(agents) - 1)].neighbours:
            prefetch_lines(agents, slot + AHEAD, CRUISING_LINES)
        was, agent = calm[slot], agents[slot]
        if was.neighbours:
            change = length(agent.steering.vx - was.vx, agent.steering.vy - was.vy)
            if change * TUNING.list_lifetime > 2 * TUNING.slack * agent.body.radius:
                for index in range(-1, was.neighbours):
                    woken = np.uint32(slot if index < 0 else lists[slot, index])
                    if not counts[woken] and calm[woken].neighbours:
                        counts[woken], company[in_company] = calm[woken].neighbours, woken
                        in_company += 1
    return in_company
