"""The paths that agents have of their own, end to end in one array."""

import numpy as np

from gamepath._compile import kernel
from gamepath.crowd.records import Records
from gamepath.crowd.routes import own_path
from gamepath.level.walking.lattice import Cells


class PathStore:
    """Old paths are swept out when it is full."""

    def __init__(self) -> None:
        self.nodes: Cells = np.zeros((1024, 2), np.int32)
        self._used = 0

    def put(self, agents: Records, nodes: Cells) -> int:
        """Store a path, and return where it starts."""
        if self._used + len(nodes) > len(self.nodes):
            self.sweep(agents, len(nodes))
        start = self._used
        self._used += len(nodes)
        self.nodes[start : self._used] = nodes
        return start

    def sweep(self, agents: Records, more: int) -> None:
        """Keep only the paths in use, with room for as much again and `more`."""
        needed = int(agents["route"]["length"].sum()) + more
        room = np.zeros((max(2 * needed, 1024), 2), np.int32)
        self._used = _copy_paths(agents, self.nodes, room)
        self.nodes = room


@kernel
def _copy_paths(agents: Records, old: Cells, new: Cells) -> int:
    used = 0
    for agent in agents:
        nodes = old[own_path(agent)]
        agent.route.start = used
        for index in range(len(nodes)):
            new[used, 0], new[used, 1] = nodes[index, 0], nodes[index, 1]
            used += 1
    return used
