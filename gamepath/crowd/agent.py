"""One member of a crowd, and the orders that it takes."""

import math
import reprlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from gamepath.crowd.beat import Beat
from gamepath.crowd.checks import as_amount, as_position
from gamepath.crowd.footprint import Footprint, is_isometric
from gamepath.crowd.outlook import segments_ahead
from gamepath.crowd.parties import Order
from gamepath.crowd.reasons import explain
from gamepath.crowd.records import CHASE, FLEE, GO, PATROL, Record, State
from gamepath.errors import InvalidTypeError, InvalidValueError
from gamepath.level.bodies import Point
from gamepath.level.layout import Layout

if TYPE_CHECKING:
    from gamepath.crowd.crowd import Crowd

_STATES = tuple(State)
_MOST_PATH_NODES = 2**18


class Agent:
    """A body that a `Crowd` moves. `Crowd.add` makes one.

    Each order replaces the last and returns the agent. Giving the same order again keeps its
    progress, so orders may be given on every frame.

    Attributes:
        body: What was added, or None if that was a bare point.
    """

    def __init__(self, crowd: "Crowd", slot: int, body: Any, footprint: Footprint) -> None:
        self.body = body
        self._crowd, self._slot, self._footprint = crowd, slot, footprint
        self._order: Order | None = None
        self._on_reach: Callable[[Agent], object] | None = None
        self._beat: Beat | None = None
        self._last_record: Record = None  # Set when it leaves the crowd.
        self._killed = False
        self._dead_target: Any = None

    def __repr__(self) -> str:
        x, y = self.position
        return f"<Agent at ({x:g}, {y:g}), {self.state if self.alive else 'removed'}>"

    def chase(
        self, target: Any, stop_at: float = 0, on_reach: Callable[["Agent"], object] | None = None
    ) -> "Agent":
        """Follow a target wherever it goes, until it is killed.

        Args:
            target: Anything with a `.position`.
            stop_at: The target is reached when the gap between its hit box (or else its point)
                and the agent's box is at most this many pixels, with no wall between.
            on_reach: Called with the agent once for each approach, after all agents have moved.
        """
        stop_at = as_amount(stop_at, "stop_at")
        if on_reach is not None and not callable(on_reach):
            raise InvalidTypeError(f"on_reach must be a function, not {reprlib.repr(on_reach)}")
        if self._takes_orders():
            self._aim_at(CHASE, target)
            self._record["stop_at"], self._on_reach = stop_at, on_reach
        return self

    def go_to(self, point: Any) -> "Agent":
        """Walk to a point, or as near to it as the body, walls and other agents allow."""
        point = as_position(point, "point")
        if self._takes_orders():
            self._walk_to(GO, point)
        return self

    def flee(self, target: Any) -> "Agent":
        """Keep away from a target, making for open ground that it can get to first."""
        if self._takes_orders():
            self._aim_at(FLEE, target)
        return self

    def patrol(self, points: Iterable[Any]) -> "Agent":
        """Walk to each point in turn, in a loop. After other orders it resumes where it left off.

        It goes as near as it can to a point that it cannot reach, then on to the next.
        """
        if not isinstance(points, Iterable):
            raise InvalidTypeError(f"a patrol is a list of points, not {reprlib.repr(points)}")
        points = [as_position(point, "each point of a patrol") for point in points]
        if not points:
            raise InvalidValueError("a patrol needs at least one point")
        if self._takes_orders():
            if self._beat is None or self._beat.points != points:
                self._beat = Beat(points)
            self._walk_to(PATROL, self._beat.next_stop)
        return self

    def stop(self) -> "Agent":
        """Stand idle. It still makes way for others."""
        if self.alive and self._order is not None:
            self._order = None
            self._crowd._roster.halt(self._slot)
        return self

    def remove(self) -> None:
        """Leave the crowd. The body stays where it is. Doing so twice is harmless."""
        if self.alive:
            self.stop()
            self._last_record = self._record.copy()
            self._crowd._remove(self)

    def can_see(self, target: Any, max_distance: float | None = None) -> bool:
        """Whether no wall lies on the line to a target or point, and it is near enough."""
        here, there = self._centre(), as_position(target, "target")
        if max_distance not in (None, math.inf) and (
            as_amount(max_distance, "max_distance") < math.dist(self.position, there)
        ):
            return False
        if hasattr(target, "position") and is_isometric(self._crowd.level.layout):
            dx, dy = footprint_of(target, self._crowd.level.layout).offset
            there = there[0] + dx, there[1] + dy
        return self._crowd.level.can_see(here, there)

    def why(self) -> str:
        """The cause of its state in a sentence, above all of "no_path". For people, and slow."""
        if not self.alive:
            return "it has left the crowd"
        return explain(self._crowd.level, self._crowd._roster, self._slot)

    @property
    def alive(self) -> bool:
        """False once it has left the crowd."""
        return self._last_record is None

    @property
    def state(self) -> State:
        """Equals "idle", "planning", "moving", "arrived" or "no_path"."""
        state: State = _STATES[self._record["state"]]
        return state

    @property
    def position(self) -> Point:
        """The position of its body. Assigning to it moves the body there at once."""
        if self.body is not None:
            return as_position(self.body, "a body's position")
        record = self._record
        return float(record["world_x"]), float(record["world_y"])

    @position.setter
    def position(self, point: Any) -> None:
        point = as_position(point, "position")
        if self._takes_orders():
            self._crowd._roster.place(self._slot, point)

    @property
    def speed(self) -> float:
        """Pixels a second on ground of cost 1. May be assigned."""
        return float(self._record["speed"])

    @speed.setter
    def speed(self, speed: float) -> None:
        self._record["speed"] = as_amount(speed, "speed")

    @property
    def size(self) -> Point:
        """The width and height of its box. Assign a pair or one number; the centre stays."""
        return self._footprint.size

    @size.setter
    def size(self, size: Any) -> None:
        footprint = self._footprint._replace(size=Footprint.of_size(size).size)
        if self._takes_orders() and footprint != self._footprint:
            self._footprint = footprint
            self._crowd._roster.reshape(self._slot, footprint)

    @property
    def velocity(self) -> Point:
        """Pixels a second during the last update, for facing, animation or a game's physics."""
        record = self._record
        return float(record["velocity_x"]), float(record["velocity_y"])

    @property
    def path(self) -> list[Point]:
        """The points that its position is still to pass through."""
        if not self.alive:
            return []
        roster, guides = self._crowd._roster, self._crowd._mover.guides()
        agents = roster.table.rows[self._slot : self._slot + 1]
        most = min(roster.ground.lattice.walkable.size, _MOST_PATH_NODES)
        ends = segments_ahead(roster, guides, agents, most)[:, 1] - self._footprint.offset
        return [(x, y) for x, y in ends.tolist()]

    @property
    def _record(self) -> Record:
        return self._crowd._roster.table.rows[self._slot] if self.alive else self._last_record

    def _takes_orders(self) -> bool:
        # A game cannot tell on which frame the crowd notices a kill, so that is no error.
        if self.alive or (self._killed and not self.body.sprite_lists):
            return self.alive
        raise InvalidValueError("this agent has left its crowd; add its body again for a new one")

    def _centre(self) -> Point:
        (x, y), (dx, dy) = self.position, self._footprint.offset
        return x + dx, y + dy

    def _aim_at(self, kind: int, target: Any) -> None:
        if self._order and self._order.kind == kind and self._order.target is target is not None:
            return
        point = as_position(target, "target")
        if target is self or (target is self.body):
            raise InvalidValueError("an agent cannot be its own target")
        if not hasattr(target, "position"):
            self._obey(Order(kind, point))
        elif self._is_dead(target):
            self.stop()
        else:
            self._obey(Order(kind, point, target, footprint_of(target, self._crowd.level.layout)))
            self._record["quarry"] = self._crowd._slot_of(target) if kind == CHASE else -1

    def _is_dead(self, target: Any) -> bool:
        if isinstance(target, Agent):
            return not target.alive
        return target is self._dead_target and not target.sprite_lists

    def _walk_to(self, kind: int, point: Point) -> None:
        self._obey(Order(kind, point, None, Footprint(offset=self._footprint.offset)))

    def _obey(self, order: Order) -> None:
        old = self._order
        if old is None or old.target is not None or order.target is not None or order != old:
            self._crowd._roster.command(self._slot, order)
            self._order = order

    def _arrive(self) -> None:
        """React to having got to where it was sent."""
        kind, beat = self._order and self._order.kind, self._beat
        if kind == CHASE and self._on_reach is not None:
            self._on_reach(self)
        elif kind == PATROL and beat is not None:
            beat.move_on(failed=self.state == State.NO_PATH)
            self._walk_to(PATROL, beat.next_stop)


def footprint_of(target: Any, layout: Layout) -> Footprint:
    """The box of a target as it is now."""
    if isinstance(target, Agent):
        return target._footprint
    return Footprint.of_body(target, layout, turned=True)
