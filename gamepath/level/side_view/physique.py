"""What a body can do, and the arithmetic of its flight."""

import math
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import inline_kernel, record
from gamepath.errors import InvalidValueError, LimitError
from gamepath.level.areas import Areas
from gamepath.level.bodies import Point
from gamepath.level.checks import as_amount
from gamepath.level.layout import Layout
from gamepath.level.movers import as_areas
from gamepath.level.selectors import Selector
from gamepath.level.walking.lattice import Lattice

type Body = Any

_DEFAULT_LADDERS = ("ladder", "ladders")
_LEAST, _MOST = 1e-3, 1e9  # Of speeds and gravity, so that their squares stay exact enough.

# A body is taken to be this much smaller, so that it fits a gap of exactly its own size.
_SLIM_WIDTH, _SLIM_HEIGHT = 4e-10, 1e-6
_SMALLEST = 1e-3
# A jump spans at most about so many footholds, however small the tiles are.
_FOOTHOLDS_IN_A_JUMP = 8

BODY = np.dtype(
    [
        *((name, "f8") for name in ("half_width", "height")),
        *((name, "f8") for name in ("speed", "climb_speed", "gravity", "jump_speed")),
        ("step", "f8"),  # The highest step that it walks up or down.
        *((name, "i8") for name in ("tile_width", "tile_height")),
        ("stride", "i8"),  # The greatest width of a foothold.
    ]
)


class Physique(NamedTuple):
    """A body's size and powers, in pixels and seconds.

    Attributes:
        climbs: The selectors of its ladders.
    """

    size: Point
    speed: float
    gravity: float
    jump_speed: float
    climbs: tuple[Selector, ...]


def as_physique(
    layout: Layout,
    areas: Areas,
    size: Point,
    speed: Any,
    gravity: Any,
    jump_speed: Any,
    climbs: Any,
) -> Physique | None:
    """Check the arguments that make a body one of the side view. None if it has no gravity."""
    if gravity is None:
        for name, value in (("jump_speed", jump_speed), ("climbs", climbs)):
            if value is not None:
                raise InvalidValueError(
                    f"{name} needs gravity too, in pixels a second squared; "
                    "arcade's gravity constant of 1 is gravity=3600"
                )
        return None
    if layout.orientation != "orthogonal":
        raise InvalidValueError(
            f"gravity needs an orthogonal map seen from the side, and this one is "
            f"{layout.orientation}; leave gravity out"
        )
    if (gravity := as_speed(gravity, "gravity")) == 0:
        raise InvalidValueError("gravity must be above 0; leave it out for a body that flies")
    return Physique(
        size,
        as_speed(speed, "speed"),
        gravity,
        as_speed(0 if jump_speed is None else jump_speed, "jump_speed"),
        _DEFAULT_LADDERS if climbs is None else as_areas(areas, climbs, "climbs"),
    )


def as_speed(value: Any, name: str) -> float:
    """A speed or an acceleration, whichever way y points. One that is nearly 0 is 0."""
    rate = as_amount(value, name)
    if rate > _MOST:
        raise LimitError(f"{name} must be at most {_MOST:g} in the side view, not {rate:g}")
    return rate if rate >= _LEAST else 0.0


def body_on(lattice: Lattice, layout: Layout, physique: Physique) -> Body:
    """A physique in squares of the lattice."""
    across, down = abs(lattice.axes[0]), abs(lattice.axes[3])
    rows, columns = lattice.walkable.shape
    width, height = physique.size
    speed = max(physique.speed, _LEAST)
    body = record(BODY)
    body.half_width = min(max(width / 2 / across, _SMALLEST), columns) - _SLIM_WIDTH
    body.height = min(max(height / down, _SMALLEST), 2 * rows + 64) - _SLIM_HEIGHT
    body.speed, body.climb_speed = speed / across, speed / down
    body.gravity, body.jump_speed = physique.gravity / down, physique.jump_speed / down
    body.tile_width = max(round(layout.tile_size[0] / across), 1)
    body.tile_height = max(round(layout.tile_size[1] / down), 1)
    body.step = min(body.tile_height / 4, math.ceil(body.height))
    reach = min(body.speed * 2 * body.jump_speed / body.gravity, columns)
    tiles = max(reach / _FOOTHOLDS_IN_A_JUMP, body.half_width) / body.tile_width
    body.stride = body.tile_width * max(int(tiles), 1)
    return body


@inline_kernel
def feet_after(body: Body, y: float, launch: float, seconds: float) -> float:
    """Where the feet are, so long after they left `y` with an upward speed of `launch`."""
    feet: float = y - seconds * (launch - body.gravity * seconds / 2)
    return feet


@inline_kernel
def launch_for(body: Body, rise: float) -> float:
    """The upward speed of a jump that rises so far."""
    return math.sqrt(2 * body.gravity * max(rise, 0.0))


@inline_kernel
def rise_of(body: Body, launch: float) -> float:
    """How far a jump with this upward speed rises."""
    rise: float = launch * launch / (2 * body.gravity)
    return rise
