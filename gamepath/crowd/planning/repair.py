"""Bending the end of a path to a target that has moved a little, in place of a new search."""

import math

from gamepath._compile import kernel
from gamepath.crowd.codes import END
from gamepath.crowd.records import Records, box_of, int64
from gamepath.crowd.steering.aiming import end_of
from gamepath.level.walking.lattice import Box, Cells, Lattice, clamp, node_centre
from gamepath.level.walking.smoothing import effort_along, leg_effort, look_ahead, waypoint

REPAIR_REACH = 4  # A target that has moved by more nodes than this gets a new path.
_REPAIR_DEPTH = 8  # How many nodes a repair may cut from the end.
LONGEST_TAIL = 2 * (REPAIR_REACH + _REPAIR_DEPTH)


@kernel
def find_repair(
    lattice: Lattice, agents: Records, slot: int, nodes: Cells, to: tuple[int, int], tail: Cells
) -> tuple[int, int, float]:
    """The cheapest way to bend the end of a path to a node near by.

    Returns how many nodes to keep (0 if there is no way), how many of `tail` to add, and at most
    how much further from the best the path is for it.
    """
    box, last = box_of(agents[slot]), len(nodes) - 1
    shift = _walk_directly(lattice, box, nodes[last, 0], nodes[last, 1], to, tail)[1]
    if shift == math.inf:
        return 0, 0, 0.0
    best, change, cut_off = last, shift, 0.0
    for index in range(last - 1, max(last - _REPAIR_DEPTH, -1), -1):
        cut_off += effort_along(lattice, box, nodes, (0.0, 0.0), index, index + 1)
        effort = _walk_directly(lattice, box, nodes[index, 0], nodes[index, 1], to, tail)[1]
        if effort - cut_off < change + 1e-9:
            best, change = index, effort - cut_off
    added = _walk_directly(lattice, box, nodes[best, 0], nodes[best, 1], to, tail)[0]
    # The best way to the new end is at most `shift` cheaper than the best to the old one.
    return best + 1, added, change + shift


@kernel
def _walk_directly(
    lattice: Lattice, box: Box, column: int, row: int, to: tuple[int, int], nodes: Cells
) -> tuple[int, float]:
    count, effort = 0, 0.0
    while (column != to[0] or row != to[1]) and effort < math.inf:
        x, y = node_centre(box, column, row)
        dx, dy = int(clamp(to[0] - column, -1, 1)), int(clamp(to[1] - row, -1, 1))
        if lattice.four_way and dx:
            dy = 0
        effort += leg_effort(lattice, box, x, y, x + dx, y + dy)
        column, row = column + dx, row + dy
        nodes[count, 0], nodes[count, 1] = column, row
        count += 1
    return count, effort


@kernel
def appraise(
    lattice: Lattice, agents: Records, slot: int, nodes: Cells, known: int
) -> tuple[float, bool]:
    """The effort of a path from where an agent stands, and whether it would turn back for it."""
    agent = agents[slot]
    box, end = box_of(agent), end_of(lattice, agent, nodes, int64(END))
    aimed = look_ahead(lattice, box, agent.body.x, agent.body.y, nodes, end, known, False)
    if aimed < 0:
        return math.inf, False
    x, y = waypoint(box, nodes, end, aimed)
    effort = leg_effort(lattice, box, agent.body.x, agent.body.y, x, y)
    ahead = (x - agent.body.x) * (agent.steering.aim_x - agent.body.x) + (y - agent.body.y) * (
        agent.steering.aim_y - agent.body.y
    )
    return effort + effort_along(lattice, box, nodes, end, aimed, len(nodes)), ahead < 0
