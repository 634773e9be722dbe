"""The nodes where a body of some kind and size fits, as a grid that can be searched."""

import contextlib
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.grid import Grid, GridLink
from gamepath.grid.editing.repair import KEEP
from gamepath.level.layout import Floats, Ints
from gamepath.level.links import Link, Links
from gamepath.level.patches import Mask, nodes_in
from gamepath.level.walking import nodes
from gamepath.level.walking.footing import Footing
from gamepath.level.walking.lattice import Box, Lattice, Node, Pair, place_of_point
from gamepath.level.walking.smoothing import end_point

# Tables take far longer than a grid, and no agent has to wait for them.
_grid_builder = ThreadPoolExecutor(1, "gamepath-grids")
_table_builder = ThreadPoolExecutor(1, "gamepath-tables")


class Surface:
    """All places for one kind of mover with a body that needs `wide` by `high` squares.

    A box always covers at least so many squares, and cannot move but through such blocks, so a
    way exists for the body exactly when one exists on `grid`.

    Args:
        level_grid: The level's own grid, if that already is the grid of these nodes.
    """

    def __init__(
        self,
        footing: Footing,
        links: Links,
        wide: int,
        high: int,
        diagonal: str,
        level_grid: Grid | None = None,
    ) -> None:
        self.footing, self.wide, self.high = footing, wide, high
        self._diagonal, self._links = diagonal, links
        self._grid, self._is_level_grid = level_grid, level_grid is not None
        self._job: Future[Grid] | None = None
        self._version, self._links_version = footing.version, -1
        self._usable: list[Link] = []
        self._places: Floats = np.empty((0, 2))
        self._ends: Ints = np.empty((0, 2), np.int64)
        self._twins: dict[Link, GridLink] = {}
        self._link_of: dict[GridLink, Link] = {}

    @property
    def lattice(self) -> Lattice:
        """The squares as this kind of mover meets them, up to date."""
        self.footing.refresh()
        return self.footing.lattice

    @property
    def fixed_lattice(self) -> Lattice:
        """The same without the things that the game has blocked."""
        self.footing.refresh()
        return self.footing.fixed_lattice

    @property
    def grid(self) -> Grid:
        """The grid of nodes, as of the last `refresh`. It is built on first use."""
        if self._grid is None:
            self._grid = self._job.result() if self._job else self._new_grid(self._snapshot())
            self.refresh()
        return self._grid

    @property
    def is_ready(self) -> bool:
        """Whether `grid` can be used without waiting for it to be built."""
        return self._job.done() if self._job else self._grid is not None

    def prepare(self, wait: bool = True) -> None:
        """Build the grid and its tables, now or on another thread.

        The thread makes the grid ready first, and adds the tables while it is in use.
        """
        if wait:
            self.grid.prepare()
        elif self._grid is not None:
            _table_builder.submit(self._grid.prepare)
        elif self._job is None:
            self._job = _grid_builder.submit(self._build_on_thread, self._snapshot())

    def refresh(self) -> None:
        """Take up the edits made to the level since the last call."""
        footing, grid = self.footing, self._grid
        footing.refresh()
        if grid is None or self._is_level_grid:
            return
        edited = self._version != footing.version and self._take_edits(grid)
        if self._links_version != self._links.version:
            self._take_links(grid)
        elif edited and self._usable:
            self._move_links(grid)

    def destination(self, start: Node, goal: Pair) -> tuple[Node, bool]:
        """The node nearest to a goal that `start` can reach, and whether it covers the goal."""
        regions, reached = self.grid.regions, self.regions_reached(start)
        x, y, covers = nodes.destination(regions, reached, self.wide, self.high, start, goal)
        return (x, y), covers

    def regions_reached(self, start: Node) -> NDArray[np.int32]:
        """The sorted labels of the regions of `grid` that can be walked to from a node."""
        grid, (x, y) = self.grid, start
        own: NDArray[np.int32] = grid.regions[y, x : x + 1].copy()
        return grid.regions_reached(start) if grid.is_directed and own[0] else own

    def link_of(self, grid_link: GridLink) -> Link:
        """The level's link that a link of `grid` stands for."""
        return self._links.of(grid_link) if self._is_level_grid else self._link_of[grid_link]

    def ends_of(
        self, grid_link: GridLink, start: Node, box: Box | None = None
    ) -> tuple[Pair, Pair]:
        """Where a box enters a link from the node `start`, and where it comes out.

        Both are as near to the link's own points as the box fits. The default box fills its node.
        """
        link, lattice = self.link_of(grid_link), self.lattice
        box = box or Box(self.wide / 2, self.high / 2)
        a, b = (
            end_point(lattice, box, column, row, place_of_point(lattice, point))
            for (column, row), point in ((grid_link.a, link.a), (grid_link.b, link.b))
        )
        return (a, b) if tuple(start) == grid_link.a else (b, a)

    def _snapshot(self) -> Lattice:
        """Edits made while another thread reads this lattice are read again by `refresh`."""
        lattice = self.lattice
        self._version = self.footing.version
        return lattice

    def _build_on_thread(self, lattice: Lattice) -> Grid:
        grid = self._new_grid(lattice)
        grid.prepare(0)
        with contextlib.suppress(RuntimeError):  # Python is shutting down.
            _table_builder.submit(grid.prepare)
        return grid

    def _new_grid(self, lattice: Lattice) -> Grid:
        rows, columns = shape = lattice.walkable.shape
        whole = np.array([(0, 0, columns, rows)])
        free, costs = np.zeros(rows * columns, bool), np.full(lattice.plan_cost.size, 1.0)
        nodes.read_nodes(lattice, self.wide, self.high, whole, free, costs)
        cost = costs.reshape(shape) if len(costs) else lattice.flat_cost
        grid = Grid(free.reshape(shape), cost, self._diagonal)
        if lattice.one_way.size:
            self._write_one_way(grid, lattice, np.arange(rows * columns))
        return grid

    def _take_edits(self, grid: Grid) -> bool:
        """Return whether any node has opened or closed."""
        lattice, patches = self.footing.lattice, self.footing.changed_since(self._version)
        self._version = self.footing.version
        if not len(patches):
            return False
        # A node is free by its own squares, and its cost can depend on those just outside it.
        patches += (-self.wide, -self.high, 1, 1)
        patches.clip(0, (grid.width, grid.height) * 2, out=patches)
        numbers = nodes_in(patches, grid.width)
        free, old_costs = np.zeros(len(numbers), bool), grid.cost.ravel()[numbers]
        costs = old_costs.copy()
        nodes.read_nodes(lattice, self.wide, self.high, patches, free, costs)
        toggled = free != grid.walkable.ravel()[numbers]
        changed = np.flatnonzero(toggled | (costs != old_costs))
        if len(changed):
            keep = np.full(len(changed), KEEP)
            grid.edit_nodes(numbers[changed], free[changed].astype(np.int64), costs[changed], keep)
        if lattice.one_way.size or grid.one_way.size:
            self._write_one_way(grid, lattice, numbers)
        return bool(toggled.any())

    def _write_one_way(self, grid: Grid, lattice: Lattice, numbers: Ints) -> None:
        """A node is one-way if the square at its centre is."""
        directions = np.zeros(len(numbers), np.uint8)
        if lattice.one_way.size:
            centres = numbers + (self.high // 2 * grid.width + self.wide // 2)
            directions = lattice.one_way.take(centres, mode="clip")
        changed: Mask = directions != (grid.one_way.ravel()[numbers] if grid.one_way.size else 0)
        if changed.any():
            grid.set_one_way_codes(numbers[changed], directions[changed])

    def _take_links(self, grid: Grid) -> None:
        self._links_version, usable = self._links.version, self.footing.links()
        for link in self._twins.keys() - set(usable):
            self._drop(link)
        lattice = self.footing.lattice
        known: dict[Link, Any] = dict(
            zip(self._usable, self._places.reshape(-1, 4).tolist(), strict=True)
        )
        places = [
            known.get(link) or place_of_point(lattice, link.a) + place_of_point(lattice, link.b)
            for link in usable
        ]
        self._usable, self._places = usable, np.array(places, float).reshape(-1, 2)
        self._ends = np.full(self._places.shape, -2)
        self._move_links(grid)

    def _move_links(self, grid: Grid) -> None:
        """Join the nodes at which the body fits each link's ends, wherever those now are."""
        ends = nodes.covering_nodes(grid.walkable, self.wide, self.high, self._places)
        moved = np.flatnonzero((ends != self._ends).reshape(-1, 4).any(axis=1))
        self._ends = ends
        pitch = float(np.hypot(*np.reshape(self.footing.lattice.axes, (2, 2)).T).mean())
        for index in moved.tolist():
            link, (a, b) = self._usable[index], map(tuple, ends[2 * index : 2 * index + 2].tolist())
            if twin := self._twins.get(link):
                if (twin.a, twin.b) == (a, b):
                    continue
                self._drop(link)
            if a != b and min(a + b) >= 0:
                twin = self._twins[link] = grid.link(a, b, link.cost_in(pitch), link.both_ways)
                self._link_of[twin] = link

    def _drop(self, link: Link) -> None:
        twin = self._twins.pop(link)
        del self._link_of[twin]
        twin.remove()
