"""Maps of one character a cell: plain text, and the Moving AI benchmarks' format."""

import re
from pathlib import Path

import numpy as np

from gamepath.errors import MapError
from gamepath.formats.characters import Codes, TextAreas, among, characters_of
from gamepath.formats.files import check_size, read_bytes
from gamepath.formats.loaded import LoadedLevel
from gamepath.formats.options import Options
from gamepath.formats.rules import Mark
from gamepath.level import Layout, MapObject
from gamepath.level.map_data import MapData
from gamepath.level.patches import distinct
from gamepath.level.selectors import listed

TILE_SIZE = 32

_MOVING_AI_WALLS = "@OTW"
_MOVING_AI_FLOOR = ".GS"
_HEADER = re.compile(r"\s*type\s+\w+\s+((?:(?:height|width)\s+\d{1,9}\s+){2})map[ \t]*\n", re.I)


def load_text_map(path: Path, options: Options) -> LoadedLevel:
    text = _read_text(path)
    header = _HEADER.match(text)
    if header:
        codes, walls = _moving_ai(text, header), _MOVING_AI_WALLS
    elif path.suffix.lower() == ".map":
        raise MapError(
            "a Moving AI map starts with the lines 'type octile', 'height N', 'width N' and 'map'; "
            "add them, or name a plain text map .txt"
        )
    else:
        codes, walls = _rows(text, 0, None), "#"
    level = _build(codes, walls, path, options)
    if not header:
        _check_something_is_wall(codes, level, options)
        level.objects = _markers(codes, options.geometry.subdivide, level.layout)
    return level


def _read_text(path: Path) -> str:
    try:
        text = read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise MapError(f"byte {error.start} is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _moving_ai(text: str, header: re.Match[str]) -> Codes:
    words = header[1].lower().split()
    size = {name: int(number) for name, number in zip(words[::2], words[1::2], strict=True)}
    if len(size) < 2:
        raise MapError("its header must give both a height and a width")
    check_size(size["width"], size["height"])
    lines_before = header[0].count("\n")
    codes = _rows(text[header.end() :], lines_before, size["width"])
    if len(codes) != size["height"]:
        raise MapError(
            f"it has {len(codes)} rows, and its header says {size['height']}; it may be cut off"
        )
    known = among(codes, _MOVING_AI_WALLS + _MOVING_AI_FLOOR)
    if not known.all():
        y, x = divmod(int(known.argmin()), size["width"])
        raise MapError(
            f"line {lines_before + y + 1} has {chr(codes[y, x])!r}, and a Moving AI map has only "
            f"{_MOVING_AI_FLOOR} for ground and {_MOVING_AI_WALLS} for walls"
        )
    return codes


def _rows(text: str, lines_before: int, width: int | None) -> Codes:
    """Lines of one length as a [y, x] array of code points. Blank lines round them are dropped."""
    lines = text.split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        raise MapError("it has no rows; draw the map with # for walls and . for floor")
    first, end = filled[0], filled[-1] + 1
    if width is None:
        first, end, width = _extent(lines, first, end)
    rows = lines[first:end]
    # A space is floor within the map, and nothing past its edge.
    rows = [row[:width] if row[width:].isspace() else row for row in rows]
    check_size(width, len(rows))
    for number, row in enumerate(rows, lines_before + first + 1):
        if not row.isprintable():
            odd = next(character for character in row if not character.isprintable())
            raise MapError(f"line {number} has {odd!r}; write one visible character for each cell")
        if len(row) != width:
            raise MapError(
                f"line {number} has {len(row)} characters, and the map is {width} wide; "
                "make all rows the same length"
            )
    return np.frombuffer("".join(rows).encode("utf-32-le"), "<u4").reshape(len(rows), width)


def _extent(lines: list[str], first: int, end: int) -> tuple[int, int, int]:
    """The first row, the end and the width of a drawing whose visible rows are these."""
    rows, width = lines[first:end], len(lines[first])
    if any(" " in row.rstrip() for row in rows) and all(len(row) == width for row in rows):
        # It is drawn with spaces for floor, so those along its edges may be floor too.
        while first and lines[first - 1] == " " * width:
            first -= 1
        while lines[end : end + 1] == [" " * width]:
            end += 1
        if len({len(row.rstrip()) for row in lines[first:end]}) > 1:
            return first, end, width
    return first, end, min(width, max(len(row.rstrip()) for row in rows))


def _build(codes: Codes, walls: str, path: Path, options: Options) -> LoadedLevel:
    geometry, parts = options.geometry, options.geometry.subdivide
    height, width = codes.shape
    check_size(width * parts, height * parts, parts)
    if parts > 1:
        codes = codes.repeat(parts, axis=0).repeat(parts, axis=1)
    why = "the format"
    if options.walls is not None:
        walls, why = characters_of(codes, options.walls, "walls"), "walls="
    marks = [Mark(character, "wall", why) for character in walls]
    blocked = among(codes, walls)
    if options.floor is not None:
        floor = characters_of(codes, options.floor, "floor")
        blocked |= ~among(codes, floor)
        marks += [Mark(character, "floor", "floor=") for character in floor]
    opaque = None
    if clear := characters_of(codes, options.see_through or (), "see_through"):
        opaque = blocked & ~among(codes, clear)
        marks += [Mark(character, "see_through", "see_through=") for character in clear]
    cost = np.ones(codes.shape) if options.costs else None
    for selector, value in options.costs.items():
        assert cost is not None
        characters = characters_of(codes, [selector], "costs")
        cost[among(codes, characters)] = value
        marks += [Mark(character, "cost", "costs=", value) for character in characters]
    size = TILE_SIZE * geometry.scaling
    layout = Layout(
        "orthogonal", width * parts, height * parts, (size, size), geometry.offset, parts
    )
    data = MapData(blocked, opaque, TextAreas(codes, walls))
    return LoadedLevel.from_data(
        data, cost, geometry.oriented(layout), options.steps, [path], marks
    )


def _check_something_is_wall(codes: Codes, level: LoadedLevel, options: Options) -> None:
    """Walls drawn with X or 1 must not pass for an open field."""
    if options.walls != () and options.floor is None and level.grid.walkable.all():
        others = codes[~among(codes, ". SG" + "".join(mark.layer for mark in level.marks))]
        if found := [chr(code) for code in distinct(others)]:
            wanted = "# for a wall" if options.walls is None else "character that walls= names"
            raise MapError(
                f"it has no {wanted}, but has {listed(found)}; "
                "name the characters of walls with walls=, or pass walls=[] if it has none"
            )


def _markers(codes: Codes, parts: int, layout: Layout) -> list[MapObject]:
    """The start S and the goal G, if there is one of each kind."""
    markers: list[MapObject] = []
    for name in "SG":
        found = codes == ord(name)
        if np.count_nonzero(found) == 1:
            row, column = divmod(int(found.argmax()), codes.shape[1])
            x, y = layout.centres(np.array([column, row]) * parts + (parts - 1) / 2).tolist()
            markers.append(MapObject(name, "", "", {}, (x, y), len(markers) + 1))
    return markers
