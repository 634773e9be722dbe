"""Drawing whole arrays of lines and shapes, each in a single call."""

import functools
import math

import arcade
import numpy as np
from arcade.gl import BufferDescription
from numpy.typing import ArrayLike, NDArray

from gamepath.errors import InvalidValueError

_VERTEX_SHADER = """#version 330
uniform mat4 camera;
in vec2 in_point;
in vec4 in_colour;
out vec4 colour;
void main() {
    gl_Position = camera * vec4(in_point, 0.0, 1.0);
    colour = in_colour / 255.0;
}
"""
_FRAGMENT_SHADER = """#version 330
in vec4 colour;
out vec4 pixel;
void main() { pixel = colour; }
"""
_SCREEN = np.array([(-1, -1, 0, 1), (1, -1, 0, 1), (1, 1, 0, 1), (-1, 1, 0, 1)])


class Canvas:
    """Draws through the camera that is active when this is made. Colours are RGBA, up to 255.

    Attributes:
        view: The (4, 2) corners of what the camera shows.
        pixel: The size of a pixel of the screen, in the world.
    """

    def __init__(self) -> None:
        try:
            context = self._context = arcade.get_window().ctx
        except RuntimeError:
            raise InvalidValueError("drawing needs an open window; draw in on_draw") from None
        self._camera = context.projection_matrix @ context.view_matrix
        to_world = np.linalg.inv(np.reshape(self._camera, (4, 4)))
        self.view = (_SCREEN @ to_world)[:, :2]
        self.pixel = math.dist(self.view[0], self.view[1]) / max(context.viewport[2], 1)

    def shows(self, a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Which of the boxes with opposite corners `a` and `b` the camera may show."""
        low, high = self.view.min(axis=0), self.view.max(axis=0)
        within = (np.maximum(a, b) >= low) & (np.minimum(a, b) <= high)
        return np.asarray(within[:, 0] & within[:, 1])

    def shapes(
        self, outline: NDArray[np.float64], origins: NDArray[np.float64], colours: ArrayLike
    ) -> None:
        """A convex outline at each of (n, 2) origins, in one colour or one each."""
        fan = [corner for last in range(2, len(outline)) for corner in (0, last - 1, last)]
        self._draw(self._context.TRIANGLES, origins[:, None] + outline[fan], colours)

    def triangles(self, corners: NDArray[np.float64], colours: ArrayLike) -> None:
        """(n, 3, 2) filled triangles, in one colour or one each."""
        self._draw(self._context.TRIANGLES, corners, colours)

    def lines(self, segments: NDArray[np.float64], colours: ArrayLike) -> None:
        """(n, 2, 2) line segments a pixel wide, in one colour or one each."""
        self._draw(self._context.LINES, segments, colours)

    def _draw(self, mode: int, points: NDArray[np.float64], colours: ArrayLike) -> None:
        if not len(points):
            return
        vertices = np.empty((*points.shape[:2], 6), np.float32)
        vertices[..., :2], vertices[..., 2:] = points, np.reshape(colours, (-1, 1, 4))
        program, buffer, geometry = _pipeline(self._context)
        program["camera"] = self._camera
        buffer.orphan(vertices.nbytes)
        buffer.write(vertices.tobytes())
        with self._context.enabled(self._context.BLEND):
            geometry.render(program, mode=mode, vertices=vertices.size // 6)


@functools.lru_cache(maxsize=2)
def _pipeline(
    context: arcade.ArcadeContext,
) -> tuple[arcade.gl.Program, arcade.gl.Buffer, arcade.gl.Geometry]:
    program = context.program(vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER)
    buffer = context.buffer(reserve=24, usage="stream")
    layout = BufferDescription(buffer, "2f 4f", ["in_point", "in_colour"])
    return program, buffer, context.geometry([layout])
