"""The agents of a crowd, and every change to them that comes from outside."""

import math
from typing import Any

from gamepath._jit import kernel
from gamepath.crowd.footprint import Footprint
from gamepath.crowd.parties import Order, Parties, Party
from gamepath.crowd.paths import PathStore
from gamepath.crowd.records import AGENT, IDLE, OWN_PATH, PLANNING, STAND, Records, Table
from gamepath.crowd.review import lose_way, wake
from gamepath.crowd.watch import Watch
from gamepath.level.bodies import Point
from gamepath.level.walking.clearance import Clearance
from gamepath.level.walking.ground import Ground


class Roster:
    """The records of all agents, with their bodies, parties and paths.

    Attributes:
        planned_for: The slot whose search is under way. None once its result is of no use.
        seconds: The sum of all updates' times.
    """

    def __init__(self, ground: Ground) -> None:
        self.ground = ground
        self.table = Table(AGENT)
        self.bodies = Watch("a body's position")
        self.parties = Parties()
        self.paths = PathStore()
        self._clearance_of: dict[int, Clearance] = {}
        self.party_of: dict[int, Party] = {}
        self.planned_for: int | None = None
        self.seconds = 0.0

    def enlist(self, body: Any, position: Point, footprint: Footprint, driven: bool) -> int:
        slot = self.table.take()
        record = self.table.rows[slot]
        record["alive"], record["driven"] = True, driven
        record["world_x"], record["world_y"] = position
        self.reshape(slot, footprint)
        self.halt(slot)
        if body is not None:
            self.bodies.add(slot, body, position)
        return slot

    def dismiss(self, slot: int) -> None:
        self.halt(slot)
        self.bodies.discard(slot)
        del self._clearance_of[slot]
        self.table.give_back(slot)

    def place(self, slot: int, position: Point) -> None:
        record = self.table.rows[slot]
        record["world_x"], record["world_y"] = position
        record["displaced"] = True
        self.bodies.write(self.table.rows, [slot])

    def reshape(self, slot: int, footprint: Footprint) -> None:
        """Give an agent another box. It keeps its order, and its way if that still fits."""
        record = self.table.rows[slot]
        footprint.write_to(record)
        record["half_x"], record["half_y"] = box = self.ground.box(footprint.size)
        record["radius"], record["displaced"] = max(footprint.size) / 2, True
        # Its grid, and that grid's regions, are made now and not in the frame of its first order.
        self._clearance_of[slot] = clearance = self.ground.clearance(box)
        clearance.grid.reachable((0, 0), (0, 0))
        party = self.party_of.get(slot)
        if party and party.clearance.shape != clearance.shape:
            kept = ["stop_at", "quarry", "announced"]
            values = record[kept].item()
            self.halt(slot)
            self.command(slot, party.order)
            self.table.rows[kept][slot] = values

    def command(self, slot: int, order: Order) -> None:
        """Give an agent an order. It keeps to its old way until it has a new one."""
        clearance = self._clearance_of[slot]
        clearance.refresh()
        self._leave_party(slot, order.kind)
        self.party_of[slot] = party = self.parties.join(slot, order, clearance)
        _take_order(self.table.rows, slot, order.kind, party.slot)

    def halt(self, slot: int) -> None:
        self._leave_party(slot, STAND)
        _take_order(self.table.rows, slot, STAND, 0)

    def read_bodies(self) -> None:
        """Take up where the game has put the bodies."""
        if moved := self.bodies.read(self.table.rows):
            self.table.rows["displaced"][moved] = True

    def _leave_party(self, slot: int, next_order: int) -> None:
        if party := self.party_of.pop(slot, None):
            self.parties.leave(slot, party)
            if slot == self.planned_for and next_order != party.order.kind:
                self.planned_for = None


@kernel
def _take_order(agents: Records, slot: int, order: int, party: int) -> None:
    agent = agents[slot]
    agent.order, agent.party = order, party
    agent.stop_at, agent.quarry, agent.tries = 0, -1, 0
    agent.announced = agent.cut_off = agent.hopeless = False
    agent.awaiting, agent.state = True, PLANNING
    agent.planned_x = math.nan
    wake(agent)
    if order == STAND:
        agent.guide, agent.state = OWN_PATH, IDLE
        agent.velocity_x = agent.velocity_y = 0
        lose_way(agent)
