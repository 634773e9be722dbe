"""Asking twice gives the same path, though a new table may favour another that is as cheap."""

from collections.abc import Hashable

from gamepath.grid.path import Path

_MAX_PATHS, _MAX_CELLS = 1024, 1 << 16


class PathMemo(dict[Hashable, Path]):
    """The paths that were found since the last edit, while tables were still to be built."""

    _cells = 0

    def remember(self, question: Hashable, path: Path) -> None:
        """Keep a copy. When there are too many, start afresh."""
        if not self or len(self) == _MAX_PATHS or self._cells > _MAX_CELLS:
            self.clear()
            self._cells = 0
        self[question] = path.copy()
        self._cells += len(path.cells)
