"""PyInstaller finds our hook through this package, which is named in an entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
