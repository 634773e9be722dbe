"""Distance fields and movement ranges, as runs of the engine's searches. Callers hold its lock."""

from math import inf

import numpy as np

from gamepath._compile import Array
from gamepath.grid.engine import Engine
from gamepath.grid.fields.path_trees import DenseTree, PathTree, SparseTree
from gamepath.grid.topology.terrain import BACKWARD
from gamepath.search.loop import UNLIMITED

# Three steps of 0.1 are within a limit of 0.3.
_ROUNDING = 1 + 1e-12


def measure_field(engine: Engine, goals: Array, limit: float, blocked: Array) -> PathTree:
    """The cost of walking in to the nearest goal."""
    if limit == inf:
        engine.builder.earn_by_field()
    if len(blocked) and len(goals) > 1:
        blocked = np.setdiff1d(blocked, goals)
    side = 2 * limit / float(engine.tables.terrain.facts["lowest_cost"]) + 1
    is_sparse = 8 * side * side * len(goals) < engine.width * engine.height
    return grow_tree(engine, goals, limit, BACKWARD, blocked, is_sparse)


def grow_tree(
    engine: Engine,
    seeds: Array,
    limit: float,
    direction: int,
    blocked: Array,
    is_sparse: bool = False,
) -> PathTree:
    """The cheapest paths between the seeds and all cells within the limit.

    The first seed is never blocked.
    """
    dijkstra = engine.dijkstra(direction, is_sparse)
    if not is_sparse:
        dijkstra.take_new_arrays()
    dijkstra.restart(seeds, limit * _ROUNDING)
    if len(blocked) and len(seeds):
        engine.while_blocked(blocked, seeds.item(0), dijkstra.advance, UNLIMITED)
    else:
        dijkstra.advance(UNLIMITED)
    kind = SparseTree if is_sparse else DenseTree
    tree = kind(dijkstra, (engine.height, engine.width), engine.tables.terrain.tiling)
    if not is_sparse:
        dijkstra.drop_arrays()
    return tree
