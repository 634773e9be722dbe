"""Drawing the ledges, ladders and jumps that agents with gravity plan on."""

from weakref import WeakKeyDictionary

from gamepath.arcade.canvas import Canvas
from gamepath.crowd import Crowd
from gamepath.level.side_view.drawing import Lines, lines_of
from gamepath.level.side_view.graph import LedgeGraph

LEDGE = (255, 255, 255, 255)
LADDER = (120, 255, 160, 255)
ARC = (255, 235, 120, 190)

# More graphs than this would hide each other.
_MOST_GRAPHS = 3

_drawn = WeakKeyDictionary[LedgeGraph, tuple[int, Lines]]()


def draw_ledges(canvas: Canvas, crowd: Crowd) -> None:
    """The lines are worked out again only after an edit."""
    for graph in crowd.ledge_graphs()[:_MOST_GRAPHS]:
        version = int(graph.tables.tally.version)
        if graph not in _drawn or _drawn[graph][0] != version:
            _drawn[graph] = version, lines_of(graph)
        ledges, ladders, arcs = _drawn[graph][1]
        for segments, colour in ((arcs, ARC), (ladders, LADDER), (ledges, LEDGE)):
            canvas.lines(segments[canvas.shows(segments[:, 0], segments[:, 1])], colour)
