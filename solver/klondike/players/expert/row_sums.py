"""The inner loop of the network, written in vectors so that the sum stays in registers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.jit.decorators import emitted

Floats = NDArray[np.float32]

WIDTH = 64
FLOAT_BYTES = 4


def row_pointer(builder: Any, floats: Any) -> Any:
    from llvmlite import ir

    return builder.bitcast(floats, ir.VectorType(ir.FloatType(), WIDTH).as_pointer())


def row_and_factor(builder: Any, weights: Any, rows: Any, factors: Any, place: Any) -> tuple[Any, Any]:
    """A pointer to the row that is listed at ``place``, and a vector full of its factor."""
    from llvmlite import ir

    row = builder.gep(row_pointer(builder, weights), [builder.load(builder.gep(rows, [place]))])
    factor, zeros = builder.load(builder.gep(factors, [place])), ir.VectorType(ir.FloatType(), WIDTH)(None)
    at_first = builder.insert_element(zeros, factor, ir.IntType(32)(0))
    return row, builder.shuffle_vector(at_first, at_first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _emit(builder: Any, weights: Any, rows: Any, factors: Any, count: Any, total: Any) -> None:
    from llvmlite import ir

    from klondike.jit.compiler import alloca_once_value, for_range

    running = alloca_once_value(builder, ir.VectorType(ir.FloatType(), WIDTH)(None))
    with for_range(builder, count) as loop:
        row, factor = row_and_factor(builder, weights, rows, factors, loop.index)
        term = builder.fmul(builder.load(row, align=FLOAT_BYTES), factor)
        builder.store(builder.fadd(builder.load(running), term), running)
    builder.store(builder.load(running), row_pointer(builder, total), align=FLOAT_BYTES)


@emitted(_emit)
def sum_rows(weights: Floats, rows: NDArray[np.int64], factors: Floats, count: int, total: Floats) -> None:
    """Set ``total`` to the sum of the first ``count`` of ``rows`` of ``weights``, each times its factor.

    Each element adds in the order given, so the result is the same whatever the processor's vector size.
    """
    total[:] = 0
    for place in range(count):
        total += weights[rows[place]] * factors[place]
