"""The tile ids of a layer or chunk, from any of Tiled's encodings straight to numpy."""

import base64
import contextlib
import reprlib
import zlib
from compression import zstd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import MapError
from gamepath.formats.tiled.node import SAVE_AGAIN, Node

type Gids = NDArray[np.uint32]


def decode(layer: Node, data: Any, width: int, height: int) -> Gids:
    """A [y, x] array of global tile ids with their flip bits."""
    count = width * height
    if isinstance(data, list):
        gids = _from_list(data)
    elif not isinstance(data, str):
        raise MapError(f"it has no tile data; {SAVE_AGAIN}")
    elif layer.choice("encoding", ("csv", "base64")) == "csv":
        gids = _from_csv(data)
    else:
        gids = _from_base64(data, layer.choice("compression", ("", "gzip", "zlib", "zstd")), count)
    if len(gids) != count:
        raise MapError(
            f"it has {len(gids):,} tiles, and {width} x {height} needs {count:,}; {SAVE_AGAIN}"
        )
    return gids.reshape(height, width)


def _from_list(data: list[Any]) -> Gids:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        numbers = np.fromiter(data, np.float64, len(data))  # Other tools write 1 as 1.0.
        if ((numbers >= 0) & (numbers < 2**32) & (numbers == np.floor(numbers))).all():
            return numbers.astype(np.uint32)
    raise MapError(f"its data are not all tile ids, which are whole numbers; {SAVE_AGAIN}")


def _from_csv(text: str) -> Gids:
    compact = text.encode(errors="replace").translate(None, b" \t\r\n").removesuffix(b",")
    if not compact:
        return np.empty(0, np.uint32)
    if compact[-1:].isdigit() and not compact.translate(None, b"0123456789,"):
        with contextlib.suppress(ValueError):
            numbers = np.fromstring(compact, np.int64, sep=",")
            if numbers.max() < 2**32:
                return numbers.astype(np.uint32)
    number, word = next(
        (number, word.decode())
        for number, word in enumerate(compact.split(b","), 1)
        if not word.isdigit() or float(word) >= 2**32
    )
    raise MapError(
        f"its CSV is not all tile ids (tile {number:,} is {reprlib.repr(word)}); {SAVE_AGAIN}"
    )


def _from_base64(text: str, compression: str, count: int) -> Gids:
    try:
        content = base64.b64decode("".join(text.split()), validate=True)
    except ValueError as error:
        raise MapError(f"its data are not valid base64 ({error}); {SAVE_AGAIN}") from None
    if compression:
        content = _inflate(content, compression, 4 * count)
    if len(content) % 4:
        raise MapError(f"its data end in the middle of a tile; {SAVE_AGAIN}")
    return np.frombuffer(content, "<u4")


def _inflate(content: bytes, compression: str, size: int) -> bytes:
    inflater: Any
    fault: type[Exception]
    if compression == "zstd":
        inflater, fault = zstd.ZstdDecompressor(), zstd.ZstdError
    else:
        inflater, fault = zlib.decompressobj(zlib.MAX_WBITS | 32), zlib.error  # zlib or gzip
    try:
        inflated: bytes = inflater.decompress(content, size + 1)
    except fault as error:
        raise MapError(f"its {compression} data are damaged ({error}); {SAVE_AGAIN}") from None
    if len(inflated) > size:
        raise MapError(f"its data inflate to more than its {size // 4:,} tiles; {SAVE_AGAIN}")
    if not inflater.eof:
        raise MapError(f"its {compression} data are cut off; {SAVE_AGAIN}")
    return inflated
