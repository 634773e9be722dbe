"""Placing landmarks and measuring their distances, a lane at a time."""

from collections.abc import Callable, Generator
from math import frexp, gcd, isqrt

import numpy as np

from gamepath._compile import Array, kernel
from gamepath.grid.accelerators.landmarks import FAR, Landmarks, store
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.editing.edit_log import EditLog
from gamepath.grid.editing.landmark_repair import ALLOWANCE, allow_for_easing
from gamepath.grid.fields.dijkstra import BucketDijkstra
from gamepath.grid.topology.links import NO_LINKS
from gamepath.grid.topology.terrain import PLANAR, Terrain

type Job = Generator[None, int]
"""Work that is done in slices. It is sent the number of cells that it may handle in the next."""

_NO_DISTANCES = np.empty(0)


class LandmarkSelector:
    """Measures the lanes in turn. Each island of the grid has its own landmark in each lane.

    `find_islands` gives a number for each region label, which touching regions share.
    """

    def __init__(self, log: EditLog, find_islands: Callable[[], Array]) -> None:
        self._log, self._find_islands = log, find_islands
        self._lane = 0
        self._seeds = np.empty(0, np.int64)
        self._dijkstra: BucketDijkstra | None = None

    def measure_lane(self, tables: Tables) -> Job:
        """Measure the next lane. The grid may be edited between slices."""
        terrain, landmarks, lane = tables.terrain, tables.landmarks, self._lane
        if not len(self._seeds) or not terrain.walkable[self._seeds].all():
            yield from self._scan(tables, _NO_DISTANCES)
        dijkstra = self._dijkstra = self._dijkstra or BucketDijkstra(tables, NO_LINKS, PLANAR, 0)
        dijkstra.use(tables, NO_LINKS)
        # The table of turns is of no use where PLANAR steps differ from the real ones. An edit in
        # mid-run spoils a pruned run, but one that tries every move is only wrong round the edit.
        prunes = not (terrain.facts["one_way_cells"] or terrain.tiling["costs_on_enter"])
        edits = None
        while edits is None:
            version = self._log.version
            dijkstra.restart(self._seeds, prunes=prunes)
            while not dijkstra.advance((yield)) or (prunes and version != self._log.version):
                if prunes and version != self._log.version:
                    version, prunes = self._log.version, False
                    dijkstra.restart(self._seeds, prunes=False)
            is_renewal = FAR not in landmarks.slack.tolist()
            landmarks.slack[lane], landmarks.gauge["inexact"][lane] = FAR, 0
            _set_gauge(landmarks, terrain.facts["lowest_cost"], dijkstra.farthest, is_renewal)
            yield from self._scan(tables, dijkstra.distance)
            edits = self._log.since(version)
        landmarks.slack[lane] = landmarks.gauge["inexact"][lane]
        if len(edits):
            _allow_for_edits(terrain, landmarks, edits)
        self._lane = (lane + 1) % len(landmarks.slack)
        if FAR not in landmarks.slack.tolist():
            self._dijkstra = None  # The next lane may be far off, and the search takes memory.

    def _scan(self, tables: Tables, distance: Array) -> Job:
        """Store the lane's distances, if there are any, and choose the next landmarks."""
        labels, islands = tables.regions.labels, self._find_islands()
        best, scores = np.full(len(islands), -1, np.int64), np.full(len(islands), -1.0)
        stride = _sampling_stride(len(labels), int(tables.terrain.facts["width"]))
        first = 0
        while first < len(labels):
            last = min(first + (yield), len(labels))
            _scan(
                tables.landmarks,
                self._lane,
                distance,
                labels,
                islands,
                first,
                last,
                stride,
                best,
                scores,
            )
            first = last
        self._seeds = best[best >= 0]


def _sampling_stride(size: int, width: int) -> int:
    """Landmarks are chosen from a sample of the cells, which must not keep to some columns."""
    stride = max(isqrt(size) // 16, 1)
    while gcd(stride, width) > 1:
        stride += 1
    return stride


def _set_gauge(landmarks: Landmarks, lowest_cost: float, farthest: float, is_renewal: bool) -> None:
    """Choose a unit in which ordinary steps are whole, and that fits twice this distance."""
    ticks = lowest_cost * 2.0 ** max(frexp(2 * farthest / lowest_cost / FAR)[1], -4)
    gauge, slack = landmarks.gauge, landmarks.slack
    # A new unit turns all lanes off. While they are being filled it may only grow, or else lanes
    # of very different lengths would undo each other for ever.
    is_too_coarse = is_renewal and gauge["ticks"] > ticks * 64
    if min(slack.tolist()) == FAR or gauge["ticks"] < ticks / 4 or is_too_coarse:
        slack[:], gauge["ticks"], gauge["per_tick"] = FAR, ticks, 1 / ticks


@kernel
def _allow_for_edits(terrain: Terrain, landmarks: Landmarks, edits: Array) -> None:
    landmarks.gauge.allowance = ALLOWANCE
    for k in range(len(edits)):
        node = edits[k, 1] * terrain.facts.width + edits[k, 0]
        if edits[k, 2] and terrain.walkable[node]:
            allow_for_easing(terrain, landmarks, node, terrain.walkable[node])


@kernel(nogil=True)
def _scan(
    landmarks: Landmarks,
    lane: int,
    distance: Array,
    labels: Array,
    islands: Array,
    first: int,
    last: int,
    stride: int,
    best: Array,
    scores: Array,
) -> None:
    """The best cell has the largest product of distances to the other landmarks.

    That puts it far from each of them, and out on the rim.
    """
    lanes = len(landmarks.slack)
    ignored = 1 << ((lane + 1) % lanes if len(distance) else lane)
    for other in range(lanes):
        if landmarks.slack[other] == FAR and other != lane:
            ignored |= 1 << other
    if len(distance):
        store(landmarks, lane, distance, labels, first, last)
    for node in range(first + -first % stride, last, stride):
        label = labels[np.uint32(node)]
        # A region that was cut off since the scan began must wait for the next one.
        if 0 < label < len(islands):
            score, island = 1.0, np.uint32(islands[np.uint32(label)])
            for other in range(lanes):
                if not ignored >> other & 1:
                    score *= landmarks.table[np.uint32(node), other]
            if score > scores[island]:
                best[island], scores[island] = node, score
