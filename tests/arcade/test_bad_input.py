"""Whatever a game passes, gamepath.arcade answers or raises a clear error."""

import arcade

import gamepath as gp
import gamepath.arcade
from tests.level.odd_arguments import ODD_VALUES, each_argument, is_refused

FIELD = {"grid_size": 32, "left": 0, "right": 128, "bottom": 0, "top": 128}
# None stands for a right value that `right_values` makes.
CALLS = {
    "from_tilemap": {
        **dict.fromkeys(["tile_map", "walls", "costs", "floor", "see_through"]),
        **{"subdivide": 1, "diagonal": "never", "diagonal_cost": 1, "cost_on": "mean"},
    },
    "from_sprites": {"walls": None, "cell_size": 32, "bounds": None, "diagonal": "never"},
    "draw_debug": {"subject": None, "cells": True, "areas": None, "cones": (50, 90)},
    "draw_cones": {"crowd": None, "max_distance": 50, "fov": 90, "agents": None, "colour": [9] * 4},
    "AStarBarrierList": {"moving_sprite": None, "blocking_sprites": None, **FIELD},
    "astar_calculate_path": {
        "start_point": (0, 0),
        "end_point": (96, 96),
        "astar_barrier_list": None,
        "diagonal_movement": True,
    },
}


def right_values(call):
    enemy, walls = arcade.SpriteSolidColor(20, 20), [arcade.SpriteSolidColor(32, 32, 64, 64)]
    crowd = gp.Crowd(gp.Level(gp.Grid.from_text("..\n.#")))
    crowd.level.set_area("Water", cells=[(0, 0)])
    crowd.add((16, 16), size=10)
    match call:
        case "from_tilemap":
            return {"tile_map": arcade.load_tilemap(":resources:tiled_maps/test_map_1.json")}
        case "from_sprites":
            return {"walls": walls}
        case "draw_debug":
            return {"subject": crowd}
        case "draw_cones":
            return {"crowd": crowd}
        case "AStarBarrierList":
            return {"moving_sprite": enemy, "blocking_sprites": walls}
    return {"astar_barrier_list": gamepath.arcade.AStarBarrierList(enemy, walls, **FIELD)}


@each_argument(CALLS)
def test_each_argument_is_taken_or_refused(window, call, name):
    function, right = getattr(gamepath.arcade, call), CALLS[call] | right_values(call)
    assert not is_refused(function, right)
    refused = [value for value in ODD_VALUES if is_refused(function, right | {name: value})]
    assert len(refused) > len(ODD_VALUES) / 2
    assert not is_refused(function, right)
