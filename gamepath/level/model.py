"""All that a level holds, which bodies and sight can meet."""

from collections.abc import Sequence

from gamepath.grid import Grid
from gamepath.level.areas import Areas
from gamepath.level.blockers import Blockers
from gamepath.level.changes import Changes
from gamepath.level.layout import Layout
from gamepath.level.links import Links
from gamepath.level.map_data import MapData, Stamp
from gamepath.level.walls import Walls


class LevelModel:
    """The parts of a level, which `Level` edits and `Ground` reads."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.changes = Changes(layout)
        self.walls = Walls(grid, self.changes)
        self.blockers = Blockers(self.walls)
        self.areas = Areas(layout, self.blockers, self.changes)
        self.links = Links(grid, layout, self.changes)
        self.stamps: Sequence[Stamp] = ()

    def use_map(self, data: MapData) -> None:
        self.walls.use_map(data)
        self.stamps, self.areas.map_areas = data.stamps, data.areas
        self.blockers.know(data.solid_objects)
        self.blockers.inherit(
            self.blockers.new(solid.thing, solid.patches)._replace(is_untouched=True)
            for solid in data.solid_objects
        )
