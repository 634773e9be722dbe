"""BFS, DFS, Dijkstra and A* on any graph, in one call or a step at a time."""

from gamepath.graphs.algorithms import ExpansionLimitError, astar, bfs, dfs, dijkstra
from gamepath.graphs.stepping import Search

__all__ = ["ExpansionLimitError", "Search", "astar", "bfs", "dfs", "dijkstra"]
