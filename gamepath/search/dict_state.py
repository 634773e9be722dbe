"""The state of a search whose nodes are Python objects."""

import reprlib
from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import Any

import numpy as np

from gamepath.errors import InvalidValueError


class _NoCost(int):
    """The zero that sums of costs start from, and whose first step decides their type.

    Sums are floats, since any small numpy integer among integers would make them wrap round. Only
    what a float would spoil stays as it is: a huge integer, a Fraction, a Decimal.
    """

    def __add__(self, step: Any) -> Any:
        is_small = isinstance(step, int) and step < 2**53
        return float(step) if is_small or isinstance(step, np.number) else step


NO_COST = _NoCost()
# A way to a node: its key, its age, the node, its cost, and the entry of the node before it.
type _Entry = tuple[float, int, Any, float, Any]


class DictState:
    """A `State` in a dict and a heap. Nodes are never compared: equal keys go by age.

    The newest first suits A*, as it is nearer the goal; the oldest first is less work for the heap.
    Each call from the loop counts here, so this keeps only what it takes to find a path: an entry
    of the heap points to the entry that was being expanded. DFS needs a `TrackedState`.
    """

    __slots__ = ("_ageing", "_heap", "_order", "_taken", "cost_to_beat", "costs")

    def __init__(self, start: Hashable, newest_first: bool = True) -> None:
        self.costs: dict[Any, float] = {start: NO_COST}
        self.cost_to_beat: Callable[[Any, float], float] = self.costs.get
        self._ageing = self._order = -1 if newest_first else 1
        self._taken: _Entry = 0.0, self._order, start, NO_COST, None
        self._heap: list[_Entry] = [self._taken]

    def reach(self, node: Any, parent: Any, cost: float, key: float) -> None:
        if key != key:
            raise InvalidValueError(f"the heuristic gave NaN for {reprlib.repr(node)}")
        self.costs[node] = cost
        self._order = order = self._order + self._ageing
        heappush(self._heap, (key, order, node, cost, self._taken))

    def take(self) -> tuple[Any, float]:
        heap = self._heap
        while heap:
            _, _, node, cost, _ = entry = heappop(heap)
            if self.costs[node] is cost:  # Or else a later way has replaced this one.
                self._taken = entry
                return node, cost
        return None, -1

    def reaches(self) -> int:
        return abs(self._order)

    @property
    def last(self) -> Any:
        """The node that was taken last."""
        return self._taken[2]

    def path(self) -> list[Any]:
        """The nodes from the start to the one that was taken last."""
        path, entry = [], self._taken
        while entry is not None:
            path.append(entry[2])
            entry = entry[4]
        return path[::-1]


class TrackedState(DictState):
    """Also knows which nodes are open, and each node's parent. The start is its own.

    A search that is looked into needs that, and so does DFS, whose ways are not told apart by cost.
    """

    def __init__(self, start: Hashable, newest_first: bool) -> None:
        super().__init__(start, newest_first)
        self.open: dict[Any, Any] = {start: start}  # Each with its parent.
        self.parents: dict[Any, Any] = {}  # Of the nodes that were taken.

    def reach(self, node: Any, parent: Any, cost: float, key: float) -> None:
        DictState.reach(self, node, parent, cost, key)
        self.open[node] = parent

    def take(self) -> tuple[Any, float]:
        while self._heap:
            _, _, node, cost, _ = entry = heappop(self._heap)
            if node in self.open and self.costs[node] is cost:
                self.parents[node] = self.open.pop(node)
                self._taken = entry
                return node, cost
        return None, -1

    def is_closed(self, node: Any) -> bool:
        return node in self.parents and node not in self.open
