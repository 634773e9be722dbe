"""All that kernels know about a grid."""

from typing import NamedTuple

from gamepath._compile import Array
from gamepath.grid.accelerators.jump_points import Jumps
from gamepath.grid.accelerators.landmarks import Landmarks
from gamepath.grid.topology.regions import Regions
from gamepath.grid.topology.terrain import Terrain


class Tables(NamedTuple):
    """The cells and the arcs of the links, and what is derived from them."""

    terrain: Terrain
    arcs: Array
    regions: Regions
    jumps: Jumps
    landmarks: Landmarks
