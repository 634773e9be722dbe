"""All that is drawn over the game, in pixels of the window."""

import functools
import math

import arcade
from arcade.types import Color

from demo_game import art
from demo_game.player import MAX_HEALTH
from demo_game.world import World

FONT = "Kenney Mini Square"
PANEL = art.INK.replace(a=215)
KEYS = {
    "Arrows/WASD": "move",
    "Space": "blast",
    "E": "use",
    "Tab": "paths",
    "M": "map",
    "P": "pause",
    "R": "restart",
    "N": "next",
}
KEYS_HEIGHT = 30
_LONGEST_NOTE = 400


def load_fonts() -> None:
    """Call this for each new window."""
    _label.cache_clear()
    arcade.load_font(":system:fonts/ttf/Kenney/Kenney_Mini_Square.ttf")


@functools.lru_cache(maxsize=256)
def _label(text: str, size: int, colour: Color, width: int | None = None) -> arcade.Text:
    """Laying text out is slow, so labels are kept. One with a width wraps."""
    return arcade.Text(
        text, 0, 0, colour, size, width, font_name=FONT, anchor_y="center", multiline=bool(width)
    )


def write(
    text: str, x: float, y: float, size: int = 12, colour: Color = art.PAPER, anchor: float = 0
) -> float:
    """Draw a line, and return its width. An anchor of 0.5 centres it, and 1 ends it at `x`."""
    label = _label(text, size, colour)
    _put(label, x - label.content_width * anchor, y + size / 6)
    return label.content_width


def _put(label: arcade.Text, x: float, y: float) -> None:
    if label.position != (round(x), round(y)):
        label.position = round(x), round(y)
    label.draw()


def panel(rect: arcade.Rect, edge: Color = art.SILVER) -> None:
    arcade.draw_rect_filled(rect, PANEL)
    arcade.draw_rect_outline(rect, edge.replace(a=150), 2)


def icon(name: str, x: float, y: float, scale: float = 1) -> None:
    texture = art.texture(name)
    rect = arcade.XYWH(x, y, texture.width * scale, texture.height * scale)
    arcade.draw_texture_rect(texture, rect, pixelated=True)


def heading(text: str, x: float, y: float, size: int, colour: Color) -> None:
    write(text, x + size / 6, y - size / 6, size, art.INK, anchor=0.5)
    write(text, x, y, size, colour, anchor=0.5)


def draw_tag(text: str, x: float, y: float, edge: Color) -> None:
    """A few words in a box, which stays on the screen."""
    width = _label(text, 12, art.PAPER).content_width + 20
    x = min(max(x, width / 2), arcade.get_window().width - width / 2)
    panel(arcade.XYWH(x, y, width, 24), edge)
    write(text, x, y, anchor=0.5)


def draw_status(screen: arcade.Rect, world: World) -> None:
    """Health, gems, the key and the blast's charge."""
    top = screen.top - 12
    panel(arcade.LRBT(12, 268, top - 64, top))
    for heart in range(MAX_HEALTH):
        icon("heart" if heart < world.player.health else "heart_empty", 34 + heart * 26, top - 22)
    icon("gem", 180, top - 22)
    write(f"{world.gem_total - world.gems_left}/{world.gem_total}", 200, top - 22, 18, art.CYAN)
    if world.player.has_key:
        icon("key", 294, top - 22)
    colour = art.GOLD if world.charge == 1 else art.SILVER
    write("Blast", 24, top - 49, colour=colour)
    bar = arcade.LBWH(88, top - 53, 168, 8)
    arcade.draw_rect_filled(bar, art.SILVER.replace(a=50))
    arcade.draw_lbwh_rectangle_filled(bar.left, bar.bottom, bar.width * world.charge, 8, colour)


def draw_keys(screen: arcade.Rect) -> None:
    arcade.draw_lbwh_rectangle_filled(0, 0, screen.width, KEYS_HEIGHT, PANEL)
    words = sum(_label(word, 12, art.PAPER).content_width for pair in KEYS.items() for word in pair)
    gap = min(28, (screen.width - words) / len(KEYS) - 6)
    x = screen.x - (words + (gap + 6) * len(KEYS) - gap) / 2
    for key, action in KEYS.items():
        x += write(key, x, 15, colour=art.GOLD) + 6
        x += write(action, x, 15) + gap


def draw_note(screen: arcade.Rect, text: str, edge: Color, is_high: bool) -> None:
    """A message above the keys, or else high up, just below the figures."""
    text = text if len(text) <= _LONGEST_NOTE else text[:_LONGEST_NOTE] + "..."
    label = _label(text, 12, art.PAPER, width=int(min(screen.width - 64, 760)))
    width, height = label.content_size
    y = screen.top - 132 - height / 2 if is_high else 52 + height / 2
    panel(arcade.XYWH(screen.x, y, width + 28, height + 18), edge)
    _put(label, screen.x - width / 2, y)


def draw_dialog(screen: arcade.Rect, title: str, colour: Color, *lines: str) -> None:
    arcade.draw_rect_filled(screen, art.INK.replace(a=130))
    box = arcade.XYWH(screen.x, screen.y, 560, 130 + 34 * len(lines))
    panel(box, colour)
    heading(title, box.x, box.top - 56, 36, colour)
    for row, line in enumerate(lines):
        write(line, box.x, box.top - 122 - 34 * row, 18 if row == 0 else 12, anchor=0.5)


def draw_pointer(origin: arcade.Vec2, target: arcade.Vec2, colour: Color) -> None:
    """An arrowhead near `origin` that points at `target`."""
    ahead = (target - origin).normalize()
    base, side = origin + ahead * 52, ahead.rotate(math.pi / 2) * 6
    corners = (*(base + ahead * 18), *(base + side), *(base - side))
    arcade.draw_triangle_outline(*corners, art.INK, 3)
    arcade.draw_triangle_filled(*corners, colour)


class Meter:
    """What the crowd has cost of late, and why one of its enemies, if any, has no path."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._before = self._totals()
        self._rows: dict[str, str] = {}
        self.complaint = ""

    def _totals(self) -> tuple[float, ...]:
        world, stats = self._world, self._world.crowd.stats
        return world.time, world.frames, world.crowd_seconds, stats.searches, stats.cache_hits

    def update(self) -> None:
        totals = self._totals()
        seconds, frames, spent, searches, hits = (
            now - before for now, before in zip(totals, self._before, strict=True)
        )
        if seconds >= 0.5 or (seconds > 0 and not self._rows):
            self._before = totals
            self._rows = {
                "Enemies": f"{len(self._world.crowd):,}",
                "Searches/s": f"{searches / seconds:,.0f}",
                "Cache hits/s": f"{hits / seconds:,.0f}",
                "Crowd ms/frame": f"{1000 * spent / frames:.2f}",
            }
            stuck = next((e for e in self._world.enemies if e.agent.state == "no_path"), None)
            self.complaint = f"The {stuck.kind} has no path: {stuck.agent.why()}" if stuck else ""

    def draw(self, screen: arcade.Rect) -> None:
        box = arcade.LRBT(screen.right - 262, screen.right - 12, screen.top - 112, screen.top - 12)
        panel(box, art.CYAN)
        for row, (name, value) in enumerate(self._rows.items()):
            y = box.top - 18 - 21 * row
            write(name, box.left + 12, y, colour=art.SILVER)
            write(value, box.right - 12, y, colour=art.CYAN, anchor=1)
