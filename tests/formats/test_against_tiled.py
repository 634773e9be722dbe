"""Tiled itself is the reference: its exports for cells, and its pictures for places."""

import itertools
import json

import numpy as np
import PIL.Image
import pytest

import gamepath as gp
from tests.formats.making import (
    group,
    layer,
    load,
    needs_tiled,
    objects,
    picture,
    run_tiled,
    shape,
    tile,
    tmx,
    write,
)

GEOMETRIES = [
    {"orientation": "orthogonal"},
    {"orientation": "isometric", "tilewidth": 64},
    *(
        {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, **extra}
        for orientation, extra in [
            ("staggered", {"tilewidth": 64}),
            ("hexagonal", {"hexsidelength": 12, "tilewidth": 40}),
        ]
        for axis, index in itertools.product("xy", ("odd", "even"))
    ),
]
geometries = pytest.mark.parametrize(
    "geometry", GEOMETRIES, ids=lambda g: "-".join(map(str, g.values()))
)


def tileset(width, height, inner=""):
    return (
        f'<tileset firstgid="1" name="t" tilewidth="{width}" tileheight="{height}" tilecount="1" '
        f'columns="1"><image source="tiles.png" width="{width}" height="{height}"/>'
        f"{inner}</tileset>"
    )


def save_marked_tile(folder, size, box):
    image = PIL.Image.new("RGBA", size)
    image.paste((255, 0, 0, 255), box)
    image.save(folder / "tiles.png")


def rasterised(folder):
    """The points, y up, of the pixels that Tiled paints for map.tmx, and the picture's size."""
    run_tiled(
        "tmxrasterizer", "--no-smoothing", folder / "map.tmx", folder / "out.png", home=folder
    )
    with PIL.Image.open(folder / "out.png") as image:
        rows, columns = np.nonzero(np.asarray(image.convert("RGBA"))[::-1, :, 3] > 40)
        return np.column_stack([columns, rows]) + 0.5, image.size


def test_each_saved_form_gives_its_grid(shared):
    expectations = sorted((shared / "tiled/cases").glob("*.txt"))
    assert len(expectations) > 30
    for expected in expectations:
        [path] = (p for p in expected.parent.glob(f"{expected.stem}.*") if p != expected)
        assert picture(gp.load_map(path)) == "/".join(expected.read_text().split()), path.name


@needs_tiled
def test_examples_have_the_cells_that_tiled_exports(shared, tmp_path):
    compared = 0
    for path in sorted((shared / "tiled/examples").rglob("*.tmx")):
        export = tmp_path / "export.json"
        run_tiled("tiled", "--export-map", "json", path, export, home=tmp_path)
        ours, theirs = gp.load_map(path, walls=[]), gp.load_map(export, walls=[])
        places = [
            [(o.name, o.type, *np.round(o.position, 1)) for o in level.objects]
            for level in (ours, theirs)
        ]
        assert places[0] == places[1]
        layers = json.loads(export.read_text())["layers"]
        run_tiled(
            "tiled", "--export-map", "csv", path, tmp_path / f"{path.stem}.csv", home=tmp_path
        )
        names = [entry["name"] for entry in layers if entry["type"] == "tilelayer"]
        for name in names:
            table = tmp_path / (f"{path.stem}_{name}.csv" if len(names) > 1 else f"{path.stem}.csv")
            blocked = np.loadtxt(table, str, delimiter=",") != "-1"
            for source in (path, export):
                level = gp.load_map(source, walls=name)
                # An infinite map's table leaves out the empty ends of its chunks.
                spare = (
                    np.subtract(level.grid.walkable.shape, blocked.shape) * level.tiled_map.infinite
                )
                expected = np.pad(blocked, [(0, spare[0]), (0, spare[1])])
                assert np.array_equal(~level.grid.walkable, expected), table.name
            compared += 1
    assert compared > 15


@needs_tiled
@geometries
@pytest.mark.parametrize("cell", [(3, 1), (2, 2)])
def test_to_point_is_where_tiled_draws_the_tile(tmp_path, geometry, cell):
    width = geometry.get("tilewidth", 32)
    save_marked_tile(tmp_path, (width, 32), (width // 2 - 2, 14, width // 2 + 2, 18))
    rows = np.zeros((4, 5), int)
    rows[cell[::-1]] = 1
    level = load(
        tmp_path, tmx((5, 4), layer("Walls", rows), tileset=tileset(width, 32), **geometry)
    )
    pixels, size = rasterised(tmp_path)
    assert level.to_point(cell) == tuple(pixels.mean(axis=0))
    assert level.to_cell(pixels.mean(axis=0)) == cell
    assert level.layout.bounds == (0, 0, *size)
    assert np.array_equal(level.grid.walkable, rows == 0)


@needs_tiled
@geometries
def test_an_infinite_map_with_an_odd_origin_keeps_its_stagger(tmp_path, geometry):
    width = geometry.get("tilewidth", 32)
    save_marked_tile(tmp_path, (width, 32), (width // 2 - 2, 14, width // 2 + 2, 18))
    chunk = '<chunk x="-3" y="-1" width="3" height="2">1,0,0,0,1,0</chunk>'
    tiles = f'<layer name="Walls" width="9" height="9"><data encoding="csv">{chunk}</data></layer>'
    things = objects("Things", shape(-20, 60, 32, 32, gid=1))
    level = load(
        tmp_path, tmx((9, 9), tiles, things, tileset=tileset(width, 32), infinite=1, **geometry)
    )
    pixels, _ = rasterised(tmp_path)
    ours = np.array([level.to_point((0, 0)), level.to_point((1, 1)), level.objects[0].position])
    assert level.origin == (-3, -1)
    assert np.ptp(ours, axis=0) == pytest.approx(np.ptp(pixels, axis=0) - 3, abs=1.01)


@needs_tiled
@geometries
def test_shapes_lie_where_tiled_draws_them(tmp_path, geometry):
    drawn = [
        shape(70, 60, 50, 24, rotation=25),
        shape(90, 50, 30, 60, "<ellipse/>", rotation=-40),
        shape(80, 70, inner='<polygon points="0,0 40,-10 20,35"/>', rotation=100),
    ]
    if geometry["orientation"] == "isometric":
        del drawn[1]  # There, Tiled draws the box round an ellipse too.
    for one in drawn:
        level = load(tmp_path, tmx((9, 9), objects("Walls", one), tileset="", **geometry))
        pixels, _ = rasterised(tmp_path)
        corners = np.array(level.objects[0].points)
        # Tiled's outline is two pixels wide, and has a shadow and a dot on the first corner.
        assert corners.min(axis=0) == pytest.approx(pixels.min(axis=0), abs=6)
        assert corners.max(axis=0) == pytest.approx(pixels.max(axis=0), abs=6)


@needs_tiled
@pytest.mark.parametrize("flips", range(8))
def test_collision_shapes_flip_with_their_tile(tmp_path, flips):
    """The tile's only painted pixels are those of its collision shape."""
    save_marked_tile(tmp_path, (32, 64), (0, 8, 24, 16))
    inner = '<tileoffset x="8" y="-16"/>' + tile(1, shape(0, 8, 24, 8))
    rows = np.zeros((5, 5), np.uint32)
    rows[3, 1] = 1 | flips << 29
    level = load(
        tmp_path, tmx((5, 5), layer("Props", rows), tileset=tileset(32, 64, inner)), subdivide=4
    )
    pixels, _ = rasterised(tmp_path)
    blocked = {(x, y) for y, x in np.argwhere(~level.grid.walkable).tolist()}
    assert blocked == {level.to_cell(pixel) for pixel in pixels}


@needs_tiled
@pytest.mark.parametrize("geometry", GEOMETRIES[:3] + GEOMETRIES[-1:])
@pytest.mark.parametrize("alignment", ["unspecified", "center", "topright"])
def test_a_tile_objects_shapes_follow_its_picture(tmp_path, geometry, alignment):
    save_marked_tile(tmp_path, (32, 64), (0, 8, 24, 16))
    tiles = tileset(32, 64, '<tileoffset x="8" y="-4"/>' + tile(1, shape(0, 8, 24, 8)))
    tiles = tiles.replace("<tileset", f'<tileset objectalignment="{alignment}"')
    thing = shape(200, 170, 64, 96, gid=1 | 1 << 31, rotation=30)
    level = load(tmp_path, tmx((20, 20), objects("Props", thing), tileset=tiles, **geometry))
    pixels, _ = rasterised(tmp_path)
    corners = np.array(level.objects[0].points)
    assert corners.min(axis=0) == pytest.approx(pixels.min(axis=0), abs=1.5)
    assert corners.max(axis=0) == pytest.approx(pixels.max(axis=0), abs=1.5)


def drawn(level, size):
    canvas = PIL.Image.new("RGBA", size)
    for drawn_layer in level.drawn_layers():
        sprites = [sprite_of(one) for one in drawn_layer.pictures]
        for index, (x, y) in zip(drawn_layer.indices, drawn_layer.centres, strict=True):
            sprite = sprites[index]
            corner = round(x - sprite.width / 2), round(size[1] - y - sprite.height / 2)
            canvas.alpha_composite(sprite, corner)
    return canvas


def sprite_of(one):
    left, top, width, height = one.source
    with PIL.Image.open(one.path) as image:
        pixels = np.array(image.convert("RGBA").crop((left, top, left + width, top + height)))
    if one.transparent:
        pixels[(pixels == one.transparent).all(axis=2)] = 0
    pixels[..., 3] = pixels[..., 3] * one.opacity
    pixels = pixels[:: -1 if one.mirrored[1] else 1, :: -1 if one.mirrored[0] else 1]
    sprite = PIL.Image.fromarray(pixels).resize([round(side) for side in one.size], 0)
    return sprite.rotate(-one.angle, expand=True)


def share_unlike(path, folder):
    hidden = [
        x.name
        for x in gp.load_map(path, walls=[]).tiled_map.layers
        if any(not o.tile for o in x.objects)
    ]
    options = [word for name in hidden for word in ("--hide-layer", name)]
    run_tiled("tmxrasterizer", "--no-smoothing", *options, path, folder / "out.png", home=folder)
    level = gp.load_map(path, walls=[])
    for one in level.tiled_map.layers:
        one.visible &= one.name not in hidden
    with PIL.Image.open(folder / "out.png") as image:
        theirs = np.asarray(image.convert("RGBA"), int)
        ours = np.asarray(drawn(level, image.size), int)
    painted = (theirs[..., 3] > 0) | (ours[..., 3] > 0)
    return (abs(theirs - ours).max(axis=2) > 24)[painted].mean()


@needs_tiled
@pytest.mark.parametrize(
    "name",
    [
        "desert",
        "hexagonal-mini",
        "isometric_grass_and_water",
        "isometric_staggered_grass_and_water",
        "orthogonal-outside",
        "perspective_walls",
        "rpg/island",
        "sewers",
        "test_hexagonal_tile_60x60x30",
    ],
)
def test_drawn_layers_look_as_in_tiled(shared, tmp_path, name):
    allowed = 0.1 if "60x60" in name else 0.002  # Turned pictures are sampled differently.
    assert share_unlike(shared / f"tiled/examples/{name}.tmx", tmp_path) < allowed


@needs_tiled
@pytest.mark.parametrize("geometry", GEOMETRIES[:3])
def test_drawn_image_layers_and_tile_objects_look_as_in_tiled(tmp_path, geometry):
    save_marked_tile(tmp_path, (32, 64), (0, 8, 24, 30))
    image = '<imagelayer name="Sky"><image source="tiles.png"/></imagelayer>'
    things = objects("Props", shape(100, 100, 64, 64, gid=1 | 1 << 30, rotation=90))
    content = tmx(
        (9, 9), group("All", image, things, opacity=0.5), tileset=tileset(32, 64), **geometry
    )
    assert share_unlike(write(tmp_path, content), tmp_path) < 0.002
