"""Questions that a game asks on every frame, each answered by one compiled call."""

import math

from numba import float64

from gamepath._compile import allocating_kernel
from gamepath._compile.handle import Handle, handle_to
from gamepath.level.bodies import Point
from gamepath.level.walking.collision import fits, nearest_fit, slide
from gamepath.level.walking.lattice import Lattice, box_of, place_of, step_of, to_world
from gamepath.level.walking.sight import NOWHERE, sees


class Queries:
    """Functions of numbers in the world's pixels, bound to one lattice."""

    def __init__(self, lattice: Lattice) -> None:
        handle = handle_to(lattice)
        self.slide = handle.bind(_slide, *[float64] * 6)
        self.nearest_fit = handle.bind(_nearest_fit, *[float64] * 4)
        self.sees = handle.bind(_sees, *[float64] * 4)


@allocating_kernel
def _nearest_fit(handle: Handle, x: float, y: float, width: float, height: float) -> Point:
    """NaN if the body fits nowhere."""
    lattice = handle.contents
    box, place = box_of(lattice, width, height), place_of(lattice, x, y)
    if fits(lattice, box, place[0], place[1]):
        return x, y
    place = nearest_fit(lattice, box, place[0], place[1])
    return to_world(lattice, place[0], place[1])


@allocating_kernel
def _slide(
    handle: Handle, x: float, y: float, dx: float, dy: float, width: float, height: float
) -> Point:
    lattice = handle.contents
    start = _nearest_fit(handle, x, y, width, height)
    if math.isnan(start[0]):
        return x, y
    place, step = place_of(lattice, start[0], start[1]), step_of(lattice, dx, dy)
    end = slide(lattice, box_of(lattice, width, height), place[0], place[1], step[0], step[1])
    if end == (place[0] + step[0], place[1] + step[1]):
        return start[0] + dx, start[1] + dy
    return to_world(lattice, end[0], end[1])


@allocating_kernel
def _sees(handle: Handle, x0: float, y0: float, x1: float, y1: float) -> bool:
    lattice = handle.contents
    return sees(lattice, place_of(lattice, x0, y0), place_of(lattice, x1, y1), NOWHERE, NOWHERE)
