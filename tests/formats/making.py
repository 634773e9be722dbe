"""Small Tiled maps, written as a test needs them."""

import os
import shutil
import subprocess

import pytest

import gamepath as gp

# In a layer's picture, "." is no tile, "#" is tile 1, and a digit is that tile.
TILESET = (
    '<tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32" tilecount="9" columns="9">'
    '<image source="tiles.png" width="288" height="32"/>{}</tileset>'
)

needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")


def run_tiled(*command, home):
    folders = ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    environment = os.environ | dict.fromkeys(folders, str(home)) | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)


def attributes(values):
    return " ".join(f'{key}="{value}"' for key, value in values.items())


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    members = "".join(
        f'<property name="{name}" type="{kinds[type(value)]}" '
        f'value="{str(value).lower() if isinstance(value, bool) else value}"/>'
        for name, value in values.items()
    )
    return f"<properties>{members}</properties>"


def tile(gid, *shapes, **values):
    collision = f"<objectgroup>{''.join(shapes)}</objectgroup>" if shapes else ""
    return f'<tile id="{gid - 1}">{properties(**values)}{collision}</tile>'


def layer(name, rows, inner="", **extra):
    """A tile layer from a picture such as "#./.2", or from rows of ids."""
    if isinstance(rows, str):
        rows = [row.replace(".", "0").replace("#", "1") for row in rows.split("/")]
    data = ",\n".join(",".join(map(str, row)) for row in rows)
    return (
        f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}" {attributes(extra)}>'
        f'{inner}<data encoding="csv">\n{data}\n</data></layer>'
    )


def shape(x, y, width=0, height=0, inner="", **extra):
    return (
        f'<object x="{x}" y="{y}" width="{width}" height="{height}" {attributes(extra)}>'
        f"{inner}</object>"
    )


def objects(name, *inner, **extra):
    return f'<objectgroup name="{name}" {attributes(extra)}>{"".join(inner)}</objectgroup>'


def group(name, *inner, **extra):
    return f'<group name="{name}" {attributes(extra)}>{"".join(inner)}</group>'


def tmx(size, *layers, tiles="", tileset=None, **extra):
    header = {"orientation": "orthogonal", "tilewidth": 32, "tileheight": 32} | extra
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<map version="1.8" width="{size[0]}" height="{size[1]}" {attributes(header)}>'
        f"{TILESET.format(tiles) if tileset is None else tileset}{''.join(layers)}</map>"
    )


def write(folder, content, name="map.tmx"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def load(folder, content, name="map.tmx", **options):
    return gp.load_map(write(folder, content, name), **options)


def picture(level):
    """A level's walls, as "#./.."."""
    return "/".join("".join("." if free else "#" for free in row) for row in level.grid.walkable)
