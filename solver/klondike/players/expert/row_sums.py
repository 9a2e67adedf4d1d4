"""The inner loop of the network, written in vectors so that the sum stays in registers."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from klondike.jit.numba_internals import OPTIONS, alloca_once_value, for_range

Floats = NDArray[np.float32]

WIDTH = 64
_ROW = ir.VectorType(ir.FloatType(), WIDTH)
_FLOAT_BYTES = 4


def sum_rows(weights: Floats, rows: NDArray[np.int64], factors: Floats, count: int, total: Floats) -> None:
    """Set ``total`` to the sum of the first ``count`` of ``rows`` of ``weights``, each times its factor.

    Each element adds in the order given, so the result is the same whatever the processor's vector size.
    """
    total[:] = 0
    for place in range(count):
        total += weights[rows[place]] * factors[place]


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    weights, rows, factors, total = (
        context.make_array(signature.args[place])(context, builder, arguments[place]).data
        for place in (0, 1, 2, 4)
    )
    weights = builder.bitcast(weights, _ROW.as_pointer())
    running = alloca_once_value(builder, ir.Constant(_ROW, None))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
    with for_range(builder, arguments[3]) as loop:
        row = builder.gep(weights, [builder.load(builder.gep(rows, [loop.index]))])
        factor = builder.load(builder.gep(factors, [loop.index]))
        at_first = builder.insert_element(ir.Constant(_ROW, None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(at_first, at_first, everywhere)
        term = builder.fmul(builder.load(row, align=_FLOAT_BYTES), spread)
        builder.store(builder.fadd(builder.load(running), term), running)
    builder.store(builder.load(running), builder.bitcast(total, _ROW.as_pointer()), align=_FLOAT_BYTES)
    return context.get_dummy_value()


def _instruction(typing_context: Any, weights: Any, rows: Any, factors: Any, count: Any, total: Any) -> Any:
    assert all(array.layout == "C" for array in (weights, rows, factors, total))
    return types.none(weights, rows, factors, types.int64, total), _emit


_compiled = intrinsic(_instruction)
overload(sum_rows, jit_options={"forceinline": True, **OPTIONS}, strict=False)(
    lambda *_: lambda weights, rows, factors, count, total: _compiled(weights, rows, factors, count, total)
)
