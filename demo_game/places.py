"""Where things start: at the map's objects, or else at places that the player can reach."""

import itertools
import math
from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import gamepath as gp
from demo_game import Point

ENEMY_KINDS = ("chaser", "guard", "brute", "thief", "bat", "archer")
DOOR_KINDS = ("door", "closed_door", "locked_door")
ITEM_KINDS = ("gem", "heart", "key", "exit")
KINDS = (*ENEMY_KINDS, *DOOR_KINDS, *ITEM_KINDS, "player", "nest", "patrol")

_OTHER_NAMES = {"enemy": "chaser", "s": "player", "g": "exit"}  # Text maps have S and G.
_MIX = ("chaser", "chaser", "guard", "bat", "thief", "brute", "archer")
_MOST_WALKERS = 100  # More enemies than this come as a swarm.
_NEAREST_CELLS = 1200  # On a large map, the game is played on this many cells round the player.
_LEAST_FLOOR = 9
_NEST_SIZE = 100
_LARGEST_NEST = 5000


def kind_of(thing: gp.MapObject) -> str | None:
    """What the game makes of an object, by its class or else its name."""
    words = (text.strip().lower() for text in (thing.type, thing.name))
    kinds = (_OTHER_NAMES.get(word, word) for word in words)
    return next((kind for kind in kinds if kind in KINDS), None)


class Places:
    cells_per_enemy = 60  # On a map with no enemies of its own.

    def __init__(self, level: gp.LoadedLevel) -> None:
        self.level = level
        self._random = np.random.default_rng(1)
        self.objects: dict[str | None, list[gp.MapObject]] = defaultdict(list)
        for thing in level.objects:
            self.objects[kind_of(thing)].append(thing)

    @cached_property
    def player(self) -> Point:
        marked = self.marked("player")
        return marked[0] if marked else self.unmarked_start()

    def unmarked_start(self) -> Point:
        """The middle of the largest open area."""
        regions = np.where(self._floor(), self.level.grid.regions, 0)
        largest = np.bincount(regions.ravel())[1:].argmax() + 1
        cells = np.argwhere(regions == largest)[:, ::-1]
        return self.level.to_point(cells[abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()])

    def marked(self, kind: str) -> list[Point]:
        """The places of the map's objects of one kind, moved out of any wall."""
        fits = (self.level.nearest_fit(thing.position, 4) for thing in self.objects[kind])
        return [point for point in fits if point is not None]

    def gems(self) -> list[Point]:
        return self.marked("gem") or self.pick(4, beyond=0.1)

    def exit(self) -> Point:
        return (self.marked("exit") or self.pick(1, beyond=0.9))[0]

    def enemies(self, count: int | None) -> list[tuple[str, Point]]:
        """The map's own enemies, unless it has none or a `count` is asked for."""
        if count is None:
            marked = [(kind, point) for kind in ENEMY_KINDS for point in self.marked(kind)]
            if marked or self.objects["nest"]:
                return marked + [
                    ("swarmer", point)
                    for nest in self.objects["nest"]
                    for point in self._round(nest)
                ]
            count = min(len(_MIX), 1 + len(self.reachable) // self.cells_per_enemy)
        kinds = itertools.cycle(_MIX if count <= _MOST_WALKERS else ["swarmer"])
        return list(zip(kinds, self.pick(count, beyond=0.35), strict=False))

    def beat_near(self, point: Point) -> list[Point]:
        """The corners of the nearest patrol line, or else a beat made up on the spot."""
        beats = [patrol.points for patrol in self.objects["patrol"]]
        return min(
            beats,
            key=lambda beat: min(math.dist(point, corner) for corner in beat),
            default=[point, *self.pick(2, beyond=0.2)],
        )

    def pick(self, count: int, beyond: float) -> list[Point]:
        """Random places that the player can reach, but not the nearest share of them."""
        cells = self.reachable[: max(_NEAREST_CELLS, 2 * count)]
        cells = cells[int(len(cells) * beyond) :]
        chosen = self._random.choice(cells, count, replace=count > len(cells))
        return [(x, y) for x, y in self.level.layout.centres(chosen).tolist()]

    def _floor(self) -> NDArray[np.bool_]:
        """The open cells that are meant to be walked on, and not the void round a dungeon."""
        level = self.level
        walkable, regions = level.grid.walkable, level.grid.regions
        if not level.tiled_map:
            return walkable
        painted = walkable & level.area(lambda thing: thing.kind == "tile")
        edge = np.concatenate([regions[0], regions[-1], regions[:, 0], regions[:, -1]])
        walled_in = walkable & ~np.isin(regions, edge)
        # A few flowers on a bare map are no floor, nor is a closet a dungeon.
        floors = (cells for cells in (painted, walled_in) if cells.sum() >= _LEAST_FLOOR)
        return next(floors, walkable)

    def _round(self, nest: gp.MapObject) -> list[Point]:
        """Places for a nest's swarm."""
        count = nest.properties.get("count", _NEST_SIZE)
        if not isinstance(count, int | float) or not 0 <= count <= _LARGEST_NEST:
            raise gp.MapError(
                f"the count of nest {nest.id} is {count!r}; make it a number up to {_LARGEST_NEST}"
            )
        spread = self._random.normal(0, 4 * math.sqrt(count), (int(count), 2))
        x, y = self.level.nearest_fit(nest.position, 12) or self.player
        return [self.level.slide((x, y), step, 12) for step in spread.tolist()]

    @cached_property
    def reachable(self) -> NDArray[np.intp]:
        """The cells round the player, nearest first."""
        distance = self.level.grid.distance_field([self.level.to_cell(self.player)]).distance
        cells = np.argwhere(np.isfinite(distance))
        nearest = distance[cells[:, 0], cells[:, 1]].argsort(kind="stable")
        return cells[nearest, ::-1]
