"""Click to build towers. Creeps make for the nearer exit, and keep out of range if they can."""

import math

import arcade
import numpy as np

import gamepath as gp
from gamepath.arcade import draw_debug

MAP = """
    ############################
    #..........................#
    #...........................
    #.......#########..........#
    #.......#########....###...#
    #....................###...#
    #..........................#
    ............####...........#
    #...........####...........#
    #..........................#
    #....................###...#
    #.......#########....###...#
    #.......#########..........#
    #..........................#
    #...........................
    ############################
"""
GATE, EXITS = (0, 7), [(27, 2), (27, 14)]
RANGE = 100


class TowerDefence(arcade.Window):
    def __init__(self):
        super().__init__(896, 512, "Tower defence")
        self.level = gp.Level(gp.Grid.from_text(MAP), tile_size=32)
        self.level.set_area("danger", [])
        self.crowd = gp.Crowd(self.level)
        self.exits = [self.level.to_point(cell) for cell in EXITS]
        self.towers, self.creeps = arcade.SpriteList(), arcade.SpriteList()
        self.shots, self.next_creep, self.escaped = [], 0, 0

    def on_mouse_press(self, x, y, button, modifiers):
        grid, cell = self.level.grid, self.level.to_cell((x, y))
        leaves_a_way = any(grid.reachable(GATE, end, blocked=[cell]) for end in EXITS)
        if grid.walkable[cell[::-1]] and cell != GATE and leaves_a_way:
            self.towers.append(arcade.SpriteSolidColor(28, 28, *self.level.to_point(cell)))
            self.level.block(self.towers[-1])
            views = [grid.field_of_view(self.level.to_cell(t), RANGE / 32) for t in self.towers]
            self.level.set_area("danger", cells=np.any(views, axis=0))

    def on_escape(self, agent):
        agent.body.kill()
        self.escaped += 1
        self.set_caption(f"Tower defence: {self.escaped} escaped")

    def on_update(self, delta_time):
        self.next_creep -= delta_time
        if self.next_creep <= 0:
            self.next_creep = 0.5
            creep = arcade.SpriteCircle(8, arcade.color.LIME_GREEN)
            creep.position, creep.health = self.level.to_point(GATE), 1
            self.creeps.append(creep)
            agent = self.crowd.add(creep, speed=90, avoid={"danger": 5})
            agent.go_to(self.exits, stop_at=12, on_reach=self.on_escape)
        self.shots = []
        for tower in self.towers:
            if targets := [agent.body for agent in self.crowd.seeing(tower, RANGE)]:
                creep = min(targets, key=lambda creep: math.dist(creep.position, tower.position))
                self.shots += [tower.position, creep.position]
                creep.health -= delta_time
                if creep.health <= 0:
                    creep.kill()  # Its agent leaves the crowd by itself.
        self.crowd.update(delta_time)

    def on_draw(self):
        self.clear()
        draw_debug(self.crowd)
        self.towers.draw()
        self.creeps.draw()
        if self.shots:
            arcade.draw_lines(self.shots, arcade.color.YELLOW, 2)


if __name__ == "__main__":
    TowerDefence().run()
