"""The state of a compiled search, whose nodes are the numbers from 0 up."""

from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, compiled_methods, record
from gamepath.search.heap import heap_pop, heap_push

# A node's fields count only while its stamp is the search's, so nothing needs clearing.
NODE = np.dtype([("cost", "f8"), ("parent", "i4"), ("stamp", "u2"), ("open", "?")], align=True)
_TALLY = np.dtype(
    [(name, "i8") for name in ("stamp", "heaped", "stacked", "reached", "last")] + [("key", "f8")]
)
_LAST_STAMP = 0xFFFF
# Sums that differ by less than this share are equal but for rounding.
_ROUNDING = 2.0**-45


@compiled_methods
class ArrayState(NamedTuple):
    """A `State` in arrays.

    The open list is a heap at the front of `keys` and `items`, and a sorted stack at their back
    for nodes that are as good as the one being expanded. Most of a good search skips the heap.
    """

    nodes: Array
    keys: Array
    items: Array
    tally: Any

    def forget(self) -> None:
        """Begin a new search."""
        tally = self.tally
        if tally.stamp == _LAST_STAMP:
            for node in range(len(self.nodes)):
                self.nodes[node].stamp = 0
            tally.stamp = 0
        tally.stamp += 1
        tally.heaped = tally.stacked = tally.reached = 0
        tally.key = -np.inf

    def room(self) -> int:
        """How many more calls of `reach` the open list can take."""
        room: int = len(self.keys) - self.tally.heaped - self.tally.stacked
        return room

    def reach(self, node: int, parent: int, cost: float, key: float) -> None:
        tally, entry = self.tally, self.nodes[np.uint32(node)]
        entry.cost, entry.parent, entry.stamp, entry.open = cost, parent, tally.stamp, True
        tally.reached += 1
        top = np.uint32(len(self.keys) - tally.stacked)
        shaved = key * (1 - _ROUNDING)
        if shaved <= tally.key and (tally.stacked == 0 or shaved <= self.keys[top]):
            self.keys[np.uint32(top - 1)], self.items[np.uint32(top - 1)] = key, node
            tally.stacked += 1
        else:
            heap_push(self.keys, self.items, tally.heaped, float(key), node)
            tally.heaped += 1

    def take(self) -> tuple[int, float]:
        tally, keys = self.tally, self.keys
        while tally.stacked or tally.heaped:
            top = np.uint32(len(keys) - tally.stacked)
            if tally.stacked and (tally.heaped == 0 or keys[top] * (1 - _ROUNDING) <= keys[0]):
                tally.key, node = keys[top], self.items[top]
                tally.stacked -= 1
            else:
                tally.key = keys[0]
                node = heap_pop(keys, self.items, tally.heaped)
                tally.heaped -= 1
            entry = self.nodes[np.uint32(node)]
            if entry.open:
                entry.open = False
                tally.last = node
                return int(node), entry.cost
        return 0, -1.0

    def cost_to_beat(self, node: int, default: float) -> float:
        entry = self.nodes[np.uint32(node)]
        return entry.cost * (1 - _ROUNDING) if entry.stamp == self.tally.stamp else default

    def is_closed(self, node: int) -> bool:
        entry = self.nodes[node]
        return entry.stamp == self.tally.stamp and not entry.open

    def reaches(self) -> int:
        reached: int = self.tally.reached
        return reached


def new_state(node_count: int, capacity: int = 512) -> ArrayState:
    """A state for this many nodes. Its memory is only touched where a search goes."""
    nodes = np.zeros(node_count, NODE)
    return ArrayState(nodes, np.empty(capacity), np.empty(capacity, np.int32), record(_TALLY))


def with_more_room(state: ArrayState) -> ArrayState:
    """The same search, with an open list twice as long."""
    # Two copies end to end keep the heap at the front and the stack at the back.
    return state._replace(keys=np.tile(state.keys, 2), items=np.tile(state.items, 2))
