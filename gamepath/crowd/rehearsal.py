"""A tiny game, played once, so that every kernel is loaded before the first real frame."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from gamepath.grid import Grid
from gamepath.level import Level

if TYPE_CHECKING:
    from gamepath.crowd.crowd import Crowd

_ROOM = "\n".join(["." * 40, "." * 40, "." * 38 + "##"])
_rehearsed = False


def rehearse(new_crowd: type["Crowd"]) -> None:
    global _rehearsed
    if _rehearsed:
        return
    _rehearsed = True
    level = Level(Grid.from_text(_ROOM), tile_size=1)
    crowd, target = new_crowd(level, None), SimpleNamespace(position=(39.5, 2.5))
    chaser = crowd.add((0.5, 2.5), speed=1, size=1.5).chase(target)
    crowd.add((0.5, 0.5), speed=1).flee(target)
    group = [crowd.add((0.5, 1.5), speed=1, size=0.5).chase(target) for _ in range(12)]
    for frame in range(40):
        target.position = (39.5 - frame % 3, 2.5)
        crowd.update(0.1)
    crate = SimpleNamespace(points=[(-0.4, 0), (0.4, -0.3), (0.3, 0.4)])
    level.block(SimpleNamespace(position=(20.5, 0.5), hit_box=crate))
    for agent in group:
        agent.remove()
    crowd.update(0.1)
    crowd.path_segments()
    chaser.can_see(target)
    level.slide(level.nearest_fit((20.5, 0.5), 1), (1, 1), 1)
    crowd._roster.paths.sweep(crowd._roster.table.rows, 0)
    level.find_route((0.5, 0.5), (1.5, 0.5))
