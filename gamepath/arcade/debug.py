"""Drawing what gamepath knows, over a game."""

import math
import reprlib

import arcade
import numpy as np
from numpy.typing import NDArray

from gamepath.arcade.canvas import Canvas
from gamepath.crowd import Crowd, State
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level import Level

BLOCKED = (255, 60, 70, 90)
DEAR = (255, 170, 30)
CHEAP = (70, 160, 255)
PATH = (130, 245, 255, 200)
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


def draw_debug(subject: Crowd | Level, *, cells: bool = True) -> None:
    """Draw a level's cells, or a crowd's cells, paths and bodies, through the active camera.

    Blocked cells are red, dear ones orange and cheap ones blue. A body's box shows its state:
    grey when idle, yellow when planning, green when moving, blue when arrived, and pink when it
    has no path.

    Args:
        subject: A crowd or a level.
        cells: False leaves the cells out.
    """
    if not isinstance(subject, Crowd | Level):
        raise InvalidTypeError(f"draw_debug draws a Crowd or a Level, not {reprlib.repr(subject)}")
    try:
        arcade.get_window()
    except RuntimeError:
        raise InvalidValueError("draw_debug needs an open window; call it in on_draw") from None
    canvas = Canvas()
    if cells:
        _draw_cells(canvas, subject.level if isinstance(subject, Crowd) else subject)
    if isinstance(subject, Crowd):
        _draw_paths(canvas, subject.path_segments())
        _draw_bodies(canvas, subject)


def _draw_cells(canvas: Canvas, level: Level) -> None:
    grid, layout = level.grid, level.layout
    corners = layout.cells_at(canvas.view)
    left, top = (corners.min(axis=0) - 1).clip(0, (grid.width, grid.height))
    right, bottom = (corners.max(axis=0) + 2).clip(0, (grid.width, grid.height))
    stride = max(1, math.ceil(math.sqrt((right - left) * (bottom - top) / _MOST_CELLS)))
    left, top = left - left % stride, top - top % stride
    shown = np.s_[top:bottom:stride, left:right:stride]
    walkable, cost = grid.walkable[shown], grid.cost[shown]
    ys, xs = np.nonzero(~walkable | (cost != 1))
    colours = np.where(walkable[ys, xs, None], _cost_colours(cost[ys, xs]), BLOCKED)
    centres = layout.centres(np.column_stack([xs, ys]) * stride + (left, top))
    centres += layout.basis.sum(axis=0) * (stride - 1) / 2
    canvas.shapes(layout.outline * stride, centres, colours)


def _cost_colours(costs: NDArray[np.float64]) -> NDArray[np.float64]:
    opacity = (40 + 30 * abs(np.log2(costs))).clip(max=160)
    return np.column_stack([np.where(costs[:, None] > 1, DEAR, CHEAP), opacity])


def _draw_paths(canvas: Canvas, segments: NDArray[np.float64]) -> None:
    segments = segments[_in_view(canvas, segments[:, 0], segments[:, 1])]
    *colour, opacity = PATH
    strength = math.sqrt(_FEW_SEGMENTS / max(len(segments), _FEW_SEGMENTS))
    if len(segments) <= _FEW_SEGMENTS:  # OpenGL need not have wide lines, so draw several.
        shifts = np.array([(0, 0), (1, 0), (0, 1)]) * canvas.pixel
        segments = np.concatenate([segments + shift for shift in shifts])
    canvas.lines(segments, (*colour, opacity * strength))


def _draw_bodies(canvas: Canvas, crowd: Crowd) -> None:
    boxes = crowd.boxes
    shown = _in_view(canvas, boxes[:, :2], boxes[:, 2:])
    boxes, states = boxes[shown], crowd.states[shown]
    # Bare points have boxes of no size, which would not show.
    spare = (4 * canvas.pixel - (boxes[:, 2:] - boxes[:, :2])).clip(min=0) / 2
    boxes += np.hstack([-spare, spare])
    colours = np.array([STATE_COLOURS[state] for state in State])[states]
    canvas.lines(boxes[:, _BOX_EDGES].reshape(-1, 2, 2), colours.repeat(4, axis=0))


def _in_view(canvas: Canvas, a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which of the boxes with opposite corners `a` and `b` the camera may show."""
    low, high = canvas.view.min(axis=0), canvas.view.max(axis=0)
    within = (np.maximum(a, b) >= low) & (np.minimum(a, b) <= high)
    return np.asarray(within[:, 0] & within[:, 1])
