import collections
import inspect
import itertools
import math
import runpy
from pathlib import Path

import arcade
import numpy as np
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


def play(game, seconds, *keys):
    """Hold some keys for a while, yielding after each frame."""
    game.crowd.budget_ms = None
    game.keyboard = collections.defaultdict(bool, dict.fromkeys(keys, True))
    for _ in range(round(seconds * 30)):
        game.on_update(1 / 30)
        yield
    game.on_draw()


def orders_of(guard, frames):
    return [kind for kind, _ in itertools.groupby(guard.agent.order.kind for _ in frames)]


def test_the_stealth_guard_sees_looks_where_it_last_saw_and_returns(run):
    game = run("stealth.py")
    guard, start = game.guards[0], game.player.position
    assert len(inspect.getsourcelines(guard.think)[0]) <= 12
    assert orders_of(guard, play(game, 2)) == ["patrol"]
    game.player.position = guard.center_x - 70, guard.center_y
    assert orders_of(guard, play(game, 0.2)) == ["patrol"]
    game.player.position = last_seen = guard.center_x + 180, guard.center_y
    assert orders_of(guard, play(game, 0.2)) == ["chase"]
    game.player.position = start
    assert orders_of(guard, play(game, 3)) == ["go_to"]
    assert math.dist(guard.position, last_seen) < 40
    assert orders_of(guard, play(game, 3)) == ["go_to", "patrol"]


@pytest.mark.parametrize(
    ("cell", "keys", "order"),
    [
        ((19, 9), [arcade.key.SPACE], "go_to"),
        ((19, 9), [], "patrol"),
        ((15, 9), [arcade.key.SPACE], "patrol"),  # This is nearer, but behind a long wall.
    ],
)
def test_the_stealth_guard_hears_running_unless_walls_muffle_it(run, cell, keys, order):
    game = run("stealth.py")
    game.player.position = game.crowd.level.to_point(cell)
    assert orders_of(game.guards[0], play(game, 0.1, arcade.key.UP, *keys)) == [order]


def test_the_stealth_player_takes_gems_and_is_sent_back_when_caught(run):
    game = run("stealth.py")
    guard, start, gem = game.guards[0], game.player.position, game.gems[0]
    game.player.position = gem.position
    list(play(game, 0.1))
    assert gem not in game.gems
    game.player.position = guard.center_x + 60, guard.center_y
    guard.agent.facing = 1, 0
    list(play(game, 2))
    assert game.player.position == start


def test_creeps_take_the_other_exit_once_a_tower_guards_the_nearer(run):
    game = run("tower_defence.py")

    def exits_reached():
        cells = {game.level.to_cell(creep) for _ in play(game, 16) for creep in game.creeps}
        return {cell for cell in cells if cell[0] == 27}

    assert exits_reached() == {(27, 2)}
    assert game.escaped > 5
    game.on_mouse_press(*game.level.to_point((25, 3)), arcade.MOUSE_BUTTON_LEFT, 0)
    list(play(game, 4))
    assert exits_reached() == {(27, 14)}


def test_towers_kill_creeps_and_may_not_seal_the_way(run):
    game = run("tower_defence.py")
    for cell in [(1, 7), (0, 7), (0, 0), (2, 6), (2, 8), (3, 7)]:
        game.on_mouse_press(*game.level.to_point(cell), arcade.MOUSE_BUTTON_LEFT, 0)
    list(play(game, 12))
    assert (len(game.towers), game.escaped) == (3, 0)
    assert len(game.creeps) < 8


def test_the_selected_soldiers_move_in_formation_and_the_others_stay(run):
    game = run("squad.py")
    before = game.crowd.positions
    game.on_mouse_press(230, 550, arcade.MOUSE_BUTTON_LEFT, 0)
    game.on_mouse_drag(170, 480, 0, 0, arcade.MOUSE_BUTTON_LEFT, 0)
    game.on_draw()
    game.on_mouse_release(170, 480, arcade.MOUSE_BUTTON_LEFT, 0)
    game.on_mouse_press(680, 400, arcade.MOUSE_BUTTON_RIGHT, 0)
    list(play(game, 20))
    is_selected, moves = before[:, 0] > 170, game.crowd.positions - before
    assert np.abs(moves[is_selected] - (680 - 190, 400 - 510)).max() < 6
    assert np.abs(moves[~is_selected]).max() < 6


def test_the_chase_in_pygame_catches_the_player(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame = pytest.importorskip("pygame", reason="needs pygame-ce")
    frames = itertools.count()

    class Clock:
        def tick(self, rate):
            if next(frames) == 100:
                pygame.event.post(pygame.event.Event(pygame.QUIT))
            return 50

    monkeypatch.setattr(pygame.time, "Clock", Clock)
    held = collections.defaultdict(bool, {pygame.K_UP: True})
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
    game = runpy.run_path(str(EXAMPLES / "chase_pygame.py"))
    caption = pygame.display.get_caption()[0]
    pygame.quit()
    assert caption == "Caught by a chaser!"
    assert game["player"].rect.center == pytest.approx((176, 32 + 10), abs=0.1)
