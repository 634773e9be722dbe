"""A level that knows the file it came from."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gamepath.formats.tiled.model import TiledMap
from gamepath.formats.tiled.pictures import DrawnLayer, drawn_layers
from gamepath.formats.tiled.projection import Projection
from gamepath.grid import Grid
from gamepath.level import Layout, Level


class Mark(NamedTuple):
    """One reason why a map has the walls and costs that it has.

    Attributes:
        layer: The layer's name, after those of its groups. In a text map, a character.
        effect: "wall", "reopen", "floor" or "cost".
        why: The name, property or option that has this effect.
        cost: The cost, for that effect.
    """

    layer: str
    effect: str
    why: str
    cost: float | None = None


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

    def drawn_layers(self) -> Iterator[DrawnLayer]:
        """The visible layers from bottom to top, as pictures at points of this level."""
        if self.tiled_map and self._projection:
            yield from drawn_layers(self.tiled_map, self._projection)
