"""Changing cells, with a local repair of each table."""

from typing import Any

import numpy as np

from gamepath._compile import Array, inline_kernel, kernel
from gamepath._compile.handle import Handle
from gamepath.grid.accelerators.jump_points import REPAIR, update_jumps
from gamepath.grid.accelerators.landmarks import FAR, has_lanes
from gamepath.grid.accelerators.tables import Tables
from gamepath.grid.editing.edit_log import as_change
from gamepath.grid.editing.landmark_repair import ALLOWANCE, allow_for_easing
from gamepath.grid.topology.regions import mark_dirty, mend_regions
from gamepath.grid.topology.terrain import (
    LINKED,
    ONE_WAY_SHIFT,
    Terrain,
    cell_of,
    two_way_moves,
    update_moves_round,
    word_at,
)

# A cell is eased if it opens or gets cheaper; that may also loosen the landmarks.
UNCHANGED, HARDER, EASED, LOOSENED = range(4)
KEEP = -1
"""In place of a cell's new value: leave it as it is."""
# Surveying chunks takes time, so on a large grid they may not pile up for the edit that needs them.
_MOST_DIRTY_CHUNKS = 128
# A race that is over at once visits about this many cells.
_SHORT_RACE = 16


@kernel
def edit_cell(
    box: Handle, node: int, walkable: int, cost: float, transparent: int
) -> tuple[int, bool]:
    """Change a cell. Return the outcome, and whether the chunks need an update."""
    tables = box.contents
    tables.landmarks.gauge.allowance = ALLOWANCE
    outcome = _edit(box, node, walkable, cost, transparent)[0]
    if outcome != UNCHANGED and len(tables.jumps.table):
        x, y = cell_of(tables.terrain, node)
        _repair_box(tables, x, y, x, y)
    return outcome, _chunks_are_due(tables)


@kernel(nogil=True)
def edit_cells(
    box: Handle,
    nodes: Array,
    walkable: Array,
    cost: Array,
    transparent: Array,
    changes: Array,
    many: int,
) -> tuple[int, bool, bool]:
    """Change cells in order, and list the real changes. Call `repair_jumps` afterwards.

    Return their number, whether any loosened the landmarks, and whether the chunks need an update.
    After more than `many` changes the landmarks are not worth keeping, and are turned off.
    """
    tables, count, loosened = box.contents, 0, False
    allowance, tables.landmarks.gauge.allowance = len(tables.regions.queue), ALLOWANCE
    for k in range(len(nodes)):
        outcome, visited = _edit(box, nodes[k], walkable[k], cost[k], transparent[k])
        changes[count] = as_change(nodes[k], outcome >= EASED)
        count, loosened = count + (outcome != UNCHANGED), loosened or outcome == LOOSENED
        if count == many + 1:
            for lane in range(len(tables.landmarks.slack)):
                tables.landmarks.slack[lane] = FAR
        allowance -= max(visited - _SHORT_RACE, 0)
        tables.regions.tally.are_stale |= allowance < 0
    return count, loosened, _chunks_are_due(tables)


@kernel(nogil=True)
def repair_jumps(box: Handle, changes: Array) -> None:
    """Repair the table round these sorted changes, in boxes that take in close ones together."""
    tables = box.contents
    left = top = right = bottom = count = 0
    for change in changes:
        x, y = cell_of(tables.terrain, change >> 1)
        area = (max(right, x) - min(left, x) + 3) * (y - top + 3)
        if count and area > 9 * (count + 1):
            _repair_box(tables, left, top, right, bottom)
            count = 0
        if not count:
            left, top, right = x, y, x
        left, right, bottom, count = min(left, x), max(right, x), y, count + 1
    if count:
        _repair_box(tables, left, top, right, bottom)


@kernel
def write_one_ways(box: Handle, nodes: Array, codes: Array, changes: Array) -> int:
    """Give cells their one-way codes. List the real changes, and return their number.

    Update the chunks and call `repair_jumps` afterwards.
    """
    terrain, count = box.contents.terrain, 0
    for k, node in enumerate(nodes):
        word = word_at(terrain, node)
        old_code = word >> ONE_WAY_SHIFT
        if old_code != codes[k]:
            terrain.moves[node] = word ^ (old_code ^ codes[k]) << ONE_WAY_SHIFT
            terrain.facts.one_way_cells += int(codes[k] > 0) - int(old_code > 0)
            update_moves_round(terrain, node)
            mark_dirty(terrain, box.contents.regions, node)
            changes[count] = as_change(node, old_code > 0)
            count += 1
    return count


def write_linked(terrain: Terrain, node: int, is_linked: bool) -> None:
    """Say whether any link ends at a cell. Call `repair_jumps` afterwards."""
    terrain.moves[node] = terrain.moves.item(node) & ~LINKED | is_linked * LINKED


@inline_kernel
def _repair_box(tables: Tables, left: int, top: int, right: int, bottom: int) -> None:
    stage: Any = np.int64(REPAIR)  # For a plain constant, numba would compile the callee again.
    update_jumps(tables.terrain, tables.jumps, left - 1, top - 1, right + 2, bottom + 2, stage)


@inline_kernel
def _chunks_are_due(tables: Tables) -> bool:
    tally = tables.regions.tally
    labels_run_out = tally.last_label > 1 << 30
    is_large = tables.regions.dirty.size > 2 * _MOST_DIRTY_CHUNKS
    have_piled_up = is_large and tally.dirty_chunks > _MOST_DIRTY_CHUNKS
    return tally.are_stale or have_piled_up or labels_run_out  # type: ignore[no-any-return]


@inline_kernel
def _write(terrain: Terrain, node: int, walkable: int, cost: float, transparent: int) -> int:
    was_free, old_cost, facts = terrain.walkable[node], terrain.cost[node], terrain.facts
    is_free = was_free if walkable == KEEP else walkable > 0
    is_clear = terrain.transparent[node] if transparent == KEEP else transparent > 0
    cost = old_cost if cost == KEEP else cost
    if is_free == was_free and cost == old_cost and is_clear == terrain.transparent[node]:
        return UNCHANGED
    terrain.walkable[node], terrain.cost[node], terrain.transparent[node] = is_free, cost, is_clear
    if is_free:
        facts.lowest_cost = min(facts.lowest_cost, cost)
        facts.highest_cost = max(facts.highest_cost, cost)
    return EASED if is_free and (not was_free or cost < old_cost) else HARDER


@kernel
def _edit(box: Handle, node: int, walkable: int, cost: float, transparent: int) -> tuple[int, int]:
    """Repair all but the jump points. Return the outcome, and the cells that the race visited."""
    tables = box.contents
    terrain, regions, visited = tables.terrain, tables.regions, 0
    was_free, old_moves = terrain.walkable[node], two_way_moves(terrain, node)
    outcome = _write(terrain, node, walkable, cost, transparent)
    if terrain.walkable[node] != was_free:
        update_moves_round(terrain, node)
        mark_dirty(terrain, regions, node)
        if not regions.tally.are_stale:
            visited = mend_regions(terrain, regions, node, old_moves | two_way_moves(terrain, node))
    if outcome == EASED and has_lanes(tables.landmarks):
        suffers = allow_for_easing(terrain, tables.landmarks, node, not was_free)
        outcome = LOOSENED if suffers else EASED
    return outcome, visited
