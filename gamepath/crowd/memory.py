"""Laying out and prefetching records, as thousands of agents do not fit in the fastest caches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import inline_kernel
from gamepath._compile.intrinsics import prefetch

CACHE_LINE = 64  # Bytes.
AHEAD = 10  # How many records ahead of itself a pass begins to load.


def interleaved(records: dict[str, np.dtype[Any]], first: list[str]) -> np.dtype[Any]:
    """A row of these records that begins with the fields in `first`, each named "record.field".

    The row is a whole number of cache lines. Every record spans it, and has gaps for the others.
    numpy makes no buffer of such a row, so Python must give a kernel the table and a slot.
    """
    kinds = {
        f"{name}.{field}": record[field]
        for name, record in records.items()
        for field in record.names or ()
    }
    offsets, size = {}, 0
    for field in dict.fromkeys([*first, *kinds]):
        offsets[field] = size + -size % kinds[field].alignment
        size = offsets[field] + kinds[field].itemsize
    size += -size % CACHE_LINE

    def spread(members: dict[str, tuple[np.dtype[Any], int]]) -> np.dtype[Any]:
        formats, starts = zip(*members.values(), strict=True)
        layout: Any = {"names": [*members], "formats": formats, "offsets": starts, "itemsize": size}
        row: np.dtype[Any] = np.dtype(layout, align=True)
        return row

    parts = {
        name: spread({it: (record[it], offsets[f"{name}.{it}"]) for it in record.names or ()})
        for name, record in records.items()
    }
    return spread({name: (part, 0) for name, part in parts.items()})


def aligned_zeros(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Rows that begin at the start of a cache line."""
    room = np.zeros(count * dtype.itemsize + CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % CACHE_LINE :][: count * dtype.itemsize].view(dtype)


@inline_kernel
def upcoming(slots: NDArray[Any], index: int) -> int:
    """The slot whose row a pass should begin to load when it is at this index."""
    return int(slots[np.uint32(min(index + AHEAD, len(slots) - 1))])


@inline_kernel
def prefetch_lines(rows: NDArray[Any], row: int, lines: tuple[int, int]) -> None:
    """Begin to load a range of the cache lines of a row."""
    for line in range(lines[0], lines[1]):
        prefetch(rows.view(np.uint8), row * rows.itemsize + line * CACHE_LINE)
