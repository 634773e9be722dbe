"""One agent: its body, its speed and its arrival."""

import itertools
import math

import arcade
import numpy as np
import pytest

import gamepath as gp
from tests.crowd.scenes import (
    all_in,
    in_walls,
    level_of,
    open_level,
    play,
    seconds_to_arrive,
    thing,
    walls_of,
)

ROOMS = """
    ......#......
    .A....#....B.
    .............
    ......#......
    ......#......
    ......#......
    .............
    .............
"""


def chaser(text, size=20, speed=120, stop_at=0, **options):
    level, marks = level_of(text, **options)
    crowd, target = gp.Crowd(level, None), thing(marks.B)
    return crowd, crowd.add(marks.A, speed, size).chase(target, stop_at), target


def sprite_at(point, side=20):
    return arcade.SpriteSolidColor(side, side, *point)


def test_it_walks_straight_across_open_ground():
    crowd = gp.Crowd(open_level(60, 30), None)
    agent = crowd.add((20, 30), 300, 20).go_to((1800, 700))
    crowd.update(0)
    assert agent.path == [pytest.approx((1800, 700))]
    assert seconds_to_arrive(crowd) == pytest.approx(math.hypot(1780, 670) / 300, abs=1 / 60)
    assert (agent.position, agent.path) == ((1800, 700), [])


def test_a_goal_in_its_own_cell_is_walked_to_directly():
    crowd = gp.Crowd(open_level(3, 3), None)
    crowd.add((34, 34), 60).go_to((34, 44))
    assert play(crowd, 1)[:, 0, 0] == pytest.approx(34)
    assert crowd.positions.tolist() == [[34, 44]]


@pytest.mark.parametrize("speed", [120, 400, 2000])
def test_arrival_takes_as_long_at_any_frame_rate(speed):
    times = [seconds_to_arrive(chaser(ROOMS, speed=speed)[0], fps) for fps in (10, 60, 240)]
    assert times[0] == pytest.approx(times[2], abs=0.1)
    assert times[1] == pytest.approx(times[2], abs=1 / 60)


@pytest.mark.parametrize("dt", [0.5, 3600])
def test_one_long_frame_neither_overshoots_nor_tunnels(dt):
    crowd, agent, _ = chaser("A#B/.#./.#./...", size=32, speed=2000)
    crowd.update(dt)
    assert (agent.state, agent.position) == ("arrived", pytest.approx((80, 96), abs=0.3))


def test_mud_slows_it_and_smoothing_goes_round():
    crowd, agent, _ = chaser("A~~~~B", size=0, costs={"~": 4})
    assert seconds_to_arrive(crowd, 10) == pytest.approx((1 + 4 * 4) * 32 / 120, abs=0.1)
    crowd, agent, _ = chaser("A.~~~.B/..~~~../.......", costs={"~": 4})
    cells = crowd.level.layout.cells_at(play(crowd, 4)[:, 0])
    assert (agent.state, crowd.level.grid.cost[cells[:, 1], cells[:, 0]].max()) == ("arrived", 1)


def test_on_a_four_way_grid_it_keeps_to_the_axes():
    crowd, agent, _ = chaser(ROOMS, diagonal="never")
    crowd.update(0)
    corners = np.array([agent.position, *agent.path])
    assert np.abs(np.diff(corners, axis=0)).min(axis=1) == pytest.approx(0)
    steps = np.abs(np.diff(play(crowd, 5)[:, 0], axis=0))
    assert agent.state == "arrived"
    assert (steps.min(axis=1) > 1e-9).sum() < len(corners)


@pytest.mark.parametrize(("size", "state"), [(0, "arrived"), (4, "no_path")])
def test_only_a_point_squeezes_between_walls_that_touch(size, state):
    crowd, agent, _ = chaser("#B/A#", size, diagonal="always")
    crowd.update(1)
    assert agent.state == state


@pytest.mark.parametrize(("size", "door_y"), [(32, 176), (40, 32), (64, 32)])
def test_a_body_takes_the_nearest_door_that_it_fits(size, door_y):
    crowd, agent, _ = chaser(ROOMS, size)
    track = play(crowd, 8)[:, 0]
    assert agent.state == "arrived"
    assert track[np.abs(track[:, 0] - 208).argmin(), 1] == pytest.approx(door_y, abs=12)


def test_an_off_centre_hit_box_fits_its_door_however_the_sprite_turns():
    level, marks = level_of(ROOMS)
    sprite = sprite_at(marks.A, 64)
    corners = [(-2, -30), (30, -30), (30, 2), (-2, 2)]
    sprite.hit_box = arcade.hitbox.RotatableHitBox(corners, position=marks.A)
    sprite.angle, crowd = 30, gp.Crowd(level, None)
    agent = crowd.add(sprite).go_to(marks.B)
    assert crowd.boxes.tolist() == [[46, 178, 78, 210]]
    track = play(crowd, 4, each=lambda frame: setattr(sprite, "angle", frame * 7))
    assert (agent.size, agent.state, sprite.position) == ((32, 32), "arrived", marks.B)
    assert track[:, 0, 1].min() > 150


def test_one_that_starts_in_a_wall_walks_out_the_nearest_way_then_chases():
    crowd, agent, _ = chaser(ROOMS)
    agent.position = (200, 110)
    track = play(crowd, 6)[:, 0]
    assert track[9] == pytest.approx((182, 110))
    assert np.hypot(*np.diff(track, axis=0).T).max() <= 2 + 1e-9
    assert agent.state == "arrived"


def test_an_idle_one_walks_out_of_a_door_that_closes_on_it_and_in_from_off_the_map():
    level, _ = level_of(ROOMS)
    crowd = gp.Crowd(level, None)
    crowd.add((212, 176), size=20)
    crowd.add((-100, 100), size=20)
    level.block((208, 176))
    assert play(crowd, 2)[-1] == pytest.approx(np.array([(234, 176), (10, 100)]))


def test_a_body_that_fits_nowhere_says_so():
    crowd, agent, _ = chaser("A.B", size=500)
    crowd.update(1)
    assert (agent.state, agent.position) == ("no_path", (16, 16))
    assert "fits nowhere" in agent.why()


@pytest.mark.parametrize("size", [20, 40, 70])
def test_a_target_in_a_corner_is_reached(size):
    crowd = gp.Crowd(open_level(8, 8), None)
    crowd.add((200, 200), size=size).chase(thing((1, 1)))
    assert seconds_to_arrive(crowd) < 2.5


def test_it_comes_as_near_as_its_body_allows_to_a_target_in_a_niche():
    crowd, agent, _ = chaser("....###/.A....B/....###", size=40)
    play(crowd, 2)
    assert (agent.state, agent.position) == ("no_path", pytest.approx((108, 48)))


def test_a_target_behind_a_thin_wall_is_not_reached():
    crowd, agent, _ = chaser("A#B/.#./.#./...", stop_at=100)
    assert seconds_to_arrive(crowd) > 1
    assert agent.position[0] > 60


@pytest.mark.parametrize("fps", [10, 240])
def test_it_stops_at_the_gap_asked_for_between_hit_boxes(fps):
    crowd = gp.Crowd(open_level(20, 3), None)
    agent = crowd.add((20, 48), 400, 20).chase(sprite_at((500, 48), 30), stop_at=50)
    play(crowd, 3, fps)
    assert agent.position == pytest.approx((500 - 15 - 50 - 10, 48), abs=0.3)


def test_it_carries_on_from_where_the_game_puts_its_sprite():
    level, marks = level_of(ROOMS)
    crowd, sprite = gp.Crowd(level, None), sprite_at(marks.A)
    agent = crowd.add(sprite).go_to(marks.B)
    for place in [(100, 110), (300, 40), (30, 200)]:
        play(crowd, 1)
        sprite.position = place
        crowd.update(1 / 60)
        assert math.dist(sprite.position, place) == pytest.approx(2, abs=0.1)
    seconds_to_arrive(crowd)
    sprite.center_x -= 20
    play(crowd, 1)
    assert (agent.state, sprite.position) == ("arrived", marks.B)


def test_growing_makes_it_take_the_wide_door():
    crowd, agent, _ = chaser(ROOMS, stop_at=30)
    play(crowd, 0.3)
    agent.size, agent.speed = 40, 240
    track = play(crowd, 5)[:, 0]
    assert (agent.state, track[:, 1].min() < 50) == ("arrived", True)
    assert np.abs(track[-1] - (368, 208)).max() > 40


def test_a_game_can_move_the_body_itself_from_the_velocity():
    level, marks = level_of(ROOMS)
    blocked = level.layout.centres(np.argwhere(~level.grid.walkable)[:, ::-1])
    walls = arcade.SpriteList(lazy=True, use_spatial_hash=True)
    walls.extend(sprite_at(point, 32) for point in blocked.tolist())
    crowd, sprite = gp.Crowd(level, None), sprite_at(marks.A)
    agent, engine = crowd.add(sprite, move=False), arcade.PhysicsEngineSimple(sprite, walls)
    agent.go_to(marks.B)
    crowd.update(1 / 60)
    assert (sprite.position, math.hypot(*agent.velocity)) == (marks.A, pytest.approx(120))
    for _ in range(200):
        crowd.update(1 / 60)
        sprite.velocity = agent.velocity[0] / 60, agent.velocity[1] / 60
        engine.update()
    assert (agent.state, agent.velocity, crowd.stats.searches) == ("arrived", (0, 0), 1)
    assert sprite.position == pytest.approx(marks.B, abs=0.5)


LAYOUTS = [
    ("orthogonal", (48, 24), {}),
    ("isometric", (64, 32), {}),
    ("oblique", (32, 32), {"skew": (12, 4)}),
    *(
        (orientation, (64, 56), {"stagger_axis": axis, "stagger_index": index, "hex_side": side})
        for (orientation, side), axis, index in itertools.product(
            [("staggered", 0), ("hexagonal", 30)], "xy", ["odd", "even"]
        )
    ),
]


@pytest.mark.parametrize(("orientation", "tile", "more"), LAYOUTS)
def test_it_walks_every_orientation_wherever_the_grid_has_a_way(orientation, tile, more):
    layout = gp.level.Layout(orientation, 10, 10, tile, (-70.0, 15.0), **more)
    rng = np.random.default_rng(5)
    stagger = {name: value for name, value in more.items() if name.startswith("stagger")}
    grid = gp.Grid(rng.random((10, 10)) > 0.22, tiling=layout.tiling, **stagger)
    level, cells = gp.Level(grid, layout), np.argwhere(grid.walkable)[:, ::-1]
    crowd = gp.Crowd(level, None)
    for start, goal, door in (rng.choice(cells, 3, replace=False) for _ in range(6)):
        level.block(level.to_point(door))
        agent = crowd.add(level.to_point(start), 600, 12).go_to(level.to_point(goal))
        assert not in_walls(walls_of(level), crowd.boxes).any()
        play(crowd, 3, 30, all_in(crowd, "arrived"))
        assert agent.state == ("arrived" if grid.reachable(start, goal) else "no_path")
        agent.remove()
        level.unblock(level.to_point(door))


def test_on_an_isometric_map_a_sprite_stands_on_its_feet():
    level = gp.Level(gp.Grid(np.ones((5, 5))), gp.level.Layout("isometric", 5, 5, (64, 32)))
    crowd = gp.Crowd(level, None)
    width, height = crowd.add(arcade.SpriteSolidColor(60, 100, 160, 120)).size
    assert width / 64 + height / 32 <= 1
    assert crowd.boxes[0, 1] == 70


@pytest.mark.parametrize("stop_at", [0, 100])
def test_it_matches_the_pace_of_a_target_that_walks_away(stop_at):
    crowd, target = gp.Crowd(open_level(40, 5), None), thing((200, 80))
    agent = crowd.add((50, 80), size=20).chase(target, stop_at)
    play(crowd, 2)
    for frame in range(1, 200):
        target.position = 200 + frame, 80
        crowd.update(1 / 60)
        assert (agent.state, agent.velocity) == ("arrived", pytest.approx((60, 0), abs=1))


def test_a_tower_that_blocks_its_own_cell_is_reached_from_afar():
    level, marks = level_of(ROOMS)
    tower, crowd = sprite_at((80, 48), 28), gp.Crowd(level, None)
    level.block(tower)
    archer = crowd.add(marks.A, size=20).chase(tower, stop_at=50)
    crowd.update(0.1)
    assert archer.state == "moving"
    play(crowd, 2)
    assert (archer.state, archer.position[1]) == ("arrived", pytest.approx(122, abs=1))


def test_reach_follows_the_targets_hit_box_as_it_turns_and_shrinks():
    crowd, target = gp.Crowd(open_level(20, 9), None), arcade.SpriteSolidColor(80, 16, 400, 144)
    agent = crowd.add((50, 144), 400, 20).chase(target)
    for angle, scale in [(0, 1), (30, 1), (90, 1), (90, 0.25)]:
        target.angle, target.scale = angle, scale
        play(crowd, 1)
        assert agent.position[0] + 10 == pytest.approx(target.left, abs=0.1)


def test_on_four_way_mud_it_still_ends_on_its_point():
    level, _ = level_of("..~../.~.../.....", costs={"~": 3}, diagonal="never")
    crowd = gp.Crowd(level, None)
    agent = crowd.add((16, 16), 2000, 10)
    for goal in np.random.default_rng(0).uniform(6, (154, 90), (40, 2)).tolist():
        agent.go_to(goal)
        crowd.update(1)
        assert list(agent.position) == goal


def test_knocked_deep_into_a_thin_wall_it_comes_out_where_it_went_in():
    crowd = gp.Crowd(open_level(9, 3, np.s_[:, 4]), None)
    agent = crowd.add((116, 48), size=20)
    for shove in (0, 20, 20):
        agent.position = agent.position[0] + shove, 48
        crowd.update(1 / 60)
    assert play(crowd, 1)[-1, 0] == pytest.approx((118, 48))
