"""The screens: title and play."""

import contextlib
import math
from collections.abc import Iterator

import arcade
from arcade import key

import gamepath as gp
from demo_game import art, hud
from demo_game.loading import GameMap
from demo_game.player import Controls
from demo_game.scripts import Fighter, Script
from demo_game.settings import Settings, explain
from demo_game.stage import Overlay, Stage
from demo_game.world import World

DIRECTIONS = {
    (key.LEFT, key.A): (-1, 0),
    (key.RIGHT, key.D): (1, 0),
    (key.DOWN, key.S): (0, -1),
    (key.UP, key.W): (0, 1),
}
CAST = {
    "chaser": ("Chaser", "Always knows", "the way"),
    "guard": ("Guard", "Looks and", "listens"),
    "archer": ("Archer", "Keeps its", "distance"),
    "bat": ("Bat", "Flies over", "water"),
    "brute": ("Brute", "Too wide", "for doors"),
    "thief": ("Thief", "Runs off", "with a gem"),
}
_LONGEST_STEP = 1 / 10
_WATCH_SECONDS = 0.25
_NOTE_SECONDS = 8


def set_stage(game_map: GameMap, settings: Settings) -> Stage:
    world = World(game_map.new_level(), settings.enemies, settings.budget_ms, game_map.is_side_view)
    return Stage(game_map, world)


class TitleView(arcade.View):
    """The title, over a game that plays itself."""

    def __init__(self, game_map: GameMap, settings: Settings) -> None:
        super().__init__()
        self._map, self._settings = game_map, settings
        self._rewind()

    def _rewind(self) -> None:
        self._stage = set_stage(self._map, self._settings)
        self._script = Fighter(self._stage.world)

    def on_update(self, delta_time: float) -> None:
        dt = min(delta_time, _LONGEST_STEP)
        self._stage.world.update(dt, self._script.controls(dt))
        self._stage.follow(dt)
        if self._stage.world.outcome:
            self._rewind()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.ENTER, key.SPACE):
            self.window.show_view(PlayView(self._map, self._settings))
        elif symbol == key.ESCAPE:
            self.window.close()

    def on_draw(self) -> None:
        self._stage.draw()
        x, y = self.center
        arcade.draw_rect_filled(self.window.rect, art.INK.replace(a=120))
        hud.panel(arcade.XYWH(x, y + 14, 780, 392), art.GOLD)
        hud.heading("Gem Run", x, y + 146, 60, art.GOLD)
        hud.write("Collect the gems, then reach the exit", x, y + 80, 18, anchor=0.5)
        for column, (kind, (name, *lines)) in enumerate(CAST.items()):
            middle = x + (column - 2.5) * 124
            step = "_step" if self.window.time * 2 % 1 < 0.5 else ""
            hud.icon(kind + step, middle, y + 6, scale=2)
            hud.write(name, middle, y - 58, 18, art.CYAN, anchor=0.5)
            for row, line in enumerate(lines):
                hud.write(line, middle, y - 84 - 18 * row, colour=art.SILVER, anchor=0.5)
        hud.write("Press Enter", x, y - 148, 18, art.GOLD, anchor=0.5)
        hud.draw_keys(self.window.rect)


class PlayView(arcade.View):
    """A level being played, from the keyboard or by a script."""

    def __init__(
        self, game_map: GameMap, settings: Settings, script: type[Script] | None = None
    ) -> None:
        super().__init__()
        self._settings = settings
        self._script_class = script
        self._held: set[int] = set()
        self._tapped: set[int] = set()
        self._next_look = 0.0
        self._has_chosen_overlay = False
        self._start(set_stage(game_map, settings))

    def _start(self, stage: Stage) -> None:
        self.stage = stage
        self.is_paused = False
        self.problem = ""
        self._note = stage.map.hint
        self._meter = hud.Meter(stage.world)
        self._script = self._script_class(stage.world) if self._script_class else None
        self.window.set_caption(f"Gem Run: {stage.map.title}")

    def play(self, game_map: GameMap) -> None:
        """Start a map afresh, with the camera as it is, and the overlay if Tab has chosen it."""
        stage = set_stage(game_map, self._settings)
        if self._has_chosen_overlay:
            stage.overlay = self.stage.overlay
        stage.shows_whole_map = self.stage.shows_whole_map
        self._start(stage)

    @contextlib.contextmanager
    def _showing_problems(self) -> Iterator[None]:
        try:
            yield
        except gp.GamepathError as error:
            self.problem = f"Still playing the old level. {explain(error)}"

    def _reload_if_saved(self) -> None:
        old = self.stage
        if old.map.was_saved():
            with self._showing_problems():
                self.play(GameMap(old.map.path, self._settings))
                self._note = f"Reloaded {old.map.path.name}"
                if self.stage.world.places.marked("player") == old.world.places.marked("player"):
                    self.stage.world.player.put(old.world.player.position)
                self.stage.follow(dt=10)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._held.add(symbol)
        self._tapped.add(symbol)
        stage = self.stage
        outcome = stage.world.outcome
        if symbol == key.TAB:
            stage.overlay = Overlay((stage.overlay + 1) % len(Overlay))
            self._has_chosen_overlay = True
        elif symbol == key.M:
            stage.shows_whole_map = not stage.shows_whole_map
        elif symbol in (key.P, key.ESCAPE):
            self.is_paused = not self.is_paused
        elif symbol == key.Q and (self.is_paused or outcome):
            self.window.close()
        elif symbol == key.R or (symbol == key.ENTER and outcome == "lost"):
            self.play(stage.map)
        elif symbol == key.N or (symbol == key.ENTER and outcome == "won"):
            with self._showing_problems():
                self.play(GameMap(self._settings.map_after(stage.map.path), self._settings))

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.discard(symbol)

    def on_deactivate(self) -> None:
        self._held.clear()  # Releases go to the window that has the focus.

    def _controls(self, dt: float) -> Controls:
        if self._script:
            return self._script.controls(dt)
        down = self._held | self._tapped
        steps = [step for keys, step in DIRECTIONS.items() if down.intersection(keys)]
        return Controls(
            direction=(sum(x for x, _ in steps), sum(y for _, y in steps)),
            use=key.E in self._tapped,
            blast=key.SPACE in down,
            jump=bool(self._tapped & {key.UP, key.W}),
        )

    def on_update(self, delta_time: float) -> None:
        self._next_look -= delta_time
        if self._next_look <= 0:
            self._next_look = _WATCH_SECONDS
            self._reload_if_saved()
        dt = min(delta_time, _LONGEST_STEP)
        if not self.is_paused:
            self.stage.world.update(dt, self._controls(dt))
            self._meter.update()
        self._tapped.clear()
        self.stage.follow(dt)

    def on_draw(self) -> None:
        stage, screen = self.stage, self.window.rect
        stage.draw()
        if stage.world.outcome or self.is_paused:
            self._draw_dialog()
        else:
            stage.draw_prompts()
            if seconds := math.ceil(stage.world.grace_left):
                hud.heading(f"They wake in {seconds}", screen.x, screen.top - 44, 18, art.GOLD)
        hud.draw_status(screen, stage.world)
        hud.draw_keys(screen)
        if stage.overlay:
            self._meter.draw(screen)
        if note := self.problem or self._current_note():
            # A platformer starts at the bottom of the screen, where a note would hide the enemies.
            is_high = stage.map.is_side_view and not self.is_paused
            hud.draw_note(screen, note, art.RED if self.problem else art.SILVER, is_high)

    def _current_note(self) -> str:
        world = self.stage.world
        if world.outcome:
            return ""
        if world.time < _NOTE_SECONDS:
            return self._note
        if self.stage.overlay and self._meter.complaint:
            return self._meter.complaint
        return "" if world.gems_left else "That is every gem. The exit is open!"

    def _draw_dialog(self) -> None:
        world, screen = self.stage.world, self.window.rect
        if world.outcome == "won":
            is_last = self.stage.map.path == self._settings.maps[-1]
            onward = "Enter: play again" if is_last else "Enter: next level"
            result = f"Every gem in {world.seconds_played:.0f} seconds"
            title = "You win!" if is_last else "Escaped!"
            hud.draw_dialog(screen, title, art.GOLD, result, f"{onward}     Q: quit")
        elif world.outcome == "lost":
            result = f"{world.gem_total - world.gems_left} of {world.gem_total} gems"
            hud.draw_dialog(screen, "Caught!", art.RED, result, "Enter: try again     Q: quit")
        else:
            keys = "P: resume     R: restart     Q: quit"
            hud.draw_dialog(screen, "Paused", art.CYAN, self.stage.map.title, keys)
