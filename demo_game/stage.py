"""Drawing a world, through a camera that follows the player."""

import enum
import math

import arcade

from demo_game import TILE, Point, art, hud
from demo_game.enemies import Guard
from demo_game.loading import GameMap
from demo_game.world import BLAST_RADIUS, World
from gamepath.arcade import draw_cones, draw_debug

_TILES_HIGH = 15
_BLAST_SECONDS = 0.3
_SHAKE_SECONDS = 0.3
_REMARK_SECONDS = 1.5
_WIDEST_VIEW = 128 * TILE


class Overlay(enum.IntEnum):
    NONE = 0
    PATHS = 1
    PATHS_AND_CELLS = 2


class Stage:
    def __init__(self, game_map: GameMap, world: World) -> None:
        self.window = arcade.get_window()
        self.map = game_map
        self.world = world
        self.overlay = Overlay.PATHS if game_map.shows_paths else Overlay.NONE
        self.shows_whole_map = False
        self.fixed_focus: Point | None = None
        self._camera = arcade.Camera2D()
        self._zoom, self._focus = self._aim()

    def follow(self, dt: float) -> None:
        """Ease the camera towards where it should be."""
        zoom, focus = self._aim()
        ease = 1 - math.exp(-7 * dt)
        self._zoom += (zoom - self._zoom) * ease
        self._focus = self._focus.lerp(focus, ease)

    def _aim(self) -> tuple[float, arcade.Vec2]:
        """The zoom and the focus that show the player, and as little off the map as may be."""
        left, bottom, right, top = self.world.level.layout.bounds
        width, height = max(self.window.width, 1), max(self.window.height, 1)
        if self.shows_whole_map:
            zoom = min(width / (right - left), (height - hud.KEYS_HEIGHT) / (top - bottom))
            zoom = max(zoom, width / _WIDEST_VIEW)
        else:
            # The art's pixels are two units wide, so zooming by halves keeps them even.
            zoom = max(1, round(2 * height / (_TILES_HIGH * TILE))) / 2
            # This leaves room for the hearts, and for a jump above the map.
            top = max(top, self.world.player.top + TILE) + TILE
        bottom -= hud.KEYS_HEIGHT / zoom
        x, y = self.fixed_focus or self.world.player.position
        return zoom, arcade.Vec2(
            _keep_inside(x, left, right, width / zoom), _keep_inside(y, bottom, top, height / zoom)
        )

    def draw(self) -> None:
        world, camera = self.world, self._camera
        shake = max(0, 1 - (world.time - world.hurt_at) / _SHAKE_SECONDS)
        focus = self._focus + arcade.Vec2.from_heading(world.time * 90, 5 * shake)
        camera.match_window()
        camera.zoom = self._zoom
        camera.position = ground = round(focus * self._zoom) / self._zoom
        self.window.clear(color=self.map.scenery.background)
        with camera.activate():
            self.map.scenery.draw(camera)
            self._draw_props()
            self._draw_cones()
            self._draw_blast()
        # A body is at its sprite's centre, but on an isometric map it should be at the feet.
        is_isometric = world.level.layout.orientation in ("isometric", "staggered")
        camera.position = ground - arcade.Vec2(0, 10 * is_isometric)
        with camera.activate():
            self._draw_actors()
        camera.position = ground
        with camera.activate():
            world.sparks.draw()
            if self.overlay:
                draw_debug(world.crowd, cells=self.overlay is Overlay.PATHS_AND_CELLS)
        if shake:
            arcade.draw_rect_filled(self.window.rect, art.RED.replace(a=int(60 * shake)))

    def _draw_props(self) -> None:
        world = self.world
        for door in world.doors:  # A locked door fades while a guard lets itself through.
            is_passed = door.is_locked and any(map(door.collides_with_sprite, world.guards))
            door.alpha = 70 if is_passed else 255
        world.props.draw(pixelated=True)

    def _draw_cones(self) -> None:
        for is_alert, colour in (False, art.GOLD), (True, art.RED):
            if agents := [guard.agent for guard in self.world.guards if guard.is_alert == is_alert]:
                colour = colour.replace(a=60)
                draw_cones(self.world.crowd, Guard.sight, Guard.fov, agents=agents, colour=colour)

    def _draw_actors(self) -> None:
        world = self.world
        world.swarm.draw(pixelated=True)
        world.enemies.draw(pixelated=True)
        world.arrows.draw(pixelated=True)
        for enemy in world.enemies:
            if enemy.is_alert:
                hud.icon("alert", enemy.center_x, enemy.center_y + 24)
        blinks = world.is_safe and world.time * 8 % 1 < 0.5 and not world.outcome
        world.player.alpha = 90 if blinks else 255
        world.player.angle = 90 if world.outcome == "lost" else 0
        arcade.draw_sprite(world.player, pixelated=True)

    def _draw_blast(self) -> None:
        age = (self.world.time - self.world.blasted_at) / _BLAST_SECONDS
        if age < 1:
            x, y = self.world.player.position
            radius, strength = BLAST_RADIUS * (0.2 + 0.8 * math.sqrt(age)), 1 - age
            arcade.draw_circle_filled(x, y, radius, art.GOLD.replace(a=int(90 * strength)))
            arcade.draw_circle_outline(x, y, radius, art.PAPER, 1 + 5 * strength)

    def draw_prompts(self) -> None:
        """The way to the nearest goal, marks where sprites are tiny, and what E would do."""
        world = self.world
        player = self._on_screen(world.player)
        goal = min(world.goals, key=lambda goal: math.dist(goal.position, world.player.position))
        if not self.window.rect.point_in_rect(self._on_screen(goal)):
            colour = art.CYAN if world.gems_left else art.GOLD
            hud.draw_pointer(player, self._on_screen(goal), colour)
        if self._zoom < 0.6:
            for sprite in [*world.goals, world.player]:
                rect = arcade.XYWH(*self._on_screen(sprite), TILE, TILE)
                arcade.draw_texture_rect(sprite.texture, rect, pixelated=True)
        if world.time - world.remarked_at < _REMARK_SECONDS:
            hud.draw_tag(world.remark, player.x, player.y + TILE * self._zoom / 2 + 24, art.SILVER)
        elif self._zoom >= 0.6 and (fixture := world.fixture_in_reach()):
            x, y = self._on_screen(fixture)
            y += math.copysign(fixture.height * self._zoom / 2 + 16, y - player.y + 8)
            hud.draw_tag(fixture.prompt(world.player), x, y, art.GOLD)

    def _on_screen(self, sprite: arcade.Sprite) -> arcade.Vec2:
        return self._camera.project(sprite.position)


def _keep_inside(focus: float, low: float, high: float, span: float) -> float:
    if span >= high - low:
        return (low + high) / 2
    return min(max(focus, low + span / 2), high - span / 2)
