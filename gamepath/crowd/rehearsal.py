"""Tiny games, played once, so that every kernel is loaded before the first real frame."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from gamepath.crowd.planning.path_store import PathStore
from gamepath.crowd.records import AGENT
from gamepath.crowd.steering.footing import escape_along
from gamepath.crowd.steering.links import turn_back
from gamepath.grid import Grid
from gamepath.level import Level

_ROOM = "\n".join(["." * 40, "." * 40, "." * 38 + "##"])


def _new_level() -> Level:
    return Level(Grid.from_text(_ROOM), tile_size=1)


def play_tiny_chase(new_crowd: Callable[..., Any]) -> None:
    level = _new_level()
    crowd, target = new_crowd(level, None), SimpleNamespace(position=(39.5, 2.5))
    chaser = crowd.add((1, 2), speed=1, size=1.5).chase(target)
    crowd.add((0.5, 0.5), speed=1).chase(target)
    group = [crowd.add((0.5, 1.5), speed=1, size=0.5).chase(target) for _ in range(12)]
    for frame in range(4):
        target.position = (37.5 - frame, 2.5)
        crowd.update(0.01)
    level.block((20.5, 0.5))
    crowd.update(0.01)
    crowd.path_segments()
    chaser.chase(target, stop_at=1).size = 0.5
    for agent in group:
        agent.remove()
    crowd.update(0.01)
    PathStore().sweep(np.zeros(1, AGENT), 0)


def play_tiny_errands(new_crowd: Callable[..., Any]) -> None:
    level = _new_level()
    crowd = new_crowd(level, None)
    level.link((0.5, 0.5), (30.5, 0.5))
    gone = level.link((10.5, 0.5), (37.5, 0.5))
    crowd.add((0.5, 0.5), speed=1, size=0.5, solid=True).patrol([(31.5, 0.5), (5.5, 1.5)])
    crowd.add((5.5, 0.5), speed=1).flee((4.5, 0.5))
    crowd.add((5.5, 0.5), speed=1).wander(radius=2)
    crowd.add((39.5, 2.5), speed=1).keep_range((38.5, 2.5), 3, 4)
    crowd.add((20.5, 0.5), speed=1).go_to([(15.5, 2.5), (26.5, 1.5)])
    for _ in range(12):
        crowd.add((10.6, 0.5), speed=1).go_to((37.5, 1.5))
    crowd.update(0)
    crowd.path_segments()
    gone.remove()
    crowd.update(0.01)
    turn_back(np.zeros(1, AGENT), 0)
    escape_along(np.zeros(1, AGENT), 0, 0, 0, (0.0, 0.0))
    level.block((20.5, 0.5))
    crowd.update(0.01)


def use_senses(new_crowd: Callable[..., Any]) -> None:
    crowd = new_crowd(_new_level(), None)
    agent = crowd.add(SimpleNamespace(position=(0.5, 0.5)))
    agent.position, agent.body.position = (1.5, 0.5), (2.5, 0.5)
    crowd.seeing((1.5, 1.5))
    crowd.near((1.5, 1.5), 3, by_path=True)
    crowd.slide((1.5, 1.5), (1, 0), 0.5)
