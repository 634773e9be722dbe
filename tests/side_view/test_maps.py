"""Slopes, steps and platforms as Tiled's files have them."""

import numpy as np
import pytest
import shapely

import gamepath as gp
from tests.formats.making import layer, load, shape, tile, tmx
from tests.side_view.scenes import boxes

SIZE, POWERS = (20, 28), {"speed": 120, "gravity": 1800, "jump_speed": 600}
OUTLINES = {
    2: [(0, 32), (32, 0), (32, 32)],
    3: [(0, 0), (32, 32), (0, 32)],
    4: [(0, 32), (32, 16), (32, 32)],
    5: [(0, 32), (0, 16), (32, 0), (32, 32)],
    6: [(0, 24), (32, 24), (32, 32), (0, 32)],
    7: [(0, 16), (32, 16), (32, 32), (0, 32)],
}


def level_and_walls(folder, rows, *others):
    """The walls are one outline, worked out here."""
    tiles = "".join(
        tile(
            gid,
            shape(0, 0, inner=f'<polygon points="{" ".join(f"{x},{y}" for x, y in corners)}"/>'),
        )
        for gid, corners in OUTLINES.items()
    )
    lines = rows.split("/")
    level = load(
        folder, tmx((len(lines[0]), len(lines)), layer("Platforms", rows), *others, tiles=tiles)
    )
    outlines = OUTLINES | {"#": [(0, 0), (32, 0), (32, 32), (0, 32)]}
    walls = [
        shapely.Polygon([(32 * column + x, 32 * (len(lines) - row) - y) for x, y in corners])
        for row, line in enumerate(lines)
        for column, symbol in enumerate(line)
        if (corners := outlines.get(int(symbol) if symbol.isdigit() else symbol))
    ]
    return level, shapely.union_all(walls)


@pytest.mark.parametrize("rate", [20, 240])
@pytest.mark.parametrize("backwards", [False, True])
def test_it_walks_over_slopes_smoothly_and_without_a_jump(tmp_path, rate, backwards):
    level, walls = level_and_walls(tmp_path, "............/....2#3...../.45####3..../############")
    start, end = [(16, 46), (368, 46)][:: -1 if backwards else 1]
    crowd = gp.Crowd(level, budget_ms=None)
    agent, points, motions = crowd.add(start, size=SIZE, **POWERS).go_to(end), [], set()
    for _ in range(3 * rate):
        crowd.update(1 / rate)
        points.append(agent.position)
        motions.add(agent.motion)
    assert agent.position == pytest.approx(end) and motions == {"walk", "stand"}
    assert not shapely.intersects(walls, boxes(points, SIZE, -2)).any()
    assert shapely.distance(walls, boxes(points, SIZE)).max() <= 8
    assert np.abs(np.diff(points, axis=0)[:, 1]).max() <= 2 * 120 / rate + 1e-6


@pytest.mark.parametrize("gid, moves", [(6, {"walk"}), (7, {"walk", "jump"})])
def test_a_small_step_is_walked_and_a_high_one_jumped(tmp_path, gid, moves):
    level, _ = level_and_walls(tmp_path, f"..../..../..{gid}{gid}/####")
    assert set(level.find_route((16, 46), (112, 100), SIZE, **POWERS).moves) == moves


def test_a_goal_on_a_slope(tmp_path):
    level, _ = level_and_walls(tmp_path, "...../...2#/..2##/#####")
    for x in range(40, 150, 7):
        route = level.find_route((16, 46), (x, 127), SIZE, **POWERS)
        assert route.moves == ("walk",) and route.points[-1, 0] == pytest.approx(x, abs=SIZE[0])


def test_layers_say_what_is_a_ladder_a_platform_or_moving(tmp_path):
    empty = "/".join(["..."] * 5)
    level, _ = level_and_walls(
        tmp_path,
        f"{empty}/.../.../###",
        layer("Ladders", ".../#../#../#../#../#../#../..."),
        layer("One Way Platforms", f".../.#./{empty}/..."),
        layer("Moving Platforms", f"{empty}/..#/.../..."),
    )
    assert "climb" in level.find_route((80, 46), (48, 250), SIZE, **POWERS).moves
    assert level.find_route((80, 46), (48, 250), SIZE, climbs=[], **POWERS) is None
    assert level.find_route((16, 46), (80, 200), SIZE, **POWERS).points[-1, 1] == pytest.approx(46)
