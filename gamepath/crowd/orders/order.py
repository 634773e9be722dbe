"""An order as the game can read it back."""

from dataclasses import dataclass
from typing import Any

from gamepath.level.bodies import Point


@dataclass(frozen=True)
class Order:
    """What an agent has been told to do.

    Attributes:
        kind: The name of the order's method, such as "go_to" or "patrol", or else "idle".
        target: What it chases, flees or keeps its range from. Of several, the one that it is
            making for. None for other orders.
        points: The points still to come, the next one first.
    """

    kind: str
    target: Any = None
    points: tuple[Point, ...] = ()
