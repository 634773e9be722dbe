"""A long game: agents spawn and die and doors swing, while memory and frame time are watched."""

import os
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import gamepath as gp
from benchmarks.report import SkippedError, duration, table

FRAMES, STRETCH, AGENTS = 100_000, 20_000, 200
MAP = Path(__file__).parents[1] / "maps" / "dungeon.tmx"
_MEMORY = Path("/proc/self/statm")


def run() -> str:
    if not _MEMORY.exists():
        raise SkippedError("it reads its memory from /proc")
    level, rng = gp.load_map(MAP), np.random.default_rng(0)
    floor = level.layout.centres(np.argwhere(level.grid.walkable)[:, ::-1])
    doors = [thing for thing in level.objects if thing.layer == "Doors"]
    crowd = gp.Crowd(level)
    player = crowd.add(floor[0], speed=200, size=20).patrol(rng.choice(floor, 20))
    rows, seconds, at_first = [], np.ones(STRETCH), _megabytes()
    for frame in range(FRAMES):
        if frame % 5 == 0:
            _spawn(crowd, player, rng.choice(floor, 3), frame // 5 % 8)
        if len(crowd) > AGENTS:
            crowd.agents[rng.integers(1, AGENTS)].remove()
        if frame % 30 == 0:
            (level.block if rng.random() < 0.3 else level.unblock)(doors[rng.integers(len(doors))])
        began = time.perf_counter()
        crowd.update(1 / 60)
        seconds[frame % STRETCH] = time.perf_counter() - began
        if (frame + 1) % STRETCH == 0:
            figures = map(duration, (seconds.mean(), np.percentile(seconds, 99)))
            rows.append([f"{frame + 1:,}", *figures, f"{_megabytes() - at_first:.1f} MB"])
    return table(["Up to frame", "Mean update", "99th percentile", "Memory gained"], rows)


def _megabytes() -> float:
    return int(_MEMORY.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def _spawn(crowd: gp.Crowd, player: gp.Agent, points: np.ndarray, kind: int) -> None:
    agent = crowd.add(SimpleNamespace(position=tuple(points[0])), size=40 if kind == 7 else 16)
    if kind == 0:
        agent.flee(player)
    elif kind == 1:
        agent.patrol(points)
    elif kind == 2:
        agent.go_to(points[1])
    else:
        agent.chase(player)
