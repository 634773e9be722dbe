"""Loading a 512×512 map of four layers, against pytiled_parser and arcade."""

import base64
import gc
import math
import tempfile
import time
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

import gamepath as gp

SIDE = 512
TILE = 32
SHEET_SIDE = 16
REPEATS = 5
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
    rows = [
        "| Encoding | Peer | Its time | `load_map` | Ratio | Target |",
        "|---|---|---:|---:|---:|---|",
    ]
    with tempfile.TemporaryDirectory() as folder:
        PIL.Image.new("RGBA", (SHEET_SIDE * TILE,) * 2, "grey").save(Path(folder, "tiles.png"))
        for encoding in ("CSV", "zlib"):
            path = Path(folder, f"{encoding}.tmx")
            path.write_text(_tmx(layers, encoding), encoding="utf-8")
            ours, theirs = _load(path, layers), _parse(path, layers)
            verdict = f"{TARGET}×: {'met' if theirs / ours >= TARGET else 'missed'}"
            rows.append(_row(encoding, "pytiled_parser, parsing only", theirs, ours, verdict))
        whole = _load_in_arcade(path, layers)
        rows.append(_row(encoding, "`arcade.load_tilemap`, with its sprites", whole, ours, "none"))
    return "\n".join(rows)


def _row(encoding: str, peer: str, theirs: float, ours: float, verdict: str) -> str:
    times = f"{theirs * 1e3:,.0f} ms | {ours * 1e3:,.1f} ms | {theirs / ours:,.1f}×"
    return f"| {encoding} | {peer} | {times} | {verdict} |"


def _load(path: Path, layers: Layers) -> float:
    seconds, level = _timed(partial(gp.load_map, path, costs=COSTS), REPEATS)
    assert np.array_equal(level.grid.walkable, layers["Walls"] == 0)
    assert np.array_equal(level.grid.cost, np.where(layers["Mud"], COSTS["Mud"], 1))
    return seconds


def _parse(path: Path, layers: Layers) -> float:
    import pytiled_parser

    seconds, parsed = _timed(partial(pytiled_parser.parse_map, path), REPEATS)
    assert all(np.array_equal(layer.data, layers[layer.name]) for layer in parsed.layers)
    return seconds


def _load_in_arcade(path: Path, layers: Layers) -> float:
    import arcade

    seconds, tile_map = _timed(partial(arcade.load_tilemap, path, lazy=True), 1)
    assert len(tile_map.sprite_lists["Walls"]) == np.count_nonzero(layers["Walls"])
    return seconds


def _timed(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    best, result = math.inf, None
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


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
