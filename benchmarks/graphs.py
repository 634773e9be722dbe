"""A user's own graph, searched by gamepath and by networkx."""

import itertools
import math
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import networkx as nx

import gamepath as gp

TARGET = 1.0
QUERIES = 12
ROUNDS = 5

Heuristic = Callable[[Any, Any], float]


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


def speed_ratio(graph: Any, ours: Callable[..., Any], theirs: Callable[..., Any]) -> float:
    """networkx's time over ours, on the same queries, whose costs must agree."""
    dice, nodes = random.Random(0), sorted(max(nx.connected_components(graph), key=len))
    count = QUERIES * max(1, 5000 // len(nodes))
    queries = [dice.sample(nodes, 2) for _ in range(count)]
    for query in queries:
        if not math.isclose(_cost(graph, ours(*query)), _cost(graph, theirs(*query))):
            raise AssertionError(f"the costs differ for {query}")
    return statistics.median(_time(theirs, queries) / _time(ours, queries) for _ in range(ROUNDS))


def _cost(graph: Any, path: list[Any]) -> float:
    return sum(graph[a][b].get("weight", 1) for a, b in itertools.pairwise(path))


def _time(search: Callable[..., Any], queries: list[Any]) -> float:
    began = time.process_time()
    for start, goal in queries:
        search(start, goal)
    return time.process_time() - began


def rows(name: str, graph: Any, heuristic: Heuristic) -> list[str]:
    costs = {a: {b: edge.get("weight", 1) for b, edge in graph[a].items()} for a in graph}
    forms = {"a dict": costs, "an object": Roads(costs), "the networkx graph": graph}
    lines = []
    for label, form in forms.items():
        astar = speed_ratio(
            graph,
            lambda a, b, form=form: gp.astar(a, b, form, heuristic),
            lambda a, b: nx.astar_path(graph, a, b, heuristic),
        )
        dijkstra = speed_ratio(
            graph,
            lambda a, b, form=form: gp.dijkstra(a, b, form),
            lambda a, b: nx.dijkstra_path(graph, a, b),
        )
        verdict = "met" if min(astar, dijkstra) >= TARGET else "missed"
        lines.append(
            f"| {name}, {len(graph):,} nodes | {label} | {astar:.2f}× | {dijkstra:.2f}× "
            f"| {TARGET:g}× | {verdict} |"
        )
    return lines


def run() -> str:
    lines = [
        f"Speed over `astar_path` and `dijkstra_path` of networkx {nx.__version__}.",
        "",
        "| Graph | Given to gamepath as | `astar` | `dijkstra` | Target | |",
        "|---|---|--:|--:|--:|---|",
    ]
    for build, size in ((lattice, 12), (lattice, 150), (roads, 100), (roads, 20_000)):
        lines += rows(build.__name__, *build(size))
    return "\n".join(lines)
