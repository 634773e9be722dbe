"""The hit boxes of many sprites, as arrays."""

import reprlib
from collections.abc import Iterable
from itertools import chain
from typing import Any

import arcade
import numpy as np
from numpy.typing import NDArray

from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level.barriers import HitBoxes


def as_sprites(sprites: Any, name: str) -> list[arcade.BasicSprite]:
    """The sprites of a sprite list, or of any other collection of them."""
    found: list[Any] = list(sprites) if np.iterable(sprites) else [None]
    if not all(isinstance(sprite, arcade.BasicSprite) for sprite in found):
        raise InvalidTypeError(
            f"{name} must be a SpriteList or a list of sprites, not {reprlib.repr(sprites)}"
        )
    return found


def read_hit_boxes(hit_boxes: Iterable[arcade.hitbox.HitBox], name: str) -> HitBoxes:
    """Hit boxes where they are now, scaled and turned. Those with no corners are left out."""
    polygons = [points for hit_box in hit_boxes if (points := hit_box.get_adjusted_points())]
    starts = np.cumsum([0, *map(len, polygons)], dtype=np.int64)
    corners = np.fromiter(chain.from_iterable(chain.from_iterable(polygons)), float)
    if not np.isfinite(corners).all():
        raise InvalidValueError(f"a position, scale or angle in {name} is NaN or infinite")
    return HitBoxes(corners.reshape(-1, 2), starts)


def odd_hit_boxes(sprites: list[arcade.BasicSprite], hit_boxes: HitBoxes) -> NDArray[np.bool_]:
    """Which sprites collide differently from one version of arcade to the next.

    arcade 3.3 lets nothing hit a hit box with a repeated corner. Nor does it look further from a
    sprite than 0.71 of its longer side, and a mirrored side is negative.
    """
    corners, starts = hit_boxes
    if not sprites:
        return np.zeros(0, bool)
    frames = np.array([(*sprite.position, max(sprite.width, sprite.height)) for sprite in sprites])
    frames = frames.repeat(np.diff(starts), axis=0)
    is_far = np.hypot(*(corners - frames[:, :2]).T) > 0.71 * frames[:, 2]
    following = np.arange(1, len(corners) + 1)
    following[starts[1:] - 1] = starts[:-1]
    is_repeated = (corners == corners[following]).all(axis=1)
    return np.logical_or.reduceat(is_far | is_repeated, starts[:-1])
