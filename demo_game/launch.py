"""Opening the window, and starting a game in it."""

from pathlib import Path

import arcade

from demo_game import LEVELS, hud
from demo_game.loading import GameMap
from demo_game.loading_view import LoadingView
from demo_game.scripts import SCRIPTS
from demo_game.settings import Settings
from demo_game.stage import Overlay
from demo_game.views import PlayView, TitleView
from gamepath.precompile import precompile

FRAME = 1 / 60


def open_window(size: tuple[int, int], visible: bool) -> arcade.Window:
    window = arcade.Window(*size, "Gem Run", resizable=True, antialiasing=False, visible=visible)
    if visible:
        window.set_minimum_size(800, 450)
    hud.load_fonts()
    return window


def find_map(name: str) -> Path:
    """One of our levels, a map that comes with arcade, or any file."""
    if name.startswith(":resources:"):
        return arcade.resources.resolve(name)
    return LEVELS.get(name, Path(name))


def play(window: arcade.Window, settings: Settings, show_title: bool) -> None:
    """Play from the keyboard until the window is closed."""
    first_view = TitleView if show_title else PlayView
    window.show_view(LoadingView(lambda: first_view(GameMap(settings.maps[0], settings), settings)))
    arcade.run()


def play_script(
    window: arcade.Window, settings: Settings, script: str, frames: int, screenshot: Path | None
) -> None:
    """Let a script play, drawing only the last frame, and print what happened."""
    precompile()
    view = PlayView(GameMap(settings.maps[0], settings), settings, SCRIPTS[script])
    window.show_view(view)
    view.stage.overlay = Overlay.PATHS
    for _ in range(frames):
        view.on_update(FRAME)
    if screenshot:
        view.on_draw()
        arcade.get_image().convert("RGB").save(screenshot)
    world = view.stage.world
    print(f"frames: {world.frames}")
    print(f"catches: {world.catches}")
    print(f"searches: {world.crowd.stats.searches}")
    print(f"cache hits: {world.crowd.stats.cache_hits}")
    print(f"gems: {world.gem_total - world.gems_left} of {world.gem_total}")
    print(f"outcome: {world.outcome or 'still playing'}")
