"""One query on the Moving AI maps: even ground, costs, four ways, edits, and no way at all."""

from collections.abc import Callable
from typing import Any

import nano_astar
import numpy as np
import tcod.path
from matplotlib.figure import Figure
from w9_pathfinding import envs, pf

import gamepath as gp
from benchmarks.movingai import Cell, Map, maps
from benchmarks.report import (
    PAGE,
    Race,
    best_race,
    duration,
    mean_race,
    race_table,
    table,
    timed,
    times,
)

FIRST = 40
"""A new grid builds its tables during these queries. They are reported apart."""
LATER = slice(FIRST, FIRST + 300)
FEWER = slice(FIRST, FIRST + 120)
ROUNDS = 3
"""Each round has new grids, so that no answer is remembered."""

_charted: dict[str, Race] = {}


def run() -> str:
    found = maps()
    gp.Grid([[1]]).find_path((0, 0), (0, 0))

    def best(play: Callable[..., Race], *options: Any) -> list[Race]:
        return [best_race(play(each, *options) for _ in range(ROUNDS)) for each in found]

    first, even = best(_even_ground, slice(FIRST)), best(_even_ground, LATER)
    _charted.update(zip((each.name for each in found), even, strict=True))
    works = [
        ("Even ground", "nano-astar", even, 100),
        (f"Its first {FIRST} queries, which build the tables", "nano-astar", first, 4),
        ("Patches of cost 2, 4 and 8", "w9-pathfinding", best(_patches), 10),
        ("Four ways", "tcod or w9, the faster", best(_four_ways), 10),
        ("Block or reopen a cell, then query", "nano-astar", best(_edits, False), 20),
        ("Dig or build a wall, then query", "nano-astar", best(_edits, True), 20),
        ("Unreachable goal", "our reachable query", best(_unreachable), 1),
    ]
    summary = [(work, peer, mean_race(races), target) for work, peer, races, target in works]
    summary.insert(1, ("Its worst map", "nano-astar", min(even, key=lambda race: race.ratio), 4))
    if noise := [race for name, race in _charted.items() if name.startswith("random")]:
        summary.insert(2, ("Its maps of noise", "nano-astar", mean_race(noise), 30))
    columns = ["Even", "First", "Patches", "Four ways", "Reopen", "Dig", "Unreachable"]
    by_map = [
        [each.name, duration(even[k].peer), duration(even[k].ours)]
        + [times(races[k].ratio) for _, _, races, _ in works]
        for k, each in enumerate(found)
    ]
    return "\n\n".join(
        [
            race_table(summary),
            table(["Map", "nano-astar", "gamepath", *columns], by_map),
            "![Time of one query on each map](images/speed.png)",
        ]
    )


def _asker(grid: gp.Grid) -> Callable[[Cell, Cell], Any]:
    def ask(start: Cell, goal: Cell) -> Any:
        path = grid.find_path(start, goal)
        return None if path is None else path.cells

    return ask


def _warm_asker(each: Map, grid: gp.Grid) -> Callable[[Cell, Cell], Any]:
    grid.find_paths(each.pairs[:FIRST])
    return _asker(grid)


def _nano_astar(walls: Any) -> Callable[[Cell, Cell], Any]:
    return lambda start, goal: nano_astar.astar(walls, start[::-1], goal[::-1])


def _check_ends(pairs: list[tuple[Cell, Cell]], paths: list[Any]) -> None:
    assert [(tuple(cells[0]), tuple(cells[-1])) for cells in paths] == pairs


def _even_ground(each: Map, part: slice) -> Race:
    grid, pairs = gp.Grid(each.walkable), each.pairs[part]
    ours, paths = timed(_warm_asker(each, grid) if part == LATER else _asker(grid), pairs)
    theirs, answers = timed(_nano_astar((~each.walkable).view("u1")), pairs)
    _check_ends(pairs, paths)
    assert np.allclose([each.price(cells) for cells in paths], each.costs[part], rtol=1e-5)
    assert np.allclose([cost for _, cost in answers], each.costs[part], rtol=1e-5)
    return Race(theirs, ours)


def _patches(each: Map) -> Race:
    cost, pairs = each.patches(), each.pairs[FEWER]
    ours, paths = timed(_warm_asker(each, gp.Grid(each.walkable, cost)), pairs)
    world = envs.Grid(
        np.where(each.walkable, cost, -1).tolist(),
        diagonal_movement=envs.DiagonalMovement.only_when_no_obstacle,
        diagonal_movement_cost_multiplier=2**0.5,
    )
    theirs, answers = timed(pf.AStar(world).find_path, pairs)
    _check_ends(pairs, paths)
    # w9 charges for the cell that a step enters, so each must win by its own measure.
    for cells, answer in zip(paths, answers, strict=True):
        assert each.price(cells, cost) <= each.price(answer, cost) * (1 + 1e-9) < np.inf
        assert world.calculate_cost(answer) <= world.calculate_cost(cells.tolist()) * (1 + 1e-6)
    return Race(theirs, ours)


def _four_ways(each: Map) -> Race:
    pairs = each.pairs[FEWER]
    ours, paths = timed(_warm_asker(each, gp.Grid(each.walkable, diagonal="never")), pairs)
    world = envs.Grid(np.where(each.walkable, 1, -1).tolist())
    by_w9, answers = timed(pf.AStar(world).find_path, pairs)
    finder = tcod.path.AStar(np.ascontiguousarray(each.walkable.T, np.int8), diagonal=0)
    by_tcod, steps = timed(lambda start, goal: finder.get_path(*start, *goal), pairs)
    _check_ends(pairs, paths)
    assert [each.price(cells) for cells in paths] == [len(answer) - 1 for answer in answers]
    assert all(len(way) >= len(cells) - 1 for way, cells in zip(steps, paths, strict=True))
    return Race(min(by_w9, by_tcod), ours)


def _edits(each: Map, digs: bool) -> Race:
    """Every other edit blocks a floor cell. The rest reopen it, or dig out a wall of the map."""
    pairs, rng, free = each.pairs[LATER], np.random.default_rng(2), each.walkable.copy()
    floor, faces = free.copy(), ~free & (np.roll(free, 1, 0) | np.roll(free, 1, 1))
    floor[tuple(np.reshape(pairs, (-1, 2)).T[::-1])] = False
    blocked, dug = (rng.permutation(np.argwhere(kind.T)).tolist() for kind in (floor, faces))
    opened = dug if digs else blocked
    work = [
        (opened[k // 2 % len(opened)] if k % 2 else blocked[k // 2], k % 2 == 1, *pair)
        for k, pair in enumerate(pairs)
    ]
    grid, walls = gp.Grid(free), (~free).view("u1")
    ask, theirs = _warm_asker(each, grid), 0.0

    def edit_and_ask(cell: Cell, opens: bool, start: Cell, goal: Cell) -> Any:
        (grid.unblock if opens else grid.block)(cell)
        return ask(start, goal)

    ours, paths = timed(edit_and_ask, work)
    for ((x, y), opens, *pair), cells in zip(work, paths, strict=True):
        free[y, x], walls[y, x] = opens, not opens
        seconds, [answer] = timed(_nano_astar(walls), [pair])
        theirs += seconds / len(work)
        assert (cells is None) == (answer is None)
        assert cells is None or np.isclose(each._replace(walkable=free).price(cells), answer[1])
    return Race(theirs, ours)


def _unreachable(each: Map) -> Race:
    """The map gets an island below it."""
    walkable = np.pad(each.walkable, ((0, 2), (0, 0)))
    walkable[-1] = True
    ask, pairs = _warm_asker(each, gp.Grid(walkable)), each.pairs[LATER]
    reachable, _ = timed(ask, pairs)
    ours, paths = timed(ask, [(start, (x, len(walkable) - 1)) for start, (x, _) in pairs])
    assert all(path is None for path in paths)
    return Race(reachable, ours)


def save_chart() -> None:
    """Draw the even-ground times of the last run."""
    axes = Figure(figsize=(7, 3.6), dpi=100, layout="constrained").subplots()
    rows, (peer, ours) = np.arange(len(_charted)), 1e6 * np.transpose(list(_charted.values()))
    axes.barh(rows - 0.2, peer, 0.4, color="#b0b4ba", label="nano-astar")
    bars = axes.barh(rows + 0.2, ours, 0.4, color="#1f6fb2", label="gamepath")
    axes.bar_label(bars, [times(race.ratio) for race in _charted.values()], padding=3, fontsize=8)
    axes.set(xscale="log", xlim=(1, None), xlabel="µs a query (log scale; shorter is faster)")
    axes.set_yticks(rows, list(_charted))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    axes.figure.savefig(PAGE.parent / "images" / "speed.png")
