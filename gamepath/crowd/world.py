"""All that the parts of a crowd share."""

import numpy as np

from gamepath.crowd.events import Events
from gamepath.crowd.orders.parties import Parties
from gamepath.crowd.planning.path_store import PathStore
from gamepath.crowd.records import AGENT, Table, Tables
from gamepath.crowd.stats import Stats
from gamepath.level import Level


class World:
    """The level, the tables and the clock.

    Attributes:
        seconds: The sum of all updates' times.
        shares: Whether large parties get a flow field.
        is_repeatable: Whether plans must depend on the map alone, as they do with no budget.
    """

    def __init__(self, level: Level, shares: bool, seed: int) -> None:
        self.level, self.shares, self.is_repeatable = level, shares, False
        self.agents, self.parties, self.paths = Table(AGENT), Parties(level.layout), PathStore()
        self.events = Events.for_agents(64)
        self.stats, self.random = Stats(), np.random.default_rng(seed)
        self.seconds = 0.0

    @property
    def tables(self) -> Tables:
        return Tables(self.agents.rows, self.parties.table.rows, self.parties.targets.rows)

    def take_slot(self) -> int:
        slot = self.agents.take()
        if slot == len(self.events.rows):
            self.events = Events.for_agents(2 * slot)
        return slot
