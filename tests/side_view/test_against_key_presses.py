"""An enemy gets wherever a player can that presses keys perfectly, and has 90% of its jump."""

import arcade
import numpy as np
import pytest
import shapely

import gamepath as gp
from gamepath.arcade import from_tilemap
from tests.side_view.key_presses import standing_places, stretches
from tests.side_view.scenes import TUTORIAL, chase, check_physics, player_of, random_scene

# A map of arcade's, where the enemy starts, and its scale. The upper part of one is reached only
# by a moving platform, and two maps are made for sprites of half the size.
GAMES = [
    ("map", (128, 128), 1),
    ("map2_level_1", (128, 256), 1),
    ("map2_level_2", (128, 128), 1),
    ("map_with_ladders", (128, 128), 1),
    ("map_with_ladders", (700, 704), 1),
    ("level_1", (128, 128), 0.5),
    ("level_2", (196, 128), 0.5),
]
ZOMBIE = ":resources:images/animated_characters/zombie/zombie_idle.png"


def places_for_player(places, size, most):
    """The centre of a body in the middle of each stretch. Of the steps of slopes, only a few."""
    found = [(last > first, (first + last) / 2, y) for y, first, last in stretches(places)]
    wide, narrow = ([place[1:] for place in found if place[0] == kind] for kind in (True, False))
    return np.array(wide + narrow[:: len(narrow) // most + 1]) + np.array(size) / 2


@pytest.mark.parametrize("seed", range(15))
def test_random_levels(seed):
    scene, rate = random_scene(seed), [20, 60, 144][seed % 3]
    start = np.subtract(scene.a, np.array(scene.size) / 2).astype(int).tolist()
    solid, ladders, platforms = map(scene.pixels, "#H=")
    places = standing_places(solid, scene.size, start, 3, 13, ladders, platforms)
    powers = {"speed": 3 * 60, "gravity": 3600, "jump_speed": 13 * 60 / 0.9}
    agent = scene.add(**powers)
    for place in places_for_player(places, scene.size, 8).tolist():
        agent.position = scene.a
        points = chase(scene.crowd, agent, player_of(scene.size, tuple(place)), 1 / rate)
        assert agent.state == "arrived", (place, agent.why())
        scene.check(points, 1 / rate, **powers)


def outline_of(sprites):
    corners = [sprite.hit_box.get_adjusted_points() for sprite in sprites]
    return shapely.union_all([shapely.Polygon(each).buffer(0) for each in corners])


def pixels_under(sprites, shape):
    mask = np.zeros(shape, bool)
    for sprite in sprites:
        ys, xs = np.mgrid[
            max(int(sprite.bottom), 0) : min(int(sprite.top) + 1, shape[0]),
            max(int(sprite.left), 0) : min(int(sprite.right) + 1, shape[1]),
        ]
        mask[ys, xs] |= shapely.contains_xy(outline_of([sprite]), xs + 0.5, ys + 0.5)
    return mask


@pytest.fixture(scope="module", params=GAMES, ids=lambda game: game[0])
def game(request):
    """The map, the start, the scale and the size of the body, and where a player can stand."""
    name, start, scale = request.param
    tile_map = arcade.load_tilemap(f":resources:tiled_maps/{name}.json", 0.5, use_spatial_hash=True)
    layers, shape = tile_map.sprite_lists, (tile_map.height * 64, tile_map.width * 64)
    solid, ladders = (
        pixels_under(layers.get(name, ()), shape) for name in ("Platforms", "Ladders")
    )
    size = int(68 * scale), int(102 * scale)
    corner = start[0] - size[0] // 2, start[1] - size[1] // 2
    places = places_for_player(standing_places(solid, size, corner, 5, 18, ladders), size, 6)
    assert len(places) >= 3
    return tile_map, start, scale, size, places.tolist()


def test_arcades_maps(game):
    tile_map, start, _, size, places = game
    layers, crowd = tile_map.sprite_lists, gp.Crowd(from_tilemap(tile_map), budget_ms=None)
    walls, ladders = outline_of(layers["Platforms"]), outline_of(layers.get("Ladders", ()))
    # Bodies may overlap a collision shape by a sixteenth of a tile, and float as far above it.
    walls, holds = walls.buffer(-4), ladders.union(walls.buffer(24))
    agent = crowd.add(start, size=size, **TUTORIAL)
    for place in places:
        agent.position = start
        points = chase(crowd, agent, player_of(size, tuple(place)), 1 / 30)
        assert agent.state == "arrived", (place, agent.why())
        check_physics(points, size, 1 / 30, walls, holds, step=8)


def test_arcades_maps_with_arcades_physics(game):
    tile_map, start, scale, size, places = game
    layers, crowd = tile_map.sprite_lists, gp.Crowd(from_tilemap(tile_map), budget_ms=None)
    zombie = arcade.Sprite(ZOMBIE, scale)
    engine = arcade.PhysicsEnginePlatformer(
        zombie, walls=layers["Platforms"], ladders=layers.get("Ladders"), gravity_constant=1
    )
    agent = crowd.add(zombie, move=False, **TUTORIAL)

    def move():
        assert abs(agent.velocity[0]) <= 300 + 1e-6 and agent.velocity[1] <= 1200 + 1e-6
        zombie.velocity = agent.velocity[0] / 60, agent.velocity[1] / 60
        engine.update()

    for place in places:
        zombie.position = start[0], start[1] + 13
        chase(crowd, agent, player_of(size, tuple(place)), 1 / 60, move)
        assert agent.state == "arrived", (place, zombie.position, agent.why())
