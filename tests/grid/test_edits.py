"""No sequence of edits and queries gives a stale or longer path."""

import threading

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from scipy.sparse.csgraph import connected_components

from gamepath import Flood, GamepathError, Grid
from gamepath.grid.accelerators.landmarks import FAR
from gamepath.grid.topology.tiling import DIAGONAL_TICKS
from tests.grid.oracle import (
    GROUNDS,
    RULES,
    SQUARE_RULES,
    Oracle,
    name_of,
    random_cell,
    random_cells,
    random_grid,
)

places = st.tuples(st.integers(0, 11), st.integers(0, 11))
costs = st.sampled_from([0.1, 0.5, 1, 1, 2, 7.3, 1e6])


def assert_regions_are_right(grid, oracle):
    free = grid.walkable.ravel()
    expected, labels = connected_components(oracle.graph)[1][free], grid.regions.ravel()
    assert ((labels > 0) == free).all()
    pairs = set(zip(labels[free], expected, strict=True))
    assert len(pairs) == len(set(expected)) == len(set(labels[free]))


class EditedGrid(RuleBasedStateMachine):
    @initialize(
        seed=st.integers(0, 999),
        rules=st.sampled_from(SQUARE_RULES) | st.sampled_from(RULES),
        ground=st.sampled_from(GROUNDS),
    )
    def make(self, seed, rules, ground):
        self.grid = random_grid(np.random.default_rng(seed), ground, 12, **rules)
        self.flood, self.queries = Flood(self.grid), []

    def cell(self, place):
        return place[0] % self.grid.width, place[1] % self.grid.height

    @rule()
    def build_tables(self):
        self.grid.prepare()

    @rule(place=places)
    def toggle(self, place):
        x, y = self.cell(place)
        (self.grid.block if self.grid.walkable[y, x] else self.grid.unblock)((x, y))

    @rule(place=places, cost=costs)
    def set_cost(self, place, cost):
        self.grid.set_cost(self.cell(place), cost)

    @rule(many=st.lists(places, max_size=40), walkable=st.booleans(), cost=st.none() | costs)
    def edit_many(self, many, walkable, cost):
        self.grid.edit([self.cell(place) for place in many], walkable, cost)

    @rule(a=places, b=places)
    def find(self, a, b):
        start, goal, oracle = self.cell(a), self.cell(b), Oracle(self.grid)
        oracle.check(self.grid.find_path(start, goal), start, goal)
        assert_regions_are_right(self.grid, oracle)

    @rule(a=places, b=places)
    def start_slices(self, a, b):
        ends = self.cell(a), self.cell(b)
        self.queries.append((self.grid.start_query(*ends), ends, self.grid.version))
        self.flood.restart(ends)

    @rule(work=st.integers(0, 5))
    def advance_slices(self, work):
        self.flood.advance(work)
        for entry in list(self.queries):
            query, ends, version = entry
            if query.advance(work):
                self.queries.remove(entry)
                assert (query.path is not None) == self.grid.reachable(*ends)
                if self.grid.version - version <= 3:
                    Oracle(self.grid).check(query.path, *ends)
                elif query.path:
                    Oracle(self.grid).check_steps(query.path, *ends)


TestEditedGrid = EditedGrid.TestCase
TestEditedGrid.settings = settings(max_examples=60, stateful_step_count=40)


@pytest.mark.parametrize("rules", RULES[:4] + RULES[4::3], ids=name_of)
def test_repaired_tables_stay_optimal(rules):
    rng = np.random.default_rng(RULES.index(rules))
    for ground in GROUNDS:
        grid = random_grid(rng, ground, 20, **rules)
        for round_ in range(8):
            if round_ % 2 == 0:
                grid.prepare()
            for _ in range(rng.integers(1, 12)):
                cell = random_cell(rng, grid)
                if ground != "uniform" and rng.random() < 0.4:
                    grid.set_cost(cell, rng.choice([0.25, 1, 3]))
                else:
                    (grid.block if rng.random() < 0.4 else grid.unblock)(cell)
            oracle, start = Oracle(grid), random_cell(rng, grid)
            goals = [random_cell(rng, grid) for _ in range(60)]
            found = [p.cost if p else np.inf for p in grid.find_paths((start, g) for g in goals)]
            expected = oracle.distances(start)
            np.testing.assert_allclose(found, [expected[y, x] for x, y in goals], rtol=1e-9)
            assert_regions_are_right(grid, oracle)


def test_a_grid_that_changes_on_every_frame_does_not_hold_a_query_up():
    grid = Grid(np.random.default_rng(1).random((40, 40)) > 0.1)
    grid.edit([(0, 0), (39, 39)], walkable=True)
    query = grid.start_query((0, 0), (39, 39))
    for frame in range(2000):
        (grid.block if frame % 2 else grid.unblock)((39, 0))
        if query.advance(2):
            break
    Oracle(grid).check(query.path, (0, 0), (39, 39))


def test_a_query_never_returns_a_way_that_closed_behind_it():
    grid = Grid.from_text("S" + "." * 30 + "\n" + "." * 31)
    query = grid.start_query((0, 0), (30, 0))
    for cost in range(2, 12):
        grid.set_cost((30, 1), cost)
        query.advance(1)
    grid.block((1, 0))
    while not query.advance(1):
        pass
    Oracle(grid).check(query.path, (0, 0), (30, 0))


def test_the_log_lists_real_changes():
    grid = Grid.from_text("..#")
    grid.block((2, 0))
    assert grid.version == 0
    grid.edit([(0, 0), (1, 0), (2, 0)], walkable=[False, True, True])
    grid.set_cost((1, 0), 2)
    grid.set_cost((1, 0), 0.5)
    assert grid.edits_since(0).tolist() == [[0, 0, 0], [2, 0, 1], [1, 0, 0], [1, 0, 1]]
    assert grid.edits_since(grid.version).shape == (0, 3)
    assert (grid.lowest_cost, grid.highest_cost) == (0.5, 2)


def test_the_log_is_bounded_and_a_large_edit_tightens_the_costs():
    grid = Grid(np.ones((80, 80)))
    grid.edit(np.argwhere(grid.walkable), cost=50)
    assert grid.version == 6400
    assert grid.edits_since(0) is None
    assert len(grid.edits_since(6000)) == 400
    assert grid.lowest_cost == 50


@pytest.mark.parametrize(
    "change",
    [
        {"cells": [(0, 0), (9, 9)], "walkable": False},
        {"cells": [(0, 0), (1, 0)], "walkable": False, "cost": [2, 0]},
        {"cells": [(0, 0), (1, 0)], "walkable": [False], "cost": 2},
    ],
)
def test_a_refused_edit_changes_nothing(change):
    grid = Grid.from_text("...")
    with pytest.raises(GamepathError):
        grid.edit(**change)
    assert grid.walkable.all()
    assert (grid.cost == 1).all()
    assert grid.version == 0


@pytest.mark.parametrize("rules", RULES[:5] + RULES[7::4], ids=name_of)
def test_regions_follow_edits_that_part_and_join_large_areas(rules):
    rng = np.random.default_rng(RULES.index(rules))
    walkable = rng.random((100, 135)) > rng.choice([0.02, 0.25])
    walkable[:, 62:66], walkable[40:43, 55:75] = False, True
    grid, gate = Grid(walkable, **rules), [(x, y) for x in (63, 64) for y in range(40, 43)]
    for cell in gate:
        grid.block(cell)
    assert_regions_are_right(grid, Oracle(grid))
    grid.edit(gate, walkable=True)
    assert_regions_are_right(grid, Oracle(grid))
    grid.edit(rng.integers((135, 100), size=(1500, 2)), walkable=rng.random(1500) < 0.5)
    assert_regions_are_right(grid, Oracle(grid))


def test_regions_stay_right_through_edits_in_many_chunks():
    rng = np.random.default_rng(0)
    grid = Grid(np.ones((12, 9000)), diagonal="never")
    for x in rng.integers(9000, size=400):
        grid.block((x, 5))
    grid.edit([(3000, y) for y in range(12)], walkable=False)
    assert_regions_are_right(grid, Oracle(grid))


@pytest.mark.parametrize("rules", RULES[:5], ids=name_of)
def test_tables_built_in_slices_between_edits_are_right(rules):
    rng = np.random.default_rng(RULES.index(rules))
    for ground in GROUNDS:
        grid = random_grid(rng, ground, 20, **rules)
        while not grid.prepare(40):
            grid.edit([random_cell(rng, grid)], rng.random() < 0.8, grid.cost.flat[0])
        oracle, start = Oracle(grid), random_cell(rng, grid)
        goals = np.argwhere(np.ones((grid.width, grid.height)))
        found = [p.cost if p else np.inf for p in grid.find_paths((start, g) for g in goals)]
        np.testing.assert_allclose(found, oracle.distances(start).T.ravel(), rtol=1e-9)


def test_tables_can_be_built_on_a_thread_while_the_grid_is_used():
    rng = np.random.default_rng(0)
    grid = Grid(rng.random((200, 200)) > 0.2)
    worker = threading.Thread(target=grid.prepare)
    worker.start()
    while worker.is_alive():
        grid.edit([random_cell(rng, grid)], walkable=rng.random() < 0.8)
        grid.find_path(random_cell(rng, grid), random_cell(rng, grid), blocked=[(5, 5)])
    assert grid.prepare(0)
    oracle = Oracle(grid)
    for _ in range(10):
        start, goal = random_cell(rng, grid), random_cell(rng, grid)
        oracle.check(grid.find_path(start, goal), start, goal)


def test_an_edit_leaves_a_prepared_grid_prepared():
    grid = Grid(np.ones((40, 40)))
    assert not grid.prepare(100)
    assert grid.prepare()
    grid.block((5, 5))
    assert grid.prepare(0)


@pytest.mark.parametrize("entries", [1 << 12, 1 << 11])
def test_the_fewer_landmarks_of_a_huge_grid_are_as_right(monkeypatch, entries):
    monkeypatch.setattr("gamepath.grid.accelerators.landmarks._MAX_ENTRIES", entries)
    rng = np.random.default_rng(0)
    grid = Grid(rng.random((20, 20)) > 0.3)
    grid.prepare()
    assert grid.engine.tables.landmarks.table.shape == (400, entries // 512)
    for _ in range(40):
        start, goal = random_cell(rng, grid), random_cell(rng, grid)
        Oracle(grid).check(grid.find_path(start, goal), start, goal)
        grid.unblock(random_cell(rng, grid))


def test_slack_at_its_limit_still_covers_the_widest_gap():
    side = 5000  # Too many cells to repair.
    grid = Grid.from_text("." * side + "#" + "." * side)
    grid.prepare()
    landmarks = grid.engine.tables.landmarks
    # As for cells that were cut off when the lane was measured.
    landmarks.table[:side, 0], landmarks.table[side:, 0] = 0, FAR - 1
    for _ in range(2):
        grid.block((side, 0))
        grid.unblock((side, 0))
    assert np.ptp(landmarks.table[:, 0]) <= landmarks.slack[0] < FAR


@pytest.mark.parametrize("rules", RULES[:5], ids=name_of)
@pytest.mark.parametrize("highest_cost", [1, 2.7])
@pytest.mark.parametrize("cells_an_edit", [1, 30])
def test_estimates_stay_admissible_however_much_is_dug(rules, highest_cost, cells_an_edit):
    rng = np.random.default_rng(RULES.index(rules))
    grid = Grid(rng.random((36, 36)) > 0.3, rng.uniform(1, highest_cost, (36, 36)), **rules)
    grid.prepare()
    table, slack, gauge = grid.engine.tables.landmarks
    for _ in range(12):
        cells = random_cells(rng, grid, cells_an_edit)
        grid.edit(cells, walkable=True, cost=1)
        oracle, goal = Oracle(grid), cells[0]
        true = oracle.distances(goal).ravel() * DIAGONAL_TICKS / np.sqrt(2)
        gaps = abs(table.astype(np.int64) - table[oracle.node(goal)]) - slack
        assert (gaps.max(axis=1) * gauge["ticks"] <= true * (1 + 1e-12)).all()
    assert (slack < FAR).all()


def test_a_shortcut_that_few_cells_gain_by_costs_the_landmarks_nothing():
    walkable = np.ones((100, 100), bool)
    walkable[45:50, 45:50], walkable[46:49, 46:49], walkable[49, 47] = False, True, True
    grid = Grid(walkable)
    grid.prepare()
    grid.unblock((47, 45))
    assert not grid.engine.tables.landmarks.slack.any()
