"""Spreading a pattern over the set bits of a 24-bit mask: PDEP where that is quick, else a table."""

from typing import Any

import numpy as np

from klondike.jit.bits import bits_below, count_bits
from klondike.jit.decorators import emitted
from klondike.jit.records import Bytes

# A table over all 24 bits of the stock would not fit the processor's cache, so tables go by chunks.
CHUNK_BITS = 6
CHUNK = (1 << CHUNK_BITS) - 1
STOCK_CHUNKS = 4

_SLOW_AT_PDEP = ("bdver4", "znver1", "znver2")  # these take hundreds of cycles over it


def _deposit_table() -> Bytes:
    patterns = np.arange(CHUNK + 1)
    table = np.zeros((CHUNK + 1, CHUNK + 1), np.int64)
    used = np.zeros((CHUNK + 1, 1), np.int64)
    for place in range(CHUNK_BITS):
        in_mask = (patterns[:, np.newaxis] >> place) & 1
        table |= ((patterns >> used) & in_mask) << place
        used += in_mask
    return table.astype(np.uint8)


_DEPOSITS = _deposit_table()  # by mask, then pattern


def _emit_pdep(builder: Any, pattern: Any, mask: Any) -> Any:
    from llvmlite import ir

    of_words = ir.FunctionType(mask.type, [mask.type, mask.type])
    return builder.call(
        builder.module.declare_intrinsic("llvm.x86.bmi.pdep.64", fnty=of_words), [pattern, mask]
    )


@emitted(_emit_pdep, where=lambda processor, features: "+bmi2" in features and processor not in _SLOW_AT_PDEP)
def deposit(pattern: int, mask: int) -> int:
    """Keep the n-th set bit of ``mask`` if bit n of ``pattern`` is set.

    >>> bin(deposit(0b101, 0b110100))
    '0b100100'
    """
    spread = 0
    for chunk in range(STOCK_CHUNKS):
        shift = CHUNK_BITS * chunk
        skipped = count_bits(mask & bits_below(shift))
        spread |= int(_DEPOSITS[(mask >> shift) & CHUNK, (pattern >> skipped) & CHUNK]) << shift
    return spread
