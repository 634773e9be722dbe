"""What the command line asked for."""

from dataclasses import dataclass
from pathlib import Path

MOST_ENEMIES = 50_000


@dataclass(frozen=True)
class Settings:
    maps: tuple[Path, ...]
    walls: list[str] | None = None
    floor: list[str] | None = None
    enemies: int | None = None
    side_view: bool = False
    budget_ms: float | None = 1.0

    def map_after(self, path: Path) -> Path:
        return self.maps[(self.maps.index(path) + 1) % len(self.maps)]


def explain(error: Exception) -> str:
    """An error's message, naming our options where it names those of `load_map`."""
    return str(error).replace("walls=[]", "--no-walls").replace("walls=", "--walls")
