"""Which regions lead to which, by links and by steps that cannot be taken back."""

from collections import defaultdict
from typing import Any

import numpy as np

from gamepath._compile import Array, allocating_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.topology.chunks import find_root
from gamepath.grid.topology.terrain import FORWARD, PLANAR, first_move, moves_at

# The sets that are kept hold at most this many labels together.
_MOST_REMEMBERED = 1 << 18


class RegionGraph:
    """The graph as it is at one moment. Make another after any change to the walls."""

    def __init__(self, box: Handle, one_way_nodes: Array, arcs: Array) -> None:
        labels = box.contents.regions.labels
        crossings = np.empty(256, np.int64)  # The label left, followed by the label entered.
        while (count := _list_crossings(box, one_way_nodes, crossings)) > len(crossings):
            crossings = np.empty(count, np.int64)
        stepped = (divmod(pair, 1 << 32) for pair in set(crossings[:count].tolist()))
        linked = zip(labels[arcs["tail"]].tolist(), labels[arcs["head"]].tolist(), strict=True)
        self._leads_to: dict[int, set[int]] = defaultdict(set)
        for source, target in (*stepped, *linked):
            if source and target and source != target:
                self._leads_to[source].add(target)
        self._reached: dict[int, set[int]] = {}
        self._remembered = 0

    def reached_from(self, label: int) -> set[int]:
        """The regions that can be walked to from this one, itself included."""
        if label not in self._reached:
            reached, waiting = {label}, [label]
            while waiting:
                new = self._leads_to[waiting.pop()] - reached
                reached |= new
                waiting += new
            self._remembered += len(reached)
            if self._remembered > _MOST_REMEMBERED:
                self._reached, self._remembered = {}, 0
            self._reached[label] = reached
        return self._reached[label]


@kernel
def _list_crossings(box: Handle, one_way_nodes: Array, crossings: Array) -> int:
    """Count the steps between regions, and list as many as fit. All are beside one-way cells."""
    terrain, labels, count = box.contents.terrain, box.contents.regions.labels, 0
    offset = terrain.facts.offset
    latest: Any = (0, 0, 0, 0)
    for centre in one_way_nodes:
        ring, is_inside = moves_at(terrain, centre, PLANAR), True
        moves = ring
        while moves:
            is_inside &= labels[centre + offset[first_move(moves)]] == labels[centre]
            moves &= moves - 1
        node = centre
        while not is_inside:
            moves = moves_at(terrain, node, FORWARD)
            while moves:
                target = labels[node + offset[first_move(moves)]]
                moves &= moves - 1
                pair = np.int64(labels[node]) << 32 | target
                # Along a ledge the same few pairs come up again and again.
                if target != labels[node] and pair not in latest:
                    if count < len(crossings):
                        crossings[count] = pair
                    count, latest = count + 1, (pair, latest[0], latest[1], latest[2])
            if not ring:
                break
            node = centre + offset[first_move(ring)]
            ring &= ring - 1
    return count


@allocating_kernel
def find_islands(box: Handle, one_way_nodes: Array) -> Array:
    """A number for each region's label. Regions that only one-way cells part get the same."""
    terrain, regions = box.contents.terrain, box.contents.regions
    islands = np.empty(regions.tally.last_label + 1, np.int32)
    for label in range(len(islands)):
        islands[label] = label
    for node in one_way_nodes:
        moves = moves_at(terrain, node, PLANAR)
        while moves:
            other = node + terrain.facts.offset[first_move(moves)]
            moves &= moves - 1
            a = find_root(islands, np.int64(regions.labels[node]))
            b = find_root(islands, np.int64(regions.labels[other]))
            islands[max(a, b)] = min(a, b)
    for label in range(len(islands)):
        islands[label] = islands[islands[label]]
    return islands
