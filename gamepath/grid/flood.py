"""A distance field that is found a slice at a time, and can be used again."""

import functools
import reprlib
from typing import Any

import numpy as np

from gamepath._compile import Array
from gamepath.errors import InvalidTypeError
from gamepath.grid.checks import Cell, as_count, as_nodes, read_only
from gamepath.grid.fields.bucket_queue import VIA_LINK
from gamepath.grid.fields.dijkstra import BucketDijkstra
from gamepath.grid.grid import Grid
from gamepath.grid.topology.links import GridLink
from gamepath.grid.topology.terrain import BACKWARD, FORWARD
from gamepath.search.loop import UNLIMITED

# A run that reached fewer cells than this is cleared away cell by cell.
_SMALL_RUN = 4096


class Flood:
    """The reusable, sliced form of `Grid.distance_field`. Restart it after the grid is edited.

    Making one takes no time for the grid's size. Its arrays are cleared during the first calls of
    `advance`, or at once if `distance` or `heading` is read before that.

    Args:
        outward: Measure the walk out from the seeds, and not the walk in to them. The two differ
            with one-way cells or links, and with `cost_on="enter"`.

    Attributes:
        steps: An (m, 2) array of dx and dy.
    """

    def __init__(self, grid: Grid, outward: bool = False) -> None:
        if not isinstance(grid, Grid):
            raise InvalidTypeError(
                f"a Flood needs a Grid, such as level.grid, not {reprlib.repr(grid)}"
            )
        self._grid, self._engine = grid, grid.engine
        engine, direction = grid.engine, FORWARD if outward else BACKWARD
        with engine.lock:
            engine.refresh()
            self._dijkstra = BucketDijkstra(engine.tables, engine.link_table, direction, _SMALL_RUN)
        self._dijkstra.settled = np.inf
        self._links_taken: dict[int, GridLink] = {}
        tiling = engine.tables.terrain.tiling
        self.steps = read_only(-np.column_stack((tiling["dx"], tiling["dy"])))

    @functools.cached_property
    def distance(self) -> Array:
        """A live [y, x] view of the cost to the nearest seed; inf where none is known."""
        return self._view(self._dijkstra.distance)

    @functools.cached_property
    def heading(self) -> Array:
        """A live [y, x] view of the row of `steps` that leads towards the seeds.

        It is 254 where the next step is a link, and 255 at a seed or a cell never reached. A
        restart leaves old headings until it has better.
        """
        return self._view(self._dijkstra.heading)

    @property
    def links_taken(self) -> dict[Cell, GridLink]:
        """The link to take from each cell whose heading is 254."""
        self._links_taken |= self._dijkstra.links_taken()
        heading = self._dijkstra.heading.item
        self._links_taken = {
            n: link for n, link in self._links_taken.items() if heading(n) == VIA_LINK
        }
        return {self._grid.cell_of(node): link for node, link in self._links_taken.items()}

    @property
    def settled(self) -> float:
        """Distances below this are final. It is 0 after a restart and inf at the end."""
        return self._dijkstra.settled

    def restart(self, seeds: Any) -> None:
        """Begin again from these cells. Blocked ones are passed over."""
        engine = self._engine
        nodes = as_nodes(seeds, engine.width, engine.height, "seeds")
        with engine.lock:
            engine.refresh()
            if self._dijkstra.tables is not engine.tables:
                self._links_taken |= self._dijkstra.links_taken()
                self._dijkstra.use(engine.tables, engine.link_table)
            self._dijkstra.restart(nodes)

    def advance(self, work: int) -> bool:
        """Handle about this many cells. Return whether the flood has reached all that it can."""
        with self._engine.lock:
            return self._dijkstra.advance(as_count(work, "work"))

    def snapshot(self) -> dict[str, Any]:
        """Internal: the flood as plain data. Links are named by their places in `grid.links`."""
        numbers = {link: number for number, link in enumerate(self._grid.links)}
        taken = {
            cell: numbers.get(link, (link.a, link.b, link.cost, link.both_ways))
            for cell, link in self.links_taken.items()
        }
        has_jumps = bool(self._dijkstra.tables.jumps.status["is_filled"])
        return {"run": self._dijkstra.snapshot(), "links_taken": taken, "has_jumps": has_jumps}

    def restore(self, state: dict[str, Any]) -> None:
        """Internal: carry on from a `snapshot` of a flood on an equal grid."""
        with self._engine.lock:
            if state["has_jumps"]:  # They decide which of two equally good headings a cell gets.
                self._engine.builder.build_jumps()
            self.restart([])
            self._dijkstra.restore(state["run"])
        links = self._grid.links
        self._links_taken = {
            self._grid.node_of(cell): links[link]
            if isinstance(link, int)
            else GridLink(None, *link)
            for cell, link in state["links_taken"].items()
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._grid, self._dijkstra.direction == FORWARD), self.snapshot()

    __setstate__ = restore

    def _view(self, array: Array) -> Array:
        self._dijkstra.blank(UNLIMITED)
        return read_only(array.reshape(self._grid.walkable.shape))
