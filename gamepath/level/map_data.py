"""What a map's file tells a level, beyond its grid."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from gamepath.level.layout import Floats, Ints
from gamepath.level.objects import MapObject, Shape
from gamepath.level.patches import Mask, paint
from gamepath.level.selectors import Selector


class Stamp(NamedTuple):
    """Wall tiles that do not fill their cells: shapes round (0, 0), copied to (n, 2) points."""

    shapes: tuple[Shape, ...]
    points: Floats


class SolidObject(NamedTuple):
    """An object that starts blocked, and the patches of cells that it covers."""

    thing: MapObject
    patches: Ints
    see_through: bool = False


class Selection(NamedTuple):
    """What some selectors stand for in a map.

    Attributes:
        cells: The cells under the selected tiles and objects.
        other_walls: The cells that are blocked by tiles which are not selected.
        objects: The selected objects.
    """

    cells: Mask
    other_walls: Mask
    objects: tuple[MapObject, ...] = ()


class MapAreas(Protocol):
    """Looks selectors up in a map. It is pickled with its level."""

    def select(self, selectors: tuple[Selector, ...]) -> Selection:
        """All that any of the selectors stands for."""

    def knows(self, selector: Selector) -> bool:
        """Whether a selector stands for anything."""

    def names(self) -> list[str]:
        """The names that select something."""


class MapData(NamedTuple):
    """The walls of a map, and what they are made of.

    Attributes:
        walls: The cells that tiles block, and those without floor.
        opaque: The walls that stop sight, or None if all do.
        areas: Looks selectors up.
        solid_objects: The objects that block.
        stamps: The shapes of wall tiles that do not fill their cells.
        shaped: The walls that nothing but those shapes blocks.
    """

    walls: Mask
    opaque: Mask | None = None
    areas: MapAreas | None = None
    solid_objects: Sequence[SolidObject] = ()
    stamps: Sequence[Stamp] = ()
    shaped: Mask | None = None

    def walkable(self) -> Mask:
        """The cells that neither walls nor objects block."""
        return _without(self.walls, self.solid_objects)

    def transparent(self) -> Mask | None:
        """The cells that sight passes, or None if those are the walkable ones."""
        opaque_objects = [solid for solid in self.solid_objects if not solid.see_through]
        if self.opaque is None and len(opaque_objects) == len(self.solid_objects):
            return None
        return _without(self.walls if self.opaque is None else self.opaque, opaque_objects)


def _without(walls: Mask, objects: Sequence[SolidObject]) -> Mask:
    free = ~walls
    for solid in objects:
        paint(free, solid.patches, False)
    return free
