"""Most agents, in most steps, are alone and far from anything, and only go straight on.

Such an agent repeats the last step that `following.py` worked out for it, until that has to decide
anything anew. So the passes that steer and avoid never see it.
"""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.records import CRUISING_LINES, Record, Slots, Tables
from gamepath.crowd.states import WALKING
from gamepath.crowd.steering.reach import gap_to_goal, reach_of
from gamepath.level.walking.lattice import Lattice, Pair, length


@inline_kernel
def start_cruising(lattice: Lattice, agent: Record, start: Pair, step: Pair, effort: float) -> None:
    """Let an agent repeat a step towards its aim, which took this effort, if it may."""
    steering, end = agent.steering, (agent.steering.next_x, agent.steering.next_y)
    goes_straight = not (lattice.four_way or steering.in_company or steering.off_line)
    if goes_straight and _is_on_even_ground(lattice, start, end):
        steering.cruise_x, steering.cruise_y = step[0] / effort, step[1] / effort
        to_aim = length(steering.aim_x - end[0], steering.aim_y - end[1])
        steering.cruises, steering.look_in = True, min(steering.look_in, to_aim)


@kernel
def cruise(
    lattice: Lattice,
    tables: Tables,
    slots: Slots,
    neighbour_counts: NDArray[np.uint8],
    dt: float,
    others: Slots,
) -> int:
    """Move those that can go on cruising. Write the slots of the others, and return how many."""
    count = 0
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), CRUISING_LINES)
        agent = tables.agents[np.uint32(slot)]
        body, steering = agent.body, agent.steering
        effort, target = body.speed * dt, tables.targets[np.uint32(agent.order.target)]
        dx, dy = steering.cruise_x * effort, steering.cruise_y * effort
        x, y, cells = body.x + dx, body.y + dy, length(dx, dy)
        if (
            steering.cruises
            & (neighbour_counts[np.uint32(slot)] == 0)
            & (cells < steering.look_in * (1 - 1e-6))
            & (not steering.off_line)
            & (agent.status.phase == WALKING)
            & (body.acceleration == math.inf)
            & _is_on_even_ground(lattice, (body.x, body.y), (x, y))
        ) and gap_to_goal(lattice, agent, target, x, y) > reach_of(agent) + body.radius + effort:
            body.x, body.y = x, y
            steering.look_in -= cells
        else:
            others[count] = slot
            count += 1
    return count


@inline_kernel
def _is_on_even_ground(lattice: Lattice, start: Pair, end: Pair) -> bool:
    """Whether a step surely has one cost all the way: there is no other, or it is in one cell."""
    return lattice.cost.size == 0 or (int(start[0]), int(start[1])) == (int(end[0]), int(end[1]))
