"""What a crowd needs from each way of getting about."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol

from gamepath.crowd.avoidance.crowding import Crowding
from gamepath.crowd.member import Member
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.records import Slots
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.links import Link

type Job = Callable[[], bool]
"""Does a slice of planning. Returns False if there was nothing to do."""


class Navigator(Protocol):
    """Plans for and moves the agents that get about in one way. It reports through `world.events`.

    Attributes:
        slots: Those of its agents. The simulation keeps this up to date.
        node_size: Targets that stay within one node of this width and height need no new plans.
    """

    slots: Slots
    node_size: tuple[int, int]

    def forget(self, slot: int) -> None:
        """An agent has left, for another navigator or for good."""

    def regroup(self, parties: list[Party]) -> None:
        """These parties have gained or lost members."""

    def review(self) -> None:
        """Begin an update: take up edits and moved bodies, and report NEEDS_PLAN."""

    def jobs(self) -> Iterable[Job]:
        """Planning that is for no one agent."""

    def plan(self, slot: int, picks_goal: bool) -> Iterator[None]:
        """Answer NEEDS_PLAN, or NEEDS_GOAL, in slices."""

    def find_way_out(self, slot: int) -> None:
        """Answer NEEDS_WAY_OUT."""

    def propose(self, crowding: Crowding, dt: float, resumed: Slots | None = None) -> None:
        """Choose the step that each agent wants. `resumed` ones spend the rest of their step."""

    def move(self, crowding: Crowding, dt: float) -> None:
        """Take the steps, as avoidance has left them."""

    def conclude(self, dt: float, moved: Slots) -> tuple[int, int]:
        """End an update: set states, report each ARRIVAL, and write the slots that have moved.

        Returns how many those are, and how many agents are following a route.
        """

    def enter_link(self, slot: int) -> Link | None:
        """Answer AT_LINK. Returns the link, if it is still there."""

    def leave_link(self, slot: int) -> None:
        """Answer OVER_LINK."""

    def stroll(self, slot: int, around: Point, radius: float) -> Point:
        """A random point for the centre of an agent's box, which it can reach from `around`."""

    def segments(self, slots: Slots, most: int) -> Floats:
        """An (m, 2, 2) array of the lines that these agents' boxes will follow."""

    def explain(self, member: Member) -> str:
        """Why an agent has no path."""

    def snapshot(self) -> Any:
        """Plain data from which `restore` makes a new navigator carry on as this one would."""

    def restore(self, snapshot: Any) -> None: ...
