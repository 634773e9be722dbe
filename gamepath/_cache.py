"""Machine code on disk.

numba's own cache will not do. It checks only a function's own file, so it loads stale code when
a callee changes; it reads no folder that it cannot write to; and it ties code to the place of
its source, which in a frozen game can differ at each start.
"""

import contextlib
import functools
import hashlib
import pickle
import platform
import sys
import uuid
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.misc.appdirs import user_cache_dir

# What a shipped game is compiled for. NumPy asks as much of a player's processor.
PORTABLE_CPU = "x86-64-v2" if platform.machine() in ("x86_64", "AMD64") else "generic"
SHIPPED = "compiled"  # The folder of that code, inside the package.

_PACKAGE = Path(__file__).parent
# A kernel may call kernels of its own layer and of those before it.
_COMPILED_LAYERS = ("search", "grid", "graphs", "level", "formats", "crowd", "arcade")


class KernelCache(NullCache):  # type: ignore[misc]
    """One file for each signature of a kernel, named after all that can change its code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name, self._module = function.__name__, function.__module__

    def load_overload(self, signature: Any, context: Any) -> Any:
        # This much is quicker than `context.refresh`, which imports the whole compiler and scipy.
        rtsys.initialize(context)
        system, *cpu = context.codegen().magic_tuple()
        for target in ((system, *cpu), (system, PORTABLE_CPU, "")):
            name = self._file_name(signature, target)
            for folder in (_PACKAGE / SHIPPED, *_folders()):
                with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
                    parts = pickle.loads((folder / name).read_bytes())
                    return CompileResult._rebuild(context, *parts)
        _explain_the_wait()
        context.refresh()
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        if code.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        name = self._file_name(signature, code.codegen.magic_tuple())
        contents = dumps(code._reduce())
        for folder in _folders():
            with contextlib.suppress(OSError):
                return _write(folder / name, contents)
        _explain_the_next_wait()

    def _file_name(self, signature: Any, target: tuple[str, ...]) -> str:
        sources = _fingerprint(self._module.split(".")[1])
        tools = (sys.implementation.cache_tag, numba.__version__, bool(numba.config.BOUNDSCHECK))
        key = repr((self._module, str(signature), target, tools, sources))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:16]}.nbc"


def _folders() -> list[Path]:
    """Where to save code, the best place first."""
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR, "gamepath")]
    users = Path(user_cache_dir("gamepath", appauthor=False))
    # A frozen game's own folder may last only as long as the process.
    return [users] if getattr(sys, "frozen", False) else [_PACKAGE / "__pycache__", users]


def _write(file: Path, contents: bytes) -> None:
    """All or nothing, as another process may be reading."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{uuid.uuid4().hex[:8]}")
    try:
        draft.write_bytes(contents)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@functools.cache
def _fingerprint(layer: str) -> str:
    """A digest of the source that this layer's kernels are made from."""
    sources = sorted(_PACKAGE.glob("_jit.py"))
    for name in _COMPILED_LAYERS[: _COMPILED_LAYERS.index(layer) + 1]:
        sources += sorted((_PACKAGE / name).rglob("*.py"))
    # A game that was frozen without our source has it in its executable.
    code = b"".join(source.read_bytes() for source in sources or [Path(sys.executable)])
    return hashlib.sha256(code).hexdigest()


@functools.cache
def _explain_the_wait() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("gamepath is compiling for this machine, which can take a minute.", file=sys.stderr)


@functools.cache
def _explain_the_next_wait() -> None:
    warnings.warn(
        f"gamepath cannot save its compiled code in {' or '.join(map(str, _folders()))}, so each "
        "start will be slow; set NUMBA_CACHE_DIR to a folder that it can write to",
        RuntimeWarning,
        stacklevel=1,
    )
