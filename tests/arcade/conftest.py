import arcade
import pytest


@pytest.fixture(scope="module")
def window():
    window = arcade.Window(320, 256, antialiasing=False)
    yield window
    window.close()
