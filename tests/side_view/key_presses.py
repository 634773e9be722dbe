"""Where a player can get to, by trying every key in every frame. It shares nothing with gamepath.

The physics is that of arcade's tutorial, in whole pixels: gravity changes the vertical speed, the
body moves vertically and then sideways, and it walks up slopes of 45 degrees. All the positions
that have one height and one vertical speed are the bits of one integer, which keeps it quick.
"""

from collections import defaultdict
from functools import cache

import numpy as np


def standing_places(solid, size, start, speed, jump, ladders=None, platforms=None, gravity=1):
    """The (left, bottom) of the body wherever it can come to stand on something solid.

    The masks are [y, x] with y up, one entry to a pixel. Speeds are in pixels a frame.
    """
    width, height = size
    nothing = np.zeros_like(solid)
    ladders, platforms = (nothing if mask is None else mask for mask in (ladders, platforms))
    everywhere = (1 << solid.shape[1] - width + 1) - 1

    def overlapping(mask, rows):
        @cache
        def at(y):
            columns = np.r_[0, mask[max(y, 0) : max(y + rows, 0)].any(axis=0).cumsum()]
            hits = np.packbits(columns[width:] > columns[:-width], bitorder="little")
            return int.from_bytes(hits.tobytes(), "little")

        return at

    in_wall, on_ladder = overlapping(solid, height), overlapping(ladders, height)
    platform_top = overlapping(platforms & ~np.roll(platforms, -1, axis=0), 1)
    seen, waiting = defaultdict(int), {(start[1], 0): 1 << start[0]}

    @cache
    def free(y):
        return everywhere & ~in_wall(y)

    @cache
    def obstacles(y, pixels):
        """All that a body could meet on its way from `y`, so many pixels up or down."""
        here = in_wall(y + pixels) | platform_top(y + pixels - 1)
        return here | obstacles(y, pixels - (1 if pixels > 0 else -1)) if pixels else here

    def note(y, rise, xs):
        if (xs := xs & ~seen[y, rise]) and y > -height:
            seen[y, rise] |= xs
            waiting[y, rise] = waiting.get((y, rise), 0) | xs

    def go_sideways(y, rise, xs):
        room = free(y)
        left = right = xs
        for _ in range(speed):
            left = (left >> 1 & room) | (left & ~(room << 1))
            right = (right << 1 & room) | (right & ~(room >> 1))
        note(y, rise, xs | left | right)
        if rise == 0:
            note(y + 1, 0, (left >> 1 | right << 1) & ~room & free(y + 1))

    def go_vertically(y, pixels, rise, xs):
        way = 1 if pixels > 0 else -1
        for _ in range(abs(pixels) if xs & obstacles(y, pixels) else 0):
            if stopped := xs & ~free(y + way):
                go_sideways(y, 0, stopped)
            if way < 0 and (landed := xs & platform_top(y - 1)):
                go_sideways(
                    y, 0, landed
                )  # The player may also hold the down key, and drop through.
            xs, y, pixels = xs & free(y + way), y + way, pixels - way
        y += pixels
        go_sideways(y, rise, xs)

    while waiting:
        y, rise = next(iter(waiting))
        xs = waiting.pop((y, rise))
        go_vertically(y, rise - gravity, rise - gravity, xs)
        if rise == 0 and (grounded := xs & (in_wall(y - 1) | platform_top(y - 1))):
            go_vertically(y, jump - gravity, jump - gravity, grounded)
        if holding := xs & on_ladder(y):
            for pixels in (-speed, 0, speed):
                go_vertically(y, pixels, 0, holding)
    return {
        y: bits for (y, rise), xs in seen.items() if rise == 0 and (bits := xs & in_wall(y - 1))
    }


def stretches(places):
    """The (y, first left, last left) of each run of standing places, bridging small gaps."""
    for y, bits in sorted(places.items()):
        xs = np.flatnonzero([digit == "1" for digit in reversed(f"{bits:b}")])
        for run in np.split(xs, np.flatnonzero(np.diff(xs) > 5) + 1):
            yield y, int(run[0]), int(run[-1])
