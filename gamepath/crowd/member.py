"""What a crowd keeps of an agent beside its record: the game's own objects, and its order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gamepath.crowd.bodies.footprint import Footprint
from gamepath.crowd.orders.itineraries import Itinerary, Patrol
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.orders.seeking import Seeking
from gamepath.crowd.records import NOBODY, Record
from gamepath.level.links import Link
from gamepath.level.movers import Mover
from gamepath.level.side_view.physique import Physique


@dataclass(eq=False, slots=True)
class Member:
    """The inside of an `Agent`.

    Attributes:
        body: The game's thing, or None for a bare point.
        physique: With gravity, the powers that it plans by.
        agent: The `Agent`, which is what callbacks are given.
        navigator: The number of the navigator that moves it.
        patrol: Its latest patrol, which it can resume after other orders.
        emptied: The list of targets whose last has gone. Being sent after it again is no error.
        last_record: Its record as it was when it left the crowd.
    """

    body: Any
    footprint: Footprint
    mover: Mover
    is_driven: bool
    on_link: Callable[[Any, Link], object] | None
    physique: Physique | None = None
    agent: Any = None
    slot: int = NOBODY
    navigator: int = NOBODY
    order: Seeking | Itinerary | None = None
    party: Party | None = None
    on_reach: Callable[[Any], object] | None = None
    patrol: Patrol | None = None
    link: Link | None = None
    emptied: Any = None
    was_killed: bool = False
    last_record: Record = None
