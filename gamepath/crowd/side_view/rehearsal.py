"""A tiny platformer, played once, so that its kernels are loaded before the first real frame."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from gamepath.level.side_view.rehearsal import rehearse_reports, rehearse_routes, tiny_level


def play_tiny_platformer(new_crowd: Callable[..., Any]) -> None:
    rehearse_routes()
    rehearse_reports()
    level = tiny_level()
    crowd, target = new_crowd(level, None), SimpleNamespace(position=(2.5, 1.25))
    chaser, archer, coward, guard = (
        crowd.add((0.5, 3.25), 4, 0.5, gravity=32, jump_speed=8) for _ in range(4)
    )
    chaser.chase(target)
    archer.keep_range(target, 1, 2)
    coward.flee(target)
    guard.patrol([(0.5, 3.25), (0.6, 3.25)])
    crowd.add((0.5, 3.25), 4, 0.5, gravity=32, jump_speed=8).wander(radius=1)
    for _ in range(4):
        crowd.update(0.03)
    crowd.path_segments()
