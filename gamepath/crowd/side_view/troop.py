"""The agents with gravity that share one graph, and the tables that their passes work on."""

import numpy as np

from gamepath.crowd.records import Records, Scene, Slots
from gamepath.crowd.side_view.records import RUNNER, SQUAD, Side, with_rows
from gamepath.crowd.side_view.spacing import make_room
from gamepath.crowd.world import World
from gamepath.level.side_view.goals import GOAL
from gamepath.level.side_view.graph import LedgeGraph


class Runners:
    """The rows of all agents with gravity, which an agent keeps when it changes its troop.

    Attributes:
        update: The number of the present update.
        last_dt: The seconds of the one before.
        troops: Every troop that has agents.
    """

    def __init__(self) -> None:
        self.rows: Records = np.zeros(0, RUNNER)
        self.update, self.last_dt = 0, 0.0
        self.troops: list[Troop] = []
        self._is_updating = self._is_spaced = False

    def uproot(self, slots: Slots | int) -> None:
        """Have some agents find their feet and their goals on another graph."""
        walkers = self.rows["walker"]
        walkers["version"][slots] = walkers["goal"]["version"][slots] = 0

    def begin_update(self) -> None:
        """Each troop calls this and the next two. The first call in an update counts."""
        if not self._is_updating:
            self._is_updating, self._is_spaced = True, False
            self.update += 1
            self.troops = [troop for troop in self.troops if len(troop.slots)]

    def make_room(self, agents: Records, dt: float) -> None:
        if not self._is_spaced:
            self._is_spaced = True
            slots = np.concatenate([troop.slots for troop in self.troops])
            make_room(
                agents, self.rows, slots, int(self.troops[0].graph.tables.body.tile_height), dt
            )

    def end_update(self, dt: float) -> None:
        self._is_updating, self.last_dt = False, dt


class Troop:
    """The agents that plan on one graph.

    Attributes:
        slots: Those of its agents.
        side: The tables of the side view, as of the last `grow`.
    """

    def __init__(self, world: World, runners: Runners, graph: LedgeGraph) -> None:
        self.world, self.runners, self.graph = world, runners, graph
        self.slots: Slots = np.empty(0, np.int64)
        self.side = Side(runners.rows, np.zeros(0, SQUAD), np.zeros(0, GOAL))
        self.scene = Scene(graph.ground.lattice, graph.ground.sight)
        self._version = graph.ground.version
        runners.troops.append(self)

    @property
    def update(self) -> int:
        return self.runners.update

    def refresh(self) -> None:
        """Take up the level's edits, and make room for each row of the crowd's tables."""
        ground = self.graph.ground
        if self._version != ground.version:
            self._version, self.scene = ground.version, Scene(ground.lattice, ground.sight)
        self.graph.refresh()
        self.grow()

    def grow(self) -> None:
        """Make room for each row of the crowd's tables."""
        (agents, parties, targets), (_, squads, goals) = self.world.tables, self.side
        rows = self.runners.rows = with_rows(self.runners.rows, len(agents))
        self.side = Side(rows, with_rows(squads, len(parties)), with_rows(goals, len(targets)))
