"""The things that block cells over and above the walls: doors, crates and towers."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet

import numpy as np

from gamepath.level.layout import Ints
from gamepath.level.map_data import SolidObject
from gamepath.level.objects import MapObject
from gamepath.level.patches import add_to, bounds_of, joined
from gamepath.level.walls import BY_GAME, BY_MAP, Walls

UNTOUCHED = 1 << 10


class Blocker(NamedTuple):
    """A thing that blocks.

    Attributes:
        thing: An object, or a cell for a bare point.
        patches: The cells that it blocks.
        see_through: Whether sight passes it.
        area: The area that `block` put it in.
        set_areas: The areas that `set_area` has laid under it.
        origin: The object of the map that it is, or stands for.
        is_solid_object: Whether it is solid in the map's file, so that bodies follow its shapes.
        is_untouched: Whether it is such an object that the game has never moved, and so a wall.
    """

    thing: Any
    patches: Ints
    see_through: bool = False
    area: str | None = None
    set_areas: frozenset[str] = frozenset()
    origin: MapObject | None = None
    is_solid_object: bool = False
    is_untouched: bool = False


class Listener(Protocol):
    def count(self, blocker: Blocker, change: int) -> None:
        """Hear that a blocker has come (1) or gone (-1)."""


class Tally:
    """How many blockers of some sort lie on each cell. `patches_of` gives None for the others.

    An untouched object of the map counts as UNTOUCHED of them.
    """

    def __init__(
        self, shape: tuple[int, int], patches_of: Callable[[Blocker], Ints | None]
    ) -> None:
        self._counts = np.zeros(shape, np.int32)
        self.counts = self._counts.ravel()
        self._patches_of = patches_of

    def count(self, blocker: Blocker, change: int) -> None:
        patches = self._patches_of(blocker)
        if patches is not None:
            add_to(self._counts, patches, change * (UNTOUCHED if blocker.is_untouched else 1))


class Blockers:
    """Counts blockers, so that a cell opens when the last of those on it has gone.

    Things that came with the map, or through a pickle, reach the game as other objects (an
    object of the map as a sprite, say). Those are recognised by the place that they cover.
    """

    def __init__(self, walls: Walls) -> None:
        self._walls = walls
        self._by_key: dict[Hashable, Blocker] = {}
        self._inherited: dict[Hashable, list[Hashable]] = {}
        self._listeners = WeakSet[Listener]()
        self.solid_objects: dict[MapObject, SolidObject] = {}
        self._solid_at: dict[Hashable, SolidObject] = {}

    def __iter__(self) -> Iterator[Blocker]:
        return iter(self._by_key.values())

    def know(self, solid_objects: Sequence[SolidObject]) -> None:
        """Learn which objects are solid in the map's file."""
        self.solid_objects = {solid.thing: solid for solid in solid_objects}
        self._solid_at = {bounds_of(solid.patches): solid for solid in solid_objects}

    def inherit(self, blockers: Iterable[Blocker]) -> None:
        """Take on blockers that the grid shows already."""
        for blocker in blockers:
            self._add(blocker)
            self._inherited.setdefault(bounds_of(blocker.patches), []).append(key_of(blocker.thing))

    def listen[Kind: Listener](self, listener: Kind) -> Kind:
        """Tell a listener of every blocker, now and for as long as it lives."""
        for blocker in self:
            listener.count(blocker, 1)
        self._listeners.add(listener)
        return listener

    def of(self, thing: Any) -> Blocker | None:
        """The blocker that this very thing is, if any."""
        return self._by_key.get(key_of(thing))

    def new(
        self,
        thing: Any,
        patches: Ints,
        see_through: bool = False,
        area: str | None = None,
        set_areas: frozenset[str] = frozenset(),
    ) -> Blocker:
        """A blocker that keeps what the map says of the thing. It does not block yet."""
        origin = solid = None
        if isinstance(thing, MapObject):
            origin, solid = thing, self.solid_objects.get(thing)
        elif self._solid_at and type(thing) is not tuple:
            solid = self._solid_at.get(bounds_of(patches))
        if solid:
            origin, see_through = solid.thing, see_through or solid.see_through
        is_solid_object = solid is not None and solid.thing is thing
        return Blocker(thing, patches, see_through, area, set_areas, origin, is_solid_object)

    def block(self, blockers: list[Blocker]) -> None:
        """Have each thing block its patches, in place of any that it blocked before."""
        changed = []
        for blocker in blockers:
            before = self.of(blocker.thing) or self._stood_for(blocker.thing, blocker.patches)
            if before and _is_same(before, blocker):
                continue
            if before:
                changed.append(self._remove(before))
            if blocker.is_solid_object:
                self._walls.mend(blocker.patches)
            changed.append(self._add(blocker))
        if changed:
            self._walls.show(joined(changed))

    def unblock(self, things: list[Any], patches_of: Callable[[list[Any]], list[Ints]]) -> None:
        """Free what these things block, or else what they stand for, if anything."""
        strangers = [thing for thing in things if not self.of(thing)]
        places = patches_of(strangers)
        freed = [self._remove(blocker) for thing in things if (blocker := self.of(thing))]
        for thing, patches in zip(strangers, places, strict=True):
            if blocker := self._stood_for(thing, patches):
                freed.append(self._remove(blocker))
        self._walls.show(joined(freed))

    def _stood_for(self, thing: Any, patches: Ints) -> Blocker | None:
        """An inherited blocker on the same place as a thing."""
        for key in self._inherited.get(bounds_of(patches), ()) if self._inherited else ():
            if _may_stand_for(thing, self._by_key[key].thing):
                return self._by_key[key]
        return None

    def _add(self, blocker: Blocker) -> Ints:
        self._by_key[key_of(blocker.thing)] = blocker
        return self._count(blocker, 1)

    def _remove(self, blocker: Blocker) -> Ints:
        key = key_of(blocker.thing)
        del self._by_key[key]
        if self._inherited and key in (keys := self._inherited.get(bounds_of(blocker.patches), [])):
            keys.remove(key)
        return self._count(blocker, -1)

    def _count(self, blocker: Blocker, change: int) -> Ints:
        """Return the patches in which this makes a difference."""
        layer = BY_MAP if blocker.is_solid_object else BY_GAME
        self._walls.count(blocker.patches, layer, blocker.see_through, change)
        for listener in self._listeners:
            listener.count(blocker, change)
        if not blocker.is_solid_object:
            return blocker.patches
        # The tip of a shape may lie in a cell beside those that it covers.
        grid = self._walls.grid
        wider: Ints = blocker.patches + np.array((-1, -1, 1, 1))
        return wider.clip(0, (grid.width, grid.height) * 2)


class _Hold:
    """Pickles of version 0.1 name this class. `saving.py` reads what they put in it."""


def key_of(thing: Any) -> Hashable:
    """Things are told apart by identity, and bare points by their cell."""
    return thing if type(thing) is tuple else id(thing)


def _is_same(old: Blocker, new: Blocker) -> bool:
    """Whether blocking again changes nothing. A solid object may have had holes made in it."""
    return (
        old.thing is new.thing
        and not new.is_solid_object
        and old.patches.tobytes() == new.patches.tobytes()
        and old[2:] == new[2:]
    )


def _may_stand_for(thing: Any, other: Any) -> bool:
    """Two objects of a map are the same only if their ids are, wherever they lie."""
    both = isinstance(thing, MapObject) and isinstance(other, MapObject)
    return not both or thing.id == other.id
