"""Placing landmarks and measuring their distances, a lane at a time."""

from collections.abc import Iterator
from math import frexp

import numpy as np

from gamepath._jit import Array, kernel
from gamepath.grid.landmarks import FAR, LANES, Landmarks, store
from gamepath.grid.tables import Tables
from gamepath.grid.wave import Wave


class Survey:
    """Measures the lanes in turn. Each region of the grid has its own landmark in each lane."""

    def __init__(self, tables: Tables) -> None:
        self._terrain, self._labels, self._landmarks = (
            tables.terrain,
            tables.regions.labels,
            tables.landmarks,
        )
        self._lane = 0
        self._seeds = np.empty(0, np.int64)
        self._wave: Wave | None = None

    def measure_lane(self, work: int) -> Iterator[bool]:
        """Measure the next lane, pausing after each `work` cells. Start anew after an edit."""
        terrain, landmarks, lane = self._terrain, self._landmarks, self._lane
        if not terrain.walkable[self._seeds].all() or not len(self._seeds):
            yield from self._choose_seeds(work, np.empty(0))
        wave = self._wave = self._wave or Wave(terrain, terrain.tiling.ticks)
        wave.restart(self._seeds)
        while not wave.advance(work):
            yield True
        landmarks.slack[lane], landmarks.gauge["inexact"][lane] = FAR, 0
        self._set_gauge(wave.farthest)
        yield from self._choose_seeds(work, wave.distance)
        landmarks.slack[lane] = landmarks.gauge["inexact"][lane]
        self._lane = (lane + 1) % LANES
        if FAR not in landmarks.slack:
            self._wave = None  # The next lane may be far off, and this takes memory.

    def _set_gauge(self, farthest: float) -> None:
        """Choose a unit in which ordinary steps are whole, and that fits twice this distance."""
        lowest = self._terrain.facts["lowest_cost"]
        ticks = lowest * 2.0 ** max(frexp(2 * farthest / lowest / FAR)[1], -4)
        gauge, slack = self._landmarks.gauge, self._landmarks.slack
        if (slack == FAR).all() or not ticks / 4 <= gauge["ticks"] <= ticks * 64:
            slack[:], gauge["ticks"], gauge["per_tick"] = FAR, ticks, 1 / ticks

    def _choose_seeds(self, work: int, distance: Array) -> Iterator[bool]:
        size, regions = len(self._labels), self._terrain.facts["last_label"] + 1
        best, scores = np.full(regions, -1), np.full(regions, -1.0)
        for first in range(0, size, work):
            last = min(first + work, size)
            _record(self._landmarks, self._lane, distance, self._labels, first, last, best, scores)
            if last < size:
                yield True
        self._seeds = best[best >= 0]


@kernel
def _record(
    landmarks: Landmarks,
    lane: int,
    distance: Array,
    labels: Array,
    first: int,
    last: int,
    best: Array,
    scores: Array,
) -> None:
    """Store the distances, if any, and find each region's cell farthest from other landmarks."""
    replaced = (lane + 1) % LANES if len(distance) else lane
    ignored = 1 << replaced
    for other in range(LANES):
        if landmarks.slack[other] == FAR and other != lane:
            ignored |= 1 << other
    for node in range(first, last):
        label = labels[np.uint32(node)]
        if label:
            if len(distance):
                store(landmarks, node, lane, distance[np.uint32(node)])
            score = FAR
            for other in range(LANES):
                if not ignored >> other & 1:
                    score = min(score, landmarks.table[np.uint32(node), other])
            if score > scores[label]:
                best[label], scores[label] = node, score
