"""The words round the boards: settings, legend, results and keys."""

import functools
import math
from typing import NamedTuple

from PIL import Image

from gamepath.arcade.viewer import style
from gamepath.arcade.viewer.board import numbers
from gamepath.arcade.viewer.maze import MUD_COST
from gamepath.arcade.viewer.race import ALGORITHMS, Race, Report
from gamepath.grid.checks import Cell

WIDTH = 288
_LEFT = 20

_RULES = {
    "astar": ("Expands the open cell with the lowest F:", "cheapest path, if H is never too high."),
    "dijkstra": (
        "Expands the open cell with the lowest G:",
        "cheapest path, found in all directions.",
    ),
    "bfs": ("Expands the oldest open cell:", "fewest steps, blind to mud."),
    "dfs": ("Expands the newest open cell:", "some path, often a long one."),
}
_COMPARE_RULE = ("All four search at the same pace.", "Compare their costs and expansions.")
_LEGEND = (
    (style.START, "Start", "where the search begins"),
    (style.GOAL, "Goal", "what it looks for"),
    (style.OPEN, "Open", "reached, waiting its turn"),
    (style.CURRENT, "Current", "expanded just now"),
    (style.CLOSED_FAR, "Closed", "expanded; darker: higher G"),
    (style.PATH, "Path", "the answer"),
    (style.WALL, "Wall", "no way through"),
    (style.FLOOR, "Floor", "costs 1; if striped teal, less"),
    (style.MUD_SAMPLE, "Mud", "striped; costs more"),
)
_KEYS = (
    (
        ("Space", "pause"),
        ("→", "one step"),
        ("↑ ↓", "speed"),
        ("Enter", "finish"),
        ("R", "restart"),
        ("N", "new maze"),
        ("X", "clear the map"),
    ),
    (
        ("Left drag", "walls, start, goal"),
        ("Right drag", f"mud, at cost {MUD_COST:g}"),
        ("Wheel", "zoom"),
        ("Middle drag", "pan"),
        ("Esc", "quit"),
    ),
)


class Panel(NamedTuple):
    """The side panel, and the key that each of its rows stands for, by the row's height."""

    image: Image.Image
    keys: dict[int, str]


def draw_panel(race: Race, height: int) -> Panel:
    """The settings and the legend."""
    grid = race.level.grid
    moves = "none on hexes" if grid.tiling == "hexagonal" else grid.diagonal.replace("_", " ")
    chosen = None if race.compare else race.algorithm
    cells = f"{grid.width} × {grid.height} cells"
    return _draw_panel(height, race.title, cells, chosen, race.heuristic, moves)


@functools.lru_cache(maxsize=1)
def _draw_panel(
    height: int, title: str, cells: str, algorithm: str | None, heuristic: str, moves: str
) -> Panel:
    image = Image.new("RGB", (WIDTH, height), style.PANEL)
    style.write(image, (_LEFT, 28), _shortened(title, 18, WIDTH - 2 * _LEFT), size=18, bold=True)
    style.write(image, (_LEFT, 50), cells, style.FAINT)
    rows = {
        84 + 25 * index: (str(index + 1), label, name == algorithm)
        for index, (name, label) in enumerate(ALGORITHMS.items())
    }
    rows[184] = ("C", "Compare all four", algorithm is None)
    rows[262] = ("H", f"Heuristic of A*: {heuristic}", False)
    rows[287] = ("D", f"Diagonal steps: {moves}", False)
    for y, (key, label, lit) in rows.items():
        if lit:
            style.stamp(image, (WIDTH / 2, y), style.rounded_box(WIDTH - 24, 24, 6), style.LIT)
        style.write(image, (_key_cap(image, (_LEFT, y), key) + 9, y), label, size=14, bold=lit)
    for y, line in zip((213, 230), _RULES.get(algorithm or "", _COMPARE_RULE), strict=True):
        style.write(image, (_LEFT, y), line, style.ACCENT)
    _draw_legend(image, 328)
    _draw_sample_cell(image, 328 + 22 * len(_LEGEND) + 40)
    return Panel(image, {y: key.lower() for y, (key, _, _) in rows.items()})


def _draw_legend(image: Image.Image, top: int) -> None:
    for index, (colour, name, meaning) in enumerate(_LEGEND):
        y = top + 22 * index
        style.stamp(image, (_LEFT + 10, y), style.rounded_box(16, 16, 3), colour)
        style.write(image, (_LEFT + 29, y), name, bold=True)
        style.write(image, (_LEFT + 84, y), meaning, style.FAINT)


def _draw_sample_cell(image: Image.Image, y: int) -> None:
    centre = (_LEFT + 33, y)
    style.stamp(image, centre, style.rounded_box(62, 62, 4), style.OPEN)
    style.stamp(image, centre, numbers(58, "G", "H", "F"), style.INK)
    style.stamp(image, (_LEFT + 9, y), style.arrowhead(11, 180), style.ARROW)
    lines = ("cost from the start", "guess of the cost left", "G + H", "the cell it came from")
    for index, (name, meaning) in enumerate(zip("GHF ", lines, strict=True)):
        style.write(image, (_LEFT + 86, y - 27 + 18 * index), name, bold=True)
        style.write(image, (_LEFT + 104, y - 27 + 18 * index), meaning, style.FAINT)
    style.stamp(image, (_LEFT + 91, y + 27), style.arrowhead(11, 180), style.TEXT)
    note = "Large cells show these; without A*, only G."
    style.write(image, (_LEFT, y + 51), note, style.FAINT, 12)


def draw_heading(image: Image.Image, at: style.Pixel, report: Report, status: str) -> None:
    """Two lines above a board: the algorithm, and how its search stands."""
    x, y = at
    colour = {"found": style.GOOD, "no_path": style.BAD}.get(status, style.FAINT)
    end = style.write(image, (x, y), report.algorithm, size=17, bold=True)
    style.write(image, (end + 12, y), report.verdict, colour, 17, bold=True)
    style.write(image, (x, y + 20), report.details)


def draw_footer(
    image: Image.Image, box: tuple[int, int, int], race: Race, cell: Cell | None
) -> None:
    """The cell under the mouse, the pace and the keys. `box` is their left, top and right."""
    left, y, right = box
    style.write(image, (left, y), "" if cell is None else describe(race, cell), style.TEXT)
    pace = f"{race.speed:,.0f} step{'s' * (race.speed > 1)} a frame"
    if race.speed < 1:
        pace = f"a step every {1 / race.speed:.0f} frames"
    style.write(
        image, (right, y), f"Paused ({pace})" if race.paused else pace, style.ACCENT, align=1
    )
    for line in _KEYS:
        x, y = float(left), y + 25
        for key, meaning in line:
            x = style.write(image, (_key_cap(image, (x, y), key) + 6, y), meaning, style.FAINT) + 14


def describe(race: Race, cell: Cell) -> str:
    """What there is to know about one cell."""
    grid, (x, y) = race.level.grid, cell
    if not grid.walkable[y, x]:
        return f"Cell {cell}: wall"
    text = f"Cell {cell}: costs {grid.cost[y, x]:g}"
    search = next(iter(race.searches.values()))
    if race.compare or search.g(cell) == math.inf:
        return text
    text += f", {'open' if search.is_open(cell) else 'closed'}, G {style.exact(search.g(cell))}"
    if search.algorithm == "astar":
        text += f" + H {style.exact(search.h(cell))} = F {style.exact(search.f(cell))}"
    return text


def _key_cap(image: Image.Image, at: style.Pixel, key: str) -> float:
    x, y = at
    width = max(20, style.text_width(key, 12, bold=True) + 12)
    style.stamp(image, (x + width / 2, y), style.rounded_box(width, 19, 4), style.KEY_CAP)
    style.write(image, (x + width / 2, y), key, size=12, bold=True, align=0.5)
    return x + width


def _shortened(title: str, size: int, width: int) -> str:
    text = " ".join(title.split())[:60]
    while style.text_width(text, size, bold=True) > width:
        text = text[:-2] + "…"
    return text
