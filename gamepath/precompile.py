"""Compile every kernel now, so that no later start has to: `python -m gamepath.precompile`."""

import contextlib

from gamepath.crowd import Crowd
from gamepath.graphs import Search
from gamepath.grid import Grid
from gamepath.level import Level


def precompile() -> None:
    grid = Grid.from_text("..#..\n.....\n..#..")
    level = Level(grid, tile_size=1)
    Crowd(level)  # It rehearses all that a frame needs.
    level.narrow_gaps(1.5)
    grid.find_nearest((0, 0), [(4, 0)])
    grid.line_of_sight((0, 0), (4, 0))
    Search((0, 0), (4, 0), grid).h((0, 0))
    grid.block((0, 0))
    with contextlib.suppress(ImportError):  # With no OpenGL, no game can use these either.
        _precompile_for_arcade()


def _precompile_for_arcade() -> None:
    import arcade

    from gamepath.arcade import AStarBarrierList

    walker, wall = arcade.SpriteSolidColor(8, 8), arcade.SpriteSolidColor(8, 8)
    AStarBarrierList(walker, [wall], 8, 0, 16, 0, 16)


if __name__ == "__main__":
    precompile()
