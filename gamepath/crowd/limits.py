"""The step nearest to the one wanted, among those that walk into nobody.

A limit is a row (x, y, room): a step may go at most `room` along the unit vector (x, y). Room is
never negative, so standing still is always allowed, and no answer is longer than the step wanted.
"""

import math

from gamepath._jit import inline_kernel, kernel
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Pair, clamp


@inline_kernel
def add_limit(limits: Floats, count: int, x: float, y: float, room: float) -> int:
    limits[count, 0], limits[count, 1], limits[count, 2] = x, y, max(room, 0.0)
    return count + 1


@kernel
def nearest_allowed(limits: Floats, count: int, want_x: float, want_y: float) -> Pair:
    step_x, step_y = want_x, want_y
    for index in range(count):
        x, y, room = limits[index, 0], limits[index, 1], limits[index, 2]
        if step_x * x + step_y * y <= room:
            continue
        # The answer now lies on this limit's edge, between where the earlier ones cut that.
        low, high = -math.inf, math.inf
        for earlier in range(index):
            slant = limits[earlier, 1] * x - limits[earlier, 0] * y
            spare = limits[earlier, 2] - room * (limits[earlier, 0] * x + limits[earlier, 1] * y)
            if slant > 1e-9:
                high = min(high, spare / slant)
            elif slant < -1e-9:
                low = max(low, spare / slant)
        along = clamp(want_y * x - want_x * y, low, high)
        step_x, step_y = room * x - along * y, room * y + along * x
    return step_x, step_y
