"""Scripted players, for the title screen, the headless mode and the recording."""

import math

import arcade

import gamepath as gp
from demo_game import TILE, Point
from demo_game.player import SPEED, Controls, Door
from demo_game.world import World


class Script:
    """Stands and waits."""

    def __init__(self, world: World) -> None:
        self.world = world

    def controls(self, dt: float) -> Controls:
        return Controls()


class Runner(Script):
    """Goes for the nearest gem, or heart when hurt, and opens doors that are in the way."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        # With move=False an agent only advises: the player's own legs do the moving.
        self._advisor = gp.Crowd(world.level, budget_ms=None)
        self._agent = self._advisor.add(
            world.player, speed=SPEED, size=world.player.footprint, move=False
        )
        self._goal: arcade.Sprite = world.player

    def controls(self, dt: float) -> Controls:
        world = self.world
        goals = world.goals + (world.hearts if world.player.health <= 3 else [])
        if self._goal not in goals or (world.frames % 30 == 0 and self._is_shut_in()):
            self._goal = min(goals, key=lambda goal: self._distance_to(goal.position))
        is_shut_in, door = self._is_shut_in(), world.door_in_reach()
        self._agent.go_to(self._nearest_shut_door() if is_shut_in else self._goal.position)
        self._advisor.update(dt)
        opens = is_shut_in and door is not None and not door.is_open
        return Controls(direction=self._agent.velocity, use_door=opens)

    def _is_shut_in(self) -> bool:
        level = self.world.level
        return not level.grid.reachable(level.to_cell(self.world.player), level.to_cell(self._goal))

    def _nearest_shut_door(self) -> Point:
        here = self.world.player.position
        shut = [door.position for door in self.world.doors if not door.is_open]
        return min(shut, key=lambda door: math.dist(door, here), default=here)

    def _distance_to(self, point: Point) -> float:
        player = self.world.player
        route = self.world.level.find_route(player.position, point, size=player.footprint)
        return math.inf if route is None else route.length


class Fighter(Runner):
    """A runner that blasts what comes close, and shuts doors on what follows."""

    _last_doorway: Door | None = None

    def controls(self, dt: float) -> Controls:
        controls = super().controls(dt)
        controls.blast = self.world.charge == 1 and bool(self.world.enemies_within(1.6 * TILE))
        controls.use_door |= self._should_shut_door()
        return controls

    def _should_shut_door(self) -> bool:
        world = self.world
        for doorway in world.doors:
            if doorway.gap_to(world.player) < -4:
                self._last_doorway = doorway
        door = world.door_in_reach()
        if door is None or door is not self._last_doorway or not door.is_open:
            return False
        return door.gap_to(world.player) > 6 and any(
            math.dist(enemy.position, door.position) < 8 * TILE for enemy in world.enemies
        )


SCRIPTS = {"stand": Script, "run": Runner, "fight": Fighter}
