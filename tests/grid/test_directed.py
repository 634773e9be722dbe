"""Links, one-way cells and the options for costs, in any mixture, against scipy."""

import copy
import pickle

import numpy as np
import pytest

import gamepath as gp
from gamepath.grid import VIA_LINK
from tests.grid.oracle import (
    RULES,
    SQUARE_RULES,
    Oracle,
    add_link,
    add_one_way,
    mixed_grid,
    name_of,
    random_cell,
    random_cells,
)

# Square grids have the most tables to go wrong, so they get the most rounds.
some_rules = pytest.mark.parametrize("rules", RULES[:6] + RULES[8::5], ids=name_of)


def grids(rules, rounds=3):
    rng = np.random.default_rng(RULES.index(rules))
    for _ in range(rounds * (4 if rules in SQUARE_RULES else 1)):
        grid = mixed_grid(rng, rules)
        yield rng, grid, Oracle(grid)


def assert_all_paths_are_optimal(rng, grid, oracle):
    start = random_cell(rng, grid)
    expected, goals = oracle.distances(start), np.argwhere(np.ones((grid.width, grid.height)))
    paths = grid.find_paths([(start, goal) for goal in goals])
    costs = [path.cost if path else np.inf for path in paths]
    np.testing.assert_allclose(costs, expected.T.ravel(), rtol=1e-9)
    assert [grid.reachable(start, goal) for goal in goals] == [bool(path) for path in paths]
    assert (np.isin(grid.regions, grid.regions_reached(start)) == (expected < np.inf)).all()
    for path in filter(None, paths[::7]):
        oracle.check_steps(path, start, path[-1])


@some_rules
def test_paths_and_regions(rules):
    for rng, grid, oracle in grids(rules, rounds=6):
        for _ in range(2):
            assert_all_paths_are_optimal(rng, grid, oracle)


@some_rules
def test_every_algorithm(rules):
    for rng, grid, oracle in grids(rules):
        for _ in range(4):
            start, goal = random_cells(rng, grid, 2)
            for options in ({"algorithm": "astar"}, {"algorithm": "dijkstra"}):
                oracle.check(grid.find_path(start, goal, **options), start, goal)
            oracle.check(grid.find_path(start, goal, heuristic=lambda a, b: 0), start, goal)
            query = grid.start_query(start, goal, repeatable=rng.random() < 0.5)
            while not query.advance(3):
                pass
            oracle.check(query.path, start, goal)
            search, best = gp.Search(start, goal, grid), oracle.distances(start)[goal[::-1]]
            assert search.run() == ("found" if best < np.inf else "no_path")
            if best < np.inf:
                assert search.cost == pytest.approx(best)
                assert set(search.path) <= search.closed | search.open
                breadth, depth = (grid.find_path(start, goal, name) for name in ("bfs", "dfs"))
                assert len(breadth) - 1 == oracle.distances(start, unweighted=True)[goal[::-1]]
                oracle.check_steps(breadth, start, goal)
                oracle.check_steps(depth, start, goal)


@some_rules
def test_fields_and_nearest_goals(rules):
    for rng, grid, oracle in grids(rules):
        goals = random_cells(rng, grid, rng.integers(1, 4))
        expected = oracle.distances(*goals, inward=True)
        for limit in (np.inf, grid.lowest_cost * rng.uniform(0, 4)):
            field = grid.distance_field(goals, limit)
            within = np.where(expected <= limit, expected, np.inf)
            np.testing.assert_allclose(field.distance, within, rtol=1e-12)
            assert field.cells.tolist() == np.argwhere(within < np.inf)[:, ::-1].tolist()
            for start in field.cells[:: 1 + len(field.cells) // 6]:
                for path in (field.path_from(start), grid.find_nearest(start, goals)):
                    assert path[-1] in goals
                    assert path.cost == pytest.approx(expected[start[1], start[0]])
                    oracle.check_steps(path, start, path[-1])


@some_rules
@pytest.mark.parametrize("outward", [False, True])
def test_floods_lead_to_their_seeds(rules, outward):
    for rng, grid, _ in grids(rules, rounds=2):
        flood = gp.Flood(grid, outward)
        for _ in range(2):
            seed, oracle = random_cell(rng, grid), Oracle(grid)
            expected = oracle.distances(seed, inward=not outward)
            flood.restart([seed])
            while not flood.advance(23):
                final = expected < flood.settled * (1 - 1e-12)
                assert np.allclose(flood.distance[final], expected[final], rtol=1e-12, atol=0)
            np.testing.assert_allclose(flood.distance, expected, rtol=1e-12)
            links = flood.links_taken
            assert len(links) == (flood.heading == VIA_LINK).sum()
            for cell in {(x, y) for x, y in np.argwhere(np.inf > expected.T).tolist()} - {seed}:
                if link := links.get(cell):
                    ahead, cost = link.b if link.a == cell else link.a, link.cost
                else:
                    ahead = tuple(cell + flood.steps[flood.heading[cell[::-1]]])
                    ends = oracle.node(cell), oracle.node(ahead)
                    cost = oracle.walks[ends[::-1] if outward else ends]
                assert expected[ahead[::-1]] + cost == pytest.approx(expected[cell[::-1]])
            add_link(rng, grid)


@some_rules
def test_edits_of_every_kind(rules):
    for rng, grid, _ in grids(rules, rounds=2):
        grid.prepare()
        for _ in range(4):
            for _ in range(rng.integers(1, 8)):
                match rng.integers(6):
                    case 0:
                        add_link(rng, grid)
                    case 1 if grid.links:
                        grid.links[rng.integers(len(grid.links))].remove()
                    case 2:
                        add_one_way(rng, grid)
                    case 3:
                        grid.edit(random_cells(rng, grid, 5), cost=rng.choice([0.5, 1, 3], 5))
                    case _:
                        grid.edit(random_cells(rng, grid, 3), walkable=rng.random(3) < 0.5)
            assert_all_paths_are_optimal(rng, grid, Oracle(grid))


@some_rules
def test_edges(rules):
    for rng, grid, oracle in grids(rules, rounds=1):
        for cell in [*random_cells(rng, grid, 5), *(link.a for link in grid.links)]:
            row = oracle.graph[[oracle.node(cell)]].tocoo()
            expected = {grid.cell_of(n): cost for n, cost in zip(row.col, row.data, strict=True)}
            assert dict(grid.edges(cell)) == pytest.approx(expected)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_copies_keep_everything_and_a_flood_carries_on(clone):
    for rng, grid, oracle in grids(RULES[0]):
        grid.edit(random_cells(rng, grid, 3), transparent=False)
        flood = gp.Flood(grid)
        flood.restart(random_cells(rng, grid, 2))
        flood.advance(rng.integers(150))
        twin, links, twin_flood = clone((grid, grid.links, flood))
        assert links == twin.links
        assert (Oracle(twin).graph != oracle.graph).nnz == 0
        assert (twin.transparent == grid.transparent).all()
        assert flood.advance(40) == twin_flood.advance(40)
        assert (flood.distance == twin_flood.distance).all()
        assert (flood.heading == twin_flood.heading).all()
        assert flood.links_taken.keys() == twin_flood.links_taken.keys()
        for ends in zip(random_cells(rng, grid, 9), random_cells(rng, grid, 9), strict=True):
            ours, theirs = (
                g.find_nearest(ends[0], ends[1:], repeatable=True) for g in (grid, twin)
            )
            assert list(ours or ()) == list(theirs or ())


def test_more_links_than_get_a_bound_of_their_own():
    rng = np.random.default_rng(0)
    grid = gp.Grid(rng.random((40, 40)) > 0.3)
    grid.prepare()
    for _ in range(500):
        add_link(rng, grid)
    for cell in random_cells(rng, grid, 700):
        if cell != (0, 0):
            grid.link((0, 0), cell, 30)
    grid.unblock((0, 0))
    oracle = Oracle(grid)
    assert_all_paths_are_optimal(rng, grid, oracle)
    np.testing.assert_allclose(
        grid.distance_field([(0, 0)]).distance, oracle.distances((0, 0), inward=True)
    )


def test_a_ledge_is_crossed_one_way_and_can_be_taken_away():
    grid = gp.Grid(np.ones((3, 4)))
    ledge = [(x, 1) for x in range(4)]
    grid.set_one_way(ledge, "down")
    assert grid.reachable((0, 0), (3, 2))
    assert not grid.reachable((3, 2), (0, 0))
    assert grid.find_path((3, 2), (0, 0), partial=True)[-1] == (0, 2)
    assert grid.one_way[:, 0].tolist() == [0, 2, 0]
    grid.set_one_way(ledge, None)
    assert (grid.is_directed, grid.one_way.shape) == (False, (0, 0))
    assert grid.reachable((3, 2), (0, 0))


def test_a_link_shows_in_the_log_and_a_query_under_way_drops_a_removed_one():
    grid = gp.Grid.from_text("S" + "." * 30 + "#G")
    link = grid.link((30, 0), (32, 0))
    assert grid.edits_since(0).tolist() == [[30, 0, 1], [32, 0, 1]]
    query = grid.start_query((0, 0), (32, 0))
    for cost in range(2, 9):
        grid.set_cost((31, 0), cost)
        query.advance(1)
    link.remove()
    link.remove()
    while not query.advance(1):
        pass
    assert (query.path, grid.links) == (None, ())
