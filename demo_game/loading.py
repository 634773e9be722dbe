"""A map as the game needs it, and noticing when it is saved again."""

import copy
from pathlib import Path

import gamepath as gp
from demo_game import TILE
from demo_game.places import kind_of
from demo_game.scenery import Scenery
from demo_game.settings import Settings
from demo_game.side_view import COINS


class GameMap:
    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        # Taken before reading, so that a save in the meantime is not missed.
        self._stamps = {path: _stamp(path)}
        level = gp.load_map(path, walls=settings.walls, floor=settings.floor)
        if (scaling := TILE / min(level.layout.tile_size)) != 1:
            level = gp.load_map(path, walls=settings.walls, floor=settings.floor, scaling=scaling)
        if not level.grid.walkable.any():
            raise gp.MapError(f"{path}: every cell is blocked; see --walls and --floor")
        self._level = level
        properties = level.tiled_map.properties if level.tiled_map else {}
        self.title = str(properties.get("title", path.name))
        self.shows_paths = bool(properties.get("show_paths", True))
        self.is_side_view = settings.side_view or properties.get("side_view") is True
        hint = (
            "Collect the gems, then reach the exit." + " Up jumps and climbs." * self.is_side_view
        )
        self.hint = str(properties.get("hint", hint))
        if self.is_side_view and level.layout.orientation != "orthogonal":
            raise gp.MapError(
                f"{path}: the side view is for orthogonal maps, not {level.layout.orientation} ones"
            )
        self.scenery = Scenery(
            level,
            hidden_objects={thing.id for thing in level.objects if kind_of(thing)},
            hidden_layer=COINS if self.is_side_view else None,
        )
        self._stamps = {
            file: _stamp(file) for file in {*level.files, *self.scenery.files}
        } | self._stamps

    def new_level(self) -> gp.LoadedLevel:
        """The level as it was loaded, whatever earlier games did to its doors."""
        return copy.deepcopy(self._level)

    def was_saved(self) -> bool:
        """Whether the map, a tileset or an image has changed since this was last asked."""
        before, self._stamps = self._stamps, {file: _stamp(file) for file in self._stamps}
        return self._stamps != before


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError, ValueError:
        return None
    return status.st_mtime_ns, status.st_size
