"""One face for arcade's sprites, pygame's, and anything else that has a position."""

import reprlib
from typing import Any

from gamepath.crowd.bodies.arcade_sprites import is_plain_sprite
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level.bodies import Point


class RectBody:
    """Gives a thing that has a `.rect`, or is one, the `.position` of that rect's centre."""

    __slots__ = ("thing",)

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    @property
    def position(self) -> Point:
        rect = getattr(self.thing, "rect", self.thing)
        return rect.x + rect.width / 2, rect.y + rect.height / 2

    @position.setter
    def position(self, point: Point) -> None:
        rect = getattr(self.thing, "rect", self.thing)
        x, y = point[0] - rect.width / 2, point[1] - rect.height / 2
        # A rect of whole pixels would cut off the fraction, which is further from the truth.
        rect.x, rect.y = (round(x), round(y)) if type(rect.x) is int else (x, y)


class GroupMember:
    """Gives a pygame sprite arcade's `.sprite_lists`, which is empty once it is killed."""

    __slots__ = ("thing",)

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    @property
    def sprite_lists(self) -> Any:
        return self.thing.groups()


class CrowdMember:
    """The same for an agent, which is gone once it has left its crowd."""

    __slots__ = ("thing",)

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    @property
    def sprite_lists(self) -> Any:
        return self.thing.alive


class Immortal:
    """Stands in for a thing that cannot be killed."""

    sprite_lists = ()


def positioned(thing: Any) -> Any:
    """Something with the thing's `.position`."""
    return thing if hasattr(thing, "position") else RectBody(thing)


def mortal(thing: Any) -> Any:
    """Something with the thing's `.sprite_lists`."""
    if hasattr(thing, "sprite_lists"):
        return thing
    if hasattr(thing, "footprint") and hasattr(thing, "alive"):
        return CrowdMember(thing)
    return GroupMember(thing) if callable(getattr(thing, "groups", None)) else Immortal


def shape_of(thing: Any) -> Any:
    """A value that is quick to get, and changes whenever the thing's box does."""
    hit_box = getattr(thing, "hit_box", None)
    if hit_box is None:
        footprint = getattr(thing, "footprint", None)
        return footprint or getattr(getattr(thing, "rect", None), "size", None)
    points, scale = getattr(hit_box, "points", ()), getattr(hit_box, "scale", ())
    outline = points if type(points) is tuple else repr(points)
    return outline, tuple(scale), getattr(hit_box, "angle", 0)


def scale_of(thing: Any) -> Any:
    """The scale of a sprite's hit box, which is below 0 along an axis where it is mirrored."""
    return tuple(getattr(getattr(thing, "hit_box", None), "scale", (1, 1)))


def check_movable(thing: Any) -> None:
    """Raise unless the crowd can move this thing."""
    try:
        if not is_plain_sprite(type(thing)):
            body = positioned(thing)
            body.position = body.position
    except AttributeError:
        raise InvalidTypeError(
            f"the position of {reprlib.repr(thing)} cannot be set; add its .position instead"
        ) from None
    check_not_simulated(thing)


def check_not_simulated(thing: Any) -> None:
    if getattr(thing, "physics_engines", None):
        raise InvalidValueError(
            f"{reprlib.repr(thing)} is in a PymunkPhysicsEngine, which would undo each move; "
            "add it with move=False, and call engine.set_velocity(sprite, agent.velocity)"
        )
