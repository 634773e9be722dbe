"""The cost of walking on each tile and object."""

import reprlib
from collections.abc import Mapping
from typing import NamedTuple

from gamepath.errors import MapError
from gamepath.formats import words
from gamepath.formats.contents import Contents
from gamepath.formats.files import blaming, within
from gamepath.formats.rules import folded_names, number
from gamepath.formats.selecting import checked_match
from gamepath.formats.things import Part
from gamepath.grid.checks import MAX_COST, MIN_COST
from gamepath.level.selectors import Selector

# An item is at most this many tiles in area, and one that costs more than this is for sale.
_LARGEST_ITEM, _DEAREST_GROUND = 4, 20


class Cost(NamedTuple):
    value: float
    why: str


def find_costs(contents: Contents, given: Mapping[Selector, float]) -> dict[Part, Cost]:
    """The parts that have a cost. One that the game gives beats the map's own."""
    chosen = _given_costs(contents, given)
    costs: dict[Part, Cost | None] = {}
    for layer, parts in contents.layers.items():
        others = [part for part in parts if part.thing.properties and part not in chosen]
        wares = _wares(contents, others)
        with within(f"layer {layer.name!r}"):
            costs |= blaming(_own_cost, [part for part in others if part not in wares])
    costs |= chosen
    return {part: cost for part in contents.parts if part.has_extent and (cost := costs.get(part))}


def _given_costs(contents: Contents, given: Mapping[Selector, float]) -> dict[Part, Cost | None]:
    """The nearest selector wins: a layer's over its group's, and a name over a wildcard."""
    offers = [
        ((nearness, "*" not in str(selector)), part, Cost(value, "costs="))
        for selector, value in given.items()
        for part, nearness in checked_match(contents, selector, "costs").parts.items()
    ]
    return {part: cost for _, part, cost in sorted(offers, key=lambda offer: offer[0])}


def _wares(contents: Contents, parts: list[Part]) -> set[Part]:
    """Those of one layer's parts whose own `cost` is a price."""
    priced = {
        part: price
        for part in parts
        if (price := number(folded_names(part.own).get("cost"))) is not None
    }
    wares = {p for p in priced if any(map(words.names_wares, [*p.layer.path, *p.labels]))}
    items = [
        part
        for part in priced
        if part.placed and (part.tile or part.labels) and contents.extent([part]) <= _LARGEST_ITEM
    ]
    if any(not MIN_COST <= priced[item] <= _DEAREST_GROUND for item in items):
        wares.update(items)
    return wares


def _own_cost(part: Part) -> Cost | None:
    if not part.has_extent:
        return None
    for holder, properties in part.holders:
        value = folded_names(properties).get("cost")
        if (cost := number(value)) is None:
            continue
        if not MIN_COST <= cost <= MAX_COST:
            raise MapError(
                f"the property cost is {reprlib.repr(value)}; make it a number above 0 such as "
                "2.5, or rename it if it is not the cost of walking there"
            )
        return Cost(cost, f"the {holder} property cost")
    return None
