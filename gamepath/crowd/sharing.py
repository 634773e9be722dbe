"""Which parties get a shared route."""

import math

from gamepath._jit import kernel
from gamepath.crowd.parties import Party
from gamepath.crowd.records import CHASE, GO, OWN_PATH, Records
from gamepath.crowd.review import lose_way
from gamepath.crowd.roster import Roster
from gamepath.crowd.shared_route import SharedRoute
from gamepath.crowd.stats import Stats

_MOST_ROUTES = 16
_MOST_FLOOD_CELLS = 2**25  # In all routes together, which bounds their memory.


class SharedRoutes:
    """Gives routes to the parties that are large enough to gain by one."""

    def __init__(self, roster: Roster, stats: Stats, enabled: bool) -> None:
        self.routes: dict[int, SharedRoute] = {}
        self._roster, self._stats = roster, stats
        cells = roster.ground.lattice.walkable.size
        # A flood grows with the map's area, a search only with its side.
        self._quorum = max(12, math.isqrt(cells) // 32) if enabled else math.inf
        self._most = max(2, min(_MOST_ROUTES, _MOST_FLOOD_CELLS // cells))

    def regroup(self) -> None:
        """Follow the changes in who is in which party."""
        changed = self._roster.parties.changed
        if not changed:
            return
        spare = {n: r for n, r in self.routes.items() if len(r.party.members) < self._quorum / 2}
        rows = self._roster.parties.table.rows
        for route in spare.values():
            if route.party.members:
                rows[route.party.slot]["guide"] = OWN_PATH
        for party in changed:
            if (
                len(party.members) >= self._quorum
                and party.order.kind in (GO, CHASE)
                and rows[party.slot]["guide"] == OWN_PATH
            ):
                rows[party.slot]["guide"] = self._route_for(party, spare)
        for number in spare:
            del self.routes[number]
            _drop_guide(self._roster.table.rows, number)
        changed.clear()

    def _route_for(self, party: Party, spare: dict[int, SharedRoute]) -> int:
        # Those sent on to a new point together keep their route, and so keep walking.
        number = int(self._roster.table.rows[next(iter(party.members))]["guide"])
        if number in spare and spare[number].party.clearance is party.clearance:
            spare.pop(number).party = party
            return number
        if len(self.routes) - len(spare) >= self._most:
            return OWN_PATH
        number = max(self.routes, default=-1) + 1
        self.routes[number] = SharedRoute(self._roster, party, number, self._stats)
        return number


@kernel
def _drop_guide(agents: Records, number: int) -> None:
    for agent in agents:
        if agent.alive and agent.guide == number:
            agent.guide = OWN_PATH
            lose_way(agent)
