"""The viewer's colours, and its text and small shapes, each rendered once and then stamped."""

import functools
import math

from arcade.resources import resolve
from PIL import Image, ImageDraw, ImageFont

type Colour = tuple[int, int, int]
type Pixel = tuple[float, float]

BACKGROUND = (20, 24, 34)
PANEL = (30, 36, 50)
KEY_CAP = (58, 67, 89)
LIT = (44, 84, 148)
TEXT = (233, 237, 245)
FAINT = (152, 163, 186)
ACCENT = (122, 180, 255)
GOOD = (112, 222, 158)
BAD = (255, 128, 128)

FLOOR = (244, 242, 236)
WALL = (56, 64, 84)
MUD = (140, 92, 44)
MUD_SAMPLE = (197, 174, 150)
ROAD = (70, 170, 190)
OPEN = (134, 226, 158)
CLOSED_NEAR = (204, 226, 252)
CLOSED_FAR = (140, 156, 238)
CURRENT = (255, 150, 214)
PATH = (255, 208, 74)
PATH_LINE = (232, 98, 12)
START = (12, 132, 84)
GOAL = (214, 44, 68)
ARROW = (84, 96, 132)
INK = (26, 32, 48)
WHITE = (255, 255, 255)

_OVERSAMPLING = 4  # Pillow does not smooth the edges of shapes.


@functools.cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    """One of the fonts that arcade ships."""
    weight = "Bold" if bold else "Regular"
    file = resolve(f":system:fonts/ttf/Liberation/Liberation_Sans_{weight}.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def write(
    image: Image.Image,
    at: Pixel,
    text: str,
    colour: Colour | int = TEXT,
    size: int = 13,
    *,
    bold: bool = False,
    align: float = 0.0,
) -> float:
    """Write a line centred on `at`'s height, and return the x where it ends.

    `align` is 0 to start at `at`, 0.5 to centre on it and 1 to end there.
    """
    mask = _lettering(text, size, bold)
    left = round(at[0] - align * mask.width)
    image.paste(colour, (left, round(at[1] - mask.height / 2)), mask)
    return left + mask.width


def text_width(text: str, size: int, bold: bool = False) -> int:
    """The pixels that `write` will take."""
    return _lettering(text, size, bold).width


def stamp(image: Image.Image, centre: Pixel, mask: Image.Image, colour: Colour) -> None:
    """Paint a shape round a pixel."""
    corner = round(centre[0] - mask.width / 2), round(centre[1] - mask.height / 2)
    image.paste(colour, corner, mask)


@functools.lru_cache(maxsize=8192)
def _lettering(text: str, size: int, bold: bool) -> Image.Image:
    face = font(size, bold)
    mask = Image.new("L", (math.ceil(face.getlength(text)), size + 2 * (size // 4)))
    ImageDraw.Draw(mask).text((0, mask.height / 2), text, 255, face, anchor="lm")
    return mask


@functools.lru_cache(maxsize=256)
def rounded_box(width: int, height: int, radius: float) -> Image.Image:
    """A mask; with a radius of half its side, a disc."""
    mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    box = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, radius * _OVERSAMPLING, 255)
    return mask.reduce(_OVERSAMPLING)


@functools.lru_cache(maxsize=256)
def arrowhead(size: int, degrees: int) -> Image.Image:
    """A mask that points `degrees` clockwise from the right."""
    side = size * _OVERSAMPLING
    mask = Image.new("L", (side, side))
    corners = [(1.0, 0.5), (0.2, 0.12), (0.34, 0.5), (0.2, 0.88)]
    ImageDraw.Draw(mask).polygon([(x * side, y * side) for x, y in corners], 255)
    return mask.rotate(-degrees).reduce(_OVERSAMPLING)


def brief(number: float) -> str:
    """A number in about three digits."""
    if number >= 10_000:
        return f"{number / 1000:.0f}k" if number < 1e6 else f"{number:.0e}"
    return f"{number:.0f}" if number >= 100 else f"{round(number, 1 + (number < 1)):g}"


def exact(number: float) -> str:
    """A number to two decimals, with no trailing zeros."""
    if not 0.1 <= abs(number) < 1e9:
        return f"{number:.3g}"
    return f"{number:,.2f}".rstrip("0").rstrip(".")
