"""What compiled passes report to Python."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel

# An agent needs a route; needs a goal to be picked first; or needs a way out of a wall.
NEEDS_PLAN, NEEDS_GOAL, NEEDS_WAY_OUT = range(1, 4)
# It has come to a stop of its round, to a link, across one, or to where it was sent.
AT_STOP, AT_LINK, OVER_LINK, ARRIVAL = range(4, 8)


class Events(NamedTuple):
    """Rows of an event and a slot. A pass reports each agent at most once."""

    rows: NDArray[np.int64]
    filled: NDArray[np.int64]

    @classmethod
    def for_agents(cls, count: int) -> Events:
        return cls(np.empty((count, 2), np.int64), np.zeros(1, np.int64))

    def take(self) -> list[Any]:
        """Those reported since the last call."""
        count = self.filled.item()
        if not count:
            return []
        self.filled[0] = 0
        return self.rows[:count].tolist()  # type: ignore[no-any-return]


@inline_kernel
def report(events: Events, event: int, slot: int) -> None:
    row = events.rows[events.filled[0]]
    row[0], row[1] = event, slot
    events.filled[0] += 1
