"""The paths that agents have of their own: keeping them, mending them, and checking edits."""

import math

import numpy as np

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.following import end_of, own_path
from gamepath.crowd.records import OWN_PATH, Records, box_of
from gamepath.crowd.review import wake
from gamepath.level.layout import Ints
from gamepath.level.walking.lattice import (
    Box,
    Cells,
    Lattice,
    Pair,
    clamp,
    node_centre,
    pixel_length,
    span,
)
from gamepath.level.walking.smoothing import effort_along, leg_effort, look_ahead, waypoint

REPAIR_REACH = 4  # A target that has moved by more nodes than this gets a new path.
_REPAIR_DEPTH = 8  # How many nodes a repair may cut from the end.
LONGEST_TAIL = 2 * (REPAIR_REACH + _REPAIR_DEPTH)


class PathStore:
    """All paths end to end in one array. Old ones are swept out when it is full."""

    def __init__(self) -> None:
        self.nodes: Cells = np.zeros((1024, 2), np.int32)
        self._used = 0

    def give(
        self, agents: Records, slot: int, nodes: Cells, aimed: int = 0, drift: float = 0.0
    ) -> None:
        """Make these nodes an agent's path."""
        if self._used + len(nodes) > len(self.nodes):
            self.sweep(agents, len(nodes))
        start = self._used
        self._used += len(nodes)
        self.nodes[start : self._used] = nodes
        _start_path(agents, slot, start, len(nodes), aimed, drift)

    def sweep(self, agents: Records, more: int) -> None:
        """Keep only the paths in use, with room for as much again and `more`."""
        needed = int(agents["path_length"].sum()) + more
        room = np.empty((max(2 * needed, 1024), 2), np.int32)
        self._used = _copy_paths(agents, self.nodes, room)
        self.nodes = room


@kernel
def _copy_paths(agents: Records, old: Cells, new: Cells) -> int:
    used = 0
    for agent in agents:
        nodes = old[own_path(agent)]
        agent.path_start = used
        for index in range(len(nodes)):
            new[used, 0], new[used, 1] = nodes[index, 0], nodes[index, 1]
            used += 1
    return used


@kernel
def _start_path(
    agents: Records, slot: int, start: int, count: int, aimed: int, drift: float
) -> None:
    agent = agents[slot]
    agent.path_start, agent.path_length, agent.passed, agent.aimed = start, count, 0, aimed
    agent.guide, agent.drift = OWN_PATH, drift
    wake(agent)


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
    box, end = box_of(agent), end_of(lattice, agent, nodes)
    aimed = look_ahead(lattice, box, agent.x, agent.y, nodes, end, known, False)
    if aimed < 0:
        return math.inf, False
    x, y = waypoint(box, nodes, end, aimed)
    effort = leg_effort(lattice, box, agent.x, agent.y, x, y)
    ahead = (x - agent.x) * (agent.aim_x - agent.x) + (y - agent.y) * (agent.aim_y - agent.y)
    return effort + effort_along(lattice, box, nodes, end, aimed, len(nodes)), ahead < 0


@kernel
def audit(lattice: Lattice, agents: Records, store: Cells, edits: Ints, lowest_cost: float) -> None:
    """Mark the paths that edits touch or may shorten.

    An edit is a row: left, top, right and bottom of a block of cells, and 1 if it was eased.
    """
    for agent in agents:
        nodes = store[own_path(agent)][agent.passed :]
        if agent.guide != OWN_PATH or len(nodes) == 0:
            continue
        box, effort = box_of(agent), -1.0
        for edit in edits:
            if agent.stale:
                break
            if not edit[4]:
                agent.stale = _touches_path(box, nodes, edit)
                if _touches(box, (agent.x, agent.y), (agent.aim_x, agent.aim_y), edit):
                    agent.aimed, agent.look_in = agent.passed, 0
                continue
            if agent.cut_off:
                agent.planned_x = math.nan  # It may get nearer now.
            if effort < 0:
                effort = effort_along(lattice, box, nodes, (0.0, 0.0), 0, len(nodes) - 1)
            detour = _pixels_to(lattice, box, nodes, 0, edit)
            detour += _pixels_to(lattice, box, nodes, len(nodes) - 1, edit)
            agent.stale = detour * lowest_cost < effort


@inline_kernel
def _touches_path(box: Box, nodes: Cells, edit: Ints) -> bool:
    block = Box(span(box.half_x) / 2, span(box.half_y) / 2)
    before = node_centre(box, nodes[0, 0], nodes[0, 1])
    for index in range(len(nodes)):
        here = node_centre(box, nodes[index, 0], nodes[index, 1])
        if _touches(block, before, here, edit):
            return True
        before = here
    return False


@inline_kernel
def _touches(box: Box, a: Pair, b: Pair, edit: Ints) -> bool:
    """Whether an edit is inside the bounds of a box at two places."""
    return bool(
        min(a[0], b[0]) - box.half_x < edit[2]
        and max(a[0], b[0]) + box.half_x > edit[0]
        and min(a[1], b[1]) - box.half_y < edit[3]
        and max(a[1], b[1]) + box.half_y > edit[1]
    )


@inline_kernel
def _pixels_to(lattice: Lattice, box: Box, nodes: Cells, index: int, edit: Ints) -> float:
    """No more than the pixels from a node to any step that an edit can change."""
    x, y = node_centre(box, nodes[index, 0], nodes[index, 1])
    wide, high = edit[2] - edit[0] + span(box.half_x), edit[3] - edit[1] + span(box.half_y)
    reach = max(pixel_length(lattice, wide, high), pixel_length(lattice, wide, -high)) / 2
    middle = pixel_length(lattice, (edit[0] + edit[2]) / 2 - x, (edit[1] + edit[3]) / 2 - y)
    return max(middle - reach, 0.0)
