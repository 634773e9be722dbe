"""Whether an agent is near enough to its target or goal, and can see it."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, CHASE, CORNER, IN_REACH, KEEP_RANGE, SHORT
from gamepath.crowd.records import Record, Scene, box_of, int64
from gamepath.level.walking.collision import fits
from gamepath.level.walking.lattice import (
    POINT,
    TOUCH,
    Lattice,
    Pair,
    box_round,
    cost_at,
    length,
    pixel_length,
    to_pixels,
)
from gamepath.level.walking.sight import sees
from gamepath.level.walking.smoothing import end_point, leg_effort

# In pixels.
ROUNDING = 1e-4
HAIR = 0.01  # How far inside its stopping gap it may come to a halt.
_FARTHEST_SHORTCUT = 4  # Times its reach. From further off it keeps to its route.


@inline_kernel
def stops_short(agent: Record) -> bool:
    """Whether its order is done by coming near, and not by standing on a point."""
    order = agent.order
    is_backing_off = order.kind == KEEP_RANGE and order.has_own_goal
    return bool(order.kind == CHASE or (order.stop_at > 0 and not is_backing_off))


@inline_kernel
def gap_to_goal(lattice: Lattice, agent: Record, target: Record, x: float, y: float) -> float:
    """Pixels, were it here: between the two boxes for a chaser, and else between centres."""
    dx, dy = to_pixels(lattice, agent.order.goal_x - x, agent.order.goal_y - y)
    if agent.order.kind == CHASE:
        dx = max(abs(dx) - agent.body.half_width - target.half_width, 0.0)
        dy = max(abs(dy) - agent.body.half_height - target.half_height, 0.0)
    return length(dx, dy)


@inline_kernel
def reach_of(agent: Record) -> float:
    """A solid chaser stops just before its target's box, which a game's physics would push."""
    return float(max(agent.order.stop_at, 4 * HAIR if agent.body.solid else 0.0))


@inline_kernel
def stopping_gap(agent: Record) -> float:
    """Each time that it is jostled out of reach, or holds another up, it goes further in."""
    reach = reach_of(agent)
    least = min(max(agent.order.keep_off + agent.body.radius, 4 * HAIR), reach)
    return float(max(reach - agent.status.retries * agent.body.radius, least))


@inline_kernel
def is_within(scene: Scene, agent: Record, target: Record, place: Pair, gap: float) -> bool:
    """Whether an agent here is this near to its goal, with nothing between that blocks sight."""
    if gap_to_goal(scene.lattice, agent, target, place[0], place[1]) > gap + ROUNDING:
        return False
    goal = agent.order.goal_x, agent.order.goal_y
    return sees_box(scene.sight, place, goal, (target.half_width, target.half_height))


@kernel
def sees_box(sight: Lattice, eye: Pair, centre: Pair, halves: Pair) -> bool:
    """Whether a thing is in sight. The cells that a tower or a door itself blocks hide nothing."""
    own = nowhere = int64(0), int64(0), int64(0), int64(0)
    if not fits(sight, POINT, centre[0], centre[1]):
        half_x, half_y = box_round(sight, halves[0], halves[1])
        left, top = math.floor(centre[0] - half_x + TOUCH), math.floor(centre[1] - half_y + TOUCH)
        own = (
            left,
            top,
            math.ceil(centre[0] + half_x - TOUCH),
            math.ceil(centre[1] + half_y - TOUCH),
        )
    return sees(sight, eye, centre, nowhere, own)


@kernel
def ending_at(
    scene: Scene, agent: Record, target: Record, column: int, row: int, covers: bool
) -> int:
    """The `route.ending` of a way to this node, which may or may not cover the goal."""
    if covers:
        return AT_GOAL
    goal = agent.order.goal_x, agent.order.goal_y
    end = end_point(scene.lattice, box_of(agent), column, row, goal)
    in_reach = stops_short(agent) and is_within(scene, agent, target, end, reach_of(agent))
    return IN_REACH if in_reach else SHORT


@kernel
def aim_to_get_in_reach(scene: Scene, agent: Record, target: Record, place: Pair) -> None:
    """Aim straight at a target across water, if walking so brings it in reach."""
    lattice, steering, (x, y) = scene.lattice, agent.steering, place
    dx, dy = agent.order.goal_x - x, agent.order.goal_y - y
    pixels, gap, share = pixel_length(lattice, dx, dy), stopping_gap(agent), 0.0
    if pixels > _FARTHEST_SHORTCUT * gap + agent.body.radius or lattice.four_way:
        return
    for _ in range(4):  # A gap between boxes closes a little slower than it walks.
        lacking = gap_to_goal(lattice, agent, target, x + dx * share, y + dy * share) - gap
        share += (max(lacking, 0.0) + 1) / pixels
    to = x + dx * share, y + dy * share
    effort = leg_effort(lattice, box_of(agent), x, y, to[0], to[1])
    is_cheap = effort <= share * pixels * cost_at(lattice, x, y) * 1.001
    if share < 1 and is_cheap and is_within(scene, agent, target, to, gap):
        steering.aim, steering.aim_x, steering.aim_y = CORNER, to[0], to[1]
