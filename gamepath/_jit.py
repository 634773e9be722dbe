"""The one place that configures numba."""

import contextlib
import functools
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# A kernel may call kernels of its own layer and of those before it.
_COMPILED_LAYERS = ("search", "grid", "graphs", "level", "formats", "crowd", "arcade")


def kernel(function: Function) -> Function:
    """Compile a function that allocates no array, and so needs no reference counting."""
    return _compile(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """Compile a small `kernel` that LLVM must fold into its callers."""
    return _compile(function, _nrt=False, forceinline=True)


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates or returns arrays."""
    return _compile(function, _nrt=True)


def _compile(function: Function, **options: bool) -> Function:
    # numba names a cache file after the function and checks only that function's own file, so
    # an edit to a callee, or turning bounds checks on, would silently load stale code.
    function.__qualname__ += f"_{_fingerprint(function.__module__.split('.')[1]):08x}"
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with contextlib.suppress(RuntimeError):  # Nowhere to write: compile anew in each process.
        compiled.enable_caching()
    return cast(Function, compiled)


@functools.cache
def _fingerprint(layer: str) -> int:
    """A checksum of all that can change the machine code of this layer's kernels."""
    package = Path(__file__).parent
    layers = _COMPILED_LAYERS[: _COMPILED_LAYERS.index(layer) + 1]
    sources = sorted(package.glob("_jit.py"))
    for name in layers:
        sources += sorted((package / name).rglob("*.py"))
    code = b"".join(source.read_bytes() for source in sources)
    return zlib.crc32(code, bool(numba.config.BOUNDSCHECK))
