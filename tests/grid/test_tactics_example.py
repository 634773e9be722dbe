"""examples/tactics.py, played with the mouse."""

import runpy
from pathlib import Path

import arcade
import numpy as np
import pytest


@pytest.fixture
def game():
    names = runpy.run_path(str(Path(__file__).parents[2] / "examples/tactics.py"))
    window = names["Tactics"]()
    window.click = lambda cell: window.on_mouse_press(*names["square"](cell).center, 1, 0)
    yield window
    window.close()


def test_a_knight_moves_within_its_range_and_lifts_the_fog(game):
    knight, explored = game.knights[0], game.explored.sum()
    game.click((1, 3))
    assert (6, 3) in game.moves
    assert (7, 3) not in game.moves
    assert (2, 2) not in game.moves  # Another knight stands there.
    game.click((20, 1))
    assert knight.cell == (1, 3)
    game.on_mouse_motion(-50, 9000, 0, 0)
    game.on_mouse_motion(260, 340, 0, 0)
    assert game.preview[-1] == (6, 3)
    game.on_draw()
    game.click((6, 3))
    assert knight.cell == (6, 3)
    assert game.explored.sum() > explored
    assert game.seen[3, 9]
    assert not game.seen[1, 21]


def test_the_goblins_close_in_and_knights_who_strike_back_win(game):
    captions = []
    game.set_caption = captions.append
    for _ in range(30):
        for knight in list(game.knights):
            for goblin in list(game.goblins):
                game.click(knight.cell)
                game.click(goblin.cell)
        if any(knight.has_moved for knight in game.knights) or not captions:
            game.on_key_press(arcade.key.SPACE, 0)
        cells = game.occupied()
        assert len(set(cells)) == len(cells)
        assert game.grid.walkable[tuple(np.transpose(cells)[::-1])].all()
    assert captions == ["You won!"]
