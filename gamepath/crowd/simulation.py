"""One update of a crowd, from reading the game's things to calling it back."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from gamepath.crowd.avoidance.crowding import Crowding
from gamepath.crowd.avoidance.solids import StandingSolids
from gamepath.crowd.bodies.roster import Roster
from gamepath.crowd.events import ARRIVAL, AT_LINK, AT_STOP, NEEDS_GOAL, NEEDS_PLAN, NEEDS_WAY_OUT
from gamepath.crowd.member import Member
from gamepath.crowd.navigator import Job, Navigator
from gamepath.crowd.navigators import Navigators
from gamepath.crowd.orders.dispatcher import Dispatcher
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.planning.scheduler import Scheduler
from gamepath.crowd.world import World
from gamepath.errors import InvalidValueError
from gamepath.level.bodies import Point
from gamepath.level.links import Link

# Agents dodge each other at least this often, in seconds, however slow the frames.
_LONGEST_STEP = 0.035
# More would make a slow frame slower still.
_MOST_STEPS = 4
_MOST_LEGS_IN_A_STEP = 16
_STORED_FORMAT = 1


class Simulation:
    """The parts of a crowd, and the order in which they work."""

    def __init__(self, world: World) -> None:
        self.world, self.roster = world, Roster(world)
        self._solids, self._crowding = StandingSolids(world), Crowding()
        self.navigators = Navigators(world, self._solids)
        self._scheduler = Scheduler(self.plan)
        self.dispatcher = Dispatcher(world, self.roster, self.navigators, self._scheduler)
        # The callbacks that are due: a link that a member has taken, or an order that is done.
        self._news: deque[tuple[Member, Any]] = deque()

    def __getstate__(self) -> tuple[int, dict[str, Any]]:
        return _STORED_FORMAT, vars(self)

    def __setstate__(self, state: tuple[int, dict[str, Any]]) -> None:
        if state[0] != _STORED_FORMAT:
            raise InvalidValueError("this crowd was saved by a newer gamepath; upgrade to open it")
        vars(self).update(state[1])
        self.navigators.all()  # Now, before the game can edit the level under them.

    def add(
        self, member: Member, position: Point, motion: Point, speed: float, solid: bool
    ) -> None:
        self.roster.enlist(member, position, motion, speed, solid)
        if solid:
            self.expect_solids()
        self.navigators.assign(member)

    def remove(self, member: Member) -> None:
        self.dispatcher.command(member, None)
        self._scheduler.cancel(member.slot)
        self.navigators.release(member)
        self.roster.dismiss(member)
        member.agent = None  # With no cycle, the two are freed as soon as the game lets go.

    def refit(self, member: Member) -> None:
        """Take up a change of a member's box or kind. It keeps its order."""
        self.roster.reshape(member)
        if self.navigators.assign(member):
            self.roster.uproot(member)
            self.dispatcher.rejoin(member)

    def refit_speed(self, member: Member) -> None:
        """Take up the new speed of a member with gravity, whose jumps depend on it."""
        if self.navigators.assign(member):
            self.dispatcher.rejoin(member)

    def expect_solids(self) -> None:
        self._solids.hurry()
        if not self._solids.are_present:
            self._solids.are_present = True
            for member in self.roster.members.values():
                self.refit(member)

    def update(self, dt: float, budget_ms: float | None) -> None:
        world, stats = self.world, self.world.stats
        plans = stats.searches + stats.repairs
        navigators = self._take_up_changes()
        jobs = [partial(self._work, job) for navigator in navigators for job in navigator.jobs()]
        self._scheduler.begin_update(budget_ms, jobs)
        world.seconds += dt
        steps = min(math.ceil(dt / _LONGEST_STEP), _MOST_STEPS)
        for _ in range(steps if navigators else 0):
            self._step(navigators, dt / steps)
        followers, count, moved = 0, 0, np.empty(len(world.agents.rows), np.int64)
        for navigator in navigators:
            moves, following = navigator.conclude(dt, moved[count:])
            count, followers = count + moves, followers + following
        self.roster.write(moved[:count])
        self._answer_events()
        stats.cache_hits += max(followers - (stats.searches + stats.repairs - plans), 0)
        self._call_back()

    def plan(self, slot: int, picks_goal: bool) -> Iterator[None]:
        return self.navigators[self.roster.members[slot].navigator].plan(slot, picks_goal)

    def _take_up_changes(self) -> list[Navigator]:
        parties = self.world.parties
        self.roster.read()
        for member in self.roster.killed():
            member.was_killed = True
            self.remove(member)
        self.dispatcher.read_targets()
        self._solids.review()
        parties.place_targets(self.world.level.ground.lattice)
        navigators, regrouped = self.navigators.all(), dict[int, list[Party]]()
        for party in parties.changed:
            regrouped.setdefault(party.navigator, []).append(party)
        parties.changed.clear()
        for number, navigator in navigators.items():
            navigator.regroup(regrouped.get(number, []))
            navigator.review()
        self._answer_events()
        return list(navigators.values())

    def _work(self, job: Job) -> bool:
        has_worked = job()
        self._answer_events()
        return has_worked

    def _step(self, navigators: list[Navigator], dt: float) -> None:
        crowding, world, lattice = self._crowding, self.world, self.world.level.ground.lattice
        crowding.refresh(lattice, world.agents.rows, dt)
        for navigator in navigators:
            navigator.propose(crowding, dt)
            # Those that come to a stop or a link carry on at once, so that they lose no time.
            for _ in range(_MOST_LEGS_IN_A_STEP):
                if not (resumed := self._answer_events()):
                    break
                self._scheduler.use_spare_time()
                navigator.propose(crowding, dt, np.array(resumed, np.int64))
            self._answer_events()
        crowding.bend_steps(lattice, world.agents.rows, dt)
        for navigator in navigators:
            navigator.move(crowding, dt)

    def _answer_events(self) -> list[int]:
        """Returns the slots of those that can go on with their step."""
        resumed = []
        for event, slot in self.world.events.take():
            if event == NEEDS_PLAN:
                self._scheduler.routes.add(slot)
            elif event == NEEDS_GOAL:
                self._scheduler.goals.add(slot)
            elif self._answer(event, self.roster.members[slot]):
                resumed.append(slot)
        return resumed

    def _answer(self, event: int, member: Member) -> bool:
        slot, navigator = member.slot, self.navigators[member.navigator]
        if event == ARRIVAL:
            if member.on_reach and not self.world.agents.rows[slot]["order"]["has_next_stop"]:
                self._news.append((member, member.order))
            return False
        if event == NEEDS_WAY_OUT:
            navigator.find_way_out(slot)
            return False
        if event == AT_STOP:
            if goes_on := self.dispatcher.go_on(member):
                self._scheduler.routes.add(slot)
            return goes_on
        if event == AT_LINK:
            member.link = navigator.enter_link(slot)
            if member.link and member.on_link:
                self._news.append((member, member.link))
            return member.link is not None
        navigator.leave_link(slot)
        return True

    def _call_back(self) -> None:
        while self._news:
            member, news = self._news.popleft()
            if isinstance(news, Link):
                if member.on_link and member.last_record is None:
                    member.on_link(member.agent, news)
            elif member.order is news and member.on_reach:
                member.on_reach(member.agent)
