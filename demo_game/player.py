"""The player, and the doors that they open and shut."""

import math
from dataclasses import dataclass

import arcade

import gamepath as gp
from demo_game import TILE, Point
from demo_game.art import Walker, texture

SPEED = 170
MAX_HEALTH = 5
# A player who would miss a doorway by up to this many pixels is steered into it.
_DOORWAY_HELP = 12


@dataclass
class Controls:
    """What the keyboard, or a script, asks of the player in one frame."""

    direction: Point = (0, 0)
    use_door: bool = False
    blast: bool = False


class Player(Walker):
    def __init__(self, position: Point, level: gp.Level, footprint: Point) -> None:
        super().__init__("player", position)
        self.level = level
        self.footprint = footprint
        x, y = footprint[0] / 2, footprint[1] / 2
        self.hit_box = arcade.hitbox.RotatableHitBox(
            [(-x, -y), (x, -y), (x, y), (-x, y)], position=position
        )
        self.health = MAX_HEALTH

    def walk(self, direction: Point, dt: float, time: float) -> None:
        """Move as the enemies do: stopped by walls, and slowed by the ground."""
        column, row = self.level.to_cell(self.position)
        speed = SPEED / float(self.level.grid.cost[row, column])
        heading = arcade.Vec2(*direction).normalize()
        start = self.position
        self._slide(heading * speed * dt)
        if heading.length() and math.dist(start, self.position) < 0.1 * speed * dt:
            self._slide(self._way_round(heading) * speed * dt)
        self.animate(heading * speed, time)

    def _slide(self, step: arcade.Vec2) -> None:
        self.position = self.level.slide(self.position, step, self.footprint)

    def _way_round(self, heading: arcade.Vec2) -> arcade.Vec2:
        """The side, if any, on which the way ahead is open."""
        for side in arcade.Vec2(-heading.y, heading.x), arcade.Vec2(heading.y, -heading.x):
            beside = self.level.slide(self.position, side * _DOORWAY_HELP, self.footprint)
            if math.dist(beside, self.level.slide(beside, heading * 4, self.footprint)) > 3:
                return side
        return arcade.Vec2()


class Door(arcade.Sprite):
    """A door of the map. Enemies whose paths it cuts, or could shorten, reroute by themselves."""

    def __init__(self, place: gp.MapObject, level: gp.Level, is_open: bool) -> None:
        super().__init__(texture("door"))
        width, height = place.size
        self.position = place.position
        self.size = width or TILE, height or TILE
        self._place = place
        self._level = level
        self.set_open(is_open)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.texture = texture("door" if is_open else "closed_door")
        if is_open:
            self._level.unblock(self._place)
        else:
            self._level.block(self._place)

    def gap_to(self, player: Player) -> float:
        """How far the player's feet are from the door; below 0 in the doorway."""
        return max(
            abs(player.center_x - self.center_x) - (self.width + player.footprint[0]) / 2,
            abs(player.center_y - self.center_y) - (self.height + player.footprint[1]) / 2,
        )
