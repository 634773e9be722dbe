"""A user's own graph, searched by gamepath and by networkx."""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import networkx as nx

import gamepath as gp
from benchmarks.report import Race, race, race_table

TARGET = 1.0
QUERIES = 8

type Heuristic = Callable[[Any, Any], float]


class Roads:
    """A graph as a user would write one."""

    def __init__(self, costs: dict[Any, dict[Any, float]]) -> None:
        self.costs = costs

    def neighbors(self, node: Any) -> Any:
        return self.costs[node]

    def cost(self, a: Any, b: Any) -> float:
        return self.costs[a][b]


def lattice(side: int) -> tuple[Any, Heuristic]:
    """Nodes are (x, y), a fifth of them missing, and edges have no weights."""
    graph, dice = nx.grid_2d_graph(side, side), random.Random(side)
    graph.remove_nodes_from([node for node in graph if dice.random() < 0.2])
    return graph, lambda a, b: abs(a[0] - b[0]) + abs(a[1] - b[1])


def roads(towns: int) -> tuple[Any, Heuristic]:
    """Nodes are names, and a road is up to twice as long as the straight line."""
    dice = random.Random(towns)
    places = {f"town {number}": (dice.random(), dice.random()) for number in range(towns)}
    graph = nx.random_geometric_graph(places, math.sqrt(2.2 / towns), pos=places)
    for a, b, road in graph.edges(data=True):
        road["weight"] = math.dist(places[a], places[b]) * dice.uniform(1, 2)
    return graph, lambda a, b: math.dist(places[a], places[b])


def _race(graph: Any, theirs: Callable[..., Any], ours: Callable[..., Any]) -> Race:
    """Both answer the same queries, whose costs must agree."""
    dice, nodes = random.Random(0), sorted(max(nx.connected_components(graph), key=len))
    count = QUERIES * max(1, 2000 // len(nodes))
    queries = [dice.sample(nodes, 2) for _ in range(count)]
    for query in queries:
        if not math.isclose(_cost(graph, ours(*query)), _cost(graph, theirs(*query))):
            raise AssertionError(f"the costs differ for {query}")
    return race(theirs, ours, queries, rounds=3 if len(nodes) > 2000 else 15)


def _cost(graph: Any, path: list[Any]) -> float:
    return sum(graph[a][b].get("weight", 1) for a, b in itertools.pairwise(path))


def rows(name: str, graph: Any, heuristic: Heuristic) -> Iterator[tuple[str, str, Race, float]]:
    costs = {a: {b: edge.get("weight", 1) for b, edge in graph[a].items()} for a in graph}
    forms = {"a dict": costs, "an object": Roads(costs), "a networkx graph": graph}
    for label, form in forms.items():
        work = f"{name} of {len(graph):,} nodes, as {label}"
        astar = _race(
            graph,
            lambda a, b: nx.astar_path(graph, a, b, heuristic),
            lambda a, b, form=form: gp.astar(a, b, form, heuristic),
        )
        yield work, "`astar_path`", astar, TARGET
        dijkstra = _race(
            graph,
            lambda a, b: nx.dijkstra_path(graph, a, b),
            lambda a, b, form=form: gp.dijkstra(a, b, form),
        )
        yield work, "`dijkstra_path`", dijkstra, TARGET


def run() -> str:
    graphs = (lattice, 12), (lattice, 150), (roads, 100), (roads, 20_000)
    return race_table(row for build, size in graphs for row in rows(build.__name__, *build(size)))
