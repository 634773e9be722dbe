"""Whole frames of a crowd, against a tcod distance field plus a pyrvo step, and nano-astar."""

import time
from types import SimpleNamespace
from typing import Any

import nano_astar
import numpy as np
import pyrvo
import tcod.path

import gamepath as gp
from benchmarks.movingai import FOLDER, read_map
from benchmarks.report import SkippedError, duration, table, timed, times, verdict

MAPS = ["16room_000", "Aftershock", "random512-20-0", "maze512-4-0"]
TILE, SIZE, SPEED, PLAYER_SPEED, FPS = 32, 20, 120, 240, 60
FRAMES, ROUNDS = 300, 3


def run() -> str:
    if not FOLDER.is_dir():
        raise SkippedError(f"there are no maps in {FOLDER}")
    maps = {name: read_map(FOLDER / f"{name}.map") for name in MAPS}
    chases = [_chase_row(name, maps[name], 1000, target=("99th percentile", 10)) for name in MAPS]
    chases += [_chase_row(name, maps[name], 10_000, target=("mean", 5)) for name in MAPS]
    first = MAPS[0]
    chases += [
        _chase_row(first, maps[first], 10),
        _chase_row(first, maps[first], 1000, share=False),
    ]
    chases += [_chase_row(first, maps[first], count, sprites=True) for count in (1000, 10_000)]
    header = ["Chasers", "Map", "Mean", "Peer", "99th", "Peer", "Ground gained", "Target"]
    goals = [_own_goals_row(name, walkable) for name, walkable in maps.items()]
    goals_header = ["1,000 own goals", "All have a path", "Frames", "nano-astar", "Ratio", "Target"]
    return f"{table(header, chases)}\n\n{table(goals_header, goals)}"


def _scatter(walkable: np.ndarray, count: int) -> tuple[gp.Level, np.ndarray]:
    """A fresh level, and cells all over its largest region."""
    level = gp.Level(gp.Grid(walkable), TILE)
    regions = level.grid.regions
    cells = np.argwhere(regions == np.bincount(regions[walkable]).argmax())[:, ::-1]
    return level, np.random.default_rng(count).choice(cells, count, replace=False)


def _chase_row(
    name: str,
    walkable: np.ndarray,
    count: int,
    target: tuple[str, int] | None = None,
    sprites: bool = False,
    share: bool = True,
) -> list[str]:
    rounds = [_chase(walkable, count, sprites, share) for _ in range(ROUNDS)]
    frames = np.array([(ours, theirs) for ours, theirs, _ in rounds])
    figures = {
        "mean": frames.mean(axis=2).min(axis=0),
        "99th percentile": np.percentile(frames, 99, axis=2).min(axis=0),
    }
    gained = min(gained for _, _, gained in rounds)
    outcome = ""
    if target:
        ratio = figures[target[0]][1] / figures[target[0]][0]
        outcome = f"{times(ratio)}; {verdict(f'{target[1]}× in {target[0]}', ratio >= target[1])}"
    label = f"{count:,}{' sprites' * sprites}{', `share=False`' * (not share)}"
    durations = [duration(seconds) for pair in figures.values() for seconds in pair]
    return [label, name, *durations, f"{gained:.0%}", outcome]


def _chase(
    walkable: np.ndarray, count: int, sprites: bool, share: bool
) -> tuple[list[float], list[float], float]:
    """The seconds of each of our frames and of the peer's, and the ground gained."""
    level, cells = _scatter(walkable, count + 2)
    player, crowd = SimpleNamespace(position=level.to_point(cells[0])), gp.Crowd(level, share=share)
    points = level.layout.centres(cells[2:]).tolist()
    for body in _sprites(points) if sprites else points:
        crowd.add(body, SPEED, SIZE).chase(player)
    run_to = level.layout.centres(level.grid.find_path(cells[0], cells[1]).cells)
    along = np.r_[0, np.hypot(*np.diff(run_to, axis=0).T).cumsum()]
    ours, snapshots, walked = [], [], np.arange(FRAMES) * PLAYER_SPEED / FPS
    for x, y in np.transpose([np.interp(walked, along, axis) for axis in run_to.T]).tolist():
        player.position = x, y
        ours.append(_seconds(crowd.update, 1 / FPS))
        snapshots.append((level.to_cell(player), crowd.positions, crowd.velocities))
    return ours, _peer_frames(walkable, snapshots), _ground_gained(level, snapshots)


def _sprites(points: list[Any]) -> Any:
    import arcade

    sprites = arcade.SpriteList(lazy=True)
    sprites.extend(arcade.SpriteSolidColor(SIZE, SIZE, x, y) for x, y in points)
    return sprites


def _field(walkable: np.ndarray, cell: tuple[int, int]) -> np.ndarray:
    """tcod's distances to a cell, in hundredths of a cell."""
    distance = tcod.path.maxarray(walkable.shape, np.int32)
    distance[cell[::-1]] = 0
    return tcod.path.dijkstra2d(distance, walkable.view(np.int8), 100, 141, out=distance)


def _peer_frames(walkable: np.ndarray, snapshots: list[Any]) -> list[float]:
    """Only the field and the step are timed, with the agents put where ours were."""
    simulator = pyrvo.RVOSimulator()
    simulator.set_time_step(1 / FPS)
    simulator.set_agent_defaults(3 * SIZE, 10, 1.0, 1.0, SIZE / 2, SPEED)
    for point in snapshots[0][1].tolist():
        simulator.add_agent(point)
    frames, last_cell = [], None
    for frame, (cell, positions, velocities) in enumerate(snapshots):
        if frame % 10 == 0:
            for index, state in enumerate(np.stack((positions, velocities), axis=1).tolist()):
                simulator.set_agent_position(index, state[0])
                simulator.set_agent_pref_velocity(index, state[1])
        flooding = _seconds(_field, walkable, cell) if cell != last_cell else 0
        frames.append(flooding + _seconds(simulator.do_step))
        last_cell = cell
    return frames


def _ground_gained(level: gp.Level, snapshots: list[Any]) -> float:
    """How much nearer they got to where the player ends, as a share of what their speed allows."""
    distance = _field(level.grid.walkable.copy(), snapshots[-1][0]) / 100 * TILE
    first, last = (level.layout.cells_at(snapshots[frame][1]).T[::-1] for frame in (0, -1))
    assert level.grid.walkable[*last].all()
    return float((distance[*first] - distance[*last]).mean() / (SPEED * FRAMES / FPS))


def _own_goals_row(name: str, walkable: np.ndarray) -> list[str]:
    level, cells = _scatter(walkable, 2000)
    crowd, trips = gp.Crowd(level), cells.reshape(-1, 2, 2)
    for start, goal in trips:
        crowd.add(level.to_point(start), SPEED, SIZE).go_to(level.to_point(goal))
    frames, planning = [], tuple(gp.State).index("planning")
    while (crowd.states == planning).any():
        frames.append(_seconds(crowd.update, 1 / FPS))
    walls = (~walkable).astype(np.uint8)
    began = time.perf_counter()
    costs = [nano_astar.astar(walls, *trip)[1] for trip in trips[:, :, ::-1].tolist()]
    theirs = time.perf_counter() - began
    for agent, (_, goal), cost in list(zip(crowd.agents, trips, costs, strict=True))[::20]:
        way = np.array([agent.position, *agent.path])
        assert tuple(way[-1]) == level.to_point(goal)
        assert np.hypot(*np.diff(way, axis=0).T).sum() <= (cost + 2) * TILE
    ratio = theirs / sum(frames)
    figures = [duration(sum(frames)), str(len(frames)), duration(theirs), times(ratio)]
    return [name, *figures, verdict("20×", ratio >= 20)]


def _seconds(work: Any, *arguments: Any) -> float:
    return timed(work, [arguments])[0]
