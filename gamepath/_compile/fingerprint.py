"""A digest of all the code and constants that a kernel's machine code is made from.

It follows the names that the kernel uses, through the functions that are in memory. So it is true
of what will be compiled even if a file has changed since it was imported, it needs no source files
in a frozen game, and an edit to a comment or to an unrelated function leaves it as it was.
"""

import dis
import enum
import functools
import hashlib
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher
from numba.core.extending import _Intrinsic

# The NamedTuples whose methods kernels may call, with those methods by name.
compiled_classes: dict[type, dict[str, Callable[..., Any]]] = {}

_LOAD_CONST, _LOAD_GLOBAL = dis.opmap["LOAD_CONST"], dis.opmap["LOAD_GLOBAL"]
_DEFINITIONS: Any = (FunctionType, type, Dispatcher, _Intrinsic)


def fingerprint(*values: Any) -> str:
    """A digest of these values, and of every function and class of ours that they lead to."""
    parts = b"".join(definitions_reached(*values).values())
    return hashlib.sha256(_spell(values, []).encode() + parts).hexdigest()


def definitions_reached(*values: Any) -> dict[Any, bytes]:
    """Every function and class of ours that these values lead to, each with its own digest."""
    queue: list[Any] = []
    _spell(values, queue)
    digests = {}
    for definition in queue:  # The list grows as we go.
        if definition not in digests:
            digests[definition], used = _read_definition(definition)
            queue += used
    return digests


def classes_in(kind: Any) -> Iterator[type]:
    """The NamedTuple classes in a numba type, or in a tuple of types."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        yield kind.instance_class
    kind = getattr(kind, "contents", kind)  # Look inside a handle.
    if isinstance(kind, tuple | numba.types.BaseTuple):
        for member in kind:
            yield from classes_in(member)


@functools.cache
def _read_definition(definition: Any) -> tuple[bytes, list[Any]]:
    """A digest of one function or class, and the others that it names."""
    parts: Any
    if isinstance(definition, Dispatcher):
        parts = definition.py_func, definition.targetoptions
    elif isinstance(definition, _Intrinsic):
        parts = definition._defn
    elif isinstance(definition, enum.EnumType):
        parts = [(name, member.value) for name, member in definition.__members__.items()]  # type: ignore[var-annotated]
    elif isinstance(definition, type):
        fields = getattr(definition, "_fields", ()), getattr(definition, "_field_defaults", ())
        parts = fields, compiled_classes.get(definition)
    else:
        cells = [cell.cell_contents for cell in definition.__closure__ or ()]
        code = _read_code(definition.__code__, definition.__globals__)
        parts = code, cells, definition.__defaults__, definition.__kwdefaults__
    used: list[Any] = []
    return hashlib.sha256(_spell(parts, used).encode()).digest(), used


def _read_code(code: CodeType, namespace: dict[str, Any]) -> list[Any]:
    """The instructions and the values that they load, without docstring or line numbers."""
    steps, values, high_bits = bytearray(), [], 0
    for operation, low_bits in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if not operation:  # This is spare room for the interpreter.
            continue
        argument = high_bits | low_bits
        high_bits = argument << 8 if operation == dis.EXTENDED_ARG else 0
        # A constant's number depends on whether Python has kept the docstring.
        steps.extend((operation, 0 if operation == _LOAD_CONST else low_bits))
        if operation == _LOAD_CONST:
            value = code.co_consts[argument]
            values.append(_read_code(value, namespace) if isinstance(value, CodeType) else value)
        elif operation == _LOAD_GLOBAL:
            values.append(_narrow(namespace.get(code.co_names[argument >> 1]), code.co_names))
    arguments = code.co_argcount, code.co_kwonlyargcount, code.co_varnames
    return [steps.hex(), code.co_exceptiontable, code.co_names, arguments, values]


def _narrow(value: Any, names: tuple[str, ...]) -> Any:
    """In place of a module of ours, those of its attributes that have one of these names."""
    if isinstance(value, ModuleType) and _is_ours(value.__name__):
        return {
            name: _narrow(vars(value)[name], tuple(other for other in names if other != name))
            for name in names
            if name in vars(value)
        }
    return value


def _spell(value: Any, used: list[Any]) -> str:
    """The value as text. Our functions and classes are only named, and are added to `used`."""
    if isinstance(value, _DEFINITIONS):
        if _is_ours(value.__module__):
            used.append(value)
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ndarray | np.void):  # Their repr is abridged and rounded.
        return f"{value.dtype}{value.shape}{value.strides}{value.tobytes().hex()}"
    if isinstance(value, np.generic):
        return f"{value.dtype}({value.item()!r})"
    if isinstance(value, dict):
        value = list(value.items())
    elif isinstance(value, frozenset):
        value = sorted(value, key=repr)
    if isinstance(value, tuple | list):
        return f"{_spell(type(value), used)}({','.join([_spell(item, used) for item in value])})"
    if isinstance(value, enum.Enum):
        used.append(type(value))
    # The repr of an llvmlite type holds no address, and neither does that of a constant.
    return repr(value)


def _is_ours(module: str) -> bool:
    """Other packages are covered by their version numbers."""
    return module.partition(".")[0] == "gamepath"
