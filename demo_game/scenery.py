"""Drawing any map, in any orientation, where Tiled draws it."""

from pathlib import Path

import arcade
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from demo_game import TILE, art
from gamepath import LoadedLevel
from gamepath.formats import DrawnLayer, Picture

# A map with more tiles than this has sprites only for the part round the camera.
_MOST_SPRITES = 40_000
_MARGIN = 16 * TILE
_LARGEST_TEXTURE = 2048
# The fill and the edge of a plain tile: floor, dear ground, cheap ground, wall.
_PLAIN = [
    ("#565273", "#4c4868"),
    ("#74503a", "#60422f"),
    ("#bfa46e", "#a89a5c"),
    ("#2d2942", "#363452"),
]


class Scenery:
    """The map's visible layers, but for what the game draws itself. Plain tiles fill any gaps."""

    def __init__(
        self, level: LoadedLevel, hidden_objects: set[int], hidden_layer: str | None
    ) -> None:
        tiled_map = level.tiled_map
        for layer in tiled_map.layers if tiled_map else []:
            layer.objects = [thing for thing in layer.objects if thing.id not in hidden_objects]
        self.background = (tiled_map and tiled_map.background) or art.INK
        self._level = level
        self._layers = [it for it in level.drawn_layers() if it.name.lower() != hidden_layer]
        pictures = {picture for layer in self._layers for picture in layer.pictures}
        self.files = {picture.path for picture in pictures if picture.path}
        images = {file: _read_image(file) for file in self.files}
        self._textures = {
            picture: _cut(picture, image)
            for picture in pictures
            if picture.path and (image := images[picture.path])
        }
        self._plain_textures = [_plain_texture(level.layout.outline, *pair) for pair in _PLAIN]
        tiles = sum(len(layer.indices) for layer in self._layers)
        has_floor = tiles >= level.grid.walkable.size or (pictures and self.background != art.INK)
        self._is_plain = not has_floor or len(self._textures) < len(pictures)
        self._is_large = max(tiles, level.grid.walkable.size * self._is_plain) > _MOST_SPRITES
        self._area = np.zeros((2, 2))
        self._sprites: arcade.SpriteList[arcade.Sprite] | None = None

    def draw(self, camera: arcade.Camera2D) -> None:
        view = np.array([camera.bottom_left, camera.top_right])
        is_covered = (view[0] >= self._area[0]).all() and (view[1] <= self._area[1]).all()
        if self._sprites is None or not is_covered:
            margin = _MARGIN if self._is_large else 1e9
            self._area = view + np.array([[-margin], [margin]])
            self._sprites = arcade.SpriteList()
            if self._is_plain:
                self._sprites.extend(self._plain_tiles(self._cells_in_area()))
            for layer in self._layers:
                self._sprites.extend(self._sprites_of(layer))
        self._sprites.draw(pixelated=True)

    def _sprites_of(self, layer: DrawnLayer) -> list[arcade.Sprite]:
        reach = max((max(picture.size) for picture in layer.pictures), default=0)
        low, high = self._area[0] - reach, self._area[1] + reach
        near = ((layer.centres >= low) & (layer.centres <= high)).all(axis=1)
        textures = [self._textures.get(picture) for picture in layer.pictures]
        sprites, holes = [], []
        for index, (x, y) in zip(layer.indices[near], layer.centres[near].tolist(), strict=True):
            picture, texture = layer.pictures[index], textures[index]
            if texture is None:
                holes.append((x, y))
                continue
            sprite = arcade.Sprite(texture, center_x=x, center_y=y, angle=picture.angle)
            sprite.size = picture.size
            sprite.color = (*layer.tint[:3], int(layer.tint[3] * min(max(picture.opacity, 0), 1)))
            sprites.append(sprite)
        return sprites + self._plain_tiles(self._level.layout.cells_at(np.reshape(holes, (-1, 2))))

    def _cells_in_area(self) -> NDArray[np.int64]:
        (left, bottom), (right, top) = self._area
        layout = self._level.layout
        corners = layout.cells_at([(left, bottom), (left, top), (right, bottom), (right, top)])
        corners = corners.clip(0, (layout.width - 1, layout.height - 1))
        (first_x, first_y), (last_x, last_y) = corners.min(axis=0), corners.max(axis=0)
        return np.mgrid[first_x : last_x + 1, first_y : last_y + 1].reshape(2, -1).T

    def _plain_tiles(self, cells: NDArray[np.int64]) -> list[arcade.Sprite]:
        grid, layout = self._level.grid, self._level.layout
        cells = cells[((cells >= 0) & (cells < (grid.width, grid.height))).all(axis=1)]
        xs, ys = cells.T
        cost = grid.cost[ys, xs]
        kinds = np.select([~grid.walkable[ys, xs], cost > 1, cost < 1], [3, 1, 2])
        textures = self._plain_textures
        return [
            arcade.Sprite(textures[kind], center_x=x, center_y=y)
            for kind, (x, y) in zip(kinds.tolist(), layout.centres(cells).tolist(), strict=True)
        ]


def _plain_texture(outline: NDArray[np.float64], fill: str, edge: str) -> arcade.Texture:
    corners = outline * (1, -1)
    corners = (corners - corners.min(axis=0)).clip(max=_LARGEST_TEXTURE).round().astype(int)
    width, height = corners.max(axis=0).tolist()
    image = Image.new("RGBA", (width, height))
    ImageDraw.Draw(image).polygon(corners.ravel().tolist(), fill, edge)
    return arcade.Texture(image)


def _read_image(file: Path) -> Image.Image | None:
    try:
        with Image.open(file) as image:
            converted: Image.Image = image.convert("RGBA")
            return converted
    except OSError, ValueError, SyntaxError, Image.DecompressionBombError:
        return None


def _cut(picture: Picture, image: Image.Image) -> arcade.Texture:
    left, top, width, height = picture.source
    left, top = min(max(left, 0), image.width), min(max(top, 0), image.height)
    width, height = min(max(width, 1), image.width), min(max(height, 1), image.height)
    pixels = np.array(image.crop((left, top, left + width, top + height)))
    if picture.transparent:
        pixels[(pixels[..., :3] == picture.transparent[:3]).all(axis=2)] = 0
    across, down = (-1 if is_mirrored else 1 for is_mirrored in picture.mirrored)
    cut = Image.fromarray(pixels[::down, ::across])
    cut.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
    return arcade.Texture(cut, hit_box_algorithm=arcade.hitbox.algo_bounding_box)
