"""The one place that configures numba."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, NoReturn, overload

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray

from gamepath._compile.cache import KernelCache
from gamepath._compile.compilers import (
    InlineCompiler,
    KernelCompiler,
    register_for_inlining,
    register_method,
)
from gamepath._compile.fingerprint import compiled_classes
from gamepath.errors import GamepathError

type Array = NDArray[Any]

all_kernels: list[Any] = []

_SHARED = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = _SHARED | {
    "_nrt": False,
    "forceinline": True,
    "no_cpython_wrapper": True,
    "pipeline_class": InlineCompiler,
}
_resolved: set[str] = set()


class _KernelDecorator:
    """Used bare, or as `@kernel(nogil=True)` to let other threads run during a long call."""

    def __init__(self, **options: bool) -> None:
        self._options = options

    @overload
    def __call__[Function: Callable[..., Any]](self, function: Function, /) -> Function: ...
    @overload
    def __call__(self, /, *, nogil: bool) -> _KernelDecorator: ...
    def __call__(self, function: Any = None, /, *, nogil: bool = False) -> Any:
        if function is None:
            return _KernelDecorator(**self._options, nogil=nogil)
        return _compile(function, **self._options)


# A `kernel` allocates no array, and so needs no reference counting.
kernel = _KernelDecorator(_nrt=False)
# An `allocating_kernel` may create and return arrays.
allocating_kernel = _KernelDecorator(_nrt=True)


def inline_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a small `kernel` that LLVM must fold into its callers. Python runs it as it is."""
    register_for_inlining(function, _INLINED)
    return function


def compiled_methods[Class: type](cls: Class) -> Class:
    """Let kernels call the public methods of a NamedTuple, at no cost. Python cannot.

    Methods of one name must have the same parameters in all such classes.
    """
    compiled_classes[cls] = {
        name: member
        for name, member in vars(cls).items()
        if inspect.isfunction(member) and not name.startswith("_")
    }
    for name, method in compiled_classes[cls].items():
        if name not in _resolved:
            _resolved.add(name)
            # An iterator lives in the frame that made it, so `edges` is pasted into its caller.
            register_method(name, method, _INLINED, "always" if name == "edges" else "never")
    return cls


def record(dtype: DTypeLike) -> Any:
    """Zeroed, named numbers that both Python and kernels can change in place."""
    return np.zeros(1, _record_type(np.dtype(dtype)))[0]


class _Record(np.void):  # type: ignore[misc]
    """Like `np.record`, which makes every access ten times as slow, even by `record["name"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.fields or ()):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


@functools.cache
def _record_type(fields: np.dtype[Any]) -> np.dtype[Any]:
    return np.dtype((_Record, fields))


def _compile(function: Callable[..., Any], **options: bool) -> Any:
    if numba.config.DISABLE_JIT:
        return _refuse_to_run
    compiled = numba.jit(function, **_SHARED, pipeline_class=KernelCompiler, **options)
    compiled._cache = KernelCache(compiled)
    all_kernels.append(compiled)
    return compiled


def _refuse_to_run(*_: Any) -> NoReturn:
    raise GamepathError("gamepath's grids run only as compiled code; unset NUMBA_DISABLE_JIT")
