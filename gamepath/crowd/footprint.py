"""The upright box that stands for a body or a target."""

from typing import Any, NamedTuple

from gamepath.crowd.checks import as_amount
from gamepath.crowd.records import Record
from gamepath.level.bodies import Point, hit_box_bounds
from gamepath.level.layout import Layout
from gamepath.level.walking.ground import as_body_size


class Footprint(NamedTuple):
    """A box's width and height, and the step from its body's position to its centre."""

    size: Point = (0.0, 0.0)
    offset: Point = (0.0, 0.0)

    @classmethod
    def of_size(cls, size: Any) -> "Footprint":
        width, height = as_body_size(size)
        return cls((as_amount(width, "size"), as_amount(height, "size")))

    @classmethod
    def of_body(cls, body: Any, layout: Layout, turned: bool = False) -> "Footprint":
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
        return cls((width, height), ((left + right) / 2, bottom + height / 2))

    def write_to(self, record: Record) -> None:
        """Make this the box of an agent, or of a party's target."""
        record["half_width"], record["half_height"] = self.size[0] / 2, self.size[1] / 2
        record["offset_x"], record["offset_y"] = self.offset


def is_isometric(layout: Layout) -> bool:
    """Whether sprites stand up from the map, so that only their feet are on it."""
    return layout.orientation in ("isometric", "staggered")
