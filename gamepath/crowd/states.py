"""An agent's phases, every way from one to another, and the state that the game is told.

                     take_order                settle
        STANDING  ───────────────▶  WALKING  ───────────▶  SETTLED
                  ◀───────────────   │  ▲    ◀───────────
                     stand_down      │  │        wake
                                     ▼  │ resume
             CROSSING (start_crossing), ESCAPING or TRAPPED (start_escape)

An agent is SETTLED only at the end of a current route, in reach of its target, or against another
that is settled nearer to the same goal. It wakes as soon as that is no longer so. That is why
"arrived" can be trusted.
"""

from enum import StrEnum

from gamepath._compile import inline_kernel
from gamepath.crowd.codes import CHASE, KEEP_RANGE, NO_ORDER, SHORT
from gamepath.crowd.records import Record


class State(StrEnum):
    """What an agent is doing. Each state equals its name in lower case."""

    IDLE = "idle"
    PLANNING = "planning"
    MOVING = "moving"
    ARRIVED = "arrived"
    NO_PATH = "no_path"


IDLE, PLANNING, MOVING, ARRIVED, NO_PATH = range(len(State))

STANDING = 0  # It has no order.
WALKING = 1  # It follows its route, or waits for one.
SETTLED = 2  # It can do no better than to stay.
CROSSING = 3  # It glides across a link.
ESCAPING = 4  # It overlaps a wall, and walks out.
TRAPPED = 5  # It overlaps a wall, and there is no way out.

_MOST_RETRIES = 6
_BARRED_AFTER = 2.0  # Seconds.


@inline_kernel
def is_on_its_feet(agent: Record) -> bool:
    """Whether it is clear of walls and links, and so has a node to plan from."""
    return bool(agent.status.phase <= SETTLED)


@inline_kernel
def is_barred(agent: Record) -> bool:
    """Whether solid agents keep it from getting on."""
    return bool(agent.disc.barred and agent.disc.stalled > _BARRED_AFTER)


@inline_kernel
def take_order(agent: Record) -> None:
    status = agent.status
    status.state, status.retries, status.announced = PLANNING, 0, False
    if is_on_its_feet(agent):
        status.phase, status.depth = WALKING, 0


@inline_kernel
def stand_down(agent: Record) -> None:
    agent.status.state = IDLE
    if is_on_its_feet(agent):
        agent.status.phase, agent.status.depth = STANDING, 0


@inline_kernel
def settle(agent: Record, depth: int) -> None:
    status = agent.status
    status.phase, status.depth, status.target_moved = SETTLED, depth, 0


@inline_kernel
def wake(agent: Record) -> None:
    if agent.status.phase == SETTLED:
        agent.status.phase, agent.status.depth = WALKING, 0


@inline_kernel
def may_retry(agent: Record) -> bool:
    return bool(agent.status.retries < _MOST_RETRIES)


@inline_kernel
def retry(agent: Record) -> None:
    """Wake an agent that others have unsettled. Each time it asks for less, so heaps calm down."""
    agent.status.retries = min(agent.status.retries + 1, _MOST_RETRIES)
    wake(agent)


@inline_kernel
def note_target_move(agent: Record, pixels: float) -> None:
    agent.status.retries = 0
    agent.status.target_moved += pixels


@inline_kernel
def start_crossing(agent: Record) -> None:
    agent.status.phase, agent.status.depth = CROSSING, 0


@inline_kernel
def start_escape(agent: Record, has_way_out: bool) -> None:
    agent.status.phase, agent.status.depth = ESCAPING if has_way_out else TRAPPED, 0


@inline_kernel
def resume(agent: Record) -> None:
    """Carry on after a link or an escape."""
    agent.status.phase = STANDING if agent.order.kind == NO_ORDER else WALKING


@inline_kernel
def publish_state(agent: Record, in_reach: bool, has_left: bool, dt: float) -> bool:
    """Set the state that the game sees. Return whether there is a new arrival to report.

    `in_reach` says that it is near enough to its target or goal. `has_left` says that it is well
    away, so that the next arrival is a new one and no mere jostle.
    """
    status, route, kind = agent.status, agent.route, agent.order.kind
    is_settled = status.phase == SETTLED
    status.stood = status.stood + dt if is_settled or status.phase == STANDING else 0
    # Behind others a chaser is still on its way, but any other has done all that it can.
    needs_reach = (kind == CHASE) | (kind == KEEP_RANGE)
    if kind == NO_ORDER:
        status.state = IDLE
    elif not is_on_its_feet(agent):
        status.state = NO_PATH if status.phase == TRAPPED else MOVING
    elif in_reach or (is_settled and not needs_reach and route.ending != SHORT):
        status.state = ARRIVED
    elif route.is_first:
        status.state = PLANNING
    elif route.ending == SHORT or status.depth == 1 or is_barred(agent):
        status.state = NO_PATH
    else:
        status.state = MOVING
    is_news = status.state == ARRIVED and not status.announced
    status.announced = is_news or (status.announced and not has_left)
    return bool(is_news)
