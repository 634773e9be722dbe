"""The one search loop: compiled for grids, and run as it stands for graphs of Python objects."""

from collections.abc import Iterable
from math import inf
from typing import Any, Protocol

from gamepath._compile import inline_kernel

BFS, DFS, DIJKSTRA, ASTAR = range(4)
ALGORITHMS = {"astar": ASTAR, "dijkstra": DIJKSTRA, "bfs": BFS, "dfs": DFS}

RUNNING, FOUND, NO_PATH, BAD_STEP = range(4)
UNLIMITED = 1 << 60
"""A budget of work that never runs out."""


class Space(Protocol):
    """What is searched."""

    @property
    def goal(self) -> Any:
        """What `estimate` is given beside the node."""

    def edges(self, node: Any, /) -> Iterable[Any]:
        """Each neighbour, with the cost of the step to it."""

    def estimate(self, node: Any, goal: Any, /) -> float:
        """A guess at the cost from here to the goal. Only A* asks."""

    def is_goal(self, node: Any, /) -> bool:
        """Whether the search ends here."""


class State(Protocol):
    """What a search has learnt so far."""

    def reach(self, node: Any, parent: Any, cost: float, key: float, /) -> None:
        """Record a way to the node, and open it with this key."""

    def take(self) -> tuple[Any, float]:
        """Close the open node of lowest key. Return it and its cost, negative if none is open."""

    def cost_to_beat(self, node: Any, default: float, /) -> float:
        """The cost of the known way to the node, or the default if there is none."""

    def is_closed(self, node: Any, /) -> bool:
        """Whether the node was taken and has not been opened again."""

    def reaches(self) -> int:
        """How many times `reach` was called."""


@inline_kernel
def advance(
    space: Space, state: State, algorithm: int, budget: int, price: Any = None, weight: Any = None
) -> tuple[int, int]:
    """Expand up to `budget` nodes. Return the status and how many were expanded, goal included.

    Open the start with `state.reach(start, start, 0, 0)` first; call again to carry on.
    BAD_STEP means that an edge of the node taken last has a negative or NaN cost.

    Two options spare Python graphs a wrapper round each edge, and compile to nothing. With a
    function `price(node, neighbor)`, an edge is a bare neighbour. With `weight`, an edge has a
    dict in place of its cost, and that is the cost's key.
    """
    by_cost, guided = algorithm >= DIJKSTRA, algorithm == ASTAR
    goal, estimate, cost_to_beat = space.goal, space.estimate, state.cost_to_beat
    is_goal = space.is_goal
    for expanded in range(budget):
        node, cost_here = state.take()
        if cost_here < 0.0:
            return NO_PATH, expanded
        if is_goal(node):
            return FOUND, expanded + 1
        for neighbor in space.edges(node):
            if price is not None:
                step = price(node, neighbor)
            else:
                neighbor, step = neighbor  # With no name left for the pair, a dict can reuse it.
                if weight is not None:
                    step = step.get(weight, 1.0)
            cost = cost_here + step
            if not cost >= cost_here:  # Python compares two floats faster than an int with 0.0.
                return BAD_STEP, expanded
            if by_cost:
                # This reopens closed nodes too, so an inconsistent heuristic stays optimal.
                if cost < cost_to_beat(neighbor, inf):
                    key = cost + estimate(neighbor, goal) if guided else cost
                    state.reach(neighbor, node, cost, key)
            elif step == inf:  # It bars the edge even for a search that heeds no cost.
                continue
            elif algorithm == BFS:
                if cost_to_beat(neighbor, -1.0) < 0:
                    state.reach(neighbor, node, cost, state.reaches())
            elif not state.is_closed(neighbor):
                # The latest way to an open node wins, which is what makes this depth-first.
                state.reach(neighbor, node, cost, -state.reaches())
    return RUNNING, budget
