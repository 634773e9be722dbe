"""Where to wander next."""

import math

from gamepath._compile import kernel
from gamepath.crowd.records import Records, box_of
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import fits, is_clear, nearest_fit, slide
from gamepath.level.walking.lattice import (
    Lattice,
    Pair,
    pixel_length,
    to_cells,
    to_lattice,
    to_world,
)

DRAWS = 12, 2


@kernel
def pick_stroll(
    lattice: Lattice, agents: Records, slot: int, around: Pair, radius: float, draws: Floats
) -> Pair:
    """A point near another, from random numbers between 0 and 1.

    It can be walked to straight, there and back, from that point or from where the agent is. So
    the agent gets round corners in time, but never sets out on a long way round a wall.
    """
    body, box = agents[slot].body, box_of(agents[slot])
    home_x, home_y = centre = to_lattice(lattice, around[0], around[1])
    if not fits(lattice, box, home_x, home_y):
        home_x, home_y = nearest_fit(lattice, box, home_x, home_y)
    if math.isnan(home_x):
        return around
    is_near = pixel_length(lattice, body.x - centre[0], body.y - centre[1]) <= radius
    x, y = centre
    for draw in draws:
        distance, angle = radius * math.sqrt(draw[0]), 2 * math.pi * draw[1]
        dx, dy = to_cells(lattice, distance * math.cos(angle), distance * math.sin(angle))
        x, y = centre[0] + dx, centre[1] + dy
        for start in range(1 + is_near):
            from_x, from_y = (body.x, body.y) if start else (home_x, home_y)
            there = is_clear(lattice, box, from_x, from_y, x, y)
            if there and is_clear(lattice, box, x, y, from_x, from_y):
                return to_world(lattice, x, y)
    # In a corridor few places are in a straight line, so it slides along the walls.
    x, y = slide(lattice, box, home_x, home_y, x - home_x, y - home_y)
    return to_world(lattice, x, y)
