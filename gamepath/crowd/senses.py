"""What agents see and hear."""

import math
from typing import Any

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath._compile.pinning import pinned
from gamepath.crowd.bodies.footprint import Footprint, is_isometric
from gamepath.crowd.checks import as_amount, as_limit
from gamepath.crowd.records import Records, Slots
from gamepath.errors import InvalidValueError
from gamepath.level import Level
from gamepath.level.bodies import Point, is_body
from gamepath.level.layout import Floats, Ints
from gamepath.level.movers import WALKER
from gamepath.level.walking.collision import nearest_fit
from gamepath.level.walking.lattice import POINT, Lattice, Pair, length, node_at, place_of
from gamepath.level.walking.sight import NOWHERE, Patch, is_surely_hidden, sees

EVERYWHERE = math.inf, -2.0  # The cone with no limit.


def as_cone(max_distance: Any, fov: Any) -> Pair:
    """How far it reaches, and the cosine of half of its angle."""
    reach = math.inf if max_distance is None else as_limit(max_distance, "max_distance")
    if type(fov) is int and fov == 360:
        return reach, -2.0
    if (angle := as_amount(fov, "fov")) > 360:
        raise InvalidValueError(f"fov is the whole cone in degrees, at most 360, not {angle:g}")
    return reach, math.cos(math.radians(angle / 2)) - 1e-6


@inline_kernel
def is_in_cone(dx: float, dy: float, facing: Pair, cone: Pair) -> bool:
    distance = length(dx, dy)
    return distance <= cone[0] and dx * facing[0] + dy * facing[1] >= cone[1] * distance


def seen_part(level: Level, target: Any, position: Point) -> Any:
    """What a line of sight must get to: on an isometric map, a sprite's feet."""
    if not (is_isometric(level.layout) and is_body(target)):
        return target
    dx, dy = Footprint.of_target(target, level.layout).offset
    return (position[0] + dx, position[1] + dy) if dx or dy else target


def who_sees(
    level: Level, agents: Records, slots: Slots, target: Any, position: Point, cone: Pair
) -> Slots:
    ground, part, found = level.ground, seen_part(level, target, position), np.empty_like(slots)
    place = ground.place(position if part is target else part)
    aim, walls = (position, place, ground.own_squares(target)), np.zeros(4, np.int64)
    return found[: _who_sees(ground.sight, agents, slots, aim, cone, walls, found)]


def who_is_near(
    level: Level, agents: Records, slots: Slots, point: Point, radius: float, by_path: bool
) -> Slots:
    """The slots of those within a radius, nearest first."""
    bodies = agents["body"]
    distances = np.hypot(bodies["world_x"][slots] - point[0], bodies["world_y"][slots] - point[1])
    if by_path:
        ground = level.ground
        surface = ground.surface(WALKER, POINT)
        source = nearest_fit(surface.lattice, POINT, *ground.place(point))
        if math.isnan(source[0]):
            return slots[:0]
        grid = surface.grid
        pixels = float(np.hypot(*ground.raster.axes.T).mean()) / grid.lowest_cost
        field = grid.distance_field([node_at(POINT, *source)], radius / pixels + grid.lowest_cost)
        _muffle(ground.sight, agents, slots, source, field.distance, pixels, radius, distances)
    within = np.flatnonzero(distances <= radius)
    found: Slots = slots[within[distances[within].argsort(kind="stable")]]
    return found


@pinned
@kernel
def _who_sees(
    sight: Lattice,
    agents: Records,
    slots: Slots,
    target: tuple[Pair, Pair, Patch],
    cone: Pair,
    walls: Ints,
    found: Slots,
) -> int:
    ((x, y), place, own_squares), count = target, 0
    for slot in slots:
        body = agents[np.uint32(slot)].body
        if cone == EVERYWHERE or is_in_cone(
            x - body.world_x, y - body.world_y, (body.facing_x, body.facing_y), cone
        ):
            eye = place_of(sight, body.world_x + body.offset_x, body.world_y + body.offset_y)
            if not is_surely_hidden(sight, eye, place, own_squares, walls):
                found[count] = slot
                count += sees(sight, eye, place, NOWHERE, own_squares)
    return count


@kernel
def _muffle(
    sight: Lattice,
    agents: Records,
    slots: Slots,
    source: Pair,
    costs: Floats,
    pixels: float,
    radius: float,
    distances: Floats,
) -> None:
    """Sound goes straight to those in sight of its source, and to others as a walker would."""
    rows, columns = costs.shape
    for index in range(len(slots)):
        body = agents[slots[index]].body
        ear = place_of(sight, body.world_x + body.offset_x, body.world_y + body.offset_y)
        if not (distances[index] <= radius and sees(sight, source, ear, NOWHERE, NOWHERE)):
            column, row = node_at(POINT, ear[0], ear[1])
            is_on_map = 0 <= column < columns and 0 <= row < rows
            distances[index] = costs[row, column] * pixels if is_on_map else math.inf
