"""The inner loop of the network, written in vectors so that the sum stays in registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Floats = NDArray[np.float32]

WIDTH = 64
_ROW = ir.VectorType(ir.FloatType(), WIDTH)
_FLOAT_BYTES = 4


def sum_rows(table: Floats, rows: NDArray[np.int64], factors: Floats, count: int, total: Floats) -> None:
    """Set ``total`` to the sum of the first ``count`` of ``rows`` of ``table``, each times its factor.

    Each lane adds in the order given, so the result is the same whatever the processor's vector size.
    """
    total[:] = 0
    for place in range(count):
        total += table[rows[place]] * factors[place]


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table, rows, factors, total = (
        context.make_array(signature.args[place])(context, builder, arguments[place]).data
        for place in (0, 1, 2, 4)
    )
    table = builder.bitcast(table, _ROW.as_pointer())
    running = cgutils.alloca_once_value(builder, ir.Constant(_ROW, None))
    every_lane = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
    with cgutils.for_range(builder, arguments[3]) as loop:
        row = builder.gep(table, [builder.load(builder.gep(rows, [loop.index]))])
        factor = builder.load(builder.gep(factors, [loop.index]))
        first_lane = builder.insert_element(ir.Constant(_ROW, None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(first_lane, first_lane, every_lane)
        term = builder.fmul(builder.load(row, align=_FLOAT_BYTES), spread)
        builder.store(builder.fadd(builder.load(running), term), running)
    builder.store(builder.load(running), builder.bitcast(total, _ROW.as_pointer()), align=_FLOAT_BYTES)
    return context.get_dummy_value()


def _instruction(typing_context: Any, table: Any, rows: Any, factors: Any, count: Any, total: Any) -> Any:
    floats = types.float32[::1]
    return types.none(types.float32[:, ::1], types.int64[::1], floats, types.int64, floats), _emit


_compiled = intrinsic(_instruction)
overload(sum_rows, jit_options={"forceinline": True, "_nrt": False}, strict=False)(
    lambda *_: lambda table, rows, factors, count, total: _compiled(table, rows, factors, count, total)
)
