"""Fast pathfinding and crowds for Python games."""

from gamepath.errors import (
    GamepathError,
    InvalidTypeError,
    InvalidValueError,
    LimitError,
    MapError,
    MapNotFoundError,
    OffMapError,
)
from gamepath.grid import DistanceField, Flood, Grid, Path, Query
from gamepath.search.heuristics import (
    diagonal_distance,
    euclidean_distance,
    manhattan_distance,
    octile_distance,
)

__all__ = [
    "DistanceField",
    "Flood",
    "GamepathError",
    "Grid",
    "InvalidTypeError",
    "InvalidValueError",
    "LimitError",
    "MapError",
    "MapNotFoundError",
    "OffMapError",
    "Path",
    "Query",
    "diagonal_distance",
    "euclidean_distance",
    "manhattan_distance",
    "octile_distance",
]
