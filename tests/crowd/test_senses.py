"""Cones of sight, hearing and facing."""

import math

import arcade
import numpy as np
import pytest
import shapely

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, play, random_level, thing, walls_of


@pytest.mark.parametrize("seed", range(5))
def test_seeing_and_can_see_agree_with_geometry(seed):
    rng = np.random.default_rng(seed)
    level = random_level(rng)
    crowd, walls, target = gp.Crowd(level), walls_of(level), level.nearest_fit((280, 290), 9)
    expected = []
    for point, angle in zip(rng.uniform(0, 570, (200, 2)), rng.uniform(0, 7, 200), strict=True):
        agent = crowd.add(level.nearest_fit(point, 9))
        agent.facing = 3 * math.cos(angle), 3 * math.sin(angle)
        dx, dy = np.subtract(target, agent.position)
        is_ahead = abs(math.remainder(math.atan2(dy, dx) - angle, math.tau)) <= math.radians(50)
        is_clear = not walls.intersects(shapely.LineString([agent.position, target]))
        expected += [agent] * bool(is_ahead and is_clear and math.hypot(dx, dy) <= 250)
    assert crowd.seeing(target, 250, fov=100) == expected
    assert [agent for agent in crowd.agents if agent.can_see(target, 250, fov=100)] == expected


def test_a_tower_does_not_hide_itself():
    crowd, tower = gp.Crowd(open_level(10, 10)), arcade.SpriteSolidColor(32, 32, 176, 176)
    crowd.level.block(tower)
    agent = crowd.add((48, 176), size=20)
    assert (agent.can_see(tower), crowd.seeing(tower)) == (True, [agent])


def test_walls_muffle_hearing_and_not_nearness():
    level, marks = level_of("N#A.B/.#.../.#.../.#.../C....")
    crowd = gp.Crowd(level)
    b, c, a = (crowd.add(point) for point in (marks.B, marks.C, marks.A))
    assert crowd.near(marks.N, 128) == [a, b, c]
    assert crowd.near(marks.N, 128, by_path=True) == [c]
    assert crowd.near(marks.N, 10 * 32, by_path=True) == [c, a]
    assert crowd.near(a, 64) == [b]


def test_facing_is_steady_in_a_crowd():
    level = open_level(40, 20, np.s_[:10, 20], np.s_[11:, 20])
    crowd, facings = gp.Crowd(level, None), []
    for index in range(60):
        crowd.add(level.to_point((3 + index % 6, 5 + index // 6)), size=20).chase(
            thing((1100, 300))
        )
    play(crowd, 18, each=lambda _: facings.append(crowd.facings))
    flips = np.diff(np.array(facings)[:, :, 0] < 0, axis=0).sum(axis=0)
    assert np.ptp(np.array(facings)[:, 0, 1]) > 0.3
    assert np.hypot(*crowd.facings.T) == pytest.approx(1, abs=1e-5)
    assert (flips.mean() < 2, flips.max() <= 8) == (True, True)


def test_it_turns_no_faster_than_its_rate_and_faces_a_target_in_reach():
    crowd, target = gp.Crowd(open_level(20, 20), None), thing((100, 300))
    agent = crowd.add((300, 300), size=20, turn_rate=90).chase(target, stop_at=150)
    play(crowd, 1)
    assert abs(agent.facing[1]) == pytest.approx(1, abs=1e-3)
    target.position = agent.position[0], 200
    play(crowd, 3)
    assert agent.facing == pytest.approx((0, -1), abs=1e-3)


@pytest.mark.parametrize("diagonal", ["both_free", "always"])
def test_seeing_agrees_with_the_level_on_edges_in_walls_and_off_the_map(diagonal):
    rng = np.random.default_rng(0)
    level = gp.Level(gp.Grid(rng.random((12, 12)) > 0.15, diagonal=diagonal), 32)
    crowd, tower = gp.Crowd(level), arcade.SpriteSolidColor(96, 64, 176, 192)
    level.block(tower)
    points = [(16.0 * x, 16.0 * y) for x in range(-2, 27) for y in range(-2, 27)]
    agents = [crowd.add(point) for point in points]
    for target in [tower, *points[::7]]:
        assert crowd.seeing(target) == [it for it in agents if level.can_see(it.position, target)]
