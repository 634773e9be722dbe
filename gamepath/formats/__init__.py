"""Tiled, text and Moving AI files, read into a `Level`."""

from gamepath.formats.files import printable
from gamepath.formats.load import load_map
from gamepath.formats.loaded import LoadedLevel
from gamepath.formats.rules import Mark
from gamepath.formats.tiled.pictures import DrawnLayer, Picture

__all__ = ["DrawnLayer", "LoadedLevel", "Mark", "Picture", "load_map", "printable"]
