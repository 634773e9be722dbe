"""The loop on graphs of Python objects, against networkx."""

import random
from types import SimpleNamespace

import networkx as nx
import pytest

from gamepath.search.dict_state import DictState, TrackedState
from gamepath.search.loop import ASTAR, BAD_STEP, BFS, DFS, DIJKSTRA, FOUND, RUNNING, advance


def space_of(graph, goal, estimate=None):
    return SimpleNamespace(
        goal=goal,
        estimate=estimate,
        is_goal=lambda node: node == goal,
        edges=lambda node: [(other, edge["weight"]) for other, edge in graph[node].items()],
    )


def random_graph(seed):
    rng, graph = random.Random(seed), nx.gnm_random_graph(30, 120, seed, directed=True)
    nx.add_path(graph, range(30))
    nx.set_edge_attributes(graph, {edge: rng.randint(0, 9) for edge in graph.edges}, "weight")
    return graph


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("algorithm", [ASTAR, DIJKSTRA, BFS])
def test_one_expansion_at_a_time_is_optimal_with_an_inconsistent_heuristic(seed, algorithm):
    graph, weight = random_graph(seed), None if algorithm == BFS else "weight"
    exact = nx.shortest_path_length(graph, target=29, weight=weight)
    space, state = space_of(graph, 29, lambda node, _: exact[node] * (node % 2)), DictState(0)
    while (status := advance(space, state, algorithm, 1)[0]) == RUNNING:
        pass
    path = state.path()
    assert status == FOUND
    assert (nx.path_weight(graph, path, weight) if weight else len(path) - 1) == exact[0]


@pytest.mark.parametrize("seed", range(5))
def test_dfs_builds_the_tree_that_recursion_would(seed):
    graph, state = random_graph(seed), TrackedState(0, newest_first=False)
    advance(space_of(graph, None), state, DFS, 1000)
    expected = nx.dfs_predecessors(graph, 0, sort_neighbors=lambda nodes: list(nodes)[::-1])
    assert state.parents == {0: 0, **expected}


@pytest.mark.parametrize("cost", [-1, float("nan")])
def test_a_bad_step_stops_the_search(cost):
    graph = {0: {1: {"weight": cost}}}
    assert advance(space_of(graph, 1), DictState(0), DIJKSTRA, 9)[0] == BAD_STEP
