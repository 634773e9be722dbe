"""How well many move together. Rates are in bodies a second of the game's time."""

import math

import numpy as np
import pytest
from scipy.spatial import cKDTree

import gamepath as gp
from tests.crowd.scenes import open_level, play, thing


def record(crowd, until, most=3600):
    track = [crowd.positions]
    while not until(track[-1]) and len(track) < most:
        crowd.update(1 / 60)
        track.append(crowd.positions)
    assert len(track) < most
    return np.array(track)


def closest(track, every=5):
    return min(cKDTree(at).query(at, 2)[0][:, 1].min() for at in track[::every])


def jerks_a_second(track):
    return (np.hypot(*np.diff(track, 2, axis=0).T) * 60 > 60).mean() * 60


@pytest.mark.parametrize("share", [True, False])
@pytest.mark.parametrize(
    ("opening", "count", "rate"), [(1, 120, 5), (2, 200, 9), (6, 400, 30), (20, 400, 40)]
)
def test_a_wider_way_round_a_wall_lets_more_through(opening, count, rate, share):
    level = open_level(70, 60, np.s_[: 31 - opening, 30], np.s_[31:, 30])
    crowd = gp.Crowd(level, None, share=share)
    for index in range(400 - count, 400):
        start = (4.5 + index % 20) * 32, (3.5 + index // 20) * 32
        crowd.add(start, 120, 20).go_to((62.5 * 32, 6.5 * 32))
    track = record(crowd, lambda at: (at[:, 0] > 30.5 * 32).mean() >= 0.95)
    passing = ((track[:, :, 0] > 30.5 * 32).mean(axis=1) >= 0.05).sum() / 60
    assert 0.9 * count / passing >= rate
    assert closest(track) >= 0.7 * 20
    assert jerks_a_second(track) <= 0.2


def test_opposing_streams_pass_in_a_corridor_without_squeezing():
    level = open_level(60, 10, np.s_[:4, 15:45], np.s_[6:, 15:45])
    crowd = gp.Crowd(level, None)
    for index in range(30):
        left = level.to_point((2 + index % 5, 2 + index // 5))
        right = left[0] + 51 * 32, left[1]
        crowd.add(left, size=20).go_to(right)
        crowd.add(right, size=20).go_to(left)
    track = record(crowd, lambda _: (crowd.states == 3).all(), most=22 * 60)
    assert closest(track) >= 0.7 * 20


@pytest.mark.parametrize("seed", range(6))
def test_two_groups_take_turns_at_a_door(seed):
    rng = np.random.default_rng(seed)
    level = open_level(41, 24, np.s_[:, 20])
    level.grid.unblock((20, int(rng.integers(1, 23))))
    crowd = gp.Crowd(level, None)
    cells = np.column_stack(np.divmod(rng.choice(18 * 24, 20, replace=False), 24))
    for near, far in zip(cells[:10], cells[10:] + np.array([23, 0]), strict=True):
        crowd.add(level.to_point(near), size=24).go_to(level.to_point(far))
        crowd.add(level.to_point(far), size=24).go_to(level.to_point(near))
    track = record(crowd, lambda _: (crowd.states == 3).all(), most=30 * 60)
    assert closest(track) >= 0.7 * 24


def test_sharing_a_flow_field_does_not_bend_a_route():
    crowd, target = gp.Crowd(open_level(60, 40), None), thing((1800, 1000))
    for _ in range(12):
        crowd.add((100, 300)).chase(target)
    x, y = (play(crowd, 16)[:, 0] - (100, 300)).T
    assert crowd.stats.searches == 1
    assert np.abs(x * 700 - y * 1700).max() / math.hypot(700, 1700) < 16


def test_chasers_surround_their_target():
    crowd = gp.Crowd(open_level(40, 20), None)
    player = crowd.add((900, 320), 0, 24)
    for index in range(25):
        crowd.add((100 + 30 * (index % 5), 260 + 30 * (index // 5)), size=20).chase(player)
    play(crowd, 9, until=lambda: (crowd.states == 3).any())
    dx, dy = (play(crowd, 3)[-1, 1:] - player.position).T
    angles = np.sort(np.arctan2(dy, dx)[np.hypot(dx, dy) < 40])
    assert np.diff(angles, append=angles[0] + 2 * np.pi).max() < math.radians(75)


def test_no_agent_reverses_frame_after_frame():
    level, rng = open_level(48, 48, np.s_[::16, 3:-3], np.s_[3:-3, ::16]), np.random.default_rng(0)
    level.grid.edit([(x, y) for x in range(48) for y in range(48) if 8 in (x % 16, y % 16)], True)
    crowd = gp.Crowd(level, None)
    agents = [crowd.add(level.nearest_fit(p, 20), size=20) for p in rng.uniform(0, 1536, (150, 2))]
    for hunter, prey in zip(agents[:75], agents[75:], strict=True):
        hunter.chase(prey)
        prey.flee(hunter)
    last, reversals = np.zeros((150, 2)), []
    for _ in range(600):
        crowd.update(1 / 60)
        velocities = crowd.velocities
        moves = np.hypot(*velocities.T) > 12
        reversals.append(moves & ((velocities * last).sum(axis=1) < 0))
        last[moves] = velocities[moves]
    total = np.cumsum(reversals, axis=0)
    assert (total[60:] - total[:-60]).max() < 20


@pytest.mark.parametrize(("speed", "fps"), [(120, 60), (240, 60), (120, 30), (120, 240)])
def test_chasers_that_walk_in_step_keep_apart_when_their_target_changes_sides(speed, fps):
    level = open_level(60, 60, np.s_[15:45, 30])
    crowd, target = gp.Crowd(level, None), thing((50.5 * 32, 10.5 * 32))
    for index in range(60):
        pair, second = divmod(index, 2)
        start = (2.5 + pair % 5 * 3) * 32 + second * 22, (20.5 + pair // 5 * 3) * 32
        crowd.add(start, speed, 20).chase(target)
    track = []
    for frame in range(6 * fps):
        target.position = (
            (50.5 * 32, 30.5 * 32) if frame // (fps * 11 // 20) % 2 else (16, 30.5 * 32)
        )
        crowd.update(1 / fps)
        track.append(crowd.positions)
    assert closest(np.array(track), every=1) >= 0.7 * 20
