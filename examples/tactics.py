"""A small tactics game. Click a knight, then a cell in its range or a goblin beside that range.

The goblins close in when every knight has moved, or when you press Space.
"""

from dataclasses import dataclass

import arcade
import numpy as np

import gamepath as gp

MAP = """
    ########################
    #.K....#.......~~....g.#
    #.K....#..##...~~......#
    #K........##...~~..##..#
    #......#.......,,..##.g#
    ###.####..,,,..,,......#
    #......#..,,,..~~......#
    #..,,..#.......~~###.###
    #..,,......#...~~#.....#
    #......#...#.....#..g..#
    #...g..#...#...........#
    ########################
"""
ROWS = np.array([list(row) for row in MAP.split()])
COLORS = {"#": (70, 66, 80), "~": (60, 110, 190), ",": (125, 95, 60), ".": (120, 160, 100)}
TILE, SIGHT, KNIGHT_POINTS, GOBLIN_POINTS = 40, 7, 5, 3


@dataclass
class Unit:
    cell: tuple[int, int]
    health: int
    has_moved: bool = False


def units_at(mark, health):
    return [Unit((x, y), health) for x, y in np.argwhere(mark == ROWS.T).tolist()]


def square(cell):
    return arcade.LBWH(cell[0] * TILE, (len(ROWS) - 1 - cell[1]) * TILE, TILE, TILE)


class Tactics(arcade.Window):
    def __init__(self):
        super().__init__(ROWS.shape[1] * TILE, len(ROWS) * TILE, "Click a blue knight")
        self.grid = gp.Grid(
            walkable=~np.isin(ROWS, ["#", "~"]),
            cost=np.where(ROWS == ",", 2, 1),  # Mud takes two points to enter.
            transparent=ROWS != "#",  # Water stops feet, but not sight.
            diagonal_cost=1,
            cost_on="enter",
        )
        self.knights, self.goblins = units_at("K", health=4), units_at("g", health=2)
        self.selected = self.moves = self.preview = None
        self.explored = np.zeros(ROWS.shape, bool)
        self.tiles = arcade.SpriteList()
        for y, x in np.ndindex(ROWS.shape):
            self.tiles.append(arcade.SpriteSolidColor(TILE - 1, TILE - 1, *square((x, y)).center))
        self.look_round()

    def occupied(self):
        return [unit.cell for unit in self.knights + self.goblins]

    def look_round(self):
        """Lift the fog where a knight sees, and leave it thin where one has seen before."""
        self.seen = np.zeros(ROWS.shape, bool)
        for knight in self.knights:
            self.seen |= self.grid.field_of_view(knight.cell, SIGHT)
        self.explored |= self.seen
        light = np.where(self.seen, 1, 0.4 * self.explored)
        for tile, mark, share in zip(self.tiles, ROWS.flat, light.flat, strict=True):
            tile.color = [int(share * part) for part in COLORS.get(mark, COLORS["."])]

    def plan(self, x, y):
        """The selected knight's path for a click here, and the goblin that it would strike."""
        cell = self.cell_at(x, y)
        for goblin in self.goblins:
            if goblin.cell == cell and self.seen[cell[::-1]]:
                start = self.selected.cell
                path = self.grid.find_path(start, cell, blocked=self.occupied(), within=1)
                return (path, goblin) if path and path.cost <= KNIGHT_POINTS else (None, None)
        return self.moves.path_to(cell), None

    def cell_at(self, x, y):
        return int(x // TILE), len(ROWS) - 1 - int(y // TILE)

    def on_mouse_motion(self, x, y, dx, dy):
        self.preview = self.plan(x, y)[0] if self.selected else None

    def on_mouse_press(self, x, y, button, modifiers):
        for knight in self.knights:
            if knight.cell == self.cell_at(x, y) and not knight.has_moved:
                self.selected, self.preview, units = knight, None, self.occupied()
                self.moves = self.grid.movement_range(knight.cell, KNIGHT_POINTS, blocked=units)
                return
        path, goblin = self.plan(x, y) if self.selected else (None, None)
        if path:
            self.selected.cell, self.selected.has_moved = path[-1], True
            self.selected = self.moves = self.preview = None
            if goblin:
                self.strike(goblin, self.goblins)
            self.look_round()
            if all(knight.has_moved for knight in self.knights):
                self.end_turn()

    def on_key_press(self, symbol, modifiers):
        if symbol == arcade.key.SPACE:
            self.end_turn()

    def end_turn(self):
        for goblin in self.goblins:
            units, targets = self.occupied(), [knight.cell for knight in self.knights]
            # If other goblins bar the way, queue up behind them.
            path = self.grid.find_nearest(goblin.cell, targets, blocked=units, within=1)
            path = path or self.grid.find_nearest(goblin.cell, targets, within=1)
            moves = self.grid.movement_range(goblin.cell, GOBLIN_POINTS, blocked=units)
            goblin.cell = [cell for cell in path or [goblin.cell] if cell in moves][-1]
            for knight in self.knights:
                if np.abs(np.subtract(knight.cell, goblin.cell)).max() == 1:
                    self.strike(knight, self.knights)
                    break
        for knight in self.knights:
            knight.has_moved = False
        self.selected = self.moves = self.preview = None
        self.look_round()

    def strike(self, unit, side):
        unit.health -= 1
        side[:] = [each for each in side if each.health > 0]
        if not side:
            self.set_caption("You won!" if side is self.goblins else "The goblins won.")

    def on_draw(self):
        self.clear()
        self.tiles.draw()
        for cell in self.moves or ():
            arcade.draw_rect_filled(square(cell), (255, 255, 255, 70))
        if self.preview:
            arcade.draw_line_strip([square(cell).center for cell in self.preview], (255, 230, 0), 3)
        for unit in self.knights:
            self.draw_unit(unit, (90, 100, 130) if unit.has_moved else (40, 70, 220))
        for unit in self.goblins:
            if self.seen[unit.cell[::-1]]:
                self.draw_unit(unit, (200, 40, 40))

    def draw_unit(self, unit, color):
        x, y = square(unit.cell).center
        arcade.draw_circle_filled(x, y, 0.42 * TILE, color)
        for pip in range(unit.health):
            arcade.draw_circle_filled(x + 7 * pip - 3.5 * (unit.health - 1), y, 2.5, (255,) * 3)


if __name__ == "__main__":
    Tactics().run()
