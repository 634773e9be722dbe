"""The goal in an agent's record: its party's target, or a place of its own."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, FLEE, KEEP_RANGE, NO_ORDER, OWN_PATH, SHORT
from gamepath.crowd.records import Record, Records, Tables
from gamepath.crowd.routes import drop_route, outdate
from gamepath.crowd.states import SETTLED, is_on_its_feet, stand_down, take_order, wake
from gamepath.level.walking.lattice import Lattice, Pair, to_lattice


@kernel
def give_order(agents: Records, slot: int, kind: int, stop_at: float, keep_off: float) -> None:
    """Start an agent on an order. It keeps to its old way until it has a new one."""
    agent = agents[slot]
    order = agent.order
    order.kind, order.stop_at, order.keep_off = kind, stop_at, keep_off
    order.party = order.target = 0
    order.has_own_goal, order.has_next_stop, order.given_up = kind == FLEE, False, False
    order.threat_x = math.nan
    _expect_new_route(agent)
    if kind != NO_ORDER:
        take_order(agent)
        return
    stand_down(agent)
    agent.route.is_first = False
    if agent.body.acceleration == math.inf:
        agent.body.velocity_x = agent.body.velocity_y = 0
    if is_on_its_feet(agent):
        drop_route(agent)
        agent.route.field = OWN_PATH


@kernel
def change_distances(agents: Records, slot: int, stop_at: float, keep_off: float) -> None:
    agent = agents[slot]
    agent.order.stop_at, agent.order.keep_off = stop_at, keep_off
    if agent.route.ending != AT_GOAL:
        outdate(agent)
    wake(agent)


@kernel
def join_party(agents: Records, slot: int, party: int) -> None:
    agent = agents[slot]
    agent.order.party, agent.order.target = party, 0
    agent.order.serial += 1
    agent.route.epoch = -1


@kernel
def go_to_stop(
    lattice: Lattice, agents: Records, slot: int, point: Pair, stop: tuple[float, float, bool]
) -> None:
    """Send an agent's position to a point of its round: how near, for how long, and whether more
    follow."""
    agent = agents[slot]
    order, body = agent.order, agent.body
    order.world_x, order.world_y = point
    order.stop_at, order.wait, order.has_next_stop = stop
    set_own_goal(agent, to_lattice(lattice, point[0] + body.offset_x, point[1] + body.offset_y))
    order.given_up = False
    if is_on_its_feet(agent) and (agent.steering.at_end or agent.status.phase == SETTLED):
        drop_route(agent)
    _expect_new_route(agent)
    take_order(agent)


@inline_kernel
def set_own_goal(agent: Record, place: Pair) -> None:
    agent.order.goal_x, agent.order.goal_y = place
    agent.order.has_own_goal = True


@inline_kernel
def _expect_new_route(agent: Record) -> None:
    route = agent.route
    agent.order.serial += 1
    route.is_first, route.queued, route.unshared, route.ending = True, False, False, AT_GOAL
    agent.steering.look_in = 0
    outdate(agent)


@inline_kernel
def picks_goal(agent: Record) -> bool:
    """Whether a plan for it begins by choosing where to go."""
    kind = agent.order.kind
    return bool(kind == FLEE or (kind == KEEP_RANGE and agent.order.has_own_goal))


@inline_kernel
def head_for(agent: Record, targets: Records, row: int) -> None:
    order = agent.order
    order.target = row
    if not order.has_own_goal:
        order.goal_x, order.goal_y = targets[row].x, targets[row].y


@inline_kernel
def follow_target(tables: Tables, agent: Record, edited: bool) -> int:
    """Bring an agent's goal up to date with its target. Return that target's row."""
    order = agent.order
    if edited:
        order.given_up = False
    if order.party:
        row = order.target
        if row == 0 or tables.targets[row].party != order.party:
            row = nearest_target(tables, agent)
        head_for(agent, tables.targets, row)
        if agent.route.epoch != tables.parties[order.party].epoch and not order.has_own_goal:
            outdate(agent)
    return int(order.target)


@inline_kernel
def nearest_target(tables: Tables, agent: Record) -> int:
    """The row of its party's target that is nearest in a straight line."""
    row = best = tables.parties[agent.order.party].first_target
    nearest = math.inf
    while row:
        target = tables.targets[row]
        distance = (target.x - agent.body.x) ** 2 + (target.y - agent.body.y) ** 2
        if distance < nearest:
            best, nearest = row, distance
        row = target.next
    return int(best)


@inline_kernel
def is_done_waiting(agent: Record, seconds: float) -> tuple[bool, float]:
    """Spend time at a stop. Return whether it is to go on, and the time that is left over."""
    order = agent.order
    if order.given_up and agent.route.ending == SHORT:
        return False, 0.0
    left = seconds - order.wait
    order.wait = max(-left, 0.0)
    return bool(left >= 0), float(max(left, 0.0))
