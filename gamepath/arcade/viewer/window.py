"""The window: it shows the picture, and passes input on to the controls."""

import arcade
from arcade.gl import geometry
from pyglet.window import key as keys

from gamepath.arcade.viewer.controls import Controls
from gamepath.arcade.viewer.picture import SIZE, SMALLEST_SIZE, Picture
from gamepath.arcade.viewer.race import Race
from gamepath.errors import GamepathError
from gamepath.graphs import Search

_BUTTONS = {
    arcade.MOUSE_BUTTON_LEFT: "left",
    arcade.MOUSE_BUTTON_RIGHT: "right",
    arcade.MOUSE_BUTTON_MIDDLE: "middle",
}


def show(race: Race, seed: int, steps: int | None) -> None:
    """Show a race until the window is closed. With `steps`, it begins paused that far in."""
    if steps is not None:
        race.paused = True
        race.run(steps)
    try:
        window = ViewerWindow(race, seed)
    except Exception as error:  # pyglet has one for each way and platform, with no common base.
        raise GamepathError(
            f"cannot open a window ({error}); with no display, record the search with "
            "--save search.gif or --save search.png"
        ) from None
    # Load the compiled code for edits and for H now, and not in the middle of a drag.
    race.level.grid.edit([])
    Search(race.start, race.goal, race.level.grid).h(race.start)
    window.run()


class ViewerWindow(arcade.Window):
    """Shows a race. `seed` is that of the last maze, from which new ones count on."""

    def __init__(self, race: Race, seed: int) -> None:
        super().__init__(*SIZE, "gamepath watch", resizable=True, antialiasing=False)
        self.set_minimum_size(*SMALLEST_SIZE)
        self.picture = Picture(race)
        self.controls = Controls(self.picture, seed)
        self._quad = geometry.quad_2d_fs()
        self._texture = self.ctx.texture(SIZE)

    def on_update(self, delta_time: float) -> None:
        self.controls.tick()

    def on_draw(self) -> None:
        # A tiling window manager may ignore the minimum size; the picture is then scaled down.
        self.picture.size = max(self.width, SMALLEST_SIZE[0]), max(self.height, SMALLEST_SIZE[1])
        image = self.picture.draw()
        if self._texture.size != image.size:
            self._texture.resize(image.size)
        self._texture.write(image.tobytes("raw", "RGBX", 0, -1))
        self._texture.use()
        self._quad.render(self.ctx.utility_textured_quad_program)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        name = keys.symbol_string(symbol).lower().removeprefix("num").lstrip("_")
        if name == "escape":
            self.close()
        elif name not in ("right", "up", "down"):
            self.controls.press_key("enter" if name == "return" else name)

    def on_text_motion(self, motion: int) -> None:
        """Unlike `on_key_press`, this repeats while an arrow key is held."""
        self.controls.press_key(keys.motion_string(motion).lower().removeprefix("motion_"))

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self.controls.press_button(self._pixel(x, y), _BUTTONS[button])

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        self.controls.release_button()

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self.controls.move(self._pixel(x, y))

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self.controls.scroll(self._pixel(x, y), scroll_y)

    def _pixel(self, x: int, y: int) -> tuple[float, float]:
        width, height = self.picture.size
        return x * width / self.width, (self.height - y) * height / self.height
