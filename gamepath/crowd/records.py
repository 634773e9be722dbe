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


_CACHE_LINE = 64

# At 10,000 agents memory is the cost, so each group of fields fills one line of the cache.
AGENT = np.dtype(
    [
        # What every pass reads.
        *fields(np.float64, "x y next_x next_y"),  # Its box's centre, now and after this step.
        *fields(np.float64, "planned_x"),  # Where its target was when it last planned, or NaN.
        *fields(np.float32, "radius"),  # Among themselves agents are discs, which cannot catch.
        *fields(np.int32, "party guide"),
        *fields(np.int32, "edition"),  # Which run of a shared route it last took up.
        *fields(np.int32, "rest"),  # 0: under way; 1: at its goal; n: held up by one with less.
        *fields(np.uint8, "order"),
        *fields(np.bool_, "alive"),
        *fields(np.bool_, "escaping"),  # It overlaps a wall and is walking out.
        *fields(np.bool_, "in_company"),  # It had others to heed in its last step.
        # Following.
        *fields(np.float64, "half_x half_y speed stop_at"),
        *fields(np.float64, "aim_x aim_y"),  # The place that it makes straight for.
        *fields(np.float32, "look_in"),  # Cells to walk before it looks further ahead.
        *fields(np.uint8, "state"),
        *fields(np.uint8, "tries"),  # Times that it has left its rest since anything changed.
        *fields(np.bool_, "unsure"),  # It has been pushed, or the map edited, since it looked.
        *fields(np.bool_, "at_end"),  # This step would take it to the end of its way.
        *fields(np.bool_, "cut_off"),  # Its way ends short of its target.
        *fields(np.bool_, "hopeless"),  # And out of reach of it.
        *fields(np.bool_, "stale"),  # An edit has touched its path, or may shorten it.
        *fields(np.bool_, "queued"),
        *fields(np.bool_, "awaiting"),  # It has had no plan since its order.
        *fields(np.bool_, "announced"),  # This approach has been reported.
        *fields(np.bool_, "displaced"),  # The game has moved it, or changed its box.
        *fields(np.bool_, "driven"),  # We move it, not the game's physics.
        # Each frame's start and end.
        *fields(np.float64, "from_x from_y goal_x goal_y velocity_x velocity_y"),
        *fields(np.float64, "half_width half_height"),
        # Its body, and its target.
        *fields(np.float64, "world_x world_y offset_x offset_y"),  # The box is off its position.
        *fields(np.float64, "rested_x rested_y"),  # Where its target was when it came to rest.
        *fields(np.float64, "planned_y"),
        *fields(np.float32, "planned_at"),  # The crowd's time when it last planned to flee.
        *fields(np.int32, "quarry"),  # The slot of the agent that it chases, or -1.
        # Among others, and its own path.
        *fields(np.float32, "impatience"),  # 0 to 1: how far it will squeeze into others.
        *fields(np.float32, "wary"),  # 0 to 1: it, or the stream ahead, has met oncoming agents.
        *fields(np.float32, "dodge"),  # The angle by which it is turning aside, to its left.
        *fields(np.float32, "trend_x trend_y"),  # Its recent steps, as shares of a full one.
        *fields(np.float32, "headway"),  # How much of that trend is towards its aim.
        *fields(np.float32, "stalled"),  # Seconds for which it has got nowhere.
        *fields(np.float32, "jammed"),  # The same, of the head of its queue.
        *fields(np.float32, "shoved"),  # How far others have pushed it along while it stood.
        *fields(np.float32, "roamed turn"),  # Its way round a resting party: length and angle.
        *fields(np.float32, "drift"),  # At most how much dearer repairs have made its path.
        *fields(np.int32, "path_start path_length"),  # Where that is in the store.
        *fields(np.int32, "passed aimed"),  # Its nodes behind the agent, and up to its aim.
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


class Table:
    """Records in slots that keep their number until they are given back.

    Attributes:
        rows: Every slot that has been in use. It is replaced as the table grows.
    """

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._room: Records = _blank_records(16, dtype)
        self._blank = np.zeros(1, dtype)[0]
        self._free: list[int] = []
        self.rows: Records = self._room[:0]

    def take(self) -> int:
        """The slot of a new record, all zero."""
        if self._free:
            return heapq.heappop(self._free)
        slot = len(self.rows)
        if slot == len(self._room):
            self._room = _blank_records(2 * slot, self._room.dtype)
            self._room[:slot] = self.rows
        self.rows = self._room[: slot + 1]
        return slot

    def give_back(self, slot: int) -> None:
        self.rows[slot] = self._blank
        heapq.heappush(self._free, slot)


def _blank_records(count: int, dtype: np.dtype[Any]) -> Records:
    """Records that start on a line of the cache."""
    size = count * dtype.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:size].view(dtype)
