"""Planning for one agent: keep its path if that will do, else mend it, else search."""

import math
from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from gamepath._jit import kernel
from gamepath.crowd.fleeing import Refuges
from gamepath.crowd.following import own_path
from gamepath.crowd.paths import LONGEST_TAIL, REPAIR_REACH, appraise, find_repair
from gamepath.crowd.records import FLEE, OWN_PATH, PATROL, Records, box_of
from gamepath.crowd.review import is_current, take_up_way, wake
from gamepath.crowd.roster import Roster
from gamepath.crowd.stats import Stats
from gamepath.grid import Grid
from gamepath.level.walking.clearance import Clearance, Node
from gamepath.level.walking.lattice import Cells, Lattice, Pair, node_at, pixel_length

_SEARCH_SLICE = 800  # Expansions.
_MOST_DRIFT = 0.08  # By this share a repaired path may be dearer than the best.
_KEPT_BEHIND = 2  # Nodes, so that an agent that is pushed back still finds its path.


class Plan(NamedTuple):
    """A path, the node of it to make for, and at most how much dearer it is than the best."""

    nodes: Cells
    aimed: int = 0
    drift: float = 0.0


class OwnPaths:
    """Makes the paths of agents that share no route."""

    def __init__(self, roster: Roster, stats: Stats) -> None:
        self._roster, self._stats = roster, stats
        self._tail: Cells = np.zeros((LONGEST_TAIL, 2), np.int32)
        self._refuges: dict[Clearance, Refuges] = {}

    def plan(self, slot: int) -> Iterator[None]:
        """Bring an agent's path up to date, in slices."""
        roster = self._roster
        needed, start, target, end = _situation(
            roster.table.rows, roster.parties.table.rows, slot, roster.paths.nodes
        )
        if not needed:
            return
        party = roster.party_of[slot]
        clearance, version = party.clearance, party.clearance.grid.version
        if party.order.kind == FLEE:
            refuges, pace = self._refuges_for(clearance), self._pace_of_threat(slot, target)
            to = yield from refuges.choose(start, target, end, pace)
            record, covers = roster.table.rows[slot], True
            record["goal_x"] = to[0] + clearance.wide / 2
            record["goal_y"] = to[1] + clearance.high / 2
            _, start, _, end = _situation(
                roster.table.rows, roster.parties.table.rows, slot, roster.paths.nodes
            )
        else:
            to, covers = clearance.destination(start, target)
        if to != end:
            plan = yield from self._new_plan(slot, clearance.grid, start, end, to)
            if plan is None:
                return  # An edit has closed the way since; the agent will ask again.
            roster.paths.give(roster.table.rows, slot, *plan)
        # An edit made meanwhile was checked against the old path, and may have opened a better way.
        edits = clearance.grid.edits_since(version) if version != clearance.grid.version else ()
        outdated = edits is None or any(eased for _, _, eased in edits)
        agents, parties = roster.table.rows, roster.parties.table.rows
        _accept(roster.ground.lattice, agents, parties, slot, (target, to, covers), outdated)

    def _new_plan(
        self, slot: int, grid: Grid, start: Node, end: Node, to: Node
    ) -> Generator[None, None, Plan | None]:
        repair, version = None, grid.version
        if end[0] >= 0 and max(abs(to[0] - end[0]), abs(to[1] - end[1])) <= REPAIR_REACH:
            repair = self._repair(slot, to)
        if repair:
            effort = self._appraise(slot, repair)[0]
            if effort < math.inf and repair.drift <= _MOST_DRIFT * (effort - repair.drift):
                self._stats.repairs += 1
                return repair
        nodes = yield from self._search(grid, start, to)
        if nodes is None:
            return None
        if repair and version == grid.version:
            return self._steadier(slot, repair, Plan(nodes))
        return Plan(nodes)

    def _search(self, grid: Grid, start: Node, to: Node) -> Generator[None, None, Cells | None]:
        self._stats.searches += 1
        query = grid.start_query(start, to)
        while not query.advance(_SEARCH_SLICE):
            yield
        return None if query.path is None else query.path.cells

    def _repair(self, slot: int, to: Node) -> Plan | None:
        roster, rows = self._roster, self._roster.table.rows
        record = rows[slot]
        start, first = int(record["path_start"]), max(int(record["passed"]) - _KEPT_BEHIND, 0)
        nodes = roster.paths.nodes[start + first : start + int(record["path_length"])]
        kept, added, drift = find_repair(roster.ground.lattice, rows, slot, nodes, to, self._tail)
        if not kept:
            return None
        aimed = min(int(record["aimed"]) - first, kept - 1)
        nodes = np.concatenate((nodes[:kept], self._tail[:added]))
        return Plan(nodes, aimed, float(record["drift"]) + drift)

    def _steadier(self, slot: int, old: Plan, new: Plan) -> Plan:
        """The new plan, unless it turns the agent round for less than a target's wobble."""
        effort, turns_back = self._appraise(slot, new)
        if turns_back:
            lattice = self._roster.ground.lattice
            loss = self._appraise(slot, old)[0] - effort
            wobble = 2 * pixel_length(lattice, 1, 1) * self._roster.ground.grid.lowest_cost
            if loss <= max(wobble, _MOST_DRIFT * effort):
                return old._replace(drift=max(loss, 0.0))
        return new

    def _appraise(self, slot: int, plan: Plan) -> tuple[float, bool]:
        roster = self._roster
        return appraise(roster.ground.lattice, roster.table.rows, slot, plan.nodes, plan.aimed)

    def _pace_of_threat(self, slot: int, threat: Pair) -> float:
        """Its speed since the last plan, as a share of the agent's. At first it may be as fast."""
        roster = self._roster
        record, now = roster.table.rows[slot], roster.seconds
        dx, dy = threat[0] - float(record["planned_x"]), threat[1] - float(record["planned_y"])
        theirs = pixel_length(roster.ground.lattice, dx, dy)
        own = float(record["speed"] * (now - record["planned_at"]))
        record["planned_at"] = now
        return theirs / own if theirs < own else 1.0

    def _refuges_for(self, clearance: Clearance) -> Refuges:
        if clearance not in self._refuges:
            in_use = self._roster.parties.clearances
            self._refuges = {old: kept for old, kept in self._refuges.items() if old in in_use}
            self._refuges[clearance] = Refuges(clearance)
        return self._refuges[clearance]


@kernel
def _situation(
    agents: Records, parties: Records, slot: int, store: Cells
) -> tuple[bool, Node, Pair, Node]:
    """Whether an agent still needs a plan, its node, its target, and where its path ends.

    That is (-1, -1) if it has no path to trust.
    """
    agent, nowhere = agents[slot], (-1, -1)
    if not agent.order or agent.escaping:
        return False, nowhere, (0.0, 0.0), nowhere
    party, nodes = parties[agent.party], store[own_path(agent)]
    end = nowhere
    if len(nodes) and not agent.stale:
        end = nodes[-1, 0], nodes[-1, 1]
    needed = party.guide == OWN_PATH and not is_current(agent, party)
    return needed, node_at(box_of(agent), agent.x, agent.y), (party.x, party.y), end


@kernel
def _accept(
    lattice: Lattice,
    agents: Records,
    parties: Records,
    slot: int,
    way: tuple[Pair, Node, bool],
    stale: bool,
) -> None:
    agent, (target, end, covers) = agents[slot], way
    take_up_way(lattice, agent, parties[agent.party], target, end, covers)
    agent.stale = stale
    if agent.order == PATROL:
        wake(agent)  # If it had given up its round, it tries again.
