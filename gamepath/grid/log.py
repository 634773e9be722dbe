"""The latest changes to a grid, for those who cache what they learnt of it."""

import itertools
import operator
import reprlib
from collections import deque

import numpy as np

from gamepath._jit import Array
from gamepath.errors import InvalidTypeError

_LENGTH = 4096


class EditLog:
    """Counts all changes, and remembers the last few thousand as x, y and eased."""

    def __init__(self, width: int) -> None:
        self.version = 0
        self._width = width
        self._entries: deque[tuple[int, int, bool]] = deque(maxlen=_LENGTH)

    def add(self, node: int, eased: bool) -> None:
        """Note one change."""
        self._entries.append((node % self._width, node // self._width, eased))
        self.version += 1

    def add_all(self, nodes: Array, eased: Array) -> None:
        """Note many changes."""
        self.version += max(len(nodes) - _LENGTH, 0)
        for change in zip(nodes[-_LENGTH:].tolist(), eased[-_LENGTH:].tolist(), strict=True):
            self.add(*change)

    def since(self, version: int) -> Array | None:
        """The changes after that version, oldest first, if they are all remembered."""
        try:
            count = self.version - operator.index(version)
        except TypeError:
            raise InvalidTypeError(
                f"version must be an earlier grid.version, not {reprlib.repr(version)}"
            ) from None
        if not 0 <= count <= len(self._entries):
            return None
        latest = list(itertools.islice(reversed(self._entries), count))
        return np.array(latest[::-1], np.int64).reshape(count, 3)
