"""Which agents need a plan."""

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import CURRENT, NO_ORDER, NO_ROUTE
from gamepath.crowd.events import NEEDS_GOAL, NEEDS_PLAN, Events, report
from gamepath.crowd.orders.goals import picks_goal
from gamepath.crowd.records import Slots, Tables
from gamepath.crowd.routes import wants_field
from gamepath.crowd.states import ARRIVED, is_on_its_feet
from gamepath.crowd.steering.reach import stops_short


@inline_kernel
def ask_for_plan(tables: Tables, slot: int, events: Events) -> None:
    agent = tables.agents[slot]
    route, status, party = agent.route, agent.status, tables.parties[agent.order.party]
    if wants_field(agent, party):
        if route.field != party.field or route.status == NO_ROUTE or route.is_first:
            party.has_waiting = True
    elif route.status != CURRENT and not route.queued:
        is_in_reach = status.depth == 1 and status.state == ARRIVED and stops_short(agent)
        if not is_in_reach:
            route.queued = True
            report(events, NEEDS_GOAL if picks_goal(agent) else NEEDS_PLAN, slot)


@kernel
def ask_for_plans(tables: Tables, slots: Slots, events: Events) -> None:
    for slot in slots:
        if tables.agents[slot].order.kind != NO_ORDER and is_on_its_feet(tables.agents[slot]):
            ask_for_plan(tables, slot, events)
