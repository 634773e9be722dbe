"""Saying why a body cannot get somewhere."""

import math

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.physique import launch_for, rise_of
from gamepath.level.side_view.tables import NONE, RUNG, GraphTables, Record
from gamepath.level.side_view.terrain import LEVEL, SOLID, any_in, covered
from gamepath.level.walking.lattice import POINT, clamp, node_at


def why_not(graph: LedgeGraph, start: int, goal: Record) -> str:
    """What stops a body on a foothold from getting to a goal that it cannot reach."""
    tables, ground = graph.tables, graph.ground
    cell = ground.cell_under((goal["x"], goal["y"] - tables.body.height / 4))
    if not goal["has_ground"]:
        return f"there is no ground under cell {cell}"
    if goal["hold"] == NONE:
        width, height = graph.physique.size
        return f"its body of {width:g} by {height:g} px cannot stand at cell {cell}"
    if door := _door_between(graph, tables.holds[start], goal):
        return f"cell {cell} is walled off from it: it does not cross {door!r}"
    reached = np.flatnonzero(graph.costs_from([start]) < np.inf)
    leading = np.flatnonzero(graph.costs_from([goal["hold"]], outward=False) < np.inf)
    near, far = _narrowest_divide(tables, reached, leading)
    if near == NONE:
        return f"walls shut it off from cell {cell}"
    holds = tables.holds.view(np.recarray)
    return _describe_divide(graph, holds[near], holds[far])


def _door_between(graph: LedgeGraph, start: Record, goal: Record) -> str | None:
    """The area of the game's own that would stop even a flyer, if there is one."""
    names, ground, lift = graph.areas.names(), graph.ground, graph.tables.body.height / 4
    a, b = ((float(place["x"]), float(place["y"] - lift)) for place in (start, goal))
    if not names or ground.surface(graph.mover, POINT).destination(node_at(POINT, *a), b)[1]:
        return None
    area = ground.obstacle(graph.mover, a, b)
    return area if area in names else None


def _describe_divide(graph: LedgeGraph, near: Record, far: Record) -> str:
    body, axes = graph.tables.body, graph.ground.lattice.axes
    across, up = abs(axes[0]), abs(axes[3])
    x = clamp(clamp(near.x, far.low, far.high), far.floor_left + 0.5, far.floor_right - 0.5)
    if far.support == RUNG:
        place = f"the ladder at cell {graph.ground.cell_under((x, far.y - body.height - 0.5))}"
    else:
        place = f"the ledge at cell {graph.ground.cell_under((x, far.y + 0.5))}"
    rise, highest = near.y - far.y, rise_of(body, body.jump_speed)
    if rise >= highest and rise > LEVEL:
        power = f"it jumps {highest * up:.0f}" if highest else "it cannot jump"
        if highest and round(rise * up) == round(highest * up):
            power = "it jumps that high, but cannot clear it"
        return f"{place} is {rise * up:.0f} px up; {power}"
    seconds = (body.jump_speed + launch_for(body, highest - rise)) / body.gravity
    gap = max(far.floor_left - near.floor_right, near.floor_left - far.floor_right)
    reach = body.speed * seconds + 2 * body.half_width
    if gap >= reach:
        return (
            f"the gap before {place} is {gap * across:.0f} px wide; it clears {reach * across:.0f}"
        )
    return f"a wall, a ceiling or a one-way tile stops each of its jumps to {place}"


@kernel
def _narrowest_divide(tables: GraphTables, reached: Array, leading: Array) -> tuple[int, int]:
    """The nearest two footholds, one of each set, with open air between them."""
    body, least, best = tables.body, math.inf, (NONE, NONE)
    for first in reached:
        near = tables.holds[first]
        for second in leading:
            far = tables.holds[second]
            gap = max(far.low - near.high, near.low - far.high, 0.0) / body.tile_width
            distance = gap**2 + ((far.y - near.y) / body.tile_height) ** 2
            if distance < least and (_is_open(tables, near, far) or _is_open(tables, far, near)):
                least, best = distance, (int(np.int64(first)), int(np.int64(second)))
    return best


@inline_kernel
def _is_open(tables: GraphTables, lower: Record, upper: Record) -> bool:
    """Whether a body could float straight up from one foothold, and then across to the other."""
    body = tables.body
    for end in (upper.low, upper.high):
        x = clamp(end, lower.low, lower.high)
        top, bottom, left, right = covered(body, x, upper.y)
        _, _, far_left, far_right = covered(body, end, upper.y)
        shaft = any_in(tables.terrain, SOLID, top, covered(body, x, lower.y)[1], left, right)
        across = any_in(
            tables.terrain, SOLID, top, bottom, min(left, far_left), max(right, far_right)
        )
        if lower.y >= upper.y and not (shaft or across):
            return True
    return False
