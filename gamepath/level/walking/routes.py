"""One-off questions about a body in a level: its route, a step, a free place, a line of sight."""

import math
from dataclasses import dataclass

import numpy as np

from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.walking import collision
from gamepath.level.walking.ground import Ground
from gamepath.level.walking.lattice import POINT, SPECK, clamp, node_at
from gamepath.level.walking.smoothing import smooth


@dataclass(frozen=True, eq=False)
class Route:
    """A smoothed way for a body.

    Attributes:
        points: An (n, 2) array of the start, each corner and the goal.
        length: Its length in pixels.
    """

    points: Floats
    length: float


def find_route(ground: Ground, a: Point, b: Point, size: Point) -> Route | None:
    box = ground.box(size)
    start, goal = ground.place(a), ground.place(b)
    if max(size) == 0:
        start, goal = _off_the_edge(start), _off_the_edge(goal)
    lattice = ground.lattice
    if not (collision.fits(lattice, box, *start) and collision.fits(lattice, box, *goal)):
        return None
    path = ground.clearance(box).grid.find_path(node_at(box, *start), node_at(box, *goal))
    if path is None:
        return None
    nodes = np.array(path.cells, np.int32, order="C")
    corners = np.empty((2 * len(nodes) + 4, 2))
    count = smooth(lattice, box, start, nodes, goal, 0, corners)
    points = np.vstack((a, ground.points(corners[:count])))
    points[-1] = b
    return Route(points, float(np.hypot(*np.diff(points, axis=0).T).sum()))


def slide(ground: Ground, point: Point, step: Point, size: Point) -> Point:
    start = nearest_fit(ground, point, size)
    if start is None:
        return point
    place, (dx, dy) = ground.place(start), ground.step(step)
    end = collision.slide(ground.lattice, ground.box(size), *place, dx, dy)
    if end == (place[0] + dx, place[1] + dy):
        return start[0] + step[0], start[1] + step[1]
    x, y = ground.points(end).tolist()
    return x, y


def nearest_fit(ground: Ground, point: Point, size: Point) -> Point | None:
    box, place = ground.box(size), ground.place(point)
    if collision.fits(ground.lattice, box, *place):
        return point
    x, y = ground.points(collision.nearest_fit(ground.lattice, box, *place)).tolist()
    return None if math.isnan(x) else (x, y)


def can_see(ground: Ground, a: Point, b: Point) -> bool:
    start, end = _off_the_edge(ground.place(a)), _off_the_edge(ground.place(b))
    return collision.is_clear(ground.lattice, POINT, *start, *end)


def _off_the_edge(place: Point) -> Point:
    """Move a point on an edge into the cell that `Level.to_cell` names."""
    x, y = place
    column, row = math.floor(x + SPECK / 10), math.floor(y - SPECK / 10)
    return clamp(x, column + SPECK, column + 1 - SPECK), clamp(y, row + SPECK, row + 1 - SPECK)
