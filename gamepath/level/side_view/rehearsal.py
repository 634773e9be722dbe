"""A tiny platformer, used once, so that this folder's kernels are loaded before they are needed."""

from gamepath._compile import rehearsal
from gamepath.grid import Grid
from gamepath.level.level import Level
from gamepath.level.side_view.drawing import lines_of
from gamepath.level.side_view.report import Reach

_PIT = "...#\n...#\n#..#\n#..#\n####"


def tiny_level() -> Level:
    """A ledge at (0.5, 3) beside a pit that is two tiles deep. A tile is one pixel."""
    return Level(Grid.from_text(_PIT), tile_size=1)


@rehearsal
def rehearse_routes() -> None:
    tiny_level().find_route((0.5, 3.5), (2.5, 1.5), 0.5, speed=4, gravity=32, jump_speed=8)


@rehearsal
def rehearse_reports() -> None:
    graph = tiny_level().ledge_graph((0.5, 0.5), 4, 32, 8)
    assert graph is not None
    lines_of(graph)
    Reach(graph, (0.5, 3.5)).pits([(3, 9, 4, 10)])
