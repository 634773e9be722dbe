"""Where to run from a threat."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import inline_kernel, kernel
from gamepath.grid import Flood
from gamepath.level.layout import Floats
from gamepath.level.walking.clearance import Clearance, Node
from gamepath.level.walking.lattice import Cells, Pair

_SLICE = 4000  # Cells.
_OWN_CELLS = 3000  # It weighs about this many of the cells nearest to it.
_THREAT_SLICES = 40
_SIGHT = 64  # Of those, it looks at none further off than this along an axis.
_ROOM = 4  # How far round a cell it looks for room to dodge in.
_AMPLE_ROOM = 0.22  # The share of that which is free in the corner of a small room.
_ROOM_WORTH = 15.0  # Cells of lead that ample room is worth.
_LEAST_PACE = 0.3  # A threat that dawdles may yet lunge.
_BERTH = 1.5  # Cells by which it clears a slower threat when it slips past.
_LOYALTY = 3.0  # A new refuge must be this many cells better than the one it is making for.


class Refuges:
    """Finds places that an agent gets to before its threat, far from it and not hemmed in."""

    def __init__(self, clearance: Clearance) -> None:
        self.clearance = clearance
        self._from_agent, self._from_threat = Flood(clearance.grid), Flood(clearance.grid)

    def choose(
        self, start: Node, threat: Pair, current: Node, pace: float
    ) -> Generator[None, None, Node]:
        """The best refuge, found in slices. `pace` is the threat's speed over the agent's."""
        own, theirs, grid = self._from_agent, self._from_threat, self.clearance.grid
        own.restart([start])
        while not own.advance(_OWN_CELLS) and not own.settled:
            yield
        # What clearing the last flood left of that slice may have been little.
        own.advance(_OWN_CELLS // 2)
        theirs.restart([self.clearance.destination(start, threat)[0]])
        slices = 0
        while slices < _THREAT_SLICES and not theirs.advance(_SLICE):
            if theirs.settled > theirs.distance[start[::-1]] + own.settled:
                break
            slices += theirs.settled > 0
            yield
        yield
        return _best_refuge(
            grid.walkable,
            (own.distance, theirs.distance),
            (own.settled, theirs.settled),
            (start, current),
            threat,
            (grid.lowest_cost, max(pace, _LEAST_PACE)),
            (own.heading, own.steps.astype(np.int32)),
        )


@kernel
def _best_refuge(
    walkable: NDArray[np.bool_],
    distances: tuple[Floats, Floats],
    settled: Pair,
    nodes: tuple[Node, Node],
    threat: Pair,
    rates: Pair,
    way_back: tuple[NDArray[np.uint8], Cells],
) -> Node:
    (own, theirs), ((start_x, start_y), current) = distances, nodes
    (rows, columns), (unit, pace) = walkable.shape, rates
    berth = min(_BERTH * unit, theirs[start_y, start_x]) * min(2 * (1 - pace), 1.0)
    out_of_reach = not theirs[start_y, start_x] < settled[1]
    best, best_score = (start_x, start_y), -np.inf
    for y in range(max(start_y - _SIGHT, 0), min(start_y + _SIGHT + 1, rows)):
        for x in range(max(start_x - _SIGHT, 0), min(start_x + _SIGHT + 1, columns)):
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
                if score > best_score and _is_safe(distances, way_back, x, y, pace, berth):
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
