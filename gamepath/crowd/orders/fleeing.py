"""Where to run from a threat: far from it, not hemmed in, and by a way that it cannot cut off."""

import math
from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.records import Record
from gamepath.crowd.routes import outdate
from gamepath.grid import Flood
from gamepath.grid.fields.bucket_queue import VIA_LINK
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Cells, Node, Pair, length
from gamepath.level.walking.surface import Surface

_SLICE = 2500  # Cells.
# In cells: it looks far for a refuge when the threat is within `_DANGER`, and else only near by.
_FAR_SIGHT, _NEAR_SIGHT, _DANGER = 40, 9, 12
_LONGEST_PURSUIT = 160  # Cells. A threat whose way to it is longer counts as unable to get there.
_DEAREST_UNIT = 4.0
_ROOM = 4  # How far round a cell it looks for room to dodge in.
_AMPLE_ROOM = 0.22  # The share of that which is free in the corner of a small room.
_ROOM_WORTH = 15.0  # Cells of lead that ample room is worth.
_LEAST_PACE = 0.3  # A threat that dawdles may yet lunge.
_BERTH = 1.5  # Cells by which it clears a slower threat when it slips past.
_LOYALTY = 3.0  # A new refuge must be this many cells better than the one it is making for.
_SAFE = 32  # Cells. From further off, the threat's way is taken to be straight.


@inline_kernel
def watch_threat(agent: Record, threat: Record) -> None:
    """Have it think again once the threat has moved by a good part of the distance between them."""
    order, body = agent.order, agent.body
    moved = length(threat.x - order.threat_x, threat.y - order.threat_y)
    if not moved < max(1.0, length(threat.x - body.x, threat.y - body.y) / 4):
        outdate(agent)


class Surroundings:
    """Floods outwards from an agent and from its threat, which all on one surface use in turn."""

    def __init__(self, surface: Surface, squares_per_cell: float) -> None:
        self._surface, self._fineness = surface, math.sqrt(min(squares_per_cell, 16.0))
        self.own, self._theirs = (Flood(surface.grid, outward=True) for _ in range(2))
        self._steps = np.array(self.own.steps, np.int32)

    def survey(self, start: Node, is_urgent: bool) -> Generator[None, None, tuple[float, int]]:
        """Flood round an agent. Return the cost, and the nodes along an axis, that are covered."""
        sight = int((_FAR_SIGHT if is_urgent else _NEAR_SIGHT) * self._fineness)
        limit = sight * self._unit_at(start)
        self.own.restart([start])
        while (
            not self.own.advance(_SLICE if is_urgent else 4 * sight**2) and self.own.settled < limit
        ):
            yield
        return limit, sight

    def refuge(
        self, start: Node, threat: Pair, current: Node, pace: float
    ) -> Generator[None, None, Node]:
        """The best node to flee to. `pace` is the threat's speed over the agent's."""
        own, theirs, unit = self.own, self._theirs, self._unit_at(start)
        distance, their_limit = math.dist(start, threat) / self._fineness, 0.0
        own_limit, sight = yield from self.survey(start, distance < _DANGER)
        if distance < _SAFE:
            theirs.restart([self._surface.destination(start, threat)[0]])
            is_over, their_limit = False, _LONGEST_PURSUIT * self._fineness * unit
            while not is_over and theirs.settled < their_limit:
                yield
                is_over = theirs.advance(_SLICE)
                if (
                    theirs.settled
                    and (to_agent := float(theirs.distance[start[::-1]])) < theirs.settled
                ):
                    their_limit = min(their_limit, to_agent + own_limit)
        return _best_refuge(
            self._surface.grid.walkable,
            (own.distance, theirs.distance if their_limit else own.distance),
            (own_limit, their_limit),
            (start, current),
            threat,
            (unit, max(pace, _LEAST_PACE)),
            (own.heading, self._steps),
            sight,
        )

    def _unit_at(self, start: Node) -> float:
        """What a step costs round here."""
        return min(float(self._surface.grid.cost[start[::-1]]), _DEAREST_UNIT)


@kernel
def _best_refuge(
    walkable: NDArray[np.bool_],
    distances: tuple[Floats, Floats],
    settled: Pair,
    nodes: tuple[Node, Node],
    threat: Pair,
    rates: Pair,
    way_back: tuple[NDArray[np.uint8], Cells],
    sight: int,
) -> Node:
    (own, theirs), ((start_x, start_y), current) = distances, nodes
    (rows, columns), (unit, pace) = walkable.shape, rates
    berth = min(_BERTH * unit, theirs[start_y, start_x]) * min(2 * (1 - pace), 1.0)
    out_of_reach = not theirs[start_y, start_x] < settled[1]
    best, best_score = (start_x, start_y), -np.inf
    for y in range(max(start_y - sight, 0), min(start_y + sight + 1, rows)):
        for x in range(max(start_x - sight, 0), min(start_x + sight + 1, columns)):
            if not own[y, x] < settled[0]:
                continue
            lead = min(theirs[y, x], settled[1])
            if out_of_reach:
                lead = unit * np.hypot(x - threat[0], y - threat[1])
            elif lead < max(own[y, x] * pace + berth, theirs[start_y, start_x]):
                continue
            # Of two places as good, the nearer.
            score = (lead - own[y, x] / 20) / unit + _LOYALTY * ((x, y) == current)
            if score + _ROOM_WORTH > best_score:
                score += _ROOM_WORTH * min(_room(walkable, x, y) / _AMPLE_ROOM, 1.0)
                if score > best_score and (
                    out_of_reach or _is_safe(distances, way_back, x, y, pace, berth)
                ):
                    best, best_score = (x, y), score
    return best


@inline_kernel
def _is_safe(
    distances: tuple[Floats, Floats],
    way_back: tuple[NDArray[np.uint8], Cells],
    x: int,
    y: int,
    pace: float,
    berth: float,
) -> bool:
    """Whether the agent is well ahead of the threat at every step of its way to a cell."""
    (own, theirs), (heading, steps) = distances, way_back
    while own[y, x] > 0:
        if theirs[y, x] < own[y, x] * pace + berth:
            return False
        if heading[y, x] == VIA_LINK:
            break
        x, y = x + steps[heading[y, x], 0], y + steps[heading[y, x], 1]
    return True


@inline_kernel
def _room(walkable: NDArray[np.bool_], x: int, y: int) -> float:
    """The share of the ground round a cell that can be walked to along a row, then a column."""
    rows, columns = walkable.shape
    free = 0
    for step_x in (-1, 1):
        column = x + (step_x > 0)
        while abs(column - x) <= _ROOM and 0 <= column < columns and walkable[y, column]:
            for step_y in (-1, 1):
                row = y + (step_y > 0)
                while abs(row - y) <= _ROOM and 0 <= row < rows and walkable[row, column]:
                    free += 1
                    row += step_y
            column += step_x
    return free / (2 * _ROOM + 1) ** 2
