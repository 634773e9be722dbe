"""The end of a frame: who has moved, who has arrived, and what state each agent is in."""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.crowd.reach import ROUNDING, gap_to_target, is_within, stopping_gap
from gamepath.crowd.records import (
    ARRIVED,
    CHASE,
    IDLE,
    MOVING,
    NO_PATH,
    PATROL,
    PLANNING,
    STAND,
    Record,
    Records,
    Slots,
)
from gamepath.crowd.review import LEEWAY
from gamepath.level.walking.lattice import (
    Lattice,
    length,
    pixel_length,
    to_pixels,
    to_world,
)

_MOST_TRIES = 6
_HELD_UP = 1.0  # Seconds, after which a chaser in reach is content not to get further in.


@kernel
def conclude(
    lattice: Lattice, agents: Records, parties: Records, dt: float, moved: Slots, reached: Slots
) -> tuple[int, int, int]:
    """Write the slots of those that moved, and of those with an arrival to report.

    Returns how many there are of each, and how many followed a path that they already had.
    """
    for party in parties:
        party.resting = 0
    moves = reaches = followers = 0
    for slot in range(len(agents)):
        agent = agents[slot]
        if not agent.alive:
            continue
        if _take_step(lattice, agent, dt):
            moved[moves] = slot
            moves += 1
        if agent.order == STAND:
            agent.state = IDLE
            continue
        party = parties[agent.party]
        if _judge(lattice, agent, party) and not agent.announced:
            agent.announced = True
            reached[reaches] = slot
            reaches += 1
        party.resting += agent.rest > 0
        followers += agent.state != PLANNING and not agent.rest and not agent.queued
    return moves, reaches, followers


@inline_kernel
def _take_step(lattice: Lattice, agent: Record, dt: float) -> bool:
    """Turn a frame's steps into a velocity and a position. True if the body is to be moved."""
    dx, dy = to_pixels(lattice, agent.x - agent.from_x, agent.y - agent.from_y)
    agent.velocity_x, agent.velocity_y = (dx / dt, dy / dt) if dt else (0.0, 0.0)
    agent.next_x, agent.next_y = agent.x, agent.y
    if dx == 0 and dy == 0:
        return False
    if not agent.driven:
        agent.x, agent.y = agent.from_x, agent.from_y
        agent.displaced = True  # Its footing is to be checked again, even if the game leaves it.
        return False
    x, y = to_world(lattice, agent.x, agent.y)
    agent.world_x, agent.world_y = x - agent.offset_x, y - agent.offset_y
    return True


@inline_kernel
def _judge(lattice: Lattice, agent: Record, party: Record) -> bool:
    """Set an agent's state. True if it has got to where it was sent."""
    if agent.escaping:
        agent.state = NO_PATH if math.isnan(agent.aim_x) else MOVING
        return False
    miss = pixel_length(lattice, agent.aim_x - agent.x, agent.aim_y - agent.y)
    if agent.at_end and miss <= (ROUNDING if agent.driven else LEEWAY):
        come_to_rest(agent, party, 1)
    if agent.order == CHASE:
        arrived = _judge_chase(lattice, agent, party)
    else:
        arrived = agent.rest > 0 and not agent.cut_off
        agent.announced &= agent.rest > 0
        _land_exactly(agent, party)
    if arrived:
        agent.state = ARRIVED
    elif agent.awaiting:
        agent.state = PLANNING
    else:
        agent.state = NO_PATH if agent.hopeless or agent.rest == 1 else MOVING
    return arrived or (agent.order == PATROL and agent.rest > 0)


@inline_kernel
def _judge_chase(lattice: Lattice, agent: Record, party: Record) -> bool:
    gap = gap_to_target(lattice, agent, party, agent.x, agent.y)
    # An agent jostled just out of reach is still on the same approach.
    if gap > agent.stop_at + agent.radius / 2 + ROUNDING:
        agent.announced = False
    arrived = is_within(lattice, agent, party, agent.x, agent.y, agent.stop_at)
    if arrived and (gap <= stopping_gap(agent) + ROUNDING or agent.stalled > _HELD_UP):
        come_to_rest(agent, party, 1)
    elif agent.rest == 1 and agent.state == ARRIVED and not (arrived or agent.at_end):
        agent.rest = 0 if tries_again(agent) else 2
        agent.look_in = 0
    return arrived


@inline_kernel
def _land_exactly(agent: Record, party: Record) -> None:
    """Undo the rounding of the way to the lattice and back."""
    if agent.at_end and agent.driven:
        miss = length(agent.world_x - party.world_x, agent.world_y - party.world_y)
        if miss <= ROUNDING:
            agent.world_x, agent.world_y = party.world_x, party.world_y


@inline_kernel
def come_to_rest(agent: Record, party: Record, rest: int) -> None:
    agent.rest = rest
    agent.rested_x, agent.rested_y = party.x, party.y


@inline_kernel
def tries_again(agent: Record) -> bool:
    """While nothing changes, a few tries to get nearer are all it gets: so every heap settles."""
    if agent.tries == _MOST_TRIES:
        return False
    agent.tries += 1
    return True
