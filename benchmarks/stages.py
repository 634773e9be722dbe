"""The maps, bodies and moving target that the crowd's suites share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import gamepath as gp
from benchmarks.report import timed

TILE, SIZE, SPEED, PLAYER_SPEED, FPS = 32, 20, 120, 240, 60


def rooms(side: int, door: int = 3) -> np.ndarray:
    """Rooms of 15×15 cells, with a door in each wall."""
    walkable = np.ones((side, side), bool)
    walkable[::16] = walkable[:, ::16] = False
    for cell in range(8 - door // 2, 8 - door // 2 + door):
        walkable[::16, cell::16] = walkable[cell::16, ::16] = True
    return walkable


def scatter(walkable: np.ndarray, count: int) -> tuple[gp.Level, np.ndarray]:
    """A fresh level, and cells all over its largest region."""
    level = gp.Level(gp.Grid(walkable), TILE)
    regions = level.grid.regions
    cells = np.argwhere(regions == np.bincount(regions[walkable]).argmax())[:, ::-1]
    return level, np.random.default_rng(count).choice(cells, count, replace=False)


def run_along(level: gp.Level, start: Any, goal: Any, frames: int) -> Iterator[tuple[float, float]]:
    """Where a player is on each frame, who runs to and fro between two cells."""
    corners = level.layout.centres(level.grid.find_path(start, goal).cells)
    corners = np.r_[corners, corners[-2::-1]]
    along = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
    walked = np.arange(frames) * PLAYER_SPEED / FPS % along[-1]
    return zip(*(np.interp(walked, along, axis).tolist() for axis in corners.T), strict=True)


def seconds(work: Any, *arguments: Any) -> float:
    """The time of one call."""
    return timed(work, [arguments])[0]
