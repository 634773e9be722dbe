"""What a crowd knows of its agents with gravity, beside their rows in the table of all agents."""

from typing import NamedTuple

import numpy as np

from gamepath._compile import inline_kernel
from gamepath.crowd.codes import FLEE, KEEP_RANGE
from gamepath.crowd.records import Record, Records, fields
from gamepath.level.side_view.game_physics import REAL_BODY
from gamepath.level.side_view.walker import WALKER

# An epoch is the number of the update in which a goal last changed enough to need new plans.
RUNNER = np.dtype(
    [
        *fields(np.int32, "serial"),  # That of its order, when it last looked.
        *fields(np.int32, "goal_epoch plan_epoch"),
        *fields(np.int32, "far_epoch"),  # The epoch in which a short search failed to meet it.
        *fields(np.int32, "planned_in"),  # The update in which it last got a plan.
        *fields(np.float64, "from_x from_y"),  # Where its walker was when the update began.
        *fields(np.float64, "time_left"),  # Of this step, when it comes to a stop.
        *fields(np.bool_, "enlisted on_link"),
        *fields(np.bool_, "carried"),  # A link has moved it in this update.
        *fields(np.bool_, "in_reach"),
        *fields(np.bool_, "rests"),  # It stands, and does not mean to go on.
        *fields(np.bool_, "held"),  # It stands behind another that has the same goal.
        *fields(np.bool_, "pressed"),  # Another stands behind it, out of reach of their goal.
        *fields(np.bool_, "in_hazard"),
        ("walker", WALKER),
        ("real", REAL_BODY),
    ],
    align=True,
)

# For each party.
SQUAD = np.dtype(
    [
        *fields(np.int32, "epoch seen_in"),
        *fields(np.int32, "far_epoch"),  # That of the search that its far members go by.
        *fields(np.float64, "far_until"),  # When that search is too old.
    ],
    align=True,
)


class Side(NamedTuple):
    """The rows of those tables, and the ground under each target, by the crowd's row numbers."""

    runners: Records
    squads: Records
    goals: Records


@inline_kernel
def goes_by_party(agent: Record) -> bool:
    """Whether it plans from its party's targets, and not for a point of its own."""
    order = agent.order
    return bool(order.party and (not order.has_own_goal or picks_its_place(agent)))


@inline_kernel
def picks_its_place(agent: Record) -> bool:
    """Whether its order is to keep away from its targets, and so any of many places will do."""
    return bool(agent.order.kind == FLEE or agent.order.kind == KEEP_RANGE)


def with_rows(table: Records, count: int) -> Records:
    """The table itself if it has so many rows, and else a longer copy."""
    if count <= len(table):
        return table
    grown = np.zeros(2 * count, table.dtype)
    grown.view(np.uint8)[: table.nbytes] = table.view(np.uint8)
    return grown
