"""The navigator for agents with gravity."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from gamepath._compile import Array, kernel
from gamepath.crowd.avoidance.crowding import Crowding
from gamepath.crowd.codes import CHASE, KEEP_RANGE, NO_ORDER, SHORT
from gamepath.crowd.member import Member
from gamepath.crowd.navigator import Job
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.records import Records, Slots, Tables
from gamepath.crowd.side_view.moving import conclude, take_steps
from gamepath.crowd.side_view.places import strolls
from gamepath.crowd.side_view.planning import Planner
from gamepath.crowd.side_view.records import Side, with_rows
from gamepath.crowd.side_view.review import review, review_stop
from gamepath.crowd.side_view.troop import Runners, Troop
from gamepath.crowd.world import World
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.links import Link
from gamepath.level.side_view.following import trace
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.reasons import why_not
from gamepath.level.side_view.routes import trace_all
from gamepath.level.side_view.tables import NONE, GraphTables
from gamepath.level.side_view.walker import LOOSE, WALKER
from gamepath.level.walking.lattice import Lattice

_DRAWN_POINTS, _DRAWN_INTERVAL = 40, 1 / 15
_KEPT_STROLLS = 256


class LedgeNavigator:
    """The agents that plan on one graph of ledges. Its methods are those of `Navigator`."""

    node_size = 1, 1

    def __init__(self, world: World, runners: Runners, graph: LedgeGraph) -> None:
        self._world, self._runners, self.graph = world, runners, graph
        self._troop = Troop(world, runners, graph)
        self._planner = Planner(self._troop)
        self._strolls: dict[Any, Floats] = {}

    @property
    def slots(self) -> Slots:
        return self._troop.slots

    @slots.setter
    def slots(self, slots: Slots) -> None:
        self._troop.slots = slots

    def forget(self, slot: int) -> None:
        self._planner.forget(slot)
        self._troop.grow()
        self.slots = self.slots[self.slots != slot]
        self._runners.uproot(slot)

    def regroup(self, parties: list[Party]) -> None:
        pass

    def review(self) -> None:
        troop = self._troop
        self._runners.begin_update()
        troop.refresh()
        review(*self._arguments(), troop.slots, troop.update, troop.runners.last_dt)

    def jobs(self) -> list[Job]:
        return [self._planner.plan_near, self._planner.plan_far]

    def plan(self, slot: int, picks_goal: bool) -> Iterator[None]:
        review_stop(*self._arguments(), slot, self._troop.update)
        self._planner.plan_at_once(slot)
        yield from ()

    def find_way_out(self, slot: int) -> None:
        pass

    def propose(self, crowding: Crowding, dt: float, resumed: Slots | None = None) -> None:
        troop, world = self._troop, self._world
        self._runners.make_room(world.agents.rows, dt)
        slots = troop.slots if resumed is None else resumed
        tables = self.graph.tables, world.tables, troop.side
        take_steps(troop.scene, *tables, slots, world.events, dt, resumed is not None)

    def move(self, crowding: Crowding, dt: float) -> None:
        pass

    def conclude(self, dt: float, moved: Slots) -> tuple[int, int]:
        self._runners.end_update(dt)
        return conclude(*self._arguments(), self.slots, self._world.events, dt, moved)

    def enter_link(self, slot: int) -> Link | None:
        numbers = self._troop.side.runners["walker"]["link"]
        number, numbers[slot] = int(numbers[slot]), 0
        return self.graph.links.get(number)

    def leave_link(self, slot: int) -> None:
        pass

    def stroll(self, slot: int, around: Point, radius: float) -> Point:
        graph, random = self.graph, self._world.random
        graph.refresh()
        key = around, radius, int(graph.tables.tally.version)
        if key not in self._strolls:
            if len(self._strolls) >= _KEPT_STROLLS:
                self._strolls.clear()
            self._strolls[key] = strolls(graph, around, radius)
        stretches = self._strolls[key]
        if not len(stretches):
            return around
        ends = (stretches[:, 1] - stretches[:, 0]).cumsum()
        index = ends.searchsorted(along := random.uniform(0, ends[-1]))
        feet = stretches[index, 1] - (ends[index] - along), stretches[index, 2]
        x, y = graph.centres(np.array(feet)).tolist()
        return x, y

    def segments(self, slots: Slots, most: int) -> Floats:
        troop, graph = self._troop, self.graph
        troop.grow()
        runners = troop.side.runners
        if len(slots) == 1 and self._can_plan(slot := int(slots[0])):
            copy = runners["walker"][slots].view(np.recarray)[0]
            feet = trace_all(graph, copy, self._planner.way_for(slot))[:, :2]
            lines = np.stack((feet[:-1], feet[1:]), axis=1)
        else:
            lines, rows = np.empty((len(slots) * _DRAWN_POINTS, 2, 2)), np.empty((_DRAWN_POINTS, 6))
            lines = lines[
                : _lines_ahead(graph.tables, runners, slots, np.zeros(1, WALKER), rows, lines)
            ]
        return graph.centres(lines.reshape(-1, 2)).reshape(-1, 2, 2)

    def explain(self, member: Member) -> str:
        graph, walker = self.graph, self._troop.side.runners["walker"][member.slot]
        order = self._world.agents.rows["order"][member.slot]
        if walker["hold"] == NONE:
            if walker["to_y"] == math.inf:
                return "it has nothing to land on, and falls off the map"
            width, height = member.footprint.size
            return f"its body of {width:g} by {height:g} px can stand nowhere on the map"
        if not self._can_plan(member.slot):
            return "the map has just changed, and it has yet to plan again"
        if order["kind"] == KEEP_RANGE:
            return "it can get to no place that is in range and in sight of its target"
        if (
            self._world.agents.rows["route"]["ending"][member.slot] != SHORT
            and order["kind"] == CHASE
        ):
            return "its target is in the air, above the ground where it waits"
        return why_not(graph, int(walker["hold"]), walker["goal"])

    def snapshot(self) -> dict[str, Any]:
        self._troop.grow()
        runners = self._runners
        return {
            "runners": runners.rows[self.slots].tobytes(),
            "clock": (runners.update, runners.last_dt),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        runners = self._runners
        runners.rows = with_rows(runners.rows, len(self._world.agents.rows))
        runners.rows[self.slots] = np.frombuffer(snapshot["runners"], runners.rows.dtype)
        runners.update, runners.last_dt = snapshot["clock"]
        runners.uproot(self.slots)  # The footholds of a new graph have other numbers.

    def _arguments(self) -> tuple[Lattice, GraphTables, Tables, Side]:
        troop = self._troop
        return troop.scene.lattice, self.graph.tables, self._world.tables, troop.side

    def _can_plan(self, slot: int) -> bool:
        """Whether an agent has an order and a foothold, both as of the last update."""
        runner, order = self._troop.side.runners[slot], self._world.agents.rows["order"][slot]
        walker = runner["walker"]
        is_current = walker["version"] == self.graph.tables.tally.version
        has_order = order["kind"] != NO_ORDER and order["serial"] == runner["serial"]
        return bool(is_current and has_order and walker["hold"] != NONE)


@kernel
def _lines_ahead(
    graph: GraphTables, runners: Records, slots: Slots, copy: Records, rows: Array, lines: Array
) -> int:
    """Fill in the lines that some agents' feet are about to follow. Return how many."""
    count = 0
    for slot in slots:
        copy[0] = runners[slot].walker
        walker = copy[0]
        if walker.mode == LOOSE or walker.halted:
            continue
        x, y = walker.x, walker.y
        for index in range(trace(graph, walker, _DRAWN_INTERVAL, rows)):
            line = lines[count]
            line[0, 0], line[0, 1] = x, y
            line[1, 0], line[1, 1] = x, y = rows[index, 0], rows[index, 1]
            count += 1
    return count
