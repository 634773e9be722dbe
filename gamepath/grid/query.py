"""A search that runs a slice at a time."""

from math import inf

from gamepath.grid.checks import as_count
from gamepath.grid.engine import Engine
from gamepath.grid.finding import price_now
from gamepath.grid.path import Path
from gamepath.grid.queries.estimates import TIGHTEST
from gamepath.grid.queries.searcher import AUTO, REPEATABLE, RESUME, Searcher
from gamepath.search.loop import RUNNING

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
        "_algorithm",
        "_ends",
        "_engine",
        "_over",
        "_searcher",
        "_starts",
        "_version",
        "expansions",
        "path",
    )

    def __init__(self, engine: Engine, start: int, goal: int, repeatable: bool) -> None:
        self.path: Path | None = None
        self.expansions = self._starts = self._version = 0
        self._engine, self._ends, self._over = engine, (start, goal), False
        self._algorithm = REPEATABLE if repeatable else AUTO
        self._searcher: Searcher | None = None

    def advance(self, expansions: int) -> bool:
        """Expand up to this many nodes. Return whether the search is over."""
        budget = as_count(expansions, "expansions")
        with self._engine.lock:
            if not self._over:
                self._over = self._run(budget)
            return self._over

    def _run(self, budget: int) -> bool:
        engine, (start, goal) = self._engine, self._ends
        is_stale = self._version != engine.log.version
        if self._searcher is None or (is_stale and self._starts < _MAX_STARTS):
            self._starts, self._version, is_stale = self._starts + 1, engine.log.version, False
            self._release()
            if engine.is_directed and not engine.joins(start, goal):
                return True
            if self._algorithm == REPEATABLE:
                engine.builder.build_jumps()
        else:
            start = RESUME
        if self._algorithm == AUTO:
            budget = engine.builder.share_for_search(budget)
        searcher = self._searcher or engine.searcher
        status, expanded, path = searcher.run(start, goal, self._algorithm, TIGHTEST, budget)
        self.expansions += expanded
        if status == RUNNING:
            self._searcher = self._searcher or engine.lend_searcher()
        if self._algorithm == AUTO:
            engine.builder.earn_in_slices(expanded)
        if status == RUNNING:
            return False
        self._release()
        if is_stale:
            if path is None or (cost := price_now(engine, path)) == inf:
                return not engine.joins(*self._ends)
            path.cost = cost
        self.path = path
        return True

    def _release(self) -> None:
        if self._searcher is not None:
            self._engine.spare_searchers.append(self._searcher)
            self._searcher = None

    __del__ = _release
