"""Saves the viewer's picture to a file, with no window."""

import math
from pathlib import Path

from PIL import Image

from gamepath.arcade.viewer.picture import Picture
from gamepath.arcade.viewer.race import Race
from gamepath.errors import InvalidValueError

SIZE = (1200, 660)

_MOST_FRAMES = 100
_FRAME_MS = 80
_LAST_FRAME_MS = 3000


def record(race: Race, file: Path, steps: int | None = None) -> None:
    """Run the race to its end, or for `steps`: a .gif shows it all, and a .png how it ends."""
    suffix = file.suffix.lower()
    if suffix not in (".gif", ".png"):
        raise InvalidValueError(f"cannot save {str(file)!r}; give a name that ends in .gif or .png")
    if not file.parent.is_dir():
        raise InvalidValueError(f"cannot save {str(file)!r}: its folder does not exist")
    picture = Picture(race, SIZE, footer=False)
    race.run(steps)
    if suffix == ".png":
        picture.draw().save(file)
        return
    frames = _replay(picture)
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    frames[0].save(file, save_all=True, append_images=frames[1:], duration=durations, loop=0)


def _replay(picture: Picture) -> list[Image.Image]:
    """Run the race again as far as it came, in frames of one palette so that nothing flickers."""
    race = picture.race
    # It takes a search one more step to find that nothing is left to expand.
    total = max(each.expansions + (each.status == "no_path") for each in race.searches.values())
    stride = max(1, math.ceil(total / _MOST_FRAMES))
    ending = picture.draw()
    race.restart()
    frames = [picture.draw()]
    samples = Image.new("RGB", (SIZE[0], 2 * SIZE[1]))
    samples.paste(ending)
    samples.paste(frames[0], (0, SIZE[1]))
    palette = samples.quantize(256, Image.Quantize.MAXCOVERAGE)
    for done in range(0, total, stride):
        race.run(min(stride, total - done))
        frames.append(picture.draw())
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
