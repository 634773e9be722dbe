"""Areas that the library keeps for itself, such as the ground under a crowd's solid agents."""

import numpy as np

from gamepath.level.changes import AREAS, Changes
from gamepath.level.layout import Floats, Ints
from gamepath.level.patches import move_flag, nodes_in
from gamepath.level.walking.raster import Raster


class PrivateArea:
    """Squares that `Mover.avoiding` makes dear. It has no name, and is not saved with its level.

    Attributes:
        holds: For each square by number, whether it is in the area.
    """

    def __init__(self, raster: Raster, changes: Changes) -> None:
        self._raster, self._changes = raster, changes
        self.holds = np.zeros(raster.size, bool)
        self._squares: Ints = np.empty(0, np.int64)

    def set(self, boxes: Floats) -> None:
        """Hold the squares under (n, 4) boxes of least and greatest pixels, and no others."""
        raster = self._raster
        corners = np.reshape(boxes, (-1, 4))[:, [(0, 1), (2, 1), (0, 3), (2, 3)]]
        places = (corners - raster.origin) @ raster.inverse
        low = np.floor(places.min(axis=1) + 1e-6)
        high = np.maximum(np.ceil(places.max(axis=1) - 1e-6), low + 1)
        patches = np.hstack([low, high]).clip(0, raster.shape[::-1] * 2).astype(np.int64, order="C")
        squares = nodes_in(patches, raster.shape[1])
        changed = move_flag(self.holds, np.True_, self._squares, squares)
        self._squares = squares
        cells = raster.cells_under(changed)[1]
        self._changes.note_nodes(cells[cells >= 0], AREAS)
