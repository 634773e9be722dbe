"""A grid placed in a game's world: cells to points and back, and things that block."""

from gamepath.level.layout import Layout
from gamepath.level.level import Level
from gamepath.level.objects import MapObject, Shape

__all__ = ["Layout", "Level", "MapObject", "Shape"]
