"""What a `Grid` makes on first use: its tables, kept up to date through edits, and its memory."""

import functools
import threading
import weakref
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import boolean, float64, int64

from gamepath._compile import Array
from gamepath._compile.handle import handle_to
from gamepath.grid.accelerators.jump_points import new_jumps
from gamepath.grid.accelerators.landmarks import new_landmarks
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.checks import Cell
from gamepath.grid.editing import repair
from gamepath.grid.editing.edit_log import EditLog, as_change
from gamepath.grid.editing.repair import EASED, LOOSENED, UNCHANGED
from gamepath.grid.fields.dijkstra import BucketDijkstra
from gamepath.grid.preprocessing.builder import Builder
from gamepath.grid.preprocessing.landmark_selection import LandmarkSelector
from gamepath.grid.queries.path_memo import PathMemo
from gamepath.grid.queries.searcher import Searcher
from gamepath.grid.sight.field_of_view import new_caster
from gamepath.grid.sight.line_of_sight import is_in_sight
from gamepath.grid.topology.blocking import set_blocked
from gamepath.grid.topology.chunks import ChunkGraph
from gamepath.grid.topology.links import NO_LINKS, GridLink, tabulate
from gamepath.grid.topology.region_graph import RegionGraph, find_islands
from gamepath.grid.topology.regions import new_regions
from gamepath.grid.topology.terrain import Terrain, measure_costs, update_moves
from gamepath.grid.topology.tiling import Rules

# `prepare` lets other threads use the grid after each slice of so many cells.
_CELLS_PER_TURN = 1 << 15
_NO_NODES = np.empty(0, np.int64)


class Engine:
    """Works in nodes and trusts its arguments. Callers hold its `lock`.

    Attributes:
        is_directed: Whether there are links or one-way cells. If so, call `refresh` before use.
    """

    def __init__(self, terrain: Terrain, rules: Rules) -> None:
        self.lock, self.rules = threading.RLock(), rules
        self.width, self.height = int(terrain.facts["width"]), int(terrain.facts["height"])
        self.links: dict[GridLink, None] = {}
        self.link_table, self.is_directed = NO_LINKS, False
        self.one_way = np.zeros((0, 0), np.uint8)
        self._link_ends: Counter[int] = Counter()
        self._links_changed = False
        self._one_way_nodes: Array | None = _NO_NODES
        self._region_graph: RegionGraph | None = None
        self._graphed_at = 0
        self._dijkstras: dict[tuple[int, bool], BucketDijkstra] = {}

        regions = new_regions(self.width, self.height)
        tables = Tables(terrain, NO_LINKS.arcs, regions, new_jumps(0), new_landmarks(0))
        self.searcher = Searcher(tables, NO_LINKS)
        self.spare_searchers: deque[Searcher] = deque(maxlen=2)
        self.set_tables(tables)
        update_moves(terrain, 0, 0, self.width, self.height)
        self._chunks = ChunkGraph(regions)
        self._chunks.update(self.box, relabel=True)
        self.label: Callable[[int], int] = regions.labels.item
        self.log, self.memo = EditLog(self.width), PathMemo()
        # With no ring of references, a grid's memory is freed as soon as the game drops it.
        owner = weakref.proxy(self)
        self.builder = Builder(owner, LandmarkSelector(self.log, lambda: owner.find_islands()))

    def set_tables(self, tables: Tables) -> None:
        """Take up tables in which one part is new."""
        self.tables, self.box = tables, handle_to(tables)
        self._edit_cell = self.box.bind(repair.edit_cell, int64, int64, float64, int64)
        self.is_in_sight: Callable[[int, int], bool] = self.box.bind(is_in_sight, int64, int64)
        self._set_blocked = self.box.bind(set_blocked, int64[::1], int64, boolean)
        self.searcher.use(tables, self.link_table)

    def refresh(self) -> None:
        """Bring the table of links up to date."""
        if self._links_changed:
            self._links_changed, self.link_table = False, tabulate(list(self.links), self.width)
            self._region_graph = None
            self.set_tables(self.tables._replace(arcs=self.link_table.arcs))

    def prepare(self, work: int) -> bool:
        """Handle about this many cells of the missing tables. Return whether none is missing."""
        size = self.width * self.height
        while work > 0 and not self.builder.is_prepared:
            cells = min(work, _CELLS_PER_TURN)
            with self.lock:
                if not self.builder.is_prepared:
                    self.builder.work(cells)
            work -= min(cells, size + 1024)
        return self.builder.is_prepared

    def while_blocked[T](
        self, blocked: Array, spared: int, call: Callable[..., T], *arguments: Any
    ) -> T:
        """Make a call during which these nodes are walls. The call must build no table."""
        if not len(blocked):
            return call(*arguments)
        try:
            self._set_blocked(blocked, spared, True)
            return call(*arguments)
        finally:
            self._set_blocked(blocked, spared, False)

    def cell_of(self, node: int) -> Cell:
        """The cell with this number."""
        return node % self.width, node // self.width

    def lend_searcher(self) -> Searcher:
        """Hand over the searcher, in the middle of its search, and use another from now on."""
        lent, spares = self.searcher, self.spare_searchers
        self.searcher = spares.pop() if spares else Searcher(self.tables, self.link_table)
        self.searcher.use(self.tables, self.link_table)
        return lent

    def dijkstra(self, direction: int, lists_all: bool) -> BucketDijkstra:
        """A search that is kept for one kind of field."""
        self.refresh()
        dijkstra = self._dijkstras.get((direction, lists_all))
        if dijkstra is None:
            listed = (self.width * self.height + 1) * lists_all
            dijkstra = BucketDijkstra(self.tables, self.link_table, direction, listed)
            self._dijkstras[direction, lists_all] = dijkstra
        dijkstra.use(self.tables, self.link_table)
        return dijkstra

    @functools.cached_property
    def cast_shadows(self) -> Callable[[int, float, Array], None]:
        """Marks what can be seen from a node, within a radius, in a blank [y, x] array."""
        return new_caster(self.tables.terrain)

    def joins(self, a: int, b: int) -> bool:
        """Whether a path leads from one node to another."""
        first, second = self.label(a), self.label(b)
        if not self.is_directed or not first:
            return first == second != 0
        self.refresh()
        return first == second or second in self.regions_reached(a)

    def regions_reached(self, node: int) -> set[int]:
        """The labels of the regions that can be walked to from a node. Do not change the set."""
        label = self.label(node)
        if not label or not self.is_directed:
            return {label} - {0}
        self.refresh()
        wall_edits = self.tables.regions.tally["edits"]
        if self._region_graph is None or self._graphed_at != wall_edits:
            self._graphed_at = wall_edits
            arcs = self.link_table.arcs[0]
            self._region_graph = RegionGraph(self.box, self._list_one_ways(), arcs)
        return self._region_graph.reached_from(label)

    def find_islands(self) -> Array:
        """A number for each region's label. Regions that only one-way cells part have the same."""
        return find_islands(self.box, self._list_one_ways())

    def _list_one_ways(self) -> Array:
        if self._one_way_nodes is None:
            self._one_way_nodes = np.flatnonzero(self.one_way != 0)
        return self._one_way_nodes

    def edit_one(self, node: int, walkable: int, cost: float, transparent: int) -> None:
        """Change a cell. Any value may be KEEP."""
        outcome, chunks_are_due = self._edit_cell(node, walkable, cost, transparent)
        if chunks_are_due:
            self._update_chunks()
        if outcome != UNCHANGED:
            self.log.add(as_change(node, outcome >= EASED))
            self._note_edit(outcome == LOOSENED)

    def edit(self, nodes: Array, walkable: Array, cost: Array, transparent: Array) -> None:
        """Change many cells."""
        changes, many = np.empty(len(nodes), np.int64), 64 + self.width * self.height // 8
        count, loosened, chunks_are_due = repair.edit_cells(
            self.box, nodes, walkable, cost, transparent, changes, many
        )
        if chunks_are_due:
            self._update_chunks()
        if count:
            self._finish_edit(changes[:count], loosened)
        if count > many:
            self.builder.note_landmarks_off()
            measure_costs(self.tables.terrain)

    def set_one_way(self, nodes: Array, codes: Array) -> None:
        """Give cells their one-way codes."""
        changes = np.empty(len(nodes), np.int64)
        if count := repair.write_one_ways(self.box, nodes, codes, changes):
            if not self.one_way.size:
                self.one_way = np.zeros((self.height, self.width), np.uint8)
            self.one_way.ravel()[nodes], self._one_way_nodes = codes, None
            if not self.tables.terrain.facts["one_way_cells"]:
                self.one_way = np.zeros((0, 0), np.uint8)
            self._chunks.update(self.box, relabel=True)
            self._finish_edit(changes[:count])
            self.is_directed = bool(self.links or self.one_way.size)

    def add_link(self, link: GridLink) -> None:
        """Put a link on the grid."""
        self.links[link] = None
        self._count_ends(link, 1)

    def remove_link(self, link: GridLink) -> None:
        """Take a link off the grid."""
        with self.lock:
            del self.links[link]
            self._count_ends(link, -1)
            if not self.is_directed:
                self.refresh()

    def _count_ends(self, link: GridLink, change: int) -> None:
        terrain, ends = self.tables.terrain, [y * self.width + x for x, y in (link.a, link.b)]
        for node in ends:
            self._link_ends[node] += change
            repair.write_linked(terrain, node, self._link_ends[node] > 0)
            if not self._link_ends[node]:
                del self._link_ends[node]
        terrain.facts["links"], self._links_changed = len(self.links), True
        self.is_directed = bool(self.links or self.one_way.size)
        self._finish_edit(np.array([as_change(node, change > 0) for node in ends], np.int64))

    def _update_chunks(self) -> None:
        self._chunks.update(self.box, relabel=bool(self.tables.regions.tally["are_stale"]))

    def _finish_edit(self, changes: Array, loosened: bool = False) -> None:
        self.log.add_all(changes)
        if len(self.tables.jumps.table):
            changes.sort()
            repair.repair_jumps(self.box, changes)
        self._note_edit(loosened)

    def _note_edit(self, loosened: bool) -> None:
        self.memo.clear()
        self.builder.note_edit(loosened)
