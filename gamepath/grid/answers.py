"""Asking twice gives the same path, though a new table may favour another that is as cheap."""

from collections.abc import Hashable

from gamepath._jit import Array

_MAX_ANSWERS, _MAX_CELLS = 1024, 1 << 16


class Answers(dict[Hashable, tuple[Array, float]]):
    """The cells and costs of paths that were found since the last edit, while tables were due."""

    _cells = 0

    def remember(self, question: Hashable, cells: Array, cost: float) -> None:
        """Keep a copy. When there are too many, start afresh."""
        if not self or len(self) == _MAX_ANSWERS or self._cells > _MAX_CELLS:
            self.clear()
            self._cells = 0
        self[question] = cells.copy(), cost
        self._cells += len(cells)
