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


class DictState:
    """A `State` in dicts. Nodes are never compared: equal keys are taken in order of age.

    The newest first suits A*, as it is nearer the goal; the oldest first is less work for the heap.
    Hashing nodes is much of a search's time, so this keeps only what it takes to find a path.
    It lacks `is_closed`: DFS needs a `TrackedState`.
    """

    def __init__(self, start: Hashable, newest_first: bool = True) -> None:
        self.costs: dict[Any, float] = {}
        self.parents: dict[Any, Any] = {}  # Of the nodes that were taken.
        self.last: Any = start
        self._heap: list[tuple[float, int, Any, float, Any]] = []
        self._order, self._ageing = 0, -1 if newest_first else 1
        self.reach(start, start, NO_COST, 0)

    def reach(self, node: Any, parent: Any, cost: float, key: float) -> None:
        if key != key:
            raise InvalidValueError(f"the heuristic gave NaN for {reprlib.repr(node)}")
        self.costs[node] = cost
        self._order = order = self._order + self._ageing
        heappush(self._heap, (key, order, node, cost, parent))

    def take(self) -> tuple[Any, float]:
        heap = self._heap
        while heap:
            _, _, node, cost, parent = heappop(heap)
            if self.costs[node] is cost:  # Or else a later way has replaced this one.
                self.parents[node] = parent
                self.last = node
                return node, cost
        return None, -1

    @property
    def cost_to_beat(self) -> Callable[[Any, float], float]:
        return self.costs.get

    def reaches(self) -> int:
        return abs(self._order)

    def path_to(self, node: Any) -> list[Any]:
        """The nodes from the start, which is its own parent, to this one, which was taken."""
        path = [node]
        while (parent := self.parents[node]) is not node and parent != node:
            path.append(node := parent)
        return path[::-1]


class TrackedState(DictState):
    """Also knows which nodes are open, and from where.

    A search that is looked into needs that, and so does DFS, whose ways are not told apart by cost.
    """

    def __init__(self, start: Hashable, newest_first: bool) -> None:
        self.open: dict[Any, Any] = {}  # Each with its parent.
        super().__init__(start, newest_first)

    def reach(self, node: Any, parent: Any, cost: float, key: float) -> None:
        DictState.reach(self, node, parent, cost, key)
        self.open[node] = parent

    def take(self) -> tuple[Any, float]:
        while self._heap:
            node = heappop(self._heap)[2]
            if node in self.open:
                self.parents[node] = self.open.pop(node)
                self.last = node
                return node, self.costs[node]
        return None, -1

    def is_closed(self, node: Any) -> bool:
        return node in self.parents and node not in self.open
