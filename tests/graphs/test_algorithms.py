"""The four algorithms on users' graphs, against networkx."""

import itertools
import math
import os
import random
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamepath as gp

ALGORITHMS = [gp.astar, gp.dijkstra, gp.bfs, gp.dfs]
KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


class Token:
    """A node that can be hashed but not ordered."""


class AsObject:
    def __init__(self, costs):
        self.costs = costs

    def neighbors(self, node):
        yield from self.costs.get(node, ())

    def cost(self, a, b):
        return self.costs[a][b]


class Counting:
    """A graph with no end."""

    def neighbors(self, number):
        return [number + 1, number * 2]


def random_graph(kind, seed):
    dice = random.Random(seed)
    nodes = [Token() for _ in range(dice.randint(1, 40))]
    graph = kind()
    graph.add_nodes_from(nodes)
    for _ in range(dice.randint(0, 4 * len(nodes))):
        weight = dice.choice([0, 1, 2, dice.uniform(0, 10)])
        graph.add_edge(dice.choice(nodes), dice.choice(nodes), weight=weight)
    return graph, dice.choice(nodes), dice.choice(nodes)


def forms(graph):
    costs = {a: {b: nx.path_weight(graph, [a, b], "weight") for b in graph[a]} for a in graph}
    return [graph, costs, AsObject(costs)]


@pytest.mark.parametrize("kind", KINDS)
@given(seed=st.integers(0, 10**6))
def test_costs_equal_networkx_even_with_an_inconsistent_heuristic(kind, seed):
    graph, start, goal = random_graph(kind, seed)
    left = nx.shortest_path_length(graph, target=goal, weight="weight")
    dice = random.Random(seed)
    guesses = {node: left.get(node, 50) * dice.choice([0, 1, dice.random()]) for node in graph}
    for form in forms(graph):
        cheapest = [
            gp.dijkstra(start, goal, form),
            gp.astar(start, goal, form),
            gp.astar(start, goal, form, lambda node, _: guesses[node]),
        ]
        fewest, anyhow = gp.bfs(start, goal, form), gp.dfs(start, goal, form)
        for path in (*cheapest, fewest, anyhow):
            assert (path is not None) == (start in left)
            if path:
                assert (path[0], path[-1]) == (start, goal)
                assert nx.is_simple_path(graph, path)
        if start in left:
            for path in cheapest:
                assert nx.path_weight(graph, path, "weight") == pytest.approx(left[start])
            assert len(fewest) - 1 == nx.shortest_path_length(graph, start, goal)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(seed=st.integers(0, 10**6))
def test_stepping_gives_the_path_of_the_one_shot_call(algorithm, seed):
    graph, start, goal = random_graph(nx.DiGraph, seed)
    search = gp.Search(start, goal, graph, algorithm.__name__)
    steps = 0
    while search.step() == "running":
        steps += 1
        assert search.expansions == len(search.closed) == steps
        assert not search.open & search.closed
        assert search.open | search.closed == {start}.union(*(graph[n] for n in search.closed))
    assert search.path == algorithm(start, goal, graph)
    if search.path:
        assert search.cost == pytest.approx(nx.path_weight(graph, search.path, "weight"))


@given(seed=st.integers(0, 10**6))
def test_dfs_visits_in_the_order_of_a_recursive_walk(seed):
    graph, start, _ = random_graph(nx.DiGraph, seed)
    graph.add_node("nowhere")
    search, order = gp.Search(start, "nowhere", graph, "dfs"), {}
    while search.status == "running":
        search.step()
        order[search.current] = search.parent(search.current)
    assert list(order) == list(nx.dfs_preorder_nodes(graph, start))
    assert order == {start: None} | nx.dfs_predecessors(graph, start)


def test_a_closed_node_is_reopened_when_a_cheaper_way_turns_up():
    graph = {"S": {"A": 1, "B": 3}, "A": {"B": 1}, "B": {"G": 5}}
    search = gp.Search("S", "G", graph, heuristic=lambda node, _: 5 * (node == "A"))
    search.step(2)
    assert search.closed == {"S", "B"}
    search.step()
    assert (search.open, search.g("B"), search.parent("B")) == ({"B", "G"}, 2, "A")
    assert (search.g("A"), search.h("A"), search.f("A")) == (1, 5, 6)
    assert (search.run(), search.path, search.cost) == ("found", list("SABG"), 7)


def test_a_search_begins_with_only_its_start_open():
    search = gp.Search("a", "b", {"a": ["b"]})
    assert (search.status, search.open, search.closed) == ("running", {"a"}, set())
    assert (search.path, search.cost, search.current, search.expansions) == (None, None, None, 0)
    assert (search.g("a"), search.g("b"), search.parent("b")) == (0, math.inf, None)
    assert search.open == {"a"}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
class TestEveryAlgorithm:
    def test_a_long_path_needs_no_recursion(self, algorithm):
        chain = {n: [n + 1] for n in range(20_000)}
        assert algorithm(0, 20_000, chain) == list(range(20_001))

    def test_the_start_may_be_the_goal(self, algorithm):
        assert algorithm("a", "a", {"a": ["b"]}) == ["a"]

    def test_any_hashable_is_a_node(self, algorithm):
        nodes = [0, None, "", (), -1, frozenset(), Token()]
        graph = {a: [b] for a, b in itertools.pairwise(nodes)}
        assert algorithm(nodes[0], nodes[-1], graph) == nodes
        assert algorithm(0, None, graph) == [0, None]
        assert algorithm(nodes[-1], 0, graph) is None

    def test_an_infinite_cost_is_no_edge(self, algorithm):
        assert algorithm("a", "b", {"a": {"b": math.inf}}) is None

    @pytest.mark.parametrize("cost", [-1, math.nan, -math.inf, "3", None])
    @pytest.mark.parametrize("form", range(4))
    def test_a_bad_cost_names_its_edge(self, algorithm, cost, form):
        costs = {"a": {"b": 1}, "b": {"a": cost, "c": 1}}
        edges = [(a, b, {"weight": costs[a][b]}) for a in costs for b in costs[a]]
        twins = nx.MultiDiGraph([("b", "a", {"weight": 1}), *edges])
        graph = [costs, AsObject(costs), nx.DiGraph(edges), twins][form]
        with pytest.raises(gp.GamepathError, match="from 'b' to 'a'"):
            algorithm("a", "c", graph)

    def test_the_cap_ends_an_endless_search(self, algorithm):
        with pytest.raises(gp.ExpansionLimitError, match="100 expansions"):
            algorithm(1, 0, Counting(), max_expansions=100)

    def test_a_cap_that_is_just_enough_changes_nothing(self, algorithm):
        graph = {"a": ["b", "c"], "b": ["c"]}
        for goal in "cz":
            search = gp.Search("a", goal, graph, algorithm.__name__)
            search.run()
            assert algorithm("a", goal, graph, max_expansions=search.expansions) == search.path

    def test_a_node_missing_from_a_networkx_graph_is_named(self, algorithm):
        with pytest.raises(gp.InvalidValueError, match="goal 9"):
            algorithm(0, 9, nx.path_graph(3))


def test_a_capped_search_gives_up():
    search = gp.Search(1, 0, Counting(), "bfs", max_expansions=5)
    assert (search.step(3), search.step(3), search.expansions) == ("running", "gave_up", 5)
    assert (search.run(), search.path, search.expansions) == ("gave_up", None, 5)


def test_an_endless_graph_is_searched_as_far_as_needed():
    assert gp.bfs(1, 10, Counting()) == [1, 2, 4, 5, 10]


@pytest.mark.parametrize("number", [int, Fraction, Decimal])
def test_exact_costs_stay_exact(number):
    big = 10**20
    graph = {"a": {"c": number(big + 2), "b": number(big)}, "b": {"c": number(1)}}
    assert gp.dijkstra("a", "c", graph) == gp.astar("a", "c", graph) == ["a", "b", "c"]


def test_a_networkx_weight_may_have_any_name():
    graph = nx.Graph([("a", "c", {"km": 5}), ("a", "b", {"km": 1}), ("b", "c", {"km": 1})])
    assert gp.dijkstra("a", "c", graph) == ["a", "c"]
    assert gp.dijkstra("a", "c", graph, weight="km") == ["a", "b", "c"]


def test_a_networkx_view_is_searched_as_it_shows():
    ring = nx.cycle_graph(6, nx.DiGraph)
    assert gp.bfs(0, 5, ring.reverse(copy=False)) == [0, 5]
    assert gp.bfs(0, 5, nx.restricted_view(ring, [3], [])) is None


def test_sets_of_neighbours_give_the_same_path_in_every_process():
    code = (
        "import gamepath as gp; middle = set('bcdefghijk');"
        "print(gp.bfs('a', 'z', {'a': middle} | dict.fromkeys(middle, {'z'})))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gp.bfs({"a": ["b"]}, "a", "b"), "start, goal, graph"),
        (lambda: gp.bfs([0], 1, {}), "hashable"),
        (lambda: gp.Search(0, 1, {}).g([0]), "hashable"),
        (lambda: gp.bfs(0, 1, {0: [[1]]}), "hashable"),
        (lambda: gp.dijkstra("a", "b", {"a": [("b", 2)]}), "dict of dicts"),
        (lambda: gp.bfs(0, 1, {0: None}), "edges of 0"),
        (lambda: gp.astar(0, 1, {0: [1]}, "manhattan"), "heuristic"),
        (lambda: gp.astar(0, 1, {0: [1]}, lambda a, b: math.nan), "heuristic"),
        (lambda: gp.astar(0, 1, {0: [1]}, lambda a, b: None), "heuristic"),
        (lambda: gp.Search(0, 1, {}, "greedy"), "greedy"),
        (lambda: gp.Search(0, 1, {}).step(-1), "-1"),
        (lambda: gp.Search(0, 1, {}).step("all"), "all"),
        (lambda: gp.bfs(0, 1, {}, max_expansions=-1), "max_expansions"),
        (lambda: gp.dijkstra(0, 1, {}, weight="km"), "networkx"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(gp.GamepathError, match=message):
        call()


@pytest.mark.parametrize("error", [TypeError, KeyError])
def test_an_error_in_the_users_graph_reaches_them_and_never_becomes_no_path(error):
    class Broken:
        def neighbors(self, node):
            raise error("mine")

    search = gp.Search(0, 1, Broken())
    with pytest.raises(error, match="mine") as caught:
        search.step()
    assert not isinstance(caught.value, gp.GamepathError)
    with pytest.raises(gp.GamepathError, match="cannot go on"):
        search.step()


def test_small_numpy_integer_costs_do_not_wrap_round():
    graph = {0: {1: 200, 2: np.uint8(250)}, 1: {2: np.uint8(100)}}
    assert gp.dijkstra(0, 2, graph) == [0, 2]
    search = gp.Search(0, 99, {n: {n - 1: np.uint8(5), n + 1: np.uint8(5)} for n in range(100)})
    search.run()
    assert search.cost == 495
