"""For the maker of a level: what the player cannot get to, and where it cannot get out of."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import Array, inline_kernel, kernel
from gamepath.errors import InvalidValueError
from gamepath.level.bodies import Bounds, Point
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.physique import feet_after, launch_for, rise_of
from gamepath.level.side_view.reasons import why_not
from gamepath.level.side_view.routes import walker_at
from gamepath.level.side_view.sweep import sweep
from gamepath.level.side_view.tables import NONE, RUNG, GraphTables, Record
from gamepath.level.side_view.terrain import BARRIERS

type Square = tuple[float, float, float, float]  # Left, top, right and bottom, on the lattice.


class Pit(NamedTuple):
    """A place that can be entered, and from which neither the start nor an exit can be reached.

    Attributes:
        cell: The cell at its lowest point, just above the floor.
        point: The middle of the floor of that cell.
        reason: What keeps the body in.
    """

    cell: tuple[int, int]
    point: Point
    reason: str


class Reach:
    """All that a body can get to from where it starts.

    Raises:
        InvalidValueError: There is nothing to stand on under the start.
    """

    def __init__(self, graph: LedgeGraph, start: Point) -> None:
        self._graph = graph
        walker = walker_at(graph, start)
        if walker.hold == NONE:
            raise InvalidValueError(
                f"there is no ground for the body under its start, ({start[0]:g}, {start[1]:g})"
            )
        self._start = int(walker.hold)
        self._home = graph.goal_at(tuple(graph.centres(np.array([walker.to_x, walker.to_y]))))
        self._reached = np.flatnonzero(graph.costs_from([self._start]) < np.inf)

    def why_not(self, bounds: Bounds) -> str | None:
        """Why the body cannot touch a box (least x and y, then greatest). None if it can."""
        graph = self._graph
        if len(self._touching(bounds)):
            return None
        left, bottom, right, top = bounds
        goal = graph.goal_at(((left + right) / 2, (bottom + top) / 2))
        if goal.hold not in self._reached:
            return why_not(graph, self._start, goal)
        up, body = abs(graph.ground.lattice.axes[3]), graph.tables.body
        height, reach = (
            goal.y - self._square(bounds)[3],
            body.height + rise_of(body, body.jump_speed),
        )
        if height >= reach:
            return f"it is {height * up:.0f} px above the ground; a jump reaches {reach * up:.0f}"
        return "walls keep the body from it"

    def pits(self, exits: Sequence[Bounds] = ()) -> list[Pit]:
        """The places that the body can get into and not out of, from left to right."""
        graph, holds = self._graph, self._graph.tables.holds
        ways_out = [self._start, *(hold for bounds in exits for hold in self._touching(bounds))]
        is_stuck = graph.costs_from(ways_out, outward=False)[self._reached] == np.inf
        stuck, pits = self._reached[is_stuck], []
        while len(stuck):
            # All that leads to the same bottom is one pit.
            below, lowest = stuck[:1], NONE
            while lowest != (deepest := below[np.lexsort((below, -holds["y"][below]))[0]]):
                lowest, below = deepest, np.flatnonzero(graph.costs_from([deepest]) < np.inf)
            floor = below[holds["y"][below] == holds["y"][lowest]]
            middle = floor[np.argsort(holds["x"][floor])[len(floor) // 2]]
            x, y = float(holds["x"][middle]), float(holds["y"][middle])
            point_x, point_y = graph.ground.points((x, y)).tolist()
            reason = why_not(graph, int(lowest), self._home)
            pits.append(Pit(graph.ground.cell_under((x, y - 0.5)), (point_x, point_y), reason))
            stuck = stuck[graph.costs_from([lowest], outward=False)[stuck] == np.inf]
        return sorted(pits)

    def _square(self, bounds: Bounds) -> Square:
        (x0, y0), (x1, y1) = map(self._graph.ground.place, (bounds[:2], bounds[2:]))
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    def _touching(self, bounds: Bounds) -> NDArray[np.int64]:
        """The reachable footholds from which the body can touch a box, on foot or in the air."""
        touches = np.zeros(len(self._reached), bool)
        _mark_touching(self._graph.tables, self._reached, self._square(bounds), touches)
        return self._reached[touches]


@kernel
def _mark_touching(tables: GraphTables, slots: Array, square: Square, touches: Array) -> None:
    body, tally = tables.body, tables.tally
    # Where the body's middle and feet are when it touches the box.
    left, top, right, bottom = square
    zone = left - body.half_width, top, right + body.half_width, bottom + body.height
    for index in range(len(slots)):
        hold = tables.holds[slots[index]]
        across = hold.seen_left <= right and hold.seen_right >= left
        if not (across and hold.seen_top <= max(bottom, 0) and hold.seen_bottom >= top):
            continue
        found = hold.low < zone[2] and hold.high > zone[0] and zone[1] <= hold.y < zone[3]
        tally.peaks = 0
        found = found or _flight_touches(tables, hold, 0.0, zone)
        if hold.support != RUNG and not found:
            found, tried = _flight_touches(tables, hold, body.jump_speed, zone), 0
            while tried < tally.peaks and not found:
                found = _flight_touches(tables, hold, launch_for(body, tables.peaks[tried]), zone)
                tried += 1
        touches[index] = found


@kernel
def _flight_touches(tables: GraphTables, hold: Record, launch: float, zone: Square) -> bool:
    body = tables.body
    count = sweep(tables, hold.low, hold.high, hold.y, launch, body.speed, BARRIERS, math.inf)
    for index in range(count):
        if _span_touches(tables, tables.spans[index], hold.y, launch, zone):
            return True
    return False


@inline_kernel
def _span_touches(tables: GraphTables, span: Record, y: float, launch: float, zone: Square) -> bool:
    body, (left, top, right, bottom) = tables.body, zone
    if max(span.start_y, span.end_y) <= top or min(span.start_y, span.end_y) >= bottom:
        return False
    # It has had the most time to steer at the last moment that it is level with the box.
    way = 1.0 if span.end_y > span.start_y else -1.0
    last_y = min(span.end_y, bottom) if way > 0 else max(span.end_y, top)
    peak = feet_after(body, y, launch, launch / body.gravity)
    seconds = (launch + way * launch_for(body, last_y - peak)) / body.gravity
    growth = body.speed * (seconds - span.start)
    low, high = max(span.start_low - growth, span.low), min(span.start_high + growth, span.high)
    return bool(low < right and high > left)
