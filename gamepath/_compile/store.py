"""The folders that hold compiled code, and reading and writing its files safely."""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
import time
import uuid
import warnings
from pathlib import Path

import numba
from numba.misc.appdirs import user_cache_dir

_PACKAGE = Path(__file__).parent.parent
SHIPPED = _PACKAGE / "compiled"  # A wheel or a frozen game brings its code here.
SUFFIX = ".nbc"

_DAY = 24 * 60 * 60
_KEPT_FOR = 30 * _DAY
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def cache_folders() -> list[Path]:
    """Where to save code, the best place first."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "gamepath")]
    users = Path(user_cache_dir("gamepath", appauthor=False))
    if not users.is_absolute():  # XDG_CACHE_HOME is empty or relative, and so must be ignored.
        users = Path(os.path.expanduser("~/.cache/gamepath"))  # noqa: PTH111
    # A frozen game's own folder may last only as long as the process.
    folders = [users] if getattr(sys, "frozen", False) else [_PACKAGE / "__pycache__", users]
    return [folder for folder in folders if folder.is_absolute()]


def read(name: str) -> bytes | None:
    """The contents of the first undamaged file of this name."""
    for folder in (SHIPPED, *cache_folders()):
        try:
            stored = (folder / name).read_bytes()
        except OSError:
            continue
        contents = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] == _checksum(name, contents):
            if folder != SHIPPED:
                _mark_as_used(folder / name)
            return contents
    return None


def write(name: str, contents: bytes) -> None:
    """Save a file in the first folder that allows it, or else warn."""
    for folder in cache_folders():
        with contextlib.suppress(OSError):
            write_to(folder, name, contents)
            _remove_unused(folder)
            return
    _explain_the_next_wait()


def write_to(folder: Path, name: str, contents: bytes) -> None:
    """Another process may be reading, so the file appears only when it is complete."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{uuid.uuid4().hex}.draft{SUFFIX}"
    try:
        draft.write_bytes(_checksum(name, contents) + contents)
        draft.replace(folder / name)
    finally:
        draft.unlink(missing_ok=True)


def can_save() -> bool:
    """Whether `write` has a folder to write to."""
    for folder in cache_folders():
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return True
    return False


def names() -> set[str]:
    """The names of the files in all folders that `read` looks in."""
    found = set()
    for folder in (SHIPPED, *cache_folders()):
        with contextlib.suppress(OSError):
            found.update(os.listdir(folder))  # noqa: PTH208
    return found


def _checksum(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(name.encode() + contents).digest()


def _mark_as_used(file: Path) -> None:
    with contextlib.suppress(OSError):
        if file.stat().st_mtime < time.time() - _DAY:
            os.utime(file)


@functools.cache
def _remove_unused(folder: Path) -> None:
    """Other versions and checkouts may share the folder, so only age shows that a file is dead."""
    for file in folder.glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_FOR:
                file.unlink()


@functools.cache
def _explain_the_next_wait() -> None:
    warnings.warn(
        f"gamepath cannot save its compiled code in {' or '.join(map(str, cache_folders()))}, so "
        "each start will be slow; set NUMBA_CACHE_DIR to a folder that it can write to",
        RuntimeWarning,
        stacklevel=1,
    )
