"""What a crowd knows of each agent, party and target, in tables that compiled code reads.

An agent's row is made of six records. Each belongs to the part of the crowd that is named above
it, which alone writes it; the others only read it. A *place* (`x`, `aim_x`, `goal_x`) is on the
lattice. Sizes, speeds and `world_x` are in pixels.
"""

import heapq
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel
from gamepath.crowd.memory import CACHE_LINE, aligned_zeros, interleaved
from gamepath.level.walking.lattice import Box, Lattice

type Record = Any
type Records = NDArray[Any]
type Slots = NDArray[np.int64]

NOBODY = -1
"""In place of a slot."""


def fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


def _record(*groups: list[tuple[str, type]]) -> np.dtype[Any]:
    return np.dtype([field for group in groups for field in group], align=True)


# Owned by bodies/, and by steering/movement.py, which moves it.
_BODY = _record(
    fields(np.float64, "x y"),  # The centre of its box.
    fields(np.float64, "half_x half_y"),  # Half of its box on the lattice.
    fields(np.float64, "speed"),
    fields(np.float32, "radius"),  # Among themselves agents are discs, which cannot snag.
    fields(np.float32, "acceleration turn_rate"),
    fields(np.bool_, "solid"),
    fields(np.bool_, "has_gravity"),  # It is moved by side_view/, and has no disc.
    fields(np.bool_, "driven"),  # The crowd moves it, and not the game's physics.
    fields(np.bool_, "displaced"),  # The game has moved it, or changed its box.
    fields(np.float32, "facing_x facing_y"),
    fields(np.float64, "world_x world_y"),  # Its position, as the game knows it.
    fields(np.float64, "offset_x offset_y"),  # From that position to the centre of its box.
    fields(np.float64, "velocity_x velocity_y"),  # Over the last update.
    fields(np.float64, "half_width half_height"),
)

# Owned by orders/.
_ORDER = _record(
    fields(np.float64, "goal_x goal_y"),  # Where it wants to be.
    fields(np.float64, "stop_at"),  # How near to its goal or target is near enough.
    fields(np.int32, "party target"),  # Rows of those tables. Row 0 is that of no one.
    fields(np.uint8, "kind"),
    fields(np.bool_, "has_own_goal"),  # The goal was picked for it, and is not its target.
    fields(np.bool_, "has_next_stop"),
    fields(np.bool_, "given_up"),  # Every stop of its round has failed.
    fields(np.int32, "serial"),  # Counts its goals, so that a plan can tell that it came too late.
    fields(np.float32, "wait"),  # Seconds still to spend at this stop.
    fields(np.float32, "keep_off"),  # It backs away from a target that is nearer than this.
    fields(np.float64, "threat_x threat_y threat_seen_at"),  # As of its last pick of a goal.
    fields(np.float64, "world_x world_y"),  # The position that the game gave for its own goal.
)

# Owned by planning/.
_ROUTE = _record(
    fields(np.uint8, "status ending"),
    fields(np.bool_, "queued"),  # It is in the planner's queue.
    fields(np.bool_, "is_first"),  # It has had no plan since its order.
    fields(np.bool_, "ends_at_link"),
    fields(np.bool_, "unshared"),  # Its party's flow field does not reach it.
    fields(np.int16, "field"),  # The number of the flow field that it follows, or OWN_PATH.
    fields(np.int32, "epoch"),  # That of its party when it was planned.
    fields(np.int32, "flood"),  # Which flood of the flow field last reached it.
    fields(np.int32, "start length"),  # Where its own path is in the store.
    fields(np.float32, "excess"),  # At most how much dearer than the best that path may be.
)

# Owned by states.py.
_STATUS = _record(
    fields(np.uint8, "phase state"),
    fields(np.uint8, "retries"),  # Times that others have unsettled it since anything changed.
    fields(np.bool_, "announced"),  # This arrival has been reported.
    fields(np.int32, "depth"),  # 1 at the end of its way, 2 behind one that is, and so on.
    fields(np.float32, "target_moved"),  # Pixels, since it settled.
    fields(np.float32, "stood"),  # Seconds for which it has not walked.
)

# Owned by steering/.
_STEERING = _record(
    fields(np.float64, "next_x next_y"),  # Where this step would take it, were it alone.
    fields(np.float64, "aim_x aim_y"),  # The place that it makes straight for.
    fields(np.float64, "from_x from_y"),  # Where it was when the update began.
    fields(np.float64, "time_left"),  # Of this step, when it comes to a stop or a link.
    fields(np.float64, "cruise_x cruise_y"),  # Cells for each unit of effort, while it cruises.
    fields(np.float32, "look_in"),  # Cells to walk before it looks further along its route.
    fields(np.uint8, "aim"),  # What kind of place the aim is.
    fields(np.bool_, "off_line"),  # Since it looked, it was pushed or the map was edited.
    fields(np.bool_, "at_end"),  # This step would take it to the end of its way.
    fields(np.bool_, "in_company"),  # It has neighbours, and so a disc.
    fields(np.bool_, "in_throng"),  # It has several, or is held up: worth more care.
    fields(np.bool_, "cruises"),  # It is alone, and only repeats its last step.
    fields(np.bool_, "has_steered"),  # In this update it has done more than cruise.
    fields(np.bool_, "carried"),  # A link has moved it in this update.
    fields(np.float32, "vx vy"),  # Its velocity at the end of the last step.
    fields(np.float32, "onward_x onward_y"),  # The unit vector of its way beyond the aim.
    fields(np.float64, "pivot_x pivot_y"),  # The corner that it is rounding among others.
    fields(np.float32, "room"),  # Pixels: how wide of that corner there is room to go.
    fields(np.int32, "turn"),  # 1 if it turns left there, -1 if right, and 0 with no corner.
    fields(np.float32, "link_time"),  # Seconds until it is across its link.
    fields(np.int32, "passed aimed"),  # Nodes of its route: the nearest, and that at the aim.
)

# Owned by avoidance/. All of it is in pixels, from the lattice's origin.
_DISC = _record(
    fields(np.float64, "x y"),
    fields(np.float32, "radius vx vy"),
    fields(np.float32, "way_x way_y"),  # The unit vector of the step that it wants.
    fields(np.float32, "step_x step_y"),  # The step that the others leave it.
    fields(np.float32, "claim"),  # Of two that meet, the one with more has the right of way.
    fields(np.float32, "squeeze"),  # From 0 to 1: how far it will press into others.
    fields(np.float32, "keep_right"),  # From 0 to 1: its stream has met oncoming traffic.
    fields(np.float32, "stuck"),  # Seconds since it, or anyone that it waits for, got on.
    fields(np.int32, "quarry"),  # The slot of the agent that it chases.
    fields(np.uint8, "role"),
    fields(np.bool_, "solid"),
    fields(np.bool_, "is_turning"),  # It is about to pass its aim.
    fields(np.bool_, "firm"),  # It stands, and does not make way.
    fields(np.bool_, "falls_short"),  # It cannot get to its goal.
    fields(np.bool_, "is_weary"),  # It has been unsettled time and again.
    fields(np.bool_, "sees_end"),  # Its aim is the end of its way.
    fields(np.float64, "aim_x aim_y goal_x goal_y"),
    fields(np.float32, "course_x course_y"),  # Its way beyond its aim, if that is near.
    fields(np.float64, "pivot_x pivot_y"),
    fields(np.float32, "turn room"),
    fields(np.float32, "lane"),  # By how much it means to clear its corner.
    fields(np.float32, "stop_at"),
    fields(np.int32, "depth"),
    fields(np.float32, "want_x want_y stride"),  # The step that it wants, and its longest.
    fields(np.float32, "dodge"),  # The tangent of the angle by which it is turning aside.
    fields(np.float32, "left right up down"),  # The room that walls leave it on the lattice.
    fields(np.float32, "trend_x trend_y"),  # Its recent steps, in strides.
    fields(np.float32, "stalled"),  # Seconds for which it has got nowhere.
    fields(np.float32, "gained_x gained_y"),  # Its net step since it was last seen to get on.
    fields(np.float32, "last_x last_y"),  # The last step that it made.
    fields(np.float32, "steady_for"),  # How far it could have walked since it turned back.
    fields(np.float32, "opposed"),  # Seconds for which others have been in its way.
    fields(np.float32, "shoved"),  # How far passers-by have pushed it along.
    fields(np.float32, "heap"),  # The radius of a round heap of those settled at its goal.
    fields(np.float32, "circled"),  # How far it has gone round that heap; below 0 if clockwise.
    fields(np.float32, "tolerance"),  # Goals this near to its own count as the same.
    fields(np.float32, "claim_ahead stuck_ahead"),  # Those of the agents that it waits for.
    fields(np.int32, "leans_on"),  # The depth of the settled agent that holds it up, or 0.
    fields(np.uint8, "contacts"),
    fields(np.uint8, "sways"),  # How often others who stand have nudged it back.
    fields(np.uint8, "contest"),  # How it fares against those in its way.
    fields(np.bool_, "by_wall"),
    fields(np.bool_, "has_turned_back"),  # A wall has made it circle a heap the other way.
    fields(np.bool_, "spot_taken"),  # Another stands where it had settled.
    fields(np.bool_, "barred"),  # A solid agent stands in its way.
    fields(np.bool_, "pressed"),  # One with the same goal is held up behind it.
)

# An agent that cruises needs only these fields, so they fill its row's first four cache lines.
# Reviewing reads two of those lines, cruising three, and concluding all four.
_BUSIEST = """
    body.x body.y body.half_x body.half_y steering.from_x steering.from_y order.goal_x order.goal_y

    body.radius steering.look_in steering.vx steering.vy order.party order.target route.epoch
    route.flood status.depth status.target_moved route.field route.status route.ending route.queued
    route.is_first route.unshared body.displaced body.has_gravity body.solid body.driven order.kind
    order.has_own_goal status.phase status.state status.retries status.announced steering.aim
    steering.off_line steering.at_end steering.cruises steering.has_steered steering.carried
    disc.barred

    body.speed body.half_width body.half_height order.stop_at steering.cruise_x steering.cruise_y
    body.acceleration body.turn_rate status.stood

    body.world_x body.world_y body.offset_x body.offset_y body.velocity_x body.velocity_y
    steering.next_x steering.next_y
"""
AGENT = interleaved(
    {
        "body": _BODY,
        "order": _ORDER,
        "route": _ROUTE,
        "status": _STATUS,
        "steering": _STEERING,
        "disc": _DISC,
    },
    _BUSIEST.split(),
)
# Ranges of a row's cache lines, for passes to load ahead of time.
REVIEWING_LINES, CRUISING_LINES, CONCLUDING_LINES = (0, 2), (0, 3), (0, 4)
ALL_LINES = 0, AGENT.itemsize // CACHE_LINE
STEERING_LINES = CONCLUDING_LINES[1], ALL_LINES[1]
DISC_LINES = cast(Any, AGENT["disc"].fields)["x"][1] // CACHE_LINE, ALL_LINES[1]

# Agents that get about in the same way, with the same order and the same targets.
PARTY = _record(
    fields(np.int32, "first_target"),
    fields(np.int32, "epoch"),  # Grows when a target moves so far that routes to it must change.
    fields(np.int32, "field"),  # Its flow field, or OWN_PATH.
    fields(np.bool_, "has_waiting"),  # Some member has no way from that field.
    fields(np.float64, "half_x half_y"),  # Half of a node of its members' surface.
)

TARGET = _record(
    fields(np.float64, "x y"),  # The centre of its box.
    fields(np.float64, "half_width half_height world_x world_y offset_x offset_y"),
    fields(np.float32, "moved"),  # Pixels, since the last update.
    fields(np.bool_, "resized"),
    fields(np.int32, "party next"),  # Its party's targets are a linked list that ends with 0.
    fields(np.int32, "slot"),  # If it is itself an agent of this crowd.
    fields(np.int32, "settled was_settled"),  # How many stand round it: so far, and last update.
)


class Tables(NamedTuple):
    """The rows of all three tables, as kernels take them."""

    agents: Records
    parties: Records
    targets: Records


class Scene(NamedTuple):
    """The level as some agents walk it, and as they see it."""

    lattice: Lattice
    sight: Lattice


@inline_kernel
def int64(number: int) -> int:
    """numba compiles a kernel anew for each literal, and for each width of integer."""
    return np.int64(number)  # type: ignore[return-value]


@inline_kernel
def box_of(agent: Record) -> Box:
    return Box(agent.body.half_x, agent.body.half_y)


class Table:
    """Records in slots that keep their number until they are given back.

    Attributes:
        rows: Every slot that has been in use. It is replaced as the table grows.
    """

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._room: Records = aligned_zeros(16, dtype)
        self._free: list[int] = []
        self.rows: Records = self._room[:0]

    def take(self) -> int:
        """The slot of a new record, all zero."""
        if self._free:
            return heapq.heappop(self._free)
        slot = len(self.rows)
        if slot == len(self._room):
            self._room = aligned_zeros(2 * slot, self._room.dtype)
            self._room.view(np.uint8)[: self.rows.nbytes] = self.rows.view(np.uint8)
        self.rows = self._room[: slot + 1]
        return slot

    def give_back(self, slot: int) -> None:
        self.rows[slot : slot + 1].view(np.uint8)[:] = 0
        heapq.heappush(self._free, slot)

    def __getstate__(self) -> tuple[Records, list[int]]:
        return self.rows, self._free

    def __setstate__(self, state: tuple[Records, list[int]]) -> None:
        rows, self._free = state
        # numba knows a record type by its very dtype object, which a pickle does not keep.
        self._room = aligned_zeros(len(rows) + 16, next(d for d in _DTYPES if d == rows.dtype))
        self.rows = self._room[: len(rows)]
        self.rows[:] = rows


_DTYPES = AGENT, PARTY, TARGET
