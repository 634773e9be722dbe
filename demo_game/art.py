"""Textures, and the sprites that are only for show."""

import functools
import math
import random

import arcade

from demo_game import MAPS, Point

INK = arcade.types.Color(26, 20, 38)
PAPER = arcade.types.Color(255, 248, 232)
SILVER = arcade.types.Color(169, 168, 200)
GOLD = arcade.types.Color(255, 216, 78)
CYAN = arcade.types.Color(130, 245, 255)
RED = arcade.types.Color(242, 80, 78)


@functools.cache
def texture(name: str, mirrored: bool = False) -> arcade.Texture:
    if mirrored:
        return texture(name).flip_left_right()
    return arcade.load_texture(MAPS / "sprites" / f"{name}.png")


def sprite(name: str, position: Point) -> arcade.Sprite:
    return arcade.Sprite(texture(name), center_x=position[0], center_y=position[1])


class Walker(arcade.Sprite):
    """A sprite that faces the way it goes, and moves its legs."""

    def __init__(self, kind: str, position: Point) -> None:
        super().__init__(texture(kind), center_x=position[0], center_y=position[1])
        self.kind = kind
        self._faces_left = False

    def animate(self, facing: Point, is_moving: bool, time: float) -> None:
        if abs(facing[0]) > 0.2:
            self._faces_left = facing[0] < 0
        is_mid_step = is_moving and time * 4 % 1 < 0.5
        self.texture = texture(f"{self.kind}_step" if is_mid_step else self.kind, self._faces_left)


class Spark(arcade.SpriteSolidColor):
    """A speck that flies off, slows down and goes out."""

    def __init__(self, position: Point, colour: arcade.types.Color, speed: float) -> None:
        super().__init__(4, 4, *position, color=colour)
        angle, speed = random.uniform(0, math.tau), speed * random.uniform(0.6, 1)
        self.velocity = speed * math.cos(angle), speed * math.sin(angle)
        self._life = 1.0

    def update(self, delta_time: float = 1 / 60, *args: object, **kwargs: object) -> None:
        self.center_x += self.change_x * self._life * delta_time
        self.center_y += self.change_y * self._life * delta_time
        self._life -= delta_time / 0.45
        if self._life <= 0:
            self.kill()
