"""Drawing what gamepath knows, over a game."""

import math
import reprlib
from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from gamepath.arcade.canvas import Canvas
from gamepath.arcade.cones import draw_cones
from gamepath.arcade.ledges import draw_ledges
from gamepath.crowd import Crowd, State
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level import Level
from gamepath.level.areas import Zone
from gamepath.level.checks import as_flag
from gamepath.level.layout import Floats, Layout
from gamepath.level.movers import as_areas
from gamepath.level.selectors import Selector, Selectors

BLOCKED = (255, 60, 70, 90)
DEAR = (255, 170, 30)
CHEAP = (70, 160, 255)
PATH = (130, 245, 255, 200)
ARROW = (200, 130, 255, 255)
AREA_COLOURS = ((255, 220, 70, 170), (0, 220, 190, 170), (255, 110, 200, 170), (170, 230, 60, 170))
STATE_COLOURS = {
    State.IDLE: (200, 200, 210, 255),
    State.PLANNING: (255, 220, 70, 255),
    State.MOVING: (110, 255, 130, 255),
    State.ARRIVED: (90, 170, 255, 255),
    State.NO_PATH: (255, 70, 220, 255),
}

# A camera that shows more cells than this gets a sample of them, drawn larger.
_MOST_CELLS = 256 * 256
# With more segments than this, paths are drawn thin and faint, so that the game shows through.
_FEW_SEGMENTS = 200
_BOX_EDGES = [[(0, 1), (2, 1)], [(2, 1), (2, 3)], [(2, 3), (0, 3)], [(0, 3), (0, 1)]]


def draw_debug(
    subject: Crowd | Level,
    *,
    cells: bool = True,
    areas: Selectors | None = None,
    cones: tuple[float | None, float] | None = None,
) -> None:
    """Draw a level, or a crowd with its level, paths and bodies, through the active camera.

    Blocked cells are red, dear ones orange and cheap ones blue. Each area's cells have a dot of
    its own colour. Links and one-way cells are purple arrows. A body's box shows its state: grey
    when idle, yellow when planning, green when moving, blue when arrived, and pink when it has no
    path. For agents with gravity, ledges are white, ladders green, and jumps and falls yellow.

    Args:
        subject: A crowd or a level.
        cells: False leaves out the level: its cells, areas and links.
        areas: The areas to show, such as ["Water", "danger"]. By default, those the game has made.
        cones: A pair (max_distance, fov) shows each agent's cone of sight, as `draw_cones` does.
    """
    if not isinstance(subject, Crowd | Level):
        raise InvalidTypeError(f"draw_debug draws a Crowd or a Level, not {reprlib.repr(subject)}")
    if cones is not None and not (isinstance(cones, tuple | list) and len(cones) == 2):
        raise InvalidTypeError(f"cones must be (max_distance, fov), not {reprlib.repr(cones)}")
    if cones and not isinstance(subject, Crowd):
        raise InvalidValueError("a level has no cones of sight; give draw_debug the crowd")
    level = subject.level if isinstance(subject, Crowd) else subject
    selectors = level.areas.names() if areas is None else as_areas(level.areas, areas, "areas")
    canvas = Canvas()
    if as_flag(cells, "cells"):
        shown = _CellsInView(canvas, level.layout)
        _draw_cells(canvas, level, shown)
        _draw_areas(canvas, level, shown, selectors)
        _draw_one_way_cells(canvas, level, shown)
        _draw_links(canvas, level)
        if isinstance(subject, Crowd):
            draw_ledges(canvas, subject)
    if isinstance(subject, Crowd):
        if cones:
            draw_cones(subject, *cones)
        _draw_paths(canvas, subject.path_segments())
        _draw_bodies(canvas, subject)


class _CellsInView:
    """The cells that a camera shows, or a sample of them if they are very many.

    Attributes:
        index: Picks them out of a [y, x] array.
        outline: The shape to draw for each, round its centre.
    """

    def __init__(self, canvas: Canvas, layout: Layout) -> None:
        corners, size = layout.cells_at(canvas.view), (layout.width, layout.height)
        left, top = (corners.min(axis=0) - 1).clip(0, size)
        right, bottom = (corners.max(axis=0) + 2).clip(0, size)
        stride = max(1, math.ceil(math.sqrt((right - left) * (bottom - top) / _MOST_CELLS)))
        left, top = left - left % stride, top - top % stride
        self.index = np.s_[top:bottom:stride, left:right:stride]
        self.outline = layout.outline * stride
        self._layout, self._first, self._stride = layout, (left, top), stride

    def centres(self, chosen: NDArray[np.bool_]) -> Floats:
        """The centres of those that are true in an array that `index` has picked."""
        cells = np.argwhere(chosen)[:, ::-1] * self._stride + self._first
        shift: Floats = self._layout.basis.sum(axis=0) * (self._stride - 1) / 2
        return self._layout.centres(cells) + shift


def _draw_cells(canvas: Canvas, level: Level, shown: _CellsInView) -> None:
    walkable, cost = level.grid.walkable[shown.index], level.grid.cost[shown.index]
    marked = ~walkable | (cost != 1)
    colours = np.where(walkable[marked, None], _cost_colours(cost[marked]), BLOCKED)
    canvas.shapes(shown.outline, shown.centres(marked), colours)


def _draw_areas(
    canvas: Canvas, level: Level, shown: _CellsInView, selectors: Sequence[Selector]
) -> None:
    rows, columns = np.mgrid[shown.index] if selectors else (0, 0)
    nodes = rows * level.grid.width + columns
    for number, selector in enumerate(selectors):
        covered = Zone(level.areas, (selector,)).covers(nodes)
        if covered.any():
            # Each area's dot is towards another corner, so that overlapping areas all show.
            dot = 0.3 * shown.outline + 0.4 * shown.outline[number % len(shown.outline)]
            canvas.shapes(dot, shown.centres(covered), AREA_COLOURS[number % len(AREA_COLOURS)])


def _draw_one_way_cells(canvas: Canvas, level: Level, shown: _CellsInView) -> None:
    if level.grid.one_way.size:
        codes = level.grid.one_way[shown.index]
        steps = 0.3 * level.layout.one_way_steps(codes[codes > 0])
        centres = shown.centres(codes > 0)
        _draw_arrows(canvas, centres - steps, centres + steps, level.layout.pitch)


def _draw_links(canvas: Canvas, level: Level) -> None:
    ways = [link.a + link.b for link in level.links]
    ways += [link.b + link.a for link in level.links if link.both_ways]
    starts, ends = np.fromiter(chain.from_iterable(ways), float).reshape(-1, 2, 2).swapaxes(0, 1)
    shown = canvas.shows(starts, ends)
    _draw_arrows(canvas, starts[shown], ends[shown], level.layout.pitch)


def _draw_arrows(canvas: Canvas, starts: Floats, ends: Floats, cell_size: float) -> None:
    back = starts - ends
    back *= 0.35 * cell_size / np.hypot(*back.T).clip(min=1e-9)[:, None]
    side = back[:, ::-1] * (0.55, -0.55)
    canvas.lines(np.stack([starts, ends], axis=1), ARROW)
    canvas.triangles(np.stack([ends, ends + back + side, ends + back - side], axis=1), ARROW)


def _cost_colours(costs: Floats) -> Floats:
    opacity = (40 + 30 * abs(np.log2(costs))).clip(max=160)
    return np.column_stack([np.where(costs[:, None] > 1, DEAR, CHEAP), opacity])


def _draw_paths(canvas: Canvas, segments: Floats) -> None:
    segments = segments[canvas.shows(segments[:, 0], segments[:, 1])]
    *colour, opacity = PATH
    strength = math.sqrt(_FEW_SEGMENTS / max(len(segments), _FEW_SEGMENTS))
    if len(segments) <= _FEW_SEGMENTS:  # OpenGL need not have wide lines, so draw several.
        shifts = np.array([(0, 0), (1, 0), (0, 1)]) * canvas.pixel
        segments = np.concatenate([segments + shift for shift in shifts])
    canvas.lines(segments, (*colour, opacity * strength))


def _draw_bodies(canvas: Canvas, crowd: Crowd) -> None:
    boxes = crowd.boxes
    shown = canvas.shows(boxes[:, :2], boxes[:, 2:])
    boxes, states = boxes[shown], crowd.states[shown]
    # Bare points have boxes of no size, which would not show.
    spare = (4 * canvas.pixel - (boxes[:, 2:] - boxes[:, :2])).clip(min=0) / 2
    boxes += np.hstack([-spare, spare])
    colours = np.array([STATE_COLOURS[state] for state in State])[states]
    canvas.lines(boxes[:, _BOX_EDGES].reshape(-1, 2, 2), colours.repeat(4, axis=0))
