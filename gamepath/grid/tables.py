"""All that kernels know about a grid."""

from typing import Any, NamedTuple

from gamepath._jit import Box, allocating_kernel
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


@allocating_kernel
def boxed(contents: Any) -> Box:
    """A `Box` of these contents, made by a kernel so that the disk cache holds its code."""
    return Box(contents)
