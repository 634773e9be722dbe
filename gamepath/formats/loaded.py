"""A level that knows the file it came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Self

from gamepath.formats.rules import Mark
from gamepath.formats.terrain import Terrain
from gamepath.formats.tiled.model import TiledMap
from gamepath.formats.tiled.pictures import DrawnLayer, drawn_layers
from gamepath.formats.tiled.projection import Projection
from gamepath.grid import Grid
from gamepath.level import Layout, Level


class LoadedLevel(Level):
    """The `Level` that `load_map` gives.

    Attributes:
        files: The map's file and the others that were read with it. Images are not read.
        marks: What made its walls and costs.
        tiled_map: All that was read from a Tiled map. None for a text map.
    """

    def __init__(self, grid: Grid, layout: Layout, files: list[Path], marks: list[Mark]) -> None:
        super().__init__(grid, layout)
        self.files = files
        self.marks = marks
        self.tiled_map: TiledMap | None = None
        self._projection: Projection | None = None

    @classmethod
    def _from_terrain(cls, terrain: Terrain, diagonal: str) -> Self:
        cells, tiled_map = terrain.cells, terrain.tiled_map
        grid = Grid(
            terrain.walkable(),
            terrain.cost,
            diagonal,
            tiling=cells.tiling,
            stagger_axis=cells.stagger_axis,
            stagger_index=cells.stagger_index,
        )
        level = cls(grid, cells, tiled_map.files, terrain.marks)
        level.objects, level.origin = terrain.objects, tiled_map.origin
        level.tiled_map, level._projection = tiled_map, terrain.projection
        level._blockers.inherit(terrain.solid_objects, terrain.walls)
        return level

    def drawn_layers(self) -> Iterator[DrawnLayer]:
        """The visible layers from bottom to top, as pictures at points of this level."""
        if self.tiled_map and self._projection:
            yield from drawn_layers(self.tiled_map, self._projection)
