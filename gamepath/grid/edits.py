"""Changing cells, with a local repair of each table."""

from gamepath._jit import Array, Box, allocating_kernel, kernel
from gamepath.grid.regions import label_regions, mend_regions
from gamepath.grid.tables import Tables
from gamepath.grid.terrain import cell_of, moves_at, update_moves

UNCHANGED, HARDER, EASED = -1, 0, 1
# Labels are 32 bits wide, and each region that an edit cuts off takes a new one.
_LABELS_RUN_OUT = 1 << 30


@allocating_kernel
def edit_cells(box: Box, nodes: Array, walkable: Array, cost: Array, outcomes: Array) -> None:
    """Give each cell its new state, and note what that did in `outcomes`."""
    tables = box.contents
    # Once mending the labels has cost as much as making them anew, do that instead.
    allowance = len(tables.terrain.moves)
    for k in range(len(nodes)):
        outcomes[k], visited = _edit(tables, nodes[k], walkable[k], cost[k], allowance >= 0)
        allowance -= visited
    if allowance < 0 or tables.terrain.facts.last_label > _LABELS_RUN_OUT:
        label_regions(tables.terrain, tables.regions)


@kernel
def _edit(tables: Tables, node: int, walkable: bool, cost: float, mend: bool) -> tuple[int, int]:
    terrain, facts, visited = tables.terrain, tables.terrain.facts, 0
    was_walkable, old_cost = terrain.walkable[node], terrain.cost[node]
    if walkable == was_walkable and cost == old_cost:
        return UNCHANGED, 0
    terrain.walkable[node], terrain.cost[node] = walkable, cost
    if walkable:
        facts.lowest_cost = min(facts.lowest_cost, cost)
        facts.highest_cost = max(facts.highest_cost, cost)
    x, y = cell_of(terrain, node)
    if walkable != was_walkable:
        old_moves = moves_at(terrain, node)
        update_moves(terrain, x - 2, y - 2, x + 3, y + 3)
        if mend:
            visited = mend_regions(
                terrain, tables.regions, node, old_moves | moves_at(terrain, node)
            )
    eased = walkable and (not was_walkable or cost < old_cost)
    return EASED if eased else HARDER, visited
