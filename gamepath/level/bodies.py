"""Reading points, sizes and hit boxes from whatever a game hands us."""

import cmath
import contextlib
import math
import reprlib
import sys
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.errors import InvalidTypeError, InvalidValueError

type Point = tuple[float, float]
type Bounds = tuple[float, float, float, float]

MAX_COORDINATE = 1e12
_LARGEST = sys.float_info.max


def is_body(value: Any) -> bool:
    """Whether this is a thing with a place, and not a bare point or a list."""
    return hasattr(value, "position") or _rect_of(value) is not None


def as_point(value: Any, name: str) -> Point:
    """A finite (x, y), from a pair of numbers or from anything with a `.position` or a `.rect`."""
    pair = value
    if type(pair) is not tuple:
        pair = getattr(value, "position", None)
        if pair is None:
            pair = getattr(_rect_of(value), "center", value)
    try:
        x, y = pair[0], pair[1]
        if type(x) is type(y) is float and len(pair) == 2 and math.isfinite(x + y):
            return x, y  # The usual case, in half the time.
        finite = math.isfinite(x) & math.isfinite(y)
        is_point = (len(pair) == 2 or _is_flat_vector(pair)) and type(pair) is not bytes
    except TypeError, ValueError, LookupError:
        is_point = False
    except OverflowError:
        is_point, finite = True, False
    if not is_point:
        raise InvalidTypeError(
            f"{name} must be a point (x, y) or have a .position or a .rect, "
            f"not {reprlib.repr(pair)}"
        )
    if not finite:
        raise InvalidValueError(f"{name} must be a finite point, not {reprlib.repr(pair)}")
    return float(x), float(y)


def _is_flat_vector(numbers: Any) -> bool:
    """A camera's `unproject` gives x, y and z. Three other numbers are more likely a mistake."""
    return len(numbers) == 3 and (hasattr(numbers, "z") or numbers[2] == 0)


def _rect_of(value: Any) -> Any:
    """The `.rect` of a pygame sprite. A bare rectangle is its own. None if it has none."""
    rect = getattr(value, "rect", value)
    return rect if hasattr(rect, "center") and hasattr(rect, "left") else None


def as_body_size(value: Any, name: str = "size") -> Point:
    """A finite (width, height) of 0 or more, from one number or a pair."""
    if type(value) in (int, float) and 0 <= value <= _LARGEST:
        return float(value), float(value)
    try:
        width, height = as_point((value, value) if isinstance(value, Real) else value, name)
    except InvalidTypeError:
        raise InvalidTypeError(
            f"{name} must be a number or (width, height), not {reprlib.repr(value)}"
        ) from None
    except InvalidValueError:
        width = height = -1
    if width < 0 or height < 0:
        raise InvalidValueError(f"{name} must be finite and 0 or more, not {reprlib.repr(value)}")
    return width, height


def as_size(value: Any, name: str) -> Point:
    """A finite (width, height) above 0, from one number or a pair."""
    with contextlib.suppress(InvalidValueError):
        if all(size := as_body_size(value, name)):
            return size
    raise InvalidValueError(f"{name} must be finite and above 0, not {reprlib.repr(value)}")


def hit_box_bounds(body: Any, turned: bool = False) -> Bounds | None:
    """The least x and y, then the greatest, of a body's scaled hit box round its position.

    It is taken at angle 0 unless `turned`. A `.rect` stands in for a hit box of arcade's kind.
    None if it has neither.
    """
    hit_box: Any = getattr(body, "hit_box", None)
    points = getattr(hit_box, "points", ())
    if not isinstance(points, Collection):
        raise InvalidTypeError(f"a hit box's points must be a list, not {reprlib.repr(points)}")
    if len(points) == 0:
        return _rect_bounds(body)
    scale_x, scale_y = as_point(getattr(hit_box, "scale", (1, 1)), "a hit box's scale")
    corners = [as_point(point, "a corner of a hit box") for point in points]
    xs = [x * scale_x for x, _ in corners]
    ys = [y * scale_y for _, y in corners]
    if turned and (angle := math.radians(getattr(hit_box, "angle", 0))):
        spin = cmath.rect(1, -angle)  # arcade's angles run clockwise.
        spun = [complex(x, y) * spin for x, y in zip(xs, ys, strict=True)]
        xs, ys = [corner.real for corner in spun], [corner.imag for corner in spun]
    return min(xs), min(ys), max(xs), max(ys)


def _rect_bounds(body: Any) -> Bounds | None:
    rect = _rect_of(body)
    if rect is None:
        return None
    x, y = as_point(body, "a body")
    left, top = as_point((rect.left, getattr(rect, "top", None)), "a rect's left and top")
    far_corner = getattr(rect, "right", None), getattr(rect, "bottom", None)
    right, bottom = as_point(far_corner, "a rect's right and bottom")
    return min(left, right) - x, min(top, bottom) - y, max(left, right) - x, max(top, bottom) - y


def hit_box_outline(body: Any) -> NDArray[np.float64]:
    """The (n, 2) corners of a body's hit box where it is now, turned as it is. It may have none."""
    hit_box: Any = getattr(body, "hit_box", None)
    corners = []
    if hasattr(hit_box, "get_adjusted_points"):
        corners = [as_point(at, "a corner of a hit box") for at in hit_box.get_adjusted_points()]
    elif bounds := hit_box_bounds(body):
        left, bottom, right, top = bounds
        x, y = as_point(body, "a body")
        corners = [(x + left, y + bottom), (x + right, y + bottom)]
        corners += [(x + right, y + top), (x + left, y + top)]
    return np.array(corners, float)
