"""Patches: rectangles of cells, as rows of left, top, right and bottom, the last two exclusive."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import Array, allocating_kernel, inline_kernel, kernel
from gamepath.level.layout import Ints

type Mask = NDArray[np.bool_]

NO_PATCHES: Ints = np.empty((0, 4), np.int64)


def cells_of(patches: Ints) -> tuple[Ints, Ints]:
    """The (n, 2) cells of patches, and the index of each one's patch."""
    widths = patches[:, 2] - patches[:, 0]
    counts = widths * (patches[:, 3] - patches[:, 1])
    owners = np.repeat(np.arange(len(patches)), counts)
    rows, columns = np.divmod(
        np.arange(len(owners)) - (counts.cumsum() - counts)[owners], widths[owners]
    )
    return patches[owners, :2] + np.column_stack([columns, rows]), owners


def patches_of(cells: Ints) -> Ints:
    """A patch for each of (n, 2) cells."""
    return np.hstack([cells, cells + 1])


def joined(patches: list[Ints]) -> Ints:
    """Several things' patches as one array."""
    if len(patches) == 1:
        return patches[0]
    return np.concatenate(patches) if patches else NO_PATCHES


def bounds_of(patches: Ints) -> tuple[int, int, int, int]:
    """The smallest patch that holds all of these. It is empty if there are none."""
    if not len(patches):
        return 0, 0, 0, 0
    lefts, tops, rights, bottoms = patches.T.tolist()
    return min(lefts), min(tops), max(rights), max(bottoms)


def paint(array: Array, patches: Ints, value: Any) -> None:
    """Set the patches of a [y, x] array."""
    for left, top, right, bottom in patches.tolist():
        array[top:bottom, left:right] = value


def move_flag(array: Array, flag: Any, old: Ints, new: Ints) -> Ints:
    """Move a bit of a flat array from the old indices to the new. Return those that changed."""
    gained = new[array[new] & flag == 0]
    array[old] &= ~flag
    array[new] |= flag
    return np.concatenate([gained, old[array[old] & flag == 0]])


def distinct(numbers: Array) -> Array:
    """An array's values, sorted and each once. It is many times as fast as `np.unique`."""
    ordered = np.sort(numbers, axis=None)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


@inline_kernel
def write_patch(patches: Ints, index: int, left: int, top: int, right: int, bottom: int) -> None:
    """Write a patch if there is room for it, so that a first pass can merely count them."""
    if index < len(patches):
        patches[index, 0], patches[index, 1] = left, top
        patches[index, 2], patches[index, 3] = right, bottom


@kernel
def add_to(counts: NDArray[np.int32], patches: Ints, change: int) -> None:
    """Add a number to the patches of a [y, x] array."""
    for index in range(len(patches)):
        for y in range(patches[index, 1], patches[index, 3]):
            for x in range(patches[index, 0], patches[index, 2]):
                counts[y, x] += change


@allocating_kernel
def nodes_in(patches: Ints, width: int) -> Ints:
    """The cells of patches, numbered along the rows of a grid of this width."""
    count = 0
    for index in range(len(patches)):
        count += (patches[index, 2] - patches[index, 0]) * (patches[index, 3] - patches[index, 1])
    nodes, count = np.empty(count, np.int64), 0
    for index in range(len(patches)):
        for y in range(patches[index, 1], patches[index, 3]):
            for x in range(patches[index, 0], patches[index, 2]):
                nodes[count] = y * width + x
                count += 1
    return nodes
