"""The crowd: the one object that a game updates."""

import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamepath._compile import rehearsal
from gamepath.crowd.agent import Agent
from gamepath.crowd.avoidance.solids import clip_step
from gamepath.crowd.bodies.adapter import check_movable, positioned
from gamepath.crowd.checks import as_amount, as_callback, as_flag, as_limit, as_position, as_rate
from gamepath.crowd.member import Member
from gamepath.crowd.orders.formation import places_in_formation
from gamepath.crowd.orders.seeking import Seeking
from gamepath.crowd.records import NOBODY, Slots
from gamepath.crowd.rehearsal import play_tiny_chase, play_tiny_errands, use_senses
from gamepath.crowd.senses import as_cone, who_is_near, who_sees
from gamepath.crowd.side_view.navigator import LedgeNavigator
from gamepath.crowd.side_view.rehearsal import play_tiny_platformer
from gamepath.crowd.side_view.view import check_side_view
from gamepath.crowd.simulation import Simulation
from gamepath.crowd.stats import Stats
from gamepath.crowd.world import World
from gamepath.errors import InvalidTypeError, InvalidValueError, LimitError
from gamepath.level import Level
from gamepath.level.bodies import Point, is_body
from gamepath.level.layout import Floats
from gamepath.level.links import Link
from gamepath.level.movers import WALKER
from gamepath.level.rehearsal import rehearse_level
from gamepath.level.selectors import Selectors
from gamepath.level.side_view.graph import LedgeGraph
from gamepath.level.side_view.physique import as_physique

MAX_AGENTS = 100_000
_DRAWN_NODES = 128
_MOST_SLIDE_PIECES = 64


class Crowd:
    """Agents on one level. Make it while the level loads: it prepares all that a frame needs.

    Args:
        level: Where they walk. They see its edits at the next update.
        budget_ms: The time for planning in each update. With None all planning is done at once,
            and the same inputs give the same positions.
        share: Let many agents with one target share a flow field. False gives each its own A*.
        seed: For the random choices of `Agent.wander`.

    >>> import gamepath as gp
    >>> crowd = gp.Crowd(gp.Level(gp.Grid.from_text(".#.\\n...")), budget_ms=None)
    >>> agent = crowd.add((16, 48), speed=120, size=20).go_to((80, 48))
    >>> for _ in range(90):
    ...     crowd.update(1 / 60)
    >>> agent
    <Agent at (80, 48), arrived>
    """

    def __init__(
        self, level: Level, budget_ms: float | None = 1.0, *, share: bool = True, seed: int = 0
    ) -> None:
        if not isinstance(level, Level):
            raise InvalidTypeError(
                f"a Crowd needs a Level, not {reprlib.repr(level)}; use load_map or Level(grid)"
            )
        if not isinstance(seed, Integral) or int(seed) < 0:
            raise InvalidValueError(f"seed must be a whole number from 0, not {reprlib.repr(seed)}")
        self._world: World = World(level, as_flag(share, "share"), int(seed))
        self.budget_ms = budget_ms
        self._simulation: Simulation = Simulation(self._world)
        self._members: dict[int, Member] = self._simulation.roster.members
        self._has_gravity: bool = False
        self._load_kernels()
        level.can_see((0, 0), (0, 0))
        level.grid.prepare(0)  # Edits need its regions, even if every body has a grid of its own.

    def __len__(self) -> int:
        return len(self._members)

    def __bool__(self) -> bool:
        return True

    def __getstate__(self) -> tuple[Simulation, dict[str, Any]]:
        """The simulation goes first, so that all its parts are whole by the time that it is."""
        return self._simulation, vars(self)

    def __setstate__(self, state: tuple[Simulation, dict[str, Any]]) -> None:
        vars(self).update(state[1])
        self._load_kernels()
        if self._has_gravity:
            _rehearse_side_view()

    def add(
        self,
        body: Any,
        speed: float = 120,
        size: Any = None,
        *,
        move: bool = True,
        acceleration: float = math.inf,
        turn_rate: float = math.inf,
        solid: bool = False,
        crosses: Selectors = (),
        floor: Selectors | None = None,
        costs: Mapping[Any, float] | None = None,
        avoid: Mapping[Any, float] | None = None,
        on_link: Callable[[Agent, Link], object] | None = None,
        gravity: float | None = None,
        jump_speed: float | None = None,
        climbs: Selectors | None = None,
    ) -> Agent:
        """Add an agent, idle until it is given an order.

        Args:
            body: A sprite or anything else with a `.position` or a `.rect`, or a bare point. A
                sprite leaves the crowd by itself when it is killed.
            speed: Pixels a second on ground of cost 1.
            size: Its upright box round its position: a number or (width, height). By default, the
                bounds of its hit box or rect as it is now, at angle 0; with neither, 0.
            move: False leaves moving the body to the game, which reads `agent.velocity`.
            acceleration: The most by which its velocity changes, in pixels a second each second.
            turn_rate: The most by which its `facing` turns, in degrees a second.
            solid: Others never push it or pass through it, and plan round it while it stands.
            crosses: Areas that do not block it, and cost it 1.
            floor: Areas outside which it cannot go.
            costs: What areas cost it, in speed and in planning.
            avoid: How many times as dear areas are in its plans. It is no slower there.
            on_link: Called with the agent and the link when it has set out across one.
            gravity: Pixels a second squared. With it the agent walks, jumps, falls and climbs, as
                in a platformer.
            jump_speed: The upward speed of its highest jump. By default it cannot jump.
            climbs: The areas that it climbs. By default, layers named ladder or ladders.
        """
        level, roster = self._world.level, self._simulation.roster
        thing = body if is_body(body) else None
        position = as_position(body if thing is None else positioned(body), "body")
        speed = as_amount(speed, "speed")
        move, solid = as_flag(move, "move"), as_flag(solid, "solid")
        motion = as_rate(acceleration, "acceleration"), as_rate(turn_rate, "turn_rate")
        mover = level.mover(crosses, floor, costs, avoid)
        self._simulation.navigators.check_room_for(mover)
        member = Member(
            thing, roster.footprints.of(body, size), mover, move, as_callback(on_link, "on_link")
        )
        member.physique = as_physique(
            level.layout, level.areas, member.footprint.size, speed, gravity, jump_speed, climbs
        )
        if member.physique:
            check_side_view(motion[0], solid)
            _rehearse_side_view()
            self._has_gravity = True
            self._simulation.navigators.side_view.admit(member)
        if len(self._members) >= MAX_AGENTS:
            raise LimitError(f"a crowd holds at most {MAX_AGENTS:,} agents; remove some first")
        if thing is not None and roster.slot_of(thing) != NOBODY:
            raise InvalidValueError(
                f"{reprlib.repr(body)} is already in this crowd; give orders to the agent it has"
            )
        if thing is not None and move:
            check_movable(thing)
        self._simulation.add(member, position, motion, speed, solid)
        member.agent = agent = Agent(self._simulation, member)
        return agent

    def update(self, dt: float) -> None:
        """Plan within the budget, move every agent by `dt` seconds, then make the callbacks.

        If a callback raises, those still due are made at the end of the next update.
        """
        dt, world = as_amount(dt, "dt"), self._world
        if not (world.seconds or self._members):
            # Agents that are added before the first update prepare what they need themselves.
            ground = world.level.ground
            ground.surface(WALKER, ground.box((1e-3, 1e-3))).prepare(wait=world.is_repeatable)
        self._simulation.update(dt, self._budget_ms)

    def move_group(self, agents: Iterable[Agent], point: Any) -> None:
        """Send agents to a point, to arrive in the shape that they have, as far as walls allow."""
        point, roster = as_position(point, "point"), self._simulation.roster
        group = list(agents) if np.iterable(agents) else [agents]
        for agent in group:
            if not isinstance(agent, Agent):
                raise InvalidTypeError(
                    f"a group is a list of agents, but has {reprlib.repr(agent)}"
                )
            if roster.slot_of(agent) == NOBODY and not agent.member.was_killed:
                raise InvalidValueError(f"{agent} is not in this crowd")
        members = [agent.member for agent in dict.fromkeys(group) if agent.alive]
        formation = point, hash(frozenset(member.slot for member in members))
        if all(isinstance(it.order, Seeking) and it.order.formation == formation for it in members):
            return
        positions = [member.agent.position for member in members]
        places = places_in_formation(self.level, members, positions, point)
        for member, place in zip(members, places, strict=True):
            member.agent.go_to(place).member.order.formation = formation

    def seeing(
        self, target: Any, max_distance: float | None = None, fov: float = 360
    ) -> list[Agent]:
        """The other agents for which `Agent.can_see` is true, in the order added."""
        position, cone = as_position(target, "target"), as_cone(max_distance, fov)
        self._simulation.roster.read()
        slots = who_sees(self.level, self._world.agents.rows, self._slots(), target, position, cone)
        return self._agents_but(slots, target)

    def near(self, point: Any, radius: float, by_path: bool = False) -> list[Agent]:
        """The agents within so many pixels of a point or a thing, nearest first.

        With `by_path` it is as a sound carries: straight to those in sight, and round walls to
        the rest.
        """
        position, radius = as_position(point, "point"), as_limit(radius, "radius")
        by_path, agents = as_flag(by_path, "by_path"), self._world.agents.rows
        self._simulation.roster.read()
        slots = who_is_near(self.level, agents, self._slots(), position, radius, by_path)
        return self._agents_but(slots, point)

    def slide(
        self,
        body: Any,
        step: Point,
        size: Any = None,
        *,
        crosses: Selectors = (),
        floor: Selectors | None = None,
    ) -> Point:
        """Where a body's position ends up after a step, sliding along walls and agents' boxes.

        This is for the player. It moves nothing. `size`, `crosses` and `floor` are as for `add`;
        a body that is an agent has its own.
        """
        x, y = as_position(positioned(body) if is_body(body) else body, "body")
        (dx, dy), roster = as_position(step, "step"), self._simulation.roster
        member = self._members.get(own_slot := roster.slot_of(body))
        footprint = (
            member.footprint if member and size is None else roster.footprints.of(body, size)
        )
        (width, height), (offset_x, offset_y) = footprint
        mover, place = self.level.mover(crosses, floor), (x + offset_x, y + offset_y)
        mover = member.mover if member and mover == WALKER else mover
        roster.read()
        # Short pieces keep a slide along a wall from ending inside an agent.
        pieces = (
            math.ceil(min(4 * math.hypot(dx, dy) / max(width, height, 4), _MOST_SLIDE_PIECES)) or 1
        )
        for _ in range(pieces):
            piece = dx / pieces, dy / pieces
            for _ in range(2):
                piece = clip_step(
                    self._world.agents.rows, own_slot, place, (width / 2, height / 2), piece
                )
                end = self.level.slide(
                    place, piece, (width, height), crosses=mover.crosses, floor=mover.floor
                )
                piece = end[0] - place[0], end[1] - place[1]
            place = end
        return place[0] - offset_x, place[1] - offset_y

    @property
    def level(self) -> Level:
        """The level that the agents walk on."""
        return self._world.level

    @property
    def budget_ms(self) -> float | None:
        """The time for planning in each update, or None for no limit. May be assigned."""
        return self._budget_ms

    @budget_ms.setter
    def budget_ms(self, budget: float | None) -> None:
        self._budget_ms = None if budget is None else as_amount(budget, "budget_ms")
        self._world.is_repeatable = budget is None

    @property
    def stats(self) -> Stats:
        """Running totals of searches, cache hits and repairs."""
        return self._world.stats

    @property
    def agents(self) -> list[Agent]:
        """The live agents in the order added. The arrays below are copies in the same order."""
        return [member.agent for member in self._members.values()]

    @property
    def positions(self) -> Floats:
        """An (n, 2) array of their positions."""
        self._simulation.roster.read()
        return self._columns("world_x", "world_y")

    @property
    def velocities(self) -> Floats:
        """An (n, 2) array of their velocities."""
        return self._columns("velocity_x", "velocity_y")

    @property
    def facings(self) -> Floats:
        """An (n, 2) array of the unit vectors along which they face."""
        return self._columns("facing_x", "facing_y").astype(float)

    @property
    def boxes(self) -> Floats:
        """An (n, 4) array of their boxes: the least x and y, then the greatest."""
        centres = self.positions + self._columns("offset_x", "offset_y")
        halves = self._columns("half_width", "half_height")
        return np.hstack((centres - halves, centres + halves))

    @property
    def states(self) -> NDArray[np.uint8]:
        """An (n,) array of their states, as indices into `tuple(State)`."""
        states: NDArray[np.uint8] = self._world.agents.rows["status"]["state"][self._slots()]
        return states

    def path_segments(self) -> Floats:
        """An (m, 2, 2) array of lines to draw: the ways ahead of all boxes, for 128 cells each."""
        navigators = self._simulation.navigators.all().values()
        lines = [navigator.segments(navigator.slots, _DRAWN_NODES) for navigator in navigators]
        return np.concatenate(lines or [np.empty((0, 2, 2))])

    def _load_kernels(self) -> None:
        rehearse_level()
        _rehearse_chase()
        _rehearse_errands()
        _rehearse_senses()

    def ledge_graphs(self) -> list[LedgeGraph]:
        """Internal: the graphs that agents with gravity plan on, for drawing."""
        navigators = self._simulation.navigators.all().values()
        return [each.graph for each in navigators if isinstance(each, LedgeNavigator)]

    def _slots(self) -> Slots:
        return self._simulation.roster.slots

    def _columns(self, *names: str) -> NDArray[Any]:
        bodies, slots = self._world.agents.rows["body"], self._slots()
        return np.column_stack([bodies[name][slots] for name in names])

    def _agents_but(self, slots: Slots, thing: Any) -> list[Agent]:
        own_slot, members = self._simulation.roster.slot_of(thing), self._members
        return [members[slot].agent for slot in slots.tolist() if slot != own_slot]


class _BareCrowd(Crowd):
    """A crowd for rehearsals, which must not wait for each other."""

    def _load_kernels(self) -> None:
        pass


@rehearsal
def _rehearse_chase() -> None:
    play_tiny_chase(_BareCrowd)


@rehearsal
def _rehearse_errands() -> None:
    play_tiny_errands(_BareCrowd)


@rehearsal
def _rehearse_senses() -> None:
    use_senses(_BareCrowd)


@rehearsal
def _rehearse_side_view() -> None:
    play_tiny_platformer(_BareCrowd)
