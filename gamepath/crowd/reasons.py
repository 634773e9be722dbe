"""Why an agent is doing what it does, in a sentence."""

import math

from gamepath.crowd.records import ARRIVED, CHASE, FLEE, IDLE, MOVING, PLANNING, Record
from gamepath.crowd.roster import Roster
from gamepath.level import Level
from gamepath.level.bodies import Point
from gamepath.level.walking import collision
from gamepath.level.walking.gaps import blocking_gap
from gamepath.level.walking.ground import Ground


def explain(level: Level, roster: Roster, slot: int) -> str:
    record, ground = roster.table.rows[slot], level._ground()
    size = 2 * float(record["half_width"]), 2 * float(record["half_height"])
    if record["escaping"]:
        if math.isnan(record["aim_x"]):
            return f"its body of {size[0]:g} by {size[1]:g} px fits nowhere on the map"
        return "it is in a wall or off the map, and is walking out"
    if record["state"] == IDLE:
        return "it has no order"
    if record["state"] == PLANNING:
        return "it is still planning its path"
    if record["state"] == ARRIVED:
        return "it has nowhere safer to go" if record["order"] == FLEE else "it has arrived"
    if record["state"] == MOVING:
        return _why_moving(record)
    start, goal = (record["x"], record["y"]), (record["goal_x"], record["goal_y"])
    if not collision.fits(ground.lattice, ground.box(size), *start):
        return "a wall has just closed on it"
    return _why_no_path(level, ground, size, start, goal)


def _why_moving(record: Record) -> str:
    if record["speed"] == 0:
        return "its speed is 0"
    if record["rest"] and record["order"] == CHASE:
        return "it is waiting behind others that are nearer to its target"
    return "it is on its way"


def _why_no_path(level: Level, ground: Ground, size: Point, start: Point, goal: Point) -> str:
    x, y = cell = ground.cell_under(goal)
    if not (0 <= x < level.grid.width and 0 <= y < level.grid.height):
        return "its target is off the map"
    if not level.grid.walkable[y, x]:
        return f"its target is in a wall, at cell {cell}"
    if not level.grid.reachable(ground.cell_under(start), cell):
        return f"its target, at cell {cell}, is walled off from it"
    if found := blocking_gap(ground, size, start, goal):
        gap, too_tall = found
        body = f"{size[1]:g} px tall" if too_tall else f"{size[0]:g} px wide"
        return f"its body is {body}; the gap at cell {gap.cell} is {gap.width:g} px"
    return f"its body can get no nearer to its target, at cell {cell}"
