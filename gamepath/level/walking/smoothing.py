"""Cutting across a path of nodes, where that is clear for the body and no dearer."""

import math

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath.level.walking.collision import is_clear, slide
from gamepath.level.walking.lattice import (
    TOUCH,
    Box,
    Cells,
    Lattice,
    Pair,
    clamp,
    cost_in,
    node_centre,
    pixel_length,
)

_ROUNDING = 1 + 1e-9
_LEAST_SHARE = 1e-12  # Far off the map, rounding might else keep a step from advancing.


@kernel
def travel(lattice: Lattice, x: float, y: float, dx: float, dy: float, effort: float) -> Pair:
    """The share of a straight step that this effort buys, and the effort spent.

    Effort is pixels times the cost of the ground under them.
    """
    return _spend(lattice, lattice.cost, x, y, dx, dy, effort)


@kernel
def _planned_effort(lattice: Lattice, x: float, y: float, dx: float, dy: float) -> float:
    """The effort of a straight step as plans reckon it, with avoided areas dearer."""
    return _spend(lattice, lattice.plan_cost, x, y, dx, dy, math.inf)[1]


@inline_kernel
def _spend(
    lattice: Lattice,
    costs: NDArray[np.float64],
    x: float,
    y: float,
    dx: float,
    dy: float,
    effort: float,
) -> Pair:
    pixels = pixel_length(lattice, dx, dy)
    done = spent = 0.0
    while done < 1:
        until = 1.0
        if costs.size:
            rows, columns = costs.shape
            edge = min(_next_edge(x, dx, done, columns), _next_edge(y, dy, done, rows))
            until = clamp(edge, done + _LEAST_SHARE, 1.0)
        middle = (done + until) / 2
        rate = pixels * cost_in(lattice, costs, x + dx * middle, y + dy * middle)
        if spent + rate * (until - done) > effort:
            return done + (effort - spent) / rate, effort
        spent += rate * (until - done)
        done = until
    return 1.0, spent


@inline_kernel
def _next_edge(start: float, step: float, done: float, cells: int) -> float:
    """The share of a step at which it next crosses from one cell into another."""
    here = clamp(start + step * done, 0.0, cells)
    edge = math.floor(here + TOUCH) + 1 if step > 0 else math.ceil(here - TOUCH) - 1
    return (edge - start) / step if step and 0 < edge < cells else math.inf


@inline_kernel
def bend(lattice: Lattice, x0: float, y0: float, x1: float, y1: float) -> Pair:
    """The end of the first straight of a leg. A four-way leg walks its shorter side first."""
    across, down = abs(x1 - x0), abs(y1 - y0)
    if not lattice.four_way or min(across, down) <= TOUCH / 2:
        return x1, y1
    return (x1, y0) if across < down else (x0, y1)


@kernel
def leg_effort(lattice: Lattice, box: Box, x0: float, y0: float, x1: float, y1: float) -> float:
    """The effort of going directly from one place to another. Infinite if a wall is in the way."""
    effort = 0.0
    for _ in range(2):
        x, y = bend(lattice, x0, y0, x1, y1)
        if not is_clear(lattice, box, x0, y0, x, y):
            return math.inf
        effort += _planned_effort(lattice, x0, y0, x - x0, y - y0)
        if (x, y) == (x1, y1):
            break
        x0, y0 = x, y
    return effort


@kernel
def end_point(lattice: Lattice, box: Box, column: int, row: int, goal: Pair) -> Pair:
    """Where a path that ends at this node leaves a box: on the goal, or as near as it slides."""
    x, y = node_centre(box, column, row)
    dx, dy = clamp(goal[0] - x, -0.5, 0.5), clamp(goal[1] - y, -0.5, 0.5)
    end_x, end_y = slide(lattice, box, x, y, dx, dy)
    if leg_effort(lattice, box, x, y, end_x, end_y) == math.inf:
        return x, y
    return end_x, end_y


@inline_kernel
def waypoint(box: Box, nodes: Cells, end: Pair, index: int) -> Pair:
    """The centre of a node of a path. The end point comes after the last."""
    if index >= len(nodes):
        return end
    return node_centre(box, nodes[index, 0], nodes[index, 1])


@kernel
def look_ahead(
    lattice: Lattice,
    box: Box,
    x: float,
    y: float,
    nodes: Cells,
    end: Pair,
    known: int,
    roughly: bool,
) -> int:
    """A far waypoint to make straight for, from `known` on. -1 if a wall hides even that one."""
    known_x, known_y = waypoint(box, nodes, end, known)
    effort = leg_effort(lattice, box, x, y, known_x, known_y)
    if effort == math.inf:
        return -1
    last = len(nodes)
    if lattice.plan_cost.size and known + 1 < last and _overshoots(lattice, box, nodes, end):
        nodes = nodes[:-1]
    # Strides double until one fails, then halve: the work grows with what is seen, not the path.
    hidden, stride = len(nodes) + 1, 1 + 3 * roughly
    while known + 1 + roughly * (known // 3) < hidden:
        tried = min(known + stride, hidden - 1) if stride else (known + hidden) // 2
        tried_x, tried_y = waypoint(box, nodes, end, tried)
        direct = leg_effort(lattice, box, x, y, tried_x, tried_y)
        if direct < math.inf and (
            lattice.plan_cost.size == 0
            or direct <= (effort + effort_along(lattice, box, nodes, end, known, tried)) * _ROUNDING
        ):
            known, effort, stride = tried, direct, stride * 2
        else:
            hidden, stride = tried, 0
    return last if known == len(nodes) else known


@inline_kernel
def _overshoots(lattice: Lattice, box: Box, nodes: Cells, end: Pair) -> bool:
    """Whether the last node is a detour. In mud, that would make any shortcut look good."""
    x, y = waypoint(box, nodes, end, len(nodes) - 2)
    around = effort_along(lattice, box, nodes, end, len(nodes) - 2, len(nodes))
    return leg_effort(lattice, box, x, y, end[0], end[1]) < around


@kernel
def effort_along(
    lattice: Lattice, box: Box, nodes: Cells, end: Pair, first: int, last: int
) -> float:
    effort = 0.0
    x, y = waypoint(box, nodes, end, first)
    for index in range(first + 1, last + 1):
        next_x, next_y = waypoint(box, nodes, end, index)
        while (x, y) != (next_x, next_y):
            to_x, to_y = bend(lattice, x, y, next_x, next_y)
            effort += _planned_effort(lattice, x, y, to_x - x, to_y - y)
            x, y = to_x, to_y
    return effort


@kernel
def smooth(
    lattice: Lattice,
    box: Box,
    start: Pair,
    nodes: Cells,
    end: Pair,
    known: int,
    corners: NDArray[np.float64],
) -> int:
    """Write the corners of the way from `start` along a path, and return how many there are.

    It stops short where a wall is in the way, or `corners` is full.
    """
    x, y = start
    count = 0
    while known <= len(nodes) and count + 2 <= len(corners):
        known = look_ahead(lattice, box, x, y, nodes, end, known, False)
        if known < 0:
            break
        aim_x, aim_y = waypoint(box, nodes, end, known)
        while (x, y) != (aim_x, aim_y):
            x, y = bend(lattice, x, y, aim_x, aim_y)
            corners[count, 0], corners[count, 1] = x, y
            count += 1
        known += 1
    return count
