"""Where a level has changed, for all that is worked out from it."""

import numpy as np

from gamepath._compile import allocating_kernel, kernel
from gamepath.level.layout import Ints, Layout

# A change is to the cells themselves, or only to which of them an area holds.
CELLS, AREAS = range(2)
_MOST_BLOCKS_IN_A_PATCH = 8


class Changes:
    """Keeps the version of the latest change in each block of cells.

    Unlike a log, this never overflows, however large an edit is and however late it is read.
    """

    def __init__(self, layout: Layout) -> None:
        self.version = 0
        self._width, self._height = layout.width, layout.height
        # A hexagon is many squares for a body, so its blocks are small.
        self._shift = 1 if layout.tiling == "hexagonal" else 3
        rows, columns = (
            ((count - 1) >> self._shift) + 1 for count in (layout.height, layout.width)
        )
        self._versions = np.zeros((2, rows, columns), np.int64)

    def note_node(self, node: int) -> None:
        """Note a change to one cell, by its number."""
        self.version += 1
        y, x = divmod(node, self._width)
        self._versions[CELLS, y >> self._shift, x >> self._shift] = self.version

    def note_nodes(self, nodes: Ints, kind: int = CELLS) -> None:
        """Note a change to many cells."""
        if len(nodes):
            self.version += 1
            _note(self._versions, kind, nodes, self._width, self._shift, self.version)

    def note_link(self) -> int:
        """Note that a link has come or gone, which changes no cell. Return the new version."""
        self.version += 1
        return self.version

    def since(self, version: int, with_areas: bool = True) -> Ints:
        """Patches that hold every cell that has changed since that version."""
        versions = self._versions[: 1 + with_areas]
        return _patches_since(versions, version, self._shift, self._width, self._height)


@kernel
def _note(versions: Ints, kind: int, nodes: Ints, width: int, shift: int, version: int) -> None:
    for node in nodes:
        y = node // width
        versions[kind, y >> shift, (node - y * width) >> shift] = version


@allocating_kernel
def _patches_since(versions: Ints, version: int, shift: int, width: int, height: int) -> Ints:
    kinds, rows, columns = versions.shape
    patches, count = np.empty((rows * columns, 4), np.int64), 0
    for row in range(rows):
        run = 0
        for column in range(columns):
            if max(versions[0, row, column], versions[kinds - 1, row, column]) <= version:
                run = 0
                continue
            if run % _MOST_BLOCKS_IN_A_PATCH == 0:
                patches[count, 0], patches[count, 1] = column << shift, row << shift
                patches[count, 3] = min((row + 1) << shift, height)
                count += 1
            patches[count - 1, 2] = min((column + 1) << shift, width)
            run += 1
    return patches[:count]
