"""The crowd: the one object that a game updates."""

import reprlib
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath.crowd.agent import Agent, footprint_of
from gamepath.crowd.checks import as_amount, as_position
from gamepath.crowd.footprint import Footprint
from gamepath.crowd.mover import Mover
from gamepath.crowd.outlook import segments_ahead
from gamepath.crowd.parties import Order, Party
from gamepath.crowd.planner import Planner
from gamepath.crowd.records import CHASE, FLEE, Slots
from gamepath.crowd.rehearsal import rehearse
from gamepath.crowd.review import review
from gamepath.crowd.roster import Roster
from gamepath.crowd.stats import Stats
from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.level import Level
from gamepath.level.layout import Floats

MAX_AGENTS = 100_000
_DRAWN_NODES = 128
_TARGETS_MEASURED = 4  # In each update, in turn: reading a hit box is slow.


class Crowd:
    """Agents on one level. Make it while the level loads: it prepares all that a frame needs.

    Args:
        level: Where they walk. They see its edits at the next update.
        budget_ms: The time for planning in each update. With None all planning is done at once,
            and the same inputs give the same positions.
        share: Let many agents with one target share a flood from it. False gives each its own A*.

    >>> import gamepath as gp
    >>> crowd = gp.Crowd(gp.Level(gp.Grid.from_text(".#.\\n...")), budget_ms=None)
    >>> agent = crowd.add((16, 48), speed=120, size=20).go_to((80, 48))
    >>> for _ in range(90):
    ...     crowd.update(1 / 60)
    >>> agent
    <Agent at (80, 48), arrived>
    """

    def __init__(self, level: Level, budget_ms: float | None = 1.0, *, share: bool = True) -> None:
        if not isinstance(level, Level):
            raise InvalidTypeError(
                f"a Crowd needs a Level, not {reprlib.repr(level)}; use load_map or Level(grid)"
            )
        self.budget_ms = budget_ms
        self._level = level
        self._roster = Roster(level._ground())
        self._planner = Planner(self._roster, bool(share))
        self._mover = Mover(self._roster, self._planner.shared.routes)
        self._version = self._roster.ground.version
        self._agents: dict[int, Agent] = {}  # By slot, in the order added.
        self._slots: Slots | None = None
        self._slot_by_body: dict[int, int] = {}
        self._arrivals: deque[tuple[Agent, Order | None]] = deque()
        rehearse(Crowd)
        self._roster.ground.grid._prepare()

    def __len__(self) -> int:
        return len(self._agents)

    def __bool__(self) -> bool:
        return True

    def add(self, body: Any, speed: float = 120, size: Any = None, *, move: bool = True) -> Agent:
        """Add an agent, idle until it is given an order.

        Args:
            body: A sprite or anything else with a `.position`, or a bare point. A sprite leaves
                the crowd by itself when it is killed.
            speed: Pixels a second on ground of cost 1.
            size: Its upright box round its position: a number or (width, height). By default, the
                bounds of its hit box as it is now, at angle 0; with no hit box, 0.
            move: False leaves moving the body to the game, which reads `agent.velocity`.
        """
        position, speed = as_position(body, "body"), as_amount(speed, "speed")
        layout = self._level.layout
        footprint = Footprint.of_body(body, layout) if size is None else Footprint.of_size(size)
        if len(self._agents) >= MAX_AGENTS:
            raise LimitError(f"a crowd holds at most {MAX_AGENTS:,} agents; remove some first")
        if hasattr(body, "position"):
            self._check_body(body, move)
        else:
            body = None
        slot = self._roster.enlist(body, position, footprint, bool(move))
        agent = self._agents[slot] = Agent(self, slot, body, footprint)
        agent.speed = speed
        if body is not None:
            self._slot_by_body[id(body)] = slot
        self._slots = None
        return agent

    def update(self, dt: float) -> None:
        """Plan within the budget, move every agent by `dt` seconds, then call `on_reach`.

        If a callback raises, those still due are called at the end of the next update.
        """
        dt = as_amount(dt, "dt")
        self._take_up_changes()
        searches = self.stats.searches + self.stats.repairs
        self._planner.run(self._budget_ms)
        reached, followers = self._mover.run(dt)
        planned = self.stats.searches + self.stats.repairs - searches
        self.stats.cache_hits += max(followers - planned, 0)
        self._arrivals.extend((self._agents[slot], self._agents[slot]._order) for slot in reached)
        while self._arrivals:
            agent, order = self._arrivals.popleft()
            if agent._order is order:
                agent._arrive()

    @property
    def level(self) -> Level:
        """The level that the agents walk on."""
        return self._level

    @property
    def budget_ms(self) -> float | None:
        """The time for planning in each update, or None for no limit. May be assigned."""
        return self._budget_ms

    @budget_ms.setter
    def budget_ms(self, budget: float | None) -> None:
        self._budget_ms = None if budget is None else as_amount(budget, "budget_ms")

    @property
    def stats(self) -> Stats:
        """Running totals of searches, cache hits and repairs."""
        return self._planner.stats

    @property
    def agents(self) -> list[Agent]:
        """The live agents in the order added. The arrays below are copies in the same order."""
        return list(self._agents.values())

    @property
    def positions(self) -> Floats:
        """An (n, 2) array of their positions."""
        self._roster.read_bodies()
        return self._columns("world_x", "world_y")

    @property
    def velocities(self) -> Floats:
        """An (n, 2) array of their velocities."""
        return self._columns("velocity_x", "velocity_y")

    @property
    def boxes(self) -> Floats:
        """An (n, 4) array of their boxes: left, bottom, right and top."""
        centres = self.positions + self._columns("offset_x", "offset_y")
        halves = self._columns("half_width", "half_height")
        return np.hstack((centres - halves, centres + halves))

    @property
    def states(self) -> NDArray[np.uint8]:
        """An (n,) array of their states, as indices into `tuple(State)`."""
        return self._columns("state")[:, 0]

    def path_segments(self) -> Floats:
        """An (m, 2, 2) array of lines to draw: the ways ahead of all boxes, for 128 cells each."""
        roster = self._roster
        return segments_ahead(roster, self._mover.guides(), roster.table.rows, _DRAWN_NODES)

    def _columns(self, *names: str) -> NDArray[Any]:
        if self._slots is None:
            self._slots = np.fromiter(self._agents, np.int64, len(self._agents))
        return np.column_stack([self._roster.table.rows[name][self._slots] for name in names])

    def _check_body(self, body: Any, move: bool) -> None:
        if id(body) in self._slot_by_body:
            raise InvalidValueError(
                f"{reprlib.repr(body)} is already in this crowd; give orders to the agent it has"
            )
        try:
            if move:
                body.position = body.position
        except AttributeError:
            raise InvalidTypeError(
                f"the position of {reprlib.repr(body)} cannot be set; add its .position instead"
            ) from None

    def _take_up_changes(self) -> None:
        roster, parties = self._roster, self._roster.parties
        roster.read_bodies()
        parties.targets.read(parties.table.rows)
        for slot, target in parties.targets.next_few(_TARGETS_MEASURED):
            footprint_of(target, self._level.layout).write_to(parties.table.rows[slot])
        for slot in parties.targets.killed():
            self._disband(parties[slot])
        for slot in roster.bodies.killed():
            self._agents[slot]._killed = True
            self._agents[slot].remove()
        roster.ground.refresh()
        edited, self._version = self._version != roster.ground.version, roster.ground.version
        if edited:
            for clearance in parties.clearances:
                clearance.refresh()
        regrouped = bool(parties.changed)
        review(roster.ground.lattice, roster.table.rows, parties.table.rows, edited, regrouped)
        self._planner.shared.regroup()

    def _disband(self, party: Party) -> None:
        for slot in sorted(party.members):
            self._agents[slot].stop()._dead_target = party.order.target

    def _slot_of(self, target: Any) -> int:
        """The slot of a target that is an agent of this crowd, or the body of one. Else -1."""
        if isinstance(target, Agent):
            return target._slot if target._crowd is self else -1
        return self._slot_by_body.get(id(target), -1)

    def _remove(self, agent: Agent) -> None:
        for party in self._roster.parties.after(agent, (CHASE, FLEE)):
            self._disband(party)
        self._roster.dismiss(agent._slot)
        del self._agents[agent._slot]
        if self._slot_by_body.pop(id(agent.body), None) is not None:
            for party in self._roster.parties.after(agent.body, (CHASE,)):
                self._roster.table.rows["quarry"][list(party.members)] = -1
        self._slots = None
