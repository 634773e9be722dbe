"""Every change to an agent's route. Steering starts its reading of a route afresh with each."""

import math

from gamepath._compile import inline_kernel
from gamepath.crowd.codes import CURRENT, NO_AIM, NO_ROUTE, OUTDATED, OWN_PATH
from gamepath.crowd.records import Record
from gamepath.crowd.states import wake


@inline_kernel
def own_path(agent: Record) -> slice:
    """Where an agent's path is in the store."""
    return slice(agent.route.start, agent.route.start + agent.route.length)


@inline_kernel
def wants_field(agent: Record, party: Record) -> bool:
    """Whether its way should come from its party's flow field, and not from a search of its own."""
    return bool(party.field != OWN_PATH and not (agent.order.has_own_goal or agent.route.unshared))


@inline_kernel
def take_path(agent: Record, start: int, length: int, aimed: int, ends_at_link: bool) -> None:
    route, steering = agent.route, agent.steering
    route.field, route.ends_at_link = OWN_PATH, ends_at_link
    route.start, route.length = start, length
    route.status = max(route.status, OUTDATED)
    steering.passed, steering.aimed, steering.look_in = 0, aimed, 0
    wake(agent)


@inline_kernel
def take_field(agent: Record, field: int, flood: int) -> None:
    route = agent.route
    if route.field != field or route.status == NO_ROUTE:
        agent.steering.look_in = agent.steering.aimed = 0
    route.field, route.flood, route.length, route.ends_at_link = field, flood, 0, False


@inline_kernel
def approve(agent: Record, epoch: int, ending: int) -> None:
    """Note that the route is right for its party's targets as they were in this epoch."""
    route = agent.route
    if route.ending != ending:
        agent.steering.look_in = 0
        wake(agent)
    route.status, route.epoch, route.ending, route.is_first = CURRENT, epoch, ending, False


@inline_kernel
def outdate(agent: Record) -> None:
    """Have it ask for a new route, and keep to the old one meanwhile."""
    agent.route.status = min(agent.route.status, OUTDATED)


@inline_kernel
def drop_route(agent: Record) -> None:
    """Have it stand until it has a new route."""
    route, steering = agent.route, agent.steering
    route.status, route.length, route.ends_at_link, route.unshared = NO_ROUTE, 0, False, False
    steering.passed = steering.aimed = steering.look_in = 0
    steering.aim = NO_AIM


@inline_kernel
def distrust(agent: Record) -> None:
    """Outdate a path that an edit may have spoilt, so that it is searched for and not repaired."""
    outdate(agent)
    agent.route.excess = math.inf


@inline_kernel
def look_again(agent: Record) -> None:
    agent.steering.aimed, agent.steering.look_in = agent.steering.passed, 0
