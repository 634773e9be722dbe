"""One flood from a party's targets, in place of a search for each member."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import kernel
from gamepath._compile.pinning import pinned
from gamepath.crowd.codes import LINK, NO_ROUTE
from gamepath.crowd.memory import prefetch_lines, upcoming
from gamepath.crowd.orders.goals import head_for
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.planning.audit import is_flood_spoilt
from gamepath.crowd.planning.own_paths import best_destinations
from gamepath.crowd.planning.requests import ask_for_plans
from gamepath.crowd.records import REVIEWING_LINES, Records, Scene, Slots, Tables, box_of
from gamepath.crowd.routes import approve, drop_route, take_field
from gamepath.crowd.states import ARRIVED, is_on_its_feet, wake
from gamepath.crowd.steering.aiming import NO_HEADINGS, Guide, trace
from gamepath.crowd.steering.reach import ending_at
from gamepath.crowd.world import World
from gamepath.grid import Flood, GridLink
from gamepath.level.layout import Floats
from gamepath.level.walking.lattice import Cells, Node, node_at
from gamepath.level.walking.surface import Surface

_FLOOD_SLICE = 6000  # Cells.
_LONGEST_SIGHT = 2048  # Nodes.
# Old headings cost a detour of at most twice the target's move: 8% at this many times that move.
_LEEWAY = 25
_MOST_LINKS_SHOWN = 64
_NO_SEEDS = np.empty((0, 4), np.int32)


class _Progress(NamedTuple):
    """How far the latest flood has got."""

    number: int
    settled: float  # Distances below this are final.
    extent: float  # It need go no further than this, for those that have old headings.
    is_rerouted: bool  # It leads somewhere else than the last one.


class FlowField:
    """Headings towards a party's targets, from as far out as its members are.

    A new flood overwrites the old from the target outwards. Old headings lead to where the target
    was, which the new flood has reached first, so nobody has to wait for it. Far out they are
    nearly as good as new ones, so most floods stop early.
    """

    def __init__(self, world: World, surface: Surface, party: Party, number: int) -> None:
        self.party, self._world, self._surface = party, world, surface
        traced = np.zeros((_LONGEST_SIGHT, 2), np.int32)
        self.guide = Guide(number, traced, NO_HEADINGS, _NO_SEEDS, _NO_SEEDS, -1)
        self._progress = _Progress(0, 0.0, math.inf, False)
        # The grid's versions when the flood began, and when it was last found to be still good.
        self._version = self._good_for = -1
        self._links: dict[Node, GridLink] | None = None
        self._seeding: Iterator[None] | None = None
        self._slices = 0  # To flood before it looks whether that is far enough.
        self._is_exhausted = self._is_handed_out = True
        # For each ring of older headings, inmost first: where it begins, and how far the target
        # has moved since.
        self._rings: list[tuple[float, float]] = []

    @cached_property
    def flood(self) -> Flood:
        """It is made by the first slice that needs it, and so within the budget."""
        return Flood(self._surface.grid)

    def hand_over(self, party: Party) -> None:
        """Serve another party. Those sent on together so keep walking until it is flooded anew."""
        self.party, self.guide = party, self.guide._replace(epoch=-1)
        self._seeding, self._version, self._good_for = None, -1, -1

    def work(self, scene: Scene, slots: Slots) -> bool:
        """Do a slice of what there is to do. False if there was nothing."""
        epoch, has_waiting = self._world.parties.news_of(self.party)
        if self._seeding:
            if next(self._seeding, True):
                self._seeding = None
        elif self._slices:
            self._is_exhausted, self._links = self.flood.advance(_FLOOD_SLICE), None
            is_far_enough = self._is_exhausted or self.flood.settled > self._progress.extent
            # The first slices only clear memory.
            self._slices = 0 if is_far_enough else self._slices - (self.flood.settled > 0)
            if self._is_exhausted and self.guide.epoch >= 0:
                self._hand_out(scene, slots)
        elif self.guide.epoch >= 0 and (has_waiting or not self._is_handed_out):
            self._hand_out(scene, slots)
            if not (self._is_handed_out or self._is_exhausted):
                self._flood_further()
        elif self.guide.epoch == epoch and self._outlasts_edits(slots):
            return False
        else:
            self._seeding = self._seed(self._starts(slots), epoch)
        return True

    def link_at(self, node: Node) -> GridLink | None:
        """The link that the field takes from a node."""
        if self._links is None:
            self._links = self.flood.links_taken
        return self._links.get(node)

    def walks_beyond_link(self, node: Node, most: int) -> list[Cells]:
        """As `OwnPaths.walks`, for those that the field leads into a link at this node."""
        guide, walks = self.guide._replace(nodes=np.empty((most, 2), np.int32)), list[Cells]()
        while len(walks) < _MOST_LINKS_SHOWN:
            count, last = trace(guide, node, 0, most)
            walks.append(guide.nodes[:count].copy())
            node = tuple(walks[-1][-1].tolist()) if count else node
            if last != LINK or not (link := self.link_at(node)):
                break
            node = link.b if node == link.a else link.a
        return walks if len(walks) > 1 else []

    def snapshot(self) -> dict[str, Any]:
        names = "_slices", "_is_exhausted", "_is_handed_out", "_rings"
        return {
            "plain": {name: getattr(self, name) for name in names},
            "progress": tuple(self._progress),
            "seeds": (self.guide.seeds, self.guide.epoch),
            "is_current": self._version == self._surface.grid.version,
            "is_good": self._good_for == self._surface.grid.version,
            "flood": self.flood.snapshot(),
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        vars(self).update(snapshot["plain"])
        self._progress, (seeds, epoch) = _Progress(*snapshot["progress"]), snapshot["seeds"]
        self.guide = self.guide._replace(seeds=seeds.copy(), epoch=epoch)
        self._version = self._surface.grid.version if snapshot["is_current"] else -1
        self._good_for = self._surface.grid.version if snapshot["is_good"] else -1
        self.flood.restore(snapshot["flood"])
        self._show_headings()

    def _show_headings(self) -> None:
        steps = np.array(self.flood.steps, np.int32)
        self.guide = self.guide._replace(heading=self.flood.heading, steps=steps)

    def _outlasts_edits(self, slots: Slots) -> bool:
        """Whether the flood still gives every member its best way."""
        grid = self._surface.grid
        if grid.version not in (self._version, self._good_for):
            # While some member cannot reach a target, an edit anywhere may open the way.
            covers, targets = self.guide.seeds[:, 2:].T.tolist()
            is_shut_out = not all(covers) or set(targets) != self.party.targets.keys()
            if is_shut_out or is_flood_spoilt(
                self._world, grid, self.flood, self._version, slots, self.party.row
            ):
                return False
            self._good_for = grid.version
        return True

    def _flood_further(self) -> None:
        self._slices = 2 + len(self.party.members) // 400
        if self.flood.settled > self._progress.extent:  # Someone further out has no way yet.
            self._progress = self._progress._replace(extent=2 * self.flood.settled)
        elif self._progress.extent < math.inf:  # Members have old headings, so are in no hurry.
            self._slices *= 4

    def _starts(self, slots: Slots) -> list[Node]:
        """A node in each region that has members."""
        regions, found = self._surface.grid.regions, np.empty((len(slots), 3), np.int32)
        count = _member_nodes(self._world.agents.rows, slots, self.party.row, regions, found)
        starts = {region: (x, y) for x, y, region in found[:count].tolist()}
        # Of places that are equally near the target, the one that it already leads to wins.
        for x, y, _, _ in self.guide.seeds.tolist():
            if regions[y, x] in starts:
                starts[regions[y, x]] = x, y
        return list(starts.values())

    def _seed(self, starts: list[Node], epoch: int) -> Iterator[None]:
        """Restart the flood, from the best places that each start can get to."""
        grid, places = self._surface.grid, self._world.parties.places_of(self.party)
        version, found, served = grid.version, dict[Node, tuple[bool, int]](), set[int]()
        for start in starts:
            best = best_destinations(self._surface, start, places)
            found |= best
            if grid.is_directed and any(covers for covers, _ in best.values()):
                served.update(grid.regions_reached(start).tolist())
            yield
        # A second best, below a ledge, must not draw those that can do better from above it.
        rows = [(*node, *why) for node, why in found.items()]
        rows = [row for row in rows if row[2] or grid.regions[row[1], row[0]] not in served]
        seeds, old_seeds = np.array(rows, np.int32).reshape(-1, 4), self.guide.seeds
        extent = math.inf
        if version == self._version and self._have_only_stepped(old_seeds, seeds):
            extent = self._age_rings(seeds)
        else:
            self._rings = [(0.0, 0.0)]
        is_rerouted = not np.array_equal(seeds, old_seeds)
        self._progress = _Progress(self._progress.number + 1, 0.0, extent, is_rerouted)
        self.guide, self._version = self.guide._replace(seeds=seeds, epoch=epoch), version
        self.flood.restart(seeds[:, :2])
        self._is_exhausted, self._is_handed_out, self._slices = False, False, 1
        self._world.stats.searches += 1

    def _have_only_stepped(self, old: Cells, new: Cells) -> bool:
        """Old headings will do only if the same targets have moved, by ways that lead back."""
        if not len(new) or not np.array_equal(old[:, 2:], new[:, 2:]):
            return False
        grid = self._surface.grid
        if len(new) > 1 or grid.is_directed:
            labels = [grid.regions[seeds[:, 1], seeds[:, 0]] for seeds in (old, new)]
            return bool(abs(old - new).max() <= 2) and np.array_equal(labels[0], labels[1])
        return True

    def _age_rings(self, seeds: Cells) -> float:
        """Note the targets' move. Returns how far the next flood must go to bound detours."""
        flood = self.flood
        moved = max(float(flood.distance[y, x]) for x, y, _, _ in seeds)
        # The last flood is now the inmost ring, and has replaced what it went over.
        rings = [(0.0, moved)]
        if flood.settled > self._progress.extent:
            ends = [*(begins for begins, _ in self._rings[1:]), math.inf]
            for (begins, drift), end in zip(self._rings, ends, strict=True):
                if flood.settled < end:
                    rings.append((max(begins, flood.settled), drift + moved))
        self._rings = rings
        # Going twice as far as it must spares the next few floods from going as far.
        overdue = [drift for begins, drift in rings if begins <= drift * _LEEWAY]
        return 2 * _LEEWAY * max(overdue)

    def _hand_out(self, scene: Scene, slots: Slots) -> None:
        """Put the members that the flood has reached on it."""
        world, grid = self._world, self._surface.grid
        self._show_headings()
        self._good_for = -1  # An edit that mattered to no one may matter to a newcomer.
        progress = self._progress._replace(settled=self.flood.settled)
        cells = self.flood.distance, grid.regions
        unreached = _hand_out(
            scene,
            world.tables,
            slots,
            self.party.row,
            self.guide,
            progress,
            cells,
            grid.is_directed,
        )
        self._is_handed_out = self._is_exhausted or not unreached
        if unreached and self._is_exhausted:
            if grid.is_directed:
                ask_for_plans(world.tables, slots, world.events)
            else:
                self._version = -1  # They are in a region that has no seed.


@kernel
def _member_nodes(
    agents: Records, slots: Slots, party: int, regions: NDArray[np.int32], nodes: Cells
) -> int:
    """Write the node and region of members, with few repeats of a region; return how many."""
    count = 0
    for index, slot in enumerate(slots):
        prefetch_lines(agents, upcoming(slots, index), REVIEWING_LINES)
        agent = agents[slot]
        if agent.order.party == party and is_on_its_feet(agent):
            x, y = node_at(box_of(agent), agent.body.x, agent.body.y)
            if regions[y, x] and (count == 0 or regions[y, x] != nodes[count - 1, 2]):
                nodes[count, 0], nodes[count, 1], nodes[count, 2] = x, y, regions[y, x]
                count += 1
    return count


@pinned
@kernel
def _hand_out(
    scene: Scene,
    tables: Tables,
    slots: Slots,
    party: int,
    guide: Guide,
    flood: _Progress,
    cells: tuple[Floats, NDArray[np.int32]],
    is_directed: bool,
) -> int:
    """Return how many members the flood has yet to reach."""
    (distance, regions), unreached = cells, 0
    tables.parties[party].has_waiting = False
    for index, slot in enumerate(slots):
        prefetch_lines(tables.agents, upcoming(slots, index), REVIEWING_LINES)
        agent = tables.agents[slot]
        route = agent.route
        if agent.order.party != party or agent.order.has_own_goal or not is_on_its_feet(agent):
            continue
        has_way = route.field == guide.field and route.status != NO_ROUTE and not route.is_first
        if has_way and (flood.settled > flood.extent or route.flood == flood.number):
            continue
        x, y = node_at(box_of(agent), agent.body.x, agent.body.y)
        if not distance[y, x] < flood.settled:
            unreached += regions[y, x] != 0
            if flood.settled == math.inf and is_directed:
                if route.field == guide.field:
                    drop_route(agent)
                route.unshared = True
            continue
        was_elsewhere = route.field != guide.field or route.status == NO_ROUTE
        take_field(agent, guide.field, flood.number)
        route.unshared = False
        seed = guide.seeds[0]
        for other in guide.seeds:
            is_here = regions[other[1], other[0]] == regions[y, x]
            if is_here or (other[2] > seed[2] and regions[seed[1], seed[0]] != regions[y, x]):
                seed = other
        if not seed[2] and tables.targets[seed[3]].party == party:
            head_for(agent, tables.targets, seed[3])
        target = tables.targets[agent.order.target]
        approve(agent, guide.epoch, ending_at(scene, agent, target, seed[0], seed[1], seed[2] == 1))
        is_misplaced = flood.is_rerouted and agent.status.depth == 1
        if was_elsewhere or (is_misplaced and agent.status.state != ARRIVED):
            agent.steering.look_in = 0
            wake(agent)
        elif flood.extent == math.inf:
            # Not all in one frame.
            agent.steering.look_in = min(agent.steering.look_in, slot % 16 / 16)
    return unreached
