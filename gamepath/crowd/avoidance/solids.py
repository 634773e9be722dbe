"""Solid agents as obstacles: to the plans of others while they stand, and agents to the player."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import NO_ORDER
from gamepath.crowd.records import Record, Records
from gamepath.crowd.states import is_on_its_feet
from gamepath.crowd.world import World
from gamepath.level.layout import Floats
from gamepath.level.movers import Mover
from gamepath.level.walking.lattice import Pair
from gamepath.level.walking.private_areas import PrivateArea

# Ground under one that stands is dear and not blocked, so that it can itself walk off.
_DEARER = 200.0
_STANDS_AFTER, _REVIEW_EVERY = 0.5, 0.25  # Seconds.
_MARGIN = 0.02  # Pixels that `clip_step` leaves, so that the two boxes do not count as colliding.


class StandingSolids:
    """Keeps an area under the solid agents that stand, which all agents avoid in their plans."""

    def __init__(self, world: World) -> None:
        self._world, self._next_review = world, 0.0
        self._boxes: Floats = np.empty((0, 4))
        self.are_present = False

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_area"}

    def wary(self, mover: Mover) -> Mover:
        return mover.avoiding(self._area, _DEARER) if self.are_present else mover

    def hurry(self) -> None:
        self._next_review = 0.0

    def review(self) -> None:
        world = self._world
        if self.are_present and world.seconds >= self._next_review:
            self._next_review = world.seconds + _REVIEW_EVERY
            boxes = np.empty((len(world.agents.rows), 4))
            boxes = boxes[: _standing_boxes(world.agents.rows, boxes)]
            if not np.array_equal(boxes, self._boxes):
                self._area.set(boxes)
                self._boxes = boxes

    @cached_property
    def _area(self) -> PrivateArea:
        area = self._world.level.ground.private_area()
        area.set(self._boxes)
        return area


@kernel
def _standing_boxes(agents: Records, boxes: Floats) -> int:
    count = 0
    for agent in agents:
        body, status = agent.body, agent.status
        is_fixed = agent.order.kind == NO_ORDER or body.speed == 0 or status.stood >= _STANDS_AFTER
        if body.solid and is_fixed and body.radius > 0:
            x, y = body.world_x + body.offset_x, body.world_y + body.offset_y
            boxes[count, 0], boxes[count, 1] = x - body.half_width, y - body.half_height
            boxes[count, 2], boxes[count, 3] = x + body.half_width, y + body.half_height
            count += 1
    return count


@kernel
def clip_step(agents: Records, own_slot: int, centre: Pair, halves: Pair, step: Pair) -> Pair:
    """As much of a step, along x and then along y, as takes a box no further into any agent's."""
    x, y = centre
    dx, dy = step
    for down in (False, True):
        for slot in range(len(agents)):
            body = agents[slot].body
            if slot != own_slot and body.radius > 0 and is_on_its_feet(agents[slot]):
                if down:
                    dy = _clipped(body, (x + dx, y), halves, True, dy)
                else:
                    dx = _clipped(body, (x, y), halves, False, dx)
    return dx, dy


@inline_kernel
def _clipped(body: Record, centre: Pair, halves: Pair, down: bool, step: float) -> float:
    to_x, to_y = body.world_x + body.offset_x - centre[0], body.world_y + body.offset_y - centre[1]
    gap_x, gap_y = abs(to_x) - halves[0] - body.half_width, abs(to_y) - halves[1] - body.half_height
    ahead, gap, beside = (to_y, gap_y, gap_x) if down else (to_x, gap_x, gap_y)
    # Where the two overlap already, only the way further in is shut.
    if ahead * step <= 0 or beside >= min(gap, 0.0):
        return step
    return math.copysign(min(abs(step), max(gap - _MARGIN, 0.0)), step)
