"""Kinds of mover: where each may go, and what the ground costs it."""

import reprlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gamepath.errors import InvalidTypeError
from gamepath.level.areas import Areas, Zone
from gamepath.level.checks import as_factor
from gamepath.level.selectors import Selector, as_selectors

type Prices = tuple[tuple[Any, float], ...]


@dataclass(frozen=True)
class Mover:
    """A kind of mover. `Level.mover` makes one, and checks it against the level's areas.

    Attributes:
        crosses: The areas that do not block it, and cost it 1.
        floor: The areas outside which it cannot go, or None.
        costs: Pairs of a selector and what that area costs it.
        avoid: Pairs of a selector and how many times as dear that area is in its plans.
        private_avoid: The same for `PrivateArea`s.
    """

    crosses: tuple[Selector, ...] = ()
    floor: tuple[Selector, ...] | None = None
    costs: Prices = ()
    avoid: Prices = ()
    private_avoid: Prices = ()

    @classmethod
    def checked(cls, areas: Areas, crosses: Any, floor: Any, costs: Any, avoid: Any) -> Mover:
        return cls(
            () if crosses is None else as_areas(areas, crosses, "crosses"),
            None if floor is None else as_areas(areas, floor, "floor"),
            _as_prices(areas, costs, "costs"),
            _as_prices(areas, avoid, "avoid"),
        )

    def avoiding(self, area: Hashable, factor: float) -> Mover:
        """The same mover, for which a `PrivateArea` is so many times as dear in planning."""
        return replace(self, private_avoid=(*self.private_avoid, (area, float(factor))))

    @property
    def key(self) -> Hashable:
        """Equal for movers that differ only in the order in which they name their areas."""
        floor = None if self.floor is None else frozenset(self.floor)
        return frozenset(self.crosses), floor, self.costs, frozenset(self.avoid), self.private_avoid


WALKER = Mover()


def as_areas(areas: Areas, value: Any, option: str) -> tuple[Selector, ...]:
    """Selectors, each of which stands for something in a level."""
    selectors = as_selectors(value, option)
    if not all(isinstance(selector, Hashable) for selector in selectors):
        raise InvalidTypeError(f"{option} has a callable that cannot be hashed; use a function")
    areas.check(selectors, option)
    return selectors


def priced_zones(areas: Areas, prices: Prices) -> list[tuple[Zone, float]]:
    """Each area of a mover's `costs` or `avoid`, with its number. A key may name several."""
    return [(Zone(areas, as_selectors(key, "a key")), number) for key, number in prices]


def _as_prices(areas: Areas, value: Any, option: str) -> Prices:
    if value is None:
        return ()
    are_pairs = type(value) is tuple and all(type(it) is tuple and len(it) == 2 for it in value)
    if not are_pairs and not isinstance(value, Mapping):
        raise InvalidTypeError(
            f"{option} must map areas to numbers, as in {{'Mud': 3}}, not {reprlib.repr(value)}"
        )
    prices = []
    for selector, given in value if are_pairs else value.items():
        selectors = as_areas(areas, selector, option)
        price = as_factor(given, f"in {option}, the number for {reprlib.repr(selector)}")
        prices.append((selectors[0] if len(selectors) == 1 else selectors, price))
    return tuple(prices)
