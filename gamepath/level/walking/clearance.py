"""The nodes where a body of some size fits, as a grid that can be searched."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import kernel
from gamepath.grid import Grid
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Pair, clamp
from gamepath.level.walking.raster import Window, windows_round, write_window

Node = tuple[int, int]

_POCKET = 16


class Clearance:
    """All places for a body that needs `wide` by `high` cells.

    A box always covers at least so many cells, and cannot move but through such blocks, so a
    way exists for the body exactly when one exists on `grid`.
    """

    def __init__(self, cells: Grid, wide: int, high: int, diagonal: str) -> None:
        self.wide, self.high = wide, high
        self.shape = wide, high, diagonal
        self._cells, self._version = cells, cells.version
        self._whole = np.s_[0 : cells.height, 0 : cells.width]
        same = self.shape == (1, 1, cells.diagonal)
        self.grid = cells if same else Grid(*self._read(self._whole), diagonal)

    def refresh(self) -> None:
        """Take up the edits made to the lattice since the last call."""
        cells = self._cells
        if self.grid is cells or self._version == cells.version:
            return
        version, edits = cells.version, cells.edits_since(self._version)
        windows = [self._whole]
        if edits is not None:
            margin = self.wide - 1, self.high - 1
            windows = windows_round(edits[:, :2], margin, (0, 0), cells.walkable.shape)
        for window in windows:
            write_window(self.grid, window, *self._read(window))
        self._version = version

    def destination(self, start: Node, goal: Pair) -> tuple[Node, bool]:
        """The node nearest to a goal that `start` can reach, and whether it covers the goal."""
        x, y, covers = _destination(self.grid.regions, self.wide, self.high, start, goal)
        return (x, y), covers

    def _read(self, window: Window) -> tuple[NDArray[np.bool_], Floats]:
        rows, columns = window
        free = self._cells.walkable[
            rows.start : rows.stop + self.high - 1, columns.start : columns.stop + self.wide - 1
        ]
        fitting = _runs(_runs(free, self.high).T, self.wide).T
        walkable = np.zeros((rows.stop - rows.start, columns.stop - columns.start), bool)
        walkable[: fitting.shape[0], : fitting.shape[1]] = fitting
        # A node costs what the ground under its centre does.
        y = np.minimum(np.r_[rows] + (self.high - 1) // 2, self._cells.height - 1)
        x = np.minimum(np.r_[columns] + self.wide // 2, self._cells.width - 1)
        return walkable, self._cells.cost[np.ix_(y, x)]


def _runs(free: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """Where a run of so many free cells starts, down each column."""
    covered = 1
    while covered < length:
        shift = min(covered, length - covered)
        free = free[:-shift] & free[shift:]
        covered += shift
    return free


@kernel
def _destination(
    regions: NDArray[np.int32], wide: int, high: int, start: Node, goal: Pair
) -> tuple[int, int, bool]:
    rows, columns = regions.shape
    region = regions[start[1], start[0]]
    # Where the top left corner of a node centred on the goal would be.
    x, y = goal[0] - wide / 2, goal[1] - high / 2
    home_x, home_y = int(clamp(x + 0.5, 0, columns - 1)), int(clamp(y + 0.5, 0, rows - 1))
    best_x, best_y = home_x, home_y
    if regions[home_y, home_x] != region:
        best_x, best_y = start
        left, right, top, bottom = _bounds(regions, start)
        best = _miss(wide, high, start, x, y, best_x, best_y)
        for away in range(max(home_y - top, bottom - home_y) + 1):
            reach = math.sqrt(best) + max(wide, high) / 2 + 1
            if away > reach:
                break
            for row in range(home_y - away, home_y + away + 1, max(2 * away, 1)):
                if not top <= row <= bottom:
                    continue
                for column in range(int(max(x - reach, left)), int(min(x + reach, right)) + 1):
                    if regions[row, column] == region:
                        miss = _miss(wide, high, start, x, y, column, row)
                        if miss < best:
                            best_x, best_y, best = column, row, miss
    return best_x, best_y, abs(best_x - x) <= wide / 2 and abs(best_y - y) <= high / 2


@kernel
def _miss(wide: int, high: int, start: Node, x: float, y: float, column: int, row: int) -> float:
    """The squared gap from a node to the goal. Ties go to the better centred, then the nearer."""
    dx, dy = abs(column - x), abs(row - y)
    gap = max(dx - wide / 2, 0.0) ** 2 + max(dy - high / 2, 0.0) ** 2
    return gap + 1e-6 * (dx + dy) + 1e-11 * (abs(column - start[0]) + abs(row - start[1]))


@kernel
def _bounds(regions: NDArray[np.int32], start: Node) -> tuple[int, int, int, int]:
    """Left, right, top and bottom of a box that holds a node's region: small for a pocket."""
    rows, columns = regions.shape
    x, y = start
    left, right = max(x - _POCKET, 0), min(x + _POCKET, columns - 1)
    top, bottom = max(y - _POCKET, 0), min(y + _POCKET, rows - 1)
    for row in range(top, bottom + 1):
        stride = 1 if abs(row - y) == _POCKET else max(right - left, 1)
        for column in range(left, right + 1, stride):
            on_rim = _POCKET in (abs(row - y), abs(column - x))
            if on_rim and regions[row, column] == regions[y, x]:
                return 0, columns - 1, 0, rows - 1
    return left, right, top, bottom
