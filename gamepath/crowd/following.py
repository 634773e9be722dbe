"""Where each agent would walk in one step, were it alone."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.reach import gap_to_target, is_within, stopping_gap
from gamepath.crowd.records import CHASE, OWN_PATH, STAND, Record, Records, box_of
from gamepath.crowd.review import is_current, lose_way
from gamepath.level.walking.collision import is_clear
from gamepath.level.walking.lattice import (
    Cells,
    Lattice,
    Pair,
    length,
    node_at,
    node_centre,
    pixel_length,
)
from gamepath.level.walking.smoothing import bend, end_point, look_ahead, travel, waypoint

NO_HEADING = 255
SHARED_SIGHT = 32  # How many nodes of a shared route an agent looks along.
_MOST_PIECES = 100_000
_LEAST_PIECE = 0.01  # Pixels: how far inside `stop_at` a chaser may come to a halt.


class Guide(NamedTuple):
    """What some agents follow: their own paths in `nodes`, or a shared route's headings."""

    number: int
    nodes: Cells  # For a shared route, room to trace it into.
    heading: NDArray[np.uint8]
    steps: Cells


@kernel
def follow(lattice: Lattice, agents: Records, parties: Records, guide: Guide, dt: float) -> None:
    """Set `next_x` and `next_y` of the agents that follow this guide."""
    for agent in agents:
        if agent.guide != guide.number or not agent.alive:
            continue
        agent.next_x, agent.next_y = agent.x, agent.y
        agent.at_end = False
        if agent.escaping:
            _walk_out(lattice, agent, agent.speed * dt)
        elif agent.order != STAND and not agent.rest:
            _walk(lattice, agent, parties[agent.party], guide, agent.speed * dt)


@kernel
def _walk_out(lattice: Lattice, agent: Record, effort: float) -> None:
    for _ in range(0 if math.isnan(agent.aim_x) else 2):
        x, y = agent.next_x, agent.next_y
        to_x, to_y = bend(lattice, x, y, agent.aim_x, agent.aim_y)
        share, spent = travel(lattice, x, y, to_x - x, to_y - y, effort)
        agent.next_x, agent.next_y = _part_way(x, y, to_x, to_y, share)
        effort -= spent


@inline_kernel
def _part_way(x: float, y: float, to_x: float, to_y: float, share: float) -> Pair:
    return (to_x, to_y) if share >= 1 else (x + (to_x - x) * share, y + (to_y - y) * share)


@inline_kernel
def _walk(lattice: Lattice, agent: Record, party: Record, guide: Guide, effort: float) -> None:
    # It looks ahead by distance walked, not by frames, so its way is the same at any frame rate.
    for _ in range(_MOST_PIECES):
        x, y = agent.next_x, agent.next_y
        longest = _room_to_walk(lattice, agent, party, x, y)
        if longest == 0:
            return
        if agent.look_in <= 0 or (x, y) == (agent.aim_x, agent.aim_y):
            _look(lattice, agent, guide, x, y)
            if (x, y) == (agent.aim_x, agent.aim_y):
                agent.at_end = is_current(agent, party)
                if guide.number != OWN_PATH and not agent.at_end:
                    lose_way(agent)  # Old headings have run out, so the next flood must reach it.
                return
        if effort <= 0:
            return
        to_x, to_y = bend(lattice, x, y, agent.aim_x, agent.aim_y)
        dx, dy = to_x - x, to_y - y
        cells = length(dx, dy)
        limit = min(1.0, (agent.look_in + 1e-3) / cells, longest / pixel_length(lattice, dx, dy))
        share, spent = travel(lattice, x, y, dx * limit, dy * limit, effort)
        to_x, to_y = _part_way(x, y, to_x, to_y, share * limit)
        if not agent.unsure or is_clear(lattice, box_of(agent), x, y, to_x, to_y):
            agent.next_x, agent.next_y = to_x, to_y
            agent.look_in -= cells * share * limit
            effort -= spent
            if share < 1:
                return
        else:
            agent.look_in = 0


@inline_kernel
def _room_to_walk(lattice: Lattice, agent: Record, party: Record, x: float, y: float) -> float:
    """How many pixels a chaser can surely walk before it is near enough."""
    if agent.order != CHASE:
        return math.inf
    spare = gap_to_target(lattice, agent, party, x, y) - stopping_gap(agent)
    if spare > _LEAST_PIECE:
        return float(spare)
    if is_within(lattice, agent, party, x, y, stopping_gap(agent)):
        return 0.0
    return _LEAST_PIECE if spare > 0 else pixel_length(lattice, 0.25, 0.0)


@kernel
def _look(lattice: Lattice, agent: Record, guide: Guide, x: float, y: float) -> None:
    """Choose the place to make straight for."""
    box, agent.unsure, is_far = box_of(agent), False, False
    if guide.number == OWN_PATH:
        nodes = guide.nodes[own_path(agent)]
        end = end_of(lattice, agent, nodes)
        aimed = _look_along_own_path(lattice, agent, nodes, end, x, y)
    else:
        nodes = guide.nodes[: trace(agent, guide, x, y)]
        end, is_far = end_of(lattice, agent, nodes), len(nodes) == len(guide.nodes)
        aimed = look_ahead(lattice, box, x, y, nodes, end, 0, is_far)
    agent.aim_x, agent.aim_y = (x, y) if aimed < 0 else waypoint(box, nodes, end, aimed)
    distance = length(agent.aim_x - x, agent.aim_y - y)
    # Looking is most of what a large crowd costs, and far from the target it matters least.
    agent.look_in = max(1.5, distance * 0.7) if is_far else max(0.5, distance / 4)
    if guide.number != OWN_PATH:
        agent.look_in = min(agent.look_in, (6 if is_far else 1.5) + scatter(x, y))


@inline_kernel
def scatter(x: float, y: float) -> float:
    """A number from 0 to 1 that differs from place to place, to spread looks over the frames."""
    mixed = x * 7.31 + y * 3.17
    return float(mixed - math.floor(mixed))


@inline_kernel
def own_path(agent: Record) -> slice:
    """Where an agent's path is in the store."""
    return slice(agent.path_start, agent.path_start + agent.path_length)


@kernel
def end_of(lattice: Lattice, agent: Record, nodes: Cells) -> Pair:
    """The end point of these nodes: by the goal if that is near the last, or all that it can be."""
    if len(nodes) == 0:
        return agent.x, agent.y
    box, column, row = box_of(agent), nodes[-1, 0], nodes[-1, 1]
    x, y = node_centre(box, column, row)
    near = abs(agent.goal_x - x) <= box.half_x + 1 and abs(agent.goal_y - y) <= box.half_y + 1
    if near or agent.cut_off:
        return end_point(lattice, box, column, row, (agent.goal_x, agent.goal_y))
    return x, y


@kernel
def trace(agent: Record, guide: Guide, x: float, y: float) -> int:
    """Write a shared route from this place into `guide.nodes`, and return its length there."""
    rows, columns = guide.heading.shape
    column, row = node_at(box_of(agent), x, y)
    count = 0
    while count < len(guide.nodes) and 0 <= column < columns and 0 <= row < rows:
        guide.nodes[count, 0], guide.nodes[count, 1] = column, row
        count += 1
        heading = guide.heading[row, column]
        if heading == NO_HEADING:
            break
        column += guide.steps[heading, 0]
        row += guide.steps[heading, 1]
    return count


@inline_kernel
def _look_along_own_path(
    lattice: Lattice, agent: Record, nodes: Cells, end: Pair, x: float, y: float
) -> int:
    if len(nodes) == 0:
        return -1
    box, nearest = box_of(agent), math.inf
    for index in range(agent.passed, min(agent.aimed + 1, len(nodes))):
        node_x, node_y = waypoint(box, nodes, end, index)
        distance = (node_x - x) ** 2 + (node_y - y) ** 2
        if distance < nearest:
            agent.passed, nearest = index, distance
    # Keep the old aim if it is in sight. If not, rejoin the path near by.
    for ahead in (agent.aimed - agent.passed, 1, 0, -2):
        aimed = look_ahead(lattice, box, x, y, nodes, end, max(agent.passed + ahead, 0), False)
        if aimed >= 0:
            agent.aimed, agent.passed = aimed, min(agent.passed, aimed)
            return aimed
    lose_way(agent)
    return -1
