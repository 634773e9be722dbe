"""Gem Run: a small game that shows what gamepath does. Start reading at `enemies.py`."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel has the maps inside this package, and a checkout has them beside it.
MAPS = _PACKAGE / "maps" if (_PACKAGE / "maps").is_dir() else _PACKAGE.parent / "maps"
LEVELS = {name: MAPS / f"{name}.tmx" for name in ("dungeon", "meadow", "tower", "horde")}

# Every map is scaled so that its tiles are this many pixels across.
TILE = 32

type Point = tuple[float, float]
