"""Reading and writing the positions of the agents' bodies."""

from typing import Any

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.bodies.arcade_sprites import are_plain_lists, is_plain_sprite, move_sprites
from gamepath.crowd.bodies.watch import Watch
from gamepath.crowd.records import NOBODY, Records, Slots
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Ints
from gamepath.level.patches import Mask

# Fewer sprites than this are moved more quickly one by one.
_SMALLEST_BATCH = 48
_NO_BATCH = 0


class BodyWatch(Watch):
    """Also moves the things, in batches where they are arcade's sprites."""

    def __init__(self) -> None:
        super().__init__("a body's position")
        # These three are by slot.
        self._indices = np.zeros(0, np.int64)  # Where its body is in the lists, or NOBODY.
        self._batches = np.zeros(0, np.int64)  # Shared by plain sprites in the same sprite lists.
        self._written = np.zeros(0, np.bool_)  # The crowd, and not the game, last set its position.

    def __getstate__(self) -> dict[str, Any]:
        """Batches are numbered by where their lists are in memory, so a copy numbers its own."""
        return vars(self) | {"_homes": list(map(bool, self._homes))}

    def add(self, row: int, thing: Any, position: Point) -> None:
        self._make_room(row + 1)
        self._indices[row] = len(self._rows)
        super().add(row, thing, position)

    def discard(self, row: int) -> None:
        if row in self.things:
            self._indices[self._rows[-1]] = self._indices[row]
            self._indices[row], self._batches[row], self._written[row] = NOBODY, _NO_BATCH, False
            super().discard(row)

    def read(self, agents: Records) -> list[int]:
        """Take up the game's moves. Return the slots of those among them that the crowd drives."""
        if not (moves := self.moves()):
            return []
        slots, points = moves
        driven: list[int] = slots[: _take_up(agents, slots, points, self._written)].tolist()
        return driven

    def write(self, agents: Records, slots: Slots) -> None:
        """Move bodies to where their records say. For many, `killed` must have just been asked."""
        if not self._bodies:
            return
        self._make_room(len(agents))
        slots = slots[self._indices[slots] != NOBODY]
        if len(slots) >= _SMALLEST_BATCH:
            slots = self._write_batches(agents, slots)
        # These go last, as the game's own setters may do anything to a sprite list.
        indices, xs, ys = self._destinations(agents, slots)
        bodies, positions = self._bodies, self._positions
        for index, x, y in zip(indices.data, xs.data, ys.data, strict=True):
            bodies[index].position = positions[index] = x, y

    def _write_batches(self, agents: Records, slots: Slots) -> Slots:
        """Returns the slots that are left to be written one by one."""
        slots = slots[self._batches[slots].argsort(kind="stable")]
        batches, is_left = self._batches[slots], np.ones(len(slots), bool)
        edges = np.flatnonzero(np.concatenate(([True], batches[1:] != batches[:-1], [True])))
        for number in np.flatnonzero(np.diff(edges) >= _SMALLEST_BATCH).tolist():
            start, end = edges[number : number + 2]
            home = self._homes[self._indices[slots[start]]]
            if batches[start] != _NO_BATCH and are_plain_lists(home):
                indices, xs, ys = self._destinations(agents, slots[start:end])
                move_sprites(self._bodies, self._positions, indices, xs, ys)
                is_left[start:end] = False
        return slots[is_left]

    def _destinations(self, agents: Records, slots: Slots) -> tuple[Ints, Floats, Floats]:
        xs, ys = np.empty(len(slots)), np.empty(len(slots))
        _hand_over(agents, slots, xs, ys, self._written)
        return self._indices[slots], xs, ys

    def _note_lists(self, index: int) -> None:
        if is_plain_sprite(type(self._bodies[index])):
            self._batches[self._rows[index]] = hash(tuple(map(id, self._homes[index])))

    def _make_room(self, slots: int) -> None:
        if slots > len(self._indices):
            self._indices = np.pad(self._indices, (0, slots), constant_values=NOBODY)
            self._batches = np.pad(self._batches, (0, slots), constant_values=_NO_BATCH)
            self._written = np.pad(self._written, (0, slots))


@kernel
def _hand_over(agents: Records, slots: Slots, xs: Floats, ys: Floats, written: Mask) -> None:
    for index, slot in enumerate(slots):
        body = agents[slot].body
        xs[index], ys[index], written[slot] = body.world_x, body.world_y, True


@kernel
def _take_up(agents: Records, slots: Slots, points: Floats, written: Mask) -> int:
    """Puts the slots of the displaced that the crowd drives first, and returns their count."""
    driven = 0
    for index, slot in enumerate(slots):
        body, x, y = agents[slot].body, points[index, 0], points[index, 1]
        if not (written[slot] and _is_rounded(body.world_x, body.world_y, x, y)):
            body.world_x, body.world_y, body.displaced = x, y, True
            slots[driven] = slot
            driven += body.driven
        written[slot] = False
    return driven


@inline_kernel
def _is_rounded(written_x: float, written_y: float, x: float, y: float) -> bool:
    """Whether a body has only rounded the position that it was given, which then stands."""
    is_on_pixels = x % 0.5 == 0 and y % 0.5 == 0
    error = max(abs(x - written_x), abs(y - written_y))
    return error < (1 if is_on_pixels else 1e-7 * max(abs(x), abs(y)))
