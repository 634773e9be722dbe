"""Which navigator moves which agents."""

from collections.abc import Hashable
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from gamepath.crowd.avoidance.solids import StandingSolids
from gamepath.crowd.member import Member
from gamepath.crowd.navigator import Navigator
from gamepath.crowd.records import NOBODY
from gamepath.crowd.side_view.view import SideView
from gamepath.crowd.walkers import Walkers
from gamepath.crowd.world import World
from gamepath.errors import LimitError
from gamepath.level.movers import WALKER, Mover

MAX_KINDS = 64


class Navigators:
    """One navigator for each way of getting about that is in use, by number."""

    def __init__(self, world: World, solids: StandingSolids) -> None:
        self._world, self._solids = world, solids
        self._members: dict[int, dict[int, Member]] = {}
        self._changed: set[int] = set()
        self._snapshots: dict[int, Any] = {}
        # The last sort of member and its navigator, as games add many of one sort in a row.
        self._latest: tuple[Any, int] = None, NOBODY

    def __getitem__(self, number: int) -> Navigator:
        return self._live[0][number]

    def __getstate__(self) -> dict[str, Any]:
        """Navigators hold compiled tables, so a copy makes its own when it first needs them."""
        state = vars(self) | {"_snapshots": {n: each.snapshot() for n, each in self.all().items()}}
        del state["_live"]
        state.pop("side_view", None)
        return state

    def all(self) -> dict[int, Navigator]:
        """Those that have agents, with their `slots` up to date."""
        navigators, numbers = self._live
        for number in self._changed:
            if slots := sorted(self._members[number]):
                navigators[number].slots = np.array(slots, np.int64)
            else:
                del navigators[number], self._members[number]
                del numbers[next(key for key, found in numbers.items() if found == number)]
                self._latest = None, NOBODY
        self._changed.clear()
        return navigators

    def check_room_for(self, mover: Mover) -> None:
        """Raise if this would be one kind of mover too many. Each takes tables of its own."""
        if mover is not WALKER and len(self._members) >= MAX_KINDS:
            kinds = {next(iter(them.values())).mover.key for them in self._members.values() if them}
            if len(kinds | {mover.key}) > MAX_KINDS:
                raise LimitError(
                    f"a crowd holds at most {MAX_KINDS} kinds of agent; give many the same "
                    "crosses, floor, costs and avoid"
                )

    def assign(self, member: Member) -> bool:
        """Give a member the navigator that suits it. Return whether that is another than it had."""
        if member.physique:
            self.side_view.prepare(member)
        sort = member.mover, member.footprint.size, member.physique, self._solids.are_present
        if sort != self._latest[0]:
            self._latest = sort, self._number_for(member)
        number = self._latest[1]
        if number == member.navigator:
            return False
        self.release(member)
        self._members[number][member.slot], member.navigator = member, number
        self._changed.add(number)
        return True

    def release(self, member: Member) -> None:
        if member.navigator in self._members:
            del self._members[member.navigator][member.slot]
            self[member.navigator].forget(member.slot)
            self._changed.add(member.navigator)

    def _number_for(self, member: Member) -> int:
        navigators, numbers = self._live
        number = numbers.get(key := self._key_of(member))
        if number is None:
            number = next(free for free in count() if free not in navigators)
            navigators[number], self._members[number] = self._new_navigator(member, key), {}
            numbers[key] = number
        return number

    def _key_of(self, member: Member) -> Any:
        if member.physique:
            return member.mover.key, member.physique
        ground = self._world.level.ground
        return ground.surface(self._solids.wary(member.mover), ground.box(member.footprint.size))

    def _new_navigator(self, member: Member, key: Any) -> Navigator:
        return (
            self.side_view.navigator_for(member) if member.physique else Walkers(self._world, key)
        )

    @cached_property
    def side_view(self) -> SideView:
        """What the navigators of agents with gravity share."""
        return SideView(self._world)

    @cached_property
    def _live(self) -> tuple[dict[int, Navigator], dict[Hashable, int]]:
        navigators, numbers = {}, {}
        for number, members in self._members.items():
            member = next(iter(members.values()))
            navigators[number] = self._new_navigator(member, key := self._key_of(member))
            navigators[number].slots, numbers[key] = np.array(sorted(members), np.int64), number
            navigators[number].restore(self._snapshots.pop(number))
        return navigators, numbers
