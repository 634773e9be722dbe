"""Counts the things that block each cell, so that it opens when the last of them has gone."""

from collections.abc import Hashable, Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.grid import Grid
from gamepath.level.cover import cells_of, joined
from gamepath.level.layout import Ints
from gamepath.level.objects import MapObject


@dataclass(eq=False)
class _Hold:
    """The patches that a thing blocks. The thing is an object, or a cell for a bare point."""

    thing: Any
    patches: Ints

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Hold":
        return replace(self, thing=self.thing if self._is_sprite else deepcopy(self.thing, memo))

    def __getstate__(self) -> dict[str, Any]:
        return {"thing": object() if self._is_sprite else self.thing, "patches": self.patches}

    @property
    def _is_sprite(self) -> bool:
        """arcade's sprites refuse to be copied: a copy shares them, and a pickle forgets them."""
        return hasattr(self.thing, "sprite_lists")


class Blockers:
    """The things that block cells of a grid, over and above its walls.

    Things that came with the map, or through a pickle, reach the game as other objects (an
    object of the map as a sprite, say). Those are recognised by the place that they cover.
    """

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._holds: dict[Hashable, _Hold] = {}
        self._inherited: dict[Hashable, list[_Hold]] = {}
        self._counts = np.zeros((grid.height, grid.width), np.int32)
        # Where the count is above 0: whether the cell is a wall beneath its blockers.
        self._walled = np.zeros((grid.height, grid.width), bool)

    def inherit(self, things: Iterable[tuple[Any, Ints]], walls: NDArray[np.bool_]) -> None:
        """Take on things whose patches the grid already has blocked, on top of `walls`."""
        self._walled = walls
        holds = [_Hold(thing, patches) for thing, patches in things]
        for hold in holds:
            self._count(hold.patches, 1)
        self._index(holds)

    def holds(self, thing: Any) -> bool:
        """Whether this very thing is blocking."""
        return _key(thing) in self._holds

    def block(self, things: list[Any], covered: list[Ints]) -> None:
        """Have each thing block its patches, in place of any that it blocked before."""
        left = []
        for thing, patches in zip(things, covered, strict=True):
            if before := self._take(thing, patches):
                left.append(before.patches)
            self._holds[_key(thing)] = _Hold(thing, patches)
        cells, _ = cells_of(joined(covered))
        x, y = cells[self._counts[cells[:, 1], cells[:, 0]] == 0].T
        self._walled[y, x] = ~self._grid.walkable[y, x]
        self._count(joined(covered), 1)
        self._grid.edit(cells, walkable=False)
        self._free(left)

    def release(self, things: list[Any]) -> None:
        """Free what these things block, if anything."""
        self._free([self._holds.pop(_key(thing)).patches for thing in things if self.holds(thing)])

    def release_inherited(self, things: list[Any], covered: list[Ints]) -> None:
        """Free what these things, which are not blocking themselves, stand for, if anything."""
        holds = map(self._take, things, covered)
        self._free([hold.patches for hold in holds if hold])

    def _take(self, thing: Any, patches: Ints) -> _Hold | None:
        """Remove a thing's hold, or else an inherited one on the same place."""
        if self.holds(thing):
            return self._holds.pop(_key(thing))
        candidates = self._inherited.get(_place(patches), []) if self._inherited else []
        for hold in candidates:
            if self._holds.get(_key(hold.thing)) is hold and _may_stand_for(thing, hold.thing):
                return self._holds.pop(_key(hold.thing))
        return None

    def _free(self, covered: list[Ints]) -> None:
        if not covered:
            return
        patches = joined(covered)
        self._count(patches, -1)
        cells, _ = cells_of(patches)
        x, y = cells.T
        self._grid.edit(cells[(self._counts[y, x] == 0) & ~self._walled[y, x]], walkable=True)

    def _count(self, patches: Ints, change: int) -> None:
        for left, top, right, bottom in patches.tolist():
            self._counts[top:bottom, left:right] += change

    def _index(self, holds: list[_Hold]) -> None:
        self._holds = {_key(hold.thing): hold for hold in holds}
        self._inherited = {}
        for hold in holds:
            self._inherited.setdefault(_place(hold.patches), []).append(hold)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._index(list(self._holds.values()))  # The keys were ids in another life.


def _key(thing: Any) -> Hashable:
    return thing if type(thing) is tuple else id(thing)


def _place(patches: Ints) -> Hashable:
    """The box round some patches."""
    if not len(patches):
        return None
    lefts, tops, rights, bottoms = patches.T.tolist()
    return min(lefts), min(tops), max(rights), max(bottoms)


def _may_stand_for(thing: Any, other: Any) -> bool:
    """Two objects of a map are the same only if their ids are, wherever they lie."""
    both = isinstance(thing, MapObject) and isinstance(other, MapObject)
    return not both or thing.id == other.id
