"""Keeping up with things that the game may move, resize or kill between two updates."""

from copy import copy
from itertools import chain, compress, count, repeat
from operator import ne
from typing import Any

import numpy as np

from gamepath.crowd.bodies.adapter import Immortal, mortal, positioned, scale_of, shape_of
from gamepath.crowd.bodies.arcade_sprites import are_at, is_plain_sprite
from gamepath.crowd.bodies.footprint import Footprint
from gamepath.crowd.checks import as_position
from gamepath.crowd.records import Records, Slots
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Layout


class Watch:
    """Things by the row of their record. Whole lists are compared at once, for speed.

    Attributes:
        things: The things, by row.
    """

    def __init__(self, role: str) -> None:
        self.things: dict[int, Any] = {}
        self._role = role
        self._index: dict[int, int] = {}
        self._rows: list[int] = []
        self._bodies: list[Any] = []
        self._positions: list[Any] = []  # As last read or written.
        self._lists: list[Any] = []  # Each one's `.sprite_lists`.
        self._homes: list[Any] = []  # What those held when last seen.
        # arcade changes a sprite's `.sprite_lists` in place. These others must be asked again.
        self._polled: dict[int, Any] = {}
        self._unusual: set[int] = set()  # The rows of all that are not plain arcade sprites.

    def add(self, row: int, thing: Any, position: Point) -> None:
        body = sprite = thing
        if not is_plain_sprite(type(thing)):
            body, sprite = positioned(thing), mortal(thing)
            self._unusual.add(row)
            if sprite is not Immortal:
                self._polled[row] = sprite
        else:  # Comparing its own tuple with itself is quickest.
            position = tuple(thing.position)
        self.things[row], self._index[row] = thing, len(self._rows)
        self._rows.append(row)
        self._bodies.append(body)
        self._positions.append(position)
        self._lists.append(lists := sprite.sprite_lists)
        # A bool equals no list, so the next update takes note of its lists.
        self._homes.append(bool(lists))

    def discard(self, row: int) -> None:
        if row in self._index:
            index = self._index[self._rows[-1]] = self._index[row]
            del self._index[row], self.things[row]
            self._polled.pop(row, None)
            self._unusual.discard(row)
            columns = self._rows, self._bodies, self._positions, self._lists, self._homes
            for column in list[Any](columns):
                column[index] = column[-1]
                column.pop()

    def killed(self) -> list[int]:
        """The rows of sprites that were in a sprite list and are now in none."""
        now, homes, rows = self._lists, self._homes, []
        for row, sprite in self._polled.items():
            now[self._index[row]] = sprite.sprite_lists
        for index in _differences(now, homes):
            if homes[index] and not now[index]:
                rows.append(self._rows[index])
            # Neighbours share one copy where they can, which halves the time of comparing.
            homes[index] = homes[index - 1] if homes[index - 1] == now[index] else copy(now[index])
            self._note_lists(index)
        return rows

    def moves(self) -> tuple[Slots, Floats] | None:
        """The rows of those that the game has moved, and their (n, 2) positions."""
        if not self._unusual and are_at(self._bodies, self._positions):
            return None
        try:
            now = [tuple(body.position) for body in self._bodies]
        except TypeError, AttributeError:
            now = [as_position(body, self._role) for body in self._bodies]
        if not (changed := _differences(now, self._positions)):
            return None
        points = map(as_position, map(now.__getitem__, changed), repeat(self._role))
        numbers = np.fromiter(chain.from_iterable(points), float, 2 * len(changed))
        self._positions = now
        return np.fromiter(map(self._rows.__getitem__, changed), np.int64), numbers.reshape(-1, 2)

    def _note_lists(self, index: int) -> None:
        """A thing is new, or has joined or left a sprite list."""


class TargetWatch(Watch):
    """Also keeps up with the targets' boxes."""

    def __init__(self, layout: Layout) -> None:
        super().__init__("a target's position")
        self._layout = layout
        self._shapes: dict[int, Any] = {}

    def add_target(self, row: int, thing: Any, position: Point, has_box: bool) -> Footprint | None:
        footprint = Footprint.of_target(thing, self._layout) if has_box else None
        self.add(row, thing, position)
        if has_box:
            self._shapes[row] = shape_of(thing)
        return footprint

    def discard(self, row: int) -> None:
        super().discard(row)
        self._shapes.pop(row, None)

    def read(self, records: Records) -> None:
        """Copy the positions that have changed into their records."""
        if moves := self.moves():
            rows, points = moves
            records["world_x"][rows], records["world_y"][rows] = points[:, 0], points[:, 1]

    def measure(self, records: Records) -> None:
        """Copy the boxes that have changed into their records."""
        for row, last in self._shapes.items():
            if (shape := shape_of(thing := self.things[row])) != last:
                (width, height), (dx, dy) = Footprint.of_target(thing, self._layout)
                names = ["half_width", "half_height", "offset_x", "offset_y", "resized"]
                records[names][row] = width / 2, height / 2, dx, dy, True
                self._shapes[row] = shape


class MirrorWatch:
    """The sprites whose box is off their centre, and so moves when they are mirrored."""

    def __init__(self) -> None:
        self._sprites: dict[int, Any] = {}
        self._scales: dict[int, Any] = {}

    def add(self, row: int, sprite: Any) -> None:
        self._sprites[row], self._scales[row] = sprite, scale_of(sprite)

    def discard(self, row: int) -> None:
        if row in self._sprites:
            del self._sprites[row], self._scales[row]

    def flips(self) -> list[tuple[int, bool, bool]]:
        """The row of each that has been mirrored, and whether that was across, and up and down."""
        try:
            now = [tuple(sprite.hit_box.scale) for sprite in self._sprites.values()]
        except AttributeError:
            now = list(map(scale_of, self._sprites.values()))
        changed = _differences(now, before := list(self._scales.values()))
        rows, flips = list(self._scales) if changed else [], []
        for index in changed:
            (x, y), (old_x, old_y) = now[index], before[index]
            self._scales[rows[index]] = x, y
            across, down = (x < 0) != (old_x < 0), (y < 0) != (old_y < 0)
            if across or down:
                flips.append((rows[index], across, down))
        return flips


def _differences(now: list[Any], before: list[Any]) -> list[int]:
    """The indices at which two lists differ."""
    return [] if now == before else list(compress(count(), map(ne, now, before, strict=True)))
