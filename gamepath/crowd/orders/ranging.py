"""Keeping range. From too far, or out of sight, it chases. From too near it backs off."""

import math

from gamepath._compile import inline_kernel, kernel
from gamepath.crowd.codes import AT_GOAL, OWN_PATH
from gamepath.crowd.orders.fleeing import watch_threat
from gamepath.crowd.records import Record, Scene, Tables, box_of
from gamepath.crowd.routes import drop_route
from gamepath.crowd.states import SETTLED, wake
from gamepath.crowd.steering.footing import LEEWAY
from gamepath.crowd.steering.reach import sees_box
from gamepath.level.layout import Floats
from gamepath.level.walking.collision import is_clear
from gamepath.level.walking.lattice import Node, Pair, node_centre, pixel_length


@inline_kernel
def _easy_range(agent: Record) -> float:
    """It backs off a little further than it must, so as not to do so at each step of the target."""
    near, far = agent.order.keep_off, agent.order.stop_at
    return float(near + min((far - near) / 3, near / 2))


@inline_kernel
def _range_from(scene: Scene, target: Record, x: float, y: float) -> float:
    return pixel_length(scene.lattice, target.x - x, target.y - y)


@inline_kernel
def _sees(scene: Scene, target: Record, place: Pair) -> bool:
    halves = target.half_width, target.half_height
    return sees_box(scene.sight, place, (target.x, target.y), halves)


@inline_kernel
def watch_range(scene: Scene, agent: Record, target: Record) -> None:
    """Start or stop backing off."""
    order, here = agent.order, (agent.body.x, agent.body.y)
    distance = _range_from(scene, target, here[0], here[1])
    if order.has_own_goal:
        watch_threat(agent, target)
        enough = order.keep_off if agent.status.phase == SETTLED else _easy_range(agent)
        changes = distance > order.stop_at or (distance >= enough and _sees(scene, target, here))
    else:
        changes = distance < order.keep_off - LEEWAY and _sees(scene, target, here)
    if changes:
        order.has_own_goal, order.threat_x = not order.has_own_goal, math.nan
        order.goal_x, order.goal_y = here if order.has_own_goal else (target.x, target.y)
        order.serial += 1
        drop_route(agent)
        agent.route.field, agent.route.ending = OWN_PATH, AT_GOAL
        wake(agent)


@kernel
def straight_back(scene: Scene, tables: Tables, slot: int) -> Pair:
    """The place at an easy range straight away from the target, or NaN if that will not do."""
    agent = tables.agents[slot]
    target, x, y = tables.targets[agent.order.target], agent.body.x, agent.body.y
    scale = (_easy_range(agent) + 2 * LEEWAY) / max(_range_from(scene, target, x, y), 1e-9)
    to = target.x + (x - target.x) * scale, target.y + (y - target.y) * scale
    is_good = scale < 1e6 and is_clear(scene.lattice, box_of(agent), x, y, to[0], to[1])
    return to if is_good and _sees(scene, target, to) else (math.nan, math.nan)


@kernel
def best_vantage(
    scene: Scene, tables: Tables, slot: int, start: Node, flood: tuple[Floats, float, int]
) -> Node:
    """The nearest node that is in range and in sight of the target, or else the least too near."""
    agent, (cost, settled, sight) = tables.agents[slot], flood
    target, (rows, columns) = tables.targets[agent.order.target], cost.shape
    best, best_rank = start, (math.inf, math.inf)
    for row in range(max(start[1] - sight, 0), min(start[1] + sight + 1, rows)):
        for column in range(max(start[0] - sight, 0), min(start[0] + sight + 1, columns)):
            if cost[row, column] < settled:
                place = node_centre(box_of(agent), column, row)
                lacking = _easy_range(agent) - _range_from(scene, target, place[0], place[1])
                rank = max(lacking, 0.0), float(cost[row, column])
                if rank < best_rank and _sees(scene, target, place):
                    best, best_rank = (column, row), rank
    return best
