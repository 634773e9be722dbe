"""Keeping up with things that the game may move or kill between two frames."""

from itertools import compress
from operator import attrgetter, ne
from types import SimpleNamespace
from typing import Any

import numpy as np

from gamepath.crowd.checks import as_position
from gamepath.crowd.records import Records, Slots
from gamepath.level.bodies import Point

_position = attrgetter("position")
_sprite_lists = attrgetter("sprite_lists")
_IMMORTAL = SimpleNamespace(sprite_lists=())


class Watch:
    """Things with a `.position`, by slot. Whole lists are compared at once, for speed."""

    def __init__(self, role: str) -> None:
        self._role, self._turn = role, 0
        self._index: dict[int, int] = {}
        self._slots: list[int] = []
        self._things: list[Any] = []
        self._positions: list[Any] = []
        self._sprites: list[Any] = []
        self._listed: list[bool] = []

    def add(self, slot: int, thing: Any, position: Point) -> None:
        sprite = thing if hasattr(thing, "sprite_lists") else _IMMORTAL
        self._index[slot] = len(self._slots)
        entry = slot, thing, position, sprite, bool(sprite.sprite_lists)
        for column, value in zip(self._columns(), entry, strict=True):
            column.append(value)

    def discard(self, slot: int) -> None:
        if slot in self._index:
            index = self._index[self._slots[-1]] = self._index[slot]
            del self._index[slot]
            for column in self._columns():
                column[index] = column[-1]
                column.pop()

    def next_few(self, count: int) -> list[tuple[int, Any]]:
        """Up to so many slots and things, carrying on from the last call."""
        first = self._turn if self._turn < len(self._slots) else 0
        self._turn = first + count
        return list(
            zip(self._slots[first : self._turn], self._things[first : self._turn], strict=True)
        )

    def killed(self) -> list[int]:
        """The slots of sprites that were in a sprite list and are now in none."""
        before, self._listed = self._listed, list(map(bool, map(_sprite_lists, self._sprites)))
        if before == self._listed:
            return []
        changes = zip(self._slots, before, self._listed, strict=True)
        return [slot for slot, was_listed, is_listed in changes if was_listed and not is_listed]

    def read(self, rows: Records) -> list[int]:
        """Copy the positions that have changed into their records, and return their slots."""
        try:
            now = list(map(tuple, map(_position, self._things)))
        except (TypeError, AttributeError):
            now = [as_position(thing, self._role) for thing in self._things]
        if now == self._positions:
            return []
        changed = list(map(ne, now, self._positions))
        points = [as_position(point, self._role) for point in compress(now, changed)]
        slots = list(compress(self._slots, changed))
        rows["world_x"][slots], rows["world_y"][slots] = zip(*points, strict=True)
        self._positions = now
        return slots

    def write(self, rows: Records, slots: Slots | list[int]) -> None:
        """Move the things in these slots to where their records say."""
        if not self._things:
            return
        xs, ys = rows["world_x"][slots].tolist(), rows["world_y"][slots].tolist()
        indices = map(self._index.get, np.asarray(slots).tolist())
        things, positions = self._things, self._positions
        for index, position in zip(indices, zip(xs, ys, strict=True), strict=True):
            if index is not None:
                things[index].position = positions[index] = position

    def _columns(self) -> tuple[list[Any], ...]:
        return self._slots, self._things, self._positions, self._sprites, self._listed
