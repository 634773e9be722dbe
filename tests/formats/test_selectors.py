"""One line says which things of a map are its walls, its floor or its dear ground."""

import pytest

import gamepath as gp
from tests.formats.making import group, layer, load, objects, picture, properties, shape, tile, tmx

FLIPPED = 1 << 31
MAP = tmx(
    (7, 1),
    layer("World", [[1, 2, 2 | FLIPPED, 3, 1, 1, 1]]),
    group("Outdoors", layer("Trees [old]", "#......", properties(tall=True))),
    objects(
        "Things",
        shape(128, 0, 32, 32, name="Gate 1", id=7),
        shape(160, 0, 32, 32, type="Crate", name="World"),
        shape(192, 0, 32, 32, properties(hard=False)),
    ),
    tiles=tile(2, hard=True) + '<tile id="2" type="Crate"/>',
)
CASES = [
    ("trees*", "#......"),
    ("*[old]", "#......"),
    ("outdoors/*", "#......"),
    ("gate *", "....#.."),
    ("CRATE", "...#.#."),
    ("hard", ".##...."),
    ("tall", "#......"),
    (["hard", "Gate 1"], ".##.#.."),
    (lambda thing: thing.layer == "World" and thing.properties.get("hard"), ".##...."),
    (lambda thing: thing.gid == 3 or thing.id == 7, "...##.."),
    (lambda thing: False, "......."),
]


@pytest.mark.parametrize(("selector", "expected"), CASES)
def test_a_selector_serves_for_walls_floor_and_costs(tmp_path, selector, expected):
    assert picture(load(tmp_path, MAP, walls=selector)) == expected
    floor = load(tmp_path, MAP, walls=[], floor=selector).grid.walkable[0].tolist()
    assert floor == [cell == "#" for cell in expected]
    key = tuple(selector) if isinstance(selector, list) else selector
    cost = load(tmp_path, MAP, walls=[], costs={key: 3}).grid.cost[0].tolist()
    assert cost == [3 if cell == "#" else 1 for cell in expected]


def test_a_layer_hides_an_object_of_its_name(tmp_path):
    assert picture(load(tmp_path, MAP, walls="world")) == "#######"


def test_a_function_is_asked_once_for_each_kind_of_tile_and_each_object(tmp_path):
    asked = []
    load(tmp_path, MAP, walls=asked.append)
    assert [(thing.layer, thing.name, thing.type) for thing in asked] == [
        ("World", "", ""),
        ("World", "", ""),
        ("World", "", "Crate"),
        ("Trees [old]", "", ""),
        ("Things", "Gate 1", ""),
        ("Things", "World", "Crate"),
        ("Things", "", ""),
    ]


def test_the_nearest_cost_wins_in_any_order(tmp_path):
    costs = {"hard": 5, "World": 2, "W*": 9}
    for order in (costs, dict(reversed(costs.items()))):
        assert load(tmp_path, MAP, walls=[], costs=order).grid.cost[0, :4].tolist() == [2, 5, 5, 2]


@pytest.mark.parametrize(
    ("name", "nearest"), [("crat", "Crate"), ("herd", "hard"), ("Wrld*", "World")]
)
def test_a_name_that_matches_nothing_suggests_the_nearest(tmp_path, name, nearest):
    with pytest.raises(gp.MapError, match=f"Did you mean '{nearest}'"):
        load(tmp_path, MAP, walls=name)


@pytest.mark.parametrize("selector", ["hard", lambda thing: thing.properties.get("hard")])
def test_tiles_cannot_be_picked_by_what_a_missing_tileset_says(tmp_path, selector):
    content = tmx((2, 1), layer("World", "12"), tileset='<tileset firstgid="1" source="gone.tsx"/>')
    with pytest.raises(gp.MapNotFoundError, match=r"gone\.tsx"):
        load(tmp_path, content, walls=selector)


def test_objects_need_no_tileset(tmp_path):
    things = objects("Things", shape(0, 0, 32, 32, name="blocker"))
    content = tmx((2, 1), things, tileset='<tileset firstgid="1" source="gone.tsx"/>')
    assert picture(load(tmp_path, content, walls="blocker")) == "#."


def test_in_a_text_map_a_name_is_a_character(tmp_path):
    level = load(tmp_path, "*aA1.", "map.txt", walls=["*", "a", lambda thing: thing.name.isdigit()])
    assert picture(level) == "##.#."


def test_a_mistyped_wall_character_does_not_leave_a_text_map_open(tmp_path):
    with pytest.raises(gp.MapError, match="no character that walls= names, but has 'X'"):
        load(tmp_path, "XXX\nX.X", "map.txt", walls="x")
    assert picture(load(tmp_path, "...", "map.txt", walls="X")) == "..."
