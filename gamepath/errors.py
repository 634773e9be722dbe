"""Everything that gamepath raises on purpose."""


class GamepathError(Exception):
    """The base of all our errors. Each is also the built-in that you would expect."""


class InvalidValueError(GamepathError, ValueError):
    """An argument has a value that makes no sense, such as a cost of 0 or a NaN point."""


class InvalidTypeError(GamepathError, TypeError):
    """An argument is the wrong kind of thing, such as a string given as a cell."""


class OffMapError(GamepathError, IndexError, ValueError):
    """A cell or a point lies outside the map."""


class LimitError(InvalidValueError):
    """The input is past a documented limit."""


class MapError(GamepathError, ValueError):
    """A map cannot be read. The message names the file, the cause and the way out."""


class MapNotFoundError(MapError, FileNotFoundError):
    """A map, or a file that it needs, does not exist."""
