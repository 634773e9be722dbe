"""Features that were built apart work together."""

import math
import pickle

import numpy as np
import pygame
import pytest

import gamepath as gp
from gamepath.level import Layout
from tests.crowd.scenes import TILE, all_in, level_of, play, thing

FRAME = 1 / 60


def reopened(things):
    return pickle.loads(pickle.dumps(things))


def run(crowd, seconds):
    track = [crowd.positions]
    for _ in range(round(seconds / FRAME)):
        crowd.update(FRAME)
        track.append(crowd.positions)
    return np.array(track)


@pytest.mark.parametrize("saved_after", [0, 0.2, 1.5])
def test_a_heavy_solid_flyer_is_all_of_that_in_a_pickled_crowd(saved_after):
    level, at = level_of("b....#....g/.....#...../w....#.....")
    level.set_area("water", cells=[(5, 0), (5, 1), (5, 2)])
    crowd = gp.Crowd(level, None)
    crowd.add(at.b, 120, 20, solid=True, crosses="water", acceleration=200).go_to(at.g)
    crowd.add(at.w, 120, 20).go_to((at.g[0], at.w[1]))
    run(crowd, saved_after)

    twin = reopened(crowd)
    bat, walker = twin.agents
    track = run(twin, 6)
    assert (track == run(crowd, 6)).all()
    assert (bat.position, bat.state, walker.state) == (at.g, "arrived", "no_path")
    velocities = np.diff(track[:, 0], axis=0) / FRAME
    assert np.hypot(*np.diff(velocities, axis=0).T).max() <= 200 * FRAME * 1.01

    twin.add((at.g[0] - 100, at.g[1]), 120, 20).go_to(at.g)
    assert (run(twin, 3)[:, 0] == at.g).all()


@pytest.mark.parametrize("number", [1, 14])
@pytest.mark.parametrize("y_down", [False, True])
@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_link_joins_the_halves_of_a_hexagonal_map(axis, y_down, number):
    grid = gp.Grid.from_text(".....##.....\n" * 8, tiling="hexagonal", stagger_axis=axis)
    layout = Layout("hexagonal", 12, 8, (32, 32), stagger_axis=axis, hex_side=16, y_down=y_down)
    level, taken = gp.Level(grid, layout), []
    crowd, goal = gp.Crowd(level, None), level.to_point((10, 2))
    for index in range(number):
        start = level.to_point((index % 3, 1 + index // 3))
        crowd.add(start, size=12, on_link=lambda *news: taken.append(news)).go_to(goal)
    play(crowd, 1)
    assert all_in(crowd, "no_path")()

    stairs = level.link(level.to_point((2, 6)), level.to_point((9, 6)))
    play(crowd, 15, until=all_in(crowd, "arrived"))
    assert all_in(crowd, "arrived")()
    assert len(taken) == number
    assert set(taken) == {(agent, stairs) for agent in crowd.agents}
    assert all(math.dist(agent.position, goal) < 4 * 12 for agent in crowd.agents)


LEDGES = "............\n.........###\n............\n.....###....\n............\n############"


@pytest.mark.parametrize("is_pickled", [False, True])
def test_a_pygame_sprite_jumps_up_ledges_as_its_mirror_image_does(is_pickled):
    height, jumper = 6 * TILE, {"speed": 150, "gravity": 900, "jump_speed": 400}
    upright = gp.Crowd(gp.Level(gp.Grid.from_text(LEDGES), TILE), None)
    upright.add((16, 44), size=(16, 24), **jumper).chase(thing((368, 172)))
    flipped = gp.Crowd(gp.Level(gp.Grid.from_text(LEDGES), TILE, y_down=True), None)
    sprite = pygame.sprite.Sprite()
    sprite.rect = pygame.FRect(8, height - 56, 16, 24)
    flipped.add(sprite, **jumper).chase(thing((368, height - 172)))
    if is_pickled:
        upright, flipped = reopened((upright, flipped))

    mirrored = run(flipped, 5) * (1, -1) + (0, height)
    assert mirrored == pytest.approx(run(upright, 5), abs=0.01)
    (agent,) = flipped.agents
    assert agent.state == "arrived"
    assert agent.body.rect.bottom == pytest.approx(TILE, abs=0.1)


def test_a_key_given_after_loading_opens_a_link_for_an_archer_alone():
    level, at = level_of("a..s#t........p/b...#..........")
    level.link(at.s, at.t, 30, area="key")
    crowd, player = gp.Crowd(level, None), thing(at.p)
    for start in (at.a, at.b):
        crowd.add(start, size=20, acceleration=600, turn_rate=360).keep_range(player, 80, 120)
    run(crowd, 1)

    crowd, player = reopened((crowd, player))
    archer, other = crowd.agents
    archer.crosses = "key"
    run(crowd, 8)
    assert (archer.state, other.state) == ("arrived", "no_path")
    assert 80 <= math.dist(archer.position, player.position) <= 120.01
    assert crowd.seeing(player, fov=20) == [archer]
