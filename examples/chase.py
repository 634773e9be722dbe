"""A whole chase game. Move with the arrow keys."""

from pathlib import Path

import arcade
from arcade.key import DOWN, LEFT, RIGHT, UP

import gamepath as gp
from gamepath.arcade import from_tilemap


class Chase(arcade.Window):
    def __init__(self):
        super().__init__(1280, 720, "Run!")
        tile_map = arcade.load_tilemap(Path(__file__).parent.parent / "maps/dungeon.tmx")
        self.scene, self.lens = arcade.Scene.from_tilemap(tile_map), arcade.Camera2D()
        self.player = self.scene["Player"][0]
        self.physics = arcade.PhysicsEngineSimple(self.player, self.scene["Walls"])
        self.crowd = gp.Crowd(from_tilemap(tile_map))
        for enemy in self.scene["Enemies"]:
            self.crowd.add(enemy, speed=120).chase(self.player, on_reach=self.on_caught)

    def on_caught(self, agent):
        self.set_caption(f"Caught by a {agent.body.properties['class']}!")

    def on_update(self, delta_time):
        held = self.keyboard
        self.player.velocity = 3 * (held[RIGHT] - held[LEFT]), 3 * (held[UP] - held[DOWN])
        self.physics.update()
        self.crowd.update(delta_time)
        self.lens.position = self.player.position

    def on_draw(self):
        self.clear()
        with self.lens.activate():
            self.scene.draw(pixelated=True)


if __name__ == "__main__":
    Chase().run()
