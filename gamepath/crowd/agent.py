"""One member of a crowd, and the orders that it takes."""

import math
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from gamepath.crowd.bodies.adapter import mortal, positioned
from gamepath.crowd.bodies.footprint import Footprint
from gamepath.crowd.checks import as_amount, as_callback, as_flag, as_points, as_position, as_rate
from gamepath.crowd.codes import CHASE, FLEE, GO_TO, KEEP_RANGE, ORDER_NAMES
from gamepath.crowd.explanations import explain
from gamepath.crowd.member import Member
from gamepath.crowd.orders.goals import change_distances
from gamepath.crowd.orders.itineraries import Follow, Patrol, Wander
from gamepath.crowd.orders.order import Order
from gamepath.crowd.orders.seeking import Seeking, as_target, identities, is_several
from gamepath.crowd.records import Record
from gamepath.crowd.senses import EVERYWHERE, as_cone, is_in_cone, seen_part
from gamepath.crowd.side_view.view import check_side_view
from gamepath.crowd.simulation import Simulation
from gamepath.crowd.states import CROSSING, State
from gamepath.errors import InvalidValueError
from gamepath.level.bodies import Point
from gamepath.level.links import Link
from gamepath.level.selectors import Selector, Selectors
from gamepath.level.side_view.physique import as_speed
from gamepath.level.walking.sight import NOWHERE

type Callback = Callable[[Agent], object]

_STATES = tuple(State)
_MOST_PATH_NODES = 2**18


class Agent:
    """A body that a `Crowd` moves. `Crowd.add` makes one.

    Each order replaces the last and returns the agent. Giving the same order again keeps its
    progress, so orders may be given on every frame.

    Attributes:
        body: What was added, or None if that was a bare point.
    """

    def __init__(self, simulation: Simulation, member: Member) -> None:
        self.body = member.body
        self._simulation, self._member = simulation, member

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Agent at ({x:g}, {y:g}), {self.state if self.alive else 'removed'}>"

    def chase(self, target: Any, stop_at: float = 0, on_reach: Callback | None = None) -> Agent:
        """Follow a target wherever it goes, until it is killed.

        Args:
            target: A sprite or anything else with a `.position` or a `.rect`. Of a list of them,
                or a sprite list, it chases the nearest by path, as they move, come and go.
            stop_at: The target is reached when the gap between its hit box (or else its point)
                and the agent's box is at most this many pixels, with no wall between.
            on_reach: Called with the agent once for each approach, after all agents have moved.
        """
        return self._seek(CHASE, target, as_amount(stop_at, "stop_at"), 0.0, on_reach)

    def go_to(self, point: Any, stop_at: float = 0, on_reach: Callback | None = None) -> Agent:
        """Walk to a point, or as near to it as the body, walls and other agents allow.

        Args:
            point: Where to go. Of a list of points or things, it takes the nearest by path.
            stop_at: It stops this many pixels from the point, once it can see it.
            on_reach: Called with the agent when it arrives, after all agents have moved.
        """
        point = point if is_several(point) else as_position(point, "point")
        return self._seek(GO_TO, point, as_amount(stop_at, "stop_at"), 0.0, on_reach)

    def flee(self, target: Any) -> Agent:
        """Keep away from a target, making for open ground that it can get to first."""
        return self._seek(FLEE, target, 0.0, 0.0, None)

    def keep_range(self, target: Any, near: float, far: float) -> Agent:
        """Stay from `near` to `far` pixels from a target, centre to centre, and in sight of it."""
        near, far = as_amount(near, "near"), as_amount(far, "far")
        if near > far or far == 0:
            raise InvalidValueError(
                f"far must be above 0 and at least near ({near:g}), not {far:g}"
            )
        return self._seek(KEEP_RANGE, target, far, near, None)

    def patrol(self, points: Iterable[Any], wait: float = 0) -> Agent:
        """Walk to each point in turn, in a loop, and stay at each for `wait` seconds.

        After other orders it resumes where it left off. It goes as near as it can to a point that
        it cannot reach, then on to the next.
        """
        member, stops, wait = self._member, as_points(points, "a patrol"), as_amount(wait, "wait")
        if self._takes_orders():
            if member.patrol is None or member.patrol.points != stops:
                member.patrol = Patrol(stops, wait)
            member.patrol.wait, member.on_reach = wait, None
            if member.order is not member.patrol:
                self._simulation.dispatcher.command(member, member.patrol)
        return self

    def follow(self, points: Iterable[Any], on_reach: Callback | None = None) -> Agent:
        """Pass near each point once, end on the last, and then call `on_reach` with the agent."""
        member, stops = self._member, as_points(points, "a route to follow")
        on_reach = as_callback(on_reach, "on_reach")
        if self._takes_orders():
            member.on_reach = on_reach
            if not (isinstance(member.order, Follow) and member.order.points == stops):
                near = max(*self.size, min(self._simulation.world.level.layout.tile_size) / 2)
                self._simulation.dispatcher.command(member, Follow(stops, near))
        return self

    def wander(self, around: Any = None, radius: float = 200, wait: float = 1) -> Agent:
        """Stroll to random places that it can reach, and stay at each for `wait` seconds.

        Args:
            around: A point or a thing to stay near. By default, where the agent is now.
            radius: How many pixels from there it may go.
            wait: Seconds.
        """
        member, radius, wait = self._member, as_amount(radius, "radius"), as_amount(wait, "wait")
        around = None if around is None else as_target(around, "around")
        if self._takes_orders():
            member.on_reach, order = None, member.order
            if isinstance(order, Wander) and identities([order.given]) == identities([around]):
                order.radius, order.wait = radius, wait
            else:
                order = Wander(around, self.position if around is None else around, radius, wait)
                self._simulation.dispatcher.command(member, order)
        return self

    def stop(self) -> Agent:
        """Stand idle. It still makes way for others, unless it is solid."""
        if self.alive and self._member.order is not None:
            self._simulation.dispatcher.command(self._member, None)
        return self

    def remove(self) -> None:
        """Leave the crowd. The body stays where it is. Doing so twice is harmless."""
        if self.alive:
            self._simulation.remove(self._member)

    def can_see(self, target: Any, max_distance: float | None = None, fov: float = 360) -> bool:
        """Whether a target or point is near enough, and nothing that stops sight lies between.

        `fov` is the whole angle of its cone of sight in degrees, round its `facing`.
        """
        (x, y), there = self.position, as_position(target, "target")
        cone, level = as_cone(max_distance, fov), self._simulation.world.level
        if cone != EVERYWHERE:
            facing = self.facing if cone[1] > -1 else (0.0, 0.0)
            if not is_in_cone(there[0] - x, there[1] - y, facing, cone):
                return False
        (dx, dy), ground = self._member.footprint.offset, level.ground
        part = seen_part(level, target, there)
        if part is not target or ground.own_squares(target) is not NOWHERE:
            return level.can_see((x + dx, y + dy), part)
        # Both points are checked, and the target blocks nothing, so the level has no more to do.
        ground.viewer.refresh()
        sees: bool = ground.viewer.queries.sees(x + dx, y + dy, *there)
        return sees

    def why(self) -> str:
        """The cause of its state in a sentence, above all of "no_path". For people, and slow."""
        if not self.alive:
            return "it has left the crowd"
        navigator = self._simulation.navigators[self._member.navigator]
        record = self._simulation.world.agents.rows.view(np.recarray)[self._member.slot]
        return explain(self._member, record, navigator.explain)

    @property
    def alive(self) -> bool:
        """False once it has left the crowd."""
        return self._member.last_record is None

    @property
    def state(self) -> State:
        """Equals "idle", "planning", "moving", "arrived" or "no_path"."""
        state: State = _STATES[self._record["status"]["state"]]
        return state

    @property
    def order(self) -> Order:
        """What it has been told to do."""
        order, party = self._member.order, self._member.party
        if order is None:
            return Order("idle")
        if not isinstance(order, Seeking):
            return Order(ORDER_NAMES[order.kind], None, tuple(order.ahead()))
        assert party
        targets = list(party.targets.values())
        current = party.targets.get(int(self._record["order"]["target"]), targets[0])
        if order.kind != GO_TO:
            return Order(ORDER_NAMES[order.kind], current)
        targets.sort(key=lambda target: target is not current)
        return Order("go_to", None, tuple(as_position(target, "a goal") for target in targets))

    @property
    def position(self) -> Point:
        """The position of its body. Assigning to it moves the body there at once."""
        if self.body is not None:
            return as_position(positioned(self.body), "a body's position")
        return self._pair("world_x", "world_y")

    @position.setter
    def position(self, point: Any) -> None:
        point = as_position(point, "position")
        if self._takes_orders():
            self._simulation.roster.place(self._member, point)

    @property
    def velocity(self) -> Point:
        """Pixels a second during the last update, for animation or a game's physics."""
        return self._pair("velocity_x", "velocity_y")

    @property
    def facing(self) -> Point:
        """A unit vector along its way, or at its target, that jostling does not shake.

        It may be assigned any vector, and keeps that until it walks.
        """
        x, y = self._pair("facing_x", "facing_y")
        return x / math.hypot(x, y), y / math.hypot(x, y)

    @facing.setter
    def facing(self, direction: Any) -> None:
        x, y = as_position(direction, "facing")
        if not (size := math.hypot(x, y)):
            raise InvalidValueError("facing must be a direction, such as (1, 0), not (0, 0)")
        body = self._record["body"]
        body["facing_x"], body["facing_y"] = x / size, y / size

    @property
    def speed(self) -> float:
        """Pixels a second on ground of cost 1. May be assigned."""
        return float(self._record["body"]["speed"])

    @speed.setter
    def speed(self, speed: float) -> None:
        member = self._member
        self._record["body"]["speed"] = (as_speed if member.physique else as_amount)(speed, "speed")
        if member.physique and self.alive:
            self._simulation.refit_speed(member)

    @property
    def motion(self) -> str:
        """For animation: "stand", "walk", "jump", "fall" or "climb".

        A jump turns into a fall at its top. With no gravity it only stands or walks.
        """
        if self._member.physique and self.alive:
            return self._simulation.navigators.side_view.motion_of(self._member.slot)
        return "walk" if self.alive and any(self.velocity) else "stand"

    @property
    def acceleration(self) -> float:
        """The most by which its velocity changes in a second. May be assigned."""
        return float(self._record["body"]["acceleration"])

    @acceleration.setter
    def acceleration(self, rate: float) -> None:
        rate = as_rate(rate, "acceleration")
        if self._member.physique:
            check_side_view(rate, False)
        self._record["body"]["acceleration"] = rate

    @property
    def turn_rate(self) -> float:
        """The most degrees by which its facing turns in a second. May be assigned."""
        return float(self._record["body"]["turn_rate"])

    @turn_rate.setter
    def turn_rate(self, rate: float) -> None:
        self._record["body"]["turn_rate"] = as_rate(rate, "turn_rate")

    @property
    def solid(self) -> bool:
        """Whether others can neither push it nor squeeze through it. May be assigned."""
        return bool(self._record["body"]["solid"])

    @solid.setter
    def solid(self, solid: bool) -> None:
        solid = as_flag(solid, "solid")
        if self._member.physique:
            check_side_view(math.inf, solid)
        self._record["body"]["solid"] = solid
        if solid and self.alive:
            self._simulation.expect_solids()

    @property
    def size(self) -> Point:
        """The width and height of its box. Assign a pair or one number; the centre stays."""
        return self._member.footprint.size

    @size.setter
    def size(self, size: Any) -> None:
        footprint = self._member.footprint._replace(size=Footprint.of_size(size).size)
        if self._takes_orders() and footprint != self._member.footprint:
            self._member.footprint = footprint
            self._simulation.refit(self._member)

    @property
    def crosses(self) -> tuple[Selector, ...]:
        """The areas that do not block it. This and the next three may be assigned."""
        return self._member.mover.crosses

    @crosses.setter
    def crosses(self, areas: Selectors) -> None:
        self._change_kind(crosses=areas)

    @property
    def floor(self) -> tuple[Selector, ...] | None:
        """The areas outside which it cannot go, or None."""
        return self._member.mover.floor

    @floor.setter
    def floor(self, areas: Selectors | None) -> None:
        self._change_kind(floor=areas)

    @property
    def costs(self) -> Mapping[Any, float]:
        """What areas cost it, in speed and in planning."""
        return MappingProxyType(dict(self._member.mover.costs))

    @costs.setter
    def costs(self, costs: Mapping[Any, float] | None) -> None:
        self._change_kind(costs=costs)

    @property
    def avoid(self) -> Mapping[Any, float]:
        """How many times as dear areas are in its plans."""
        return MappingProxyType(dict(self._member.mover.avoid))

    @avoid.setter
    def avoid(self, factors: Mapping[Any, float] | None) -> None:
        self._change_kind(avoid=factors)

    @property
    def link(self) -> Link | None:
        """The link that it is crossing, or None."""
        return self._member.link if self._record["status"]["phase"] == CROSSING else None

    @property
    def path(self) -> list[Point]:
        """The points that its position is still to pass through."""
        if not self.alive:
            return []
        simulation, member = self._simulation, self._member
        most = min(simulation.world.level.ground.lattice.walkable.size, _MOST_PATH_NODES)
        lines = simulation.navigators[member.navigator].segments(np.array([member.slot]), most)
        return [(x, y) for x, y in (lines[:, 1] - member.footprint.offset).tolist()]

    @property
    def member(self) -> Member:
        """Internal: what its crowd keeps of it."""
        return self._member

    @property
    def footprint(self) -> Footprint:
        """Internal: its box, for those whose target it is."""
        return self._member.footprint

    @property
    def _record(self) -> Record:
        member = self._member
        if member.last_record is None:
            return self._simulation.world.agents.rows[member.slot]
        return member.last_record

    def _pair(self, x: str, y: str) -> Point:
        body = self._record["body"]
        return float(body[x]), float(body[y])

    def _takes_orders(self) -> bool:
        # A game cannot tell on which frame the crowd notices a kill, so that is no error.
        if self.alive or (self._member.was_killed and not mortal(self.body).sprite_lists):
            return self.alive
        raise InvalidValueError("this agent has left its crowd; add its body again for a new one")

    def _change_kind(self, **change: Any) -> None:
        old = self._member.mover
        kind = {"crosses": old.crosses, "floor": old.floor, "costs": old.costs, "avoid": old.avoid}
        mover = self._simulation.world.level.mover(**kind | change)
        self._simulation.navigators.check_room_for(mover)
        if self._takes_orders() and mover != old:
            self._member.mover = mover
            self._simulation.refit(self._member)

    def _seek(
        self, kind: int, given: Any, stop_at: float, keep_off: float, on_reach: Callback | None
    ) -> Agent:
        member, dispatcher = self._member, self._simulation.dispatcher
        on_reach, old = as_callback(on_reach, "on_reach"), member.order
        old = old if isinstance(old, Seeking) and old.kind == kind else None
        is_same = old is not None and (
            (old.given is given and dispatcher.is_watching(given))
            or (old.given is None and old.targets[0] is given)
        )
        if not is_same:
            if given is member.emptied is not None and not len(given):
                return self.stop()
            new = Seeking.of(kind, given, stop_at, keep_off)
            if any(target is self or target is self.body for target in new.targets):
                raise InvalidValueError("an agent cannot be its own target")
            if old and member.party:
                sought = member.party.targets.values()
                is_same = identities(sought) == identities(dispatcher.living(new.targets))
        if self._takes_orders():
            member.on_reach = on_reach
            if not (is_same and old):
                dispatcher.command(member, new)
            elif (old.stop_at, old.keep_off) != (stop_at, keep_off):
                old.stop_at, old.keep_off = stop_at, keep_off
                change_distances(self._simulation.world.agents.rows, member.slot, stop_at, keep_off)
        return self
