import pytest

from demo_game import launch
from demo_game.loading import GameMap
from demo_game.settings import Settings
from demo_game.views import PlayView


@pytest.fixture(scope="module")
def window():
    window = launch.open_window((800, 450), visible=False)
    yield window
    window.close()


@pytest.fixture
def start(window):
    """Starts a repeatable game on a map."""

    def start_game(path, script=None, **options):
        settings = Settings((path,), budget_ms=None, **options)
        view = PlayView(GameMap(path, settings), settings, script)
        window.show_view(view)
        return view

    return start_game
