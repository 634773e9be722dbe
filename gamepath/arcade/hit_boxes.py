"""The hit boxes of many sprites, as arrays."""

import reprlib
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

import arcade
import numpy as np
from numpy.typing import NDArray

from gamepath.errors import InvalidTypeError, InvalidValueError


class HitBoxes(NamedTuple):
    """Polygons end to end: number `i` is `corners[starts[i] : starts[i + 1]]`."""

    corners: NDArray[np.float64]
    starts: NDArray[np.int64]


def as_sprites(sprites: Any, name: str) -> list[arcade.BasicSprite]:
    """The sprites of a sprite list, or of any other collection of them."""
    found: list[Any] = list(sprites) if isinstance(sprites, Iterable) else [None]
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
