"""Steal the gems with the arrow keys. Space runs, which the guards can hear."""

from pathlib import Path

import arcade
from arcade.key import DOWN, LEFT, RIGHT, SPACE, UP

import gamepath as gp
from gamepath.arcade import draw_debug, from_tilemap

MAPS = Path(__file__).parent.parent / "maps"
SIGHT, FOV, EARSHOT = 220, 80, 260


class Guard(arcade.Sprite):
    def __init__(self, crowd, beat):
        super().__init__(MAPS / "sprites/guard.png", 1, *beat[0])
        self.agent = crowd.add(self, speed=90, size=24, turn_rate=360, solid=True)
        self.beat, self.clue, self.patience = beat, None, 0

    def think(self, player, hears, dt):
        sees = self.agent.can_see(player, SIGHT, FOV)
        if sees or hears:
            self.clue, self.patience = player.position, 3
        if sees:
            self.agent.chase(player)
        elif self.patience <= 0:
            self.agent.patrol(self.beat, wait=1)
        elif self.agent.go_to(self.clue, stop_at=24).state in ("arrived", "no_path"):
            self.agent.facing = arcade.Vec2(*self.agent.facing).rotate(2 * dt)  # It looks round.
            self.patience -= dt

    def has_caught(self):
        return self.agent.order.kind == "chase" and self.agent.state == "arrived"


class Stealth(arcade.Window):
    def __init__(self):
        super().__init__(1280, 720, "Stealth")
        tile_map = arcade.load_tilemap(MAPS / "dungeon.tmx")
        self.scene, self.lens = arcade.Scene.from_tilemap(tile_map), arcade.Camera2D()
        self.player, self.guards = self.scene["Player"][0], self.scene["Enemies"]
        self.crowd = gp.Crowd(from_tilemap(tile_map))
        self.start = self.player.position
        self.gems = [item for item in self.scene["Items"] if item.properties["class"] == "gem"]
        beats = [thing.points for thing in self.crowd.level.objects if thing.type == "patrol"]
        self.guards.clear()
        self.guards.extend([Guard(self.crowd, beat) for beat in beats])

    def on_update(self, delta_time):
        held = self.keyboard
        heading = arcade.Vec2(held[RIGHT] - held[LEFT], held[UP] - held[DOWN]).normalize()
        is_running = held[SPACE] and heading.length() > 0
        step = heading * (220 if is_running else 110) * delta_time
        self.lens.position = self.player.position = self.crowd.slide(self.player, step, size=20)
        listeners = self.crowd.near(self.player, EARSHOT, by_path=True) if is_running else []
        for guard in self.guards:
            guard.think(self.player, guard.agent in listeners, delta_time)
        self.crowd.update(delta_time)
        if any(guard.has_caught() for guard in self.guards):
            self.player.position = self.start
        for gem in [gem for gem in self.gems if gem.collides_with_sprite(self.player)]:
            gem.kill()
            self.gems.remove(gem)
            self.set_caption(f"Gems left: {len(self.gems)}" if self.gems else "You won!")

    def on_draw(self):
        self.clear()
        with self.lens.activate():
            self.scene.draw(pixelated=True)
            draw_debug(self.crowd, cells=False, cones=(SIGHT, FOV))


if __name__ == "__main__":
    Stealth().run()
