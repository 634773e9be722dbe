"""Scripted players, for the title screen, the headless mode and the recording."""

import math

import arcade

import gamepath as gp
from demo_game import TILE, Point
from demo_game.player import SPEED, Controls, Door
from demo_game.world import World


class Winner:
    """Goes for the nearest gem, blasts what comes close, and shuts doors on what follows."""

    def __init__(self, world: World) -> None:
        self._world = world
        # With move=False an agent only advises: the player's own legs do the moving.
        self._advisor = gp.Crowd(world.level, budget_ms=None)
        self._agent = self._advisor.add(
            world.player, speed=SPEED, size=world.player.footprint, move=False
        )
        self._goal: arcade.Sprite | None = None
        self._last_doorway: Door | None = None

    def controls(self, dt: float) -> Controls:
        world = self._world
        goals = world.goals + (world.hearts if world.player.health <= 3 else [])
        if self._goal not in goals or (world.frames % 30 == 0 and self._is_stuck()):
            self._goal = min(goals, key=lambda goal: self._distance_to(goal.position))
        assert self._goal is not None
        self._agent.go_to(self._way_out() if self._is_stuck() else self._goal.position)
        self._advisor.update(dt)
        return Controls(
            direction=self._agent.velocity,
            use_door=self._wants_door(),
            blast=world.charge == 1 and bool(world.enemies_within(1.6 * TILE)),
        )

    def _is_stuck(self) -> bool:
        level, goal = self._world.level, self._goal or self._world.player
        return not level.grid.reachable(level.to_cell(self._world.player), level.to_cell(goal))

    def _way_out(self) -> Point:
        player = self._world.player
        shut = [door.position for door in self._world.doors if not door.is_open]
        return min(shut, key=lambda door: math.dist(door, player.position), default=player.position)

    def _wants_door(self) -> bool:
        world = self._world
        for doorway in world.doors:
            if doorway.gap_to(world.player) < -4:
                self._last_doorway = doorway
        door = world.door_in_reach()
        if door is None or not door.is_open:
            return door is not None and self._is_stuck()
        is_behind = door is self._last_doorway and door.gap_to(world.player) > 6
        return is_behind and any(
            math.dist(enemy.position, door.position) < 8 * TILE for enemy in world.enemies
        )

    def _distance_to(self, point: Point) -> float:
        player = self._world.player
        route = self._world.level.find_route(player.position, point, size=player.footprint)
        return math.inf if route is None else route.length


class Loser:
    """Stands and waits."""

    def __init__(self, world: World) -> None:
        pass

    def controls(self, dt: float) -> Controls:
        return Controls()


SCRIPTS: dict[str, type[Winner | Loser]] = {"win": Winner, "lose": Loser}
