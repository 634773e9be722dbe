"""A path to the mouse. stand_in_before.py and stand_in_after.py differ in one import.

arcade's own A* gives up on the far end of the maze. The stand-in does not.
"""

import arcade

from gamepath.arcade import AStarBarrierList, astar_calculate_path

CELL, COLUMNS, ROWS = 16, 64, 40


class Maze(arcade.Window):
    def __init__(self):
        width, height = COLUMNS * CELL, ROWS * CELL
        super().__init__(width, height, "Move the mouse")
        self.enemy = arcade.SpriteSolidColor(12, 12, CELL, CELL, arcade.color.RED)
        self.walls = arcade.SpriteList(use_spatial_hash=True)
        for column in range(6, COLUMNS, 6):
            gap = 3 if column % 12 == 0 else ROWS - 3
            for row in set(range(ROWS + 1)) - {gap}:
                self.walls.append(arcade.SpriteSolidColor(CELL, CELL, column * CELL, row * CELL))
        self.barriers = AStarBarrierList(self.enemy, self.walls, CELL, 0, width, 0, height)
        self.path = None

    def on_mouse_motion(self, x, y, dx, dy):
        self.path = astar_calculate_path(self.enemy.position, (x, y), self.barriers)

    def on_draw(self):
        self.clear()
        self.walls.draw()
        arcade.draw_sprite(self.enemy)
        if self.path:
            arcade.draw_line_strip(self.path, arcade.color.CYAN)


if __name__ == "__main__":
    Maze().run()
