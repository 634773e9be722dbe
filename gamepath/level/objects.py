"""The things that a map's maker placed on its object layers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath.level.bodies import Point


class Shape(NamedTuple):
    """A polygon if `closed`, else a line, through an (n, 2) array of points."""

    points: NDArray[np.float64]
    closed: bool = True


@dataclass(frozen=True, eq=False)
class MapObject:
    """An object of a map, such as a spawn point, a door or a patrol's beat.

    Attributes:
        name: Its name in Tiled.
        type: Its class in Tiled, or else that of its tile.
        layer: The name of its layer.
        properties: Its custom properties, with those of its template, tile and class.
        position: Its centre, as a point.
        id: Its id in Tiled, by which other objects' properties refer to it.
        kind: "point", "rectangle", "ellipse", "capsule", "polygon", "polyline", "tile" or "text".
        shapes: What it covers when it blocks. Empty for a point or a text.
    """

    name: str
    type: str
    layer: str
    properties: dict[str, Any]
    position: Point
    id: int = 0
    kind: str = "point"
    shapes: tuple[Shape, ...] = field(default=(), repr=False)

    @property
    def points(self) -> list[Point]:
        """The corners of its line or outline, in order, as `Agent.patrol` takes them."""
        corners = [(x, y) for shape in self.shapes for x, y in shape.points.tolist()]
        return corners or [self.position]

    @property
    def size(self) -> Point:
        """The width and height of the upright box round its `points`."""
        width, height = np.ptp(self.points, axis=0).tolist()
        return width, height
