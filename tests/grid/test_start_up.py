"""What a new process pays, and when."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from numba.core import event

import gamepath as gp


def test_nothing_compiles_or_loads_after_the_first_query():
    gp.Grid([[1]]).find_path((0, 0), (0, 0))
    with event.install_recorder("numba:compiler_lock") as recorder:
        for tiling in ("square", "hexagonal"):
            grid = gp.Grid(np.ones((9, 9), order="F"), np.float32(2), tiling=tiling)
            cells = np.argwhere(grid.walkable).astype(np.uint8)
            cells.flags.writeable = False
            grid.find_paths(zip(cells, cells[::-1], strict=True))
            grid.edit(cells[::-2], walkable=True, cost=np.arange(1, 42))
            grid.block(cells[-1])
            grid.set_cost(cells[3], np.float32(3))
            grid.find_path((0, 0), (8, 8), "bfs", partial=True)
            grid.find_nearest((0, 0), cells[::3])
            grid.distance_field(cells[:1], 9).path_from((1, 1))
            grid.start_query((0, 0), (7, 7)).advance(2.5)
            grid.line_of_sight((0, 0), (5, 3))
            grid.link(cells[0], cells[30], np.float32(2))
            grid.set_one_way(cells[9:12], "up")
            grid.find_path((0, 0), (8, 8), blocked=cells[4:9], within=np.int8(2), partial=True)
            grid.find_path((0, 0), (7, 7), blocked={(1, 1)})
            grid.movement_range((0, 0), 3, blocked=cells[4:9]).path_to((0, 1))
            grid.distance_field([(3, 3)], blocked=[(1, 1)]).path_from((0, 0))
            grid.field_of_view((4, 4), 3)
            grid.edits_since(np.int32(1))
            grid.prepare()
            flood = gp.Flood(grid)
            flood.restart(cells[::2])
            flood.advance(np.int32(9))
    assert recorder.buffer == []


def test_a_warm_start_leaves_the_compiler_unloaded():
    gp.Grid([[1]]).find_path((0, 0), (0, 0))
    script = (
        "import sys, gamepath as gp;"
        "grid = gp.Grid.from_text('S..G'); grid.prepare();"
        "print(grid.find_path((0, 0), (3, 0)).cost, 'numba.np.arraymath' in sys.modules)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(gp.__file__).parents[1]
    )
    assert output.split() == [b"3.0", b"False"]
