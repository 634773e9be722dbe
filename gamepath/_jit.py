"""The one place that configures numba."""

import contextlib
import functools
import inspect
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import overload_method, register_jitable
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)
Array = NDArray[Any]

# A kernel may call kernels of its own layer and of those before it.
_COMPILED_LAYERS = ("search", "grid", "graphs", "level", "formats", "crowd", "arcade")
_INLINED = {"_nrt": False, "forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_resolved: set[str] = set()


def kernel(function: Function) -> Function:
    """Compile a function that allocates no array, and so needs no reference counting."""
    return _compile(function, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """Compile a small `kernel` that LLVM must fold into its callers. Python runs it as it is."""
    return cast(Function, register_jitable(**_INLINED)(function))


def allocating_kernel(function: Function) -> Function:
    """Compile a function that creates or returns arrays."""
    return _compile(function, _nrt=True)


def compiled_methods(cls: Class) -> Class:
    """Let kernels call the public methods of a NamedTuple, at no cost. Python cannot."""
    for name, member in vars(cls).items():
        if inspect.isfunction(member) and not name.startswith("_") and name not in _resolved:
            _resolved.add(name)
            _resolve_method(name, member)
    return cls


def _resolve_method(name: str, method: Callable[..., Any]) -> None:
    @functools.wraps(method)  # numba reads the signature.
    def resolve(self: Any, *arguments: Any) -> Any:
        return getattr(self.instance_class, name, None)

    # An iterator lives in the frame that made it, so numba must paste `edges` into its caller.
    overload_method(
        numba.types.BaseNamedTuple,
        name,
        strict=False,
        inline="always" if name == "edges" else "never",
        jit_options=_INLINED,
    )(resolve)


def record(dtype: DTypeLike) -> Any:
    """Zeroed, named numbers that both Python and kernels can change in place."""
    return np.zeros(1, _record_type(np.dtype(dtype)))[0]


@functools.cache
def _record_type(fields: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((np.record, fields))


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing the rest of the compiler, and scipy with it."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            code = self._load_overload(signature, context)
        if code is None:
            _explain_the_wait()
        return code


@functools.cache
def _explain_the_wait() -> None:
    if sys.stderr and sys.stderr.isatty():
        print("gamepath is compiling for this machine, which can take a minute.", file=sys.stderr)


def _compile(function: Function, **options: bool) -> Function:
    # numba names a cache file after the function and checks only that function's own file, so
    # an edit to a callee, or turning bounds checks on, would silently load stale code.
    function.__qualname__ += f"_{_fingerprint(function.__module__.split('.')[1]):08x}"
    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    with contextlib.suppress(RuntimeError):  # Nowhere to write: compile anew in each process.
        compiled._cache = _QuickCache(function)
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
