"""Whole frames of a crowd on public maps, against tcod with pyrvo, and against nano-astar."""

from types import SimpleNamespace

import nano_astar
import numpy as np

import gamepath as gp
from benchmarks.crowd_peer import Peer, tcod_field
from benchmarks.movingai import FOLDER, read_map
from benchmarks.report import SkippedError, duration, table, timed, times, verdict
from benchmarks.stages import FPS, SIZE, SPEED, TILE, run_along, scatter, seconds

MAPS = ["16room_000", "Aftershock", "random512-20-0", "maze512-4-0"]
FRAMES = 300
# nano-astar is asked for one trip in this many, which keeps the suite short.
SAMPLED = 4


def run() -> str:
    if not FOLDER.is_dir():
        raise SkippedError(f"there are no maps in {FOLDER}")
    maps = {name: read_map(FOLDER / f"{name}.map") for name in MAPS}
    chases = [_chase_row(name, maps[name], 1000, target=("99th percentile", 10)) for name in MAPS]
    chases += [_chase_row(name, maps[name], 10_000, target=("mean", 10)) for name in MAPS]
    first = MAPS[0]
    chases += [
        _chase_row(first, maps[first], 10),
        _chase_row(first, maps[first], 1000, share=False),
    ]
    header = ["Chasers", "Map", "Mean", "Peer", "99th", "Peer", "Ground gained", "Target"]
    goals = [_own_goals_row(name, walkable) for name, walkable in maps.items()]
    goals_header = ["1,000 own goals", "All have a path", "Frames", "nano-astar", "Ratio", "Target"]
    return f"{table(header, chases)}\n\n{table(goals_header, goals)}"


def _chase_row(
    name: str,
    walkable: np.ndarray,
    count: int,
    target: tuple[str, int] | None = None,
    share: bool = True,
) -> list[str]:
    *frames, gained = _chase(walkable, count, share)
    figures = {
        "mean": np.mean(frames, axis=1),
        "99th percentile": np.percentile(frames, 99, axis=1),
    }
    outcome = ""
    if target:
        ratio = figures[target[0]][1] / figures[target[0]][0]
        outcome = f"{times(ratio)}; {verdict(f'{target[1]}× in {target[0]}', ratio >= target[1])}"
    label = f"{count:,}{', `share=False`' * (not share)}"
    durations = [duration(time) for pair in figures.values() for time in pair]
    return [label, name, *durations, f"{gained:.0%}", outcome]


def _chase(walkable: np.ndarray, count: int, share: bool) -> tuple[list[float], list[float], float]:
    """The seconds of each of our frames and of the peer's, and the ground gained."""
    level, cells = scatter(walkable, count + 2)
    player, crowd = SimpleNamespace(position=level.to_point(cells[0])), gp.Crowd(level, share=share)
    for point in level.layout.centres(cells[2:]).tolist():
        crowd.add(point, SPEED, SIZE).chase(player)
    ours, peer, starts = [], Peer(crowd), crowd.positions
    for player.position in run_along(level, cells[0], cells[1], FRAMES):
        ours.append(seconds(crowd.update, 1 / FPS))
        peer.watch(player)
    return ours, peer.frames(), _ground_gained(level, player, starts, crowd.positions)


def _ground_gained(level: gp.Level, player: object, starts: np.ndarray, ends: np.ndarray) -> float:
    """How much nearer they got to where the player ends, as a share of what their speed allows."""
    distance = tcod_field(level.grid.walkable.copy(), level.to_cell(player)) / 100 * TILE
    first, last = (level.layout.cells_at(points).T[::-1] for points in (starts, ends))
    assert level.grid.walkable[*last].all()
    return float((distance[*first] - distance[*last]).mean() / (SPEED * FRAMES / FPS))


def _own_goals_row(name: str, walkable: np.ndarray) -> list[str]:
    level, cells = scatter(walkable, 2000)
    crowd, trips = gp.Crowd(level), cells.reshape(-1, 2, 2)
    for start, goal in trips:
        crowd.add(level.to_point(start), SPEED, SIZE).go_to(level.to_point(goal))
    frames, planning = [], tuple(gp.State).index("planning")
    while (crowd.states == planning).any():
        frames.append(seconds(crowd.update, 1 / FPS))
    crowd.budget_ms = None
    crowd.update(0)  # For any that have been pushed off their path, and wait for another.
    walls, asked = (~walkable).astype(np.uint8), trips[::SAMPLED]
    each, answers = timed(lambda *trip: nano_astar.astar(walls, *trip), asked[:, :, ::-1].tolist())
    for agent, (_, goal), answer in zip(crowd.agents[::SAMPLED], asked, answers, strict=True):
        way = np.array([agent.position, *agent.path])
        assert tuple(way[-1]) == level.to_point(goal)
        assert np.hypot(*np.diff(way, axis=0).T).sum() <= (answer[1] + 2) * TILE
    theirs = each * len(trips)
    ratio = theirs / sum(frames)
    figures = [duration(sum(frames)), str(len(frames)), duration(theirs), times(ratio)]
    return [name, *figures, verdict("20×", ratio >= 20)]
