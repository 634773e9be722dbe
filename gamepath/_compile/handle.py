"""Passing many arrays to a kernel for the price of one."""

import functools
from collections.abc import Callable
from typing import Any, NoReturn

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    box,
    infer_getattr,
    intrinsic,
    lower_getattr,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from gamepath._compile.kernels import Array, allocating_kernel

_entry_points: dict[Any, Callable[..., Any]] = {}


class Handle(int):
    """A tuple of arrays and records, converted once. Kernels read it as `handle.contents`.

    As a number it is the address of `layout`, the tuple as compiled code lays it out. That only
    borrows the arrays, since counting references would be most of a short call's time.
    """

    contents: Any
    layout: Array
    _numba_type_: HandleType

    def bind(self, kernel: Any, *other_types: Any) -> Callable[..., Any]:
        """The kernel with this handle as its first argument, and no dispatch on the others' types.

        A kernel that is bound must always get the same kind of handle.
        """
        if kernel not in _entry_points:
            _entry_points[kernel] = kernel.compile((self._numba_type_, *other_types))
        return functools.partial(_entry_points[kernel], self)

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("a handle holds addresses, so it cannot be copied; make a new one")


def handle_to(contents: Any) -> Handle:
    """A handle to these contents."""
    layout, kind = _pack(contents)
    handle = Handle(layout.ctypes.data)
    handle.contents, handle.layout, handle._numba_type_ = contents, layout, kind
    return handle


class HandleType(numba.types.Type):  # type: ignore[misc]
    """To a kernel, a handle is a pointer."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents
        super().__init__(f"handle({contents})")

    @property
    def key(self) -> Any:
        return self.contents


register_model(HandleType)(models.OpaqueModel)
typeof_impl.register(Handle, lambda handle, _: handle._numba_type_)


@unbox(HandleType)  # type: ignore[untyped-decorator]
def _address_of(_: Any, handle: Any, call: Any) -> Any:
    return NativeValue(call.pyapi.long_as_voidptr(handle))


@box(HandleType)  # type: ignore[untyped-decorator]
def _type_of(kind: HandleType, _: Any, call: Any) -> Any:
    """`_pack` hands Python a handle's type this way, as `numba.typeof` is far slower."""
    return call.pyapi.unserialize(call.pyapi.serialize_object(kind))


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = HandleType

    def resolve_contents(self, handle: HandleType) -> Any:
        return handle.contents


@lower_getattr(HandleType, "contents")  # type: ignore[untyped-decorator]
def _read_contents(context: Any, builder: Any, handle: HandleType, address: Any) -> Any:
    """Each word is loaded as a constant, so LLVM need fetch it only where it is used."""

    def load(pointer: Any, kind: Any) -> Any:
        if not isinstance(kind, ir.Aggregate):
            word = builder.load(pointer)
            word.set_metadata("invariant.load", builder.module.add_metadata([]))
            return word
        value = kind(ir.Undefined)
        for k, member in enumerate(kind.elements):
            part = load(cgutils.gep_inbounds(builder, pointer, 0, k), member)
            value = builder.insert_value(value, part, k)
        return value

    kind = context.get_value_type(handle.contents)
    contents = load(builder.bitcast(address, kind.as_pointer()), kind)
    return _borrowed(context, builder, handle.contents, contents)


def _borrowed(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """The same arrays, with no owner whose references would be counted."""
    if isinstance(kind, numba.types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    if isinstance(kind, numba.types.BaseTuple):
        for k, member in enumerate(kind):
            part = _borrowed(context, builder, member, builder.extract_value(value, k))
            value = builder.insert_value(value, part, k)
    return value


@allocating_kernel
def _pack(contents: Any) -> tuple[Array, HandleType]:
    layout = np.empty(_size_of(contents), np.uint8)
    return layout, _store(contents, layout)


@intrinsic  # type: ignore[untyped-decorator]
def _size_of(_: Any, contents: Any) -> Any:
    def generate(context: Any, *_: Any) -> Any:
        size = context.get_abi_sizeof(context.get_value_type(contents))
        return context.get_constant(numba.intp, size)

    return numba.intp(contents), generate


@intrinsic  # type: ignore[untyped-decorator]
def _store(_: Any, contents: Any, layout: Any) -> Any:
    """Write the contents into an array of bytes. Only the type of the result is of use."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        start = context.make_array(layout)(context, builder, arguments[1]).data
        builder.store(arguments[0], builder.bitcast(start, arguments[0].type.as_pointer()))
        return context.get_dummy_value()

    return HandleType(contents)(contents, layout), generate
