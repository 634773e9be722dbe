"""Orders that go from stop to stop: patrol, follow and wander."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from gamepath.crowd.checks import as_position
from gamepath.crowd.codes import FOLLOW, PATROL, WANDER
from gamepath.level.bodies import Point

type Stroll = Callable[[Point, float], Point]
"""Gives a random point that the agent can reach, within a radius of another."""

_WANDERING_TRIES = 4


class Stop(NamedTuple):
    """Where to go, how near is near enough, how long to stay, and whether another stop follows."""

    point: Point
    within: float = 0.0
    wait: float = 0.0
    has_next: bool = True


class Patrol:
    """Points to visit in a loop."""

    kind = PATROL

    def __init__(self, points: list[Point], wait: float) -> None:
        self.points, self.wait = points, wait
        # A closed outline names its first point twice.
        following = points[1:] + points[:1]
        self._stops = [a for a, b in zip(points, following, strict=True) if a != b] or points[:1]
        self._index = self._failures = 0

    def stop(self, stroll: Stroll) -> Stop:
        return Stop(self._stops[self._index], 0.0, self.wait, len(self._stops) > 1)

    def move_on(self, failed: bool) -> bool:
        """Go on to the next stop. False if the whole round has failed, so that it should stay."""
        self._failures = (self._failures + 1) % (len(self._stops) + 1) if failed else 0
        if self._failures < len(self._stops):
            self._index = (self._index + 1) % len(self._stops)
        return self._failures < len(self._stops)

    def ahead(self) -> list[Point]:
        return self._stops[self._index :] + self._stops[: self._index]


@dataclass(eq=False)
class Follow:
    """Points to pass once, within so many pixels, and to end on the last."""

    points: list[Point]
    within: float
    index: int = 0
    kind = FOLLOW

    def stop(self, stroll: Stroll) -> Stop:
        has_next = self.index + 1 < len(self.points)
        return Stop(self.points[self.index], self.within * has_next, 0.0, has_next)

    def move_on(self, failed: bool) -> bool:
        self.index += 1
        return True

    def ahead(self) -> list[Point]:
        return self.points[self.index :]


@dataclass(eq=False)
class Wander:
    """Random places near a point or a thing. `given` is None if that was where the agent stood."""

    given: Any
    around: Any
    radius: float
    wait: float
    point: Point | None = None
    failures: int = 0
    kind = WANDER

    def stop(self, stroll: Stroll) -> Stop:
        if self.point is None:
            self.point = stroll(as_position(self.around, "around"), self.radius)
        return Stop(self.point, 0.0, self.wait)

    def move_on(self, failed: bool) -> bool:
        self.failures = (self.failures + 1) % (_WANDERING_TRIES + 1) if failed else 0
        if self.failures < _WANDERING_TRIES:
            self.point = None
        return self.failures < _WANDERING_TRIES

    def ahead(self) -> list[Point]:
        return [self.point] if self.point else []


type Itinerary = Patrol | Follow | Wander
