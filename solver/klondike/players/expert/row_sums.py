"""The inner loop of the network, written in vectors so that the sum stays in registers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.jit.decorators import emitted

Floats = NDArray[np.float32]

WIDTH = 64
_FLOAT_BYTES = 4


def _emit(builder: Any, weights: Any, rows: Any, factors: Any, count: Any, total: Any) -> None:
    from llvmlite import ir

    from klondike.jit.compiler import alloca_once_value, for_range

    vector = ir.VectorType(ir.FloatType(), WIDTH)
    weights = builder.bitcast(weights, vector.as_pointer())
    running = alloca_once_value(builder, ir.Constant(vector, None))
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None)
    with for_range(builder, count) as loop:
        row = builder.gep(weights, [builder.load(builder.gep(rows, [loop.index]))])
        factor = builder.load(builder.gep(factors, [loop.index]))
        at_first = builder.insert_element(ir.Constant(vector, None), factor, ir.IntType(32)(0))
        spread = builder.shuffle_vector(at_first, at_first, everywhere)
        term = builder.fmul(builder.load(row, align=_FLOAT_BYTES), spread)
        builder.store(builder.fadd(builder.load(running), term), running)
    builder.store(builder.load(running), builder.bitcast(total, vector.as_pointer()), align=_FLOAT_BYTES)


@emitted(_emit)
def sum_rows(weights: Floats, rows: NDArray[np.int64], factors: Floats, count: int, total: Floats) -> None:
    """Set ``total`` to the sum of the first ``count`` of ``rows`` of ``weights``, each times its factor.

    Each element adds in the order given, so the result is the same whatever the processor's vector size.
    """
    total[:] = 0
    for place in range(count):
        total += weights[rows[place]] * factors[place]
