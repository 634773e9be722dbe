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

__all__ = [
    "GamepathError",
    "InvalidTypeError",
    "InvalidValueError",
    "LimitError",
    "MapError",
    "MapNotFoundError",
    "OffMapError",
]
