"""Bit operations on ``int64`` that compile to single instructions.

Each has a Python body too, so that ``NUMBA_DISABLE_JIT=1`` works for debugging.
"""

from typing import Any

import numpy as np

from klondike.jit.decorators import emitted, inlined

_ALL_64 = 2**64 - 1
_GOLDEN_RATIO = 0x9E3779B97F4A7C15


def _count_zeros(instruction: Any, word: Any) -> Any:
    from llvmlite import ir

    return instruction(word, ir.IntType(1)(0))  # the flag asks that 0 give 64


@emitted(lambda builder, word: builder.ctpop(word))
def count_bits(word: int) -> int:
    return (int(word) & _ALL_64).bit_count()


@emitted(lambda builder, word: _count_zeros(builder.cttz, word))
def lowest_index(word: int) -> int:
    """The place of the lowest set bit; 64 if there is none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@emitted(lambda builder, word: builder.sub(word.type(63), _count_zeros(builder.ctlz, word)))
def highest_index(word: int) -> int:
    """The place of the highest set bit; -1 if there is none."""
    return (int(word) & _ALL_64).bit_length() - 1


@emitted(lambda builder, word: builder.lshr(builder.mul(word, word.type(_GOLDEN_RATIO)), word.type(1)))
def scatter(word: int) -> int:
    """Fibonacci hashing: 63 bits, of which the high ones depend on all of ``word``."""
    return (int(word) * _GOLDEN_RATIO & _ALL_64) >> 1


@inlined
def widen(number: Any) -> int:
    """A narrower integer as ``int64``, which ``int()`` does not give in compiled code."""
    return number + np.int64(0)


@inlined
def lowest_bit(word: int) -> int:
    return word & -word


@inlined
def without_lowest(word: int) -> int:
    return word & (word - 1)


@inlined
def bits_below(index: int) -> int:
    return (1 << index) - 1
