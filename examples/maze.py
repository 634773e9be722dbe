"""Four algorithms in one maze. `~` is mud, which costs five times as much as floor."""

import gamepath as gp

MAZE = """\
S....#.......#.......
.###.#.#####.#.#####.
.#...#.....#...#.....
.#.#######.#####.####
.#.........#...#.....
.#########.#.#.#####.
....~~~~~~...#~~~~~~G"""

grid = gp.Grid.from_text(MAZE, costs={"~": 5}, diagonal="never")
start, goal = (0, 0), (20, 6)

for algorithm in ("bfs", "dfs", "dijkstra", "astar"):
    search = gp.Search(start, goal, grid, algorithm)
    search.run()
    steps = len(search.path) - 1
    print(f"{algorithm}: {steps} steps, cost {search.cost:g}, {search.expansions} expansions")

    rows = [list(row) for row in MAZE.splitlines()]
    for x, y in search.path[1:-1]:
        rows[y][x] = "o"
    print(*map("".join, rows), "", sep="\n")
