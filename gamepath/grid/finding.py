"""Each kind of path query, as calls of the engine's searcher. Callers hold the engine's lock."""

import functools
import reprlib
from collections.abc import Hashable
from math import inf

import numpy as np

from gamepath._compile import Array
from gamepath.errors import InvalidTypeError
from gamepath.grid import measuring
from gamepath.grid.checks import Cell, check_choice
from gamepath.grid.engine import Engine
from gamepath.grid.path import Path
from gamepath.grid.queries.estimates import COMPILED_HEURISTICS, TIGHTEST
from gamepath.grid.queries.python_heuristic import Heuristic, Steps, find_with
from gamepath.grid.queries.searcher import AUTO, REPEATABLE, Searcher
from gamepath.grid.queries.tracing import price
from gamepath.grid.topology.nearby import nearest_labelled, nodes_within
from gamepath.grid.topology.terrain import BACKWARD, BLOCKED, FORWARD, LINKED, SHIFTED
from gamepath.grid.topology.tiling import moves_in
from gamepath.search.loop import ALGORITHMS, ASTAR, RUNNING, UNLIMITED

NOTHING_BLOCKED = np.empty(0, np.int64)
_ALGORITHMS = {"auto": AUTO, **ALGORITHMS}
# More cells than this are never equally near to a goal.
_MOST_TIES = 1024
# Region labels do not know of blocked cells, which may shut in the far end of a search. So as not
# to comb the whole grid for it, the search stops after each of these budgets to look from there.
_BUDGETS = (1 << 11, 1 << 14, 1 << 17, UNLIMITED)


def find(engine: Engine, start: int, goal: int) -> Path | None:
    """The "auto" search with no options, which has to be quick."""
    if engine.is_directed and not engine.joins(start, goal):
        return None
    if engine.memo and (start, goal) in engine.memo:
        return engine.memo[start, goal].copy()
    _, expanded, path = engine.searcher.run(start, goal, AUTO, TIGHTEST, UNLIMITED)
    if engine.builder.review_at < inf and path is not None:
        _earn(engine, (start, goal), expanded, path)
    return path


def find_with_options(
    engine: Engine,
    start: int,
    goal: int,
    algorithm: str,
    heuristic: Heuristic | None,
    partial: bool,
    blocked: Array,
    within: int,
) -> Path | None:
    """`Grid.find_path` in full."""
    check_choice(algorithm, _ALGORITHMS, "algorithm")
    if heuristic is not None and not callable(heuristic):
        raise InvalidTypeError(
            "heuristic must be a function of two cells, such as gamepath.octile_distance, "
            f"not {reprlib.repr(heuristic)}"
        )
    code = _ALGORITHMS[algorithm] if heuristic is None else min(_ALGORITHMS[algorithm], ASTAR)
    if within:
        path = find_nearest(engine, start, ends_within(engine, start, [goal], within), blocked)
    elif (path := _find_by(engine, start, goal, code, heuristic, blocked)) is not None:
        return path
    is_complete = path is not None
    if not is_complete and partial:
        path = _find_partial(engine, start, goal, blocked)
    if path is not None and code != AUTO:
        x, y = path[-1]
        path = _find_by(engine, start, y * engine.width + x, code, heuristic, blocked)
    if path is not None:
        path.complete = is_complete
    return path


def find_round(engine: Engine, start: int, goal: int, blocked: Array) -> Path | None:
    """The "auto" search, with some cells as walls."""
    # Jump points make the search that ignores the blocked cells far quicker. Try it first if they
    # are so few that its path may well miss them.
    if len(blocked) * (engine.width + engine.height) < engine.width * engine.height:
        path = find(engine, start, goal)
        if path is None or not len(blocked):
            return path
        if engine.while_blocked(blocked, start, price_now, engine, path) < inf:
            return path
    elif engine.is_directed and not engine.joins(start, goal):
        return None
    is_learning = engine.builder.review_at < inf
    question = (start, goal, hash(blocked.tobytes())) if is_learning or engine.memo else None
    if question in engine.memo:
        return engine.memo[question].copy()
    expanded, path = engine.while_blocked(blocked, start, _search_to, engine.searcher, start, goal)
    if is_learning:
        _earn(engine, question, expanded, path)
    return path


def find_nearest(
    engine: Engine, start: int, goals: Array, blocked: Array, repeatable: bool = False
) -> Path | None:
    """The path to the goal that is cheapest to reach."""
    engine.refresh()
    labels, reached = engine.tables.regions.labels.take(goals), engine.regions_reached(start)
    goals = goals[
        labels == engine.label(start) if len(reached) == 1 else np.isin(labels, [*reached])
    ]
    if not len(goals):
        return None
    question = start, hash(goals.tobytes()), hash(blocked.tobytes()), "nearest"
    if repeatable:
        engine.builder.build_jumps()
    elif question in engine.memo:
        return engine.memo[question].copy()
    budgets = _BUDGETS if len(blocked) else _BUDGETS[-1:]
    arguments = engine.searcher, start, goals, REPEATABLE if repeatable else AUTO, budgets
    expanded, path = engine.while_blocked(blocked, start, _search_from, *arguments)
    if engine.builder.review_at < inf and not repeatable:
        _earn(engine, question, expanded, path)
    return path


def ends_within(engine: Engine, start: int, goals: list[int], steps: int) -> Array:
    """The nodes at which a path may end, to be within so many steps of one of the goals."""
    steps = min(steps, 2 * (engine.width + engine.height))
    ends = [nodes_within(engine.box, goal, steps, start) for goal in goals]
    return ends[0] if len(ends) == 1 else np.unique(np.concatenate([NOTHING_BLOCKED, *ends]))


def price_now(engine: Engine, path: Path) -> float:
    """What a path costs on the grid as it is: inf if it can no longer be walked."""
    if not path.links:
        return price(engine.box, path.cells)
    crossing = sum(link.cost if link in engine.links else inf for _, link in path.links)
    return crossing + sum(price(engine.box, leg) for leg in path.legs())


def steps_from(engine: Engine, cell: Cell) -> Steps:
    """The cheapest step to each neighbour of a cell."""
    (x, y), terrain, width = cell, engine.tables.terrain, engine.width
    node, cost = y * width + x, terrain.cost.item
    word, share = terrain.moves.item(node), 1.0 if engine.rules.cost_on == "enter" else 0.5
    moves = (word >> 8 * FORWARD & 0xFF) << (8 if word & SHIFTED else 0)
    leaving = (1 - share) * cost(node)
    steps: Steps = {
        (x + dx, y + dy): (length * (leaving + share * cost(node + dy * width + dx)), None)
        for dx, dy, length in moves_in(engine.rules, moves)
    }
    if word & LINKED and terrain.walkable[node]:
        engine.refresh()
        arcs = engine.link_table.arcs[0]
        for head, number in arcs[arcs["tail"] == node][["head", "link"]].tolist():
            link, end = engine.link_table.links[number], engine.cell_of(head)
            is_open = terrain.walkable[head] and not terrain.moves[head] & BLOCKED
            if is_open and (end not in steps or link.cost < steps[end][0]):
                steps[end] = link.cost, link
    return steps


def _search_to(searcher: Searcher, start: int, goal: int) -> tuple[int, Path | None]:
    for budget in _BUDGETS:
        status, expanded, path = searcher.run(start, goal, AUTO, TIGHTEST, budget)
        if status != RUNNING or searcher.is_shut_in(goal, BACKWARD, np.array([start]), budget // 2):
            break
    return expanded, path


def _search_from(
    searcher: Searcher, start: int, goals: Array, algorithm: int, budgets: tuple[int, ...]
) -> tuple[int, Path | None]:
    for budget in budgets:
        status, expanded, path = searcher.run_to_nearest(start, goals, algorithm, budget)
        if status != RUNNING or searcher.is_shut_in(start, FORWARD, goals, budget // 2):
            break
    return expanded, path


def _find_by(
    engine: Engine,
    start: int,
    goal: int,
    algorithm: int,
    heuristic: Heuristic | None,
    blocked: Array,
) -> Path | None:
    if algorithm == AUTO:
        return find_round(engine, start, goal, blocked)
    if not engine.joins(start, goal):
        return None
    compiled = [code for known, code in COMPILED_HEURISTICS.items() if known is heuristic]
    if heuristic is not None and algorithm == ASTAR and not compiled:
        # Nothing stays blocked while the user's heuristic runs, as that may use the grid too.
        steps = functools.partial(engine.while_blocked, blocked, start, steps_from, engine)
        return find_with(steps, engine.cell_of(start), engine.cell_of(goal), heuristic)
    arguments = start, goal, algorithm, compiled[0] if compiled else TIGHTEST, UNLIMITED
    return engine.while_blocked(blocked, start, engine.searcher.run, *arguments)[2]


def _find_partial(engine: Engine, start: int, goal: int, blocked: Array) -> Path | None:
    """The path to the cell nearest to the goal that can be reached."""
    if not engine.label(start):
        return None
    wanted = np.array(sorted(engine.regions_reached(start)), np.int32)
    ends = _nearest_ends(engine, start, goal, blocked, engine.tables.regions.labels, wanted)
    if (path := find_nearest(engine, start, ends, blocked)) is not None:
        return path
    # The blocked cells cut those ends off, so see which cells they leave within reach.
    costs = measuring.grow_tree(engine, np.array([start]), inf, FORWARD, blocked).costs()
    labels = (costs.ravel() < inf).astype(np.int32)
    ends = _nearest_ends(engine, start, goal, blocked, labels, np.ones(1, np.int32))
    return find_nearest(engine, start, ends, blocked)


def _nearest_ends(
    engine: Engine, start: int, goal: int, blocked: Array, labels: Array, wanted: Array
) -> Array:
    ends = np.empty(_MOST_TIES, np.int64)
    arguments = engine.box, labels, wanted, goal, ends
    return ends[: engine.while_blocked(blocked, start, nearest_labelled, *arguments)]


def _earn(engine: Engine, question: Hashable, expanded: int, path: Path | None) -> None:
    if path is not None:
        engine.memo.remember(question, path)
        expanded += len(path.cells)
    engine.builder.earn(expanded)
