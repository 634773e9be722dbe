"""Machine instructions that numba has no word for."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["LANES", "prefetch", "trailing_zeros", "widest_gap"]

LANES = 16
_INT = ir.IntType(32)


@intrinsic  # type: ignore[untyped-decorator]
def widest_gap(_: Any, a: Any, b: Any, slack: Any) -> Any:
    """max(abs(a - b) - slack) over three rows of `LANES` int32, as vectors."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(_INT, LANES)
        rows = zip(signature.args, arguments, strict=True)
        starts = [context.make_array(kind)(context, builder, row).data for kind, row in rows]
        first, second, margins = (
            builder.load(builder.bitcast(start, lanes.as_pointer()), align=4) for start in starts
        )
        is_greater = builder.icmp_signed(">", first, second)
        gaps = builder.select(is_greater, builder.sub(first, second), builder.sub(second, first))
        widest = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_INT, [lanes]), f"llvm.vector.reduce.smax.v{LANES}i32"
        )
        return builder.call(widest, [builder.sub(gaps, margins)])

    return numba.int32(a, b, slack), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, row: Any) -> Any:
    """Start to load a row of an array into the cache. A row that does not exist is harmless."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        table = context.make_array(array)(context, builder, arguments[0])
        offset = builder.mul(arguments[1], builder.extract_value(table.strides, 0))
        address = cgutils.pointer_add(builder, table.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        builder.call(fetch, [address, _INT(0), _INT(3), _INT(1)])  # Read, keep close, data.

    return numba.void(array, numba.intp), generate
