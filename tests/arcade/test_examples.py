import runpy
from pathlib import Path

import arcade
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(monkeypatch):
    """Runs an example as a script, and hands back its window in place of entering the loop."""
    monkeypatch.setattr(arcade, "run", lambda *_, **__: None)

    def run_example(name):
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return arcade.get_window()

    yield run_example
    arcade.close_window()


def test_the_chase_game_is_short_and_catches_the_player(run):
    assert len((EXAMPLES / "chase.py").read_text().splitlines()) <= 40
    game = run("chase.py")
    game.keyboard = {
        key: key == arcade.key.UP for key in range(arcade.key.LEFT, arcade.key.DOWN + 1)
    }
    captions = []
    game.set_caption = captions.append
    start = game.player.center_y
    for _ in range(150):
        game.on_update(1 / 20)
        for enemy in game.scene["Enemies"]:
            assert not arcade.check_for_collision_with_list(enemy, game.scene["Walls"])
    game.on_draw()
    assert game.player.center_y > start + 64
    assert captions[0] == "Caught by a chaser!"


@pytest.mark.parametrize(("name", "gets_far"), [("before", False), ("after", True)])
def test_only_the_stand_in_gets_through_the_maze(run, name, gets_far):
    maze = run(f"stand_in_{name}.py")
    maze.on_mouse_motion(50, 20, 0, 0)
    assert maze.path == [(16, 16), (32, 16), (48, 16)]
    maze.on_mouse_motion(1000, 300, 0, 0)
    maze.on_draw()
    assert (maze.path is not None) == gets_far


def test_before_and_after_differ_in_one_import():
    before, after = (
        (EXAMPLES / f"stand_in_{name}.py").read_text().split() for name in ("before", "after")
    )
    differences = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
    assert differences == [("arcade", "gamepath.arcade")]
