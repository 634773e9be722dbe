"""Cells, costs, edits, and the tables that make queries on them fast."""

from gamepath.grid.checks import MAX_CELLS
from gamepath.grid.field import DistanceField
from gamepath.grid.flood import Flood
from gamepath.grid.grid import Grid
from gamepath.grid.path import Path
from gamepath.grid.query import Query

__all__ = ["MAX_CELLS", "DistanceField", "Flood", "Grid", "Path", "Query"]
