import copy
import gc
import pickle
from types import SimpleNamespace

import arcade
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamepath as gp
from gamepath.level.bodies import hit_box_bounds
from tests.formats.making import layer, load, objects, picture, shape, tmx


def corridor(text="....."):
    return gp.Level(gp.Grid.from_text(text))


def crate(first, count=1):
    return arcade.SpriteSolidColor(32 * count, 32, 32 * first + 16 * count, 16)


@pytest.fixture
def with_door(tmp_path):
    return load(
        tmp_path,
        tmx((5, 1), layer("Walls", "#...."), objects("Obstacles", shape(0, 0, 96, 32, id=7))),
    )


def test_a_moved_or_killed_sprite_frees_what_it_blocked():
    level, sprite = corridor(), crate(1, 2)
    arcade.SpriteList().append(sprite)
    level.block(sprite)
    assert picture(level) == ".##.."
    sprite.position = (float("nan"), 900)
    sprite.kill()
    level.unblock(sprite)
    assert picture(level) == "....."


def test_a_sprite_blocks_as_it_is_turned():
    level = gp.Level(gp.Grid(np.ones((3, 3))))
    level.block(arcade.SpriteSolidColor(96, 20, 48, 48, angle=90))
    assert picture(level) == ".#./.#./.#."


def test_hit_box_bounds_are_scaled_and_not_turned():
    sprite = arcade.SpriteSolidColor(10, 10, 300, 300, angle=45)
    sprite.hit_box = arcade.hitbox.RotatableHitBox([(1, -2), (4, -2), (4, 3)], angle=45)
    sprite.scale = (-2, 3)
    assert hit_box_bounds(sprite) == (-8, -6, -2, 9)
    assert hit_box_bounds((3, 4)) is None


@given(st.lists(st.tuples(st.integers(0, 3), st.none() | st.integers(-2, 7)), max_size=25))
def test_a_cell_is_blocked_while_a_wall_or_any_blocker_is_on_it(orders):
    level, crates, places = corridor("..#....#"), [crate(0, 2) for _ in range(4)], {}
    for index, first in orders:
        if first is not None:
            crates[index].left = 32 * first
            level.block(crates[index])
            places[index] = {first, first + 1}
        elif places.pop(index, None):
            level.unblock(crates[index])
        blocked = {2, 7}.union(*places.values())
        assert picture(level) == "".join(".#"[x in blocked] for x in range(8))


def test_points_count_by_their_cell():
    level, sprite = corridor(), crate(1)
    level.block((40, 5))
    level.block([50, 30])
    level.block(sprite)
    level.unblock(np.array([33.0, 1.0]))
    assert picture(level) == ".#..."
    level.unblock(sprite)
    assert picture(level) == "....."


def test_unblocking_never_opens_a_wall_of_the_map():
    level = corridor("##.##")
    level.unblock(crate(0))
    level.unblock((140, 16))
    assert picture(level) == "##.##"


def test_opening_an_open_door_leaves_the_wall_that_it_overlaps():
    level, door = corridor("#...."), crate(0, 2)
    level.block(door)
    level.unblock(door)
    level.unblock(door)
    assert picture(level) == "#...."


def test_an_object_that_is_solid_in_the_file_opens_and_closes(with_door):
    [door] = with_door.objects
    with_door.block(door)
    with_door.unblock(door)
    assert picture(with_door) == "#...."
    with_door.block(door)
    assert picture(with_door) == "###.."


def test_such_an_object_also_opens_through_its_sprite(with_door):
    with_door.unblock(crate(0, 3))
    assert picture(with_door) == "#...."


def test_many_things_at_once():
    level, crates = corridor(), arcade.SpriteList()
    crates.extend([crate(0, 2), crate(1), crate(4), crate(9)])
    assert level.cells_under(crates).tolist() == [[0, 0], [1, 0], [4, 0]]
    level.block(crates)
    assert picture(level) == "##..#"
    level.unblock(crates)
    level.block([])
    assert picture(level) == "....."


@pytest.mark.parametrize("bad", [(999, 0), (float("nan"), 0), "door", None, 3, (1, 2, 3), {1: 2}])
def test_one_bad_thing_changes_nothing(bad):
    level, sprite = corridor(), crate(3)
    level.block(sprite)
    for call in (level.block, level.unblock):
        for given_things in (bad, [crate(0), sprite, bad]):
            with pytest.raises(gp.GamepathError):
                call(given_things)
    assert picture(level) == "...#."


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_copies_keep_their_blockers(with_door, duplicate):
    sprite, body = crate(2, 2), SimpleNamespace(position=(140, 16))
    with_door.block([sprite, body])
    twin, twin_body = duplicate((with_door, body))
    twin.unblock(twin.objects[0])
    assert picture(twin) == "#.###"
    twin.unblock(sprite)
    assert picture(twin) == "#...#"
    twin_body.position = (40, 16)
    twin.unblock(twin_body)
    assert picture(twin) == "#...."
    assert picture(with_door) == "#####"


def test_a_deep_copy_knows_a_sprite_that_has_moved():
    level, sprite = corridor(), crate(1)
    level.block(sprite)
    twin = copy.deepcopy(level)
    sprite.center_x += 64
    twin.unblock(sprite)
    assert picture(twin) == "....."


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 2)), max_size=20))
def test_edits_under_blockers_are_kept_for_when_those_have_gone(orders):
    level, walls, crates = corridor(".#."), {1}, set()
    for order, x in orders:
        if order < 2:
            (level.block, level.unblock)[order]((32 * x + 5, 5))
            (crates.add, crates.discard)[order](x)
        else:
            if order < 4:
                (level.grid.block, level.grid.unblock)[order % 2]((x, 0))
            else:
                level.grid.edit([(x, 0)], walkable=order % 2)
            (walls.add, walls.discard)[order % 2](x)
        assert picture(level) == "".join(".#"[x in walls | crates] for x in range(3))
        assert (level.grid.transparent == level.grid.walkable).all()


def test_a_grid_that_outlives_its_level_can_be_edited_freely():
    level = corridor()
    level.block((5, 5))
    grid = level.grid
    del level
    gc.collect()
    grid.unblock((0, 0))
    assert grid.walkable.all() and not grid.edit_hooks


def test_a_thing_with_a_rect_is_a_point_and_a_blocker():
    level = gp.Level(gp.Grid(np.ones((3, 3))), 10, y_down=True)
    rect = SimpleNamespace(left=10, top=0, right=30, bottom=10, center=(20, 5))
    sprite = SimpleNamespace(rect=rect)
    assert level.to_cell(sprite) == level.to_cell(rect) == (2, 0)
    assert hit_box_bounds(sprite) == (-10, -5, 10, 5)
    level.block([sprite])
    assert picture(level) == ".##/.../..."
    assert level.can_see((5, 5), sprite)
    level.unblock(sprite)
    assert picture(level) == ".../.../..."
