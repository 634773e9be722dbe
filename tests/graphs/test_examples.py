import runpy
from pathlib import Path

import networkx as nx

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_maze_shows_how_the_algorithms_differ(capsys):
    rows = runpy.run_path(EXAMPLES / "maze.py")["MAZE"].splitlines()
    maze = nx.grid_2d_graph(len(rows[0]), len(rows))
    maze.remove_nodes_from([(x, y) for x, y in maze if rows[y][x] == "#"])
    for a, b, edge in maze.edges(data=True):
        edge["weight"] = sum(2.5 if rows[y][x] == "~" else 0.5 for x, y in (a, b))
    steps = nx.shortest_path_length(maze, (0, 0), (20, 6))
    cost, path = nx.single_source_dijkstra(maze, (0, 0), (20, 6))
    printed = capsys.readouterr().out
    assert len(path) - 1 > steps
    assert f"bfs: {steps} steps" in printed
    assert printed.count(f"cost {cost:g},") >= 2


def test_the_roads_respect_speed_and_direction(capsys):
    runpy.run_path(EXAMPLES / "roads.py")
    assert capsys.readouterr().out.splitlines() == [
        "Fewest roads: ['Ashford', 'Cold Fell', 'Eastquay']",
        "Quickest: ['Ashford', 'Birchley', 'Dunmere', 'Eastquay']",
        "Quickest back: ['Eastquay', 'Foxhole', 'Ashford']",
        "To the island: None",
    ]


def test_the_hardest_eight_puzzle_takes_its_known_31_moves(capsys):
    runpy.run_path(EXAMPLES / "eight_puzzle.py")
    assert "Solved in 31 moves" in capsys.readouterr().out
