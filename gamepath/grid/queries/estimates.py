"""A*'s heuristic on a grid, in ticks.

A link may be any amount cheaper than walking, so a bound on the walk to the goal is not enough.
Each search first bounds the cost from each link onwards, by Dijkstra's algorithm over the links
alone. A cell's estimate is then the least of the direct walk and the walks by way of each link.
"""

from math import inf, sqrt
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel, record
from gamepath.grid.accelerators.landmarks import Landmarks, lower_bound
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.topology.terrain import FORWARD, Terrain, cell_of, is_open
from gamepath.grid.topology.tiling import (
    DIAGONAL_TICKS,
    STRAIGHT_TICKS,
    lattice_offset,
    octile_ticks,
    open_ground_ticks,
)
from gamepath.search import heuristics

WITH_LANDMARKS, TIGHTEST, MANHATTAN, EUCLIDEAN, DIAGONAL, OCTILE = range(6)
COMPILED_HEURISTICS = {
    None: TIGHTEST,
    heuristics.manhattan_distance: MANHATTAN,
    heuristics.euclidean_distance: EUCLIDEAN,
    heuristics.diagonal_distance: DIAGONAL,
    heuristics.octile_distance: OCTILE,
}

# The links nearest to the goal get a bound of their own, until so many pairs of links have been
# compared. The others share `ceiling`.
_MOST_PAIRS = 1 << 18
_PLACE = np.dtype([(name, "i4") for name in ("node", "x", "y", "region")], align=True)
_GOAL = np.dtype(
    [
        *[(name, "i8") for name in ("node", "x", "y", "region")],
        *[(name, "i8") for name in ("heuristic", "direction", "heeds_links", "shortcuts")],
        ("ceiling", "f8"),
    ]
)


class Estimator(NamedTuple):
    """The goal of one search, and the links' ends in order of `remaining`, their bound."""

    terrain: Terrain
    landmarks: Landmarks
    labels: Array
    goal: Any
    tails: Array
    heads: Array
    crossing: Array
    remaining: Array


def new_estimator(tables: Tables) -> Estimator:
    """An estimator for one search at a time."""
    arcs = tables.arcs.shape[1]
    ends, bounds = np.empty((2, arcs), _PLACE), np.empty((2, arcs))
    return Estimator(
        tables.terrain, tables.landmarks, tables.regions.labels, record(_GOAL), *ends, *bounds
    )


@inline_kernel
def aim(
    estimator: Estimator, arcs: Array, start: int, goal: int, heuristic: int, direction: int
) -> None:
    """Set the goal and one of the `COMPILED_HEURISTICS`. With several starts, `start` is -1."""
    target = estimator.goal
    _locate(estimator, target, goal)
    target.heuristic, target.direction = heuristic, direction
    target.heeds_links = estimator.terrain.facts.links > 0
    if target.heeds_links:
        _bound_links(estimator, arcs[direction - FORWARD], start)


@inline_kernel
def estimate(estimator: Estimator, node: int) -> float:
    """A guess at the cost from a node to the goal."""
    goal, tiling = estimator.goal, estimator.terrain.tiling
    x, y = cell_of(estimator.terrain, node)
    if goal.heeds_links:
        bound = _by_any_link(estimator, node, x, y)
    else:
        bound = _by_landmarks(estimator, node, goal.node, _by_geometry(estimator, x, y, goal))
    if tiling.tie_break:
        du, dv = lattice_offset(tiling, x, y, goal.x, goal.y)
        bound += tiling.tie_break * estimator.terrain.facts.lowest_cost * (abs(du) + abs(dv))
    return bound


@inline_kernel
def plain_estimate(estimator: Estimator, node: int) -> float:
    """The `estimate` of the "auto" search on a grid that `is_plain`."""
    terrain, goal = estimator.terrain, estimator.goal
    x, y = cell_of(terrain, node)
    bound = (
        octile_ticks(goal.x - x, goal.y - y, terrain.tiling.ticks[1]) * terrain.facts.lowest_cost
    )
    return _by_landmarks(estimator, node, goal.node, bound)


@inline_kernel
def _locate(estimator: Estimator, place: Any, node: int) -> None:
    place.node, place.region = node, _region(estimator, node)
    place.x, place.y = cell_of(estimator.terrain, node)


@inline_kernel
def _region(estimator: Estimator, node: int) -> int:
    """A number that differs for two cells only if no walk without links joins them."""
    return 0 if estimator.terrain.facts.one_way_cells else estimator.labels[np.uint32(node)]


@inline_kernel
def _by_geometry(estimator: Estimator, x: int, y: int, to: Any) -> float:
    terrain, heuristic = estimator.terrain, estimator.goal.heuristic
    to_x: Any = np.int64(to.x)
    to_y: Any = np.int64(to.y)
    if heuristic <= TIGHTEST:
        return open_ground_ticks(terrain.tiling, x, y, to_x, to_y) * terrain.facts.lowest_cost  # type: ignore[no-any-return]
    dx, dy = abs(to_x - x), abs(to_y - y)
    if heuristic == OCTILE:
        return octile_ticks(dx, dy, DIAGONAL_TICKS)
    if heuristic == EUCLIDEAN:
        return STRAIGHT_TICKS * sqrt(dx * dx + dy * dy)
    return STRAIGHT_TICKS * float(dx + dy if heuristic == MANHATTAN else max(dx, dy))


@inline_kernel
def _by_landmarks(estimator: Estimator, node: int, other: int, bound: float) -> float:
    if estimator.goal.heuristic == WITH_LANDMARKS:
        return max(bound, lower_bound(estimator.landmarks, node, other))
    return bound


@inline_kernel
def _walk(
    estimator: Estimator, node: int, x: int, y: int, region: int, to: Any, enough: float
) -> float:
    """A bound on a walk without links. Past `enough`, it need not be the best that we have."""
    bound = _by_geometry(estimator, x, y, to)
    if bound >= enough:
        return bound
    return _by_landmarks(estimator, node, to.node, bound) if region == to.region else inf


@inline_kernel
def _by_any_link(estimator: Estimator, node: int, x: int, y: int) -> float:
    goal, region = estimator.goal, _region(estimator, node)
    best: float = min(_walk(estimator, node, x, y, region, goal, inf), goal.ceiling)
    for k in range(goal.shortcuts):
        remaining = estimator.remaining[k]
        if remaining >= best:
            break
        walk = _walk(estimator, node, x, y, region, estimator.tails[k], best - remaining)
        best = min(best, walk + remaining)
    return best


@kernel
def _bound_links(estimator: Estimator, arcs: Array, start: int) -> None:
    """Sort the links by a bound on the cost from their tails to the goal, as far as matters."""
    goal, tails, heads = estimator.goal, estimator.tails, estimator.heads
    crossing, remaining, count = estimator.crossing, estimator.remaining, 0
    for k in range(len(arcs)):
        arc = arcs[k]
        if is_open(estimator.terrain, arc.tail) and is_open(estimator.terrain, arc.head):
            _locate(estimator, tails[count], arc.tail)
            _locate(estimator, heads[count], arc.head)
            crossing[count] = STRAIGHT_TICKS * arc.cost
            remaining[count] = crossing[count] + _walk_from(estimator, heads[count], goal, inf)
            count += 1
    # A link that is far dearer than the whole way from the start is of no interest.
    from_start, region, (x, y) = inf, 0, cell_of(estimator.terrain, max(start, 0))
    if start >= 0:
        region = _region(estimator, start)
        from_start = _walk(estimator, start, x, y, region, goal, inf)
    goal.shortcuts, goal.ceiling = count, inf
    for done in range(count):
        nearest, least = done, remaining[done]
        for k in range(done, count):
            if remaining[k] < least:
                nearest, least = k, remaining[k]
        if least >= 2 * from_start or done * count > _MOST_PAIRS:
            goal.shortcuts, goal.ceiling = done, least
            return
        _swap(estimator, done, nearest)
        for k in range(done + 1, count):
            saving = remaining[k] - crossing[k] - least
            if saving > 0:
                walk = _walk_from(estimator, heads[k], tails[done], saving)
                remaining[k] = min(remaining[k], crossing[k] + walk + least)
        if start >= 0:
            from_start = min(
                from_start, least + _walk(estimator, start, x, y, region, tails[done], inf)
            )


@inline_kernel
def _walk_from(estimator: Estimator, place: Any, to: Any, enough: float) -> float:
    x: Any = np.int64(place.x)
    y: Any = np.int64(place.y)
    return _walk(estimator, place.node, x, y, place.region, to, enough)


@inline_kernel
def _swap(estimator: Estimator, a: int, b: int) -> None:
    for bounds in (estimator.crossing, estimator.remaining):
        bounds[a], bounds[b] = bounds[b], bounds[a]
    for ends in (estimator.tails, estimator.heads):
        one, other = ends[a], ends[b]
        one.node, other.node, one.region, other.region = (
            other.node,
            one.node,
            other.region,
            one.region,
        )
        one.x, other.x, one.y, other.y = other.x, one.x, other.y, one.y
