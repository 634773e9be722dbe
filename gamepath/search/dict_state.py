"""The state of a search whose nodes are Python objects."""

from collections.abc import Hashable
from heapq import heappop, heappush
from typing import Any


class DictState:
    """A `State` in dicts. Nodes are never compared: of equal keys, the newest is taken first."""

    def __init__(self, start: Hashable) -> None:
        self.costs: dict[Any, float] = {}
        self.parents: dict[Any, Any] = {}
        self.open: dict[Any, float] = {}
        self.last: Any = start
        self.cost_to_beat = self.costs.get
        self._heap: list[tuple[float, int, Any]] = []
        self._reaches = 0
        self.reach(start, start, 0, 0)

    def reach(self, node: Any, parent: Any, cost: float, key: float) -> None:
        self.costs[node] = self.open[node] = cost
        self.parents[node] = parent
        self._reaches = reaches = self._reaches + 1
        heappush(self._heap, (key, -reaches, node))

    def take(self) -> tuple[Any, float]:
        heap = self._heap
        while heap:
            node = heappop(heap)[2]
            cost = self.open.pop(node, None)
            if cost is not None:
                self.last = node
                return node, cost
        return None, -1

    def is_closed(self, node: Any) -> bool:
        return node in self.costs and node not in self.open

    def reaches(self) -> int:
        return self._reaches

    def path_to(self, node: Any) -> list[Any]:
        """The nodes from the start, which is its own parent, to this one."""
        path = [node]
        while (parent := self.parents[node]) is not node and parent != node:
            path.append(node := parent)
        return path[::-1]
