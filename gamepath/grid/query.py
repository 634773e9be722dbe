"""A search that runs a slice at a time."""

from typing import TYPE_CHECKING

from gamepath.grid.checks import as_count
from gamepath.grid.path import Path
from gamepath.grid.searcher import AUTO, RESUME, Searcher
from gamepath.grid.spaces import TIGHTEST
from gamepath.search.loop import FOUND, RUNNING

if TYPE_CHECKING:
    from gamepath.grid.grid import Grid


class Query:
    """The search of `Grid.find_path`, spread over frames. `Grid.start_query` makes one.

    Attributes:
        path: The result, once `advance` has returned True: a `Path`, or None if there is no way.
        expansions: How many nodes have been expanded so far.
    """

    __slots__ = ("_goal", "_grid", "_over", "_searcher", "_start", "_version", "expansions", "path")

    def __init__(self, grid: "Grid", start: int, goal: int) -> None:
        self.path: Path | None = None
        self.expansions = 0
        self._grid, self._start, self._goal = grid, start, goal
        self._searcher: Searcher | None = None
        self._version = -1
        self._over = False

    def advance(self, expansions: int) -> bool:
        """Expand up to this many nodes. Return whether the search is over."""
        budget, grid = as_count(expansions, "expansions"), self._grid
        with grid._lock:
            if self._over:
                return True
            engine = grid._engine
            searcher = self._searcher or engine.searcher
            start = RESUME if self._version == grid.version else self._start
            self._version = grid.version
            status, expanded, cells, cost = searcher.run(start, self._goal, AUTO, TIGHTEST, budget)
            self.expansions += expanded
            if status == RUNNING:
                self._searcher = self._searcher or engine.lend_searcher()
                return False
            self.path = Path(cells, cost) if status == FOUND else None
            self._over = True
            self._release()
            return True

    def _release(self) -> None:
        if self._searcher is not None:
            self._grid._engine.spare_searchers.append(self._searcher)
            self._searcher = None

    __del__ = _release
