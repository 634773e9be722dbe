"""Avoidance for a whole crowd: its memory, and the passes in order."""

from typing import Any, NamedTuple

from gamepath._compile.pinning import pinned
from gamepath.crowd.avoidance.calm import new_calm, wake_those_out_of_step
from gamepath.crowd.avoidance.contacts import new_contacts, resolve_contacts
from gamepath.crowd.avoidance.encounters import look_round
from gamepath.crowd.avoidance.neighbours import Neighbours, SpatialHash, find_neighbours
from gamepath.crowd.avoidance.tuning import TUNING
from gamepath.crowd.records import Records
from gamepath.level.walking.lattice import Lattice

_find_neighbours, _wake = pinned(find_neighbours), pinned(wake_those_out_of_step)
_look_round, _resolve_contacts = pinned(look_round), pinned(resolve_contacts)


class Company(NamedTuple):
    """What steering needs of avoidance."""

    neighbours: Neighbours
    contacts: Records


class Crowding:
    """Keeps the lists of neighbours fresh, and bends the steps of those that have any."""

    def __init__(self) -> None:
        self._make_room(64)

    def _make_room(self, count: int) -> None:
        self._hash, self._calm = SpatialHash.for_agents(count), new_calm(count)
        self.company = Company(Neighbours.for_agents(count), new_contacts(count))
        self._in_company, self._fresh_for = 0, 0.0

    def refresh(self, lattice: Lattice, agents: Records, dt: float) -> None:
        """Make the lists good for a step of `dt`."""
        if len(agents) > len(self.company.contacts):
            self._make_room(2 * len(agents))
        found = self.company.neighbours
        if self._fresh_for < dt / 2:
            self._fresh_for = lifetime = max(TUNING.list_lifetime, dt)
            self._in_company = _find_neighbours(
                lattice, agents, self._hash, found, self._calm, lifetime, dt
            )
        else:
            self._in_company = _wake(agents, self._calm, *found, self._in_company)
        self._fresh_for -= dt

    def bend_steps(self, lattice: Lattice, agents: Records, dt: float) -> None:
        if count := self._in_company:
            found, contacts = self.company.neighbours, self.company.contacts
            _look_round(agents, found, count, contacts, dt)
            _resolve_contacts(lattice, agents, found, count, contacts)

    def __getstate__(self) -> tuple[Any, ...]:
        return tuple(self.company.neighbours), self._calm, self._in_company, self._fresh_for

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        arrays, calm, in_company, fresh_for = state
        self._make_room(len(arrays[0]))
        neighbours = Neighbours(*(array.copy() for array in arrays))
        self.company = self.company._replace(neighbours=neighbours)
        self._calm, self._in_company, self._fresh_for = calm.copy(), in_company, fresh_for
