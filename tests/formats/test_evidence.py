"""By default, walls are found by weighing what a map says, or the map is refused with advice."""

import re

import pytest

import gamepath as gp
from tests.formats.making import (
    group,
    layer,
    load,
    objects,
    picture,
    properties,
    shape,
    tile,
    tmx,
)

# Tile 2 has a collision shape.
SHAPED = tile(2, shape(0, 0, 32, 32))


def at(x, y=0, inner="", wide=1, high=1, **extra):
    return shape(32 * x, 32 * y, 32 * wide, 32 * high, inner, **extra)


def rows(*counted):
    """A picture from pairs of a count and a row."""
    return "/".join(row for count, row in counted for _ in range(count))


def pasted_rules(folder, content, cause):
    """The walls that each line of the map's refusal gives."""
    with pytest.raises(gp.MapError, match=cause) as caught:
        load(folder, content)
    lines = re.findall(r"\n  (.*)  # ", str(caught.value))
    found = {line: picture(load(folder, content, **eval(f"dict({line})"))) for line in lines}
    assert all("." in walls and "#" in walls for walls in found.values())
    return found


@pytest.mark.parametrize(
    "name",
    ["pond_blocking", "Collidable things", "Colliders", "Collision Boxes", "collisionlayer",
     "impassables", "Solid tiles", "not walkable", "Sky Platforms", "Roof platforms",
     "Murs", "Colisões", "Стены"],
)  # fmt: skip
def test_more_names_of_walls(tmp_path, name):
    content = tmx((3, 1), layer(name, "#.."), layer("Rocks", ".2."), tiles=SHAPED)
    assert picture(load(tmp_path, content)) == "##."


@pytest.mark.parametrize(
    "name",
    ["moss_nonblocking", "noncollidable", "bg_walls", "Backdrop", "Moving Platforms", "Overhead",
     "Above Player", "aboveplayer", "Foreground", "Don't Touch", "Spikes", "Coin colliders"],
)  # fmt: skip
def test_names_of_layers_that_do_not_block_even_with_shapes(tmp_path, name):
    content = tmx((3, 1), layer(name, "2.."), layer("Walls", ".#."), tiles=SHAPED)
    assert picture(load(tmp_path, content)) == ".#."


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ({"my_collide": True}, "#"),
        ({"isSolid": "yes"}, "#"),
        ({"is_wall": True}, "#"),
        ({"passable": False}, "#"),
        ({"no_collision": False}, "."),
        ({"explodes_on_collision": True}, "."),
        ({"walls": 4}, "."),
        ({"collision": "sensor"}, "."),
        ({"collision": True, "collides": False}, "."),
    ],
)
def test_properties_that_end_in_a_word_for_walls(tmp_path, marked, expected):
    content = tmx((3, 1), layer("Walls", "#.."), layer("A", ".3."), tiles=tile(3, **marked))
    assert picture(load(tmp_path, content)) == f"#{expected}."


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([layer("Walls", "#34#5")], "#..#."),
        ([layer("Props", "23..4")], "#...."),
        ([layer("Background", "6...."), layer("Walls", ".#...")], "##..."),
        ([layer("Above Player", "6...."), layer("World", ".6...")], ".#..."),
        ([objects("Obstacles", at(0, name="Player"), at(1), at(2, type="enemy"))], ".#..."),
        ([objects("Walls", at(0, name="coin 2"), at(1, name="Enemy base"))], ".#..."),
        ([objects("Walls", at(0, name="Wall No. 3"), at(1, name="no collision"))], "#...."),
        ([objects("Walls", at(0, inner=properties(solid=True), name="npc"))], "#...."),
        ([objects("Platforms", at(0), at(1, inner=properties(change_x=2)))], "#...."),
        (  # The game tells its walls from the rest by name, so "shotgun" is none.
            [objects("Obstacles", *(at(x, name=name) for x, name in enumerate(
                ["wall", "wall", "wall", "player", "shotgun"]))),],
            "###..",
        ),
        (
            [objects("Obstacles", *(at(x, name=name) for x, name in enumerate(
                ["river", "river", "river", "player", "bat"]))),],
            "###..",
        ),
        ([objects("Platforms", at(0)), objects("Ground", at(1)), layer("Dirt", "..#..")], "##..."),
        (
            [group("G", properties(collides=False), layer("A", "#....", properties(solid=True)),
                   layer("Walls", ".#..."))],
            "#....",
        ),
        (
            [group("G", properties(solid=True), layer("A", "#....", properties(walkable=True)),
                   layer("B", ".#..."), layer("C", "..#..", properties(blocked=False)))],
            ".#...",
        ),
    ],
)  # fmt: skip
def test_what_a_thing_says_of_itself_beats_what_is_round_it(tmp_path, layers, expected):
    tiles = SHAPED + tile(3, shape(0, 0, 32, 32), collides=False) + tile(4, walkable=True)
    tiles += '<tile id="4" type="Ladder"/>' + tile(6, collides=True)
    assert picture(load(tmp_path, tmx((5, 1), *layers, tiles=tiles))) == expected


@pytest.mark.parametrize(
    "weak",
    [
        layer("Blocks", "###.."),
        layer("Background", "222.."),
        layer("World", "33344"),
        layer("World", "555.."),
        layer("World", "###66"),
        objects("Things", at(0, wide=3, name="blocker"), at(3, name="entry")),
        objects("Things", at(0, wide=3, inner=properties(name="Solid"))),
        objects("Object Layer 1", at(0), at(1), at(2)),
    ],
)
def test_weak_evidence_counts_only_where_there_is_no_better(tmp_path, weak):
    tiles = SHAPED + '<tile id="2" type="Wall"/>' + tile(5, blocked="") + tile(6, walkable=True)
    assert picture(load(tmp_path, tmx((5, 1), weak, tiles=tiles))) == "###.."
    assert (
        picture(load(tmp_path, tmx((5, 1), weak, layer("Walls", "....#"), tiles=tiles))) == "....#"
    )


def test_ground_is_solid_only_if_things_stand_on_top_of_it(tmp_path):
    ground = layer("Ground", "..../..../####")
    above, within = (objects("Things", at(1, y, name="player")) for y in (1, 2))
    assert picture(load(tmp_path, tmx((4, 3), ground, above))) == "..../..../####"
    platforms = layer("Platforms", "..##/..../....")
    assert picture(load(tmp_path, tmx((4, 3), ground, platforms, above))) == "..##/..../####"
    for layers in ([ground, within], [layer("Grass", "####/####/####"), ground, above]):
        with pytest.raises(gp.MapError, match="nothing in it marks a wall"):
            load(tmp_path, tmx((4, 3), *layers))


@pytest.mark.parametrize(
    ("walls", "other", "expected"),
    [
        ("..##", layer("collision", "#..#"), "#..#"),  # Traced over, with a way through.
        ("..##", objects("Obstacles", at(3)), "...#"),
        ("#.##", layer("Collisions", "#.#."), "#.##"),  # Nobody can get to the rest.
        ("##..", layer("Collisions", "...#"), "##.#"),  # They add to each other.
        ("..##", layer("Tree collisions", "...#"), "..##"),
    ],
)
def test_a_collision_layer_beside_a_picture_of_walls(tmp_path, walls, other, expected):
    assert picture(load(tmp_path, tmx((4, 1), layer("wall", walls), other))) == expected


def test_wide_disagreement_is_refused_but_a_little_furniture_is_not(tmp_path):
    backdrop = layer("Walls", rows((5, "#" * 10), (5, "." * 10)))
    floor = rows((8, "." * 10), (2, "#" * 10))
    content = tmx((10, 10), backdrop, layer("Collision", floor))
    rules = pasted_rules(tmp_path, content, "'Collision' and 'Walls' .* disagree over 50%")
    assert rules["walls='Collision'"] == floor
    assert "walls=['Collision', 'Walls']" in rules
    level = load(tmp_path, tmx((10, 10), backdrop, objects("Collision", at(3, 7))))
    assert picture(level).count("#") == 51


def test_a_river_that_cuts_walls_off_does_not_replace_them(tmp_path):
    walls = layer("Walls", "##.....#../" * 2 + "##........")
    content = tmx((10, 3), walls, objects("Obstacles", at(3, high=3)))
    assert picture(load(tmp_path, content)) == "##.#...#../" * 2 + "##.#......"


def test_a_tracing_of_only_the_surface_is_refused(tmp_path):
    rock = layer("Platforms", rows((35, "." * 10), (5, "#" * 10)))
    content = tmx((10, 40), rock, objects("Collisions", at(0, 35, wide=9)))
    assert "walls='Collisions'" in pasted_rules(tmp_path, content, "disagree")


def test_a_stray_mark_does_not_stand_for_the_whole_map(tmp_path):
    stray = layer("Props", rows((1, "2" + "." * 9), (9, "." * 10)))
    band = rows((7, "." * 10), (3, "#" * 10))
    content = tmx((10, 10), stray, layer("Hedges", band), tiles=SHAPED)
    rules = pasted_rules(tmp_path, content, "only about 1 of its tiles.*'Hedges'")
    assert rules["walls='Hedges'"] == band
    for explained in (layer("Carpet", band), layer("A", rows((10, "#" * 10)))):
        assert (
            picture(load(tmp_path, tmx((10, 10), explained, stray, tiles=SHAPED))).count("#") == 1
        )


def test_a_map_with_nothing_left_to_walk_on_is_refused(tmp_path):
    content = tmx((4, 1), layer("Collision", "2122"))
    rules = pasted_rules(tmp_path, content, "nothing to walk on")
    assert list(rules.values()) == [".#.."]
    assert picture(load(tmp_path, content, walls="Collision")) == "####"


def test_advice_names_the_games_own_property_and_never_blocks_every_cell(tmp_path):
    things = objects("Things", at(3, type="Crate"))
    content = tmx((4, 1), layer("ground", "1211"), things, tiles=tile(2, hard=True))
    rules = pasted_rules(tmp_path, content, "nothing in it marks a wall")
    assert list(rules.items())[:2] == [("walls='hard'", ".#.."), ("walls='Crate'", "...#")]


def test_a_price_is_no_cost_of_walking(tmp_path):
    def priced(x, cost, **extra):
        return at(x, inner=properties(cost=cost), **extra)

    content = tmx(
        (6, 1),
        objects("Shop", priced(0, 3)),
        objects("Things", priced(1, 250, name="sword"), priced(2, 5, name="bread")),
        objects("More", priced(3, 0, name="map")),
        objects("Ground", priced(4, 3, name="puddle"), priced(5, 250)),
    )
    assert load(tmp_path, content, walls=[]).grid.cost.tolist() == [[1, 1, 1, 1, 3, 250]]
