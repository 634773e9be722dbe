"""What a crowd knows of each agent and each party, in tables that compiled code reads.

`x` and `y` are on the lattice; `world_x` and `world_y`, and lengths, are in pixels.
"""

import heapq
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel
from gamepath.level.walking.lattice import Box

Record: TypeAlias = Any
Records: TypeAlias = NDArray[Any]
Slots: TypeAlias = NDArray[np.int64]


class State(StrEnum):
    """What an agent is doing. Each state equals its name in lower case."""

    IDLE = "idle"
    PLANNING = "planning"
    MOVING = "moving"
    ARRIVED = "arrived"
    NO_PATH = "no_path"


IDLE, PLANNING, MOVING, ARRIVED, NO_PATH = range(len(State))
STAND, GO, PATROL, CHASE, FLEE = range(5)
# The guide of an agent that follows its own path, not a route that its party shares.
OWN_PATH = -1


def fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


# Fields that are read together lie together: at 10,000 agents, memory is the cost.
AGENT = np.dtype(
    [
        *fields(np.float64, "x y half_x half_y"),  # Its box on the lattice.
        *fields(np.float64, "planned_x planned_y"),  # Where its target was when it last planned.
        *fields(np.int32, "party"),
        *fields(np.int32, "rest"),  # 0: under way; 1: at its goal; n: held up by one with less.
        *fields(np.int32, "guide"),
        *fields(np.uint8, "order state"),
        *fields(np.bool_, "alive"),
        *fields(np.bool_, "escaping"),  # It overlaps a wall and is walking out.
        # Following.
        *fields(np.float64, "next_x next_y"),  # Where this step ends.
        *fields(np.float64, "aim_x aim_y"),  # The place that it makes straight for.
        *fields(np.float64, "speed stop_at"),
        *fields(np.float32, "look_in"),  # Cells to walk before it looks further ahead.
        *fields(np.bool_, "unsure"),  # It has been pushed, or the map edited, since it looked.
        *fields(np.bool_, "at_end"),  # This step would take it to the end of its way.
        *fields(np.bool_, "cut_off"),  # Its way ends short of its target.
        *fields(np.bool_, "hopeless"),  # And out of reach of it.
        *fields(np.bool_, "stale"),  # An edit has touched its path, or may shorten it.
        *fields(np.bool_, "queued"),
        *fields(np.bool_, "awaiting"),  # It has had no plan since its order.
        *fields(np.bool_, "displaced"),  # The game has moved it, or changed its box.
        *fields(np.bool_, "driven"),  # We move it, not the game's physics.
        # Its body.
        *fields(np.float64, "half_width half_height"),
        *fields(np.float64, "world_x world_y offset_x offset_y"),  # The box is off its position.
        *fields(np.float64, "velocity_x velocity_y"),
        *fields(np.float64, "from_x from_y"),  # Where this frame began.
        *fields(np.float64, "goal_x goal_y"),
        *fields(np.float64, "rested_x rested_y"),  # Where its target was when it came to rest.
        *fields(np.bool_, "announced"),  # This approach has been reported.
        *fields(np.uint8, "tries"),  # Times that it has left its rest since anything changed.
        # Among others.
        *fields(np.bool_, "in_company"),  # It had others to heed in its last step.
        *fields(np.float32, "impatience"),  # 0 to 1: how far it will squeeze into others.
        *fields(np.float32, "wary"),  # 0 to 1: it, or the stream ahead, has met oncoming agents.
        *fields(np.float32, "dodge"),  # The angle by which it is turning aside, to its left.
        *fields(np.float32, "trend_x trend_y"),  # Its recent steps, as shares of a full one.
        *fields(np.float32, "headway"),  # How much of that trend is towards its aim.
        *fields(np.float32, "stalled"),  # Seconds for which it has got nowhere.
        *fields(np.float32, "jammed"),  # The same, of the head of its queue.
        *fields(np.float32, "shoved"),  # How far others have pushed it along while it stood.
        *fields(np.int32, "quarry"),  # The slot of the agent that it chases, or -1.
        *fields(np.float32, "roamed turn"),  # Its way round a resting party: length and angle.
        # Its path.
        *fields(np.int32, "edition"),  # Which run of a shared route it last took up.
        *fields(np.float64, "planned_at"),  # The crowd's time when it last planned to flee.
        *fields(np.float32, "drift"),  # At most how much dearer repairs have made it.
        *fields(np.int32, "path_length passed aimed"),  # Nodes in all, behind it, up to its aim.
        *fields(np.int64, "path_start"),  # Where it is in the store.
    ],
    align=True,
)

# Agents of one size that have the same order and the same target.
PARTY = np.dtype(
    [
        *fields(np.float64, "world_x world_y offset_x offset_y half_width half_height"),
        *fields(np.float64, "x y"),  # The centre of the target.
        *fields(np.int32, "guide resting"),
    ],
    align=True,
)


@inline_kernel
def box_of(agent: Record) -> Box:
    return Box(agent.half_x, agent.half_y)


@inline_kernel
def radius_of(agent: Record) -> float:
    """Among themselves agents are discs, which slide past each other where boxes would catch."""
    return float(max(agent.half_width, agent.half_height))


class Table:
    """Records in slots that keep their number until they are given back.

    Attributes:
        rows: Every slot that has been in use. It is replaced as the table grows.
    """

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._room: Records = np.zeros(16, dtype)
        self._blank = np.zeros(1, dtype)[0]
        self._free: list[int] = []
        self.rows: Records = self._room[:0]

    def take(self) -> int:
        """The slot of a new record, all zero."""
        if self._free:
            return heapq.heappop(self._free)
        slot = len(self.rows)
        if slot == len(self._room):
            self._room = np.zeros(2 * slot, self._room.dtype)
            self._room[:slot] = self.rows
        self.rows = self._room[: slot + 1]
        return slot

    def give_back(self, slot: int) -> None:
        self.rows[slot] = self._blank
        heapq.heappush(self._free, slot)
