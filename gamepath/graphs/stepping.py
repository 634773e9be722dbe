"""A search that can be run a step at a time, and looked into between steps."""

import functools
from collections.abc import Callable, Hashable
from math import inf
from typing import Any, Literal

from gamepath.errors import InvalidValueError
from gamepath.graphs.checks import DEFAULT_WEIGHT, check_hashable, check_options
from gamepath.graphs.graph_run import GraphRun
from gamepath.graphs.grid_run import GridRun
from gamepath.grid import Grid
from gamepath.grid.checks import as_count, check_choice
from gamepath.grid.queries.estimates import COMPILED_HEURISTICS
from gamepath.search.loop import ALGORITHMS, FOUND, NO_PATH, UNLIMITED

type Status = Literal["running", "found", "no_path", "gave_up"]


class Search[Node: Hashable]:
    """A search that you advance yourself, and can look into between steps.

    It finds the very path that the function named by `algorithm` does, and its arguments mean
    the same. If a `Grid` is edited while it runs, the next step starts it afresh.

    Args:
        algorithm: "astar", "dijkstra", "bfs" or "dfs". Only "astar" uses the heuristic.

    Attributes:
        status: "running", "found", "no_path", or "gave_up" after `max_expansions`.
        expansions: How many nodes have been expanded, the goal included.

    >>> search = Search("a", "c", {"a": {"b": 1, "c": 5}, "b": {"c": 1}})
    >>> search.step(), sorted(search.open), search.g("c")
    ('running', ['b', 'c'], 5.0)
    >>> search.run(), search.path, search.cost
    ('found', ['a', 'b', 'c'], 2.0)
    """

    def __init__(
        self,
        start: Node,
        goal: Node,
        graph: Any,
        algorithm: str = "astar",
        heuristic: Callable[[Node, Node], float] | None = None,
        *,
        max_expansions: int | None = None,
        weight: str = DEFAULT_WEIGHT,
    ) -> None:
        check_choice(algorithm, ALGORITHMS, "algorithm")
        self._cap = check_options(graph, heuristic, weight, max_expansions)
        self._graph, self._weight = graph, weight
        self._heuristic = heuristic if algorithm == "astar" else None
        self.algorithm = algorithm
        self.start: Node = self._as_node(start, "start")
        self.goal: Node = self._as_node(goal, "goal")
        self._begin()

    def _as_node(self, node: Any, name: str = "cell") -> Any:
        graph = self._graph
        if isinstance(graph, Grid):
            return graph.cell_of(graph.node_of(node, name))
        check_hashable(node)
        return node

    def _begin(self) -> None:
        start: Any = self.start
        graph, goal, algorithm = self._graph, self._as_node(self.goal), ALGORITHMS[self.algorithm]
        self.status: Status = "running"
        self.expansions = 0
        self._version = self._grid_version()
        self._broken = False
        self._sets: dict[bool, frozenset[Node]] = {}
        self._run: GraphRun | GridRun
        if isinstance(graph, Grid) and any(self._heuristic is h for h in COMPILED_HEURISTICS):
            heuristic = COMPILED_HEURISTICS[self._heuristic]  # type: ignore[index]
            self._run = GridRun(start, goal, graph, algorithm, heuristic)
        else:
            self._run = GraphRun(start, goal, graph, algorithm, self._heuristic, self._weight)
        if isinstance(graph, Grid) and not graph.walkable[start[::-1]]:
            self.status = "no_path"

    def _grid_version(self) -> int | None:
        return self._graph.version if isinstance(self._graph, Grid) else None

    def __repr__(self) -> str:
        return f"<Search by {self.algorithm}: {self.status}, {self.expansions} expanded>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Compiled memory cannot be copied, but a search always goes the same way: replay it.
        arguments = self.start, self.goal, self._graph, self.algorithm, self._heuristic
        again = functools.partial(type(self), max_expansions=self._cap, weight=self._weight)
        return again, arguments, self.expansions + (self.status == "no_path")

    def __setstate__(self, steps: int) -> None:
        self.step(steps)

    def step(self, n: int = 1) -> Status:
        """Expand `n` nodes, or fewer if the search ends first. Return the status."""
        budget = as_count(n, "n")
        if self.status == "running" and self._version != self._grid_version():
            self._begin()
        if self.status == "running":
            self._advance(min(budget, self._cap - self.expansions))
        return self.status

    def _advance(self, budget: int) -> None:
        if self._broken:
            raise InvalidValueError("this search cannot go on after an error; make a new one")
        # An error leaves a node half expanded, and carrying on could miss the path.
        self._broken, self._sets = True, {}
        outcome, expanded = self._run.advance(budget)
        self._broken = False
        self.expansions += expanded
        if outcome == FOUND:
            self.status = "found"
        elif outcome == NO_PATH:
            self.status = "no_path"
        elif self.expansions == self._cap:
            self.status = "gave_up" if self.open else "no_path"

    def run(self) -> Status:
        """Step until the search ends. Return the status."""
        return self.step(UNLIMITED)

    @property
    def open(self) -> frozenset[Node]:
        """The nodes that now wait to be expanded. To ask after one, `is_open` is quicker."""
        return self._nodes(is_open=True)

    @property
    def closed(self) -> frozenset[Node]:
        """The nodes that have been expanded, and not opened again since."""
        return self._nodes(is_open=False)

    def _nodes(self, *, is_open: bool) -> frozenset[Node]:
        if is_open not in self._sets:
            self._sets[is_open] = frozenset(self._run.nodes(is_open=is_open))  # type: ignore[arg-type]
        return self._sets[is_open]

    def is_open(self, node: Node) -> bool:
        """Whether the node is in `open`."""
        return self._run.is_open(self._as_node(node))

    def is_closed(self, node: Node) -> bool:
        """Whether the node is in `closed`."""
        return self.g(node) != inf and not self.is_open(node)

    @property
    def current(self) -> Node | None:
        """The node expanded last; None before the first step."""
        last: Any = self._run.last() if self.expansions else None
        return last  # type: ignore[no-any-return]

    def g(self, node: Node) -> float:
        """The cost from the start by the way found so far; inf for a node not yet reached."""
        return self._run.g(self._as_node(node))

    def h(self, node: Node) -> float:
        """The heuristic's guess at the cost to the goal; 0 unless the algorithm is A*."""
        return self._run.h(self._as_node(node)) if self.algorithm == "astar" else 0

    def f(self, node: Node) -> float:
        """G + H."""
        return self.g(node) + self.h(node)

    def parent(self, node: Node) -> Node | None:
        """The node that this one was reached from; None for the start and if not yet reached."""
        known = self._as_node(node)
        parent: Any = (
            None if known == self.start or self.g(node) == inf else self._run.parent(known)
        )
        return parent  # type: ignore[no-any-return]

    @property
    def path(self) -> list[Node] | None:
        """The nodes from start to goal, once the status is "found"; until then None."""
        return self._path if self.status == "found" else None

    @property
    def cost(self) -> float | None:
        """The cost of `path`; None while there is none."""
        return self._cost if self.status == "found" else None

    @functools.cached_property
    def _path(self) -> list[Node]:
        return self._run.path()

    @functools.cached_property
    def _cost(self) -> float:
        return self._run.cost()

    @property
    def grid_run(self) -> GridRun:
        """Internal: for the viewer, which reads many cells at once."""
        assert isinstance(self._run, GridRun)
        return self._run
