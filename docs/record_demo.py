"""Records the README's animation from the demo: `python -m docs.record_demo`."""

import os
from pathlib import Path

os.environ.setdefault("ARCADE_HEADLESS", "True")

import arcade
from PIL import Image

from demo_game import LEVELS, launch
from demo_game.loading import GameMap
from demo_game.scripts import Winner
from demo_game.settings import Settings
from demo_game.stage import Overlay
from demo_game.views import PlayView

SIZE = (800, 450)
FRAMES_A_PICTURE = 3
# The level, the first and last second to show, the overlay, and whether to show the whole map.
SCENES = [
    ("dungeon", 5, 9, Overlay.PATHS, False),
    ("horde", 8, 11, Overlay.NONE, True),
]


def record(name: str, start: float, end: float, overlay: Overlay, whole: bool) -> list[Image.Image]:
    settings = Settings((LEVELS[name],), budget_ms=None)
    view = PlayView(GameMap(LEVELS[name], settings), settings, Winner)
    view.stage.overlay, view.stage.shows_whole_map = overlay, whole
    world, pictures = view.stage.world, []
    while world.time < end:
        view.on_update(launch.FRAME)
        if world.time >= start and world.frames % FRAMES_A_PICTURE == 0:
            view.on_draw()
            pictures.append(arcade.get_image().convert("RGB"))
    return pictures


def with_one_palette(pictures: list[Image.Image]) -> list[Image.Image]:
    """With the same colours in each, a GIF stores only the pixels that change."""
    samples = pictures[::8]
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, SIZE[1] * row))
    palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE)
    return [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]


def main() -> None:
    launch.open_window(SIZE, visible=False)
    first, *rest = (picture for scene in SCENES for picture in with_one_palette(record(*scene)))
    path = Path(__file__).parent / "images" / "demo.gif"
    milliseconds = round(1000 * FRAMES_A_PICTURE * launch.FRAME)
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)
    print(f"{path}: {len(rest) + 1} pictures, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
