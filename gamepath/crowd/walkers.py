"""The navigator for a top-down map."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from gamepath._compile.pinning import pinned
from gamepath.crowd.avoidance.crowding import Crowding
from gamepath.crowd.codes import OWN_PATH
from gamepath.crowd.explanations import why_no_path
from gamepath.crowd.member import Member
from gamepath.crowd.navigator import Job
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.orders.picking import GoalPicker
from gamepath.crowd.orders.wandering import DRAWS, pick_stroll
from gamepath.crowd.planning.audit import audit_paths
from gamepath.crowd.planning.flow_field import FlowField
from gamepath.crowd.planning.own_paths import OwnPaths
from gamepath.crowd.planning.sharing import FlowFields
from gamepath.crowd.planning.way_out import find_way_out
from gamepath.crowd.records import Scene, Slots
from gamepath.crowd.steering.aiming import NO_HEADINGS, Guide
from gamepath.crowd.steering.arrival import conclude
from gamepath.crowd.steering.cruising import cruise
from gamepath.crowd.steering.following import follow_routes
from gamepath.crowd.steering.links import approach_to_link, set_out, turn_back
from gamepath.crowd.steering.movement import take_steps
from gamepath.crowd.steering.outlook import lines_ahead, lines_beyond_links, links_ahead
from gamepath.crowd.steering.review import review
from gamepath.crowd.world import World
from gamepath.level.bodies import Point
from gamepath.level.layout import Floats
from gamepath.level.links import Link
from gamepath.level.walking.lattice import Cells
from gamepath.level.walking.surface import Surface

_review, _cruise, _follow_routes = pinned(review), pinned(cruise), pinned(follow_routes)
_take_steps, _conclude = pinned(take_steps), pinned(conclude)
_MOST_NODES_PREPARED_IN_A_FRAME = 1 << 12


class Walkers:
    """The agents on one surface: those of one kind, whose bodies need as many cells.

    Its methods are those of `Navigator`.
    """

    def __init__(self, world: World, surface: Surface) -> None:
        self._world, self._surface = world, surface
        self.slots: Slots = np.empty(0, np.int64)
        self._steering = self.slots  # Those that do more than cruise in this step.
        self.node_size = surface.wide, surface.high
        self._own_paths, self._picker = OwnPaths(world, surface), GoalPicker(world, surface)
        self._fields = FlowFields(world, surface)
        self._regrouped: list[Party] = []
        self._scene = Scene(surface.lattice, world.level.ground.sight)
        self._version = world.level.ground.version
        # The versions of the level's grid at the last two reviews.
        self._cell_versions = world.level.grid.version, world.level.grid.version
        self._audit: Iterator[None] | None = None
        self._audited: int | None = None  # The version of the surface's grid, once there is one.
        # Once the game is running, the tables of a large map are built on another thread.
        is_small = surface.lattice.walkable.size <= _MOST_NODES_PREPARED_IN_A_FRAME
        surface.prepare(wait=is_small or world.is_repeatable or not world.seconds)

    def forget(self, slot: int) -> None:
        self._own_paths.legs.pop(slot, None)

    def regroup(self, parties: list[Party]) -> None:
        self._regrouped += parties

    def review(self) -> None:
        world, surface, version = self._world, self._surface, self._world.level.ground.version
        self._cell_versions = self._cell_versions[1], world.level.grid.version
        edited, self._version = self._version != version, version
        if edited:
            surface.refresh()
            self._scene = Scene(surface.lattice, world.level.ground.sight)
        if self._audited is None and (surface.is_ready or world.is_repeatable):
            self._audited = surface.grid.version
        can_plan = self._audited is not None
        if self._regrouped and can_plan:
            self._fields.regroup(self._regrouped, self.slots)
            self._regrouped = []
        _review(self._scene, world.tables, self.slots, world.events, edited, can_plan)

    def find_way_out(self, slot: int) -> None:
        find_way_out(self._world, self._surface, slot, self._cell_versions[0])

    def jobs(self) -> list[Job]:
        fields = [partial(field.work, self._scene, self.slots) for field in self._fields.values()]
        return [self._check_edits, *fields] if self._has_edits_to_check else [*fields]

    def plan(self, slot: int, picks_goal: bool) -> Iterator[None]:
        if picks_goal:
            yield from self._picker.pick(slot, self._scene)
        yield from self._own_paths.plan(slot, self._scene)

    def propose(self, crowding: Crowding, dt: float, resumed: Slots | None = None) -> None:
        world, company, tables = self._world, crowding.company, self._world.tables
        if resumed is None:
            others, counts = np.empty_like(self.slots), company.neighbours.counts
            count = _cruise(self._scene.lattice, tables, self.slots, counts, dt, others)
            self._steering = others[:count]
        shared = company, world.events, dt, resumed is not None
        for guide, slots in self._by_guide(self._steering if resumed is None else resumed):
            _follow_routes(self._scene, tables, slots, guide, *shared)

    def move(self, crowding: Crowding, dt: float) -> None:
        if len(slots := self._steering):
            _take_steps(self._scene.lattice, self._world.tables, slots, crowding.company, dt)

    def conclude(self, dt: float, moved: Slots) -> tuple[int, int]:
        world = self._world
        return _conclude(self._scene, world.tables, self.slots, world.events, dt, moved)

    def enter_link(self, slot: int) -> Link | None:
        surface, agents = self._surface, self._world.agents.rows
        field, node, box = approach_to_link(agents, slot)
        if field == OWN_PATH:
            link = self._own_paths.link_ahead(slot)
        else:
            link = self._fields[field].link_at(node)
        if link is None or link not in surface.grid.engine.links:
            turn_back(agents, slot)
            return None
        taken = surface.link_of(link)
        set_out(surface.lattice, agents, slot, *surface.ends_of(link, node, box), taken.length)
        return taken

    def leave_link(self, slot: int) -> None:
        self._own_paths.take_next_leg(slot)

    def stroll(self, slot: int, around: Point, radius: float) -> Point:
        draws, agents = self._world.random.random(DRAWS), self._world.agents.rows
        return pick_stroll(self._surface.lattice, agents, slot, around, radius, draws)

    def segments(self, slots: Slots, most: int) -> Floats:
        lattice, agents = self._surface.lattice, self._world.agents.rows
        lines = [np.empty((0, 2, 2))]
        for guide, followers in self._by_guide(slots):
            lines.append(lines_ahead(lattice, agents, followers, guide, most))
            for slot, walks in self._walks_beyond_links(guide, followers, most).items():
                lines.append(lines_beyond_links(lattice, agents, slot, walks))
        ends = self._world.level.ground.points(np.concatenate(lines).reshape(-1, 2))
        return ends.reshape(-1, 2, 2)

    def explain(self, member: Member) -> str:
        return why_no_path(self._world.level, member, self._world.agents.rows[member.slot])

    def snapshot(self) -> dict[str, Any]:
        is_audited = not self._has_edits_to_check
        return {
            "legs": self._own_paths.snapshot(),
            "fields": {n: (field.party, field.snapshot()) for n, field in self._fields.items()},
            "regrouped": self._regrouped,
            "is_current": is_audited and self._version == self._world.level.ground.version,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        self._own_paths.restore(snapshot["legs"])
        for number, (party, saved) in snapshot["fields"].items():
            self._fields[number] = FlowField(self._world, self._surface, party, number)
            self._fields[number].restore(saved)
        self._regrouped = snapshot["regrouped"]
        if not snapshot["is_current"]:  # Which edits it had yet to take up is lost, so take all.
            self._version = self._audited = -1

    def _by_guide(self, slots: Slots) -> list[tuple[Guide, Slots]]:
        """Each guide that some of these agents follow, with their slots."""
        nodes = self._world.paths.nodes
        groups = [(Guide(OWN_PATH, nodes, NO_HEADINGS, nodes, nodes, 0), slots)]
        if self._fields:
            numbers = self._world.agents.rows["route"]["field"][slots]
            guides = [groups[0][0], *(field.guide for field in self._fields.values())]
            groups = [(guide, slots[numbers == guide.field]) for guide in guides]
        return [group for group in groups if len(group[1])]

    def _walks_beyond_links(self, guide: Guide, slots: Slots, most: int) -> dict[int, list[Cells]]:
        if guide.field == OWN_PATH:
            paths = self._own_paths
            return {slot: paths.walks(slot) for slot in slots.tolist() if slot in paths.legs}
        if not self._surface.grid.is_directed:
            return {}
        field = self._fields[guide.field]
        entries = links_ahead(self._world.agents.rows, slots, guide, most)
        return {slot: field.walks_beyond_link(node, most) for slot, node in entries.items()}

    @property
    def _has_edits_to_check(self) -> bool:
        is_behind = self._audited is not None and self._audited != self._surface.grid.version
        return is_behind or self._audit is not None

    def _check_edits(self) -> bool:
        if not self._has_edits_to_check:
            return False
        if self._audit is None:
            assert self._audited is not None
            self._audit = audit_paths(self._world, self._surface, self.slots, self._audited)
            self._audited = self._surface.grid.version
        if next(self._audit, True):
            self._audit = None
        return True
