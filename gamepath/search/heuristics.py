"""The built-in heuristics. Each takes two (x, y) pairs, and runs compiled on a `Grid`."""

from collections.abc import Sequence
from math import hypot, sqrt

_DIAGONAL_EXTRA = sqrt(2) - 1


def manhattan_distance(a: Sequence[float], b: Sequence[float]) -> float:
    """The distance along the axes: exact for four-way movement, too high with diagonals.

    >>> manhattan_distance((0, 0), (3, 4))
    7.0
    """
    return float(abs(a[0] - b[0]) + abs(a[1] - b[1]))


def euclidean_distance(a: Sequence[float], b: Sequence[float]) -> float:
    """The straight-line distance: right for roads and waypoints.

    >>> euclidean_distance((0, 0), (3, 4))
    5.0
    """
    return hypot(a[0] - b[0], a[1] - b[1])


def diagonal_distance(a: Sequence[float], b: Sequence[float]) -> float:
    """The Chebyshev distance: exact where a diagonal step costs the same as a straight one.

    >>> diagonal_distance((0, 0), (3, 4))
    4.0
    """
    return float(max(abs(a[0] - b[0]), abs(a[1] - b[1])))


def octile_distance(a: Sequence[float], b: Sequence[float]) -> float:
    """The distance in straight steps of 1 and diagonal ones of √2: exact for eight-way movement.

    >>> round(octile_distance((0, 0), (3, 4)), 3)
    5.243
    """
    dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
    return dx + _DIAGONAL_EXTRA * dy if dx > dy else dy + _DIAGONAL_EXTRA * dx
