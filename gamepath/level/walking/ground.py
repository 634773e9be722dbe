"""A level as bodies and sight meet it."""

import functools
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from gamepath.grid import MAX_CELLS
from gamepath.level.areas import Zone
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Ints
from gamepath.level.model import LevelModel
from gamepath.level.movers import WALKER, Mover
from gamepath.level.patches import bounds_of
from gamepath.level.walking.collision import nearest_fit
from gamepath.level.walking.footing import Footing, Sight
from gamepath.level.walking.lattice import (
    NO_COSTS,
    NO_ONE_WAY,
    POINT,
    SPECK,
    Box,
    Lattice,
    Pair,
    box_of,
    node_at,
    place_of,
    span,
)
from gamepath.level.walking.outlines import lay_lattice
from gamepath.level.walking.private_areas import PrivateArea
from gamepath.level.walking.sight import NOWHERE, Patch
from gamepath.level.walking.surface import Surface

# Surfaces that nobody holds are kept while together they have no more nodes than one grid may.
_KEPT_NODES, _FEWEST_KEPT, _MOST_KEPT = MAX_CELLS, 2, 128
_MOST_AREAS_TRIED = 16


class Ground:
    """The lattice of a level: how it lies, and what each kind and size of body finds on it.

    Attributes:
        raster: How the lattice lies over the level's cells. It never changes.
        walker: The footing of the plain kind of mover.
    """

    def __init__(self, model: LevelModel) -> None:
        self._model = model
        self.raster, self._outlines = raster, _ = lay_lattice(model)
        grid = model.grid
        self._diagonal = "both_free" if grid.tiling == "hexagonal" else grid.diagonal
        x, y = raster.origin.tolist()
        self._blank = Lattice(
            walkable=grid.walkable,
            cost=NO_COSTS,
            plan_cost=NO_COSTS,
            one_way=NO_ONE_WAY,
            flat_cost=1.0,
            origin=(x, y),
            axes=tuple(raster.axes.ravel().tolist()),
            inverse=tuple(raster.inverse.ravel().tolist()),
            four_way=self._diagonal == "never",
            squeezes=self._diagonal == "always",
        )
        self.walker = Footing(model, raster, self._outlines, self._blank, WALKER)
        self._footings = WeakValueDictionary({WALKER.key: self.walker})
        self._surfaces = WeakValueDictionary[Hashable, Surface]()
        self._latest = OrderedDict[Surface, None]()
        self._kept = min(max(_KEPT_NODES // raster.size, _FEWEST_KEPT), _MOST_KEPT)

    @property
    def version(self) -> int:
        """A number that grows with every change that bodies or sight can meet."""
        self._model.links.follow_grid()
        return self._model.changes.version

    @property
    def lattice(self) -> Lattice:
        """The squares as a plain walker meets them."""
        self.walker.refresh()
        return self.walker.lattice

    @functools.cached_property
    def viewer(self) -> Sight:
        """What keeps `sight` up to date."""
        return Sight(self._model, self.raster, self._outlines, self._blank)

    @property
    def sight(self) -> Lattice:
        """A lattice whose walkable squares are those that sight passes."""
        self.viewer.refresh()
        return self.viewer.lattice

    def changed_since(self, version: int) -> Ints:
        """Patches that hold every square that has changed since that `version`, links apart."""
        return self.raster.patches_over(self._model.changes.since(version))

    def surface(self, mover: Mover, box: Box) -> Surface:
        """The nodes for one kind and size of body, up to date."""
        diagonal = self._diagonal
        if diagonal == "one_free" or (diagonal == "always" and max(box) > SPECK):
            diagonal = "both_free"  # A body cannot cut a corner.
        shape = span(box.half_x), span(box.half_y), diagonal
        surface = self._surfaces.get(key := (mover.key, shape))
        if surface is None:
            surface = self._surfaces[key] = self._new_surface(mover, shape)
        self._latest[surface] = None
        self._latest.move_to_end(surface)
        if len(self._latest) > self._kept:
            self._latest.popitem(last=False)
        surface.refresh()
        return surface

    def lattice_for(self, mover: Mover) -> Lattice:
        """The squares as one kind of mover meets them. No grid of nodes is built for this."""
        return self.surface(mover, POINT).lattice

    def private_area(self) -> PrivateArea:
        """An empty area for `Mover.avoiding`, which the game never sees."""
        return PrivateArea(self.raster, self._model.changes)

    def own_squares(self, thing: Any) -> Patch:
        """The patch round the squares that a thing blocks, for `sees`, or else NOWHERE."""
        blocker = self._model.blockers.of(thing) if type(thing) is not tuple else None
        if blocker is None:
            return NOWHERE
        if blocker.is_solid_object and self._outlines:
            return bounds_of(self._outlines.objects[thing])
        return bounds_of(self.raster.patches_over(blocker.patches))

    def obstacle(self, mover: Mover, start: Pair, goal: Pair, box: Box = POINT) -> str | None:
        """The name of an area whose crossing would open the way to a goal, if there is one."""
        areas, walls = self._model.areas, ~self._model.grid.walkable
        link_areas = {link.area for link in self._model.links.live()}
        sizes = {}
        for name in dict.fromkeys(areas.all_names()):
            zone = Zone(areas, (name,))
            blocked = int((zone.mask() & walls).sum())
            if blocked or any(map(zone.has_name, link_areas)):
                sizes[name] = blocked
        # A door says more than the wall that it is set in, so the smallest come first.
        for name in sorted(sizes, key=sizes.__getitem__)[:_MOST_AREAS_TRIED]:
            crosser = replace(WALKER, crosses=(*mover.crosses, name), floor=mover.floor)
            surface = self.surface(crosser, box)
            x, y = nearest_fit(surface.lattice, box, *start)
            if not np.isnan(x) and surface.destination(node_at(box, x, y), goal)[1]:
                return name
        return None

    def box(self, size: Point) -> Box:
        """The box of a body of this size: never less than a point, nor absurdly large."""
        return box_of(self._blank, *size)

    def place(self, point: Point) -> Pair:
        """A point of the world as a place on the lattice."""
        return place_of(self._blank, *point)

    def points(self, places: Floats | Pair) -> Floats:
        """Places on the lattice as points of the world."""
        return places @ self.raster.axes + self.raster.origin

    def cell_under(self, place: Pair) -> tuple[int, int]:
        """The level's cell at a place. It may be off the map."""
        x, y = self.raster.cells_at(np.array(place)).tolist()
        return x, y

    def _new_surface(self, mover: Mover, shape: tuple[int, int, str]) -> Surface:
        model = self._model
        footing = self._footings.get(mover.key)
        if footing is None:
            footing = Footing(model, self.raster, self._outlines, self._blank, mover)
            self._footings[mover.key] = footing
        grid = model.grid
        # Bodies pay for the pixels that they walk, whatever a turn-based game charges for a step.
        is_grid = (
            footing is self.walker
            and self.raster.is_grid
            and (*shape, grid.diagonal_cost, grid.cost_on) == (1, 1, grid.diagonal, 2**0.5, "mean")
        )
        return Surface(footing, model.links, *shape, grid if is_grid else None)
