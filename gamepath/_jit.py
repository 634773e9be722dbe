"""The one place that configures numba."""

import functools
import gc
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import overload_method, register_jitable
from numpy.typing import DTypeLike, NDArray

from gamepath._cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)
Array = NDArray[Any]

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


class _Compiler(Compiler):  # type: ignore[misc]
    """Pauses the garbage collector, which would take a tenth of the time."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(function)
        finally:
            if was_collecting:
                gc.enable()


def _compile(function: Function, **options: bool) -> Function:
    compiled = numba.njit(
        function, error_model="numpy", no_cfunc_wrapper=True, pipeline_class=_Compiler, **options
    )
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)
