"""The way for one body from point to point."""

import itertools
from dataclasses import dataclass, field

import numpy as np

from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.links import Link
from gamepath.level.movers import Mover
from gamepath.level.walking.collision import fits
from gamepath.level.walking.ground import Ground
from gamepath.level.walking.lattice import Box, Cells, Lattice, Pair, node_at, off_the_edge
from gamepath.level.walking.shortening import shorten
from gamepath.level.walking.smoothing import leg_effort, smooth


@dataclass(frozen=True, eq=False)
class Route:
    """A smoothed way for a body.

    Attributes:
        points: An (n, 2) array of the start, each corner and the goal.
        length: Its length in pixels, in which a link counts as its own `length`.
        links: A pair (i, link) for each leg from `points[i]` to `points[i + 1]` that is a link.
        moves: With gravity, the motion of each leg: "walk", "jump", "fall" or "climb". The points
            are then where the body takes off and lands, and a link is a "walk".
        traces: With gravity, an (m, 2) array of points along each leg, for drawing.
        seconds: With gravity, how long it takes.
    """

    points: Floats
    length: float
    links: tuple[tuple[int, Link], ...] = field(default=(), kw_only=True)
    moves: tuple[str, ...] = field(default=(), kw_only=True)
    traces: tuple[Floats, ...] = field(default=(), kw_only=True)
    seconds: float | None = field(default=None, kw_only=True)


def find_route(ground: Ground, a: Point, b: Point, size: Point, mover: Mover) -> Route | None:
    box = ground.box(size)
    surface = ground.surface(mover, box)
    lattice, start, goal = surface.lattice, ground.place(a), ground.place(b)
    if max(size) == 0:
        start, goal = off_the_edge(lattice, start), off_the_edge(lattice, goal)
    if not (fits(lattice, box, *start) and fits(lattice, box, *goal)):
        return None
    is_plain = not (lattice.plan_cost.size or lattice.four_way or surface.footing.links())
    if is_plain and leg_effort(lattice, box, *start, *goal) < np.inf:
        return _route(np.array([a, b]), [])
    path = surface.grid.find_path(node_at(box, *start), node_at(box, *goal))
    if path is None:
        return None
    nodes, walks, links, first = np.array(path.cells, np.int32, order="C"), [], [], 0
    for index, grid_link in path.links:
        way_in, way_out = surface.ends_of(grid_link, nodes[index].tolist(), box)
        walks.append(_walk(lattice, box, start, nodes[first : index + 1], way_in))
        links.append(surface.link_of(grid_link))
        start, first = way_out, index + 1
    walks.append(_walk(lattice, box, start, nodes[first:], goal))
    points = ground.points(np.concatenate(walks))
    points[0], points[-1] = a, b
    legs = [count - 1 for count in itertools.accumulate(map(len, walks[:-1]))]
    return _route(points, list(zip(legs, links, strict=True)))


def _walk(lattice: Lattice, box: Box, start: Pair, nodes: Cells, end: Pair) -> Floats:
    """The start, the corners and the end of a way along nodes."""
    corners = np.empty((2 * len(nodes) + 5, 2))
    corners[0] = start
    corners = corners[: 1 + smooth(lattice, box, start, nodes, end, 0, corners[1:])]
    return corners if lattice.four_way else shorten(lattice, box, corners)


def _route(points: Floats, links: list[tuple[int, Link]]) -> Route:
    lengths = np.hypot(*(points[1:] - points[:-1]).T)
    for leg, link in links:
        lengths[leg] = link.length
    return Route(points, float(lengths.sum()), links=tuple(links))
