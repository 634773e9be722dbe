"""Pulling a smoothed path tight, and round the nearer side of each obstacle.

A shortest way bends only where the body touches the corner of a wall. So a window of a few legs
slides along the path, and is replaced by A* over the visibility graph of the corners near it.
"""

import math

import numpy as np

from gamepath._compile import allocating_kernel, inline_kernel, kernel
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits
from gamepath.level.walking.lattice import Box, Lattice, length, pixel_length, to_pixels
from gamepath.level.walking.smoothing import leg_effort

_LEGS = 12
_MOST_CORNERS = 48
_WORTH_IT = 1 - 1e-9
# A stop is a row of its place, its point in pixels, and which ways a leg may touch it.
_X, _Y, _PIXEL_X, _PIXEL_Y, _SLANT = range(5)


def shorten(lattice: Lattice, box: Box, corners: Floats) -> Floats:
    """A way between the same ends that takes no more effort."""
    if len(corners) < 3:
        return corners
    done, way = [], corners[: _LEGS // 2 + 1]
    for first in range(len(way), max(len(corners), len(way) + 1), _LEGS // 2):
        done.append(way[: -_LEGS // 2 - 1])
        way = np.concatenate([way[-_LEGS // 2 - 1 :], corners[first : first + _LEGS // 2]])
        way = _best_way(lattice, box, _stops_near(lattice, box, way), len(way))
    return np.concatenate([*done, way])


@allocating_kernel
def _stops_near(lattice: Lattice, box: Box, way: Floats) -> Floats:
    """The stops of a way, then the nearest corners through which a shorter one could go."""
    stops, gaps = np.empty((len(way) + _MOST_CORNERS, 5)), np.empty(len(way) + _MOST_CORNERS)
    total = 0.0
    for k in range(len(way)):
        _write_stop(lattice, stops, k, way[k, 0], way[k, 1], 0.0)
        total += _distance(stops, k, max(k - 1, 0))
    first_x, first_y, last_x, last_y = way[0, 0], way[0, 1], way[-1, 0], way[-1, 1]
    count = farthest = len(way)
    rows, columns = lattice.walkable.shape
    free, oval = lattice.walkable, _oval(lattice, box, way, total)
    middle_x, middle_y = (first_x + last_x) / 2, (first_y + last_y) / 2
    lean, half_width, half_height = oval
    for y in range(int(max(middle_y - half_height, 1)), int(min(middle_y + half_height + 1, rows))):
        centre = middle_x + lean * (y - middle_y)
        half = half_width * math.sqrt(max(1 - ((y - middle_y) / half_height) ** 2, 0.0))
        for x in range(int(max(centre - half, 1)), int(min(centre + half + 1, columns))):
            if free[y - 1, x - 1] + free[y - 1, x] + free[y, x - 1] + free[y, x] != 3:
                continue
            away_x = 1.0 if free[y - 1, x] and free[y, x] else -1.0
            away_y = 1.0 if free[y, x - 1] and free[y, x] else -1.0
            at_x, at_y = x + away_x * box.half_x, y + away_y * box.half_y
            there = pixel_length(lattice, at_x - first_x, at_y - first_y)
            if there + pixel_length(lattice, at_x - last_x, at_y - last_y) >= total:
                continue
            gap, is_full = _gap_to(way, at_x, at_y), count == len(stops)
            if (is_full and gap >= gaps[farthest]) or not fits(lattice, box, at_x, at_y):
                continue
            slot, count = (farthest, count) if is_full else (count, count + 1)
            _write_stop(lattice, stops, slot, at_x, at_y, away_x * away_y)
            gaps[slot] = gap
            if count == len(stops):
                for k in range(len(way), count):
                    farthest = k if gaps[k] > gaps[farthest] else farthest
    return stops[:count]


@inline_kernel
def _oval(lattice: Lattice, box: Box, way: Floats, total: float) -> tuple[float, float, float]:
    """The ellipse that holds all shorter ways and the walls that they touch.

    It is given as how far its middle moves with each row, and half its width and height there.
    """
    along_x, along_y = to_pixels(lattice, way[-1, 0] - way[0, 0], way[-1, 1] - way[0, 1])
    direct = length(along_x, along_y)
    along_x, along_y = (along_x / direct, along_y / direct) if direct else (1.0, 0.0)
    margin = pixel_length(lattice, box.half_x + 1, 0.0) + pixel_length(lattice, 0.0, box.half_y + 1)
    major = total / 2 + 1.5 * margin
    minor = math.sqrt(max(total * total - direct * direct, 0.0)) / 2 + 1.5 * margin
    a, b, c, d = lattice.axes
    column_u, column_v = (a * along_x + b * along_y) / major, (b * along_x - a * along_y) / minor
    row_u, row_v = (c * along_x + d * along_y) / major, (d * along_x - c * along_y) / minor
    size = length(column_u, column_v)
    lean = -(column_u * row_u + column_v * row_v) / (size * size)
    return lean, 1 / size, size / abs(column_u * row_v - column_v * row_u)


@inline_kernel
def _write_stop(lattice: Lattice, stops: Floats, k: int, x: float, y: float, slant: float) -> None:
    stops[k, _X], stops[k, _Y], stops[k, _SLANT] = x, y, slant
    stops[k, _PIXEL_X], stops[k, _PIXEL_Y] = to_pixels(lattice, x, y)


@inline_kernel
def _distance(stops: Floats, a: int, b: int) -> float:
    return length(stops[a, _PIXEL_X] - stops[b, _PIXEL_X], stops[a, _PIXEL_Y] - stops[b, _PIXEL_Y])


@kernel
def _gap_to(way: Floats, x: float, y: float) -> float:
    """The squared distance from a place to the nearest leg of a way."""
    least = math.inf
    for k in range(len(way) - 1):
        dx, dy = way[k + 1, 0] - way[k, 0], way[k + 1, 1] - way[k, 1]
        to_x, to_y = x - way[k, 0], y - way[k, 1]
        share = min(max((to_x * dx + to_y * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
        least = min(least, (to_x - share * dx) ** 2 + (to_y - share * dy) ** 2)
    return least


@allocating_kernel
def _best_way(lattice: Lattice, box: Box, stops: Floats, known: int) -> Floats:
    """The way of least effort through stops, of which the first `known` already form one."""
    count, goal = len(stops), known - 1
    efforts, ahead = np.empty(count), np.empty(count)
    parents, is_done = np.empty(count, np.int64), np.zeros(count, np.bool_)
    for k in range(count):
        efforts[k], parents[k] = 0.0 if k == 0 else math.inf, k - 1
        ahead[k] = _distance(stops, k, goal) * lattice.flat_cost
        if 0 < k < known:
            efforts[k] = efforts[k - 1] + _effort(lattice, box, stops, k - 1, k)
    here = 0
    while here != goal:
        is_done[here], following = True, goal
        for k in range(count):
            if is_done[k]:
                continue
            slope = (stops[k, _X] - stops[here, _X]) * (stops[k, _Y] - stops[here, _Y])
            # A leg of a tight way grazes the corners at its ends, and does not point into them.
            if max(slope * stops[k, _SLANT], slope * stops[here, _SLANT]) <= 1e-5:
                least = efforts[here] + _distance(stops, here, k) * lattice.flat_cost
                if least < min(efforts[k], efforts[goal] - ahead[k]) * _WORTH_IT:
                    effort = efforts[here] + _effort(lattice, box, stops, here, k)
                    if effort < efforts[k] * _WORTH_IT:
                        efforts[k], parents[k] = effort, here
            if efforts[k] + ahead[k] < efforts[following] + ahead[following]:
                following = k
        here = following
    way, first = np.empty((count, 2)), count
    while here >= 0:
        first -= 1
        way[first, 0], way[first, 1], here = stops[here, _X], stops[here, _Y], parents[here]
    return way[first:]


@inline_kernel
def _effort(lattice: Lattice, box: Box, stops: Floats, a: int, b: int) -> float:
    return leg_effort(lattice, box, stops[a, _X], stops[a, _Y], stops[b, _X], stops[b, _Y])
