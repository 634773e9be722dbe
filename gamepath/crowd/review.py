"""The start of a frame: take up what the game has changed, and find who needs a plan."""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.reach import is_within, reaches_from
from gamepath.crowd.records import (
    ARRIVED,
    FLEE,
    OWN_PATH,
    STAND,
    Record,
    Records,
    Slots,
    box_of,
)
from gamepath.level.walking.clearance import Node
from gamepath.level.walking.collision import fits, nearest_fit, slide
from gamepath.level.walking.lattice import (
    Box,
    Lattice,
    Pair,
    length,
    node_at,
    pixel_length,
    to_lattice,
)

# Pixels. A game's physics, or rounding in its sprites, puts a body only about where we asked.
LEEWAY = 0.5
_KNOCK = 2.0  # Cells. A body that the game moves further was not knocked back but teleported.


@kernel
def review(
    lattice: Lattice, agents: Records, parties: Records, edited: bool, regrouped: bool
) -> None:
    """Bring agents and targets onto the lattice, and wake the agents that have cause."""
    for party in parties:
        party.x, party.y = to_lattice(
            lattice, party.world_x + party.offset_x, party.world_y + party.offset_y
        )
    for agent in agents:
        if not agent.alive:
            continue
        last = agent.x, agent.y
        if agent.displaced:
            _follow_body(lattice, agent)
        if agent.displaced or edited:
            _check_footing(lattice, agent, last)
            agent.unsure = True
        agent.displaced = False
        agent.from_x, agent.from_y = agent.x, agent.y
        if agent.order == STAND:
            continue
        party = parties[agent.party]
        if agent.tries and (regrouped or (party.x, party.y) != (agent.rested_x, agent.rested_y)):
            agent.tries = 0
        if agent.order != FLEE:
            agent.goal_x, agent.goal_y = party.x, party.y
        if agent.rest and _has_cause_to_wake(lattice, agent, party):
            wake(agent)


@kernel
def ask_for_plans(agents: Records, parties: Records, asking: Slots) -> int:
    """Write the slots of the agents that newly need a path of their own; return how many."""
    count = 0
    for slot in range(len(agents)):
        agent = agents[slot]
        party = parties[agent.party]
        if agent.order == STAND or party.guide != OWN_PATH or agent.queued or agent.escaping:
            continue
        content = agent.rest and agent.state == ARRIVED and agent.order != FLEE
        if not content and not is_current(agent, party):
            agent.queued = True
            asking[count] = slot
            count += 1
    return count


@inline_kernel
def same_spot(box: Box, a: Pair, b: Pair) -> bool:
    """Whether a path for this box to one place serves for the other. Never true of NaN."""
    if not abs(a[0] - b[0]) + abs(a[1] - b[1]) < 2:
        return False
    return (
        math.floor(a[0]) == math.floor(b[0])
        and math.floor(a[1]) == math.floor(b[1])
        and node_at(box, a[0], a[1]) == node_at(box, b[0], b[1])
    )


@inline_kernel
def is_current(agent: Record, party: Record) -> bool:
    """Whether an agent's way was planned for the world as it is."""
    if agent.stale or (agent.guide != OWN_PATH and agent.guide != party.guide):
        return False
    if agent.order == FLEE:
        moved = length(party.x - agent.planned_x, party.y - agent.planned_y)
        return moved < max(1.0, length(party.x - agent.x, party.y - agent.y) / 4)
    return same_spot(box_of(agent), (agent.planned_x, agent.planned_y), (party.x, party.y))


@inline_kernel
def wake(agent: Record) -> None:
    agent.rest, agent.at_end = 0, False
    agent.look_in = agent.stalled = agent.roamed = agent.turn = 0


@inline_kernel
def take_up_way(
    lattice: Lattice, agent: Record, party: Record, target: Pair, end: Node, covers: bool
) -> None:
    """Note that an agent's way is now planned for this target, and ends at this node."""
    hopeless = not (covers or reaches_from(lattice, agent, party, end[0], end[1]))
    if agent.cut_off == covers or agent.hopeless != hopeless:
        wake(agent)
    agent.planned_x, agent.planned_y = target
    agent.cut_off, agent.hopeless = not covers, hopeless
    agent.stale = agent.awaiting = False


@inline_kernel
def lose_way(agent: Record) -> None:
    """Drop an agent's path. It stands until it has another."""
    agent.path_length = agent.passed = agent.aimed = 0
    agent.planned_x = math.nan
    agent.look_in = 0


@inline_kernel
def _has_cause_to_wake(lattice: Lattice, agent: Record, party: Record) -> bool:
    moved = pixel_length(lattice, party.x - agent.rested_x, party.y - agent.rested_y)
    if agent.order == FLEE or moved == 0:
        return False  # If anything else has changed, its next plan wakes it.
    if agent.rest > 1:
        return bool(moved > agent.radius / 2)
    return not is_within(lattice, agent, party, agent.x, agent.y, agent.stop_at)


@kernel
def _follow_body(lattice: Lattice, agent: Record) -> None:
    x, y = to_lattice(lattice, agent.world_x + agent.offset_x, agent.world_y + agent.offset_y)
    jump = length(x - agent.x, y - agent.y)
    agent.x, agent.y = x, y
    if jump > 1 and (agent.driven or length(x - agent.next_x, y - agent.next_y) > 1):
        lose_way(agent)
    if pixel_length(lattice, x - agent.next_x, y - agent.next_y) > 2 * LEEWAY:
        wake(agent)


@kernel
def _check_footing(lattice: Lattice, agent: Record, last: Pair) -> None:
    """Start or end an escape. `last` is where it was before the game moved it."""
    box, x, y, was_escaping = box_of(agent), agent.x, agent.y, agent.escaping
    agent.escaping = not fits(lattice, box, x, y)
    if agent.escaping:
        wake(agent)
        # Knocked into a thin wall, it must come out on the side that it went in.
        back_x, back_y = (agent.aim_x, agent.aim_y) if was_escaping else last
        knocked = length(x - back_x, y - back_y) <= _KNOCK + 2 * max(box.half_x, box.half_y)
        if knocked and fits(lattice, box, back_x, back_y):
            agent.aim_x, agent.aim_y = slide(lattice, box, back_x, back_y, x - back_x, y - back_y)
        else:
            agent.aim_x, agent.aim_y = nearest_fit(lattice, box, x, y)
    elif was_escaping:
        regain_footing(agent)


@inline_kernel
def regain_footing(agent: Record) -> None:
    """Carry on after an escape: along the old path, unless the way out led away from it."""
    agent.escaping = False
    agent.aim_x, agent.aim_y = agent.x, agent.y
    agent.look_in = 0
