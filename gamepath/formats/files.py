"""Reading files, and saying where in them a fault lies."""

import contextlib
import stat
from collections.abc import Iterator
from pathlib import Path

from gamepath.errors import LimitError, MapError, MapNotFoundError
from gamepath.grid import MAX_CELLS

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


def printable(text: str) -> str:
    """Text with control codes and line breaks spelled out, so that a terminal only shows it."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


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
    except (FileNotFoundError, NotADirectoryError):
        raise MapNotFoundError("there is no such file; check its path and letter case") from None
    except (OSError, ValueError) as error:
        raise MapError(f"the file cannot be opened: {getattr(error, 'strerror', error)}") from None


def check_size(width: int, height: int, unit: str = "tiles") -> None:
    if width * height > MAX_CELLS:
        raise MapLimitError(
            f"the map spans {width:,} x {height:,} {unit}, over the limit of {MAX_CELLS:,} in all; "
            "make it smaller"
        )
