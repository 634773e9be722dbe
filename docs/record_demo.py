"""Records the README's animation and some stills from the demo: `python -m docs.record_demo`."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("ARCADE_HEADLESS", "True")

import arcade
from PIL import Image

from demo_game import LEVELS, TILE, launch
from demo_game.loading import GameMap
from demo_game.player import Controls
from demo_game.scripts import Fighter, Script
from demo_game.settings import Settings
from demo_game.stage import Overlay
from demo_game.views import PlayView


class Scene(NamedTuple):
    """Some seconds of a level. The camera stands still, which keeps a GIF small."""

    level: str
    start: float
    end: float
    overlay: Overlay
    cell: tuple[int, int] | None  # What the camera looks at. None is the whole map.
    script: type[Script] = Fighter


class Defender(Script):
    """Stands its ground and blasts."""

    def controls(self, dt: float) -> Controls:
        return Controls(blast=bool(self.world.enemies_within(1.5 * TILE)))


SIZE = (896, 504)
FRAMES_A_PICTURE = 3
SCENES = [
    Scene("dungeon", 10.4, 14.2, Overlay.PATHS, (28, 14)),
    Scene("meadow", 8.1, 11.7, Overlay.PATHS, (40, 24)),
    Scene("tower", 8.1, 11.4, Overlay.PATHS, (24, 7)),
    Scene("horde", 8.1, 8.9, Overlay.NONE, None, Defender),
    Scene("horde", 8.9, 10.1, Overlay.NONE, (50, 27), Defender),
]
STILLS = {
    "debug.png": Scene("dungeon", 11.9, 12, Overlay.PATHS_AND_CELLS, (26, 15)),
    "meadow.png": Scene("meadow", 8.1, 8.2, Overlay.PATHS, (36, 23)),
}
IMAGES = Path(__file__).parent / "images"


def record(scene: Scene) -> list[Image.Image]:
    settings = Settings((LEVELS[scene.level],), budget_ms=None)
    view = PlayView(GameMap(settings.maps[0], settings), settings, scene.script)
    stage, pictures = view.stage, []
    stage.overlay, stage.shows_whole_map = scene.overlay, scene.cell is None
    stage.fixed_focus = scene.cell and stage.world.level.to_point(scene.cell)
    while stage.world.time < scene.end:
        view.on_update(launch.FRAME)
        if stage.world.time >= scene.start and stage.world.frames % FRAMES_A_PICTURE == 0:
            view.on_draw()
            pictures.append(arcade.get_image().convert("RGB"))
    return with_one_palette(pictures)


def with_one_palette(pictures: list[Image.Image]) -> list[Image.Image]:
    """With the same colours in each, a GIF stores only the pixels that change."""
    counts: Counter[tuple[int, ...]] = Counter()
    for picture in pictures[::4]:
        counts.update({colour: count for count, colour in picture.getcolors(SIZE[0] * SIZE[1])})
    palette = Image.new("P", (1, 1))
    palette.putpalette([part for colour, _ in counts.most_common(250) for part in colour])
    return [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]


def main() -> None:
    launch.open_window(SIZE, visible=False)
    for name, scene in STILLS.items():
        record(scene)[-1].save(IMAGES / name)
    first, *rest = (picture for scene in SCENES for picture in record(scene))
    path = IMAGES / "demo.gif"
    milliseconds = round(1000 * FRAMES_A_PICTURE * launch.FRAME)
    first.save(path, save_all=True, append_images=rest, duration=milliseconds, loop=0)
    print(f"{path}: {len(rest) + 1} pictures, {path.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
