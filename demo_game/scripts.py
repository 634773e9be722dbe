"""Scripted players, for the title screen, the headless mode and the recording."""

import math

import arcade
import numpy as np

import gamepath as gp
from demo_game import TILE, Point
from demo_game.doors import Door, Stairs
from demo_game.player import SPEED, Controls
from demo_game.side_view import Jumper
from demo_game.world import World


class Script:
    """Stands and waits."""

    def __init__(self, world: World) -> None:
        self.world = world

    def controls(self, dt: float) -> Controls:
        return Controls()


class Runner(Script):
    """Goes for the nearest gem or key, or heart when hurt, through doors and down stairs."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        # With move=False an agent only advises: the player's own legs do the moving.
        self._advisor, player = gp.Crowd(world.level, budget_ms=None), world.player
        self._agent = self._advisor.add(
            player, SPEED, player.footprint, move=False, **player.physics
        )
        self._goal: arcade.Sprite = player

    def controls(self, dt: float) -> Controls:
        world = self.world
        goals = [*world.goals, *(world.hearts if world.player.health <= 3 else [])]
        if self._goal not in goals or (world.frames % 30 == 0 and not self._route_to(self._goal)):
            self._goal = min(goals, key=self._distance_to)
        route, fixture = self._route_to(self._goal), world.fixture_in_reach()
        self._agent.go_to(self._goal.position if route else self._door_to_open())
        self._advisor.update(dt)
        controls = self._follow_advice()
        if isinstance(fixture, Stairs):
            controls.use = bool(route and route.links and route.links[0][0] <= 1)
        elif fixture:
            controls.use = not route and not fixture.is_open
        return controls

    def _follow_advice(self) -> Controls:
        player, (across, up) = self.world.player, self._agent.velocity
        if not isinstance(player, Jumper):
            return Controls((across, up))
        climb = up * (self._agent.motion == "climb")
        return Controls((across / SPEED, climb / SPEED), rise=None if climb else up)

    def _door_to_open(self) -> Point:
        """Of the shut doors that the player can walk up to and open, that nearest the goal."""
        player, goal = self.world.player, self._goal.position
        shut = [
            door.position
            for door in self.world.doors
            if not door.is_open
            and (player.has_key or not door.is_locked)
            and self._is_at_hand(door)
        ]
        return min(shut, key=lambda door: math.dist(door, goal), default=goal)

    def _is_at_hand(self, door: Door) -> bool:
        level, player = self.world.level, self.world.player
        steps = (-door.width, 0), (door.width, 0), (0, -door.height), (0, door.height)
        sides = (level.nearest_fit(np.add(door.position, step), player.footprint) for step in steps)
        return any(side and player.route_to(side) for side in sides)

    def _route_to(self, goal: arcade.Sprite) -> gp.Route | None:
        return self.world.player.route_to(goal.position)

    def _distance_to(self, goal: arcade.Sprite) -> float:
        route = self._route_to(goal)
        return route.length if route else math.inf


class Fighter(Runner):
    """A runner that blasts what comes close, and shuts doors on what follows."""

    _last_doorway: Door | None = None

    def controls(self, dt: float) -> Controls:
        controls = super().controls(dt)
        controls.blast = self.world.charge == 1 and bool(self.world.enemies_within(1.6 * TILE))
        controls.use |= self._should_shut_door()
        return controls

    def _should_shut_door(self) -> bool:
        world, player = self.world, self.world.player
        for doorway in world.doors:
            if player.gap_to(doorway.rect) < -4:
                self._last_doorway = doorway
        door = self._last_doorway
        if door is None or door is not world.fixture_in_reach() or not door.is_open:
            return False
        is_through = player.gap_to(door.rect) > 6
        return is_through and bool(world.crowd.near(door, 8 * TILE) and self._route_to(self._goal))


SCRIPTS = {"stand": Script, "run": Runner, "fight": Fighter}
