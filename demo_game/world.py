"""The rules of the game: collect the gems, reach the exit, stay alive."""

import math
import random
import time
from typing import Literal

import arcade
import numpy as np

import gamepath as gp
from demo_game import TILE, Point, art
from demo_game.enemies import ENEMIES, Enemy, Swarmer, Thief
from demo_game.places import Places
from demo_game.player import MAX_HEALTH, Controls, Door, Player

BLAST_RADIUS = 3.5 * TILE
BLAST_RECHARGE = 1.5
SAFE_SECONDS = 1.5
DOOR_REACH = 0.9 * TILE
PICKUP_REACH = 0.75 * TILE
_HATCH_RATE = 30  # Swarmers a second, while the swarm is below strength.
_SWARM_TURNS = 8  # Each swarmer is animated on one frame in this many.


class World:
    """One go at one level."""

    def __init__(self, level: gp.Level, enemies: int | None, budget_ms: float | None) -> None:
        self.level = level
        self.crowd = gp.Crowd(level, budget_ms=budget_ms)
        self.places = Places(level)
        self.random = random.Random(1)
        self.outcome: Literal["won", "lost"] | None = None
        self.time = self.seconds_played = 0.0
        self.frames = 0
        self.catches = 0
        self.charge = 1.0
        self.crowd_seconds = 0.0
        self.hurt_at = self.blasted_at = -math.inf
        self.sparks = arcade.SpriteList[art.Spark]()
        self._furnish()
        self._populate(enemies)
        self.gem_total = self.gems_left

    def _furnish(self) -> None:
        places = self.places
        self.doors = [
            Door(place, self.level, is_open=kind == "door")
            for kind in ("door", "closed_door")
            for place in places.objects[kind]
        ]
        self.gems = [art.sprite("gem", point) for point in places.gems()]
        self.hearts = [art.sprite("heart", point) for point in places.marked("heart")]
        self.nests = [art.sprite("nest", point) for point in places.marked("nest")]
        self.exit = art.sprite("exit", places.exit())
        self.props = arcade.SpriteList[arcade.Sprite]()
        self.props.extend([*self.doors, *self.nests, self.exit, *self.gems, *self.hearts])

    def _populate(self, enemies: int | None) -> None:
        self.player = Player(self.places.player, self.level, self.footprint(20))
        self.put_player(self.places.player)
        self.enemies = arcade.SpriteList[Enemy]()
        self.swarm = arcade.SpriteList[Enemy]()
        for kind, point in self.places.enemies(enemies):
            self._spawn(kind, point)
        self._swarm_size = len(self.swarm)

    def _spawn(self, kind: str, point: Point) -> None:
        enemy = ENEMIES[kind](kind, point, self)
        (self.swarm if isinstance(enemy, Swarmer) else self.enemies).append(enemy)

    def put_player(self, point: Point) -> None:
        self.player.position = self.level.nearest_fit(point, self.player.footprint) or point

    def footprint(self, width: float) -> Point:
        """The box on the ground of a body this wide. Slanted and six-sided cells hold less."""
        if self.level.layout.orientation == "orthogonal":
            return width, width
        tile_width, tile_height = self.level.layout.tile_size
        return tile_width * width / (2 * TILE), tile_height * width / (2 * TILE)

    @property
    def thieves(self) -> list[Enemy]:
        return [enemy for enemy in self.enemies if isinstance(enemy, Thief)]

    @property
    def gems_left(self) -> int:
        return len(self.gems) + len(self.thieves)

    @property
    def goals(self) -> list[arcade.Sprite]:
        """What the player has to get to next."""
        return [*self.gems, *self.thieves] or [self.exit]

    @property
    def is_safe(self) -> bool:
        return self.time - self.hurt_at < SAFE_SECONDS

    def door_in_reach(self) -> Door | None:
        near = [door for door in self.doors if -0.01 < door.gap_to(self.player) < DOOR_REACH]
        return min(near, key=lambda door: door.gap_to(self.player), default=None)

    def update(self, dt: float, controls: Controls) -> None:
        self.time += dt
        self.frames += 1
        if self.outcome is None:
            self.seconds_played = self.time
            self._obey(controls, dt)
            self._pick_up()
        for enemy in self.enemies:
            enemy.act(dt)
        self._tend_swarm(dt)
        started = time.perf_counter()
        self.crowd.update(dt)
        self.crowd_seconds += time.perf_counter() - started
        self.sparks.update(dt)

    def hurt_player(self) -> None:
        if self.outcome or self.is_safe:
            return
        self.catches += 1
        self.hurt_at = self.time
        self.player.health -= 1
        self.burst(self.player.position, art.RED)
        if self.player.health == 0:
            self.outcome = "lost"

    def burst(self, point: Point, colour: arcade.types.Color = art.GOLD, sparks: int = 14) -> None:
        self.sparks.extend([art.Spark(point, colour, speed=170) for _ in range(sparks)])

    def _obey(self, controls: Controls, dt: float) -> None:
        self.player.walk(controls.direction, dt, self.time)
        if controls.use_door and (door := self.door_in_reach()):
            door.set_open(not door.is_open)
            self.burst(door.position, art.SILVER, sparks=6)
        self.charge = min(self.charge + dt / BLAST_RECHARGE, 1)
        if controls.blast and self.charge == 1:
            self.charge, self.blasted_at = 0.0, self.time
            for enemy in self.enemies_within(BLAST_RADIUS):
                enemy.on_blast()

    def enemies_within(self, radius: float) -> list[Enemy]:
        """Those near the player, with no wall between."""
        distances = np.hypot(*(self.crowd.positions - self.player.position).T)
        agents = self.crowd.agents
        near = [agents[index] for index in np.flatnonzero(distances < radius)]
        return [agent.body for agent in near if agent.can_see(self.player)]

    def _pick_up(self) -> None:
        for gem in filter(self._touches, [*self.gems, *self.thieves]):
            self.burst(gem.position, art.CYAN)
            gem.kill()
        for heart in filter(self._touches, self.hearts):
            if self.player.health < MAX_HEALTH:
                self.player.health += 1
                self.burst(heart.position, art.RED)
                heart.kill()
        self.gems = [gem for gem in self.gems if gem.sprite_lists]
        self.hearts = [heart for heart in self.hearts if heart.sprite_lists]
        if not self.gems_left:
            self.exit.texture = art.texture("exit_open")
            if self._touches(self.exit):
                self.outcome = "won"
                self.burst(self.exit.position, sparks=40)

    def _touches(self, thing: arcade.Sprite) -> bool:
        return math.dist(thing.position, self.player.position) < PICKUP_REACH

    def _tend_swarm(self, dt: float) -> None:
        if (
            self.nests
            and len(self.swarm) < self._swarm_size
            and self.random.random() < _HATCH_RATE * dt
        ):
            self._spawn("swarmer", self.random.choice(self.nests).position)
        for index in range(self.frames % _SWARM_TURNS, len(self.swarm), _SWARM_TURNS):
            swarmer = self.swarm[index]
            swarmer.animate(swarmer.agent.velocity, self.time + index / 7)
