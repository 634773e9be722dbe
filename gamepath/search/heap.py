"""A binary min-heap in two arrays. The caller keeps its size and sees that it has room."""

import numpy as np

from gamepath._compile import Array, inline_kernel


@inline_kernel
def heap_push(keys: Array, items: Array, size: int, key: float, item: int) -> None:
    """Add an item to a heap that now holds `size`."""
    hole = np.uint32(size)
    while hole > 0:
        above = np.uint32((hole - 1) >> 1)
        if keys[above] < key:
            break
        keys[hole], items[hole] = keys[above], items[above]
        hole = above
    keys[hole], items[hole] = key, item


@inline_kernel
def heap_pop(keys: Array, items: Array, size: int) -> int:
    """Remove and return the item of lowest key from a heap that now holds `size`."""
    top: int = items[0]
    last = np.uint32(size - 1)
    hole, below = np.uint32(0), np.uint32(1)
    # Sinking the hole to the bottom needs no branch that the processor could guess wrong.
    while below < last:
        below = np.uint32(below + (keys[np.uint32(below + 1)] < keys[below]))
        keys[hole], items[hole] = keys[below], items[below]
        hole, below = below, np.uint32(2 * below + 1)
    heap_push(keys, items, hole, keys[last], items[last])  # type: ignore[arg-type]
    return top
