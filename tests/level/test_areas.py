"""Who may go where, and what can be seen."""

import copy
import gc
import pickle
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from gamepath.level.movers import WALKER
from gamepath.level.walking.lattice import POINT
from tests.level.making import crate, lake
from tests.level.test_layout import LAYOUTS, level_of

WEST, EAST = (5, 5), (45, 5)


def passes(level, **kind):
    return level.find_route(WEST, EAST, 8, **kind) is not None


def test_a_bat_crosses_water_but_not_a_rock_that_stands_in_it():
    assert not passes(lake("..~.."))
    assert passes(lake("..~.."), crosses="Water")
    assert not passes(lake("..@.."), crosses="Water")
    assert passes(lake("..@.."), crosses=["Water", "Rock"])


def test_a_fish_stays_in_the_water():
    level = lake("~~~~~/~...~")
    assert level.find_route(WEST, EAST, 10, floor="Water").length == 60
    assert level.slide(WEST, (30, 0), 10, floor="Water") == WEST
    assert level.nearest_fit((25, 5), 10, floor="Water") == (25, 15)
    assert not passes(lake("~~@~~"), floor="Water")


def test_costs_change_speed_and_plans_but_avoid_changes_only_plans():
    level = lake("...../.mmm.")
    assert level.find_route(WEST, EAST, 8).length > 41
    for kind in ({"costs": {"Mud": 1}}, {"crosses": "Mud"}, {"avoid": {"Mud": 1 / 9}}):
        assert level.find_route(WEST, EAST, 8, **kind).length == 40
    lattice = level.ground.lattice_for(level.mover(costs={"Mud": 2}, avoid={"Mud": 5}))
    assert (lattice.cost[1, 1], lattice.plan_cost[1, 1]) == (2, 10)


def test_a_fish_pays_for_water_that_is_a_wall_to_others():
    level = gp.Level(gp.Grid([[1, 0, 0]], [[1, 2, 3]]))
    level.set_area("Water", cells=[(1, 0), (2, 0)])
    assert level.ground.lattice_for(level.mover(floor="Water")).cost[0, 1:].tolist() == [2, 3]


def test_an_area_of_the_game_can_move():
    level = lake("...../.....")
    for danger, is_in_the_way in [([], False), (crate(25, 5), True), ([(25, 15)], False)]:
        level.set_area("Danger", danger)
        route = level.find_route(WEST, EAST, 8, avoid={"dang*": 9})
        assert (route.length > 40) == is_in_the_way
    assert np.argwhere(level.area("danger")).tolist() == [[0, 2]]
    level.set_area("danger", cells=level.grid.walkable)
    assert level.area("danger").all()


def test_a_locked_door_lets_only_some_through_and_never_opens_the_wall_beneath():
    level, door = lake("....."), crate(25, 5)
    level.block(door, area="locked")
    assert not passes(level) and passes(level, crosses="locked")
    assert level.area("locked").tolist() == [[False, False, True, False, False]]
    level.grid.block((2, 0))
    assert not passes(level, crosses="locked")
    level.grid.unblock((2, 0))
    level.block(door)
    assert not passes(level, crosses="locked") and not level.area("locked").any()


def test_sprites_that_block_belong_to_an_area_that_is_set_under_them():
    level, water = lake("....."), crate(25, 5)
    level.set_area("pond", [])
    level.block(water)
    assert not passes(level, crosses="pond")
    level.set_area("pond", [water])
    assert passes(level, crosses="pond")
    level.block((25, 5))
    assert not passes(level, crosses="pond")
    level.unblock((25, 5))
    level.set_area("pond", cells=[(2, 0)])
    assert not passes(level, crosses="pond")


def test_a_built_wall_stops_a_bat_but_a_raised_drawbridge_does_not():
    built, bridged = lake("..~.."), lake("..~..")
    assert passes(built, crosses="Water") and passes(bridged, crosses="Water")
    built.grid.block((2, 0))
    assert not passes(built, crosses="Water") and not built.can_see(WEST, EAST)
    bridged.grid.unblock((2, 0))
    assert passes(bridged)
    for _ in range(2):
        bridged.grid.block((2, 0))
    assert passes(bridged, crosses="Water") and bridged.can_see(WEST, EAST) and not passes(bridged)


def test_sight_passes_water_and_see_through_blockers():
    level, glass, box = lake("..~.."), crate(15, 5), crate(15, 5)
    level.block(glass, see_through=True)
    for change, sees in [(level.unblock, True), (level.block, False), (level.unblock, True)]:
        change(box)
        assert level.can_see(WEST, EAST) == level.grid.line_of_sight((0, 0), (4, 0)) == sees
    assert not lake("..@..").can_see(WEST, EAST)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_thing_that_blocks_does_not_hide_itself(layout):
    level = level_of(replace(layout, width=12, height=12))
    a, b = (crate(*level.to_point(cell), 20, 20) for cell in [(2, 6), (9, 6)])
    level.block([a, b])
    assert level.can_see(a, b) and level.can_see(b, a) and level.can_see(level.to_point((5, 6)), b)
    assert not level.can_see(a, b.position)
    level.grid.edit([(6, y) for y in range(12)], walkable=False)
    assert not level.can_see(a, b)


def test_the_area_that_is_in_the_way_is_named():
    level = lake("#####/..~../##~##")
    start, goal = (0.5, 1.5), (4.5, 1.5)
    assert level.ground.obstacle(WALKER, start, goal) == "Water"
    level.block(crate(15, 15, 10, 30), area="locked")
    assert level.ground.obstacle(WALKER, start, goal) is None
    assert level.ground.obstacle(level.mover("Water"), start, goal) == "locked"


def test_a_private_area_is_dear_only_for_those_who_avoid_it():
    level = lake("...../.....")
    area = level.ground.private_area()
    surface = level.ground.surface(WALKER.avoiding(area, 7), POINT)
    for boxes, dear in [([(10, 0, 30, 10)], [[1, 1], [1, 2]]), ([], [])]:
        area.set(np.array(boxes))
        surface.refresh()
        assert np.argwhere(surface.grid.cost == 7).tolist() == dear
    assert level.areas.names() == [] and level.grid.highest_cost == 1


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from(LAYOUTS), st.sampled_from([0, 20, 40]))
def test_surfaces_that_follow_edits_equal_those_made_afresh(seed, layout, size):
    rng = np.random.default_rng(seed)
    level = level_of(replace(layout, width=20, height=18))
    crates, grid = [crate(0, 0, 50, 30) for _ in range(4)], level.grid
    for name in "abc":
        level.set_area(name, [])
    kinds = [{}, {"crosses": "a", "avoid": {"b": 3}}, {"floor": ["b", "c"], "costs": {"c": 2}}]

    def surfaces(level):
        return [
            level.ground.surface(level.mover(**it), level.ground.box((size, size))) for it in kinds
        ]

    for _ in range(25):
        cells, thing = rng.integers(0, 18, (rng.choice([1, 40]), 2)), rng.choice(crates)
        thing.position, name = level.to_point(cells[0]), str(rng.choice(list("abc")))
        match rng.integers(8):
            case 0:
                grid.edit(cells, walkable=rng.random() < 0.5)
            case 1:
                grid.edit(cells, cost=rng.choice([1, 4]))
            case 2:
                level.block(thing, rng.choice([None, "a"]), bool(rng.integers(2)))
            case 3:
                level.unblock(thing)
            case 4:
                level.set_area(name, cells=cells)
            case 5:
                level.set_area(name, thing)
            case 6:
                grid.set_one_way(cells, rng.choice([None, "up", "left"]))
            case 7:
                for surface in surfaces(level):
                    assert surface.grid.width == level.ground.sight.walkable.shape[1]
    twin = pickle.loads(pickle.dumps(level))
    assert (level.ground.sight.walkable == twin.ground.sight.walkable).all()
    for kept, fresh in zip(surfaces(level), surfaces(twin), strict=True):
        free = fresh.grid.walkable
        assert (kept.grid.walkable == free).all()
        assert (kept.fixed_lattice.walkable == fresh.fixed_lattice.walkable).all()
        assert (kept.grid.cost == fresh.grid.cost)[free].all()
        one_ways = [np.resize(it.grid.one_way, free.shape)[free] for it in (kept, fresh)]
        assert np.array_equal(*one_ways)


def test_kinds_that_name_the_same_areas_share_a_surface():
    level = lake(".~#")
    one, other = level.mover(["Water", "Rock"]), level.mover(["Rock", "Water"])
    assert level.ground.surface(one, POINT) is level.ground.surface(other, POINT)
    priced = level.mover(costs={"Water": 2, ("Rock", "Mud"): 3})
    assert pickle.loads(pickle.dumps(priced)) == level.mover(costs=priced.costs) == priced


def test_surfaces_that_nobody_holds_are_dropped_in_the_end():
    level = lake("...")
    first = weakref.ref(level.ground.surface(level.mover(costs={"Mud": 0.5}), POINT))
    for cost in range(1, 200):
        level.ground.surface(level.mover(costs={"Mud": cost}), POINT)
    gc.collect()
    assert first() is None


def test_a_surface_built_on_a_thread_takes_up_the_edits_made_meanwhile():
    level = gp.Level(gp.Grid(np.ones((200, 200))))
    surface = level.ground.surface(WALKER, level.ground.box((40, 40)))
    assert not surface.is_ready
    surface.prepare(wait=False)
    level.grid.block((100, 100))
    assert (~surface.grid.walkable[:-1, :-1]).sum() == 4 and surface.is_ready


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_copies_keep_their_areas(duplicate):
    level = lake(".~...")
    level.block(crate(25, 5), area="Locked", see_through=True)
    level.set_area("danger", cells=[(3, 0)])
    twin = duplicate(level)
    level.set_area("danger", [])
    assert passes(twin, crosses=["Water", "locked"]) and not passes(twin, crosses="Water")
    assert twin.can_see(WEST, EAST) and twin.area("danger")[0, 3]


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (lambda level: passes(level, crosses="Watr"), "Did you mean 'Water'"),
        (lambda level: passes(level, avoid={"danger": 5}), "set_area"),
        (lambda level: passes(level, crosses=3), "crosses must be"),
        (lambda level: passes(level, costs=["Mud"]), "costs must map"),
        (lambda level: passes(level, costs={"Mud": 0}), "above 0"),
        (lambda level: passes(level, avoid={"Mud": float("nan")}), "'Mud'"),
        (lambda level: level.area(None), "selector must be"),
        (lambda level: level.set_area("new"), "either things or cells"),
        (lambda level: level.set_area("new", cells=[(9, 9)]), "outside the grid"),
        (lambda level: level.set_area("new", cells=np.ones((2, 2), bool)), "must have shape"),
        (lambda level: level.set_area("ne*", []), "no \\*"),
        (lambda level: level.block((5, 5), area=7), "area's name"),
        (lambda level: level.block((500, 5), area="new"), "no cell"),
        (lambda level: level.block((5, 5), "new", "yes"), "True or False"),
        (lambda level: gp.Level(level.grid).area(lambda thing: True), "has no map"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, says):
    level = lake(".....")
    with pytest.raises(gp.GamepathError, match=says):
        call(level)
    assert level.areas.names() == [] and level.grid.walkable.all()


def test_the_number_of_areas_is_limited():
    level = lake(".")
    for number in range(256):
        level.set_area(str(number), [])
    level.set_area("0", [])
    with pytest.raises(gp.LimitError):
        level.set_area("one more", [])


def test_one_key_may_price_several_areas_from_above_and_from_the_side():
    level = gp.Level(gp.Grid.from_text("...\n...\n...\n###"), 10)
    level.set_area("spikes", cells=[(1, 2)])
    level.set_area("fire", cells=[(1, 1)])
    avoid = {("spikes", "fire"): 50}
    assert level.find_route((5, 15), (25, 15), 2, avoid=avoid).points[:, 1].max() >= 30
    powers = {"speed": 60, "gravity": 900, "jump_speed": 250}
    assert "jump" in level.find_route((5, 15), (25, 15), 2, avoid=avoid, **powers).moves
    assert "jump" not in level.find_route((5, 15), (25, 15), 2, **powers).moves
