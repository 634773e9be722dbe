"""A distance field that is found a slice at a time, and can be used again."""

import reprlib
from typing import Any

import numpy as np

from gamepath.errors import InvalidTypeError
from gamepath.grid.checks import as_count, as_nodes, read_only
from gamepath.grid.grid import Grid
from gamepath.grid.searcher import UNLIMITED
from gamepath.grid.wave import NO_HEADING, Wave


class Flood:
    """The reusable, sliced form of `Grid.distance_field`. Restart it after the grid is edited.

    Attributes:
        distance: A live [y, x] view of the cost to the nearest seed; inf where none is known.
        heading: A live [y, x] view of the row of `steps` that leads towards the seeds, or 255 at
            a seed or a cell never reached. A restart leaves old headings until it has better.
        steps: An (m, 2) array of dx and dy.
    """

    def __init__(self, grid: Grid) -> None:
        if not isinstance(grid, Grid):
            raise InvalidTypeError(
                f"a Flood needs a Grid, such as level.grid, not {reprlib.repr(grid)}"
            )
        self._grid = grid
        with grid._lock:
            tables = grid._engine.tables
        terrain = tables.terrain
        self._wave = Wave(tables, terrain.tiling.length)
        self._wave.advance(UNLIMITED)
        self._wave.heading[:] = NO_HEADING
        self.distance = read_only(self._wave.distance.reshape(grid.walkable.shape))
        self.heading = read_only(self._wave.heading.reshape(grid.walkable.shape))
        self.steps = read_only(-np.column_stack((terrain.tiling.dx, terrain.tiling.dy)))

    @property
    def settled(self) -> float:
        """Distances below this are final. It is 0 after a restart and inf at the end."""
        return self._wave.settled

    def restart(self, seeds: Any) -> None:
        """Begin again from these cells. Blocked ones are passed over."""
        self._wave.restart(as_nodes(seeds, self._grid.width, self._grid.height, "seeds"))

    def advance(self, work: int) -> bool:
        """Handle about this many cells. Return whether the flood has reached all that it can."""
        with self._grid._lock:
            return self._wave.advance(as_count(work, "work"))
