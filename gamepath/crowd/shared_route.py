"""One flood from a target, in place of a search for each of the many that are after it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gamepath._jit import kernel
from gamepath.crowd.following import SHARED_SIGHT, Guide, scatter
from gamepath.crowd.parties import Party
from gamepath.crowd.records import ARRIVED, Records, box_of
from gamepath.crowd.review import same_spot, take_up_way, wake
from gamepath.crowd.roster import Roster
from gamepath.crowd.stats import Stats
from gamepath.grid import Flood
from gamepath.level.layout import Floats
from gamepath.level.walking.clearance import Node
from gamepath.level.walking.lattice import Box, Cells, Lattice, Pair, node_at

_FLOOD_SLICE = 6000  # Cells.
# Old headings cost a detour of at most twice the target's move: 8% at this many times that move.
_LEEWAY = 25


class Progress(NamedTuple):
    """How far a route's latest flood has got."""

    edition: int
    goal: Pair
    settled: float
    radius: float
    rerouted: bool  # It leads somewhere else than the last one.


class SharedRoute:
    """Headings towards a party's target, from as far out as its members are.

    A new flood overwrites the old from the target outwards. Old headings lead to where the target
    was, which the new flood has reached first, so nobody has to wait for it. Far out they are
    nearly as good as new ones, so most floods stop early.
    """

    def __init__(self, roster: Roster, party: Party, number: int, stats: Stats) -> None:
        self.party, self._roster, self._stats = party, roster, stats
        self._flood = flood = Flood(party.clearance.grid)
        traced = np.zeros((SHARED_SIGHT, 2), np.int32)
        self.guide = Guide(number, traced, flood.heading, np.array(flood.steps, np.int32))
        self._goal: Pair = (math.nan, math.nan)
        self._version = -1
        self._restart: Iterator[None] | None = None
        self._seeds: Cells = np.empty((0, 3), np.int32)  # A node, and 1 if it covers the target.
        self._rerouted = False
        self._slices = 0  # To flood before looking whether that is far enough.
        self._exhausted = True
        self._edition = 0
        self._radius = math.inf  # Beyond this, the current flood may leave the old headings.
        # For each ring of older headings, inmost first: where it begins, and how far the target
        # has moved since.
        self._rings: list[tuple[float, float]] = []

    def work(self) -> bool:
        """Do a slice of what there is to do. False if there was nothing."""
        if self._restart:
            if next(self._restart, True):
                self._restart = None
        elif self._slices:
            self._exhausted = self._flood.advance(_FLOOD_SLICE)
            enough = self._exhausted or self._flood.settled > self._radius
            self._slices = 0 if enough else self._slices - 1
            if self._exhausted:
                self._hand_out()
        elif (served := self._hand_out()) and self._is_current():
            return False
        elif served or self._exhausted:
            return self._begin()
        else:
            self._slices = 2 + len(self._roster.table.rows) // 400
            if self._flood.settled > self._radius:
                self._radius = 2 * self._flood.settled  # Someone further out has no way yet.
        return True

    def _target(self) -> Pair:
        record = self._roster.parties.table.rows[self.party.slot]
        return float(record["x"]), float(record["y"])

    def _is_current(self) -> bool:
        clearance = self.party.clearance
        block = Box(clearance.wide / 2, clearance.high / 2)
        return self._version == clearance.grid.version and same_spot(
            block, self._goal, self._target()
        )

    def _begin(self) -> bool:
        grid = self.party.clearance.grid
        starts = np.empty((len(self.party.members), 3), np.int32)
        count = _member_nodes(self._roster.table.rows, self.party.slot, grid.regions, starts)
        if count:
            firsts = np.unique(starts[:count, 2], return_index=True)[1]
            self._restart = self._seed([(x, y) for x, y, _ in starts[firsts].tolist()])
        return bool(count)

    def _seed(self, starts: list[Node]) -> Iterator[None]:
        """Restart the flood, from the nearest place to the target in the region of each start."""
        clearance, goal, found = self.party.clearance, self._target(), []
        version, regions = clearance.grid.version, clearance.grid.regions
        # Of places equally near the target, the one that it already leads to wins.
        old_seed_in = {regions[y, x]: (x, y) for x, y, _ in self._seeds.tolist()}
        for x, y in starts:
            node, covers = clearance.destination(old_seed_in.get(regions[y, x], (x, y)), goal)
            found.append((*node, covers))
            yield
        seeds, old_seeds = np.array(found, np.int32), self._seeds
        # Old headings will only do if nothing has changed but the target's place.
        upset = version != self._version or not np.array_equal(seeds[:, 2], old_seeds[:, 2])
        self._goal, self._version, self._seeds = goal, version, seeds
        self._rerouted = not np.array_equal(seeds, old_seeds)
        radius = self._age_rings()
        self._radius = math.inf if upset else radius
        self._flood.restart(seeds[:, :2])
        self._exhausted, self._slices = False, 1
        self._edition += 1
        self._stats.searches += 1

    def _age_rings(self) -> float:
        """Note the target's move. Returns how far the next flood must go to bound detours."""
        flood = self._flood
        moved = max(float(flood.distance[y, x]) for x, y, _ in self._seeds)
        # The last flood is now the inmost ring, and has replaced what it went over.
        rings = [(0.0, moved)]
        if flood.settled > self._radius:
            ends = [*(begins for begins, _ in self._rings[1:]), math.inf]
            for (begins, drift), end in zip(self._rings, ends, strict=True):
                if flood.settled < end:
                    rings.append((max(begins, flood.settled), drift + moved))
        self._rings = rings
        # Going twice as far as it must spares the next few floods from going as far.
        overdue = [drift for begins, drift in rings if begins <= drift * _LEEWAY]
        return 2 * _LEEWAY * max(overdue)

    def _hand_out(self) -> bool:
        """Put the members that the flood has reached on it. True if none need wait for more."""
        roster, flood = self._roster, self._flood
        settled = flood.settled if self._edition else 0.0
        progress = Progress(self._edition, self._goal, settled, self._radius, self._rerouted)
        return _hand_out(
            roster.ground.lattice,
            roster.table.rows,
            roster.parties.table.rows,
            (self.party.slot, self.guide.number),
            progress,
            (flood.distance, self.party.clearance.grid.regions, self._seeds),
        )


@kernel
def _member_nodes(agents: Records, party: int, regions: NDArray[np.int32], nodes: Cells) -> int:
    """Write the node and region of members, with few repeats of a region; return how many."""
    count = 0
    for agent in agents:
        if agent.party == party and not agent.escaping:
            x, y = node_at(box_of(agent), agent.x, agent.y)
            if regions[y, x] and (count == 0 or regions[y, x] != nodes[count - 1, 2]):
                nodes[count, 0], nodes[count, 1], nodes[count, 2] = x, y, regions[y, x]
                count += 1
    return count


@kernel
def _hand_out(
    lattice: Lattice,
    agents: Records,
    parties: Records,
    route: tuple[int, int],
    flood: Progress,
    cells: tuple[Floats, NDArray[np.int32], Cells],
) -> bool:
    (party, number), (distance, regions, seeds) = route, cells
    everyone = True
    for agent in agents:
        if agent.party != party or agent.escaping:
            continue
        has_way = agent.guide == number and not math.isnan(agent.planned_x)
        if has_way and (flood.settled > flood.radius or agent.edition == flood.edition):
            continue
        x, y = node_at(box_of(agent), agent.x, agent.y)
        if not distance[y, x] < flood.settled:
            everyone &= regions[y, x] == 0
            continue
        end, covers = (x, y), False
        for seed in seeds:
            if regions[seed[1], seed[0]] == regions[y, x] and not covers:
                end, covers = (seed[0], seed[1]), seed[2] == 1
        take_up_way(lattice, agent, parties[party], flood.goal, end, covers)
        if agent.guide != number or (flood.rerouted and agent.rest == 1 and agent.state != ARRIVED):
            wake(agent)
        elif flood.radius == math.inf:
            agent.look_in = min(agent.look_in, scatter(agent.x, agent.y))
        agent.guide, agent.edition, agent.path_length = number, flood.edition, 0
    return everyone
