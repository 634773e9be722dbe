"""The ways that agents still have ahead of them, as points."""

from collections.abc import Iterable

import numpy as np

from gamepath._jit import kernel
from gamepath.crowd.following import Guide, end_of, own_path, trace
from gamepath.crowd.records import OWN_PATH, Records, box_of
from gamepath.crowd.roster import Roster
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Lattice
from gamepath.level.walking.smoothing import smooth


def segments_ahead(roster: Roster, guides: Iterable[Guide], agents: Records, most: int) -> Floats:
    """An (m, 2, 2) array of the lines that these agents' boxes will walk, for `most` nodes."""
    found = []
    for guide in guides:
        if guide.number != OWN_PATH:
            guide = guide._replace(nodes=np.empty((most, 2), np.int32))
        corners = np.empty((2 * most + 4, 2))
        lines = np.empty((len(corners) + 16 * len(agents), 2, 2))
        done = 0
        while done < len(agents):
            taken, count = _write_lines(roster.ground.lattice, agents[done:], guide, corners, lines)
            found.append(roster.ground.points(lines[:count].reshape(-1, 2)))
            done += taken
    return np.concatenate(found or [np.empty((0, 2))]).reshape(-1, 2, 2)


@kernel
def _write_lines(
    lattice: Lattice, agents: Records, guide: Guide, corners: Floats, lines: Floats
) -> tuple[int, int]:
    """Fill `lines` as far as it goes. Returns how many agents and how many lines that was."""
    count, most = 0, len(corners) // 2 - 2
    for slot in range(len(agents)):
        agent = agents[slot]
        if not agent.order or agent.guide != guide.number or agent.rest or agent.escaping:
            continue
        if guide.number == OWN_PATH:
            nodes = guide.nodes[own_path(agent)][agent.passed : agent.passed + most]
            known = min(agent.aimed - agent.passed, len(nodes))
        else:
            nodes, known = guide.nodes[: trace(agent, guide, agent.x, agent.y)], 0
        if len(nodes) == 0:
            continue
        x, y = agent.x, agent.y
        end = end_of(lattice, agent, nodes)
        turns = smooth(lattice, box_of(agent), (x, y), nodes, end, known, corners)
        if count + turns > len(lines):
            return slot, count
        for turn in range(turns):
            lines[count, 0, 0], lines[count, 0, 1] = x, y
            x, y = corners[turn, 0], corners[turn, 1]
            lines[count, 1, 0], lines[count, 1, 1] = x, y
            count += 1
    return len(agents), count
