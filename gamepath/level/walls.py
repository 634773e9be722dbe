"""The walls beneath a level's blockers. The level's grid shows the two together."""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import allocating_kernel, inline_kernel, kernel
from gamepath.grid import Grid
from gamepath.grid.editing.repair import KEEP
from gamepath.level.changes import Changes
from gamepath.level.layout import Floats, Ints
from gamepath.level.map_data import MapData
from gamepath.level.patches import Mask, add_to, nodes_in

# What is known of a cell, as bits.
OPAQUE = 1  # It stops sight, even with no blocker on it.
MAP_WALL = 2  # The map's tiles block it.
MAP_SHAPED = 4  # They do so only by shapes that may leave part of it free.
REOPENED = 8  # The game has unblocked it. If it blocks it again, the map's wall is back.
BUILT = 16  # The game has built a wall of its own there.
CARVED = 32  # The game has unblocked it since a solid object of the map last covered it.
MAP_CLEAR = 64  # The map's wall there lets sight pass.

# The layers of `WallState.counts` that count the game's blockers and the map's solid objects. The
# layer after each counts only those of them that stop sight.
BY_GAME, BY_MAP = 0, 2


class WallState(NamedTuple):
    """[y, x] arrays of the cells that hold no wall, of the bits above, and of blockers."""

    free: Mask
    flags: NDArray[np.uint8]
    counts: NDArray[np.int32]


class Walls:
    """Hooks into a grid's edits, so that one made under a blocker shows when the blocker goes."""

    def __init__(self, grid: Grid, changes: Changes) -> None:
        self.grid, self._changes = grid, changes
        self.state = WallState(
            grid.walkable.copy(),
            (~grid.transparent).view(np.uint8),
            np.zeros((4, grid.height, grid.width), np.int32),
        )
        self._is_writing = False
        # A grid may outlive a level, and must not keep it alive.
        method = weakref.WeakMethod(self._on_edit)

        def hook(nodes: Any, walkable: Any, transparent: Any) -> Any:
            on_edit = method()
            return on_edit(nodes, walkable, transparent) if on_edit else (walkable, transparent)

        grid.edit_hooks = [*grid.edit_hooks, hook]
        weakref.finalize(self, _unhook, weakref.ref(grid), hook)

    def use_map(self, data: MapData) -> None:
        """Set the walls to the map's tiles alone. Its solid objects become blockers."""
        flags = (data.walls if data.opaque is None else data.opaque) * np.uint8(OPAQUE)
        flags |= data.walls * np.uint8(MAP_WALL)
        if data.opaque is not None:
            flags |= (data.walls & ~data.opaque) * np.uint8(MAP_CLEAR)
        if data.shaped is not None:
            flags |= (data.shaped & data.walls) * np.uint8(MAP_SHAPED)
        self.restore(~data.walls, flags)

    def restore(self, free: Mask, flags: NDArray[np.uint8]) -> None:
        """Set the walls, which the grid must show already."""
        self.state.free[:], self.state.flags[:] = free, flags

    def count(self, patches: Ints, layer: int, see_through: bool, change: int) -> None:
        """Count a blocker in or out. The grid follows at the next `show`."""
        add_to(self.state.counts[layer], patches, change)
        if not see_through:
            add_to(self.state.counts[layer + 1], patches, change)

    def mend(self, patches: Ints) -> None:
        """Forget the holes that edits have made in solid objects here."""
        self.state.flags.ravel()[nodes_in(patches, self.grid.width)] &= ~np.uint8(CARVED)

    def show(self, patches: Ints) -> None:
        """Bring these patches of the grid up to date."""
        grid = self.grid
        nodes = nodes_in(patches, grid.width)
        self._changes.note_nodes(nodes)
        edits, costs = np.empty((2, len(nodes)), np.int64), np.empty(len(nodes))
        if count := _differences(*self.state, grid.walkable, grid.transparent, nodes, edits, costs):
            self._is_writing = True
            try:
                grid.edit_nodes(nodes[:count], edits[0, :count], costs[:count], edits[1, :count])
            finally:
                self._is_writing = False

    def _on_edit(self, nodes: Any, walkable: Any, transparent: Any) -> Any:
        if self._is_writing:
            return walkable, transparent
        if isinstance(nodes, int):
            self._changes.note_node(nodes)
            return _take_edit(*self.state, nodes, walkable, transparent)
        self._changes.note_nodes(nodes)
        return _take_edits(*self.state, nodes, walkable, transparent)


def _unhook(reference: weakref.ref[Grid], hook: Any) -> None:
    if grid := reference():
        grid.edit_hooks = [other for other in grid.edit_hooks if other is not hook]


@inline_kernel
def _as_shown(state: WallState, x: int, y: int) -> tuple[int, int]:
    """Whether a cell is walkable, and whether transparent, with its blockers."""
    counts, flags = state.counts, state.flags[y, x]
    bodies, sight = counts[BY_GAME, y, x], counts[BY_GAME + 1, y, x]
    if not flags & CARVED:
        bodies, sight = bodies + counts[BY_MAP, y, x], sight + counts[BY_MAP + 1, y, x]
    return int(state.free[y, x] and not bodies), int(not flags & OPAQUE and not sight)


@kernel
def _take_edit(
    free: Mask, flags: Any, counts: Any, node: int, walkable: int, transparent: int
) -> tuple[int, int]:
    """Apply an edit to the walls, and return what the grid is to show."""
    if walkable == KEEP and transparent == KEEP:
        return KEEP, KEEP
    y, x = divmod(node, free.shape[1])
    if walkable != KEEP:
        free[y, x] = walkable
        if walkable:
            flags[y, x] = flags[y, x] & ~BUILT | REOPENED | CARVED
        elif not flags[y, x] & REOPENED:
            flags[y, x] |= BUILT
        elif flags[y, x] & MAP_CLEAR:
            transparent = 1
    if transparent != KEEP:
        flags[y, x] = flags[y, x] & ~OPAQUE | (0 if transparent else OPAQUE)
    return _as_shown(WallState(free, flags, counts), x, y)


@allocating_kernel
def _take_edits(
    free: Mask, flags: Any, counts: Any, nodes: Ints, walkable: Ints, transparent: Ints
) -> tuple[Ints, Ints]:
    shown = np.empty((2, len(nodes)), np.int64)
    for k in range(len(nodes)):
        edit = _take_edit(free, flags, counts, nodes[k], walkable[k], transparent[k])
        shown[0, k], shown[1, k] = edit
    return shown[0], shown[1]


@kernel
def _differences(
    free: Mask,
    flags: Any,
    counts: Any,
    walkable: Mask,
    transparent: Mask,
    nodes: Ints,
    edits: Ints,
    costs: Floats,
) -> int:
    """Move the nodes that the grid shows wrongly to the front, and return how many there are.

    Their new `walkable` and `transparent` go in the two rows of `edits`. Their costs are KEEP.
    """
    count = 0
    for node in nodes:
        y, x = divmod(node, free.shape[1])
        passes, shows = _as_shown(WallState(free, flags, counts), x, y)
        if passes != walkable[y, x] or shows != transparent[y, x]:
            nodes[count], edits[0, count], edits[1, count], costs[count] = node, passes, shows, KEEP
            count += 1
    return count
