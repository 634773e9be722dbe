"""What the viewer shows: one search, or all four, on a map that can be edited."""

import math
import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gamepath.arcade.viewer.scene import Scene
from gamepath.arcade.viewer.style import exact
from gamepath.graphs import Search
from gamepath.grid.checks import Cell
from gamepath.search.heuristics import (
    diagonal_distance,
    euclidean_distance,
    manhattan_distance,
    octile_distance,
)

ALGORITHMS = {"astar": "A*", "dijkstra": "Dijkstra", "bfs": "BFS", "dfs": "DFS"}
HEURISTICS: dict[str, Callable[[Cell, Cell], float] | None] = {
    "auto": None,
    "manhattan": manhattan_distance,
    "euclidean": euclidean_distance,
    "diagonal": diagonal_distance,
    "octile": octile_distance,
}
SLOWEST = 1 / 32
FASTEST = 16384

_FRAMES_TO_FLOOD = 2048
_VERDICTS = {"running": "Searching", "found": "Path found", "no_path": "No solution"}


class Report(NamedTuple):
    """How a search stands, in words."""

    algorithm: str
    verdict: str
    details: str


class Race:
    """Searches between two cells of a level, advanced together a frame at a time.

    After a change to the map or to a setting, call `restart`.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        algorithm: str = "astar",
        heuristic: str = "auto",
        compare: bool = False,
    ) -> None:
        self.algorithm = algorithm
        self.heuristic = heuristic
        self.compare = compare
        self.paused = False
        self.load(scene)

    def load(self, scene: Scene) -> None:
        """Go to another map, at a step a frame unless that would take minutes."""
        self.level, self.title, self.start, self.goal = scene
        floor = np.count_nonzero(self.level.grid.walkable)
        self.speed: float = 2 ** max(0, math.floor(math.log2(floor / _FRAMES_TO_FLOOD)))
        self.restart()

    def restart(self, *, rush: bool = False) -> None:
        """Start the searches afresh; with `rush`, they will run at top speed."""
        grid, heuristic = self.level.grid, HEURISTICS[self.heuristic]
        self.searches = {
            name: Search(self.start, self.goal, grid, name, heuristic)
            for name in (ALGORITHMS if self.compare else [self.algorithm])
        }
        # Unseen, it tells how much dearer than the cheapest each path is.
        self._referee = Search(self.start, self.goal, grid)
        self.rushing = rush
        self._steps_owed = 0.0

    @property
    def over(self) -> bool:
        """Whether every search has ended."""
        return all(search.status != "running" for search in self.searches.values())

    def reports(self) -> list[Report]:
        """One for each search."""
        return [self._report(search) for search in self.searches.values()]

    def _report(self, search: Search[Cell]) -> Report:
        details = f"{search.expansions:,} expansion{'s' * (search.expansions != 1)}"
        cost, cheapest = search.cost, self._referee.cost
        if cost is not None:
            remark = ""
            if cheapest is not None:
                is_cheapest = cost <= cheapest * (1 + 1e-9)
                remark = (
                    " (the cheapest)" if is_cheapest else f" (the cheapest is {exact(cheapest)})"
                )
            details = f"cost {exact(cost)}{remark}, {details}"
        return Report(ALGORITHMS[search.algorithm], _VERDICTS[search.status], details)

    def tick(self) -> None:
        """Do one frame's work."""
        if self.rushing:
            self.step(FASTEST)
        elif not self.paused:
            steps, self._steps_owed = divmod(self._steps_owed + self.speed, 1)
            self.step(int(steps))
        else:
            self.step(0)

    def step(self, count: int) -> None:
        """Advance every search by `count` expansions."""
        for search in self.searches.values():
            search.step(count)
        if self._found:
            self._referee.step(FASTEST)

    def run(self, steps: int | None = None) -> None:
        """Advance every search by `steps` expansions, or to its end."""
        self.step(sys.maxsize if steps is None else steps)
        if self._found:
            self._referee.run()

    @property
    def _found(self) -> bool:
        return any(search.status == "found" for search in self.searches.values())
