"""The calls that a game makes on a level in a frame, and a map whose walls are freehand shapes."""

import itertools
import tracemalloc
from collections.abc import Callable
from statistics import median
from typing import Any

import arcade
import numpy as np

import gamepath as gp
from benchmarks.report import duration, figure, race, race_table, table, timed, verdict
from gamepath.level import Layout, Shape
from gamepath.level.cover import cover_each
from gamepath.level.map_data import MapData, SolidObject

TILE, SIZE = 32, 20
MOST_MEGABYTES = 150


def run() -> str:
    return f"{_against_arcade()}\n\n{table(['Work', 'gamepath', 'Target'], _alone())}"


def _rooms(side: int) -> gp.Level:
    walkable = np.ones((side, side), bool)
    walkable[::16] = walkable[:, ::16] = False
    for door in range(6, 11):
        walkable[::16, door::16] = walkable[door::16, ::16] = True
    return gp.Level(gp.Grid(walkable), TILE)


def _against_arcade() -> str:
    level, rng = _rooms(64), np.random.default_rng(0)
    walls = arcade.SpriteList[arcade.Sprite](use_spatial_hash=True, lazy=True)
    for cell in np.argwhere(~level.grid.walkable)[:, ::-1]:
        walls.append(arcade.SpriteSolidColor(TILE, TILE, *level.to_point(cell)))
    points = [level.nearest_fit(at, SIZE + 2) for at in rng.uniform(300, 1700, (300, 2))]
    lines = [(at, tuple(rng.normal(np.array(at), 120).tolist())) for at in points]
    steps = [(at, tuple(rng.uniform(-5, 5, 2).tolist())) for at in points]
    player = arcade.SpriteSolidColor(SIZE, SIZE)
    engine = arcade.PhysicsEngineSimple(player, walls)

    def their_step(at: Any, step: Any) -> None:
        player.position, player.velocity = at, step
        engine.update()

    sight = race(lambda a, b: arcade.has_line_of_sight(a, b, walls), level.can_see, lines)
    sliding = race(their_step, lambda at, step: level.slide(at, step, SIZE), steps)
    return race_table(
        [
            ("`can_see`", "arcade's `has_line_of_sight`", sight, 100),
            ("`slide`", "arcade's `PhysicsEngineSimple`", sliding, 5),
        ]
    )


def _alone() -> list[list[str]]:
    megabytes = _memory_of_shapes()
    level, rng = _rooms(1024), np.random.default_rng(1)
    level.grid.prepare()
    crate, places = arcade.SpriteSolidColor(28, 28), rng.uniform(2000, 3000, (300, 2)).tolist()
    towers = [arcade.SpriteSolidColor(160, 160, *place) for place in places[:20]]
    here, there = level.to_point((8, 8)), level.to_point((24, 24))
    sizes = [(TILE * wide + 1, TILE * high + 1) for wide in (1, 2, 3) for high in (1, 2, 3)]
    level.set_area("danger", [])
    wary = level.ground.surface(level.mover(avoid={"danger": 5}), level.ground.box((40, 40)))
    wary.prepare()
    square, turns = np.argwhere(np.ones((128, 128))) + 400, itertools.count()

    def move_crate() -> None:
        crate.position = places[next(turns) % len(places)]
        level.block(crate)

    def move_danger() -> None:
        for tower in towers:
            tower.center_x += 4
        level.set_area("danger", towers)
        wary.refresh()

    def change_costs() -> None:
        level.grid.edit(square, cost=2 + next(turns) % 2)
        wary.refresh()

    def new_size() -> None:
        box = level.ground.box((200 + TILE * (next(turns) % 100), 1))
        level.ground.surface(level.mover(), box).prepare(wait=False)

    def nine_sizes() -> None:
        for size in sizes:
            level.find_route(here, there, size)

    rows = [
        _row("`to_cell`", lambda: level.to_cell(here), 1000),
        _row("Moving a sprite and `block`ing it again", move_crate, 200),
        _row("`set_area` under 20 moving sprites, taken up by a wide body", move_danger, 20, 1e-3),
        _row("`find_route` to the next room for nine sizes in turn", nine_sizes, 3, 5e-3),
        _row("New costs on 128×128 cells, taken up by a wide body", change_costs, 3, 10e-3),
        _row("Handing the grid for a new size to another thread", new_size, 1, 5e-3),
    ]
    met = verdict(f"{MOST_MEGABYTES} MB", megabytes <= MOST_MEGABYTES)
    return [*rows, ["A crowd on 200×200 tiles of freehand shapes", f"{figure(megabytes)} MB", met]]


def _row(work: str, call: Callable[[], object], count: int, most: float | None = None) -> list[str]:
    seconds = median(timed(call, [()] * count)[0] for _ in range(5))
    return [work, duration(seconds), verdict(duration(most), seconds <= most) if most else ""]


def _memory_of_shapes() -> float:
    gp.Crowd(_rooms(16))
    rng, layout = np.random.default_rng(2), Layout("orthogonal", 200, 200, (TILE, TILE))
    outlines = rng.uniform(0, 200 * TILE, (3000, 1, 2)) + rng.uniform(-50, 50, (3000, 3, 2))
    things = [gp.MapObject("", "", "", {}, (0, 0), shapes=(Shape(at),)) for at in outlines]
    tracemalloc.start()
    covered = cover_each(layout, [thing.shapes for thing in things])
    solid = list(map(SolidObject, things, covered, strict=True))
    data = MapData(np.zeros((200, 200), bool), solid_objects=solid)
    level = gp.Level(gp.Grid(data.walkable()), layout)
    level.use_map(data)
    crowd = gp.Crowd(level, None)
    start, goal = (level.nearest_fit(point, SIZE) for point in [(100, 100), (6000, 6000)])
    crowd.add(start, size=SIZE).go_to(goal)
    crowd.update(1 / 60)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
