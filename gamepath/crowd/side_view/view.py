"""Which graph each agent with gravity plans on."""

import math

import numpy as np

from gamepath.crowd.member import Member
from gamepath.crowd.records import NOBODY
from gamepath.crowd.side_view.navigator import LedgeNavigator
from gamepath.crowd.side_view.troop import Runners
from gamepath.crowd.world import World
from gamepath.errors import InvalidValueError
from gamepath.level.side_view.physique import Physique
from gamepath.level.side_view.tables import MOTIONS, STAND

# An agent may plan on the graph of one that is a little slower, so that few graphs serve many
# speeds. The first few speeds of a kind get graphs of their own.
_SPEED_STEP = 2 ** (1 / 12)
_EXACT_SPEEDS = 4


def check_side_view(acceleration: float, solid: bool) -> None:
    """Refuse the options that an agent with gravity does not have."""
    if acceleration != math.inf:
        raise InvalidValueError(
            "an agent with gravity starts and stops at once, as its jumps need; "
            "leave acceleration out"
        )
    if solid:
        raise InvalidValueError(
            "an agent with gravity cannot be solid, as nobody could pass it on a ledge; "
            "level.block(sprite) makes a wall of one that stands"
        )


class SideView:
    """All of a crowd's agents with gravity."""

    def __init__(self, world: World) -> None:
        self._world, self._runners = world, Runners()

    def admit(self, member: Member) -> None:
        """Build the graph for a member that is about to be added, so that any error comes first."""
        assert member.physique
        member.physique = self._shared(member, member.physique)
        self._world.level.ledge_graphs.get(member.mover, member.physique)

    def prepare(self, member: Member) -> None:
        """Fit a member's physique to its size and speed. A new one gets a blank row."""
        assert member.physique
        slot, physique = member.slot, member.physique._replace(size=member.footprint.size)
        speed = float(self._world.agents.rows["body"]["speed"][slot])
        if speed and not physique.speed <= speed < physique.speed * _SPEED_STEP:
            physique = self._shared(member, physique._replace(speed=speed))
        member.physique = physique
        if member.navigator == NOBODY:
            self._runners.rows[slot : slot + 1].view(np.uint8)[:] = 0

    def navigator_for(self, member: Member) -> LedgeNavigator:
        assert member.physique
        graph = self._world.level.ledge_graphs.get(member.mover, member.physique)
        return LedgeNavigator(self._world, self._runners, graph)

    def motion_of(self, slot: int) -> str:
        rows = self._runners.rows
        return MOTIONS[rows["walker"]["motion"][slot] if slot < len(rows) else STAND]

    def _shared(self, member: Member, physique: Physique) -> Physique:
        """The physique to plan by for a member with exactly these powers."""
        speed, graphs = physique.speed, [troop.graph for troop in self._runners.troops]
        speeds = {
            graph.physique.speed
            for graph in graphs
            if graph.physique._replace(speed=speed) == physique and graph.mover == member.mover
        }
        if near := [known for known in speeds if known <= speed < known * _SPEED_STEP]:
            speed = max(near)
        elif len(speeds) >= _EXACT_SPEEDS and speed > 0:
            speed = min(_SPEED_STEP ** math.floor(math.log(speed, _SPEED_STEP)), speed)
        return physique._replace(speed=speed)
