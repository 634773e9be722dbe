"""Reading and moving many of arcade's sprites at once. Only this file uses arcade's private names.

Setting `sprite.position` runs four Python functions. This does what they do in one loop, and
writes each sprite list's buffer as an array. arcade is never imported here.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from gamepath.level.bodies import Point
from gamepath.level.layout import Floats, Ints


def _once_a_class(test: Callable[[type], bool]) -> Callable[[type], bool]:
    return lru_cache(test)


def _is_arcades(member: Any, names: str) -> bool:
    """Whether a method, or a property's setter, is arcade's own and uses just these names.

    A subclass that overrides it fails this, and so does a release of arcade that does more there.
    """
    code = getattr(function := getattr(member, "fset", member), "__code__", None)
    return (
        code is not None
        and function.__module__.startswith("arcade.")
        and set(code.co_names) == set(names.split())
    )


@_once_a_class
def is_plain_sprite(kind: type) -> bool:
    """Whether things of this class may be given to `are_at` and `move_sprites`."""
    position = getattr(kind, "position", None)
    setter = "_position _hit_box position update_spatial_hash sprite_lists _update_position"
    return (
        _is_arcades(position, setter)
        and _is_arcades(getattr(position, "fget", None), "_position")
        and _is_arcades(
            getattr(kind, "update_spatial_hash", None), "sprite_lists spatial_hash move"
        )
        and kind.__setattr__ is object.__setattr__  # type: ignore[comparison-overlap]
    )


@_once_a_class
def _is_plain_hit_box(kind: type) -> bool:
    return _is_arcades(getattr(kind, "position", None), "_position _adjusted_cache_dirty")


@_once_a_class
def _is_plain_list(kind: type) -> bool:
    names = "sprite_slot _position _sprite_pos_angle_data _sprite_pos_angle_changed"
    return _is_arcades(getattr(kind, "_update_position", None), names)


def are_plain_lists(sprite_lists: Iterable[Any]) -> bool:
    """Whether these lists need no more than their buffers written when a sprite moves."""
    return all(_is_plain_list(type(each)) and each.spatial_hash is None for each in sprite_lists)


def are_at(sprites: list[Any], positions: list[Point]) -> bool:
    """Whether plain sprites surely have these positions."""
    try:
        return [sprite._position for sprite in sprites] == positions
    except ValueError:  # The game has given one an array for its position.
        return False


def move_sprites(
    bodies: list[Any], positions: list[Point], indices: Ints, xs: Floats, ys: Floats
) -> None:
    """Move the bodies at these indices, and note where in `positions`.

    They must be plain sprites that are all in the same plain lists.
    """
    sprites, plain_box = [], None
    # Each old point is freed as a new one is made, so the garbage collector is never set off.
    for index, x, y in zip(indices.data, xs.data, ys.data, strict=True):
        sprite = bodies[index]
        sprites.append(sprite)
        positions[index] = sprite._position = point = x, y
        box = sprite._hit_box
        if type(box) is plain_box:
            box._position, box._adjusted_cache_dirty = point, True
        else:
            box.position = point
            plain_box = type(box) if _is_plain_hit_box(type(box)) else None
    for sprite_list in sprites[0].sprite_lists:
        # A sprite that is removed and put back gets another slot, so slots cannot be kept.
        slots = np.fromiter(map(sprite_list.sprite_slot.__getitem__, sprites), int, len(sprites))
        # Nor can the view be kept: a list cannot grow while there is one.
        buffer = np.frombuffer(sprite_list._sprite_pos_angle_data, np.float32).reshape(-1, 4)
        buffer[:, 0][slots], buffer[:, 1][slots] = xs, ys
        sprite_list._sprite_pos_angle_changed = True
