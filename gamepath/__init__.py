"""Fast pathfinding and crowds for Python games."""

from gamepath.crowd import Agent, Crowd, Order, State, Stats
from gamepath.errors import (
    GamepathError,
    InvalidTypeError,
    InvalidValueError,
    LimitError,
    MapError,
    MapNotFoundError,
    OffMapError,
)
from gamepath.formats import LoadedLevel, load_map
from gamepath.graphs import ExpansionLimitError, Search, astar, bfs, dfs, dijkstra
from gamepath.grid import DistanceField, Flood, Grid, GridLink, MovementRange, Path, Query
from gamepath.level import Gap, Level, Link, MapObject, Route
from gamepath.search.heuristics import (
    diagonal_distance,
    euclidean_distance,
    manhattan_distance,
    octile_distance,
)

__all__ = [
    "Agent",
    "Crowd",
    "DistanceField",
    "ExpansionLimitError",
    "Flood",
    "GamepathError",
    "Gap",
    "Grid",
    "GridLink",
    "InvalidTypeError",
    "InvalidValueError",
    "Level",
    "LimitError",
    "Link",
    "LoadedLevel",
    "MapError",
    "MapNotFoundError",
    "MapObject",
    "MovementRange",
    "OffMapError",
    "Order",
    "Path",
    "Query",
    "Route",
    "Search",
    "State",
    "Stats",
    "astar",
    "bfs",
    "dfs",
    "diagonal_distance",
    "dijkstra",
    "euclidean_distance",
    "load_map",
    "manhattan_distance",
    "octile_distance",
]
