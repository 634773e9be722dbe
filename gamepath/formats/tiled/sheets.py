"""How many tiles a sheet holds. Tiled counts them in the picture, whatever the tileset says."""

from dataclasses import replace

from gamepath.formats.tiled.model import Image, Tileset


def measure(image: Image) -> tuple[int, int] | None:
    """The width and height that a picture's file has now. None if it cannot be read."""
    import PIL.Image

    try:
        if image.path.is_file():
            with PIL.Image.open(image.path) as opened:
                return opened.width, opened.height
    except OSError, ValueError, PIL.Image.DecompressionBombError:
        pass
    return None


def tiles_across(tileset: Tileset, image_size: tuple[int, int], axis: int) -> int:
    """How many of a tileset's tiles fit across (axis 0) or down (1) its image."""
    room = image_size[axis] - tileset.margin + tileset.spacing
    return max(0, int(room // max(1, tileset.tile_size[axis] + tileset.spacing)))


def fit_to_sheet(tileset: Tileset) -> bool:
    """Take a tileset's columns and count from its picture. False if that cannot be read."""
    if not tileset.image or not (size := measure(tileset.image)):
        return False
    tileset.image = replace(tileset.image, size=size)
    tileset.columns = tiles_across(tileset, size, 0)
    if tileset.count is not None:
        tileset.count = max(tileset.count, tileset.columns * tiles_across(tileset, size, 1))
    return True
