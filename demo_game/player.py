"""The player, seen from above."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import arcade

import gamepath as gp
from demo_game import Point
from demo_game.art import Walker

SPEED = 170
MAX_HEALTH = 5
# A player who would miss a doorway by up to this many pixels is steered into it.
_DOORWAY_HELP = 12


@dataclass
class Controls:
    """What the keyboard, or a script, asks of the player in one frame."""

    direction: Point = (0, 0)
    use: bool = False
    blast: bool = False
    # Only the side view heeds these two.
    jump: bool = False
    rise: float | None = None  # The upward speed that a script's agent advises.


class Player(Walker):
    # How bodies move here, as arguments of `crowd.add` and `level.find_route`.
    physics: ClassVar[dict[str, Any]] = {}
    has_fallen = False

    def __init__(self, position: Point, crowd: gp.Crowd, footprint: Point) -> None:
        super().__init__("player", position)
        self.crowd, self.level = crowd, crowd.level
        self.footprint = footprint
        x, y = footprint[0] / 2, footprint[1] / 2
        self.hit_box = arcade.hitbox.RotatableHitBox(
            [(-x, -y), (x, -y), (x, y), (-x, y)], position=position
        )
        self.health = MAX_HEALTH
        self.has_key = False
        self.put(position)

    def put(self, point: Point) -> None:
        self.position = self.level.nearest_fit(point, self.footprint) or point

    def route_to(self, point: Point) -> gp.Route | None:
        return self.level.find_route(self.position, point, self.footprint)

    def gap_to(self, box: arcade.Rect) -> float:
        """How far the player's box is from another. It is below 0 if they overlap."""
        return max(
            abs(self.center_x - box.x) - (box.width + self.footprint[0]) / 2,
            abs(self.center_y - box.y) - (box.height + self.footprint[1]) / 2,
        )

    def move(self, controls: Controls, dt: float, time: float) -> None:
        """Move as the enemies do: stopped by walls and by bodies, and slowed by the ground."""
        column, row = self.level.to_cell(self.position)
        speed = SPEED / float(self.level.grid.cost[row, column])
        heading = arcade.Vec2(*controls.direction).normalize()
        start = self.position
        self.position = self._slide(start, heading * speed * dt)
        if heading.length() and math.dist(start, self.position) < 0.1 * speed * dt:
            self.position = self._slide(self.position, self._way_round(heading) * speed * dt)
        self.animate(heading, heading.length() > 0, time)

    def _slide(self, start: Point, step: Point) -> Point:
        return self.crowd.slide(start, step, self.footprint)

    def _way_round(self, heading: arcade.Vec2) -> arcade.Vec2:
        """The side, if any, on which the way ahead is open."""
        for side in arcade.Vec2(-heading.y, heading.x), arcade.Vec2(heading.y, -heading.x):
            beside = self._slide(self.position, side * _DOORWAY_HELP)
            if math.dist(beside, self._slide(beside, heading * 4)) > 3:
                return side
        return arcade.Vec2()
