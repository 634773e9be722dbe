"""The screen that is shown while gamepath's machine code is loaded, or compiled."""

import threading
from collections.abc import Callable

import arcade

from demo_game import art, hud
from gamepath.precompile import precompile

_BAR_WIDTH, _BAR_HEIGHT = 420, 16


class LoadingView(arcade.View):
    """A thread does the work, so that the window stays alive."""

    def __init__(self, next_view: Callable[[], arcade.View]) -> None:
        super().__init__(background_color=art.INK)
        self._next_view = next_view
        self._share_compiled: float | None = None  # It stays None if all is compiled already.
        self._loader = threading.Thread(target=precompile, args=[self._note], daemon=True)
        self._loader.start()

    def _note(self, share: float) -> None:
        self._share_compiled = share

    def on_update(self, delta_time: float) -> None:
        self._loader.join(timeout=0.1)  # Ten frames a second leave the processor to the compiler.
        if not self._loader.is_alive():
            self.window.show_view(self._next_view())

    def on_draw(self) -> None:
        self.clear()
        x, y = self.center
        step = "_step" if self.window.time * 3 % 1 < 0.5 else ""
        hud.icon(f"chaser{step}", x - 50, y + 70, scale=2)
        hud.icon(f"player{step}", x + 50, y + 70, scale=2)
        hud.write("Loading", x, y - 10, 24, art.GOLD, anchor=0.5)
        if self._share_compiled is not None:
            bar = arcade.XYWH(x, y - 56, _BAR_WIDTH, _BAR_HEIGHT)
            done = arcade.LBWH(bar.left, bar.bottom, bar.width * self._share_compiled, bar.height)
            arcade.draw_rect_filled(done, art.GOLD)
            arcade.draw_rect_outline(bar, art.SILVER, 2)
            note = "Compiling the pathfinder. Later starts are quick."
            hud.write(note, x, y - 104, colour=art.SILVER, anchor=0.5)
