"""One kind of body's graph of footholds and moves, kept in step with the level's edits."""

import math
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from gamepath._compile import Array, record
from gamepath.level.areas import Areas
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.links import Link
from gamepath.level.movers import Mover
from gamepath.level.side_view.footholds import find_footholds, firm_spot
from gamepath.level.side_view.goals import GOAL, track
from gamepath.level.side_view.moves import connect, forget_moves
from gamepath.level.side_view.physique import Physique, body_on
from gamepath.level.side_view.reading import TerrainReader
from gamepath.level.side_view.search import GoalSearch
from gamepath.level.side_view.steering import FLIGHT
from gamepath.level.side_view.tables import (
    NONE,
    PASSAGE,
    Record,
    bucket_column,
    bucket_row,
    new_tables,
)
from gamepath.level.side_view.terrain import SOLID, TURNSTILE
from gamepath.level.walking.ground import Ground

_KEPT_GRAPHS = 16
_KEPT_SEARCHES = 16
_MOST_PATCHES = 256  # With more, building anew is quicker than mending.


class LedgeGraph:
    """Where a body can rest, and each move between those places that it can really make.

    Attributes:
        tables: The graph for compiled code. It is replaced as it grows.
        links: The links of the level that the body may use, by their numbers in the tables.
    """

    def __init__(self, ground: Ground, areas: Areas, mover: Mover, physique: Physique) -> None:
        self.ground, self.areas, self.mover, self.physique = ground, areas, mover, physique
        self._reader = TerrainReader(ground, areas, mover, physique.climbs)
        self.links: dict[int, Link] = {}
        self._link_numbers: dict[Link, int] = {}
        self._link_count = 0
        self._searches = OrderedDict[object, GoalSearch]()
        self._spare_search: GoalSearch | None = None
        self._flight = record(FLIGHT)
        self._edition, self._version = 0, ground.version
        self._build()
        self._finish()

    def refresh(self) -> None:
        """Take up the edits made to the level since the last call."""
        ground = self.ground
        if self._version == ground.version:
            return
        reader, terrain = self._reader, self.tables.terrain
        reader.surface.refresh()
        patches = ground.changed_since(self._version).tolist()
        if not reader.suits(terrain) or len(patches) > _MOST_PATCHES:
            self._build()
        else:
            patches = [patch for patch in patches if reader.read(terrain, patch)]
            if not patches and self._usable_links() == list(self._link_numbers):
                self._version = ground.version
                return
            self._mend(patches)
        self._finish()

    def goal_at(self, point: Point, size: Point = (0, 0)) -> Record:
        """The place on the ground for a point, or for a box that is centred on it."""
        goal, box = record(GOAL), self.ground.box(size)
        half_height = box.half_y if size[1] else 0.0
        track(self.tables, goal, *self.ground.place(point), box.half_x, half_height, 0.0)
        return goal

    def search_to(self, goals: Array, start: int) -> tuple[GoalSearch, bool]:
        """The search that leads to the nearest of some goals, and whether it is a new one."""
        body, holds = self.tables.body, goals["hold"]
        loose = goals[holds == NONE]
        cells = loose["x"] // body.stride, loose["y"] // body.tile_height
        search, is_new = self.kept_search(tuple(each.tobytes() for each in (holds, *cells)))
        if is_new:
            search.begin_at(goals, start)
        return search, is_new

    def kept_search(self, key: object) -> tuple[GoalSearch, bool]:
        """The search with this key, and whether it is a new one that the caller must begin."""
        searches = self._searches
        if key in searches:
            searches.move_to_end(key)
            return searches[key], False
        oldest = searches.popitem(last=False)[1] if len(searches) >= _KEPT_SEARCHES else None
        searches[key] = oldest if oldest and not oldest.is_lent else GoalSearch(self.tables)
        return searches[key], True

    def costs_from(
        self, holds: Sequence[int], *, outward: bool = True, most: int = 2**62
    ) -> Floats:
        """For each foothold, the seconds from the nearest of these, or else to it.

        It is infinite beyond the `most` that are nearest, and their neighbours.
        """
        seeds = np.array(holds, np.int64)
        search = self._spare_search = self._spare_search or GoalSearch(self.tables)
        return search.begin(seeds, np.zeros(len(seeds)), outward=outward).finish(most)

    def centres(self, feet: Floats) -> Floats:
        """Places of the body's feet as the points of the world where its centre then is."""
        return self.ground.points(feet - (0, self.ground.box(self.physique.size).half_y))

    def _build(self) -> None:
        terrain, layout = self._reader.read_all(), self.ground.raster.layout
        self.tables = new_tables(
            terrain, body_on(self._reader.surface.lattice, layout, self.physique)
        )
        self._mend([[0, 0, terrain.columns, terrain.rows]])

    def _mend(self, patches: list[list[int]]) -> None:
        """Find anew the footholds near some patches, and all the moves that come near those."""
        tables, body = self.tables, self.tables.body
        tables.tally.barriers = sum(
            1 << plane
            for plane in range(TURNSTILE + 1)
            if plane == SOLID or tables.terrain.bits[plane].any()
        )
        blocks = []
        for left, top, right, bottom in patches:
            first = bucket_column(tables, left - body.half_width - 1)
            last = bucket_column(tables, right + body.half_width + 1)
            upper = bucket_row(tables, top - body.step - 1)
            lower = bucket_row(tables, bottom + body.height + 1)
            blocks.append((int(first), int(upper), int(last), int(lower)))
            lowest = (
                math.inf if lower == len(tables.buckets) - 1 else (lower + 1) * body.tile_height
            )
            edges = first * body.stride, upper * body.tile_height, (last + 1) * body.stride, lowest
            forget_moves(tables, *map(float, edges))
        for block in blocks:
            while not find_footholds(self.tables, *block):
                self.tables = self.tables._replace(holds=_doubled(self.tables.holds))
        while not connect(self.tables, self._flight):
            tables = self.tables
            if tables.tally.moves == len(tables.moves):
                tables = tables._replace(moves=_doubled(tables.moves))
            if 2 * tables.tally.entries > len(tables.entries) or tables is self.tables:
                tables = tables._replace(entries=_doubled(tables.entries))
            self.tables = tables

    def _finish(self) -> None:
        self._edition += 1
        self.tables.tally.version, self._version = self._edition, self.ground.version
        self._place_links()
        self._searches.clear()
        self._spare_search = None

    def _usable_links(self) -> list[Link]:
        return self._reader.surface.footing.links()

    def _place_links(self) -> None:
        """Join the footholds under the ends of each link."""
        tables, passages, known = self.tables, [], self._link_numbers
        self._link_numbers = {}
        for link in self._usable_links():
            self._link_count += link not in known
            number = self._link_numbers[link] = known.get(link, self._link_count)
            ends = [self.goal_at(point) for point in (link.a, link.b)]
            if any(end.hold == NONE for end in ends):
                continue
            seconds = link.length / abs(self.ground.lattice.axes[0]) / tables.body.speed
            for start, end in [ends, ends[::-1]][: 1 + link.both_ways]:
                takeoff, landing = (
                    firm_spot(tables, tables.holds.view(np.recarray)[each.hold], each.x)
                    for each in (start, end)
                )
                passages.append((start.hold, end.hold, number, takeoff, landing, seconds))
        self.links = {number: link for link, number in self._link_numbers.items()}
        for linked, rows in ((False, tables.passages), (True, np.array(passages, PASSAGE))):
            tables.holds["has_link"][np.r_[rows["source"], rows["target"]]] = linked
        self.tables = tables._replace(passages=rows)


class LedgeGraphs:
    """The latest few graphs of a level."""

    def __init__(self, ground: Ground, areas: Areas) -> None:
        self._ground, self._areas = ground, areas
        self._graphs = OrderedDict[object, LedgeGraph]()

    def get(self, mover: Mover, physique: Physique) -> LedgeGraph:
        """The graph for a kind of body, up to date."""
        graphs, key = self._graphs, (mover.key, physique)
        if key not in graphs:
            graphs[key] = LedgeGraph(self._ground, self._areas, mover, physique)
            if len(graphs) > _KEPT_GRAPHS:
                graphs.popitem(last=False)
        graphs.move_to_end(key)
        graphs[key].refresh()
        return graphs[key]


def _doubled(table: Array) -> Array:
    grown = np.zeros(2 * len(table), table.dtype)
    grown.view(np.uint8)[: table.nbytes] = table.view(np.uint8)
    return grown
