"""Gliding across a link."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.records import Record, Records, box_of
from gamepath.crowd.routes import drop_route
from gamepath.crowd.states import resume, start_crossing
from gamepath.crowd.steering.footing import escape_to
from gamepath.level.walking.collision import fits, nearest_fit, slide
from gamepath.level.walking.lattice import Box, Lattice, Pair, node_at


@kernel
def set_out(
    lattice: Lattice, agents: Records, slot: int, entry: Pair, exit: Pair, pixels: float
) -> None:
    """Start an agent across a link of this length."""
    agent = agents[slot]
    steering, speed = agent.steering, agent.body.speed
    start_crossing(agent)
    steering.aim_x, steering.aim_y = exit
    if steering.in_company:
        # Those that went in side by side come out so.
        dx, dy = steering.next_x - entry[0], steering.next_y - entry[1]
        steering.aim_x, steering.aim_y = slide(lattice, box_of(agent), exit[0], exit[1], dx, dy)
    steering.link_time = 0.0 if pixels == 0 else pixels / speed if speed else math.inf


@inline_kernel
def glide(lattice: Lattice, agent: Record) -> bool:
    """Carry an agent on for the rest of the step. Return whether it is across."""
    body, steering = agent.body, agent.steering
    dx, dy = steering.aim_x - steering.next_x, steering.aim_y - steering.next_y
    is_across, steering.carried = steering.link_time <= steering.time_left, True
    if steering.link_time == 0:  # A leap has no velocity.
        steering.from_x, steering.from_y = steering.from_x + dx, steering.from_y + dy
    if is_across:
        steering.next_x, steering.next_y = steering.aim_x, steering.aim_y
        steering.time_left -= steering.link_time
        steering.look_in = 0
        resume(agent)
    else:
        share = steering.time_left / steering.link_time
        steering.next_x, steering.next_y = (
            steering.next_x + dx * share,
            steering.next_y + dy * share,
        )
        steering.link_time -= steering.time_left
    body.x, body.y = steering.next_x, steering.next_y
    if is_across and not fits(lattice, box_of(agent), body.x, body.y):
        escape_to(agent, nearest_fit(lattice, box_of(agent), body.x, body.y))
    return bool(is_across)


@kernel
def approach_to_link(agents: Records, slot: int) -> tuple[int, tuple[int, int], Box]:
    """The flow field that has brought an agent to a link, the link's node, and the agent's box."""
    agent, box = agents[slot], box_of(agents[slot])
    return agent.route.field, node_at(box, agent.steering.aim_x, agent.steering.aim_y), box


@kernel
def turn_back(agents: Records, slot: int) -> None:
    """The link has gone."""
    drop_route(agents[slot])
