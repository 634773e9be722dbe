"""The enemies. Each one says what it wants, and gamepath works out how to get there."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import gamepath as gp
from demo_game import TILE, Point
from demo_game.art import Walker

if TYPE_CHECKING:
    from demo_game.world import World

DAZE_SECONDS = 1.2
KNOCKBACK_SPEED = 340


class Enemy(Walker):
    """An enemy that chases the player, wherever they are."""

    speed = 105.0
    is_alert = False

    def __init__(self, kind: str, position: Point, world: World) -> None:
        super().__init__(kind, position)
        self.world = world
        self.footprint = world.footprint(self.width * 0.75)
        self.agent = world.crowd.add(self, speed=self.speed, size=self.footprint)
        self._dazed_for = 0.0
        self._knockback = (0.0, 0.0)

    def think(self) -> None:
        """Give the agent its order. Repeating an order costs next to nothing."""
        self.agent.chase(self.world.player, on_reach=self.on_reach)

    def on_reach(self, agent: gp.Agent) -> None:
        self.world.hurt_player()
        self.on_blast()

    def on_blast(self) -> None:
        """Reel away from the player."""
        player = self.world.player
        angle = math.atan2(self.center_y - player.center_y, self.center_x - player.center_x)
        self._knockback = KNOCKBACK_SPEED * math.cos(angle), KNOCKBACK_SPEED * math.sin(angle)
        self._dazed_for = DAZE_SECONDS
        self.agent.stop()

    def act(self, dt: float) -> None:
        if self._dazed_for > 0:
            # A game may move a sprite itself: its agent carries on from the new place.
            share = (self._dazed_for / DAZE_SECONDS) ** 4 * dt
            step = self._knockback[0] * share, self._knockback[1] * share
            self.position = self.world.level.slide(self.position, step, self.footprint)
            self._dazed_for -= dt
            self.angle = 14 * math.sin(self._dazed_for * 22) if self._dazed_for > 0 else 0
        else:
            self.think()
        self.animate(self.agent.velocity, self.world.time)


class Brute(Enemy):
    """A chaser that is wider than a door, and so takes the long way round."""

    speed = 85.0


class Guard(Enemy):
    """Walks its beat until it sees the player, and goes back to it when it loses them."""

    speed = 60.0
    running_speed = 135.0
    sight = 7 * TILE
    memory_seconds = 2.0

    def __init__(self, kind: str, position: Point, world: World) -> None:
        super().__init__(kind, position, world)
        self._beat = world.places.beat_near(position)
        self._last_seen = -math.inf

    def think(self) -> None:
        if self.agent.can_see(self.world.player, max_distance=self.sight):
            self._last_seen = self.world.time
        self.is_alert = self.world.time - self._last_seen < self.memory_seconds
        self.agent.speed = self.running_speed if self.is_alert else self.speed
        if self.is_alert:
            super().think()
        else:
            self.agent.patrol(self._beat)


class Thief(Enemy):
    """Has one of the gems, and runs away with it."""

    speed = 115.0
    sight = 6 * TILE

    def think(self) -> None:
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

    def __init__(self, kind: str, position: Point, world: World) -> None:
        super().__init__(kind, position, world)
        self.agent.speed *= world.random.uniform(0.7, 1.2)
        self.think()

    def on_blast(self) -> None:
        self.world.burst(self.position, sparks=1)
        if self.world.charge < 0.8:
            self.world.charge += 0.1
        self.kill()  # Its agent leaves the crowd by itself.


ENEMIES = {"chaser": Enemy, "brute": Brute, "guard": Guard, "thief": Thief, "swarmer": Swarmer}
