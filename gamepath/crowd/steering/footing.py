"""Carrying on from where the game has put a body, and getting it out of any wall."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import OWN_PATH
from gamepath.crowd.records import Record, Records, box_of
from gamepath.crowd.routes import drop_route, own_path, take_path
from gamepath.crowd.states import (
    CROSSING,
    ESCAPING,
    is_on_its_feet,
    resume,
    start_escape,
    wake,
)
from gamepath.level.walking.collision import fits, nearest_fit, slide
from gamepath.level.walking.lattice import Cells, Lattice, Pair, length, pixel_length, to_lattice
from gamepath.level.walking.smoothing import bend, travel, waypoint

# Pixels. A game's physics puts a body only about where we asked.
LEEWAY = 0.5
_KNOCK = 2.0  # Cells. A body that the game moves further was not knocked back but teleported.


@kernel
def find_footing(lattice: Lattice, agent: Record) -> bool:
    """Take up a move by the game or an edit. Return whether walls have just closed on the body."""
    body, steering, box = agent.body, agent.steering, box_of(agent)
    last_x, last_y, was_moved = body.x, body.y, False
    if body.displaced:
        body.displaced = False
        x, y = to_lattice(lattice, body.world_x + body.offset_x, body.world_y + body.offset_y)
        stray = pixel_length(lattice, x - steering.next_x, y - steering.next_y)
        was_moved = stray > 2 * LEEWAY or (body.driven and stray > 0)
        if agent.status.phase == CROSSING and stray <= 2 * LEEWAY:
            return False
        body.x, body.y = x, y
        if length(x - steering.next_x, y - steering.next_y) > 1 or agent.status.phase == CROSSING:
            drop_route(agent)
        if was_moved:
            wake(agent)
    elif agent.status.phase == CROSSING:
        return False
    steering.off_line = True
    if fits(lattice, box, body.x, body.y):
        if not is_on_its_feet(agent):
            _regain_footing(agent)
        return False
    is_escaping = agent.status.phase == ESCAPING
    if not was_moved and is_escaping and fits(lattice, box, steering.aim_x, steering.aim_y):
        return False
    # Knocked into a thin wall, it must come out on the side that it went in.
    back_x, back_y = (steering.aim_x, steering.aim_y) if is_escaping else (last_x, last_y)
    is_near = length(body.x - back_x, body.y - back_y) <= _KNOCK + 2 * max(box.half_x, box.half_y)
    if is_near and fits(lattice, box, back_x, back_y):
        escape_to(agent, slide(lattice, box, back_x, back_y, body.x - back_x, body.y - back_y))
        return False
    escape_to(agent, nearest_fit(lattice, box, body.x, body.y))
    return bool(not was_moved and agent.status.phase == ESCAPING)


@inline_kernel
def escape_to(agent: Record, place: Pair) -> None:
    """Have an agent that is in a wall walk straight to a free place. NaN means there is none."""
    drop_route(agent)
    agent.route.field = OWN_PATH
    start_escape(agent, not math.isnan(place[0]))
    if agent.status.phase == ESCAPING:
        agent.steering.aim_x, agent.steering.aim_y = place


@kernel
def escape_along(agents: Records, slot: int, start: int, count: int, end: Pair) -> None:
    """As `escape_to`, by way of some nodes in the store of paths."""
    escape_to(agents[slot], end)
    take_path(agents[slot], start, count, 0, False)


@kernel
def walk_out(lattice: Lattice, agent: Record, store: Cells) -> None:
    steering, nodes, box = agent.steering, store[own_path(agent)], box_of(agent)
    effort, end = agent.body.speed * steering.time_left, (steering.aim_x, steering.aim_y)
    while effort > 0 and (steering.next_x, steering.next_y) != end:
        x, y = steering.next_x, steering.next_y
        aim_x, aim_y = waypoint(box, nodes, end, steering.aimed)
        to_x, to_y = bend(lattice, x, y, aim_x, aim_y)
        share, spent = travel(lattice, x, y, to_x - x, to_y - y, effort)
        if share < 1:
            steering.next_x, steering.next_y = x + (to_x - x) * share, y + (to_y - y) * share
            break
        steering.next_x, steering.next_y, effort = to_x, to_y, effort - spent
        steering.aimed += to_x == aim_x and to_y == aim_y


@inline_kernel
def end_escape_if_free(lattice: Lattice, agent: Record) -> None:
    if fits(lattice, box_of(agent), agent.body.x, agent.body.y):
        _regain_footing(agent)


@inline_kernel
def _regain_footing(agent: Record) -> None:
    drop_route(agent)
    resume(agent)
