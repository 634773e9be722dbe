"""What a Tiled map holds, whichever format it came in. Pixels are Tiled's, with y down."""

from dataclasses import dataclass, field
from pathlib import Path

from gamepath.formats.tiled.properties import Properties
from gamepath.formats.tiled.tile_data import Gids
from gamepath.level.bodies import Point

FLIPPED_X = 1 << 31
FLIPPED_Y = 1 << 30
FLIPPED_DIAGONALLY = 1 << 29  # On hexagonal maps: turned by 60 degrees.
TURNED_120 = 1 << 28
ID_MASK = TURNED_120 - 1

type Colour = tuple[int, int, int, int]


@dataclass(frozen=True)
class Image:
    """A picture's file, the colour in it that is transparent, and its size if the map says."""

    path: Path
    transparent: Colour | None
    size: tuple[int, int]


@dataclass(eq=False)
class Tileset:
    """Tiles cut from one `image`, or else each with its own. `count` is None if unknown."""

    name: str
    tile_size: Point
    count: int | None = None
    image: Image | None = None
    margin: int = 0
    spacing: int = 0
    columns: int = 0
    offset: Point = (0.0, 0.0)
    alignment: str = "unspecified"
    isometric_grid: Point | None = None
    fits_grid: bool = False
    keeps_aspect: bool = False
    tiles: dict[int, Tile] = field(default_factory=dict, repr=False)


@dataclass(eq=False)
class Tile:
    """A tile. One of a collection has an `image`, and lies at `corner` in it."""

    tileset: Tileset
    id: int
    size: Point
    type: str = ""
    properties: Properties = field(default_factory=dict)
    own_properties: Properties = field(default_factory=dict, repr=False)
    collision: tuple[TiledObject, ...] = ()
    image: Image | None = None
    corner: tuple[int, int] = (0, 0)


@dataclass(eq=False)
class TiledObject:
    """An object, with all that it takes from its template, tile and class.

    `kind` is "rectangle", "ellipse", "capsule", "polygon", "polyline", "tile", "point" or "text".
    """

    id: int
    name: str
    type: str
    kind: str
    position: Point
    size: Point
    rotation: float
    points: list[Point]
    tile: Tile | None
    flips: int
    visible: bool
    opacity: float
    properties: Properties
    gid: int = 0


@dataclass(eq=False)
class Layer:
    """A layer, with the offset, visibility, opacity, tint and properties of its groups applied.

    Attributes:
        kind: "tilelayer", "objectgroup", "imagelayer" or, if it is empty, "group".
        path: The names of its groups, outermost first, and then its own.
        declared: The properties that each of those sets itself.
        gids: A tile layer's [y, x] global tile ids with their flip bits; 0 for no tile.
        corner: The tile coordinates of `gids[0, 0]`.
        tiles: The tile for each value in `gids`.
    """

    kind: str
    path: tuple[str, ...]
    offset: Point = (0.0, 0.0)
    visible: bool = True
    opacity: float = 1.0
    tint: Colour = (255, 255, 255, 255)
    properties: Properties = field(default_factory=dict)
    declared: tuple[Properties, ...] = field(default=(), repr=False)
    gids: Gids | None = field(default=None, repr=False)
    corner: tuple[int, int] = (0, 0)
    tiles: dict[int, Tile] = field(default_factory=dict, repr=False)
    objects: list[TiledObject] = field(default_factory=list, repr=False)
    sorts_objects: bool = True
    image: Image | None = None

    @property
    def name(self) -> str:
        """Its own name."""
        return self.path[-1]

    @property
    def full_name(self) -> str:
        """Its name after those of its groups, as in "Castle/Walls"."""
        return "/".join(self.path)


@dataclass(eq=False)
class TiledMap:
    """A Tiled map.

    Attributes:
        size: Its columns and rows. On an infinite map, those of the box round its chunks.
        origin: The tile coordinates of that box's top left tile.
        layers: Its layers from bottom to top, out of their groups.
        files: The map's file, and the tilesets, templates and projects read with it.
        missing: The files of tilesets that are not there.
    """

    path: Path
    orientation: str
    size: tuple[int, int]
    origin: tuple[int, int]
    infinite: bool
    tile_size: tuple[int, int]
    stagger_axis: str
    stagger_index: str
    hex_side: int
    skew: Point
    render_order: str
    background: Colour | None
    properties: Properties
    layers: list[Layer] = field(repr=False)
    tilesets: list[Tileset] = field(repr=False)
    files: list[Path] = field(repr=False)
    missing: list[Path] = field(repr=False)
