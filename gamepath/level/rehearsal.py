"""Tiny levels, used once, so that this layer's kernels are loaded before the first real frame."""

from types import SimpleNamespace

import numpy as np

from gamepath._compile import rehearsal
from gamepath.grid import Grid
from gamepath.level.level import Level
from gamepath.level.map_data import MapData, Stamp
from gamepath.level.objects import Shape
from gamepath.level.walking.lattice import POINT
from gamepath.level.walking.sight import sight_reaches

_ROOM = "..#..\n.....\n..#.."
_TRIANGLE = np.array([(-0.4, 0), (0.4, -0.3), (0.3, 0.4)])


def rehearse_level() -> None:
    """Load all that a game can ask of a level in a frame."""
    _rehearse_edits()
    _rehearse_steps()
    _rehearse_routes()


@rehearsal
def _rehearse_edits() -> None:
    level = Level(Grid.from_text(_ROOM, tiling="staggered"), tile_size=1)
    level.set_area("mud", cells=[(0, 0)])
    surface = level.ground.surface(level.mover(avoid={"mud": 2}), POINT)
    surface.prepare()
    level.block(SimpleNamespace(position=(0.5, 0.5), hit_box=SimpleNamespace(points=_TRIANGLE)))
    level.grid.block((1, 1))
    level.grid.edit([(1, 1)], walkable=True)
    surface.refresh()


@rehearsal
def _rehearse_steps() -> None:
    level, tower = Level(Grid.from_text(_ROOM), tile_size=1), SimpleNamespace(position=(4.5, 0.5))
    level.block(tower)
    level.can_see((0.5, 0.5), tower)
    sight_reaches(level.ground.sight, np.ones((1, 2)), np.ones((1, 2)))
    level.slide(level.nearest_fit((2.5, 0.5), 1), (1, 1), 1)


@rehearsal
def _rehearse_routes() -> None:
    level = Level(Grid.from_text(_ROOM), tile_size=1)
    level.find_route((0.5, 0.5), (4.5, 0.5), 0.5)
    level.link((0.5, 0.5), (4.5, 0.5), area="stairs")
    level.find_route((0.5, 0.5), (4.5, 0.5), crosses="stairs")
    level.ground.obstacle(level.mover(), (0.5, 0.5), (2.5, 0.5))


@rehearsal
def _rehearse_shapes_and_gaps() -> None:
    """These are needed only while a game sets up, so nothing has to call this."""
    level = Level(Grid.from_text(_ROOM), tile_size=1)
    stamp = Stamp((Shape(_TRIANGLE),), np.array([(2.5, 0.5)]))
    level.use_map(MapData(~level.grid.walkable, stamps=[stamp], shaped=~level.grid.walkable))
    level.narrow_gaps(1.5)
