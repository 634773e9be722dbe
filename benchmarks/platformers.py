"""Enemies in a platformer, beside arcade's own physics engine and map loader."""

import json
import tempfile
from pathlib import Path

import arcade
import numpy as np

import gamepath as gp
from benchmarks.report import Race, clock, duration, race, race_table, table, timed
from gamepath.arcade import from_tilemap

WIDTH, HEIGHT, TILE = 500, 100, 64
CHASERS, FRAMES, PEER_FRAMES = 1000, 600, 8
POWERS = {"speed": 300, "gravity": 3600, "jump_speed": 1200}
BLOCK, LADDER, SLOPE = 1, 2, 3
PICTURES = {BLOCK: "grassMid", LADDER: "ladderMid", SLOPE: "grassHill_right"}
ZOMBIE = ":resources:images/animated_characters/zombie/zombie_idle.png"


def tiles_of(has_slopes: bool) -> np.ndarray:
    """Storey upon storey of short platforms, with gaps, ladders, and perhaps slopes."""
    random, tiles = np.random.default_rng(1), np.zeros((HEIGHT, WIDTH), int)
    tiles[-2:] = BLOCK
    for storey in range(HEIGHT - 5, 2, -3):
        x = random.integers(6)
        while x < WIDTH - 1:
            length, row = random.integers(2, 10), storey + random.integers(2)
            tiles[row, x : x + length] = BLOCK
            if random.random() < 0.1:
                tiles[row : storey + 3, x] = LADDER
            elif random.random() < 0.2 and has_slopes:
                tiles[row - 1, x + 1] = SLOPE
            x += length + random.integers(2, 9)
    return tiles


def write_map(path: Path, tiles: np.ndarray) -> None:
    triangle = [{"x": 0, "y": 128}, {"x": 128, "y": 0}, {"x": 128, "y": 128}]
    shape = {"id": 1, "name": "", "x": 0, "y": 0, "width": 0, "height": 0, "polygon": triangle}
    layer = {"x": 0, "y": 0, "opacity": 1, "visible": True}
    kinds = [
        {
            "id": gid - 1,
            "image": str(arcade.resources.resolve(f":resources:images/tiles/{name}.png")),
            "imagewidth": 128,
            "imageheight": 128,
        }
        for gid, name in PICTURES.items()
    ]
    objects = [shape | {"rotation": 0, "visible": True}]
    kinds[SLOPE - 1]["objectgroup"] = layer | {
        "type": "objectgroup",
        "name": "",
        "draworder": "index",
        "objects": objects,
    }
    size = {"tilewidth": 128, "tileheight": 128}
    tileset = {"firstgid": 1, "name": "tiles", "tilecount": 3, "columns": 0, "tiles": kinds}
    contents = {"Platforms": tiles * (tiles != LADDER), "Ladders": tiles * (tiles == LADDER)}
    extent = {"width": WIDTH, "height": HEIGHT}
    document = {
        "type": "map",
        "version": "1.10",
        "tiledversion": "1.10.2",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "infinite": False,
        "nextlayerid": 3,
        "nextobjectid": 1,
        "tilesets": [tileset | size | {"margin": 0, "spacing": 0}],
        "layers": [
            layer | extent | {"type": "tilelayer", "name": name, "data": gids.ravel().tolist()}
            for name, gids in contents.items()
        ],
    }
    path.write_text(json.dumps(document | size | extent))


def load_with_arcade(path: Path) -> arcade.TileMap:
    return arcade.load_tilemap(path, TILE / 128)


def get_ready(path: Path) -> None:
    """From the file to the first step of a chaser."""
    crowd = gp.Crowd(gp.load_map(path, scaling=TILE / 128), budget_ms=None)
    agent = crowd.add((96, 160), size=(34, 51), **POWERS).go_to((1000, 160))
    crowd.update(1 / 60)
    assert agent.state == "moving"


def zombies_on(tiles: np.ndarray) -> arcade.SpriteList:
    """Sprites that stand on platforms all over the level."""
    rows, columns = np.nonzero((tiles[1:] == BLOCK) & (tiles[:-1] == 0))
    zombies, texture = arcade.SpriteList(lazy=True), arcade.load_texture(ZOMBIE)
    for index in np.random.default_rng(2).choice(len(rows), CHASERS, replace=False):
        x, floor = (columns[index] + 0.5) * TILE, (HEIGHT - 1 - rows[index]) * TILE
        zombies.append(arcade.Sprite(texture, 0.5, float(x), float(floor + 32)))
    return zombies


def frame_of_arcade(path: Path, tiles: np.ndarray) -> float:
    """The seconds in which one engine for each sprite moves them all a frame to the right."""
    layers = arcade.load_tilemap(path, TILE / 128, use_spatial_hash=True).sprite_lists
    engines = []
    for zombie in zombies_on(tiles):
        zombie.change_x = POWERS["speed"] / 60
        engines.append(arcade.PhysicsEnginePlatformer(zombie, None, 1, walls=layers["Platforms"]))
    frames = [timed(lambda: [engine.update() for engine in engines])[0] for _ in range(PEER_FRAMES)]
    return float(np.mean(frames[2:]))


def frames_of_gamepath(path: Path, tiles: np.ndarray) -> tuple[np.ndarray, float]:
    """The seconds of each frame of chasing a player that runs and jumps, and those of an edit."""
    level = from_tilemap(load_with_arcade(path))
    crowd, zombies = gp.Crowd(level), zombies_on(tiles)
    player, start = arcade.Sprite(ZOMBIE, 0.5), np.array([zombie.position for zombie in zombies])
    runner = gp.Crowd(level)
    runner.add(player, **POWERS).position = WIDTH * TILE / 2, 160
    runner.agents[0].go_to((WIDTH * TILE * 0.7, 20 * TILE))
    for zombie in zombies:
        crowd.add(zombie, **POWERS).chase(player)
    seconds = []
    for _ in range(FRAMES):
        runner.update(1 / 60)
        began = clock()
        crowd.update(1 / 60)
        seconds.append(clock() - began)
    moved = np.hypot(*(crowd.positions - start).T)
    assert np.median(moved) > POWERS["speed"] * FRAMES / 60 / 2, "the chasers have not chased"

    def edit(column: int) -> None:
        level.grid.edit([(column, HEIGHT - 3)], walkable=False)
        crowd.ledge_graphs()[0].refresh()

    return np.array(seconds), timed(edit, [(column,) for column in range(5, WIDTH, 25)])[0]


def run() -> str:
    races, details = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, has_slopes in (("whole tiles", False), ("slopes", True)):
            path, tiles = Path(folder, f"{name}.json"), tiles_of(has_slopes)
            write_map(path, tiles)
            loading = race(load_with_arcade, get_ready, [(path,)])
            seconds, edit = frames_of_gamepath(path, tiles)
            frame = Race(frame_of_arcade(path, tiles), float(seconds.mean()))
            races += [
                (f"A frame of {CHASERS:,} chasers, {name}", "PhysicsEnginePlatformer", frame, 50),
                (f"A {WIDTH}×{HEIGHT} level made ready, {name}", "load_tilemap", loading, 1),
            ]
            times = np.percentile(seconds, 99), seconds.max(), edit
            details.append([name.capitalize(), *map(duration, times)])
    header = ["Level", "99th percentile frame", "Slowest frame", "Mending after a block is placed"]
    return f"{race_table(races)}\n\n{table(header, details)}"
