"""The enemies. Each one says what it wants, and gamepath works out how to get there."""

import math
import random
from typing import Any, ClassVar, Protocol

import arcade

import gamepath as gp
from demo_game import TILE, Point
from demo_game.art import Walker
from demo_game.doors import LOCKED
from demo_game.places import Places
from demo_game.player import Player

WATER = "Water"
DAZE_SECONDS = 1.2
KNOCKBACK_SPEED = 340


class Arena(Protocol):
    """What enemies know of the world."""

    crowd: gp.Crowd
    places: Places
    player: Player
    random: random.Random
    time: float
    charge: float

    def footprint(self, sprite: arcade.Sprite) -> Point: ...
    def hurt_player(self) -> None: ...
    def shoot_from(self, point: Point) -> None: ...
    def burst(self, point: Point, *, sparks: int) -> None: ...


class Enemy(Walker):
    """An enemy that chases the player, wherever they are."""

    speed = 105.0
    traits: ClassVar[dict[str, Any]] = {}  # More arguments for `crowd.add`.
    is_solid = True
    flies = False
    is_alert = False

    def __init__(self, kind: str, position: Point, world: Arena) -> None:
        super().__init__(kind, position)
        self.world, self.home = world, position
        physics = {} if self.flies else world.player.physics  # In the side view, this has gravity.
        self.agent = world.crowd.add(
            self, self.speed, world.footprint(self), **self.traits, **physics
        )
        self.agent.solid = self.is_solid and not physics  # On a ledge, nobody could get past it.
        self._dazed_for = 0.0
        self._knockback = arcade.Vec2()

    def think(self, dt: float) -> None:
        """Give the agent its order. Repeating an order costs next to nothing."""
        self.agent.chase(self.world.player, on_reach=self.on_reach)

    def on_reach(self, agent: gp.Agent) -> None:
        self.world.hurt_player()
        self.on_blast()

    def on_noise(self, point: Point) -> None:
        """Only guards listen."""

    def on_blast(self) -> None:
        """Reel away from the player."""
        away = arcade.Vec2(*self.position) - arcade.Vec2(*self.world.player.position)
        self._knockback = away.normalize() * KNOCKBACK_SPEED
        self._dazed_for = DAZE_SECONDS
        self.agent.stop()

    def act(self, dt: float) -> None:
        if self._dazed_for > 0:
            # A game may move a sprite itself: its agent carries on from the new place.
            step = self._knockback * (self._dazed_for / DAZE_SECONDS) ** 4 * dt
            self.position = self.world.crowd.slide(self, step)
            self._dazed_for -= dt
            self.angle = 14 * math.sin(self._dazed_for * 22) if self._dazed_for > 0 else 0
        else:
            self.think(dt)
        self.show(self.world.time)

    def show(self, time: float) -> None:
        self.animate(self.agent.facing, self.flies or math.hypot(*self.agent.velocity) > 10, time)


class Brute(Enemy):
    """A chaser that is wider than a door, and so takes the long way round."""

    speed = 85.0


class Bat(Enemy):
    """A chaser that flies over water, and is slow to turn."""

    speed = 95.0
    traits: ClassVar[dict[str, Any]] = {"crosses": WATER, "acceleration": 260}
    is_solid = False
    flies = True


class Guard(Enemy):
    """Walks its beat until it sees or hears the player, and searches where it lost them."""

    speed = 60.0
    traits: ClassVar[dict[str, Any]] = {"crosses": LOCKED, "turn_rate": 400}
    running_speed = 135.0
    sight, fov = 6 * TILE, 90
    search_seconds = 3.0

    def __init__(self, kind: str, position: Point, world: Arena) -> None:
        super().__init__(kind, position, world)
        self._beat = world.places.beat_near(position)
        self._clue, self._patience = position, 0.0

    def on_noise(self, point: Point) -> None:
        self._clue, self._patience = point, self.search_seconds

    def think(self, dt: float) -> None:
        agent, player = self.agent, self.world.player
        if agent.can_see(player, self.sight, self.fov):
            self.on_noise(player.position)
            super().think(dt)
        elif self._patience <= 0:
            agent.patrol(self._beat, wait=0.8)
        elif agent.go_to(self._clue, stop_at=TILE).state in ("arrived", "no_path"):
            agent.facing = arcade.Vec2(*agent.facing).rotate(2 * dt)  # It looks round.
            self._patience -= dt
        self.is_alert = self._patience > 0
        agent.speed = self.running_speed if self.is_alert else self.speed


class Archer(Enemy):
    """Strolls about until it sees the player, and then shoots from a distance."""

    speed = 90.0
    near, far = 4 * TILE, 6 * TILE
    reload_seconds = 2.2
    _aimed_for = 0.0

    def think(self, dt: float) -> None:
        player = self.world.player
        sees = self.agent.can_see(player, max_distance=self.far + TILE)
        is_close = math.dist(self.position, player.position) < 2 * self.far
        self.is_alert = sees or (self.is_alert and is_close)
        if self.is_alert:
            self.agent.keep_range(player, self.near, self.far)
        else:
            self.agent.wander(self.home, radius=3 * TILE)
        self._aimed_for = self._aimed_for + dt if sees else self.reload_seconds / 2
        if self._aimed_for > self.reload_seconds:
            self._aimed_for = 0.0
            self.world.shoot_from(self.position)


class Thief(Enemy):
    """Has one of the gems, and runs away with it."""

    speed = 115.0
    sight = 6 * TILE

    def think(self, dt: float) -> None:
        distance = math.dist(self.position, self.world.player.position)
        if self.agent.can_see(self.world.player, max_distance=self.sight):
            self.is_alert = True
            self.agent.flee(self.world.player)
        elif distance > 1.5 * self.sight:
            self.is_alert = False
            self.agent.stop()


class Swarmer(Enemy):
    """One of thousands. It gets its order once, and costs the game no more thought."""

    speed = 70.0
    is_solid = False

    def __init__(self, kind: str, position: Point, world: Arena) -> None:
        super().__init__(kind, position, world)
        if not world.player.physics:  # Those that jump share a plan only if their speeds are alike.
            self.agent.speed *= world.random.uniform(0.7, 1.2)
        self.think(0)

    def on_blast(self) -> None:
        self.world.burst(self.position, sparks=1)
        if self.world.charge < 0.8:
            self.world.charge += 0.1
        self.kill()  # Its agent leaves the crowd by itself.


ENEMIES = {"chaser": Enemy} | {
    kind.__name__.lower(): kind for kind in (Brute, Bat, Guard, Archer, Thief, Swarmer)
}
