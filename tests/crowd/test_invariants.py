"""What holds on any map, for any size, speed and frame time."""

import math
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import gamepath as gp
from tests.crowd.scenes import (
    TILE,
    best_costs,
    free_blocks,
    in_walls,
    play,
    random_level,
    seconds_to_arrive,
    thing,
    walls_of,
)

seeds = st.integers(0, 2**32)
sizes = st.sampled_from([0, 7, 20, 31.5, 32, 40, 64, 70])
diagonals = st.sampled_from(["both_free", "both_free", "never", "one_free"])


def centred_on_a_cell(size):
    """Other bodies walk along the edges of cells, where a grid path has no one true cost."""
    return max(math.ceil(size / TILE), 1) % 2 == 1


def trip(rng, level, size):
    cells, points = free_blocks(level, size)
    a, b = rng.integers(len(cells), size=2)
    return points[a], points[b], best_costs(level, size, cells[a])[tuple(cells[b][::-1])]


def effort_of(level, points):
    """Pixels times cost along a line, by sampling."""
    total = 0.0
    for a, b in pairwise(points):
        cells = level.layout.cells_at(a + (b - a) * (np.arange(2000)[:, None] + 0.5) / 2000)
        total += math.dist(a, b) * level.grid.cost[cells[:, 1], cells[:, 0]].mean()
    return total


@settings(max_examples=80)
@given(seeds, sizes, diagonals, st.booleans(), st.sampled_from([10, 60, 240]))
def test_a_lone_agent_arrives_as_soon_as_the_best_grid_path(seed, size, diagonal, muddy, fps):
    rng = np.random.default_rng(seed)
    level = random_level(rng, diagonal, muddy and centred_on_a_cell(size))
    speed = rng.choice([300, 2000])
    start, goal, cost = trip(rng, level, size)
    crowd = gp.Crowd(level, None)
    agent = crowd.add(start, speed, size).go_to(goal)
    if cost == math.inf:
        play(crowd, 0.2, fps)
        assert agent.state == "no_path"
    else:
        assert seconds_to_arrive(crowd, fps) <= 1.05 * cost * TILE / speed + 1.01 / fps
        assert agent.position == tuple(goal)
    assert crowd.stats.searches == 1


@settings(max_examples=150)
@given(seeds, sizes, diagonals, st.booleans())
def test_a_route_is_clear_and_no_dearer_than_the_best_grid_path(seed, size, diagonal, muddy):
    rng = np.random.default_rng(seed)
    level = random_level(rng, diagonal, muddy and centred_on_a_cell(size))
    start, goal, cost = trip(rng, level, size)
    route = level.find_route(start, goal, size)
    assert (route is None) == (cost == math.inf)
    if route:
        points = route.points
        assert (tuple(points[0]), tuple(points[-1])) == (tuple(start), tuple(goal))
        assert effort_of(level, points) <= cost * TILE * 1.002
        along = np.linspace(points[:-1], points[1:], 200).reshape(-1, 2)
        assert not in_walls(walls_of(level), np.hstack((along - size / 2, along + size / 2))).any()
        assert diagonal != "never" or np.abs(np.diff(points, axis=0)).min(axis=1).sum() < 1e-6


def mixed_crowd(rng, level, count, budget_ms=None):
    """Agents of all sizes and speeds: idle, chasing the player, or going to one of a few points."""
    crowd, cells = gp.Crowd(level, budget_ms), np.argwhere(level.grid.walkable)[:, ::-1]
    places = level.layout.centres(rng.choice(cells, count + 4))
    player, kinds = thing(places[-1]), rng.choice([0, 12, 24, 24, 32, 45], 2)
    for place in places[:count]:
        agent = crowd.add(place, rng.choice([90, 120, 400]), rng.choice(kinds))
        match rng.integers(6):
            case 0 | 1 | 2:
                agent.chase(player, stop_at=rng.choice([0, 0, 40]))
            case 3 | 4:
                agent.go_to(places[-1 - rng.integers(4)])
    return crowd, player


@settings(max_examples=25)
@given(seeds, diagonals, st.booleans())
def test_no_step_enters_a_wall_or_outruns_the_ground(seed, diagonal, muddy):
    rng = np.random.default_rng(seed)
    level = random_level(rng, diagonal, muddy)
    crowd, player = mixed_crowd(rng, level, 50)
    crowd.agents[0].flee(player)
    speeds, doors = np.array([agent.speed for agent in crowd.agents]), [thing((1, 1))]
    for frame in range(120):
        if frame % 15 == 0:
            level.unblock(doors[0]) if frame else None
            doors[0].position, player.position = map(tuple, rng.uniform(1, 18 * TILE - 1, (2, 2)))
            level.block(doors[0])
            walls = walls_of(level)
        dt, before = rng.choice([0, 1 / 240, 1 / 60, 1 / 60, 0.1, 0.5]), crowd.positions
        was_clear = ~in_walls(walls, crowd.boxes)
        crowd.update(dt)
        assert not in_walls(walls, crowd.boxes)[was_clear].any()
        after = crowd.positions
        assert (np.hypot(*(after - before).T) <= speeds * dt / level.grid.cost.min() + 1e-6).all()
        # A short step that starts and ends in one cell is paid for at that cell's cost.
        cells = level.layout.cells_at(before)
        within = (cells == level.layout.cells_at(after)).all(axis=1) & was_clear & (dt < 0.02)
        allowed = speeds[within] * dt / level.grid.cost[cells[within, 1], cells[within, 0]]
        assert (np.hypot(*(after - before)[within].T) <= allowed + 1e-6).all()


@settings(max_examples=25)
@given(seeds, diagonals, st.sampled_from([10, 30, 60]))
def test_in_a_still_world_everyone_comes_to_rest(seed, diagonal, fps):
    rng = np.random.default_rng(seed)
    crowd, _ = mixed_crowd(rng, random_level(rng, diagonal), rng.choice([3, 10, 30]))
    for _ in range(60 * fps):
        crowd.update(1 / fps)
    searches, track = crowd.stats.searches, play(crowd, 1, fps)
    assert (track == track[0]).all()
    assert crowd.stats.searches == searches
    for agent in crowd.agents:
        assert agent.state != "moving" or "waiting behind" in agent.why()


@settings(max_examples=10)
@given(seeds)
def test_with_no_budget_the_same_inputs_give_the_same_positions(seed):
    def positions():
        rng = np.random.default_rng(seed)
        crowd, player = mixed_crowd(rng, random_level(rng, muddy=True), 60)
        for _ in range(100):
            player.position = tuple(player.position + rng.uniform(-20, 20, 2))
            crowd.update(1 / 30)
        return crowd.positions

    assert (positions() == positions()).all()
