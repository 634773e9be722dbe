"""The rules of the game: collect the gems, reach the exit, stay alive."""

import math
import random
import time
from typing import Literal

import arcade

import gamepath as gp
from demo_game import TILE, Point, art
from demo_game.doors import LOCKED, Door, Stairs, stairs_of
from demo_game.enemies import ENEMIES, WATER, Enemy, Guard, Swarmer, Thief
from demo_game.places import DOOR_KINDS, Places
from demo_game.player import MAX_HEALTH, Controls, Player
from demo_game.side_view import FOOTPRINT, Jumper, LedgePlaces

BLAST_RADIUS = 3.5 * TILE
BLAST_RECHARGE = 1.5
SAFE_SECONDS = 1.5
GRACE_SECONDS = 4
EARSHOT = 10 * TILE
ARROW_SPEED = 230
PICKUP_SIZE = 28, 28
_HATCH_RATE = 30  # Swarmers a second, while the swarm is below strength.
_SWARM_TURNS = 8  # Each swarmer is animated on one frame in this many.


class World:
    """One go at one level."""

    def __init__(
        self,
        level: gp.LoadedLevel,
        enemies: int | None,
        budget_ms: float | None,
        is_side_view: bool,
    ) -> None:
        self.level, self.is_side_view = level, is_side_view
        for name in WATER, LOCKED:
            level.set_area(name, [])  # This makes the name known on a map that has no such cells.
        self.crowd = gp.Crowd(level, budget_ms=budget_ms)
        self.places = LedgePlaces(level) if is_side_view else Places(level)
        self.random = random.Random(1)
        self.outcome: Literal["won", "lost"] | None = None
        self.time = self.seconds_played = 0.0
        self.frames = 0
        self.catches = 0
        self.charge = 1.0
        self.crowd_seconds = 0.0
        self.hurt_at = self.blasted_at = self.remarked_at = -math.inf
        self.remark = ""
        self.arrows = arcade.SpriteList[arcade.Sprite]()
        self.sparks = arcade.SpriteList[art.Spark]()
        self._furnish()
        self._populate(enemies)
        self.gem_total = self.gems_left

    def _furnish(self) -> None:
        places = self.places
        self.doors = [
            Door(kind, place, self.level) for kind in DOOR_KINDS for place in places.objects[kind]
        ]
        self.fixtures: list[Door | Stairs] = [*self.doors, *stairs_of(self.level)]
        self.keys = [art.sprite("key", point) for point in places.marked("key")]
        self.gems = [art.sprite("gem", point) for point in places.gems()]
        self.hearts = [art.sprite("heart", point) for point in places.marked("heart")]
        self.nests = [art.sprite("nest", point) for point in places.marked("nest")]
        self.exit = art.sprite("exit", places.exit())
        self.props = arcade.SpriteList[arcade.Sprite]()
        self.props.extend([*self.fixtures, *self.nests, self.exit])
        self.props.extend([*self.gems, *self.hearts, *self.keys])

    def _populate(self, enemies: int | None) -> None:
        if self.is_side_view:
            self.player: Player = Jumper(self.places.player, self.crowd, FOOTPRINT)
        else:
            self.player = Player(self.places.player, self.crowd, self._ground_box(20))
        self.enemies = arcade.SpriteList[Enemy]()
        self.swarm = arcade.SpriteList[Enemy]()
        for kind, point in self.places.enemies(enemies):
            self._spawn(kind, point)
        self._swarm_size = len(self.swarm)

    def _spawn(self, kind: str, point: Point) -> None:
        enemy = ENEMIES[kind](kind, point, self)
        (self.swarm if isinstance(enemy, Swarmer) else self.enemies).append(enemy)

    def footprint(self, sprite: arcade.Sprite) -> Point:
        """The box with which an enemy meets walls and other bodies."""
        if self.is_side_view:
            return sprite.width * 0.7, sprite.height * 0.9
        return self._ground_box(sprite.width * 0.75)

    def _ground_box(self, width: float) -> Point:
        """The box on the ground of a body this wide. Slanted and six-sided cells hold less."""
        if self.level.layout.orientation == "orthogonal":
            return width, width
        tile_width, tile_height = self.level.layout.tile_size
        return tile_width * width / (2 * TILE), tile_height * width / (2 * TILE)

    @property
    def thieves(self) -> list[Enemy]:
        return [enemy for enemy in self.enemies if isinstance(enemy, Thief)]

    @property
    def guards(self) -> list[Enemy]:
        return [enemy for enemy in self.enemies if isinstance(enemy, Guard)]

    @property
    def gems_left(self) -> int:
        return len(self.gems) + len(self.thieves)

    @property
    def goals(self) -> list[arcade.Sprite]:
        """What the player has to get to next."""
        return [*self.keys, *([*self.gems, *self.thieves] or [self.exit])]

    @property
    def is_safe(self) -> bool:
        return self.time - self.hurt_at < SAFE_SECONDS

    @property
    def grace_left(self) -> float:
        """The seconds until the enemies set off. A swarm starts far off, and does not wait."""
        return max(GRACE_SECONDS - self.time, 0) if self.enemies and not self._swarm_size else 0

    def fixture_in_reach(self) -> Door | Stairs | None:
        near = [fixture for fixture in self.fixtures if fixture.is_in_reach(self.player)]
        return min(near, key=lambda it: math.dist(it.position, self.player.position), default=None)

    def update(self, dt: float, controls: Controls) -> None:
        self.time += dt
        self.frames += 1
        if self.outcome is None:
            self.seconds_played = self.time
            self._obey(controls, dt)
            self._pick_up()
        # In the grace, no time passes for enemies. They still plan, so their paths show.
        enemy_dt = 0 if self.grace_left else dt
        for enemy in self.enemies:
            enemy.act(enemy_dt)
            if enemy.top < self.level.layout.bounds[1]:  # It has fallen off a platformer's map.
                enemy.position = enemy.home
        self._tend_swarm(dt)
        self._fly_arrows(dt)
        started = time.perf_counter()
        self.crowd.update(enemy_dt)
        self.crowd_seconds += time.perf_counter() - started
        self.sparks.update(dt)

    def hurt_player(self) -> None:
        if self.outcome or self.is_safe or self.grace_left:
            return
        self.catches += 1
        self.hurt_at = self.time
        self.player.health -= 1
        self.burst(self.player.position, art.RED)
        if self.player.health == 0:
            self.outcome = "lost"

    def shoot_from(self, point: Point) -> None:
        aim = (arcade.Vec2(*self.player.position) - arcade.Vec2(*point)).normalize()
        if aim.length():
            arrow = art.sprite("arrow", point)
            arrow.velocity, arrow.radians = aim * ARROW_SPEED, -aim.heading()
            self.arrows.append(arrow)

    def burst(self, point: Point, colour: arcade.types.Color = art.GOLD, sparks: int = 14) -> None:
        self.sparks.extend([art.Spark(point, colour, speed=170) for _ in range(sparks)])

    def _obey(self, controls: Controls, dt: float) -> None:
        self.player.move(controls, dt, self.time)
        if self.player.has_fallen:
            self.hurt_player()
            self.player.put(self.places.player)
        if controls.use:
            self._use_fixture()
        self.charge = min(self.charge + dt / BLAST_RECHARGE, 1)
        if controls.blast and self.charge == 1:
            self.charge, self.blasted_at = 0.0, self.time
            for enemy in self.enemies_within(BLAST_RADIUS):
                enemy.on_blast()
            if self.guards:
                for agent in self.crowd.near(self.player, EARSHOT, by_path=True):
                    agent.body.on_noise(self.player.position)

    def _use_fixture(self) -> None:
        fixture = self.fixture_in_reach()
        if fixture is None:
            self._say("Stand beside a door or stairs")
        elif fixture.use(self.player):
            self.burst(fixture.position, art.SILVER, sparks=6)
        else:
            self._say("I need the key")

    def _say(self, remark: str) -> None:
        self.remark, self.remarked_at = remark, self.time

    def enemies_within(self, radius: float) -> list[Enemy]:
        """Those near the player, with no wall between."""
        return [agent.body for agent in self.crowd.seeing(self.player, radius)]

    def _fly_arrows(self, dt: float) -> None:
        for arrow in list(self.arrows):
            start = arrow.position
            arrow.position = start[0] + arrow.change_x * dt, start[1] + arrow.change_y * dt
            if not self.level.can_see(start, arrow.position):  # Arrows pass what sight does.
                arrow.kill()
            elif self.player.gap_to(arcade.XYWH(*arrow.position, 4, 4)) < 0:
                self.hurt_player()
                arrow.kill()

    def _pick_up(self) -> None:
        for gem in filter(self._touches, [*self.gems, *self.thieves]):
            self.burst(gem.position, art.CYAN)
            gem.kill()
        for heart in filter(self._touches, self.hearts):
            if self.player.health < MAX_HEALTH:
                self.player.health += 1
                self.burst(heart.position, art.RED)
                heart.kill()
        for key in filter(self._touches, self.keys):
            self.player.has_key = True
            self._say("This opens locked doors")
            key.kill()
        self.keys = [key for key in self.keys if key.sprite_lists]
        self.gems = [gem for gem in self.gems if gem.sprite_lists]
        self.hearts = [heart for heart in self.hearts if heart.sprite_lists]
        if not self.gems_left:
            self.exit.texture = art.texture("exit_open")
            if self._touches(self.exit):
                self.outcome = "won"
                self.burst(self.exit.position, sparks=40)

    def _touches(self, thing: arcade.Sprite) -> bool:
        return self.player.gap_to(arcade.XYWH(*thing.position, *PICKUP_SIZE)) < 0

    def _tend_swarm(self, dt: float) -> None:
        if (
            self.nests
            and len(self.swarm) < self._swarm_size
            and self.random.random() < _HATCH_RATE * dt
        ):
            self._spawn("swarmer", self.random.choice(self.nests).position)
        for index in range(self.frames % _SWARM_TURNS, len(self.swarm), _SWARM_TURNS):
            self.swarm[index].show(self.time + index / 7)
