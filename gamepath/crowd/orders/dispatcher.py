"""Giving orders, and keeping their targets up to date as things die and lists change."""

import contextlib
from dataclasses import dataclass, field
from functools import cached_property, partial
from operator import is_
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from gamepath.crowd.bodies.adapter import CrowdMember, mortal
from gamepath.crowd.bodies.roster import Roster
from gamepath.crowd.codes import NO_ORDER, SHORT
from gamepath.crowd.member import Member
from gamepath.crowd.navigators import Navigators
from gamepath.crowd.orders.goals import give_order, go_to_stop, join_party
from gamepath.crowd.orders.itineraries import Itinerary
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.orders.seeking import Seeking, as_targets
from gamepath.crowd.planning.scheduler import Scheduler
from gamepath.crowd.world import World
from gamepath.level.bodies import Point


@dataclass(eq=False, slots=True)
class _LiveList:
    """A list of targets that the game may change, what it held when last read, and who seeks it."""

    things: Any
    held: list[Any]
    seekers: dict[int, Member] = field(default_factory=dict)


class Dispatcher:
    def __init__(
        self, world: World, roster: Roster, navigators: Navigators, scheduler: Scheduler
    ) -> None:
        self._world, self._roster = world, roster
        self._navigators, self._scheduler = navigators, scheduler
        self._lists: dict[_LiveList, None] = {}
        self._has_new_targets = False

    def __getstate__(self) -> dict[str, Any]:
        return {name: it for name, it in vars(self).items() if name not in ("_by_id", "_killed")}

    def command(self, member: Member, order: Seeking | Itinerary | None) -> None:
        """Replace a member's order. One whose targets are all dead is no order."""
        if isinstance(order, Seeking):
            order.targets = self.living(order.targets)
            order = order if order.targets else None
        kind = order.kind if order else NO_ORDER
        if member.order and member.order.kind != kind:
            self._scheduler.cancel(member.slot)
        self._leave_party(member)
        self._leave_list(member)
        member.order, agents = order, self._world.agents.rows
        if isinstance(order, Seeking):
            give_order(agents, member.slot, kind, order.stop_at, order.keep_off)
            self._join_party(member, order)
            self._join_list(member, order.given)
        else:
            give_order(agents, member.slot, kind, 0.0, 0.0)
            if order:
                self._send_to_stop(member, order)

    def living(self, targets: list[Any]) -> list[Any]:
        return [target for target in targets if not self._is_dead(target)]

    def is_watching(self, things: Any) -> bool:
        """Whether changes to this list are followed."""
        return id(things) in self._by_id

    def rejoin(self, member: Member) -> None:
        """Carry on with an order under another navigator, or with another box."""
        self._scheduler.cancel(member.slot)
        if isinstance(order := member.order, Seeking) and member.party:
            order.targets = list(member.party.targets.values())
            self._leave_party(member)
            self._join_party(member, order)

    def go_on(self, member: Member) -> bool:
        """Answer AT_STOP. Returns whether there is another stop to go to."""
        record, order = self._world.agents.rows[member.slot], member.order
        assert order and not isinstance(order, Seeking)
        if goes_on := order.move_on(failed=record["route"]["ending"] == SHORT):
            self._send_to_stop(member, order)
        else:
            record["order"]["given_up"] = True
        return goes_on

    def read_targets(self) -> None:
        """Take up what the game has done to the targets."""
        parties = self._world.parties
        watch = parties.watch
        for live in [*self._lists]:
            if len(live.things) != len(live.held) or not all(
                map(is_, live.things, live.held, strict=True)
            ):
                self._reread(live)
        if watch.things:
            for party in dict.fromkeys([self._bury(row) for row in watch.killed()]):
                self._retarget(party, list(party.targets.values()))
            watch.read(parties.targets.rows)
            watch.measure(parties.targets.rows)
            if self._has_new_targets or self._roster.has_changed:
                slots = list(map(self._roster.slot_of, watch.things.values()))
                parties.targets.rows["slot"][list(watch.things)] = slots
        self._has_new_targets = self._roster.has_changed = False

    def _send_to_stop(self, member: Member, order: Itinerary) -> None:
        stop = order.stop(partial(self._stroll, member))
        world = self._world
        go_to_stop(world.level.ground.lattice, world.agents.rows, member.slot, stop.point, stop[1:])

    def _stroll(self, member: Member, around: Point, radius: float) -> Point:
        dx, dy = member.footprint.offset
        centre = around[0] + dx, around[1] + dy
        x, y = self._navigators[member.navigator].stroll(member.slot, centre, radius)
        return x - dx, y - dy

    def _join_party(self, member: Member, order: Seeking) -> None:
        node = self._navigators[member.navigator].node_size
        member.party, is_new = self._world.parties.join(
            member.slot, order.kind, order.targets, member.navigator, node, member.footprint.offset
        )
        self._has_new_targets |= is_new
        join_party(self._world.agents.rows, member.slot, member.party.row)

    def _leave_party(self, member: Member) -> None:
        if member.party:
            self._world.parties.leave(member.slot, member.party)
            member.party = None

    def _join_list(self, member: Member, things: Any) -> None:
        if things is not None and not isinstance(things, tuple | np.ndarray):
            if id(things) not in self._by_id:
                self._by_id[id(things)] = live = _LiveList(things, list(things))
                self._lists[live] = None
            self._by_id[id(things)].seekers[member.slot] = member

    def _leave_list(self, member: Member) -> None:
        if isinstance(member.order, Seeking) and (live := self._by_id.get(id(member.order.given))):
            live.seekers.pop(member.slot, None)
            if not live.seekers:
                del self._lists[live], self._by_id[id(live.things)]

    def _reread(self, live: _LiveList) -> None:
        held = list(live.things)
        targets = as_targets(held, "target") if held else []
        live.held, by_party = held, dict[Party, list[Member]]()
        for member in live.seekers.values():
            assert member.party
            by_party.setdefault(member.party, []).append(member)
        for party, members in by_party.items():
            if len(members) == len(party.members):
                self._retarget(party, targets)
                continue
            for member in members:  # The rest of the party were given another list.
                assert isinstance(member.order, Seeking)
                member.order.targets = targets
                self.command(member, member.order)

    def _retarget(self, party: Party, targets: list[Any]) -> None:
        if targets := self.living(targets):
            self._world.parties.retarget(party, targets)
            self._has_new_targets = True
            return
        for member in map(self._roster.members.__getitem__, sorted(party.members)):
            assert isinstance(member.order, Seeking)
            member.emptied = member.order.given
            self.command(member, None)

    def _bury(self, row: int) -> Party:
        parties = self._world.parties
        with contextlib.suppress(TypeError):  # Not all things can be referred to weakly.
            self._killed[id(parties.watch.things[row])] = parties.watch.things[row]
        return parties.of_target(row)

    def _is_dead(self, target: Any) -> bool:
        """A sprite in no list is dead only if it has been seen in one."""
        if type(target) is tuple:
            return False
        sprite = mortal(target)
        is_known = isinstance(sprite, CrowdMember) or id(target) in self._killed
        return is_known and not sprite.sprite_lists

    @cached_property
    def _killed(self) -> WeakValueDictionary[int, Any]:
        return WeakValueDictionary()

    @cached_property
    def _by_id(self) -> dict[int, _LiveList]:
        return {id(live.things): live for live in self._lists}
