"""What a `Grid` makes on first use: its tables, the memory for searches, and the edit log."""

from collections import deque

import numpy as np

from gamepath._jit import Array
from gamepath.grid.edits import UNCHANGED, edit_cells
from gamepath.grid.regions import label_regions, new_regions
from gamepath.grid.searcher import Searcher
from gamepath.grid.tables import Tables, boxed
from gamepath.grid.terrain import Terrain, update_moves

_LOG_LENGTH = 4096


class Engine:
    """Works in nodes and trusts its arguments. Callers hold the grid's lock."""

    def __init__(self, terrain: Terrain) -> None:
        self.tables = Tables(terrain, new_regions(len(terrain.moves)))
        update_moves(terrain, 0, 0, terrain.facts.width, terrain.facts.height)
        label_regions(terrain, self.tables.regions)
        self.box = boxed(self.tables)
        self.searcher = Searcher(self.tables)
        self.spare_searchers: deque[Searcher] = deque(maxlen=2)
        self.log: deque[list[int]] = deque(maxlen=_LOG_LENGTH)

    def lend_searcher(self) -> Searcher:
        """Hand over the searcher, in the middle of its search, and use another from now on."""
        lent, spares = self.searcher, self.spare_searchers
        self.searcher = spares.pop() if spares else Searcher(self.tables)
        return lent

    def edit(self, nodes: Array, walkable: Array, cost: Array) -> int:
        """Change cells. Return how many were not like that already."""
        outcomes = np.empty(len(nodes), np.int64)
        edit_cells(self.box, nodes, walkable, cost, outcomes)
        changed = np.flatnonzero(outcomes != UNCHANGED)
        logged = changed[-_LOG_LENGTH:]
        y, x = np.divmod(nodes[logged], self.tables.terrain.facts.width)
        self.log.extend(np.column_stack((x, y, outcomes[logged])).tolist())
        return len(changed)
