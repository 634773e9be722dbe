"""Solve the 8-puzzle. Its graph is never built: each board's neighbours are made on demand."""

import gamepath as gp

SCRAMBLED = "8672543_1"  # Row by row. No board is farther from solved.
SOLVED = "12345678_"


class Puzzle:
    def neighbors(self, board):
        """The boards that one slide of a tile into the gap can make."""
        gap = divmod(board.index("_"), 3)
        for place, tile in enumerate(board):
            if gp.manhattan_distance(divmod(place, 3), gap) == 1:
                yield board.translate(str.maketrans("_" + tile, tile + "_"))


def slides_at_least(board, goal):
    """Each tile has to travel at least its Manhattan distance."""
    return sum(
        gp.manhattan_distance(divmod(board.index(tile), 3), divmod(goal.index(tile), 3))
        for tile in "12345678"
    )


boards = gp.astar(SCRAMBLED, SOLVED, Puzzle(), slides_at_least)
print(f"Solved in {len(boards) - 1} moves")
for first in range(0, len(boards), 16):
    for row in (0, 3, 6):
        print(*(board[row : row + 3] for board in boards[first : first + 16]), sep="  ")
    print()
