"""Loading a 512×512 map of four layers, against pytiled_parser and arcade."""

import base64
import tempfile
import zlib
from functools import partial
from pathlib import Path

import arcade
import numpy as np
import PIL.Image
import pytiled_parser

import gamepath as gp
from benchmarks.report import Race, race, race_table, timed

SIDE = 512
TILE = 32
SHEET_SIDE = 16
ROUNDS = 5
TARGET = 2
# The share of each layer's cells that have a tile.
LAYERS = {"Ground": 1.0, "Mud": 0.1, "Walls": 0.2, "Plants": 0.05}
COSTS = {"Mud": 3}

type Layers = dict[str, np.ndarray]


def run() -> str:
    rng = np.random.default_rng(1)
    layers = {
        name: rng.integers(1, SHEET_SIDE**2 + 1, (SIDE, SIDE)) * (rng.random((SIDE, SIDE)) < share)
        for name, share in LAYERS.items()
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        PIL.Image.new("RGBA", (SHEET_SIDE * TILE,) * 2, "grey").save(Path(folder, "tiles.png"))
        for encoding in ("CSV", "zlib"):
            path = Path(folder, f"{encoding}.tmx")
            path.write_text(_tmx(layers, encoding), encoding="utf-8")
            parsing = _against_parser(path, layers)
            work = f"`load_map`, {encoding}"
            rows.append((work, "pytiled_parser, parsing only", parsing, TARGET))
        seconds, [tile_map] = timed(partial(arcade.load_tilemap, path, lazy=True))
    assert len(tile_map.sprite_lists["Walls"]) == np.count_nonzero(layers["Walls"])
    whole = Race(seconds, parsing.ours)
    return race_table([*rows, (work, "`arcade.load_tilemap`, with its sprites", whole, None)])


def _against_parser(path: Path, layers: Layers) -> Race:
    load = partial(gp.load_map, costs=COSTS)
    grid, parsed = load(path).grid, pytiled_parser.parse_map(path)
    assert np.array_equal(grid.walkable, layers["Walls"] == 0)
    assert np.array_equal(grid.cost, np.where(layers["Mud"], COSTS["Mud"], 1))
    assert all(np.array_equal(layer.data, layers[layer.name]) for layer in parsed.layers)
    return race(pytiled_parser.parse_map, load, [(path,)], ROUNDS)


def _tmx(layers: Layers, encoding: str) -> str:
    size, tile_size = f'width="{SIDE}" height="{SIDE}"', f'tilewidth="{TILE}" tileheight="{TILE}"'
    pixels = SHEET_SIDE * TILE
    body = "".join(
        f'<layer id="{number}" name="{name}" {size}>{_data(gids, encoding)}</layer>'
        for number, (name, gids) in enumerate(layers.items(), 1)
    )
    return (
        '<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" '
        f'renderorder="right-down" {size} {tile_size} infinite="0"'
        ' nextlayerid="5" nextobjectid="1">'
        f'<tileset firstgid="1" name="tiles" {tile_size} tilecount="{SHEET_SIDE**2}" '
        f'columns="{SHEET_SIDE}"><image source="tiles.png" width="{pixels}" height="{pixels}"/>'
        f"</tileset>{body}</map>"
    )


def _data(gids: np.ndarray, encoding: str) -> str:
    if encoding == "CSV":
        text = ",\n".join(",".join(map(str, row)) for row in gids.tolist())
        return f'<data encoding="csv">\n{text}\n</data>'
    packed = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
    return f'<data encoding="base64" compression="zlib">\n{packed}\n</data>'
