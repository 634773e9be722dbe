"""Changing cells, with a local repair of each table."""

from typing import Any

import numpy as np

from gamepath._jit import Array, allocating_kernel, inline_kernel, kernel
from gamepath.grid.box import Box
from gamepath.grid.jumps import update_jumps
from gamepath.grid.landmarks import FAR, allow_for_easing
from gamepath.grid.regions import label_regions, mend_regions
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import Terrain, cell_of, moves_at, update_moves

# A cell is eased if it opens or gets cheaper; that may also loosen the landmarks.
UNCHANGED, HARDER, EASED, LOOSENED = range(4)
KEEP = -1
# One repair takes about as long as working out this many cells from scratch.
_REPAIR_WORK = 64
# Labels are 32 bits wide, and each region that an edit cuts off takes a new one.
_LABELS_RUN_OUT = 1 << 30


@allocating_kernel
def edit_cell(box: Box, node: int, walkable: int, cost: float) -> int:
    """Change a cell and return the outcome. Either value may be KEEP."""
    return _edit(box.contents, node, walkable, cost)[0]


@allocating_kernel
def edit_cells(box: Box, nodes: Array, walkable: Array, cost: Array, outcomes: Array) -> bool:
    """Change cells in order, noting the outcomes. If this returns False, call `rebuild`."""
    tables = box.contents
    # Once repairs have cost as much as working out the whole grid, do that instead.
    allowance = len(tables.terrain.moves) + 16 * _REPAIR_WORK
    for k in range(len(nodes)):
        if allowance > 0:
            outcomes[k], work = _edit(tables, nodes[k], walkable[k], cost[k])
            allowance -= work
        else:
            outcomes[k] = _write(tables.terrain, nodes[k], walkable[k], cost[k])
    return allowance > 0


@allocating_kernel
def rebuild(box: Box) -> None:
    """Work out moves, regions and any jumps from scratch, and turn the landmarks off."""
    tables = box.contents
    terrain, width, height = tables.terrain, tables.terrain.facts.width, tables.terrain.facts.height
    zero: Any = np.int64(0)  # For a plain 0, numba would compile each callee once more.
    update_moves(terrain, zero, zero, width, height)
    label_regions(terrain, tables.regions)
    if len(tables.jumps.table):
        update_jumps(terrain, tables.jumps, zero, zero, width, height)
    for lane in range(len(tables.landmarks.slack)):
        tables.landmarks.slack[lane] = FAR


@inline_kernel
def _write(terrain: Terrain, node: int, walkable: int, cost: float) -> int:
    was_free, old_cost, facts = terrain.walkable[node], terrain.cost[node], terrain.facts
    is_free = was_free if walkable == KEEP else walkable > 0
    cost = old_cost if cost == KEEP else cost
    if is_free == was_free and cost == old_cost:
        return UNCHANGED
    terrain.walkable[node], terrain.cost[node] = is_free, cost
    if is_free:
        facts.lowest_cost = min(facts.lowest_cost, cost)
        facts.highest_cost = max(facts.highest_cost, cost)
    return EASED if is_free and (not was_free or cost < old_cost) else HARDER


@kernel
def _edit(tables: Tables, node: int, walkable: int, cost: float) -> tuple[int, int]:
    """Return the outcome, and the work done in cells."""
    terrain, work = tables.terrain, _REPAIR_WORK
    was_free, old_moves = terrain.walkable[node], moves_at(terrain, node)
    outcome = _write(terrain, node, walkable, cost)
    if outcome == UNCHANGED:
        return outcome, 0
    x, y = cell_of(terrain, node)
    if terrain.walkable[node] != was_free:
        update_moves(terrain, x - 2, y - 2, x + 3, y + 3)
        work += mend_regions(terrain, tables.regions, node, old_moves | moves_at(terrain, node))
        if terrain.facts.last_label > _LABELS_RUN_OUT:
            label_regions(terrain, tables.regions)
    if len(tables.jumps.table):
        update_jumps(terrain, tables.jumps, x - 1, y - 1, x + 2, y + 2)
    if outcome == EASED and len(tables.landmarks.table):
        outcome = LOOSENED if allow_for_easing(terrain, tables.landmarks, node) else EASED
    return outcome, work
