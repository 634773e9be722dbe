"""A level that knows the file it came from."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from gamepath.formats import saving
from gamepath.formats.areas import TiledAreas
from gamepath.formats.contents import Contents
from gamepath.formats.files import as_map_error, within
from gamepath.formats.rules import Mark
from gamepath.formats.terrain import Terrain
from gamepath.formats.tiled.model import TiledMap
from gamepath.formats.tiled.pictures import DrawnLayer, drawn_layers
from gamepath.grid import Grid
from gamepath.level import Layout, Level
from gamepath.level.layout import Floats
from gamepath.level.map_data import MapData


class LoadedLevel(Level):
    """The `Level` that `load_map` gives.

    Attributes:
        files: The map's file and the others that were read with it. Images are not read.
        marks: What each layer does, and why.
        idle_layers: The names of the layers that do nothing, each with the reason.
    """

    def __init__(self, grid: Grid, layout: Layout, files: list[Path], marks: list[Mark]) -> None:
        super().__init__(grid, layout)
        self.files = files
        self.marks = marks
        self.idle_layers: list[tuple[str, str]] = []

    @classmethod
    def from_data(
        cls,
        data: MapData,
        cost: Floats | None,
        layout: Layout,
        steps: dict[str, Any],
        files: list[Path],
        marks: list[Mark],
    ) -> Self:
        """Internal: the level with these walls and costs. `steps` are arguments of `Grid`."""
        grid = Grid(
            data.walkable(),
            cost,
            transparent=data.transparent(),
            tiling=layout.tiling,
            stagger_axis=layout.stagger_axis,
            stagger_index=layout.stagger_index,
            **steps,
        )
        level = cls(grid, layout, files, marks)
        level.use_map(data)
        return level

    @classmethod
    def from_terrain(cls, contents: Contents, terrain: Terrain, steps: dict[str, Any]) -> Self:
        """Internal: the level of a Tiled map."""
        tiled_map = contents.tiled_map
        level = cls.from_data(
            terrain.data, terrain.cost(), contents.layout, steps, tiled_map.files, terrain.marks
        )
        level.objects, level.origin = contents.objects, tiled_map.origin
        level.idle_layers = terrain.idle_layers
        for direction, cells in terrain.one_way_cells().items():
            level.grid.set_one_way(cells, direction)
        for link in terrain.links:
            with within(f"the link of {link.part}"), as_map_error():
                level.link(link.a, link.b, link.length, link.both_ways, link.area)
        return level

    @property
    def tiled_map(self) -> TiledMap | None:
        """All that was read from a Tiled map. None for a text map."""
        return self._contents.tiled_map if self._contents else None

    def drawn_layers(self) -> Iterator[DrawnLayer]:
        """The visible layers from bottom to top, as pictures at points of this level."""
        if contents := self._contents:
            for layer in drawn_layers(contents.tiled_map, contents.projection):
                yield replace(layer, centres=contents.to_level(layer.centres))

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        own = [state["extra"].pop(name) for name in ("files", "marks", "idle_layers")]
        return state | {"map_areas": None, "file": saving.saved(state["map_areas"], *own)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        file = state["file"] if "file" in state else saving.from_first_release(self)
        self.areas.map_areas = saving.restored_areas(file)
        self.files, self.idle_layers = list(map(Path, file["files"])), file["idle_layers"]
        self.marks = list(map(Mark._make, file["marks"]))

    @property
    def _contents(self) -> Contents | None:
        areas = self.areas.map_areas
        return areas.contents if isinstance(areas, TiledAreas) else None
