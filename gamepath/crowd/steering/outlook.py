"""The ways that agents still have ahead of them, as lines."""

from itertools import pairwise

import numpy as np

from gamepath._compile import kernel
from gamepath.crowd.codes import END, LINK, NO_ROUTE, OWN_PATH
from gamepath.crowd.records import Records, Slots, box_of, int64
from gamepath.crowd.routes import own_path
from gamepath.crowd.states import WALKING
from gamepath.crowd.steering.aiming import Guide, end_of, trace
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Box, Cells, Lattice, Node, node_at, node_centre
from gamepath.level.walking.smoothing import end_point, smooth


def lines_ahead(lattice: Lattice, agents: Records, slots: Slots, guide: Guide, most: int) -> Floats:
    """An (m, 2, 2) array of lines on the lattice, for `most` nodes or up to the next link."""
    if guide.field != OWN_PATH:
        guide = guide._replace(nodes=np.empty((most, 2), np.int32))
    corners = np.empty((2 * most + 4, 2))
    lines, found = np.empty((len(corners) + 16 * len(slots), 2, 2)), [np.empty((0, 2, 2))]
    while len(slots):
        done, count = _write_lines(lattice, agents, slots, guide, corners, lines)
        found.append(lines[:count].copy())
        slots = slots[done:]
    return np.concatenate(found)


@kernel
def _write_lines(
    lattice: Lattice, agents: Records, slots: Slots, guide: Guide, corners: Floats, lines: Floats
) -> tuple[int, int]:
    """Fill `lines` as far as it goes. Returns how many agents and how many lines that was."""
    count, most = 0, len(corners) // 2 - 2
    for done in range(len(slots)):
        agent = agents[slots[done]]
        route, steering, x, y = agent.route, agent.steering, agent.body.x, agent.body.y
        if route.status == NO_ROUTE or agent.status.phase != WALKING:
            continue
        if guide.field == OWN_PATH:
            nodes = guide.nodes[own_path(agent)][steering.passed : steering.passed + most]
            known, last = min(steering.aimed - steering.passed, len(nodes)), END
            last = LINK if route.ends_at_link else last
        else:
            traced, last = trace(guide, node_at(box_of(agent), x, y), int64(0), most)
            nodes, known = guide.nodes[:traced], 0
        end = end_of(lattice, agent, nodes, last)
        turns = 0
        while turns == 0 and known >= 0:  # Pushed aside, it may no longer see its aim.
            turns = smooth(lattice, box_of(agent), (x, y), nodes, end, known, corners)
            known -= 1 + known // 8
        if count + turns > len(lines):
            return done, count
        for turn in range(turns):
            lines[count, 0, 0], lines[count, 0, 1] = x, y
            x, y = corners[turn, 0], corners[turn, 1]
            lines[count, 1, 0], lines[count, 1, 1] = x, y
            count += 1
    return len(slots), count


def links_ahead(agents: Records, slots: Slots, guide: Guide, most: int) -> dict[int, Node]:
    """The nodes at which a flow field leads these agents into links, each for one of them.

    All that enter at one node go on by the same way.
    """
    entries = np.empty((len(slots), 2), np.int32)
    _find_entries(agents, slots, guide._replace(nodes=np.empty((most, 2), np.int32)), entries)
    nodes, firsts = np.unique(entries, return_index=True, axis=0)
    found = zip(slots[firsts].tolist(), nodes.tolist(), strict=True)
    return {slot: (x, y) for slot, (x, y) in found if x >= 0}


@kernel
def _find_entries(agents: Records, slots: Slots, guide: Guide, entries: Cells) -> None:
    for index, slot in enumerate(slots):
        agent = agents[slot]
        node = node_at(box_of(agent), agent.body.x, agent.body.y)
        count, last = trace(guide, node, int64(0), len(guide.nodes))
        for axis in range(2):
            is_entering = last == LINK and agent.route.status != NO_ROUTE
            entries[index, axis] = guide.nodes[count - 1, axis] if is_entering else -1


def lines_beyond_links(lattice: Lattice, agents: Records, slot: int, walks: list[Cells]) -> Floats:
    """The rest of an agent's way. The first walk is just the node at which it enters a link."""
    agent, places = agents[slot], []
    box = Box(float(agent["body"]["half_x"]), float(agent["body"]["half_y"]))
    goal = float(agent["order"]["goal_x"]), float(agent["order"]["goal_y"])
    for nodes in walks:
        start, end = (node_centre(box, *nodes[index].tolist()) for index in (0, -1))
        if nodes is walks[-1]:
            end = end_point(lattice, box, int(nodes[-1, 0]), int(nodes[-1, 1]), goal)
        corners = np.empty((2 * len(nodes) + 4, 2))
        places += [start, *corners[: smooth(lattice, box, start, nodes, end, 0, corners)].tolist()]
    return np.array(list(pairwise(places)), float).reshape(-1, 2, 2)
