"""Reading files, and saying where in them a fault lies."""

import contextlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gamepath.errors import InvalidValueError, LimitError, MapError, MapNotFoundError
from gamepath.level.checks import check_extent

MAX_FILE_BYTES = 512 * 2**20


class MapLimitError(MapError, LimitError):
    """A map is past a documented limit."""


@contextlib.contextmanager
def within(place: object) -> Iterator[None]:
    """Start the message of any `MapError` with a place, such as a file or a layer."""
    try:
        yield
    except MapError as error:
        raise type(error)(f"{printable(str(place))}: {error}") from error.__cause__


@contextlib.contextmanager
def as_map_error() -> Iterator[None]:
    """Blame the map for a value that another layer refuses."""
    try:
        yield
    except InvalidValueError as error:
        fault = MapLimitError if isinstance(error, LimitError) else MapError
        raise fault(f"{error}; mend it in Tiled") from None


def blaming[T, R](work: Callable[[T], R], items: Iterable[T]) -> dict[T, R]:
    """The result of some work for each item. A `MapError` is made to name the item at fault."""
    results = {}
    for item in items:
        try:
            results[item] = work(item)
        except MapError:
            with within(item):
                raise
    return results


def printable(text: str) -> str:
    """Text with control codes and line breaks spelled out, so that a terminal only shows it."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def locate(source: str, folder: Path) -> Path:
    """The file that a map in a folder refers to.

    Tiled takes ".." off the path as written, where the system would first follow a linked folder.
    The system's way finds the files of a map that was saved at its real place.
    """
    path = folder / source.replace("\\", "/")
    as_in_tiled = Path(os.path.normpath(path))
    return as_in_tiled if as_in_tiled.exists() or not path.exists() else path


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise MapError("this is a folder or a device; name a file")
        if status.st_size == 0:
            raise MapError("the file is empty; save it again")
        if status.st_size > MAX_FILE_BYTES:
            raise MapLimitError(f"the file is over {MAX_FILE_BYTES >> 20} MB; save it compressed")
        return path.read_bytes()
    except MapError:
        raise
    except FileNotFoundError, NotADirectoryError:
        raise MapNotFoundError("there is no such file; check its path and letter case") from None
    except (OSError, ValueError) as error:
        raise MapError(f"the file cannot be opened: {getattr(error, 'strerror', error)}") from None


def check_size(width: int, height: int, parts: int = 1) -> None:
    """Refuse a map of too many cells. `parts` is the `subdivide` that made them so many."""
    way_out = "make it smaller" if parts == 1 else "use a lower subdivide"
    check_extent(width, height, "the map spans", way_out, MapLimitError)
