"""Drawing many copies of one convex shape in a single call."""

import functools
import math

import arcade
import numpy as np
from arcade.gl import BufferDescription
from numpy.typing import ArrayLike, NDArray

_VERTEX_SHADER = """#version 330
uniform mat4 camera;
in vec2 in_corner;
in vec2 in_origin;
in vec4 in_axes;
in vec4 in_colour;
out vec4 colour;
void main() {
    vec2 point = in_origin + in_corner.x * in_axes.xy + in_corner.y * in_axes.zw;
    gl_Position = camera * vec4(point, 0.0, 1.0);
    colour = in_colour / 255.0;
}
"""
_FRAGMENT_SHADER = """#version 330
in vec4 colour;
out vec4 pixel;
void main() { pixel = colour; }
"""
_SCREEN = np.array([(-1, -1, 0, 1), (1, -1, 0, 1), (1, 1, 0, 1), (-1, 1, 0, 1)])
_STRIP = np.array([(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)])


class Stamps:
    """Draws through the camera that is active when this is made.

    Attributes:
        view: The (4, 2) corners of what the camera shows.
        pixel: The size of a pixel of the screen, in the world.
    """

    def __init__(self) -> None:
        context = self._context = arcade.get_window().ctx
        self._program = _program_of(context)
        self._camera = context.projection_matrix @ context.view_matrix
        to_world = np.linalg.inv(np.reshape(self._camera, (4, 4)))
        self.view = (_SCREEN @ to_world)[:, :2]
        self.pixel = math.dist(self.view[0], self.view[1]) / max(context.viewport[2], 1)

    def shapes(self, outline: ArrayLike, origins: NDArray[np.float64], colours: ArrayLike) -> None:
        """A convex outline at each of (n, 2) origins, in one RGBA colour or one each."""
        self._draw(outline, origins, (1, 0, 0, 1), colours)

    def lines(self, segments: NDArray[np.float64], colours: ArrayLike, width: float) -> None:
        """(n, 2, 2) line segments, `width` pixels of the screen wide."""
        along = segments[:, 1] - segments[:, 0]
        lengths = np.hypot(along[:, :1], along[:, 1:]).clip(min=1e-9)
        across = along[:, ::-1] * (-1, 1) * (width * self.pixel / lengths)
        self._draw(_STRIP, segments[:, 0], np.hstack([along, across]), colours)

    def _draw(
        self, outline: ArrayLike, origins: NDArray[np.float64], axes: ArrayLike, colours: ArrayLike
    ) -> None:
        if not len(origins):
            return
        copies = np.empty((len(origins), 10), np.float32)
        copies[:, :2], copies[:, 2:6], copies[:, 6:] = origins, axes, colours
        self._program.shader["camera"] = self._camera
        with self._context.enabled(self._context.BLEND):
            self._program.render(np.ascontiguousarray(outline, np.float32), copies)


class _Program:
    """The shader and buffers of one window."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self.shader = context.program(
            vertex_shader=_VERTEX_SHADER, fragment_shader=_FRAGMENT_SHADER
        )
        self._outline = context.buffer(reserve=8, usage="stream")
        self._copies = context.buffer(reserve=40, usage="stream")
        attributes = ["in_origin", "in_axes", "in_colour"]
        self._geometry = context.geometry(
            [
                BufferDescription(self._outline, "2f", ["in_corner"]),
                BufferDescription(self._copies, "2f 4f 4f", attributes, instanced=True),
            ],
            mode=context.TRIANGLE_FAN,
        )

    def render(self, outline: NDArray[np.float32], copies: NDArray[np.float32]) -> None:
        for buffer, array in (self._outline, outline), (self._copies, copies):
            buffer.orphan(array.nbytes)
            buffer.write(array.tobytes())
        self._geometry.render(self.shader, vertices=len(outline), instances=len(copies))


@functools.lru_cache(maxsize=2)
def _program_of(context: arcade.ArcadeContext) -> _Program:
    return _Program(context)
