"""Levels from what an arcade game already has."""

import contextlib
import math
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import arcade
import numpy as np
from numpy.typing import NDArray

from gamepath.arcade.hit_boxes import as_sprites, read_hit_boxes
from gamepath.errors import InvalidTypeError, InvalidValueError, MapError
from gamepath.formats import LoadedLevel, load_map
from gamepath.formats.tiled.model import Layer, TiledObject
from gamepath.grid import Grid
from gamepath.grid.topology.tiling import ROOT_TWO
from gamepath.level import Layout, Level
from gamepath.level.bodies import Bounds, Point, as_point, as_size
from gamepath.level.checks import check_extent
from gamepath.level.selectors import Selectors

# Cells beyond the outermost walls, so that there is a way round them.
_MARGIN = 4


def from_tilemap(
    tile_map: arcade.TileMap,
    walls: Selectors | None = None,
    costs: Mapping[Any, float] | None = None,
    floor: Selectors | None = None,
    subdivide: int = 1,
    diagonal: str = "both_free",
    *,
    see_through: Selectors | None = None,
    diagonal_cost: float = ROOT_TWO,
    cost_on: str = "mean",
) -> LoadedLevel:
    """The level of a map that `arcade.load_tilemap` has loaded, with its scaling and offset.

    The options and the rules for walls are those of `load_map`, but walls lie where arcade draws
    them. The map's file is read again, so changes to its sprites do not count.

    Raises:
        MapError: As for `load_map`; or a layer of walls or costs has a scaling or an offset of its
            own in `layer_options`; or the map was loaded with a `hex_layout`.
    """
    if not isinstance(tile_map, arcade.TileMap):
        raise InvalidTypeError(
            f"from_tilemap takes what arcade.load_tilemap gives, not {reprlib.repr(tile_map)}; "
            "gamepath.load_map takes a file"
        )
    if getattr(tile_map, "hex_layout", None) is not None:  # New in arcade 4.
        raise MapError(
            f"{tile_map.tiled_map.map_file}: arcade places its tiles by hex_layout, which the "
            "file does not hold. Use from_sprites, or use load_map and draw its drawn_layers()."
        )
    level = load_map(
        tile_map.tiled_map.map_file,
        walls,
        costs,
        floor,
        tile_map.scaling,
        subdivide,
        diagonal,
        offset=tile_map.offset,
        like_arcade=True,
        see_through=see_through,
        diagonal_cost=diagonal_cost,
        cost_on=cost_on,
    )
    # Of layers with one name, arcade keeps the last.
    layers = {layer.name: layer for layer in level.tiled_map.layers} if level.tiled_map else {}
    for layer in layers.values():
        if any(mark.layer == layer.full_name for mark in level.marks):
            _check_is_in_place(layer, tile_map)
    return level


def _check_is_in_place(layer: Layer, tile_map: arcade.TileMap) -> None:
    sprites = tile_map.sprite_lists.get(layer.name)
    if sprites and _are_sprites_moved(sprites, layer, tile_map):
        what, other_way = "sprites", ", or use from_sprites"
    elif _are_shapes_moved(tile_map.object_lists.get(layer.name, []), layer, tile_map):
        what, other_way = "shapes", ""
    else:
        return
    raise MapError(
        f"{tile_map.tiled_map.map_file}: the {what} of layer {layer.name!r} are not where the "
        "map's scaling and offset put them. Give those to load_tilemap and not in layer_options"
        f"{other_way}."
    )


def _are_shapes_moved(drawn: list[Any], layer: Layer, tile_map: arcade.TileMap) -> bool:
    """Whether a layer has all its shapes, but most are not where arcade puts them by default."""
    things = [thing for thing in layer.objects if thing.kind not in ("tile", "text")]
    if len(drawn) != len(things) or not things:
        return False
    top = tile_map.height * tile_map.tile_height
    expected = np.array([_first_corner(thing, top, tile_map.scaling) for thing in things])
    corners = [np.reshape(each.shape, (-1, 2))[0] for each in drawn]
    in_place = np.isclose(corners, expected + tile_map.offset).all(axis=1)
    return bool(in_place.mean() < 0.5)


def _first_corner(thing: TiledObject, top: float, scaling: float) -> Point:
    """Where arcade starts a shape. It scales no polygon, and puts ellipses below the map."""
    (x, y), (width, height) = thing.position, thing.size
    if thing.points:
        return x + thing.points[0][0], top - y - thing.points[0][1]
    if thing.kind == "ellipse":
        return x + width, -y - height / 2
    return x * scaling, (top - y) * scaling


def _are_sprites_moved(
    sprites: arcade.SpriteList[arcade.Sprite], layer: Layer, tile_map: arcade.TileMap
) -> bool:
    """Whether a layer has all its sprites, but most are not in their places."""
    tile = tile_map.tile_width, tile_map.tile_height
    if layer.gids is None:
        things = [thing for thing in layer.objects if thing.kind == "tile"]
        corners = np.array([thing.position for thing in things]).reshape(-1, 2)
        upright = np.array([thing.rotation == 0 for thing in things], bool)
    else:
        corners = (np.argwhere(layer.gids)[:, ::-1] + np.array([0, 1])) * tile
        upright = np.ones(len(corners), bool)
    if len(sprites) != len(corners) or not upright.any():
        return False
    y_up = corners * (1, -1) + (0, tile_map.height * tile[1])
    drawn = [(each.center_x - each.width / 2, each.center_y - each.height / 2) for each in sprites]
    in_place = np.isclose(drawn, y_up * tile_map.scaling + tile_map.offset)
    return bool(in_place[upright].all(axis=1).mean() < 0.5)


def from_sprites(
    walls: Iterable[arcade.BasicSprite],
    cell_size: float | Point,
    *,
    bounds: arcade.Rect | Bounds | None = None,
    diagonal: str = "both_free",
) -> Level:
    """A level in which the hit boxes of some sprites block, for a game with no Tiled map.

    Walls may be turned, scaled, off the grid or at negative positions. The cells are lined up with
    as many of them as can be. To knock a wall down later, call `level.unblock(wall)`.

    Args:
        walls: A sprite list, or any other collection of sprites.
        cell_size: The size of a cell in pixels, as a number or (width, height). Walls that are off
            the grid are followed more closely by smaller cells.
        bounds: The area to cover, as an `arcade.Rect` or (left, bottom, right, top). By default,
            the window and all the walls with a margin of four cells.
        diagonal: The rule for diagonal steps, as for `Grid`.

    >>> wall = arcade.SpriteSolidColor(32, 64, center_x=48, center_y=32)
    >>> level = from_sprites([wall], 32, bounds=(0, 0, 96, 96))
    >>> level.grid.walkable.astype(int).tolist()
    [[1, 1, 1], [1, 0, 1], [1, 0, 1]]
    """
    sprites = as_sprites(walls, "walls")
    size = as_size(cell_size, "cell_size")
    corners = read_hit_boxes((sprite.hit_box for sprite in sprites), "walls").corners
    area = _default_area(corners, size) if bounds is None else _as_area(bounds)
    layout = _layout_over(area, size, _commonest_corner(sprites, size))
    level = Level(Grid(np.ones((layout.height, layout.width), bool), diagonal=diagonal), layout)
    level.block(sprites)
    return level


def _default_area(corners: NDArray[np.float64], size: Point) -> NDArray[np.float64]:
    """The lowest and the highest corner of the window, if any, and of the walls' margin."""
    margin = np.multiply(size, _MARGIN)
    points = [corners - margin, corners + margin]
    with contextlib.suppress(RuntimeError):  # No window is open.
        points.append(np.array([(0, 0), arcade.get_window().size]))
    everything = np.concatenate(points)
    if not len(everything):
        raise InvalidValueError("with no walls and no window, give the level's bounds")
    return np.array([everything.min(axis=0), everything.max(axis=0)])


def _as_area(bounds: arcade.Rect | Bounds) -> NDArray[np.float64]:
    try:
        left, bottom, right, top = (
            (*bounds.bottom_left, *bounds.top_right) if isinstance(bounds, arcade.Rect) else bounds
        )
    except TypeError, ValueError:
        raise InvalidTypeError(
            f"bounds must be a Rect or (left, bottom, right, top), not {reprlib.repr(bounds)}"
        ) from None
    area = np.array([as_point((left, bottom), "bounds"), as_point((right, top), "bounds")])
    if (area[0] >= area[1]).any():
        raise InvalidValueError(f"bounds {bounds} are empty; the order is left, bottom, right, top")
    return area


def _commonest_corner(sprites: list[arcade.BasicSprite], size: Point) -> Point:
    """Where, within a cell, most sprites have their left edge, and most their bottom edge."""
    lefts = (sprite.center_x - abs(sprite.width) / 2 for sprite in sprites)
    bottoms = (sprite.center_y - abs(sprite.height) / 2 for sprite in sprites)
    return _commonest(lefts, size[0]), _commonest(bottoms, size[1])


def _commonest(edges: Iterable[float], period: float) -> float:
    places = np.fromiter(edges, float) % period
    counts = Counter([*(places.round(6) % period).tolist(), 0.0])
    return counts.most_common(1)[0][0]


def _layout_over(area: NDArray[np.float64], size: Point, corner: Point) -> Layout:
    """The fewest cells that cover an area, lined up so that `corner` is a corner of cells."""
    with np.errstate(over="ignore", invalid="ignore"):
        low, high = ((area - corner) / size).round(6)
        width, height = np.maximum(np.ceil(high) - np.floor(low), 1).tolist()
    check_extent(width, height, "the level would be", "use a larger cell_size or smaller bounds")
    left, bottom = (corner[axis] + math.floor(low[axis]) * size[axis] for axis in (0, 1))
    return Layout("orthogonal", int(width), int(height), size, (left, bottom))
