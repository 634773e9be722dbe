"""The bodies of a crowd's agents, and every change to them that comes from outside."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from gamepath._compile import kernel
from gamepath._compile.pinning import pinned
from gamepath.crowd.bodies.adapter import check_not_simulated
from gamepath.crowd.bodies.body_watch import BodyWatch
from gamepath.crowd.bodies.footprint import Footprints, is_isometric
from gamepath.crowd.bodies.watch import MirrorWatch
from gamepath.crowd.codes import OWN_PATH
from gamepath.crowd.member import Member
from gamepath.crowd.records import NOBODY, Records, Slots
from gamepath.crowd.routes import drop_route
from gamepath.crowd.states import wake
from gamepath.crowd.world import World
from gamepath.level.bodies import Point
from gamepath.level.walking.lattice import Box, Pair


class Roster:
    """The members by slot, in the order added.

    Attributes:
        has_changed: Whether any has come or gone since this was last cleared.
        footprints: Measures bodies.
    """

    def __init__(self, world: World) -> None:
        self.members: dict[int, Member] = {}
        self.has_changed, self.footprints = False, Footprints(world.level)
        self._slots: Slots | None = None
        self._world, self._watch, self._lopsided = world, BodyWatch(), MirrorWatch()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_slot_by_body"}

    @property
    def slots(self) -> Slots:
        if self._slots is None:
            self._slots = np.fromiter(self.members, np.int64, len(self.members))
        return self._slots

    def slot_of(self, thing: Any) -> int:
        """The slot of an agent of this crowd, or of its body. Else NOBODY."""
        member = getattr(thing, "member", None)
        if type(member) is Member:
            return member.slot if self.members.get(member.slot) is member else NOBODY
        return self._slot_by_body.get(id(thing), NOBODY)

    def enlist(
        self, member: Member, position: Point, motion: Point, speed: float, solid: bool
    ) -> None:
        """`motion` is its acceleration and its turn rate."""
        member.slot = slot = self._world.take_slot()
        _enlist(self._world.agents.rows, slot, position, speed, motion, solid, member.is_driven)
        self.reshape(member)
        if member.body is not None:
            self._slot_by_body[id(member.body)] = slot
            self._watch.add(slot, member.body, position)
            if any(member.footprint.offset):
                self._lopsided.add(slot, member.body)
        self.members[slot], self.has_changed, self._slots = member, True, None

    def dismiss(self, member: Member) -> None:
        slot, agents = member.slot, self._world.agents
        member.last_record = agents.rows[slot : slot + 1].copy()[0]
        self._slot_by_body.pop(id(member.body), None)
        self._lopsided.discard(slot)
        self._watch.discard(slot)
        agents.give_back(slot)
        del self.members[slot]
        self.has_changed, self._slots = True, None

    def place(self, member: Member, position: Point) -> None:
        body = self._world.agents.rows[member.slot]["body"]
        (body["world_x"], body["world_y"]), body["displaced"] = position, True
        self.write(np.array([member.slot]))

    def reshape(self, member: Member) -> None:
        """Take up a member's footprint."""
        size, offset = member.footprint
        _reshape(self._world.agents.rows, member.slot, self.footprints.box_for(size), size, offset)

    def uproot(self, member: Member) -> None:
        """Drop the route of one that now gets about in another way."""
        _uproot(self._world.agents.rows, member.slot)

    def read(self) -> None:
        """Take up where the game has put the bodies."""
        if self._watch.things:
            for slot in self._watch.read(self._world.agents.rows):
                check_not_simulated(self.members[slot].body)
            for slot, across, down in self._lopsided.flips():
                self._mirror(self.members[slot], across, down)

    def write(self, slots: Slots) -> None:
        self._watch.write(self._world.agents.rows, slots)

    def killed(self) -> list[Member]:
        return [self.members[slot] for slot in self._watch.killed()]

    def _mirror(self, member: Member, across: bool, down: bool) -> None:
        level, (size, (dx, dy)) = self._world.level, member.footprint
        dx, dy = -dx if across else dx, -dy if down and not is_isometric(level.layout) else dy
        member.footprint = member.footprint._replace(offset=(dx, dy))
        self.reshape(member)
        # Turning round beside a wall must not put it in that wall.
        body, mover = self._world.agents.rows[member.slot]["body"], member.mover
        centre = float(body["world_x"]) + dx, float(body["world_y"]) + dy
        fit = level.nearest_fit(centre, size, crosses=mover.crosses, floor=mover.floor)
        if member.is_driven and fit and 0 < math.dist(fit, centre) <= 2 * math.hypot(dx, dy) + 1e-6:
            self.place(member, (fit[0] - dx, fit[1] - dy))

    @cached_property
    def _slot_by_body(self) -> dict[int, int]:
        return {id(body): slot for slot, body in self._watch.things.items()}


@pinned
@kernel
def _enlist(
    agents: Records,
    slot: int,
    position: Pair,
    speed: float,
    motion: Pair,
    solid: bool,
    driven: bool,
) -> None:
    body = agents[slot].body
    body.world_x, body.world_y = position
    body.acceleration, body.turn_rate = motion
    body.speed, body.solid, body.driven, body.facing_x = speed, solid, driven, 1
    body.x = body.y = agents[slot].steering.next_x = agents[slot].steering.next_y = -1e9


@pinned
@kernel
def _reshape(agents: Records, slot: int, box: Box, size: Pair, offset: Pair) -> None:
    body = agents[slot].body
    body.half_x, body.half_y = box
    body.offset_x, body.offset_y = offset
    body.half_width, body.half_height = size[0] / 2, size[1] / 2
    body.radius, body.displaced = max(size[0], size[1]) / 2, True


@kernel
def _uproot(agents: Records, slot: int) -> None:
    agent = agents[slot]
    drop_route(agent)
    agent.route.field, agent.route.queued, agent.body.displaced = OWN_PATH, False, True
    wake(agent)
