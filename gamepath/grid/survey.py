"""Placing landmarks and measuring their distances, a lane at a time."""

from collections.abc import Iterator
from math import frexp

import numpy as np

from gamepath._jit import Array, kernel
from gamepath.grid.landmarks import FAR, Landmarks, store
from gamepath.grid.tables import Tables
from gamepath.grid.wave import Wave


class Survey:
    """Measures the lanes in turn. Each region of the grid has its own landmark in each lane."""

    def __init__(self) -> None:
        self._lane = 0
        self._seeds = np.empty(0, np.int64)
        self._wave: Wave | None = None

    def measure_lane(self, tables: Tables, work: int) -> Iterator[bool]:
        """Measure the next lane, pausing after each `work` cells. Start anew after an edit."""
        terrain, landmarks, lane = tables.terrain, tables.landmarks, self._lane
        if not len(self._seeds) or not terrain.walkable[self._seeds].all():
            yield from self._scan(tables, work, np.empty(0))
        wave = self._wave = self._wave or Wave(tables, terrain.tiling["ticks"])
        wave.restart(self._seeds)
        while not wave.advance(work):
            yield True
        landmarks.slack[lane], landmarks.gauge["inexact"][lane] = FAR, 0
        _set_gauge(landmarks, terrain.facts["lowest_cost"], wave.farthest)
        yield from self._scan(tables, work, wave.distance)
        landmarks.slack[lane] = landmarks.gauge["inexact"][lane]
        self._lane = (lane + 1) % len(landmarks.slack)
        if FAR not in landmarks.slack.tolist():
            self._wave = None  # The next lane may be far off, and a wave takes memory.

    def _scan(self, tables: Tables, work: int, distance: Array) -> Iterator[bool]:
        """Store the lane's distances, if there are any, and choose the next landmarks."""
        labels, regions = tables.regions.labels, tables.terrain.facts["last_label"] + 1
        best, scores = np.full(regions, -1, np.int64), np.full(regions, -1.0)
        for first in range(0, len(labels), work):
            if first:
                yield True
            last = min(first + work, len(labels))
            _scan(tables.landmarks, self._lane, distance, labels, first, last, best, scores)
        self._seeds = best[best >= 0]


def _set_gauge(landmarks: Landmarks, lowest_cost: float, farthest: float) -> None:
    """Choose a unit in which ordinary steps are whole, and that fits twice this distance."""
    ticks = lowest_cost * 2.0 ** max(frexp(2 * farthest / lowest_cost / FAR)[1], -4)
    gauge, slack = landmarks.gauge, landmarks.slack
    if min(slack.tolist()) == FAR or not ticks / 4 <= gauge["ticks"] <= ticks * 64:
        slack[:], gauge["ticks"], gauge["per_tick"] = FAR, ticks, 1 / ticks


@kernel
def _scan(
    landmarks: Landmarks,
    lane: int,
    distance: Array,
    labels: Array,
    first: int,
    last: int,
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
    for node in range(first, last):
        label = labels[np.uint32(node)]
        if label:
            if len(distance):
                store(landmarks, node, lane, distance[np.uint32(node)])
            score = 1.0
            for other in range(lanes):
                if not ignored >> other & 1:
                    score *= landmarks.table[np.uint32(node), other]
            if score > scores[label]:
                best[label], scores[label] = node, score
