"""A search that runs a slice at a time."""

from math import inf
from typing import TYPE_CHECKING

from gamepath.grid.checks import as_count
from gamepath.grid.path import Path, price
from gamepath.grid.searcher import AUTO, RESUME, Searcher
from gamepath.grid.spaces import TIGHTEST
from gamepath.search.loop import FOUND, RUNNING

if TYPE_CHECKING:
    from gamepath.grid.grid import Grid

_MAX_STARTS = 4


class Query:
    """The search of `Grid.find_path`, spread over frames. `Grid.start_query` makes one.

    An edit between two slices makes it start again, three times at most, so that a grid that
    changes on every frame cannot hold it up. After that its path is still walkable on the grid as
    it is at the end, but may miss a shortcut that opened meanwhile.

    Attributes:
        path: The result, once `advance` has returned True: a `Path`, or None if there is no way.
        expansions: How many nodes have been expanded so far.

    >>> from gamepath import Grid
    >>> query = Grid.from_text("S....G").start_query((0, 0), (5, 0))
    >>> while not query.advance(2):
    ...     pass
    >>> query.path.cost
    5.0
    """

    __slots__ = (
        "_ends",
        "_grid",
        "_over",
        "_searcher",
        "_starts",
        "_version",
        "expansions",
        "path",
    )

    def __init__(self, grid: "Grid", start: int, goal: int) -> None:
        self.path: Path | None = None
        self.expansions = self._starts = self._version = 0
        self._grid, self._ends, self._over = grid, (start, goal), False
        self._searcher: Searcher | None = None

    def advance(self, expansions: int) -> bool:
        """Expand up to this many nodes. Return whether the search is over."""
        budget = as_count(expansions, "expansions")
        with self._grid._lock:
            if not self._over:
                self._over = self._run(budget)
            return self._over

    def _run(self, budget: int) -> bool:
        engine, (start, goal) = self._grid._engine, self._ends
        is_stale = self._version != engine.log.version
        if self._searcher is None or (is_stale and self._starts < _MAX_STARTS):
            self._starts, self._version, is_stale = self._starts + 1, engine.log.version, False
        else:
            start = RESUME
        searcher, budget = (
            self._searcher or engine.searcher,
            engine.builder.share_for_search(budget),
        )
        status, expanded, cells, cost = searcher.run(start, goal, AUTO, TIGHTEST, budget)
        self.expansions += expanded
        if status == RUNNING:
            self._searcher = self._searcher or engine.lend_searcher()
        engine.builder.earn_in_slices(expanded)
        engine.take_new_tables()
        if status == RUNNING:
            return False
        self._release()
        if is_stale:
            cost = price(engine.box, cells) if status == FOUND else inf
            if cost == inf:
                return not engine.joins(*self._ends)
        if status == FOUND:
            self.path = Path(cells, cost)
        return True

    def _release(self) -> None:
        if self._searcher is not None:
            self._grid._engine.spare_searchers.append(self._searcher)
            self._searcher = None

    __del__ = _release
