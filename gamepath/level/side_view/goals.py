"""The place on the ground that stands for a point, or for a target that runs and jumps."""

import math

import numpy as np

from gamepath._compile import inline_kernel, kernel
from gamepath.level.side_view.footholds import nearest_foothold
from gamepath.level.side_view.tables import NONE, GraphTables, Record, fields
from gamepath.level.side_view.terrain import FLOOR, LADDER, LEVEL, SOLID, any_in
from gamepath.level.walking.lattice import clamp

GOAL = np.dtype(
    [
        *fields("f8", "x y"),  # Where the feet of a body would be that stood there.
        *fields("f8", "seen_x seen_y"),  # The centre of the target when it was last looked at.
        *fields("f4", "aloft"),  # Seconds for which the target has been off the ground.
        *fields("i4", "hold"),  # NONE if the body has no foothold there.
        *fields("i4", "version"),  # That of the graph. 0 if it has yet to be located.
        *fields("?", "has_ground"),
    ],
    align=True,
)

# A target that has been in the air for so many seconds is flying, or on a ladder, and not jumping.
_LONGEST_JUMP, _LONGEST_PASS = 1.2, 0.3
_SINKING = 0.3  # In tiles: how far a game's physics may hold feet above or below our floor.


@kernel
def track(
    tables: GraphTables,
    goal: Record,
    x: float,
    y: float,
    half_width: float,
    half_height: float,
    dt: float,
) -> bool:
    """Keep a goal under a box centred on (x, y). Return whether routes to it must change.

    While the target jumps, the goal stays on the ledge that it left, so that chasers neither copy
    each hop nor turn back for every ledge that it passes over.
    """
    body, is_known = tables.body, goal.version == tables.tally.version
    is_still = x == goal.seen_x and y == goal.seen_y
    if is_known and is_still and goal.aloft == 0:
        return False
    goal.seen_x, goal.seen_y = x, y
    feet = y + (half_height if half_height > 0 else body.height / 2)
    ground = _ground_under(tables, x, y, half_width, half_height)
    has_landed = ground - feet <= _SINKING * body.tile_height
    column, row = math.floor(x), math.floor(y)
    if not has_landed and any_in(tables.terrain, LADDER, row, row, column, column):
        ground, patience = feet, _LONGEST_PASS
    else:
        patience = _LONGEST_JUMP
    goal.aloft = 0 if has_landed or is_still else goal.aloft + dt
    if goal.version != 0 and 0 < goal.aloft < patience and abs(ground - goal.y) > 2 * body.step:
        if is_known:
            return False
        x, ground = goal.x, goal.y

    old = goal.hold, goal.x // body.stride, goal.y // body.tile_height
    goal.has_ground = ground < math.inf
    goal.x, goal.y, goal.hold = x, ground if goal.has_ground else feet, NONE
    if goal.has_ground:
        across = max(body.half_width, half_width) + body.tile_width / 8
        # On a slope, a wider body stands higher.
        down = body.tile_height * (0.5 + (body.step >= 1) * across / body.tile_width)
        goal.hold = nearest_foothold(tables, x, ground, across, down)
    goal.version = tables.tally.version
    if goal.hold != NONE:
        return bool(not is_known or goal.hold != old[0])
    return bool(not is_known or old != (NONE, goal.x // body.stride, goal.y // body.tile_height))


@inline_kernel
def _ground_under(
    tables: GraphTables, x: float, y: float, half_width: float, half_height: float
) -> float:
    """The height of the first floor under a box, or infinity. A box in a wall gets its top."""
    terrain, tile = tables.terrain, tables.body.tile_height
    column = int(clamp(x, 0, terrain.columns - 1))
    row = int(clamp(y - LEVEL, -1, terrain.rows))
    if y > 0 and any_in(terrain, SOLID, row, row, column, column):
        for line in range(row, max(row - tile, -1), -1):
            if any_in(terrain, FLOOR, line, line, column, column):
                return float(line)
        return y
    left = int(clamp(x - half_width + LEVEL, 0, column))
    right = int(clamp(x + half_width - LEVEL, column, terrain.columns - 1))
    soles = y + half_height - _SINKING * tile
    for line in range(row + 1 if y > 0 else 0, terrain.rows):
        if line < soles:
            found = any_in(terrain, SOLID, line, line, column, column)
        else:
            found = any_in(terrain, FLOOR, line, line, left, right)
        if found:
            return float(line)
    return math.inf
