"""Areas: the cells under a selector of the map, and those that the game has named."""

import reprlib
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.level.blockers import Blocker, Blockers, key_of
from gamepath.level.changes import AREAS, Changes
from gamepath.level.layout import Ints, Layout
from gamepath.level.map_data import MapAreas, Selection
from gamepath.level.patches import Mask, add_to, move_flag
from gamepath.level.selectors import Selector, folded, listed, name_matches, suggestion
from gamepath.level.walls import BUILT, MAP_WALL

MAX_AREAS = 256
_KEPT_SELECTIONS = 16
_SET = 1 << 30  # The bit of `GameArea.counts` that marks the cells from `set_area`.

# Anything that picks cells out of a flat array of them.
type Index = Any


class GameArea:
    """An area that the game has named.

    Attributes:
        name: Its name, as the game first spelled it.
        nodes: The numbers of the cells that `set_area` gave it.
        things: The things that `set_area` gave it, by their keys as blockers.
        counts: For each cell, the number of the area's blockers on it, plus _SET if in `nodes`.
    """

    def __init__(self, name: str, shape: tuple[int, int]) -> None:
        self.name = name
        self.nodes: Ints = np.empty(0, np.int64)
        self.things: dict[Hashable, Any] = {}
        self.counts = np.zeros(shape, np.int32)


class Areas:
    """All the areas of a level.

    Attributes:
        map_areas: Looks selectors up in the map. None for a level that was made by hand.
        own: The game's areas, by their folded names. None is ever removed.
    """

    def __init__(self, layout: Layout, blockers: Blockers, changes: Changes) -> None:
        self.map_areas: MapAreas | None = None
        self.own: dict[str, GameArea] = {}
        self.shape = layout.height, layout.width
        self._blockers, self._changes = blockers, changes
        self._selections: dict[frozenset[Selector], Selection] = {}
        self._known_names = set[str]()

    def names(self) -> list[str]:
        """The names of the game's own areas."""
        return [area.name for area in self.own.values()]

    def all_names(self) -> list[str]:
        """Those, and the names that select something in the map."""
        return self.names() + (self.map_areas.names() if self.map_areas else [])

    def knows(self, selector: str) -> bool:
        """Whether a name stands for anything."""
        if selector in self._known_names or self.matching((selector,)):
            return True
        if self.map_areas is None or not self.map_areas.knows(selector):
            return False
        self._known_names.add(selector)  # A map never changes, and asking it can be slow.
        return True

    def check(self, selectors: Iterable[Selector], option: str) -> None:
        """Raise if a name stands for nothing. A function may select nothing, as a filter may."""
        for selector in selectors:
            if not isinstance(selector, str):
                if self.map_areas is None:
                    raise InvalidValueError(
                        f"{option} has a function, but this level has no map whose tiles it could "
                        "be given; name an area that set_area has made"
                    )
            elif not self.knows(selector):
                names = self.all_names()
                raise InvalidValueError(
                    f"{option} names {reprlib.repr(selector)}, and there is no such area."
                    f"{suggestion(selector, names)} The areas are: {listed(names)}. "
                    "level.set_area(name, []) makes an empty one."
                )

    def matching(self, selectors: Iterable[Selector]) -> list[GameArea]:
        """The game's areas that any of these selectors names."""
        patterns = [selector for selector in selectors if isinstance(selector, str)]
        return [area for key, area in self.own.items() if _any_matches(patterns, key)]

    def select(self, selectors: tuple[Selector, ...]) -> Selection | None:
        """What the map has under these selectors. None if it knows none of them."""
        map_areas, key = self.map_areas, frozenset(selectors)
        if key not in self._selections:
            if map_areas is None or not any(map(map_areas.knows, selectors)):
                return None
            self._selections[key] = map_areas.select(selectors)
            if len(self._selections) > _KEPT_SELECTIONS:
                del self._selections[next(iter(self._selections))]
        return self._selections[key]

    def as_key(self, name: Any, option: str) -> str:
        """The key of an area that exists, or that `declare` has room for."""
        if not isinstance(name, str):
            raise InvalidTypeError(f"{option} must be an area's name, not {reprlib.repr(name)}")
        key = folded(name)
        if not key or "*" in key:
            raise InvalidValueError(f"{option} must be a name with no *, not {reprlib.repr(name)}")
        if key not in self.own and len(self.own) >= MAX_AREAS:
            raise LimitError(f"a level may have {MAX_AREAS} areas of its own; use a name again")
        return key

    def declare(self, name: str) -> GameArea:
        """The game's area of this name, which is made if it is new."""
        key = folded(name)
        if key not in self.own:
            if not self.own:
                self._blockers.listen(self)
            self.own[key] = GameArea(name, self.shape)
        return self.own[key]

    def set(self, name: str, nodes: Ints, things: list[Any]) -> None:
        """Replace an area's cells. Those of `things` that are blockers then belong to it too."""
        area, key = self.declare(name), folded(name)
        self._changes.note_nodes(move_flag(area.counts.ravel(), _SET, area.nodes, nodes), AREAS)
        before, area.nodes = area.things, nodes
        area.things = {key_of(thing): thing for thing in things if type(thing) is not tuple}
        moved = [before.get(k, area.things.get(k)) for k in before.keys() ^ area.things.keys()]
        blockers = filter(None, map(self._blockers.of, moved))
        self._blockers.block([old._replace(set_areas=old.set_areas ^ {key}) for old in blockers])

    def set_under(self, thing: Any) -> frozenset[str]:
        """The keys of the areas whose `things` include this one."""
        return frozenset([key for key, area in self.own.items() if id(thing) in area.things])

    def count(self, blocker: Blocker, change: int) -> None:
        """Add a blocker's cells to the area that `block` put it in, or take them out."""
        if blocker.area is not None:
            add_to(self.own[blocker.area].counts, blocker.patches, change)


class Zone:
    """The union of the areas that some selectors stand for. It follows changes to those areas."""

    def __init__(self, areas: Areas, selectors: tuple[Selector, ...]) -> None:
        self._areas = areas
        self._patterns = [selector for selector in selectors if isinstance(selector, str)]
        self._selection = selection = areas.select(selectors)
        self._objects = frozenset(selection.objects if selection else ())
        self._own: list[GameArea] = []
        self._names_seen = 0

    @property
    def game_areas(self) -> list[GameArea]:
        """The game's areas that are part of it."""
        if self._names_seen != len(self._areas.own):
            self._own = self._areas.matching(self._patterns)
            self._names_seen = len(self._areas.own)
        return self._own

    def mask(self) -> Mask:
        """A fresh [y, x] array of its cells."""
        found = np.zeros(self._areas.shape, bool)
        found.ravel()[:] = self.covers(slice(None))
        return found

    def covers(self, cells: Index) -> Any:
        """Which of these cells it holds. False if it has none at all."""
        found = self._selection.cells.ravel()[cells] if self._selection else np.False_
        for area in self.game_areas:
            found = found | (area.counts.ravel()[cells] > 0)
        return found

    def owns_walls(self, cells: Index, flags: NDArray[np.uint8]) -> Any:
        """In which of these cells every wall belongs to it."""
        found: Any = np.False_
        if selection := self._selection:
            found = selection.cells.ravel()[cells] & ~selection.other_walls.ravel()[cells]
            found &= flags & (MAP_WALL | BUILT) == MAP_WALL
        for area in self.game_areas:
            found = found | (area.counts.ravel()[cells] >= _SET)
        return found

    def owns(self, blocker: Blocker) -> bool:
        """Whether a blocker belongs to it."""
        names = (blocker.area, *blocker.set_areas)
        return blocker.origin in self._objects or any(map(self.has_name, names))

    def has_name(self, name: str | None) -> bool:
        """Whether the game's area of this name is part of it."""
        return name is not None and _any_matches(self._patterns, name)


def _any_matches(patterns: list[str], name: str) -> bool:
    return any(name_matches(pattern, name) for pattern in patterns)
