"""Parties: agents that get about in the same way and have the same targets, and so share work."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.bodies.footprint import Footprint
from gamepath.crowd.bodies.watch import TargetWatch
from gamepath.crowd.checks import as_position
from gamepath.crowd.codes import GO_TO
from gamepath.crowd.orders.seeking import identities
from gamepath.crowd.records import NOBODY, PARTY, TARGET, Record, Records, Table
from gamepath.level.bodies import Point
from gamepath.level.layout import Layout
from gamepath.level.walking.lattice import Box, Lattice, Pair, node_at, pixel_length, to_lattice


@dataclass(eq=False, slots=True)
class Party:
    """
    Attributes:
        navigator: The number of its members' navigator.
        offset: For go_to, that of their boxes, since it is their positions that end on the point.
        targets: Each thing or point, by its row in the table of targets.
    """

    row: int
    kind: int
    navigator: int
    offset: Point
    targets: dict[int, Any] = field(default_factory=dict)
    members: set[int] = field(default_factory=set)

    @property
    def key(self) -> Hashable:
        return self.kind, self.navigator, self.offset, identities(self.targets.values())


class Parties:
    """All parties that have members.

    Attributes:
        table: Their records.
        targets: Those of their targets.
        watch: The targets that can move.
        changed: The parties that have gained or lost members since this was last emptied.
    """

    def __init__(self, layout: Layout) -> None:
        self.table, self.targets = Table(PARTY), Table(TARGET)
        self.table.take(), self.targets.take()  # Row 0 is for agents that have none.
        self.targets.rows["slot"] = NOBODY
        self.watch = TargetWatch(layout)
        self.changed: dict[Party, None] = {}
        self._by_row: dict[int, Party] = {}

    def __getitem__(self, row: int) -> Party:
        return self._by_row[row]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_by_key"}

    def join(
        self, slot: int, kind: int, targets: list[Any], navigator: int, node: Point, offset: Point
    ) -> tuple[Party, bool]:
        """Return the party, and whether it is new. `node` is the size of its members' nodes."""
        offset = offset if kind == GO_TO else (0.0, 0.0)
        key = kind, navigator, offset, identities(targets)
        party = self._by_key.get(key)
        if is_new := party is None:
            party = Party(self.table.take(), kind, navigator, offset)
            self._by_key[key] = self._by_row[party.row] = party
            _size_nodes(self.table.rows, party.row, node[0] / 2, node[1] / 2)
            self._add_targets(party, targets)
        assert party is not None
        party.members.add(slot)
        self.changed[party] = None
        return party, is_new

    def leave(self, slot: int, party: Party) -> None:
        party.members.remove(slot)
        self.changed[party] = None
        if not party.members:
            self._drop_targets(party)
            del self._by_row[party.row]
            self.table.give_back(party.row)

    def retarget(self, party: Party, targets: list[Any]) -> None:
        self._drop_targets(party)
        self._add_targets(party, targets)
        self._by_key.setdefault(party.key, party)

    def of_target(self, row: int) -> Party:
        return self._by_row[int(self.targets.rows["party"][row])]

    def places_of(self, party: Party) -> dict[int, Pair]:
        """Where each target is on the lattice, by its row."""
        return {row: _place_of(self.targets.rows, row) for row in party.targets}

    def news_of(self, party: Party) -> tuple[int, bool]:
        """Its epoch, and whether some member waits for its flow field."""
        return _news_of(self.table.rows, party.row)

    def place_targets(self, lattice: Lattice) -> None:
        """Begin an update: put the targets on the lattice, where the watch last saw them."""
        _place_targets(lattice, self.table.rows, self.targets.rows)

    @cached_property
    def _by_key(self) -> dict[Hashable, Party]:
        return {party.key: party for party in self._by_row.values()}

    def _add_targets(self, party: Party, targets: list[Any]) -> None:
        party.targets = {self.targets.take(): target for target in targets}
        for row, target in reversed(party.targets.items()):
            point, box = target, Footprint(offset=party.offset)
            if type(target) is not tuple:
                point = as_position(target, "a target's position")
                box = self.watch.add_target(row, target, point, party.kind != GO_TO) or box
            _add_target(self.table.rows, self.targets.rows, party.row, row, point, *box)

    def _drop_targets(self, party: Party) -> None:
        if self._by_key.get(key := party.key) is party:
            del self._by_key[key]
        for row in party.targets:
            self.watch.discard(row)
            self.targets.give_back(row)
        self.table.rows["first_target"][party.row] = 0


@kernel
def _size_nodes(parties: Records, row: int, half_x: float, half_y: float) -> None:
    parties[row].half_x, parties[row].half_y = half_x, half_y


@kernel
def _add_target(
    parties: Records, targets: Records, party: int, row: int, point: Pair, size: Pair, offset: Pair
) -> None:
    target = targets[row]
    target.world_x, target.world_y = point
    target.offset_x, target.offset_y = offset
    target.half_width, target.half_height = size[0] / 2, size[1] / 2
    target.x, target.slot, target.party = math.nan, NOBODY, party
    target.next, parties[party].first_target = parties[party].first_target, row


@kernel
def _place_of(targets: Records, row: int) -> Pair:
    return targets[row].x, targets[row].y


@kernel
def _news_of(parties: Records, row: int) -> tuple[int, bool]:
    return parties[row].epoch, parties[row].has_waiting


@kernel
def _place_targets(lattice: Lattice, parties: Records, targets: Records) -> None:
    for target in targets:
        target.was_settled, target.settled = target.settled, 0
        if not target.party:
            continue
        x, y = to_lattice(
            lattice, target.world_x + target.offset_x, target.world_y + target.offset_y
        )
        target.moved, target.resized = 1e-3 * target.resized, False
        if x != target.x or y != target.y:
            is_new = math.isnan(target.x)
            target.moved = 1e9 if is_new else pixel_length(lattice, x - target.x, y - target.y)
            if is_new or not _is_same_spot(parties[target.party], (x, y), (target.x, target.y)):
                parties[target.party].epoch += 1
            target.x, target.y = x, y


@inline_kernel
def _is_same_spot(party: Record, a: Pair, b: Pair) -> bool:
    """Whether a path to one place serves for the other."""
    box = Box(party.half_x, party.half_y)
    return (
        abs(a[0] - b[0]) + abs(a[1] - b[1]) < 2
        and math.floor(a[0]) == math.floor(b[0])
        and math.floor(a[1]) == math.floor(b[1])
        and node_at(box, a[0], a[1]) == node_at(box, b[0], b[1])
    )
