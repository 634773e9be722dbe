"""Where things start: at the map's objects, or else at places that the player can reach."""

import itertools
import math
from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import gamepath as gp
from demo_game import Point

ENEMY_KINDS = ("chaser", "guard", "brute", "thief")
KINDS = (*ENEMY_KINDS, "player", "nest", "gem", "heart", "exit", "door", "closed_door", "patrol")

_OTHER_NAMES = {"enemy": "chaser", "s": "player", "g": "exit"}  # Text maps have S and G.
_MIX = ("chaser", "chaser", "guard", "chaser", "thief", "brute")
_MOST_WALKERS = 100  # More enemies than this come as a swarm.
_NEAREST_CELLS = 1200  # On a large map, the game is played on this many cells round the player.
_NEST_SIZE = 100
_LARGEST_NEST = 5000


def kind_of(thing: gp.MapObject) -> str | None:
    """What the game makes of an object, by its class or else its name."""
    words = (text.strip().lower() for text in (thing.type, thing.name))
    kinds = (_OTHER_NAMES.get(word, word) for word in words)
    return next((kind for kind in kinds if kind in KINDS), None)


class Places:
    def __init__(self, level: gp.Level) -> None:
        self._level = level
        self._random = np.random.default_rng(1)
        self.objects: dict[str | None, list[gp.MapObject]] = defaultdict(list)
        for thing in level.objects:
            self.objects[kind_of(thing)].append(thing)

    @cached_property
    def player(self) -> Point:
        if marked := self.marked("player"):
            return marked[0]
        regions = self._level.grid.regions
        largest = np.bincount(regions.ravel())[1:].argmax() + 1
        cells = np.argwhere(regions == largest)[:, ::-1]
        return self._level.to_point(cells[abs(cells - cells.mean(axis=0)).sum(axis=1).argmin()])

    def marked(self, kind: str) -> list[Point]:
        """The places of the map's objects of one kind, moved out of any wall."""
        fits = (self._level.nearest_fit(thing.position, 4) for thing in self.objects[kind])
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
            count = min(len(_MIX), 1 + len(self._reachable) // 60)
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
        cells = self._reachable[: max(_NEAREST_CELLS, 2 * count)]
        cells = cells[int(len(cells) * beyond) :]
        chosen = self._random.choice(cells, count, replace=count > len(cells))
        return [(x, y) for x, y in self._level.layout.centres(chosen).tolist()]

    def _round(self, nest: gp.MapObject) -> list[Point]:
        """Places for a nest's swarm."""
        count = nest.properties.get("count", _NEST_SIZE)
        if not isinstance(count, int | float) or not 0 <= count <= _LARGEST_NEST:
            raise gp.MapError(
                f"the count of nest {nest.id} is {count!r}; make it a number up to {_LARGEST_NEST}"
            )
        spread = self._random.normal(0, 4 * math.sqrt(count), (int(count), 2))
        x, y = self._level.nearest_fit(nest.position, 12) or self.player
        return [self._level.slide((x, y), step, 12) for step in spread.tolist()]

    @cached_property
    def _reachable(self) -> NDArray[np.intp]:
        """The cells round the player, nearest first."""
        distance = self._level.grid.distance_field([self._level.to_cell(self.player)]).distance
        cells = np.argwhere(np.isfinite(distance))
        nearest = distance[cells[:, 0], cells[:, 1]].argsort(kind="stable")
        return cells[nearest, ::-1]
