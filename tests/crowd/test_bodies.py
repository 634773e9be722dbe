"""Weight, solid bodies, and the sprites of arcade and pygame."""

import math

import arcade
import numpy as np
import pytest

import gamepath as gp
from tests.crowd.scenes import level_of, open_level, play, seconds_to_arrive, thing


@pytest.mark.parametrize("fps", [20, 60, 240])
@pytest.mark.parametrize("acceleration", [100, 900])
def test_a_heavy_one_speeds_up_and_stops_on_its_point(acceleration, fps):
    crowd = gp.Crowd(open_level(30, 5), None)
    agent = crowd.add((50, 80), 200, 20, acceleration=acceleration).go_to((800, 80))
    xs = play(crowd, 8, fps)[:, 0, 0]
    assert np.abs(np.diff(xs, 2)).max() * fps**2 <= acceleration * 1.01
    assert (xs.max(), agent.position, agent.state) == (800, (800, 80), "arrived")
    assert np.argmax(xs == 800) / fps < 1.1 * (750 / 200 + 200 / acceleration)


def test_a_heavy_one_sent_aside_at_speed_does_not_orbit():
    crowd = gp.Crowd(open_level(40, 40), None)
    agent = crowd.add((100, 600), 300, 20, acceleration=300).go_to((1200, 600))
    play(crowd, 1.5)
    agent.go_to((agent.position[0], 640))
    assert seconds_to_arrive(crowd) < 3.5


@pytest.mark.parametrize("size", [20, 32])
def test_a_heavy_one_gets_through_a_maze(size):
    level, marks = level_of("A.#..../#.#.##./#...#../#####.#/B.....#")
    crowd = gp.Crowd(level, None)
    crowd.add(marks.A, 300, size, acceleration=400).go_to(marks.B)
    assert seconds_to_arrive(crowd) < 12


@pytest.mark.parametrize("number", [1, 20], ids=["own", "shared"])
def test_others_take_the_door_that_no_solid_guard_stands_in(number):
    level = open_level(20, 12, np.s_[:5, 10], np.s_[6:9, 10], np.s_[10:, 10])
    crowd = gp.Crowd(level, None)
    guard = crowd.add(level.to_point((10, 5)), size=30, solid=True)
    for index in range(number):
        crowd.add((60 + 26 * (index % 5), 200 + 26 * (index // 5)), size=24).go_to((520, 208))
    track = play(crowd, 20)
    assert (track[:, 0] == guard.position).all()
    assert np.hypot(*(track[:, 1:] - guard.position).T).min() >= 26.9
    assert {agent.state for agent in crowd.agents[1:]} == {"arrived"}


@pytest.mark.parametrize("fps", [10, 60])
def test_a_line_of_solid_guards_holds(fps):
    level = open_level(20, 4)
    crowd = gp.Crowd(level, None)
    guards = [crowd.add(level.to_point((10, y)), size=28, solid=True) for y in range(4)]
    for index in range(30):
        crowd.add((30 + 24 * (index // 5), 16 + 24 * (index % 5)), 300, 20).go_to((600, 64))
    track = play(crowd, 20, fps)
    assert (track[:, :4] == track[0, :4]).all()
    assert track[:, 4:, 0].max() < 336
    assert "solid agents bar its way" in {agent.why() for agent in crowd.agents}
    guards[1].remove()
    play(crowd, 20, fps)
    assert crowd.positions[3:, 0].min() > 400


def test_solid_ones_that_meet_in_a_corridor_take_turns():
    crowd = gp.Crowd(open_level(20, 5, np.s_[:2, 6:14], np.s_[3:, 6:14]), None)
    crowd.add((60, 80), size=24, solid=True).go_to((580, 80))
    crowd.add((580, 80), size=24, solid=True).go_to((60, 80))
    track = play(crowd, 20)
    assert np.hypot(*(track[:, 0] - track[:, 1]).T).min() > 0.9 * 24
    assert crowd.positions.tolist() == [[580, 80], [60, 80]]


@pytest.mark.parametrize("options", [{"solid": True}, {"stop_at": 2}], ids=str)
def test_chasers_never_shove_a_player_whom_arcade_keeps_out_of_them(options):
    crowd, player = gp.Crowd(open_level(30, 20), None), arcade.SpriteSolidColor(24, 24, 500, 320)
    enemies = arcade.SpriteList(lazy=True)
    for index in range(25):
        enemies.append(
            arcade.SpriteSolidColor(24, 24, 60 + 30 * (index % 3), 220 + 30 * (index // 3))
        )
        agent = crowd.add(enemies[-1], solid="solid" in options)
        agent.chase(player, options.get("stop_at", 0))
    engine = arcade.PhysicsEngineSimple(player, enemies)
    play(crowd, 10, each=lambda _: engine.update())
    assert player.position == (500, 320)
    assert (crowd.states == 3).sum() >= 4


def test_slide_stops_the_player_at_agents_and_lets_it_slip_along_and_away():
    crowd = gp.Crowd(open_level(10, 10, np.s_[:, 0]))
    crowd.add((200, 100), size=20)
    assert crowd.slide((100, 100), (500, 0), 20) == pytest.approx((180, 100), abs=0.05)
    assert crowd.slide((179, 100), (8, 8), 20) == pytest.approx((180, 108), abs=0.05)
    assert crowd.slide((195, 100), (-500, 0), 20) == pytest.approx((42, 100))
    player = arcade.SpriteSolidColor(40, 40, 100, 100)
    crowd.add(player, move=False)
    assert crowd.slide(player, (90, 0)) == pytest.approx((170, 100), abs=0.05)


def test_all_targets_boxes_are_as_they_are_now():
    crowd = gp.Crowd(open_level(100, 10), None)
    targets = [arcade.SpriteSolidColor(20, 20, 150 + 100 * index, 100) for index in range(30)]
    for target in targets:
        crowd.add((target.center_x, 200), 0, 20).chase(target)
    crowd.update(0.1)
    for target in targets:
        target.scale = 1, 10
    crowd.update(0.1)
    assert {agent.state for agent in crowd.agents} == {"arrived"}


def test_a_mirrored_sprite_keeps_out_of_walls():
    crowd, sprite = gp.Crowd(open_level(5, 4, np.s_[:, 0]), None), arcade.SpriteSolidColor(32, 32)
    sprite.hit_box = arcade.hitbox.HitBox([(0, -8), (16, -8), (16, 8), (0, 8)])
    sprite.position = 128, 64
    crowd.add(sprite).go_to((33, 64))
    for frame in range(150):
        sprite.scale_x = -1 if frame // 25 % 2 else 1
        crowd.update(1 / 60)
        assert sprite.left >= 32 - 1e-6


@pytest.mark.parametrize("is_added_first", [False, True])
def test_a_sprite_that_pymunk_moves_is_refused_with_the_way_out(is_added_first):
    crowd, sprite = gp.Crowd(open_level(6, 1), None), arcade.SpriteSolidColor(16, 16, 16, 16)
    engine = arcade.PymunkPhysicsEngine()
    if is_added_first:
        crowd.add(sprite).go_to((176, 16))
    engine.add_sprite(sprite)
    with pytest.raises(gp.InvalidValueError, match="move=False"):
        play(crowd, 1, each=lambda _: engine.step()) if is_added_first else crowd.add(sprite)


class WholePixels:
    position = property(
        lambda self: self._position,
        lambda self, point: setattr(self, "_position", (int(point[0]), int(point[1]))),
    )


@pytest.mark.parametrize("step", [-1000, 1000])
def test_a_body_that_stores_whole_pixels_keeps_its_speed(step):
    crowd, body = gp.Crowd(open_level(60, 10), None), WholePixels()
    body.position = 960, 160
    crowd.add(body, 50, 24).go_to((960 + step * 0.9, 160))
    play(crowd, 3)
    assert abs(body.position[0] - 960) == pytest.approx(150, abs=1)


def test_pygame_sprites_chase_are_chased_and_die():
    pygame = pytest.importorskip("pygame")
    level = gp.Level(gp.Grid.from_text("..#..\n..#..\n....."), y_down=True)
    crowd, group = gp.Crowd(level, None), pygame.sprite.Group()
    enemy, player = pygame.sprite.Sprite(group), pygame.sprite.Sprite(group)
    enemy.rect, player.rect = pygame.Rect(5, 5, 21, 21), pygame.Rect(130, 4, 24, 24)
    agent, wall = crowd.add(enemy, speed=50).chase(player), pygame.Rect(64, 0, 32, 64)
    length = level.find_route(agent.position, player, 21).length
    for _ in range(math.ceil(length / 50 * 60)):
        crowd.update(1 / 60)
        assert not enemy.rect.colliderect(wall)
    assert (agent.state, enemy.rect.inflate(2, 2).colliderect(player.rect)) == ("arrived", True)
    player.kill()
    crowd.update(0.1)
    assert agent.state == "idle"
    enemy.kill()
    crowd.update(0.1)
    assert not agent.chase(thing((1, 1))).alive


def test_in_a_dead_end_a_solid_one_and_another_say_that_they_cannot_pass():
    level, marks = level_of("A........B")
    crowd = gp.Crowd(level, None)
    crowd.add(marks.A, size=30, solid=True).go_to(marks.B)
    crowd.add(marks.B, size=30).go_to(marks.A)
    play(crowd, 15)
    assert "moving" not in {agent.state for agent in crowd.agents}
    assert crowd.agents[1].why() == "solid agents bar its way"
