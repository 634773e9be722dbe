"""The worst frame after each thing that a game may do to a crowd on a large map."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np

import gamepath as gp
from benchmarks.report import duration, table, verdict
from benchmarks.stages import FPS, SIZE, SPEED, TILE, rooms, seconds

SIDE, FRAMES, MOST = 2048, 60, 5e-3


def run() -> str:
    header = ["What the game does", "The calls", "Worst frame", "Usual frame", "Target"]
    return table(header, [*_on_a_large_map(), _on_hexagons()])


def _row(
    work: str, crowd: gp.Crowd, act: Callable[[int], object], repeats: int = 1, most: float = MOST
) -> list[str]:
    """Act before the first of many updates, or before every tenth. A frame has both."""
    usual = float(np.median([seconds(crowd.update, 1 / FPS) for _ in range(15)]))
    calls, updates = np.zeros((2, FRAMES))
    for frame in range(FRAMES):
        if frame % 10 == 0 and frame // 10 < repeats:
            calls[frame] = seconds(act, frame // 10)
        updates[frame] = seconds(crowd.update, 1 / FPS)
    worst = (calls + updates).max()
    outcome = verdict(f"{duration(most)} more", worst - usual <= most)
    return [work, *map(duration, (calls.max(), worst, usual)), outcome]


def _on_a_large_map() -> list[list[str]]:
    walkable, rng = rooms(SIDE), np.random.default_rng(0)
    walkable[:, SIDE // 2] = False
    gate = [(SIDE // 2, y) for y in (7, 8, 9)]
    level = gp.Level(gp.Grid(walkable), TILE)
    level.grid.edit(gate, walkable=True)
    cells = rng.integers(SIDE // 16, size=(1000, 2)) * 16 + rng.integers(3, 14, size=(1000, 2))
    points, crowd = level.layout.centres(cells).tolist(), gp.Crowd(level)
    agents = [crowd.add(point, SPEED, SIZE) for point in points]
    square = np.argwhere(np.ones((128, 128))) + 400

    def order_squads(_: int) -> None:
        for index, agent in enumerate(agents[:512]):
            agent.go_to(points[-1 - index // 64])

    def stand_down() -> None:
        for agent in agents:
            agent.stop()

    def flee(_: int) -> None:
        agents[-1].flee(SimpleNamespace(position=points[0]))

    def add_wide(_: int) -> None:
        crowd.add((200, 200), SPEED, 48).go_to((9000, 9000))

    def swing_gate(turn: int) -> None:
        level.grid.edit(gate, walkable=turn % 2 == 1)

    def change_costs(_: int) -> None:
        level.grid.edit(square, cost=1 + rng.random(len(square)))

    def second_crowd(_: int) -> None:
        level.grid.block((5, 5))
        gp.Crowd(level).update(1 / FPS)

    rows = [
        _row("The first `flee`", crowd, flee),
        _row("Eight squads of 64 are ordered at once", crowd, order_squads),
    ]
    stand_down()
    return [
        *rows,
        _row("The first agent of a new size", crowd, add_wide),
        _row("The only gate between two halves swings", crowd, swing_gate, 6),
        _row("New costs on 128×128 cells", crowd, change_costs, 6, 2 * MOST),
        _row("A second `Crowd` after one edit", crowd, second_crowd),
    ]


def _on_hexagons() -> list[str]:
    level = gp.Level(gp.Grid(np.ones((20, 20)), tiling="hexagonal"), 64)
    crowd, patch = gp.Crowd(level), np.argwhere(np.ones((5, 5))) + 5
    for row in range(20):
        crowd.add(level.to_point((1, row)), 40, 24).go_to(level.to_point((18, 10)))
    work = "New costs on 5×5 cells of a 20×20 hexagonal map"
    return _row(work, crowd, lambda turn: level.grid.edit(patch, cost=2 + turn), 6)
