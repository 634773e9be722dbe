"""Picking the goal of an agent that flees or backs off, before its route is planned."""

import math
from collections.abc import Iterator
from functools import cached_property

from gamepath._compile import kernel
from gamepath.crowd.codes import CURRENT, FLEE
from gamepath.crowd.orders.fleeing import Surroundings
from gamepath.crowd.orders.goals import nearest_target, picks_goal, set_own_goal
from gamepath.crowd.orders.ranging import best_vantage, straight_back
from gamepath.crowd.records import Records, Scene, Tables, box_of
from gamepath.crowd.states import is_on_its_feet
from gamepath.crowd.world import World
from gamepath.level.walking.lattice import Lattice, Node, Pair, node_at, pixel_length
from gamepath.level.walking.surface import Surface


class GoalPicker:
    """For the agents of one surface."""

    def __init__(self, world: World, surface: Surface) -> None:
        self._world, self._surface = world, surface

    def pick(self, slot: int, scene: Scene) -> Iterator[None]:
        world, surface = self._world, self._surface
        kind, serial, start, threat, current, pace = _size_up_threat(
            scene.lattice, world.tables, slot, world.seconds
        )
        if not kind:
            return
        if kind == FLEE:
            node = yield from self._surroundings.refuge(start, threat, current, pace)
        elif not math.isnan((place := straight_back(scene, world.tables, slot))[0]):
            _take_goal(world.agents.rows, slot, serial, place)
            return
        else:
            limit, sight = yield from self._surroundings.survey(start, is_urgent=False)
            flood = self._surroundings.own
            node = best_vantage(scene, world.tables, slot, start, (flood.distance, limit, sight))
        place = node[0] + surface.wide / 2, node[1] + surface.high / 2
        _take_goal(world.agents.rows, slot, serial, place)

    @cached_property
    def _surroundings(self) -> Surroundings:
        squares = self._surface.lattice.walkable.size / self._world.level.grid.walkable.size
        return Surroundings(self._surface, squares)


@kernel
def _size_up_threat(
    lattice: Lattice, tables: Tables, slot: int, now: float
) -> tuple[int, int, Node, Pair, Node, float]:
    """Its order's kind (0 if it picks no goal) and serial; its node; the threat's place; the node
    that it is making for; and the threat's speed since the last pick, as a share of its own."""
    agent = tables.agents[slot]
    order, body, box = agent.order, agent.body, box_of(agent)
    if not (picks_goal(agent) and is_on_its_feet(agent)) or agent.route.status == CURRENT:
        return 0, 0, (0, 0), (0.0, 0.0), (0, 0), 0.0
    order.target = nearest_target(tables, agent)
    threat, current = tables.targets[order.target], (-1, -1)
    if not math.isnan(order.threat_x):
        current = node_at(box, order.goal_x, order.goal_y)
    theirs = pixel_length(lattice, threat.x - order.threat_x, threat.y - order.threat_y)
    own = body.speed * (now - order.threat_seen_at)
    order.threat_x, order.threat_y, order.threat_seen_at = threat.x, threat.y, now
    pace = theirs / own if theirs < own else 1.0  # At first it may be as fast.
    start = node_at(box, body.x, body.y)
    return int(order.kind), int(order.serial), start, (threat.x, threat.y), current, pace


@kernel
def _take_goal(agents: Records, slot: int, serial: int, place: Pair) -> None:
    if agents[slot].order.serial == serial:
        set_own_goal(agents[slot], place)
