"""Moving a group so that it arrives in the shape that it has."""

import numpy as np

from gamepath.crowd.member import Member
from gamepath.level import Level
from gamepath.level.bodies import Point


def places_in_formation(
    level: Level, members: list[Member], positions: list[Point], point: Point
) -> list[Point]:
    """Each member's position once the group's middle is on a point.

    Each slides out from that point to its place, so none ends up on the far side of a wall.
    """
    places = []
    steps = (positions - np.mean(positions, axis=0)).tolist()
    for member, (step_x, step_y) in zip(members, steps, strict=True):
        (size, (dx, dy)), mover = member.footprint, member.mover
        centre = point[0] + dx, point[1] + dy
        x, y = level.slide(centre, (step_x, step_y), size, crosses=mover.crosses, floor=mover.floor)
        places.append((x - dx, y - dy))
    return places
