"""The record of one body in the side view, and the plan that it is given."""

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.footholds import firm_spot
from gamepath.level.side_view.goals import GOAL
from gamepath.level.side_view.search import OUT_OF_REACH
from gamepath.level.side_view.steering import FLIGHT
from gamepath.level.side_view.tables import LINK, NONE, STEP, GraphTables, Record, fields
from gamepath.search.array_state import ArrayState

# What carries it. A LOOSE body has been put somewhere, and has yet to find its feet.
LOOSE, ON_FOOT, FLYING, SLIDING, GONE = range(5)

# Where its plan ends: nowhere, part of the way, at its goal, or as near to that as it can get.
NO_PLAN, PART_WAY, AT_GOAL, NEAREST = range(4)

# A plan holds only so many steps and footholds, and is topped up as they run out.
_STEPS, _FOOTHOLDS, _FEW_FOOTHOLDS = 8, 48, 3

WALKER = np.dtype(
    [
        *fields("f8", "x y"),
        *fields("f8", "speed climb_speed"),  # No less than those that its graph was made for.
        *fields("i4", "hold"),  # The foothold that it is on, or will land on.
        *fields("i4", "version"),  # That of the graph, when it last found its feet.
        *fields("u1", "mode motion ending"),
        *fields("?", "stale"),  # It follows its plan only until it gets a better one.
        *fields("?", "halted"),  # It is told to stay where it is, once it has a foothold.
        *fields("?", "at_end"),  # It stands at the end of its plan.
        *fields("i1", "heading"),  # The way that it wants to walk: -1, 0 or 1.
        *fields("u1", "leg"),  # The kind of move that it is making.
        *fields("i4", "next_step steps footholds_left"),
        *fields("i4", "link"),  # The number of the last link that it set out across, from 1.
        *fields("i4", "departures"),  # Counts the moves other than walks that it has begun.
        *fields("f8", "shuffle"),  # The speed at which it makes room for others, while it stays.
        *fields("f8", "end_low end_high end_y"),
        *fields("f8", "elapsed"),  # Seconds of its flight or slide.
        *fields("f8", "rise"),  # Its upward speed.
        *fields("f8", "to_x to_y"),  # Where it last stood, or will land.
        ("goal", GOAL),
        ("flight", FLIGHT),
        ("plan", STEP, _STEPS),
    ],
    align=True,
)


@inline_kernel
def wants_plan(walker: Record) -> bool:
    """Whether it has a foothold to plan from, and a new plan would help."""
    running_out = walker.footholds_left <= _FEW_FOOTHOLDS or walker.at_end
    running_out &= walker.ending == PART_WAY
    has_feet = walker.mode != LOOSE and walker.hold != NONE
    return bool(has_feet and (walker.stale or walker.ending == NO_PLAN or running_out))


@inline_kernel
def drop_plan(walker: Record) -> None:
    walker.ending, walker.at_end, walker.heading = NO_PLAN, False, 0
    walker.next_step = walker.steps = 0


@kernel
def take_plan(tables: GraphTables, walker: Record, state: ArrayState) -> None:
    """Copy the start of a body's way from a search that has met its foothold."""
    here, steps, passed = walker.hold, 0, 0
    while state.nodes[here].parent != here and steps < _STEPS and passed < _FOOTHOLDS:
        hold, onward = tables.holds[here], state.nodes[here].parent
        if onward != hold.left and onward != hold.right:
            if not _write_step(tables, here, onward, walker.plan[steps]):
                break  # The search is older than an edit.
            steps += 1
        here = onward
        passed += 1
    end = tables.holds[here]
    walker.next_step, walker.steps, walker.footholds_left = 0, steps, passed
    walker.stale, walker.end_y = False, end.y
    if state.nodes[here].parent != here:
        walker.ending, walker.end_low, walker.end_high = PART_WAY, end.x, end.x
    else:
        walker.ending = AT_GOAL if state.nodes[here].cost < OUT_OF_REACH else NEAREST
        walker.end_low = firm_spot(tables, end, end.low)
        walker.end_high = firm_spot(tables, end, end.high)
    walker.at_end = False


@inline_kernel
def end_of_way(state: ArrayState, hold: int) -> int:
    """The foothold at which the way from this one ends."""
    while state.nodes[hold].parent != hold:
        hold = state.nodes[hold].parent
    return hold


@inline_kernel
def _write_step(tables: GraphTables, source: int, target: int, step: Record) -> bool:
    """Describe the cheapest move or link between two footholds, if there is one."""
    hold, least = tables.holds[source], np.inf
    step.from_y, step.to_y = hold.y, tables.holds[target].y
    slot = hold.first_out
    while slot != NONE and tables.moves[slot].target != target:
        slot = tables.moves[slot].next_out
    if slot != NONE:
        move = tables.moves[slot]
        step.kind, step.launch, least = move.kind, move.launch, move.cost
        step.takeoff, step.landing = move.takeoff, move.landing
    for passage in tables.passages[: len(tables.passages) * hold.has_link]:
        if passage.source == source and passage.target == target and passage.seconds < least:
            step.kind, step.link, least = LINK, passage.link, passage.seconds
            step.takeoff, step.landing = passage.takeoff, passage.landing
    return least < np.inf
