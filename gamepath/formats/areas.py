"""Looks selectors up for a level, long after its map was loaded."""

from dataclasses import dataclass

from gamepath.formats.contents import Contents
from gamepath.formats.selecting import all_names, match
from gamepath.formats.things import Part
from gamepath.level.map_data import Selection
from gamepath.level.selectors import Selector


@dataclass(eq=False)
class TiledAreas:
    """The `MapAreas` of a Tiled map, with the parts that are its walls and its bridges."""

    contents: Contents
    walls: list[Part]
    bridges: list[Part]

    def select(self, selectors: tuple[Selector, ...]) -> Selection:
        contents = self.contents
        chosen = {part: None for each in selectors for part in match(contents, each).parts}
        cells = contents.under(chosen)
        cells |= contents.under((part for part in chosen if part.has_shapes), by_shapes=True)
        x, y = contents.centre_cells(part for part in chosen if not part.has_extent).T
        cells[y, x] = True
        others = contents.walled((part for part in self.walls if part not in chosen), self.bridges)
        return Selection(cells, others, tuple(part.placed for part in chosen if part.placed))

    def knows(self, selector: Selector) -> bool:
        return any(match(self.contents, selector))

    def names(self) -> list[str]:
        return all_names(self.contents)
