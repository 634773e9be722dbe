"""Agents of one size with the same order and target, who can share their work."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from gamepath.crowd.footprint import Footprint
from gamepath.crowd.records import OWN_PATH, PARTY, Table
from gamepath.crowd.watch import Watch
from gamepath.level.bodies import Point
from gamepath.level.walking.clearance import Clearance


class Order(NamedTuple):
    """What an agent is told to do. `target` is None where `point` stays where it is."""

    kind: int
    point: Point
    target: Any = None
    footprint: Footprint = Footprint()


@dataclass(eq=False, slots=True)
class Party:
    slot: int
    key: Hashable
    order: Order
    clearance: Clearance
    members: set[int] = field(default_factory=set)


class Parties:
    """All parties that have members.

    Attributes:
        table: Their records.
        targets: The targets that can move.
        changed: The parties that have gained or lost members since this was last emptied.
        clearances: How many parties use each clearance.
    """

    def __init__(self) -> None:
        self.table = Table(PARTY)
        self.table.take()  # Slot 0 is that of agents with no order.
        self.targets = Watch("a target's position")
        self.changed: dict[Party, None] = {}
        self.clearances: dict[Clearance, int] = {}
        self._by_key: dict[Hashable, Party] = {}
        self._by_slot: dict[int, Party] = {}

    def __getitem__(self, slot: int) -> Party:
        return self._by_slot[slot]

    def after(self, target: Any, kinds: tuple[int, ...]) -> list[Party]:
        """The parties with one of these orders that have this target."""
        keys = product(kinds, [id(target)], {clearance.shape for clearance in self.clearances})
        return [self._by_key[key] for key in sorted(keys) if key in self._by_key]

    def join(self, member: int, order: Order, clearance: Clearance) -> Party:
        place = (order.point, order.footprint) if order.target is None else id(order.target)
        key = order.kind, place, clearance.shape
        party = self._by_key.get(key) or self._found(key, order, clearance)
        party.members.add(member)
        self.changed[party] = None
        return party

    def leave(self, member: int, party: Party) -> None:
        party.members.remove(member)
        self.changed[party] = None
        if not party.members:
            del self._by_key[party.key], self._by_slot[party.slot]
            self.targets.discard(party.slot)
            self.table.give_back(party.slot)
            self.clearances[party.clearance] -= 1
            if not self.clearances[party.clearance]:
                del self.clearances[party.clearance]

    def _found(self, key: Hashable, order: Order, clearance: Clearance) -> Party:
        party = Party(self.table.take(), key, order, clearance)
        record = self.table.rows[party.slot]
        (record["world_x"], record["world_y"]), record["guide"] = order.point, OWN_PATH
        order.footprint.write_to(record)
        if order.target is not None:
            self.targets.add(party.slot, order.target, order.point)
        self.clearances[clearance] = self.clearances.get(clearance, 0) + 1
        self._by_key[key] = self._by_slot[party.slot] = party
        return party
