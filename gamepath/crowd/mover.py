"""Moving all agents through one frame."""

import math
from collections.abc import Iterable

import numpy as np

from gamepath.crowd.arrival import conclude
from gamepath.crowd.avoidance import Scratch, step_together
from gamepath.crowd.following import Guide, follow
from gamepath.crowd.neighbours import Buckets
from gamepath.crowd.records import OWN_PATH
from gamepath.crowd.roster import Roster
from gamepath.crowd.shared_route import SharedRoute
from gamepath.grid.checks import read_only

# Agents dodge each other at least this often, in seconds, however slow the frames.
_LONGEST_STEP = 0.035
# More would make a slow frame slower still.
_MOST_STEPS = 4

_NO_HEADINGS = read_only(np.zeros((1, 1), np.uint8))


class Mover:
    """Works out where all agents would go, then moves them all, so their order has no bearing."""

    def __init__(self, roster: Roster, routes: dict[int, SharedRoute]) -> None:
        self._roster, self._routes = roster, routes
        self._buckets, self._scratch = Buckets.for_agents(0), Scratch.new()
        self._beat = 0

    def guides(self) -> Iterable[Guide]:
        nodes = self._roster.paths.nodes
        own_paths = Guide(OWN_PATH, nodes, _NO_HEADINGS, nodes)
        return [own_paths, *(route.guide for route in self._routes.values())]

    def run(self, dt: float) -> tuple[list[int], int]:
        """Returns the slots of those that have just arrived, and how many followed a path."""
        roster, lattice = self._roster, self._roster.ground.lattice
        agents, parties = roster.table.rows, roster.parties.table.rows
        if len(agents) > len(self._buckets.sorted):
            self._buckets = Buckets.for_agents(len(agents))
        roster.seconds += dt
        steps = min(math.ceil(dt / _LONGEST_STEP), _MOST_STEPS)
        for _ in range(steps):
            for guide in self.guides():
                follow(lattice, agents, parties, guide, dt / steps)
            self._beat += 1
            step_together(
                lattice, agents, parties, self._buckets, self._scratch, dt / steps, self._beat
            )
        moved, reached = np.empty((2, len(agents)), np.int64)
        moves, reaches, followers = conclude(lattice, agents, parties, dt, moved, reached)
        roster.bodies.write(agents, moved[:moves])
        return reached[:reaches].tolist(), followers
