"""Records the README's animation and some stills from the demo: `python -m docs.record_demo`."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

os.environ.setdefault("ARCADE_HEADLESS", "True")

import arcade
from PIL import Image

from demo_game import LEVELS, launch
from demo_game.loading import GameMap
from demo_game.scripts import Fighter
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


SIZE = (896, 504)
FRAMES_A_PICTURE = 3
SCENES = [
    Scene("dungeon", 6.2, 11.2, Overlay.PATHS, (28, 20)),
    Scene("meadow", 13.5, 17.5, Overlay.PATHS, (32, 26)),
    Scene("horde", 5.1, 7, Overlay.NONE, None),
    Scene("horde", 7, 9.2, Overlay.NONE, (76, 16)),
]
STILLS = {
    "debug.png": Scene("dungeon", 7.4, 7.5, Overlay.PATHS_AND_CELLS, (26, 20)),
    "meadow.png": Scene("meadow", 15.9, 16, Overlay.PATHS, (32, 26)),
}
IMAGES = Path(__file__).parent / "images"


def record(scene: Scene) -> list[Image.Image]:
    settings = Settings((LEVELS[scene.level],), budget_ms=None)
    view = PlayView(GameMap(settings.maps[0], settings), settings, Fighter)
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
