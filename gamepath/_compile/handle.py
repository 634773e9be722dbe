"""Passing many arrays to a kernel for the price of one."""

import functools
from collections.abc import Callable
from typing import Any

import numba
from numba.experimental import structref
from numba.extending import intrinsic

from gamepath._compile.kernels import allocating_kernel

_entry_points: dict[Any, Callable[..., Any]] = {}


class Handle(structref.StructRefProxy):  # type: ignore[misc]
    """A tuple of arrays and records, converted once. Kernels read it as `handle.contents`."""

    contents: Any

    def bind(self, kernel: Any, *number_types: Any) -> Callable[..., Any]:
        """The kernel with this handle as its first argument, and no dispatch on the others' types.

        A kernel that is bound must always get the same kind of handle.
        """
        if kernel not in _entry_points:
            _entry_points[kernel] = kernel.compile((numba.typeof(self), *number_types))
        return functools.partial(_entry_points[kernel], self)


@structref.register
class _HandleType(numba.types.StructRef):  # type: ignore[misc]
    pass


structref.define_proxy(Handle, _HandleType, ["contents"])


def handle_to(contents: Any) -> Handle:
    """A handle to these contents."""
    handle = _pack(contents)
    handle.contents = contents  # The handle itself only borrows them.
    return handle


@allocating_kernel
def _pack(contents: Any) -> Handle:
    return Handle(_borrowed(contents))


@intrinsic  # type: ignore[untyped-decorator]
def _borrowed(_: Any, contents: Any) -> Any:
    """The same tuple with no references to count, which would be most of a short call's time."""

    def strip(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, numba.types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo = array.meminfo.type(None)
            return array._getvalue()
        if isinstance(kind, numba.types.BaseTuple):
            for k, member in enumerate(kind):
                stripped = strip(context, builder, member, builder.extract_value(value, k))
                value = builder.insert_value(value, stripped, k)
        return value

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return strip(context, builder, contents, arguments[0])

    return contents(contents), generate
