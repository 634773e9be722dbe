"""Lists of goals, follow, waits, wander, keep_range, groups, and reading an order back."""

import math

import arcade
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, play, seconds_to_arrive, thing

EXITS = "A...#B../....#.../....#.../......../C......."


@pytest.fixture
def crowd():
    return gp.Crowd(open_level(30, 20), None)


def test_go_to_stops_short_and_reports_once(crowd):
    calls = []
    agent = crowd.add((50, 100), size=20)
    play(crowd, 5, each=lambda _: agent.go_to((400, 100), stop_at=60, on_reach=calls.append))
    assert (agent.position, calls) == (pytest.approx((340, 100), abs=0.02), [agent])


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
def test_of_several_goals_it_takes_the_nearest_by_path_as_walls_change(number):
    level, marks = level_of(EXITS)
    crowd = gp.Crowd(level, None)
    for _ in range(number):
        crowd.add(level.to_point((3, 0))).go_to([marks.B, marks.C])
    crowd.update(0)
    assert crowd.agents[0].path[-1] == pytest.approx(marks.C)
    level.grid.unblock((4, 0))
    seconds_to_arrive(crowd)
    assert (crowd.positions == marks.B).all()
    assert (crowd.agents[0].order.points, crowd.stats.searches) == ((marks.B, marks.C), 2)


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
@pytest.mark.parametrize("kind", ["sprite list", "list", "new list on every frame"])
def test_it_chases_the_nearest_of_players_who_come_and_go(crowd, kind, number):
    sprites = arcade.SpriteList(lazy=True)
    near, far, late = (arcade.SpriteSolidColor(20, 20, x, 100) for x in (200, 700, 600))
    sprites.extend([far, near])
    players = sprites if kind == "sprite list" else list(sprites)
    agents = [crowd.add((50, 100), 400).chase(players) for _ in range(number)]

    def reached():
        again = kind.startswith("new") and (lambda _: [a.chase(list(players)) for a in agents])
        play(crowd, 2, each=again)
        return {(str(agent.state), agent.order.target) for agent in agents}

    assert reached() == {("arrived", near)}
    near.kill()
    assert reached() == {("arrived", far)}
    sprites.append(late), players is sprites or players.append(late)
    far.position = 900, 600
    assert reached() == {("arrived", late)}
    far.kill(), late.kill()
    assert reached() == {("idle", None)}
    assert agents[0].chase(players).state == "idle"


def test_follow_passes_each_point_once_and_ends_on_the_last(crowd):
    points, calls = [(300, 50), (300, 300), (100, 300)], []
    agent = crowd.add((50, 50), 240, 20)
    track = play(crowd, 5, each=lambda _: agent.follow(points, calls.append))[:, 0]
    distances = cdist(track, points)
    assert (distances.min(axis=0) < 21).all()
    assert list(distances.argmin(axis=0)) == sorted(distances.argmin(axis=0))
    assert (agent.position, agent.state, calls) == (points[-1], "arrived", [agent])


def test_a_patrol_waits_at_each_point(crowd):
    crowd.add((50, 50), 100).patrol([(150, 50), (50, 50)], wait=0.5)
    xs = play(crowd, 3.5)[:, 0, 0]
    seconds = np.arange(len(xs)) / 60
    assert xs == pytest.approx(
        np.interp(seconds, [0, 1, 1.5, 2.5, 3, 4], [50, 150, 150, 50, 50, 150])
    )


def wandering(seed, every_frame=False):
    crowd = gp.Crowd(open_level(30, 20, np.s_[:, 12]), None, seed=seed)
    agent = crowd.add((330, 300), 300, 20).wander(radius=150, wait=0.1)
    again = every_frame and (lambda _: agent.wander(radius=150, wait=0.1))
    return play(crowd, 20, 30, each=again)[:, 0]


def test_wandering_stays_near_and_repeats_by_seed():
    track = wandering(1)
    assert np.hypot(*(track - (330, 300)).T).max() <= 150
    assert np.ptp(track, axis=0).min() > 150
    assert (track == wandering(1, every_frame=True)).all()
    assert (track != wandering(2)).any()


@pytest.mark.parametrize("number", [1, 14], ids=["own", "shared"])
@pytest.mark.parametrize("start", [(30, 300), (470, 310), (500, 300)])
def test_an_archer_keeps_its_range_as_its_target_moves(crowd, start, number):
    target = thing((500, 300))
    for _ in range(number):
        crowd.add(start, 200, 20).keep_range(target, 120, 180)
    for place in [(500, 300), (400, 280), (800, 500)]:
        target.position = place
        play(crowd, 6)
        distances = np.hypot(*(crowd.positions - place).T)
        assert 119 < distances.min() <= distances.max() < 180.1
        assert {agent.state for agent in crowd.agents} == {"arrived"}


def test_an_archer_finds_a_line_of_sight_and_a_way_out_of_a_corner():
    level, marks = level_of("A.#T..../..#...../..#...../......../......../........")
    crowd, target = gp.Crowd(level, None), thing(marks.T)
    agent = crowd.add(marks.A, size=20).keep_range(target, 64, 160)
    for _ in range(2):
        play(crowd, 6)
        assert (agent.state, level.can_see(agent, target)) == ("arrived", True)
        assert 63 < math.dist(agent.position, target.position) < 161
        agent.position, target.position = (12, 12), (30, 30)


def test_a_cornered_archer_says_so():
    level, marks = level_of("AT.")
    crowd = gp.Crowd(level, None)
    agent = crowd.add(marks.A, size=20).keep_range(marks.T, 100, 200)
    play(crowd, 2)
    assert (agent.state, "back off" in agent.why()) == ("no_path", True)


def test_a_group_arrives_in_its_shape_on_one_side_of_a_wall():
    crowd = gp.Crowd(open_level(30, 20, np.s_[2:, 25]), None)
    squad = [crowd.add((100 + 40 * (k % 3), 100 + 40 * (k // 3)), 240, 20) for k in range(9)]
    shape = crowd.positions - crowd.positions.mean(axis=0)
    play(crowd, 5, each=lambda _: crowd.move_group(squad, (600, 400)))
    assert crowd.positions == pytest.approx(shape + np.array([600, 400]))
    crowd.move_group(squad, (785, 300))
    seconds_to_arrive(crowd)
    assert crowd.positions[:, 0].max() <= 790


def test_an_order_can_be_read_back(crowd):
    agent, player, points = crowd.add((50, 50)), thing((900, 50)), [(100.0, 50.0), (200.0, 50.0)]
    assert agent.order == gp.Order("idle")
    assert agent.chase(player).order == gp.Order("chase", player)
    assert agent.flee(player).order == gp.Order("flee", player)
    assert agent.keep_range(player, 1, 2).order == gp.Order("keep_range", player)
    assert agent.go_to(points[0]).order == gp.Order("go_to", None, (points[0],))
    agent.patrol(points)
    crowd.update(0.5)
    assert agent.order == gp.Order("patrol", None, (points[1], points[0]))
    agent.follow(points)
    crowd.update(0.1)
    assert agent.order == gp.Order("follow", None, (points[1],))
    assert agent.wander().order.kind == "wander"
