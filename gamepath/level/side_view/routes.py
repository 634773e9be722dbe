"""The route of one body in the side view, found by running it through its plan."""

import numpy as np

from gamepath._compile import record
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.side_view.following import trace
from gamepath.level.side_view.footing import find_feet
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.search import OUT_OF_REACH, GoalSearch
from gamepath.level.side_view.tables import CLIMB, LINK, MOTIONS, NONE, WALK, Record
from gamepath.level.side_view.walker import PART_WAY, WALKER, take_plan
from gamepath.level.walking.routes import Route

_INTERVAL = 1 / 30  # Seconds between the points of a trace.
_MOST_ROWS = 4096  # Of each part of a trace.


def walker_at(graph: LedgeGraph, point: Point) -> Record:
    """A body with its centre at a point, which has found its feet or planned its fall."""
    walker, body = record(WALKER), graph.tables.body
    x, y = graph.ground.place(point)
    walker.x, walker.y = x, y + graph.ground.box(graph.physique.size).half_y
    walker.speed, walker.climb_speed, walker.hold = body.speed, body.climb_speed, NONE
    find_feet(graph.tables, walker, 0.0)
    return walker


def find_side_route(graph: LedgeGraph, a: Point, b: Point) -> Route | None:
    """The route from a point to the ground under another, if there is one."""
    walker, goal = walker_at(graph, a), graph.goal_at(b)
    if walker.hold == NONE or goal.hold == NONE:
        return None
    walker.goal = goal
    search, _ = graph.search_to(np.array([goal]), walker.hold)
    search.meet(int(walker.hold))
    if search.state.nodes["cost"][walker.hold] >= OUT_OF_REACH:
        return None
    rows = trace_all(graph, walker, search)
    points, kinds = graph.centres(rows[:, :2]), rows[1:, 2].astype(int)
    # A leg ends where the kind of move changes, and between one flight or link and the next.
    is_new_flight = (np.diff(rows[1:, 3]) != 0) & (kinds[1:] != CLIMB)
    ends = np.flatnonzero(np.r_[(np.diff(kinds) != 0) | is_new_flight, len(kinds) > 0]) + 1
    starts = np.r_[0, ends][:-1]
    links = tuple(
        (leg, graph.links[int(rows[end, 5])])
        for leg, end in enumerate(ends)
        if kinds[end - 1] == LINK
    )
    length = np.hypot(*np.diff(points, axis=0).T)[kinds != LINK].sum()
    return Route(
        points[np.r_[0, ends]],
        float(length + sum(link.length for _, link in links)),
        links=links,
        moves=tuple(MOTIONS[WALK if kind == LINK else kind] for kind in kinds[starts]),
        traces=tuple(points[start : end + 1] for start, end in zip(starts, ends, strict=True)),
        seconds=float(rows[:, 4].sum()),
    )


def trace_all(graph: LedgeGraph, walker: Record, search: GoalSearch) -> Floats:
    """The rows of `trace` for a body's whole way, after one for where it starts. It is used up."""
    tables, parts = graph.tables, [np.array([[walker.x, walker.y, 0, 0, 0, 0]])]
    walker.halted, walker.shuffle, interval = False, 0.0, _INTERVAL
    walker.speed = max(walker.speed, tables.body.speed)
    while True:
        search.meet(int(walker.hold))
        take_plan(tables, walker, search.state)
        rows = np.empty((_MOST_ROWS, 6))
        count = trace(tables, walker, interval, rows)
        parts.append(rows[:count].copy())
        if count == _MOST_ROWS:  # A very slow body gets fewer points to the second.
            interval *= 4
        elif not count or walker.ending != PART_WAY:
            return np.concatenate(parts)
