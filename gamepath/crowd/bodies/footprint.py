"""The upright box that stands for a body or a target."""

from typing import Any, NamedTuple

from gamepath.crowd.bodies.adapter import shape_of
from gamepath.crowd.bodies.arcade_sprites import is_plain_sprite
from gamepath.crowd.checks import as_amount
from gamepath.level import Level
from gamepath.level.bodies import Point, as_body_size, hit_box_bounds
from gamepath.level.layout import Layout
from gamepath.level.walking.lattice import Box

_MOST_REMEMBERED = 256


class Footprint(NamedTuple):
    """A box's width and height, and the step from its body's position to its centre."""

    size: Point = (0.0, 0.0)
    offset: Point = (0.0, 0.0)

    @classmethod
    def of_size(cls, size: Any) -> Footprint:
        width, height = as_body_size(size)
        return cls((as_amount(width, "size"), as_amount(height, "size")))

    @classmethod
    def of_body(cls, body: Any, layout: Layout, turned: bool = False) -> Footprint:
        """The bounds of a body's hit box. On an isometric map, the ground that it stands on."""
        bounds = hit_box_bounds(body, turned and not is_isometric(layout))
        if bounds is None:
            return cls()
        left, bottom, right, top = bounds
        width, height = cls.of_size((right - left, top - bottom)).size
        if is_isometric(layout):
            # The largest upright box in a diamond is half as wide and half as high.
            tile_width, tile_height = layout.tile_size
            width = min(width, 0.8 * tile_width / 2)
            height = min(height, width * tile_height / tile_width)
        feet = top - height / 2 if layout.y_down else bottom + height / 2
        return cls((width, height), ((left + right) / 2, feet))

    @classmethod
    def of_target(cls, target: Any, layout: Layout) -> Footprint:
        """The box of a target as it is now. An agent has its own."""
        footprint = getattr(target, "footprint", None)
        return footprint if isinstance(footprint, cls) else cls.of_body(target, layout, turned=True)


class Footprints:
    """Remembers the footprints of sizes and of arcade's hit boxes, as a horde has only a few."""

    def __init__(self, level: Level) -> None:
        self._level = level
        self._latest_box: tuple[Point, Box] | None = None
        self._known: dict[Any, Footprint] = {}

    def of(self, body: Any, size: Any) -> Footprint:
        """That of the size, or with None that of the body."""
        if size is None and is_plain_sprite(type(body)):
            key = shape_of(body)
        elif type(size) in (int, float, tuple):
            key = (size,)
        else:
            return self._measure(body, size)
        try:
            footprint = self._known.get(key)
        except TypeError:  # There is a list in it, which cannot be a key.
            return self._measure(body, size)
        if footprint is None:
            if len(self._known) == _MOST_REMEMBERED:
                self._known.clear()
            footprint = self._known[key] = self._measure(body, size)
        return footprint

    def box_for(self, size: Point) -> Box:
        """The box of this size on the lattice."""
        if self._latest_box is None or self._latest_box[0] != size:
            self._latest_box = size, self._level.ground.box(size)
        return self._latest_box[1]

    def _measure(self, body: Any, size: Any) -> Footprint:
        return (
            Footprint.of_body(body, self._level.layout) if size is None else Footprint.of_size(size)
        )


def is_isometric(layout: Layout) -> bool:
    """Whether sprites stand up from the map, so that only their feet are on it."""
    return layout.orientation in ("isometric", "staggered")
