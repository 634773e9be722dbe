"""Planning for one agent: keep its path if that will do, else repair it, else search."""

import math
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

import numpy as np

from gamepath._compile import kernel
from gamepath.crowd.codes import AT_GOAL, CHASE, CURRENT, NO_ORDER, OWN_PATH
from gamepath.crowd.orders.goals import head_for
from gamepath.crowd.planning.audit import least_step_cost
from gamepath.crowd.planning.repair import LONGEST_TAIL, REPAIR_REACH, appraise, find_repair
from gamepath.crowd.records import Records, Scene, Tables, box_of, int64
from gamepath.crowd.routes import approve, distrust, outdate, own_path, take_path, wants_field
from gamepath.crowd.states import is_on_its_feet
from gamepath.crowd.steering.reach import ending_at
from gamepath.crowd.world import World
from gamepath.grid import GridLink, Path
from gamepath.level.walking.lattice import Cells, Lattice, Node, Pair, node_at, pixel_length
from gamepath.level.walking.smoothing import leg_effort
from gamepath.level.walking.surface import Surface

_SEARCH_SLICE = 800  # Expansions.
_MOST_EXCESS = 0.08  # By this share a repaired path may be dearer than the best.
_KEPT_BEHIND = 2  # Nodes, so that an agent that is pushed back still finds its path.
_NOWHERE = -1, -1
_NOT_NEEDED, _WENT_STRAIGHT, _ONE_GOAL, _MANY_GOALS = range(4)


class Leg(NamedTuple):
    """A link, the node at which it is entered, and the walk that follows it."""

    link: GridLink
    entry: Node
    nodes: Cells


class _Plan(NamedTuple):
    """A walk, the node of it to make for, how much dearer it may be than the best, and the rest."""

    nodes: Cells
    aimed: int = 0
    excess: float = 0.0
    legs: tuple[Leg, ...] = ()


class OwnPaths:
    """Makes the paths of the agents on one surface that follow no flow field.

    Attributes:
        legs: For each slot whose path takes links, what comes after the walk that it is on.
    """

    def __init__(self, world: World, surface: Surface) -> None:
        self._world, self._surface = world, surface
        self._tail: Cells = np.zeros((LONGEST_TAIL, 2), np.int32)
        self.legs: dict[int, tuple[Leg, ...]] = {}

    def plan(self, slot: int, scene: Scene) -> Iterator[None]:
        """Bring an agent's path up to date, in slices."""
        world, surface, grid = self._world, self._surface, self._surface.grid
        lowest_cost, version = least_step_cost(grid), grid.version
        need, start, goal, end, request = _size_up(
            scene.lattice, world.tables, slot, world.paths.nodes, lowest_cost
        )
        if need <= _WENT_STRAIGHT:
            world.stats.searches += need
            return
        if need == _MANY_GOALS:
            to, covers, target = self._nearest_target(slot, start)
            request = *request[:2], target
        else:
            to, covers = surface.destination(start, goal)
            if not covers and end not in (to, _NOWHERE) and grid.reachable(start, end):
                # Of places that are equally near the goal, the one that it was making for wins.
                is_as_near = not grid.is_directed and surface.destination(end, goal)[0] == end
                to = end if is_as_near else to
        placed = -1, 0, 0, 0.0, False
        if to != end:
            plan = yield from self._new_plan(slot, start, end, to)
            if plan is None:
                return  # An edit has closed the way since, and the agent will ask again.
            first = world.paths.put(world.agents.rows, plan.nodes)
            placed = first, len(plan.nodes), plan.aimed, plan.excess, bool(plan.legs)
            if plan.legs:
                self.legs[slot] = plan.legs
        # An edit made meanwhile was checked against the old path, and may have opened a better way.
        edits = grid.edits_since(version) if version != grid.version else ()
        is_stale = edits is None or any(eased for _, _, eased in edits)
        _accept(scene, world.tables, slot, request, placed, to, covers, is_stale)

    def link_ahead(self, slot: int) -> GridLink | None:
        return self.legs[slot][0].link if slot in self.legs else None

    def take_next_leg(self, slot: int) -> None:
        """Give an agent that is across a link the walk that follows it."""
        if slot in self.legs:
            world, (leg, *rest) = self._world, self.legs.pop(slot)
            if rest:
                self.legs[slot] = tuple(rest)
            first = world.paths.put(world.agents.rows, leg.nodes)
            _take_leg(world.agents.rows, slot, first, len(leg.nodes), bool(rest))

    def walks(self, slot: int) -> list[Cells]:
        """The node at which an agent's path enters its next link, and each walk after that."""
        if slot not in self.legs or not self._world.agents.rows["route"]["ends_at_link"][slot]:
            return []
        return [
            np.array([self.legs[slot][0].entry], np.int32),
            *(it.nodes for it in self.legs[slot]),
        ]

    def snapshot(self) -> dict[int, list[Any]]:
        return {
            slot: [(leg.link.a, leg.link.b, leg.link.cost, leg.entry, leg.nodes) for leg in legs]
            for slot, legs in self.legs.items()
        }

    def restore(self, snapshot: dict[int, list[Any]]) -> None:
        links = {(link.a, link.b, link.cost): link for link in self._surface.grid.links}
        for slot, legs in snapshot.items():
            if all(leg[:3] in links for leg in legs):
                self.legs[slot] = tuple(Leg(links[leg[:3]], *leg[3:]) for leg in legs)

    def _nearest_target(self, slot: int, start: Node) -> tuple[Node, bool, int]:
        """The node to make for, whether it covers a target, and which."""
        world, surface = self._world, self._surface
        party = world.parties[int(world.agents.rows["order"]["party"][slot])]
        found = best_destinations(surface, start, world.parties.places_of(party))
        nodes = list(found)
        if len(nodes) > 1:
            path = surface.grid.find_nearest(start, nodes, repeatable=world.is_repeatable)
            nodes = [tuple(path.cells[-1].tolist())] if path else nodes
        return nodes[0], *found[nodes[0]]

    def _new_plan(
        self, slot: int, start: Node, end: Node, to: Node
    ) -> Generator[None, None, _Plan | None]:
        grid, stats = self._surface.grid, self._world.stats
        repair, version = None, grid.version
        if end != _NOWHERE and max(abs(to[0] - end[0]), abs(to[1] - end[1])) <= REPAIR_REACH:
            repair = self._repair(slot, to)
        if repair:
            effort = self._appraise(slot, repair)[0]
            if effort < math.inf and repair.excess <= _MOST_EXCESS * (effort - repair.excess):
                stats.repairs += 1
                return repair
        stats.searches += 1
        query = grid.start_query(start, to, repeatable=self._world.is_repeatable)
        while not query.advance(_SEARCH_SLICE):
            yield
        if query.path is None:
            return None
        if query.path.links:
            return _in_legs(query.path)
        if repair and version == grid.version:
            return self._steadier(slot, repair, _Plan(query.path.cells))
        return _Plan(query.path.cells)

    def _repair(self, slot: int, to: Node) -> _Plan | None:
        world, rows = self._world, self._world.agents.rows
        start, count, passed, aimed, excess = _place_on_path(rows, slot)
        first = max(passed - _KEPT_BEHIND, 0)
        nodes = world.paths.nodes[start + first : start + count]
        kept, added, more = find_repair(self._surface.lattice, rows, slot, nodes, to, self._tail)
        if not kept:
            return None
        nodes = np.concatenate((nodes[:kept], self._tail[:added]))
        return _Plan(nodes, min(aimed - first, kept - 1), excess + more)

    def _steadier(self, slot: int, old: _Plan, new: _Plan) -> _Plan:
        """The new plan, unless it turns the agent round for less than a target's wobble."""
        effort, turns_back = self._appraise(slot, new)
        if turns_back:
            loss = self._appraise(slot, old)[0] - effort
            wobble = math.hypot(*self._world.level.layout.tile_size) * 2
            if loss <= max(wobble * self._surface.grid.lowest_cost, _MOST_EXCESS * effort):
                return old._replace(excess=max(loss, 0.0))
        return new

    def _appraise(self, slot: int, plan: _Plan) -> tuple[float, bool]:
        rows = self._world.agents.rows
        return appraise(self._surface.lattice, rows, slot, plan.nodes, plan.aimed)


def best_destinations(
    surface: Surface, start: Node, places: dict[int, Pair]
) -> dict[Node, tuple[bool, int]]:
    """The nodes that cover the targets that can be reached, or else the one that is nearest to any.

    With each comes whether it covers its target, and that target's row.
    """
    found = [(*surface.destination(start, place), row) for row, place in places.items()]
    if covering := {node: (True, row) for node, covers, row in found if covers}:
        return covering
    node, _, row = min(found, key=lambda each: math.dist(each[0], places[each[2]]))
    return {node: (False, row)}


def _in_legs(path: Path) -> _Plan:
    first, *walks = np.split(path.cells, [step + 1 for step, _ in path.links])
    legs = (
        Leg(link, tuple(path.cells[step].tolist()), walk)
        for (step, link), walk in zip(path.links, walks, strict=True)
    )
    return _Plan(first, legs=tuple(legs))


@kernel
def _size_up(
    lattice: Lattice, tables: Tables, slot: int, store: Cells, lowest_cost: float
) -> tuple[int, Node, Pair, Node, tuple[int, int, int]]:
    """Return what an agent needs, its node, its goal, the end of any path that it can trust, and
    its request. A request is its order's serial, its party's epoch and its target."""
    agent = tables.agents[slot]
    route, order, party = agent.route, agent.order, tables.parties[agent.order.party]
    x, y, goal = agent.body.x, agent.body.y, (order.goal_x, order.goal_y)
    request = int64(order.serial), int64(party.epoch), int64(order.target)
    need, end = _ONE_GOAL, _NOWHERE
    if (
        order.kind == NO_ORDER
        or route.status == CURRENT
        or not is_on_its_feet(agent)
        or wants_field(agent, party)
    ):
        need = _NOT_NEEDED
    elif tables.targets[party.first_target].next and not order.has_own_goal:
        need = _MANY_GOALS
    elif order.kind != CHASE and lowest_cost:
        least = pixel_length(lattice, goal[0] - x, goal[1] - y) * lowest_cost
        if leg_effort(lattice, box_of(agent), x, y, goal[0], goal[1]) <= least * (1 + 1e-9):
            take_path(agent, 0, 0, 0, False)
            approve(agent, party.epoch, AT_GOAL)
            need, route.excess = _WENT_STRAIGHT, 0
    route.queued = need > _WENT_STRAIGHT
    nodes = store[own_path(agent)]
    if (
        len(nodes)
        and route.field == OWN_PATH
        and route.excess < math.inf
        and not route.ends_at_link
    ):
        end = int64(nodes[-1, 0]), int64(nodes[-1, 1])
    return need, node_at(box_of(agent), x, y), goal, end, request


@kernel
def _place_on_path(agents: Records, slot: int) -> tuple[int, int, int, int, float]:
    route, steering = agents[slot].route, agents[slot].steering
    return route.start, route.length, steering.passed, steering.aimed, route.excess


@kernel
def _accept(
    scene: Scene,
    tables: Tables,
    slot: int,
    request: tuple[int, int, int],
    placed: tuple[int, int, int, float, bool],
    end: Node,
    covers: bool,
    is_stale: bool,
) -> None:
    agent, (serial, epoch, target) = tables.agents[slot], request
    start, count, aimed, excess, ends_at_link = placed
    agent.route.queued = False
    if agent.order.kind == NO_ORDER or not is_on_its_feet(agent):
        return
    if start >= 0:
        take_path(agent, start, count, aimed, ends_at_link)
        agent.route.excess = excess
    if serial != agent.order.serial:
        outdate(agent)  # It is better than no way, for one that is sent on in every frame.
        return
    if tables.targets[target].party == agent.order.party and not agent.order.has_own_goal:
        head_for(agent, tables.targets, target)
    target_row = tables.targets[agent.order.target]
    approve(agent, epoch, ending_at(scene, agent, target_row, end[0], end[1], covers))
    if is_stale:
        distrust(agent)


@kernel
def _take_leg(agents: Records, slot: int, start: int, count: int, ends_at_link: bool) -> None:
    if agents[slot].route.ends_at_link:  # Or else its route has been dropped meanwhile.
        take_path(agents[slot], start, count, 0, ends_at_link)
