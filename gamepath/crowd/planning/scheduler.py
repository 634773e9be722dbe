"""Sharing an update's planning time among all that ask for it."""

import math
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import Any

from gamepath.crowd.navigator import Job

type Planner = Callable[[int, bool], Iterator[None]]


class PathQueue:
    """Agents that wait for a plan of their own: first come, first served."""

    def __init__(self, plan: Planner, picks_goal: bool) -> None:
        self._plan, self._picks_goal = plan, picks_goal
        self._waiting: OrderedDict[int, None] = OrderedDict()
        self._served = -1
        self._slices: Iterator[None] | None = None

    def add(self, slot: int) -> None:
        self._waiting[slot] = None

    def cancel(self, slot: int) -> None:
        self._waiting.pop(slot, None)
        if slot == self._served:
            self._served, self._slices = -1, None

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts afresh on the plan that is under way."""
        slots = [self._served] * (self._slices is not None) + list(self._waiting)
        return vars(self) | {
            "_waiting": OrderedDict.fromkeys(slots),
            "_served": -1,
            "_slices": None,
        }

    def work(self) -> bool:
        if self._slices is None:
            if not self._waiting:
                return False
            self._served = self._waiting.popitem(last=False)[0]
            self._slices = self._plan(self._served, self._picks_goal)
        if next(self._slices, True):
            self._served, self._slices = -1, None
        return True


class Scheduler:
    """Gives jobs a slice each in turn, until the update's time is up.

    Agents that must first pick a goal, as those that flee do, queue apart. They ask again and
    again, and so would starve the rest.
    """

    def __init__(self, plan: Planner) -> None:
        self.routes, self.goals = PathQueue(plan, False), PathQueue(plan, True)
        self._seconds_left, self._turn = 0.0, 0

    def cancel(self, slot: int) -> None:
        self.routes.cancel(slot)
        self.goals.cancel(slot)

    def begin_update(self, budget_ms: float | None, jobs: Iterable[Job]) -> None:
        """Plan until the time is up or all is done. At least one slice is always done."""
        self._seconds_left = math.inf if budget_ms is None else budget_ms / 1000
        turns = deque(jobs)
        if budget_ms is None:  # Jobs may fill the queues, and the order must not vary.
            self._run(turns)
            self._run(deque([self.routes.work, self.goals.work]))
        else:
            self._turn += 1
            turns += self.routes.work, self.goals.work
            turns.rotate(self._turn)
            self._run(turns)
            self.use_spare_time()

    def use_spare_time(self) -> None:
        """Serve those that have asked since, if any of the budget is left."""
        if self._seconds_left > 0:
            self._run(deque([self.routes.work]))

    def _run(self, turns: deque[Job]) -> None:
        deadline = perf_counter() + self._seconds_left
        while turns:
            job = turns.popleft()
            if job():
                turns.append(job)
                self._seconds_left = deadline - perf_counter()
                if self._seconds_left <= 0:
                    return
