"""A grid placed in a game's world: cells to points and back, and things that block."""

from gamepath.level.layout import Layout
from gamepath.level.level import Level
from gamepath.level.links import Link
from gamepath.level.objects import MapObject, Shape
from gamepath.level.walking.gaps import Gap
from gamepath.level.walking.routes import Route

__all__ = ["Gap", "Layout", "Level", "Link", "MapObject", "Route", "Shape"]
