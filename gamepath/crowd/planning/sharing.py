"""Which parties get a flow field."""

import math

from gamepath._compile import kernel
from gamepath.crowd.codes import FLEE, OWN_PATH
from gamepath.crowd.orders.parties import Party
from gamepath.crowd.planning.flow_field import FlowField
from gamepath.crowd.records import Records, Slots
from gamepath.crowd.routes import drop_route
from gamepath.crowd.world import World
from gamepath.level.walking.surface import Surface

_MOST_FIELDS = 16
_MOST_FLOOD_CELLS = 2**25  # In all of a surface's fields together, which bounds their memory.


class FlowFields(dict[int, FlowField]):
    """The fields on one surface, by number: one for each party that is large enough to gain."""

    def __init__(self, world: World, surface: Surface) -> None:
        self._world, self._surface = world, surface
        cells = surface.lattice.walkable.size
        # A flood grows with the map's area, a search only with its side.
        self._quorum = max(12, math.isqrt(cells) // 32) if world.shares else math.inf
        self._most = max(2, min(_MOST_FIELDS, _MOST_FLOOD_CELLS // cells))

    def regroup(self, changed: list[Party], slots: Slots) -> None:
        """Follow the changes in who is in which party."""
        spare = {n: f for n, f in self.items() if len(f.party.members) < self._quorum / 2}
        numbers = self._world.parties.table.rows["field"]
        for field in spare.values():
            if field.party.members:
                numbers[field.party.row] = OWN_PATH
        for party in changed:
            is_large = len(party.members) >= self._quorum and party.kind != FLEE
            if is_large and numbers[party.row] == OWN_PATH:
                numbers[party.row] = self._field_for(party, spare)
        for number in spare:
            del self[number]
            _drop_field(self._world.agents.rows, slots, number)

    def _field_for(self, party: Party, spare: dict[int, FlowField]) -> int:
        number = int(self._world.agents.rows["route"]["field"][min(party.members)])
        if number in spare:
            spare.pop(number).hand_over(party)
            return number
        if len(self) - len(spare) >= self._most:
            return OWN_PATH
        number = min(set(range(1, len(self) + 2)) - set(self))
        self[number] = FlowField(self._world, self._surface, party, number)
        return number


@kernel
def _drop_field(agents: Records, slots: Slots, number: int) -> None:
    for slot in slots:
        if agents[slot].route.field == number:
            agents[slot].route.field = OWN_PATH
            drop_route(agents[slot])
