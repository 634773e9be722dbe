"""A platformer like that of arcade's tutorial, with zombies that give chase. Use the arrow keys.

Only five lines are gamepath's: two imports, and the three that name `self.crowd`.
"""

import arcade
from arcade.key import LEFT, RIGHT, UP

import gamepath as gp
from gamepath.arcade import from_tilemap

SPEED, GRAVITY, JUMP_SPEED = 5, 1, 21  # For a frame, as arcade has them.
ZOMBIE = {"speed": 240, "gravity": 3600, "jump_speed": 1260, "avoid": {"Don't Touch": 50}}
CHARACTERS = ":resources:images/animated_characters"


class Platformer(arcade.Window):
    def __init__(self):
        super().__init__(1280, 720, "Platformer")
        self.background_color = arcade.csscolor.CORNFLOWER_BLUE
        self.lens = arcade.Camera2D()
        self.setup()

    def setup(self):
        tile_map = arcade.load_tilemap(
            ":resources:tiled_maps/map2_level_1.json", scaling=0.5, use_spatial_hash=True
        )
        self.scene = arcade.Scene.from_tilemap(tile_map)
        self.player = arcade.Sprite(f"{CHARACTERS}/robot/robot_idle.png", 1, 128, 256)
        self.scene.add_sprite("Player", self.player)
        self.physics = arcade.PhysicsEnginePlatformer(
            self.player, walls=self.scene["Platforms"], gravity_constant=GRAVITY
        )
        self.crowd = gp.Crowd(from_tilemap(tile_map))
        for x in (1800, 2100, 2400):
            zombie = arcade.Sprite(f"{CHARACTERS}/zombie/zombie_idle.png", 1, x, 256)
            self.scene.add_sprite("Zombies", zombie)
            self.crowd.add(zombie, **ZOMBIE).chase(self.player, on_reach=self.on_caught)

    def on_caught(self, agent):
        self.setup()

    def on_key_press(self, key, modifiers):
        if key == UP and self.physics.can_jump():
            self.player.change_y = JUMP_SPEED

    def on_update(self, delta_time):
        self.player.change_x = SPEED * (self.keyboard[RIGHT] - self.keyboard[LEFT])
        self.physics.update()
        self.crowd.update(delta_time)
        for coin in self.player.collides_with_list(self.scene["Coins"]):
            coin.kill()
        if self.player.top < 0 or self.player.collides_with_list(self.scene["Don't Touch"]):
            self.setup()
        self.lens.position = max(self.player.center_x, 640), max(self.player.center_y, 360)

    def on_draw(self):
        self.clear()
        with self.lens.activate():
            self.scene.draw()


if __name__ == "__main__":
    Platformer().run()
