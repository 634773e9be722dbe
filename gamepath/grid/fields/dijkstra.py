"""A run of the bucket queue, with the memory that it needs."""

import mmap
import sys
from collections.abc import Callable
from math import inf
from typing import Any

import numpy as np

from gamepath._compile import Array, record
from gamepath._compile.handle import handle_to
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.fields import bucket_queue
from gamepath.grid.fields.bucket_queue import (
    BUCKETS,
    CARRY_ON,
    CELLS_CLEARED_PER_WORK,
    FRONT,
    NO_HEADING,
    RESTART,
    RESTART_UNPRUNED,
    Queue,
)
from gamepath.grid.topology.links import GridLink, LinkTable
from gamepath.grid.topology.terrain import FORWARD, PLANAR

_NO_SEEDS = np.empty(0, np.int64)
_LARGE_TO_NUMPY = 1 << 22  # Bytes.
_CHANGING = ("ring", "keys", "items", "listed")


class BucketDijkstra:
    """Distances from some seeds, found a slice at a time. It trusts its arguments.

    PLANAR distances are in ticks. A run that reaches fewer than `listed` cells is cleared away
    cell by cell, and can be collected.

    Attributes:
        settled: Distances below this are final. It is inf when the run is over.
    """

    def __init__(self, tables: Tables, link_table: LinkTable, direction: int, listed: int) -> None:
        terrain, self.direction = tables.terrain, direction
        self._size, self._front = len(terrain.moves), record(FRONT)
        self._front["direction"] = direction
        self._front["length"] = terrain.tiling["ticks" if direction == PLANAR else "length"]
        # Landmarks lie at the edges, so their fronts are half as long as one from the middle.
        widest = (3 if direction == PLANAR else 6) * min(
            terrain.facts["width"], terrain.facts["height"]
        )
        self._lists: dict[str, Any] = {
            "ring": np.empty((BUCKETS, widest), np.int32),
            "keys": np.empty(64),
            "items": np.empty(64, np.int32),
            "listed": np.empty(listed, np.int32),
        }
        self._take_up(tables, link_table)
        self.take_new_arrays(_empty_on_small_pages)
        self.restart(_NO_SEEDS)

    def use(self, tables: Tables, link_table: LinkTable) -> None:
        """Take up the grid's present tables."""
        if tables is not self.tables:
            self._take_up(tables, link_table)

    def _take_up(self, tables: Tables, link_table: LinkTable) -> None:
        self.tables, self._links = tables, link_table.links
        self._taken = np.full(tables.arcs.shape[1], -1, np.int32)
        self._pack()

    def _pack(self) -> None:
        terrain, arcs, _, jumps, _ = self.tables
        self._queue = Queue(
            terrain, arcs, jumps, taken=self._taken, front=self._front, **self._lists
        )
        self._box = handle_to(self._queue)

    def take_new_arrays(self, empty: Callable[[int, Any], Array] = np.empty) -> None:
        """Make a new `distance` and `heading`. They are cleared as `advance` is called."""
        self.distance, self.heading = empty(self._size, float), empty(self._size, np.uint8)
        self._blank_up_to, self._front["listed"] = 0, 0
        self._front["first"], self._front["last"] = 0, -1

    def drop_arrays(self) -> None:
        """Leave `distance` and `heading` to whoever else holds them, until `take_new_arrays`."""
        del self.distance, self.heading

    def blank(self, work: int) -> int:
        """Do so much of the clearing of new arrays, and return the work left."""
        first = self._blank_up_to
        self._blank_up_to = end = min(first + work * CELLS_CLEARED_PER_WORK, self._size)
        self.distance[first:end], self.heading[first:end] = inf, NO_HEADING
        return work - (end - first) // CELLS_CLEARED_PER_WORK

    @property
    def farthest(self) -> float:
        """Once the run is over, no distance is larger."""
        return float(self._front["farthest"])

    def restart(self, seeds: Array, limit: float = inf, prunes: bool = True) -> None:
        """Begin again. The last run is cleared away as `advance` is called."""
        self._seeds, self._limit, self.settled = seeds, limit, 0.0
        self._beginning = RESTART if prunes else RESTART_UNPRUNED

    def advance(self, work: int) -> bool:
        """Handle about this many cells. Return whether all are done."""
        if self._blank_up_to < self._size:
            work = self.blank(work)
            if self._blank_up_to < self._size:
                return False
        while True:
            work, planted, self.settled = bucket_queue.spread(
                self._box,
                self.distance,
                self.heading,
                self._seeds,
                work,
                self._beginning,
                self._limit,
            )
            self._beginning = CARRY_ON
            self._seeds = self._seeds[planted:] if planted < len(self._seeds) else _NO_SEEDS
            if work <= 0 or self.settled == inf:
                return self.settled == inf
            self._lists |= {name: np.tile(self._lists[name], 2) for name in ("keys", "items")}
            self._pack()

    def collect(self) -> tuple[Array, Array]:
        """The x and y, and the distance and heading, of each cell that was reached."""
        return bucket_queue.collect(self._box, self.distance, self.heading)

    def links_taken(self) -> dict[int, GridLink]:
        """The link that last led to each node that one led to."""
        if not self._links:
            return {}
        arcs = self._queue.arcs[self.direction - FORWARD]
        arcs = arcs[self._taken[arcs["slot"]] == arcs["link"]]
        return {head: self._links[link] for head, link in arcs[["head", "link"]].tolist()}

    def snapshot(self) -> dict[str, Any]:
        """The run as plain data."""
        self.blank(self._size)
        arrays: dict[str, Any] = {
            "distance": self.distance,
            "heading": self.heading,
            "seeds": self._seeds,
        }
        return {
            "arrays": {name: array.copy() for name, array in (arrays | self._lists).items()},
            "front": {name: self._front[name].tolist() for name in FRONT.fields or ()},
            "numbers": (self._blank_up_to, self._beginning, self._limit, self.settled),
        }

    def restore(self, state: dict[str, Any]) -> None:
        """Carry on from a `snapshot` of a run on an equal grid."""
        arrays = state["arrays"]
        self.distance[:], self.heading[:] = arrays["distance"], arrays["heading"]
        self._seeds, self._lists = (
            arrays["seeds"],
            {name: arrays[name].copy() for name in _CHANGING},
        )
        self._blank_up_to, self._beginning, self._limit, self.settled = state["numbers"]
        self._taken[:] = -1
        for name, value in state["front"].items():
            self._front[name] = value
        self._pack()


def _empty_on_small_pages(size: int, dtype: Any) -> Array:
    """On Linux numpy puts a large array on huge pages. The first touch of one can take a frame."""
    length = size * np.dtype(dtype).itemsize
    if sys.platform == "linux" and length >= _LARGE_TO_NUMPY:
        return np.frombuffer(mmap.mmap(-1, length, mmap.MAP_PRIVATE), dtype)
    return np.empty(size, dtype)
