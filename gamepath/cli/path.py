"""Print the cheapest path between two places, and its cost."""

import argparse
import json

from gamepath.cli.maps import Cell, add_map_options, add_output_options, find_cell, load_level
from gamepath.cli.picture import Picture
from gamepath.grid import Grid


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .tmx, .tmj, .json, .map or .txt file")
    parser.add_argument("start", metavar="FROM", help="a cell as X,Y, or an object's name or #id")
    parser.add_argument("goal", metavar="TO", help="the same")
    add_output_options(parser)
    add_map_options(parser)


def run(arguments: argparse.Namespace) -> int:
    level = load_level(arguments)
    start, goal = find_cell(level, arguments.start), find_cell(level, arguments.goal)
    path = level.grid.find_path(start, goal)
    cells = [] if path is None else path.cells.tolist()
    why_not = _why_not(level.grid, start, goal) if path is None else None
    if arguments.png:
        picture = Picture(level)
        picture.line(cells)
        picture.mark(level.to_point(start), arguments.start, is_problem=path is None)
        picture.mark(level.to_point(goal), arguments.goal, is_problem=path is None)
        picture.save(arguments.png)
    if arguments.json:
        cost = None if path is None else path.cost
        print(
            json.dumps(
                {"start": start, "goal": goal, "cost": cost, "cells": cells, "why_not": why_not}
            )
        )
    elif path is None:
        print(f"No path: {why_not}")
    else:
        print(" ".join(f"{x},{y}" for x, y in cells))
        print(f"Cost {path.cost:.10g}, steps {len(cells) - 1}")
    return int(path is None)


def _why_not(grid: Grid, start: Cell, goal: Cell) -> str:
    for name, (x, y) in (("start", start), ("goal", goal)):
        if not grid.walkable[y, x]:
            return f"the {name}, cell {x},{y}, is in a wall"
    return f"walls part cell {start[0]},{start[1]} from cell {goal[0]},{goal[1]}"
