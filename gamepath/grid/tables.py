"""All that kernels know about a grid."""

from typing import NamedTuple

from gamepath.grid.jumps import Jumps
from gamepath.grid.landmarks import Landmarks
from gamepath.grid.regions import Regions
from gamepath.grid.terrain import Terrain


class Tables(NamedTuple):
    """The cells, and what is derived from them."""

    terrain: Terrain
    regions: Regions
    jumps: Jumps
    landmarks: Landmarks
