"""Drag a box round some soldiers, then right-click to send them somewhere in formation."""

from pathlib import Path

import arcade

import gamepath as gp
from gamepath.arcade import from_tilemap

MAPS = Path(__file__).parent.parent / "maps"


class Squad(arcade.Window):
    def __init__(self):
        super().__init__(1024, 640, "Squad")
        tile_map = arcade.load_tilemap(MAPS / "meadow.tmx", scaling=0.5)
        self.scene = arcade.Scene.from_tilemap(tile_map)
        for layer in ("Player", "Enemies", "Items"):
            self.scene.remove_sprite_list_by_name(layer)
        self.crowd = gp.Crowd(from_tilemap(tile_map))
        for x in range(120, 220, 20):
            for y in range(490, 550, 20):
                soldier = arcade.Sprite(MAPS / "sprites/guard.png", 0.5, x, y)
                self.scene.add_sprite("Soldiers", soldier)
                self.crowd.add(soldier, speed=70, size=12, acceleration=400)
        self.selected, self.corner, self.box = [], None, None

    def on_mouse_press(self, x, y, button, modifiers):
        if button == arcade.MOUSE_BUTTON_RIGHT:
            self.crowd.move_group(self.selected, (x, y))
        else:
            self.corner = x, y
            self.on_mouse_drag(x, y)

    def on_mouse_drag(self, x, y, *_):
        if self.corner:
            box = self.box = arcade.LRBT(*sorted((x, self.corner[0])), *sorted((y, self.corner[1])))
            self.selected = [agent for agent in self.crowd.agents if box.overlaps(agent.body.rect)]

    def on_mouse_release(self, x, y, button, modifiers):
        self.corner = self.box = None

    def on_update(self, delta_time):
        self.crowd.update(delta_time)

    def on_draw(self):
        self.clear()
        self.scene.draw(pixelated=True)
        for agent in self.selected:
            arcade.draw_circle_outline(*agent.position, 10, arcade.color.WHITE)
        if self.box:
            arcade.draw_rect_outline(self.box, arcade.color.WHITE)


if __name__ == "__main__":
    Squad().run()
