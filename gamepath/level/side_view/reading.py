"""Reading a level into the bits of a `Terrain`."""

from collections.abc import Callable

import numpy as np

from gamepath._compile import Array
from gamepath.errors import LimitError
from gamepath.level.areas import Areas, Zone
from gamepath.level.movers import Mover, priced_zones
from gamepath.level.selectors import Selector
from gamepath.level.side_view.terrain import (
    AVOIDED,
    BARBED,
    CHANGE,
    FLOOR,
    LADDER,
    NO_RISING,
    PLANES,
    RIGHTWARD,
    SOLID,
    TURNSTILE,
    Terrain,
)
from gamepath.level.walking.ground import Ground
from gamepath.level.walking.lattice import POINT

# Along each side of the lattice. Further out, a float could not tell touching from overlapping.
MOST_SQUARES = 2**16

_RIGHT, _DOWN, _LEFT, _UP = 1, 2, 3, 4  # The codes of `Lattice.one_way`.
_SQUARES_IN_A_STRIP = 2**20
_MOST_DANGER = 1e6


class TerrainReader:
    """For one kind of mover, with its ladders.

    Attributes:
        surface: Its lattice and links. Refresh it before reading.
    """

    def __init__(
        self, ground: Ground, areas: Areas, mover: Mover, climbs: tuple[Selector, ...]
    ) -> None:
        raster = ground.raster
        if max(raster.shape) > MOST_SQUARES:
            raise LimitError(
                f"bodies with gravity take a map of at most {MOST_SQUARES // raster.parts:,} cells "
                "each way; split this one into several levels"
            )
        self.surface = ground.surface(mover, POINT)
        self._parts, self._tile = raster.parts, raster.parts * raster.layout.subdivide
        self._ladders = Zone(areas, climbs)
        self._hazards = priced_zones(areas, mover.avoid)

    def read_all(self) -> Terrain:
        lattice = self.surface.lattice
        rows, columns = lattice.walkable.shape
        bits = np.zeros((PLANES, rows + 1, columns // 64 + 1), np.uint64)
        cost = np.ones((rows if self._has_costs() else 0, columns, 2), np.float32)
        terrain = Terrain(bits, cost, float(lattice.flat_cost), rows, columns)
        strip = max(_SQUARES_IN_A_STRIP // columns, 1)
        for top in range(0, rows, strip):
            self.read(terrain, [0, top, columns, min(top + strip, rows)])
        return terrain

    def suits(self, terrain: Terrain) -> bool:
        """Whether a terrain can hold the level's costs as they now are."""
        is_flat = not self._has_costs() and self.surface.lattice.flat_cost == terrain.flat_cost
        return is_flat or terrain.cost.size > 0

    def read(self, terrain: Terrain, patch: list[int]) -> bool:
        """Bring a patch (left, top, right, bottom) up to date. Return whether anything differed."""
        lattice, parts, (left, top, right, bottom) = self.surface.lattice, self._parts, patch
        left, right = left // 8 * 8, min(-(-right // 8) * 8, terrain.columns)
        # A square's bits depend on the row above it, and so the row below the patch changes too.
        first, last = max(top - 1, 0), min(bottom + 1, terrain.rows)
        window, inside = np.s_[first:last, left:right], np.s_[first - top + 1 : last - top + 1]

        def inside_of(zone: Zone) -> Array:
            rows, columns = np.r_[first:last] // parts, np.r_[left:right] // parts
            cells = np.r_[rows[0] : rows[-1] + 1][:, None] * (terrain.columns // parts)
            cells = cells + np.r_[columns[0] : columns[-1] + 1]
            found = np.broadcast_to(zone.covers(cells), cells.shape)
            return np.asarray(found.take(columns - columns[0], axis=1)[rows - rows[0]])

        planes = np.zeros((PLANES, bottom - top + 2, -(-(right - left) // 8)), np.uint8)
        platforms = np.zeros_like(planes[0])
        planes[SOLID, inside] = _packed(~lattice.walkable[window])
        planes[LADDER, inside] = _packed(inside_of(self._ladders))
        if lattice.one_way.size:
            ways = lattice.one_way[window]
            platforms[inside] = _packed(ways == _UP)
            planes[NO_RISING, inside] = _packed(ways == _DOWN)
            planes[RIGHTWARD, inside] = _packed(ways == _RIGHT)
            planes[TURNSTILE, inside] = planes[RIGHTWARD, inside] | _packed(ways == _LEFT)
        differs = False
        if terrain.cost.size:
            cost = self._costs_in(window, inside_of)
            differs = not np.array_equal(cost, terrain.cost[window])
            terrain.cost[window] = cost
            planes[AVOIDED, inside] = _packed(cost[..., 1] > 1)
            planes[BARBED] = planes[AVOIDED] & planes[SOLID]

        here, above = planes[:, 1:], planes[:, :-1]
        starts_tile = np.uint8(255) * (np.r_[top : bottom + 1] % self._tile == 0)[:, None]
        tops = here[SOLID] | here[LADDER] & ~above[LADDER]
        here[FLOOR] = (tops | platforms[1:] & (starts_tile | ~platforms[:-1])) & ~above[SOLID]
        here[CHANGE] = np.bitwise_or.reduce(here[:FLOOR] ^ above[:FLOOR]) | here[FLOOR]
        here[CHANGE] |= here[LADDER] & starts_tile
        kept = terrain.bits.view(np.uint8)[:, top : bottom + 1, left // 8 :][..., : here.shape[2]]
        differs = differs or not np.array_equal(kept, here)
        kept[...] = here
        return differs

    def _has_costs(self) -> bool:
        lattice = self.surface.lattice
        return bool(lattice.cost.size or lattice.plan_cost.size or self._hazards)

    def _costs_in(self, window: tuple[slice, slice], inside_of: Callable[[Zone], Array]) -> Array:
        """The slowness of each square, and how many times dearer than that it is in planning."""
        lattice = self.surface.lattice
        is_open = lattice.walkable[window]
        slowness = np.where(
            is_open, lattice.cost[window] if lattice.cost.size else lattice.flat_cost, 1
        )
        danger = np.ones(is_open.shape)
        if lattice.plan_cost.size:
            np.divide(lattice.plan_cost[window], slowness, danger, where=is_open)
        for zone, factor in self._hazards:  # The lattice puts no price on walls, such as spikes.
            danger[~is_open & inside_of(zone)] *= factor
        return np.stack((slowness, danger.clip(max=_MOST_DANGER)), axis=-1).astype(np.float32)


def _packed(mask: Array) -> Array:
    return np.packbits(mask, axis=-1, bitorder="little")
