"""Why an agent is doing what it does, in a sentence."""

from collections.abc import Callable

from gamepath.crowd.codes import FLEE, KEEP_RANGE
from gamepath.crowd.member import Member
from gamepath.crowd.records import Record
from gamepath.crowd.states import (
    ARRIVED,
    CROSSING,
    ESCAPING,
    IDLE,
    MOVING,
    PLANNING,
    SETTLED,
    TRAPPED,
    is_barred,
)
from gamepath.level import Level
from gamepath.level.walking.collision import fits, nearest_fit
from gamepath.level.walking.gaps import blocking_gap
from gamepath.level.walking.lattice import POINT, Pair, node_at
from gamepath.level.walking.surface import Surface


def explain(member: Member, record: Record, why_stuck: Callable[[Member], str]) -> str:
    """`why_stuck` gives the reason for "no_path" that only the agent's navigator knows."""
    status, order = record.status, record.order
    if status.phase == ESCAPING:
        return "it is in a wall or off the map, and is walking out"
    if status.phase == CROSSING:
        return "it is crossing a link"
    if status.phase != TRAPPED:
        if status.state == IDLE:
            return "it has no order"
        if status.state == PLANNING:
            return "it is still planning its path"
        if status.state == ARRIVED:
            return _why_arrived(record)
        if status.state == MOVING:
            return _why_moving(record)
        if is_barred(record):
            return "solid agents bar its way"
        if order.kind == KEEP_RANGE and order.has_own_goal:
            return "it is too near to its target, and has no room to back off"
    return why_stuck(member)


def _why_arrived(record: Record) -> str:
    if record.order.kind == FLEE:
        return "it has nowhere safer to go"
    if record.order.has_next_stop:
        return "it is waiting before it goes on"
    return (
        "it has arrived" if record.status.depth <= 1 else "it is as near as the others let it get"
    )


def _why_moving(record: Record) -> str:
    if record.body.speed == 0:
        return "its speed is 0"
    if record.status.phase == SETTLED:
        return "it is waiting behind others that are nearer to its target"
    return "it is on its way"


def why_no_path(level: Level, member: Member, record: Record) -> str:
    """For an agent on a top-down map."""
    ground, size, mover = level.ground, member.footprint.size, member.mover
    box, lattice = ground.box(size), ground.lattice_for(mover)
    start = float(record["body"]["x"]), float(record["body"]["y"])
    goal = float(record["order"]["goal_x"]), float(record["order"]["goal_y"])
    if record["status"]["phase"] == TRAPPED:
        if (place := nearest_fit(lattice, box, *start)[0]) == place:
            return "it is shut in by things that block, and by walls"
        return f"its body of {size[0]:g} by {size[1]:g} px fits nowhere on the map"
    if not fits(lattice, box, *start):
        return "a wall has just closed on it"
    x, y = cell = ground.cell_under(goal)
    if not (0 <= x < level.grid.width and 0 <= y < level.grid.height):
        return "its target is off the map"
    if not _leads(ground.surface(mover, POINT), start, goal):
        return _why_cut_off(level, member, start, goal)
    if found := blocking_gap(ground, size, start, goal, mover):
        gap, too_tall = found
        body = f"{size[1]:g} px tall" if too_tall else f"{size[0]:g} px wide"
        return f"its body is {body}; the gap at cell {gap.cell} is {gap.width:g} px"
    return f"its body can get no nearer to its target, at cell {cell}"


def _why_cut_off(level: Level, member: Member, start: Pair, goal: Pair) -> str:
    ground, mover = level.ground, member.mover
    points, cell = ground.surface(mover, POINT), ground.cell_under(goal)
    area, is_free = ground.obstacle(mover, start, goal), fits(points.lattice, POINT, *goal)
    if mover.floor is not None and not area:
        floor = " and ".join(map(repr, mover.floor))
        return f"it keeps to {floor}, which does not lead to its target, at cell {cell}"
    if is_free and _leads(points, goal, start):
        return f"the way from its target, at cell {cell}, is one-way, and there is no way back"
    reason = f"its target, at cell {cell}, is walled off from it"
    if not is_free:
        reason = f"its target is in a wall, at cell {cell}"
    return f"{reason}: it does not cross {area!r}" if area else reason


def _leads(points: Surface, start: Pair, goal: Pair) -> bool:
    return points.destination(node_at(POINT, *start), goal)[1]
