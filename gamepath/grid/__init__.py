"""Cells, costs, edits, and the tables that make queries on them fast."""

from gamepath.grid.checks import MAX_CELLS
from gamepath.grid.fields.bucket_queue import NO_HEADING, VIA_LINK
from gamepath.grid.fields.distance_field import DistanceField
from gamepath.grid.fields.movement_range import MovementRange
from gamepath.grid.flood import Flood
from gamepath.grid.grid import Grid
from gamepath.grid.path import Path
from gamepath.grid.query import Query
from gamepath.grid.topology.links import GridLink

__all__ = [
    "MAX_CELLS",
    "NO_HEADING",
    "VIA_LINK",
    "DistanceField",
    "Flood",
    "Grid",
    "GridLink",
    "MovementRange",
    "Path",
    "Query",
]
