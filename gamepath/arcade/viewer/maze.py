"""Random mazes to watch a search in."""

import random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gamepath.arcade.viewer.scene import Scene
from gamepath.errors import InvalidValueError, LimitError
from gamepath.grid import Grid
from gamepath.level import Level

MUD_COST = 5.0
MAX_SIDE = 1024

_LOOP_SHARE = 0.3  # Of the walls that are left. With only one route, every algorithm finds it.
_MUD_SHARE = 0.16


def generate_maze(width: int, height: int, seed: int = 0, diagonal: str = "never") -> Grid:
    """A maze with loops and patches of mud, in which all floor is connected."""
    if min(width, height) < 3:
        raise InvalidValueError(f"a maze needs at least 3x3 cells, not {width}x{height}")
    if max(width, height) > MAX_SIDE:
        raise LimitError(f"a maze has at most {MAX_SIDE} cells a side, not {width}x{height}")
    dice = random.Random(seed)
    noise = np.random.default_rng(dice.getrandbits(64))
    walkable = _carve(width, height, dice)
    _add_loops(walkable, noise)
    muddy = _patches(width, height, noise) & walkable
    return Grid(walkable, np.where(muddy, MUD_COST, 1.0), diagonal)


def maze_scene(width: int, height: int, seed: int, diagonal: str) -> Scene:
    """A maze with its ends off the corners, so that there is a wrong way for a search to go."""
    level = Level(generate_maze(width, height, seed, diagonal))
    row = height // 4 * 2
    return Scene(level, f"Maze, seed {seed}", (width // 8 * 2, row), (width * 7 // 16 * 2, row))


def _carve(width: int, height: int, dice: random.Random) -> NDArray[np.bool_]:
    """Join the rooms, which are the cells with even x and y, by a random depth-first walk."""
    walkable = np.zeros((height, width), dtype=bool)
    walkable[0, 0] = True
    trail = [(0, 0)]
    while trail:
        x, y = trail[-1]
        fresh = [
            (column, row)
            for column, row in ((x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2))
            if 0 <= column < width and 0 <= row < height and not walkable[row, column]
        ]
        if fresh:
            column, row = dice.choice(fresh)
            walkable[row, column] = walkable[(y + row) // 2, (x + column) // 2] = True
            trail.append((column, row))
        else:
            trail.pop()
    return walkable


def _add_loops(walkable: NDArray[np.bool_], noise: np.random.Generator) -> None:
    for doors in (walkable[::2, 1::2], walkable[1::2, ::2]):
        doors |= noise.random(doors.shape) < _LOOP_SHARE
    around = np.pad(walkable, 1)
    lone_pillars = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    walkable |= lone_pillars


def _patches(width: int, height: int, noise: np.random.Generator) -> NDArray[np.bool_]:
    spacing = max(3, max(width, height) // 16)
    coarse = noise.random((height // spacing + 2, width // spacing + 2), dtype=np.float32)
    smooth = np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC))
    return np.asarray(smooth > np.quantile(smooth, 1 - _MUD_SHARE))
