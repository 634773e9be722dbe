"""Crowds whose agents meet: a crush, a corner, large bodies and long chases."""

from collections.abc import Iterable
from itertools import repeat
from types import SimpleNamespace

import numpy as np
from scipy.spatial import KDTree

import gamepath as gp
from benchmarks.crowd_peer import Peer
from benchmarks.report import duration, table, times, verdict
from benchmarks.stages import FPS, SIZE, SPEED, TILE, rooms, run_along, seconds

# The least distance between two centres, in bodies.
CLOSEST = 0.7
# Bodies a second round the end of a wall, by the number of tiles that are open there.
FLOWS = {1: 5, 2: 9, 6: 30, 20: 40}


def run() -> str:
    rows = [_crush(), *map(_corner, FLOWS)]
    rows += [_long_chase(1000, SIZE), _long_chase(300, 48), _long_chase(100, 80)]
    header = ["Scene", "Mean", "99th", "Peer's mean", "Speed-up", "Closest", "Bodies a second"]
    return table(header, rows)


def _block(x: int, y: int, columns: int, count: int) -> np.ndarray:
    rows, columns = np.divmod(np.arange(count), columns)
    return (np.column_stack((x + columns, y + rows)) + 0.5) * TILE


def _play(
    level: gp.Level, starts: np.ndarray, size: float, places: Iterable[tuple[float, float]]
) -> tuple[list[str], np.ndarray]:
    """Chase a target that takes each place in turn. Returns the figures, and every position."""
    crowd, target = gp.Crowd(level), SimpleNamespace(position=(0, 0))
    for start in starts.tolist():
        crowd.add(start, SPEED, size).chase(target)
    ours, track, peer = [], [], Peer(crowd, size)
    for target.position in places:
        ours.append(seconds(crowd.update, 1 / FPS))
        track.append(crowd.positions)
        peer.watch(target)
    mean, theirs = np.mean(ours), np.mean(peer.frames())
    closest = min(KDTree(at).query(at, 2)[0][:, 1].min() for at in track[::10]) / size
    figures = [*map(duration, (mean, np.percentile(ours, 99), theirs)), times(theirs / mean)]
    spacing = f"{closest:.2f}; {verdict(f'{CLOSEST}', closest >= CLOSEST)}"
    return [*figures, spacing], np.array(track)


def _crush() -> list[str]:
    level = gp.Level(gp.Grid(np.ones((60, 60), bool)), TILE)
    figures, _ = _play(level, _block(5, 5, 50, 2500), SIZE, repeat((30 * TILE, 30 * TILE), 5 * FPS))
    return ["2,500 in a crush", *figures, ""]


def _corner(width: int) -> list[str]:
    walkable = np.ones((60, 70), bool)
    walkable[:29, 30] = walkable[29 + width :, 30] = False
    level, frames = gp.Level(gp.Grid(walkable[::-1]), TILE), (20 + 60 // width) * FPS
    goal = 62.5 * TILE, 6.5 * TILE
    figures, track = _play(level, _block(4, 3, 20, 400), SIZE, repeat(goal, frames))
    past = (track[:, :, 0] > 30.5 * TILE).sum(axis=1)
    first, last = (np.argmax(past >= min(count, past.max())) for count in (20, 380))
    flow = (past[last] - past[first]) * FPS / max(last - first, 1)
    outcome = f"{flow:.1f}; {verdict(str(FLOWS[width]), flow >= FLOWS[width])}"
    return [f"400 round a wall's end, opening of {width}", *figures, outcome]


def _long_chase(count: int, size: int, side: int = 128) -> list[str]:
    level = gp.Level(gp.Grid(rooms(side, door=5)), TILE)
    # These cells are clear of the walls, and far enough apart for the largest bodies.
    lines = np.flatnonzero(np.isin(np.arange(side) % 16, (2, 5, 8, 11, 14)))
    cells = np.reshape(np.meshgrid(lines, lines), (2, -1)).T
    starts = level.layout.centres(np.random.default_rng(0).choice(cells, count, replace=False))
    places = run_along(level, (8, 8), (side - 8, side - 8), 45 * FPS)
    figures, _ = _play(level, starts, size, places)
    return [f"{count:,} of {size} px chase for 45 s", *figures, ""]
