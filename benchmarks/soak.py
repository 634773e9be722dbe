"""A long game in which agents, doors, links and areas change, to watch memory and frame time."""

import os
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import gamepath as gp
from benchmarks.report import SkippedError, duration, table, timed

FRAMES, STRETCH, AGENTS = 25_000, 5_000, 200
MAP = Path(__file__).parents[1] / "maps" / "dungeon.tmx"
# The counts of kinds and of orders share no factor, so that each kind gets each order.
KINDS = [
    {"size": 16},
    {"size": 40},
    {"size": 16, "crosses": "locked"},
    {"size": 16, "avoid": {"danger": 5}},
    {"size": 16, "costs": {"danger": 2}},
    {"size": 20, "solid": True},
    {"size": 16, "acceleration": 600, "turn_rate": 360},
]
ORDERS = [
    lambda agent, player, _: agent.chase(player),
    lambda agent, player, _: agent.chase(player, stop_at=40),
    lambda agent, player, _: agent.flee(player),
    lambda agent, player, _: agent.keep_range(player, 100, 200),
    lambda agent, _, points: agent.go_to(points[0]),
    lambda agent, _, points: agent.go_to(points),
    lambda agent, _, points: agent.patrol(points, wait=0.5),
    lambda agent, _, points: agent.follow(points),
    lambda agent, *_: agent.wander(),
]
_MEMORY = Path("/proc/self/statm")


def run() -> str:
    if not _MEMORY.exists():
        raise SkippedError("it reads its memory from /proc")
    level, rng = gp.load_map(MAP), np.random.default_rng(0)
    floor = level.layout.centres(np.argwhere(level.grid.walkable)[:, ::-1])
    doors = [thing for thing in level.objects if thing.layer == "Doors"]
    level.set_area("danger", [])
    level.block(doors.pop(), area="locked")
    crowd, link = gp.Crowd(level), level.link(floor[0], floor[-1])
    player = crowd.add(floor[0], speed=200, size=20).patrol(rng.choice(floor, 20))
    rows, seconds, at_first = [], np.ones(STRETCH), _megabytes()
    for frame in range(FRAMES):
        if frame % 5 == 0:
            _spawn(crowd, player, rng.choice(floor, 4).tolist(), frame // 5)
        if len(crowd) > AGENTS:
            crowd.agents[rng.integers(1, AGENTS)].remove()
        if frame % 30 == 0:
            (level.block if rng.random() < 0.3 else level.unblock)(doors[rng.integers(len(doors))])
        if frame % 30 == 15:
            level.set_area("danger", rng.choice(floor, 20))
        if frame % 600 == 599:
            link.remove()
            link = level.link(*rng.choice(floor, 2, replace=False), both_ways=rng.random() < 0.5)
        seconds[frame % STRETCH] = timed(crowd.update, [(1 / 60,)])[0]
        if (frame + 1) % STRETCH == 0:
            figures = map(duration, (seconds.mean(), np.percentile(seconds, 99)))
            rows.append([f"{frame + 1:,}", *figures, f"{_megabytes() - at_first:.1f} MB"])
    return table(["Up to frame", "Mean update", "99th percentile", "Memory gained"], rows)


def _megabytes() -> float:
    return int(_MEMORY.read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def _spawn(crowd: gp.Crowd, player: gp.Agent, points: list[list[float]], number: int) -> None:
    agent = crowd.add(SimpleNamespace(position=tuple(points[0])), **KINDS[number % len(KINDS)])
    ORDERS[number % len(ORDERS)](agent, player, points[1:])
