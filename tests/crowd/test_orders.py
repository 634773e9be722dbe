"""Behaviours, callbacks and the life of an agent."""

import math

import arcade
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, play, thing


@pytest.fixture
def crowd():
    return gp.Crowd(open_level(20, 10), None)


def listed(*points):
    sprites = arcade.SpriteList(lazy=True)
    sprites.extend(arcade.SpriteSolidColor(20, 20, *point) for point in points)
    return list(sprites)


def test_on_reach_is_called_once_for_each_approach(crowd):
    target, calls = thing((200, 100)), []
    agent = crowd.add((50, 100), size=20).chase(target, on_reach=calls.append)
    play(crowd, 3)
    assert (calls, agent.state) == ([agent], "arrived")
    target.position = (400, 200)
    crowd.update(1 / 60)
    assert agent.state == "moving"
    play(crowd, 3, each=lambda _: agent.chase(target, on_reach=lambda a: calls.append(a)))
    assert calls == [agent, agent]


def test_callbacks_may_add_and_remove_agents_and_see_everyone_moved(crowd):
    target, (other,), seen = thing((200, 100)), listed((20, 20)), []

    def split(agent):
        seen.append(other.position)
        for each in crowd.agents[:2]:
            each.remove()
        crowd.add((300, 300))

    for _ in range(2):
        crowd.add((200, 100)).chase(target, on_reach=split)
    crowd.add(other, speed=60).go_to((400, 20))
    crowd.update(0.5)
    assert seen == [pytest.approx((50, 20))]
    assert crowd.positions == pytest.approx(np.array([(50, 20), (300, 300)]))


def test_a_callback_that_raises_loses_no_other(crowd):
    target, calls = thing((200, 100)), []
    crowd.add((200, 100)).chase(target, on_reach=lambda _: 1 / 0)
    second = crowd.add((200, 100)).chase(target, on_reach=calls.append)
    with pytest.raises(ZeroDivisionError):
        crowd.update(0.1)
    crowd.update(0.1)
    assert calls == [second]


def test_a_killed_sprite_leaves_and_its_chasers_go_idle(crowd):
    first, second, player = listed((20, 20), (20, 100), (600, 300))
    agents = [crowd.add(sprite).chase(player) for sprite in (first, second)]
    unlisted = crowd.add(arcade.SpriteSolidColor(20, 20, 300, 20)).chase(agents[0])
    crowd.update(0.1)
    first.kill()
    where = first.position
    crowd.update(0.1)
    assert (crowd.agents, first.position, unlisted.state) == ([agents[1], unlisted], where, "idle")
    assert not agents[0].chase(player).alive
    player.kill()
    crowd.update(0.1)
    assert (agents[1].state, agents[1].velocity) == ("idle", (0, 0))


def test_agents_keep_the_order_in_which_they_were_added(crowd):
    agents = [crowd.add((x, 50)) for x in (10, 20, 30)]
    agents.pop(0).remove()
    agents.append(crowd.add((40, 50)))
    assert (crowd.agents, crowd.positions[:, 0].tolist()) == (agents, [20, 30, 40])


def test_only_sprites_that_moved_are_written(crowd):
    class Counted:
        writes, _position = 0, (50, 50)

        @property
        def position(self):
            return np.array(self._position)

        @position.setter
        def position(self, point):
            self.writes, self._position = self.writes + 1, point

    body = Counted()
    crowd.add(body, speed=60).go_to((60, 50))
    body.writes = 0
    play(crowd, 1)
    assert body.writes in (10, 11)


def test_a_patrol_loops_and_resumes_after_a_chase(crowd):
    beat, agent = [(50, 50), (250, 50), (250, 250)], crowd.add((50, 50), 400)
    track = play(crowd, 4, each=lambda _: agent.patrol(beat))[:, 0]
    frames, corners = np.nonzero(cdist(track, beat) <= 400 / 60 / 2 + 1e-6)
    assert corners[np.diff(frames, prepend=-9) > 1][:7].tolist() == [0, 1, 2, 0, 1, 2, 0]
    heading_for = agent.path[-1]
    agent.chase(thing((600, 300)))
    play(crowd, 0.2)
    agent.patrol(beat)
    crowd.update(0)
    assert agent.path[-1] == pytest.approx(heading_for)


def test_a_patrol_passes_over_a_point_that_it_cannot_reach():
    level, marks = level_of("A..B#C#D")
    crowd = gp.Crowd(level, None)
    agent = crowd.add(marks.A).patrol([marks.A, marks.C])
    xs = play(crowd, 3)[:, 0, 0]
    assert (xs.max(), xs[xs.argmax() :].min()) == pytest.approx((128, 16))
    agent.patrol([marks.C, marks.D])
    play(crowd, 3)
    searches = crowd.stats.searches
    play(crowd, 1)
    assert (agent.state, crowd.stats.searches) == ("no_path", searches)
    level.grid.unblock((4, 0))
    assert play(crowd, 2)[:, 0, 0].max() > 176


def test_guards_on_one_beat_keep_going(crowd):
    for x in range(6):
        crowd.add((50 + 30 * x, 50), size=20).patrol([(50, 50), (400, 50), (400, 250)])
    play(crowd, 20, 30)
    assert np.ptp(play(crowd, 12, 30), axis=0).min() > 150


def test_can_see_heeds_walls_and_distance():
    level, marks = level_of("A..B/.#../C.D.")
    agent = gp.Crowd(level).add(marks.A)
    assert agent.can_see(thing(marks.B))
    assert agent.can_see(marks.C, max_distance=64)
    assert not agent.can_see(marks.C, max_distance=63)
    assert not agent.can_see(marks.D)


@pytest.mark.parametrize("dead_end", [3, 8, 14])
def test_it_flees_past_a_dead_end_to_open_ground(dead_end):
    level = open_level(24, 20, np.s_[:, :14])
    level.grid.edit([(x, 17) for x in range(14)], walkable=True)
    level.grid.edit([(7, 16 - y) for y in range(dead_end)], walkable=True)
    crowd = gp.Crowd(level, None)
    agent = crowd.add(level.to_point((7, 17)), size=20).flee(thing(level.to_point((3, 17))))
    track = play(crowd, 10)
    assert track[:, 0, 0].min() >= 7 * 32
    assert (agent.state, agent.position[0] > 20 * 32) == ("arrived", True)


def test_it_keeps_its_distance_from_a_slower_pursuer():
    crowd = gp.Crowd(open_level(40, 40, np.s_[12:28, 12:28]), None)
    thief = crowd.add((200, 640), 150, 20)
    thief.flee(crowd.add((200, 540), 100, 20).chase(thief))
    track = play(crowd, 40, 30)
    assert np.hypot(*(track[:, 0] - track[:, 1]).T).min() > 60


def test_in_a_small_room_it_never_flees_towards_the_threat():
    level, marks = level_of("....../T..A../....../......")
    crowd = gp.Crowd(level, None)
    agent = crowd.add(marks.A, size=20).flee(marks.T)
    play(crowd, 2)
    assert math.dist(agent.position, marks.T) > 4.9 * 32


def test_a_patrol_round_a_closed_outline_does_not_stop_at_its_repeated_point(crowd):
    crowd.add((50, 50), 400).patrol([(50, 50), (250, 50), (250, 50), (250, 250), (50, 50)])
    play(crowd, 3)
    assert np.ptp(play(crowd, 3), axis=0).min() == pytest.approx(200, abs=400 / 60)


def test_an_update_of_no_time_does_not_mistake_the_old_goal_for_the_new(crowd):
    agent = crowd.add((50, 50)).go_to((60, 50))
    crowd.update(0.03), crowd.update(0.03), crowd.update(0.03)
    assert agent.state == "arrived"
    agent.go_to((400, 50))
    crowd.update(0)
    assert agent.state == "moving"


def test_a_patrol_that_was_shut_out_of_its_whole_beat_takes_it_up_again():
    level, marks = level_of("A.D.B...C")
    level.block(marks.D)
    crowd = gp.Crowd(level, None)
    crowd.add(marks.A).patrol([marks.B, marks.C])
    play(crowd, 2)
    level.unblock(marks.D)
    play(crowd, 3)
    assert np.ptp(play(crowd, 3)[:, 0, 0]) == pytest.approx(128)


def test_it_slips_out_of_a_corner_past_a_slow_pursuer():
    crowd = gp.Crowd(open_level(22, 22), None)
    thief = crowd.add((200, 200), 150, 20)
    thief.flee(crowd.add((300, 330), 50, 20).chase(thief))
    track = play(crowd, 40, 30)
    assert np.hypot(*(track[:, 0] - track[:, 1]).T).min() > 40


def test_growing_beside_its_target_is_no_new_approach(crowd):
    calls = []
    agent = crowd.add((190, 100), size=20).chase(thing((200, 100)), on_reach=calls.append)
    play(crowd, 1, each=lambda frame: setattr(agent, "size", 20 + frame))
    assert calls == [agent]


def test_a_chase_ordered_on_every_frame_ends_when_its_target_dies(crowd):
    (player,), other = listed((600, 300)), crowd.add((600, 20))
    first, second = crowd.add((20, 20)), crowd.add((20, 100))

    for frame in range(30):
        first.chase(player), second.chase(other)
        if frame == 5:
            player.kill(), other.remove()
        crowd.update(1 / 60)
    assert (first.state, second.state) == ("idle", "idle")
