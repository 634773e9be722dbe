"""Many of arcade's sprites are moved at once, and must end up as plain assignment leaves them."""

import io
import pickle
import subprocess
import sys

import arcade
import numpy as np
import pytest
from PIL import Image

import gamepath as gp
from gamepath.crowd.bodies import body_watch
from tests.crowd.scenes import open_level, play, thing

COUNT = 200


def new_sprites(kind=arcade.SpriteSolidColor, count=COUNT):
    return [kind(8, 8, 20 + 12 * (n % 20), 20 + 12 * (n // 20)) for n in range(count)]


def listed(sprites, kind=arcade.SpriteList, **options):
    sprite_list = kind(lazy=True, **options)
    sprite_list.extend(sprites)
    return sprite_list


def marching(sprites):
    crowd = gp.Crowd(open_level(40, 20), None)
    for sprite in sprites:
        crowd.add(sprite).go_to((sprite.center_x + 900, sprite.center_y + 300))
    return crowd


def drawn_at(sprite_list):
    buffer = np.reshape(sprite_list._sprite_pos_angle_data, (-1, 4))
    return buffer[[sprite_list.sprite_slot[sprite] for sprite in sprite_list]].tolist()


@pytest.fixture
def batched(monkeypatch):
    """The size of each batch that is written."""
    sizes, move = [], body_watch.move_sprites
    monkeypatch.setattr(
        body_watch, "move_sprites", lambda *given: (sizes.append(len(given[2])), move(*given))
    )
    return sizes


def meddle(rng, sprites, lists):
    """Do one of the things that games do to sprites and their lists."""
    one, other = (sprites[index] for index in rng.choice(len(sprites), 2, replace=False))
    home, deed = lists[rng.integers(len(lists))], rng.integers(11)
    if deed == 0:
        (home.remove if one in home else home.append)(one)
    elif deed == 1 and one in home and other in home:
        home.remove(one), home.remove(other), home.extend([other, one])
    elif deed == 2:
        home.extend(new_sprites(count=60))
    elif deed == 3:
        home.sort(key=lambda sprite: -sprite.center_y) if rng.random() < 0.5 else home.reverse()
    elif deed == 4:
        held = list(home)[::-1]
        home.clear(), home.extend(held)
    elif deed == 5:
        home.enable_spatial_hashing(32) if rng.random() < 0.3 else home.disable_spatial_hashing()
    elif deed == 6:
        one.hit_box = arcade.hitbox.HitBox([(-3, -3), (3, -3), (0, 3)], one.position)
    elif deed == 7:
        one.center_x += 7
    elif deed == 8:
        one.angle, one.depth = 30, 2
    elif deed == 9 and rng.random() < 0.3:
        one.kill()
    elif deed == 10 and len(home):
        home.shuffle() if home is lists[2] else home.swap(0, len(home) // 2)


@pytest.mark.parametrize("seed", range(3))
def test_batches_match_plain_assignment_whatever_the_game_does(seed, batched):
    sprites, twins = new_sprites(), new_sprites()
    ours, theirs = ([listed(s), listed(s[::2]), listed([])] for s in (sprites, twins))
    crowd = marching(sprites)
    twin_of = dict(zip(sprites, twins, strict=True))
    for frame in range(80):
        meddle(np.random.default_rng([seed, frame]), sprites, ours)
        meddle(np.random.default_rng([seed, frame]), twins, theirs)
        crowd.update(1 / 60)
        assert [agent.body for agent in crowd.agents] == [
            agent.body for agent in crowd.agents if agent.body.sprite_lists
        ]
        for agent, position in zip(crowd.agents, crowd.positions.tolist(), strict=True):
            twin_of[agent.body].position = tuple(position)
        for sprite, twin in twin_of.items():
            assert sprite.position == twin.position
            assert sprite.hit_box.get_adjusted_points() == twin.hit_box.get_adjusted_points()
        for mine, plain in zip(ours, theirs, strict=True):
            assert sorted(drawn_at(mine)) == sorted(drawn_at(plain))
            assert [row[:2] for row in drawn_at(mine)] == [
                np.float32(sprite.position).tolist() for sprite in mine
            ]
            if mine.spatial_hash:
                near = mine.spatial_hash.get_sprites_near_point
                assert all(sprite in near(sprite.position) for sprite in mine)
    assert sum(batched) > 10 * COUNT
    assert np.mean([sprite.center_x for sprite in sprites]) > 250


def test_batched_sprites_are_drawn_where_they_are(batched):
    window = arcade.Window(320, 256, antialiasing=False)
    try:
        sprites, twins = listed(new_sprites()), listed(new_sprites())
        crowd, pictures = marching(sprites), []
        for _ in range(2):
            play(crowd, 0.2)
            for twin, sprite in zip(twins, sprites, strict=True):
                twin.position = sprite.position
            for each in (sprites, twins):
                window.clear()
                each.draw()
                pictures.append(arcade.get_image().tobytes())
    finally:
        window.close()
    assert batched
    assert pictures[0] == pictures[1] != pictures[2] == pictures[3]


def test_classes_that_watch_their_position_hear_of_every_move():
    heard = []

    def noting(parent):
        def set_position(self, point):
            heard.append(self)
            parent.position.fset(self, point)

        return property(parent.position.fget, set_position)

    class Shadowed(arcade.SpriteSolidColor):
        position = noting(arcade.Sprite)

    class Hashed(arcade.SpriteSolidColor):
        def update_spatial_hash(self):
            heard.append(self)

    class Spied(arcade.SpriteSolidColor):
        def __setattr__(self, name, value):
            heard.extend([self] * (name == "position"))
            super().__setattr__(name, value)

    class Box(arcade.hitbox.RotatableHitBox):
        position = noting(arcade.hitbox.HitBox)

    class Tracked(arcade.SpriteList):
        def _update_position(self, sprite):
            heard.append(sprite)

    boxed = new_sprites()
    for sprite in boxed:
        sprite.hit_box = Box(sprite.hit_box.points, position=sprite.position)
    for sprites in [
        *map(new_sprites, [Shadowed, Hashed, Spied]),
        boxed,
        listed(new_sprites(), Tracked),
    ]:
        crowd = marching(sprites)
        play(crowd, 0.1)
        heard.clear()
        crowd.update(1 / 60)
        assert len(heard) == len(set(heard)) == crowd.velocities.any(axis=1).sum() > COUNT / 2


def test_sprites_are_batched_among_points_rects_and_other_things(batched):
    pygame = pytest.importorskip("pygame")
    texture = arcade.Texture(Image.new("RGBA", (8, 8), "red"))
    kinds = [
        lambda x, y: arcade.BasicSprite(texture, 1, x, y),
        lambda x, y: arcade.Sprite(texture, 1, x, y),
        lambda x, y: (x, y),
        lambda x, y: thing((x, y)),
        lambda x, y: pygame.Rect(x - 4, y - 4, 8, 8),
    ]
    crowd, points = (gp.Crowd(open_level(40, 20), None) for _ in range(2))
    for index, (x, y) in enumerate((np.argwhere(np.ones((20, 20))) * 20 + 20).tolist()):
        crowd.add(kinds[index % 5](x, y), size=8).go_to((x + 600, y))
        points.add((x, y), size=8).go_to((x + 600, y))
    assert (play(crowd, 1) == play(points, 1)).all()
    assert set(batched) == {160}
    ends = np.array([agent.position for agent in crowd.agents])
    assert ends == pytest.approx(points.positions, abs=0.5)


def test_a_pickled_crowd_moves_its_own_sprites(batched):
    sprites = listed(new_sprites())
    crowd = marching(sprites)
    play(crowd, 0.2)
    saved = [sprite.position for sprite in sprites]
    texture = sprites[0].texture

    class Saver(pickle.Pickler):
        def persistent_id(self, value):
            return "texture" if isinstance(value, arcade.Texture) else None

    class Loader(pickle.Unpickler):
        def persistent_load(self, _):
            return texture

    Saver(file := io.BytesIO()).dump((sprites, crowd))
    copies, copy = Loader(io.BytesIO(file.getvalue())).load()
    batched.clear()
    play(copy, 0.2)
    assert batched
    assert [sprite.position for sprite in sprites] == saved
    play(crowd, 0.2)
    assert drawn_at(copies) == drawn_at(sprites)


@pytest.mark.parametrize("move", [False, True])
def test_half_pixel_steps_by_the_game_are_not_taken_for_rounding(move):
    crowd, body = gp.Crowd(open_level(10, 10), None), thing((50, 50))
    crowd.add(body, move=move)
    for step in range(1, 20):
        body.position = 50 + step / 2, 50
        crowd.update(1 / 60)
        assert crowd.positions.tolist() == [[50 + step / 2, 50]]


def test_sprites_with_one_hit_box_but_other_scales_get_their_own_sizes():
    crowd, sprites = gp.Crowd(open_level(10, 10)), new_sprites(count=300)
    for index, sprite in enumerate(sprites):
        sprite.scale = 1 + index / 256
    assert [crowd.add(sprite).size[0] for sprite in sprites] == [8 + n / 32 for n in range(300)]


def test_importing_gamepath_does_not_import_arcade():
    code = "import sys, gamepath; gamepath.Crowd; sys.exit('arcade' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
