"""The lattice as one kind of mover meets it, or as sight does, kept in step with the level."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from gamepath.grid.checks import MAX_COST, MIN_COST, read_only
from gamepath.level.areas import Index, Zone
from gamepath.level.blockers import UNTOUCHED, Blocker, Tally
from gamepath.level.layout import Floats, Ints
from gamepath.level.links import Link
from gamepath.level.model import LevelModel
from gamepath.level.movers import Mover, priced_zones
from gamepath.level.patches import Mask
from gamepath.level.walking.lattice import NO_COSTS, NO_ONE_WAY, Lattice
from gamepath.level.walking.outlines import Outlines
from gamepath.level.walking.queries import Queries
from gamepath.level.walking.raster import Raster
from gamepath.level.walls import BUILT, CARVED, MAP_SHAPED, OPAQUE, REOPENED

# The lattice of a staggered map is turned by 45°, and the grid's directions with it.
_TURNED_DIRECTIONS = np.array([0, 8, 5, 6, 7], np.uint8)


class _Obstacles:
    """Finds the squares that walls and blockers leave free, for someone who passes some of them."""

    def __init__(
        self,
        model: LevelModel,
        raster: Raster,
        outlines: Outlines | None,
        passes: Callable[[Blocker], bool],
    ) -> None:
        def tally(shape: tuple[int, int], of_map: bool, patches_of: Any) -> Tally:
            def counted(blocker: Blocker) -> Any:
                counts = blocker.is_solid_object == of_map and not passes(blocker)
                return patches_of(blocker) if counts else None

            return model.blockers.listen(Tally(shape, counted))

        self._outlines = outlines
        self._by_game = tally(model.areas.shape, False, lambda blocker: blocker.patches)
        self._by_map = self._by_shapes = None
        if model.blockers.solid_objects:
            self._by_map = tally(model.areas.shape, True, lambda blocker: blocker.patches)
            if outlines:
                self._by_shapes = tally(raster.shape, True, lambda it: outlines.objects[it.thing])

    def read(self, squares: Index, cells: Index, flags: Any, walls: Mask) -> tuple[Mask, Mask]:
        """Which squares are free of all but the game's blockers, and which are free of all.

        `flags` and `walls` have a column for each square, as the arrays that `cells` picks do.
        """
        if self._outlines:
            is_shaped = flags & (MAP_SHAPED | REOPENED | BUILT) == MAP_SHAPED
            walls = walls & (~is_shaped | self._outlines.tiles[squares])
        blocked = self._by_game.counts[cells] > 0
        if self._by_map:
            objects = self._by_map.counts[cells]
            if self._outlines and self._by_shapes:
                shapes = self._by_shapes.counts[squares]
                objects = np.where(
                    self._outlines.tips[squares], shapes, np.minimum(objects, shapes)
                )
            objects = objects * (flags & CARVED == 0)
            walls, blocked = walls | (objects >= UNTOUCHED), blocked | (objects > 0)
        return ~walls.any(axis=0), ~(walls | blocked).any(axis=0)


class _Costs:
    """A cost for each square, with bounds on those of the free ones. The bounds only widen.

    It has no array for as long as all squares cost the same.
    """

    def __init__(self, shape: tuple[int, int], flat_cost: float) -> None:
        self._shape = shape
        self.lowest_cost = self.highest_cost = flat_cost

    @functools.cached_property
    def _array(self) -> Floats:
        return np.full(self._shape, self.lowest_cost)

    @property
    def cost(self) -> Floats:
        return read_only(self._array)

    def write(self, squares: Index, costs: Floats | float, free: Mask) -> None:
        met = costs[free] if isinstance(costs, np.ndarray) else np.array(costs)
        lowest, highest = met.min(initial=self.lowest_cost), met.max(initial=self.highest_cost)
        if lowest == highest:
            return
        self._array.ravel()[squares] = costs
        self.lowest_cost, self.highest_cost = float(lowest), float(highest)


class _View(ABC):
    """A `Lattice` that is worked out from a level, a few changed patches at a time.

    Attributes:
        lattice: As of the last `refresh`. Its arrays are live; it is replaced when one is.
    """

    lattice: Lattice

    def __init__(self, model: LevelModel, raster: Raster, has_arrays: bool) -> None:
        self._model, self._raster, self._has_arrays = model, raster, has_arrays
        self._changes = model.changes
        self.version = model.changes.version
        if has_arrays:
            for squares in raster.squares_in():
                self._update(squares)
        self.lattice = self._current_lattice()

    @functools.cached_property
    def queries(self) -> Queries:
        """Quick answers on this lattice, in the world's pixels."""
        return Queries(self.lattice)

    def refresh(self) -> None:
        """Take up the edits made to the level since the last call."""
        if self.version == self._changes.version:
            return
        if self._has_arrays:
            for squares in self._raster.squares_in(self.changed_since(self.version)):
                self._update(squares)
        self.version = self._changes.version
        lattice, old = self._current_lattice(), self.lattice
        if any(new is not was and _differ(new, was) for new, was in zip(lattice, old, strict=True)):
            self.lattice = lattice
            vars(self).pop("queries", None)

    def changed_since(self, version: int) -> Ints:
        """Patches that hold every square that has changed since that version."""
        return self._raster.patches_over(self._changes.since(version, self._heeds_areas()))

    def _heeds_areas(self) -> bool:
        return False

    @abstractmethod
    def _update(self, squares: Index) -> None:
        """Work these squares out afresh."""

    @abstractmethod
    def _current_lattice(self) -> Lattice:
        """The lattice of the arrays as they are."""


def _differ(new: Any, old: Any) -> bool:
    """Whether a field of a lattice has changed. Two views of one array are the same."""
    if isinstance(new, np.ndarray):
        return bool(new.shape != old.shape or (new.size and not np.may_share_memory(new, old)))
    return bool(new != old)


class Sight(_View):
    """The squares that sight passes."""

    def __init__(
        self, model: LevelModel, raster: Raster, outlines: Outlines | None, blank: Lattice
    ) -> None:
        self._blank = blank
        if not raster.is_grid:
            self._obstacles = _Obstacles(model, raster, outlines, lambda it: it.see_through)
            self._clear = np.empty(raster.shape, bool)
        super().__init__(model, raster, not raster.is_grid)

    def _update(self, squares: Index) -> None:
        cells, _, on_map = self._raster.cells_under(squares)
        flags = self._model.walls.state.flags.ravel()[cells] * on_map
        walls = (flags & OPAQUE > 0) | ~on_map
        self._clear.ravel()[squares] = self._obstacles.read(squares, cells, flags, walls)[1]

    def _current_lattice(self) -> Lattice:
        clear = read_only(self._clear) if self._has_arrays else self._model.grid.transparent
        return self._blank._replace(walkable=clear)


class Footing(_View):
    """The squares that one kind of mover may stand on, and what they cost it.

    Where its walls or its costs are the same as the grid's, it shares the grid's array.
    """

    def __init__(
        self,
        model: LevelModel,
        raster: Raster,
        outlines: Outlines | None,
        blank: Lattice,
        mover: Mover,
    ) -> None:
        areas, shape = model.areas, raster.shape
        self._blank, self._private_avoid = blank, mover.private_avoid
        self._crossed = Zone(areas, mover.crosses)
        self._passed = Zone(areas, mover.crosses + (mover.floor or ()))
        self._floor = None if mover.floor is None else Zone(areas, mover.floor)
        self._prices = priced_zones(areas, mover.costs)
        self._factors = priced_zones(areas, mover.avoid)
        self._zones = [self._passed, *(zone for zone, _ in self._prices + self._factors)]
        self._crosses = bool(mover.crosses)
        self._obstacles = self._costs = self._plan_costs = None
        self._fixed, self._walkable = model.walls.state.free, model.grid.walkable
        self._one_way = NO_ONE_WAY
        has_objects = bool(model.blockers.solid_objects)
        if not raster.is_grid or mover.crosses or mover.floor is not None or has_objects:
            self._obstacles = _Obstacles(model, raster, outlines, self._passed.owns)
            self._fixed, self._walkable = np.empty(shape, bool), np.empty(shape, bool)
        if not raster.is_grid or mover.crosses or mover.costs or self._floor:
            self._costs = _Costs(shape, model.grid.lowest_cost)
        if mover.avoid or mover.private_avoid:
            self._plan_costs = _Costs(shape, model.grid.lowest_cost)
        super().__init__(model, raster, bool(self._obstacles or self._costs or self._plan_costs))

    @property
    def fixed_lattice(self) -> Lattice:
        """The lattice without the game's blockers."""
        return self.lattice._replace(walkable=read_only(self._fixed))

    def links(self) -> list[Link]:
        """The links that this kind may use."""
        live = self._model.links.live()
        return [link for link in live if link.area is None or self._passed.has_name(link.area)]

    def _heeds_areas(self) -> bool:
        return bool(self._private_avoid) or any(zone.game_areas for zone in self._zones)

    def _update(self, squares: Index) -> None:
        cells, centres, on_map = self._raster.cells_under(squares)
        if self._obstacles:
            state = self._model.walls.state
            flags = state.flags.ravel()[cells] * on_map
            walls = ~state.free.ravel()[cells] & ~self._passed.owns_walls(cells, flags) | ~on_map
            fixed, walkable = self._obstacles.read(squares, cells, flags, walls)
            if self._floor:
                on_floor = np.broadcast_to(self._floor.covers(cells), walls.shape).all(axis=0)
                fixed, walkable = fixed & on_floor, walkable & on_floor
            self._fixed.ravel()[squares], self._walkable.ravel()[squares] = fixed, walkable
        if self._costs or self._plan_costs:
            self._update_costs(squares, centres)
        if not self._model.grid.one_way.size:
            self._one_way = NO_ONE_WAY
        elif self._crosses or not self._raster.is_grid:
            self._update_one_way(squares, centres, np.atleast_2d(on_map)[0])

    def _update_costs(self, squares: Index, cells: Index) -> None:
        grid, free = self._model.grid, self._fixed.ravel()[squares]
        # The grid's lowest and highest cost leave out its walls, but a mover's floor may be there.
        is_flat = grid.lowest_cost == grid.highest_cost and not self._floor
        costs: Any = grid.lowest_cost if is_flat else grid.cost.ravel()[cells]
        if self._costs:
            for zone, price in [(self._crossed, 1.0), *self._prices]:
                if (covered := zone.covers(cells)).any():
                    costs = np.where(covered, price, costs)
            self._costs.write(squares, costs, free)
        if self._plan_costs:
            avoided = [(zone.covers(cells), factor) for zone, factor in self._factors]
            avoided += [(area.holds[squares], factor) for area, factor in self._private_avoid]
            for covered, factor in avoided:
                if covered.any():
                    costs = np.where(covered, np.clip(costs * factor, MIN_COST, MAX_COST), costs)
            self._plan_costs.write(squares, costs, free)

    def _update_one_way(self, squares: Index, cells: Index, on_map: Mask) -> None:
        if not self._one_way.size:
            self._one_way = np.zeros(self._raster.shape, np.uint8)
        directions = self._model.grid.one_way.ravel()[cells] * (
            on_map & ~self._crossed.covers(cells)
        )
        if self._raster.layout.tiling == "staggered":
            directions = _TURNED_DIRECTIONS[directions]
        self._one_way.ravel()[squares] = directions

    def _current_lattice(self) -> Lattice:
        grid = self._model.grid
        costs = self._costs or grid
        flat_cost, is_flat = costs.lowest_cost, costs.lowest_cost == costs.highest_cost
        cost = plan_cost = NO_COSTS if is_flat else costs.cost
        plan = self._plan_costs
        if plan and not (is_flat and plan.lowest_cost == plan.highest_cost == flat_cost):
            plan_cost = plan.cost
        one_way = NO_ONE_WAY
        if grid.one_way.size:
            one_way = read_only(self._one_way) if self._one_way.size else grid.one_way
        return self._blank._replace(
            walkable=read_only(self._walkable),
            cost=cost,
            plan_cost=plan_cost,
            flat_cost=flat_cost,
            one_way=one_way,
        )
