"""Compiling kernels with numba. Nothing outside this package touches numba's insides."""

from gamepath._compile.kernels import (
    Array,
    allocating_kernel,
    compiled_methods,
    inline_kernel,
    kernel,
    record,
)
from gamepath._compile.rehearsals import rehearsal

__all__ = [
    "Array",
    "allocating_kernel",
    "compiled_methods",
    "inline_kernel",
    "kernel",
    "record",
    "rehearsal",
]
