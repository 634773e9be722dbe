"""The latest changes to a grid, for those who cache what they learnt of it."""

import operator
import reprlib

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.errors import InvalidTypeError

_LENGTH = 4096


@inline_kernel
def as_change(node: int, is_eased: bool) -> int:
    """A change as one number. A cell is eased if it is opened, made cheaper or given a way out."""
    return 2 * node + is_eased


class EditLog:
    """Counts all changes, and remembers the last few thousand in a ring."""

    def __init__(self, width: int) -> None:
        self.version = 0
        self._width = width
        self._entries = np.empty(_LENGTH, np.int32)

    def add(self, change: int) -> None:
        """Note one change."""
        self._entries[self.version % _LENGTH] = change
        self.version += 1

    def add_all(self, changes: Array) -> None:
        """Note many changes."""
        _write(self._entries, self.version, changes)
        self.version += len(changes)

    def since(self, version: int) -> Array | None:
        """Rows of x, y and eased for the changes after that version, if all are remembered."""
        try:
            count = self.version - operator.index(version)
        except TypeError:
            raise InvalidTypeError(
                f"version must be an earlier grid.version, not {reprlib.repr(version)}"
            ) from None
        if not 0 <= count <= min(self.version, _LENGTH):
            return None
        changes = np.empty((count, 3), np.int64)
        _read(self._entries, self.version - count, self._width, changes)
        return changes


@kernel
def _write(entries: Array, first: int, changes: Array) -> None:
    for k in range(max(len(changes) - _LENGTH, 0), len(changes)):
        entries[(first + k) % _LENGTH] = changes[k]


@kernel
def _read(entries: Array, first: int, width: int, changes: Array) -> None:
    for k in range(len(changes)):
        entry = entries[(first + k) % _LENGTH]
        changes[k, 1], changes[k, 0] = divmod(entry >> 1, width)
        changes[k, 2] = entry & 1
