"""Reading points, sizes and hit boxes from whatever a game hands us."""

import cmath
import math
import reprlib
from numbers import Real
from typing import Any

from gamepath.errors import InvalidTypeError, InvalidValueError

Point = tuple[float, float]
Bounds = tuple[float, float, float, float]


def as_point(value: Any, name: str) -> Point:
    """A finite (x, y), from a pair of numbers or from anything with a `.position`."""
    pair = getattr(value, "position", value)
    try:
        x, y = pair[0], pair[1]
        finite = math.isfinite(x) & math.isfinite(y)
        is_pair = len(pair) == 2 and not isinstance(pair, bytes)
    except (TypeError, LookupError):
        is_pair = False
    except OverflowError:
        is_pair, finite = True, False
    if not is_pair:
        raise InvalidTypeError(
            f"{name} must be a point (x, y) or have a .position, not {reprlib.repr(pair)}"
        )
    if not finite:
        raise InvalidValueError(f"{name} must be a finite point, not {reprlib.repr(pair)}")
    return float(x), float(y)


def as_size(value: Any, name: str) -> Point:
    """A (width, height) above 0, from one number or a pair."""
    try:
        width, height = as_point((value, value) if isinstance(value, Real) else value, name)
    except InvalidTypeError:
        raise InvalidTypeError(
            f"{name} must be a number or (width, height), not {reprlib.repr(value)}"
        ) from None
    except InvalidValueError:
        width = height = 0
    if min(width, height) <= 0:
        raise InvalidValueError(f"{name} must be finite and above 0, not {reprlib.repr(value)}")
    return width, height


def hit_box_bounds(body: Any, turned: bool = False) -> Bounds | None:
    """Left, bottom, right and top of a body's hit box round its position, scaled.

    It is taken at angle 0 unless `turned`. None if it has no hit box of arcade's kind.
    """
    hit_box: Any = getattr(body, "hit_box", None)
    points = getattr(hit_box, "points", ())
    if len(points) == 0:
        return None
    scale_x, scale_y = as_point(getattr(hit_box, "scale", (1, 1)), "a hit box's scale")
    corners = [as_point(point, "a corner of a hit box") for point in points]
    xs = [x * scale_x for x, _ in corners]
    ys = [y * scale_y for _, y in corners]
    if turned and (angle := math.radians(getattr(hit_box, "angle", 0))):
        spin = cmath.rect(1, -angle)  # arcade's angles run clockwise.
        spun = [complex(x, y) * spin for x, y in zip(xs, ys, strict=True)]
        xs, ys = [corner.real for corner in spun], [corner.imag for corner in spun]
    return min(xs), min(ys), max(xs), max(ys)


def hit_box_outline(body: Any) -> list[Point]:
    """The corners of a body's hit box where it is now, turned as it is. Empty if it has none."""
    hit_box: Any = getattr(body, "hit_box", None)
    if hasattr(hit_box, "get_adjusted_points"):
        return [as_point(point, "a corner of a hit box") for point in hit_box.get_adjusted_points()]
    bounds = hit_box_bounds(body)
    if bounds is None:
        return []
    left, bottom, right, top = bounds
    x, y = as_point(body, "a body")
    return [
        (x + left, y + bottom),
        (x + right, y + bottom),
        (x + right, y + top),
        (x + left, y + top),
    ]
