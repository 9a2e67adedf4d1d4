"""Bit operations on ``int64`` that compile to single instructions.

Each has a Python body too, so that ``NUMBA_DISABLE_JIT=1`` works for debugging.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from klondike.jit.decorators import Function, inlined

_WORD = ir.IntType(64)
_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)
_ALL_64 = 2**64 - 1


def _unary(emit: Callable[[Any, Any], Any]) -> Callable[[Function], Function]:
    """In compiled code, replace a function of one integer with what ``emit(builder, word)`` builds."""

    def replace(function: Function) -> Function:
        def instruction(typing_context: Any, word: Any) -> Any:
            return types.int64(types.int64), lambda context, builder, _, args: emit(builder, *args)

        compiled = intrinsic(instruction)
        overload(function, jit_options={"forceinline": True})(lambda word: lambda word: compiled(word))
        return function

    return replace


@_unary(lambda builder, word: builder.ctpop(word))
def count_bits(word: int) -> int:
    return (int(word) & _ALL_64).bit_count()


@_unary(lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED))
def lowest_index(word: int) -> int:
    """The place of the lowest set bit; 64 if there is none."""
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@_unary(lambda builder, word: builder.sub(_WORD(63), builder.ctlz(word, _ZERO_IS_DEFINED)))
def highest_index(word: int) -> int:
    """The place of the highest set bit; -1 if there is none."""
    return (int(word) & _ALL_64).bit_length() - 1


@_unary(lambda builder, word: builder.lshr(builder.mul(word, _WORD(0x9E3779B97F4A7C15)), _WORD(1)))
def scatter(word: int) -> int:
    """Fibonacci hashing: 63 bits, of which the high ones depend on all of ``word``."""
    return (int(word) * 0x9E3779B97F4A7C15 & _ALL_64) >> 1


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
