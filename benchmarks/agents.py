"""What kinds, orders, senses and real sprites cost a crowd."""

import itertools
from collections.abc import Callable, Sequence
from statistics import median
from types import SimpleNamespace
from typing import Any

import arcade
import numpy as np

import gamepath as gp
from benchmarks.report import Race, duration, race, race_table, table, timed, times, verdict
from benchmarks.stages import FPS, SIZE, SPEED, rooms, run_along, scatter, seconds

FRAMES, ROUNDS = 300, 2
KINDS = [{}, {"crosses": "Water"}, {"costs": {"Mud": 4}}, {"avoid": {"Mud": 5}}]

# Each is given an agent, the player, and three points of the agent's own from all over the map.
type Command = Callable[[gp.Agent, Any, list[Any]], object]
EXITS = [(272, 272), (16_112, 16_112)]
ORDERS: dict[str, Command] = {
    "`go_to`, each its own goal": lambda agent, _, points: agent.go_to(points[0]),
    "`go_to` the nearer of two exits": lambda agent, *_: agent.go_to(EXITS),
    "`flee`": lambda agent, player, _: agent.flee(player),
    "`keep_range`": lambda agent, player, _: agent.keep_range(player, 150, 300),
    "`patrol`": lambda agent, _, points: agent.patrol(points),
    "`follow`": lambda agent, _, points: agent.follow(points),
    "`wander`": lambda agent, *_: agent.wander(),
}


def run() -> str:
    return "\n\n".join([_orders(), race_table([*_sprites(), _seeing()]), _calls()])


def _chase(agent: gp.Agent, player: Any, _: list[Any]) -> None:
    agent.chase(player)


def _orders() -> str:
    base = min(_mean_update(_chase) for _ in range(ROUNDS))
    rows = [["`chase`", duration(base), "", ""]]
    cases = [("`chase`, four kinds", _chase, KINDS, 2)]
    cases += [(name, command, KINDS[:1], 3) for name, command in ORDERS.items()]
    for name, command, kinds, most in cases:
        mean = min(_mean_update(command, kinds) for _ in range(ROUNDS))
        outcome = verdict(f"at most {most}×", mean <= most * base)
        rows.append([name, duration(mean), times(mean / base), outcome])
    return table(["1,000 agents", "Mean update", "Against chasers", "Target"], rows)


def _mean_update(command: Command, kinds: Sequence[dict[str, Any]] = ({},)) -> float:
    walkable = rooms(512)
    rows, columns = np.indices(walkable.shape) % 32
    ponds = (abs(rows - 8) < 4) & (abs(columns - 8) < 4)
    level, cells = scatter(walkable & ~ponds, 4002)
    level.set_area("Water", cells=ponds)
    level.set_area("Mud", cells=(abs(rows - 24) < 6) & (abs(columns - 24) < 6))
    crowd, player = gp.Crowd(level), SimpleNamespace(position=level.to_point(cells[0]))
    points = level.layout.centres(cells[2:]).reshape(-1, 4, 2).tolist()
    for (start, *own), kind in zip(points, itertools.cycle(kinds)):
        command(crowd.add(start, SPEED, SIZE, **kind), player, own)
    total = 0.0
    for player.position in run_along(level, cells[0], cells[1], FRAMES):
        total += seconds(crowd.update, 1 / FPS)
    return total / FRAMES


def _sprite_list(points: np.ndarray) -> arcade.SpriteList[arcade.Sprite]:
    sprites = arcade.SpriteList[arcade.Sprite](lazy=True)
    sprites.extend(arcade.SpriteSolidColor(SIZE, SIZE, x, y) for x, y in points.tolist())
    return sprites


def _sprites() -> list[tuple[str, str, Race, float | None]]:
    peer = "a loop that only sets their positions"
    return [
        (f"An update of {count:,} arcade sprites", peer, _race_sprites(count), target)
        for count, target in [(1000, None), (10_000, 1)]
    ]


def _race_sprites(count: int) -> Race:
    level, cells = scatter(rooms(512), count + 2)
    sprites, twins = (_sprite_list(level.layout.centres(cells[2:])) for _ in range(2))
    crowd, player = gp.Crowd(level), SimpleNamespace(position=level.to_point(cells[0]))
    for sprite in sprites:
        crowd.add(sprite, SPEED).chase(player)

    def set_positions(xs: list[float], ys: list[float]) -> None:
        for twin, x, y in zip(twins, xs, ys, strict=True):
            twin.position = x, y

    ours = theirs = 0.0
    for player.position in run_along(level, cells[0], cells[1], FRAMES):
        ours += seconds(crowd.update, 1 / FPS)
        theirs += seconds(set_positions, *crowd.positions.T.tolist())
    assert [sprite.position for sprite in sprites] == [twin.position for twin in twins]
    return Race(theirs / FRAMES, ours / FRAMES)


def _guards() -> tuple[gp.Crowd, Any]:
    level, cells = scatter(rooms(128), 1000)
    crowd = gp.Crowd(level)
    for sprite in _sprite_list(level.layout.centres(cells)):
        crowd.add(sprite)
    crowd.update(1 / FPS)
    return crowd, arcade.SpriteSolidColor(SIZE, SIZE, *level.to_point((72, 72)))


def _seeing() -> tuple[str, str, Race, float]:
    crowd, player = _guards()
    agents, level = crowd.agents, crowd.level

    def ask_each() -> list[gp.Agent]:
        return [agent for agent in agents if level.can_see(agent.position, player)]

    assert ask_each() == crowd.seeing(player) != []
    result = race(ask_each, lambda: crowd.seeing(player), [()] * 20)
    return "`seeing` for 1,000 sprites", "a loop of `level.can_see`", result, 30


def _calls() -> str:
    crowd, player = _guards()
    agents, level, points = crowd.agents, crowd.level, crowd.positions

    def looking() -> float:
        return timed(gp.Agent.can_see, [(agent, player) for agent in agents])[0]

    def adding(bodies: Any, size: float | None) -> float:
        return timed(gp.Crowd(level).add, [(body, SPEED, size) for body in bodies])[0]

    calls = {
        "`agent.can_see`": looking,
        "`crowd.add`, a point": lambda: adding(map(tuple, points.tolist()), SIZE),
        "`crowd.add`, a sprite": lambda: adding(_sprite_list(points), None),
    }
    rows = [[name, duration(median(call() for _ in range(5)))] for name, call in calls.items()]
    return table(["Call", "Time"], rows)
