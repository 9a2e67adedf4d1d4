"""``time.perf_counter_ns`` for compiled code, so that a kernel can time each deal of a batch."""

import ctypes
import sys
import time
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic, overload

from klondike.jit.numba_internals import alloca_once, get_or_insert_function

_WORD = ir.IntType(64)
_WRITES_RESULT = sys.version_info >= (3, 13)
_SYMBOL = "PyTime_PerfCounterRaw" if _WRITES_RESULT else "_PyTime_GetPerfCounter"

# Calling by name keeps the address, which differs between runs, out of the cached code.
binding.add_symbol(_SYMBOL, ctypes.cast(getattr(ctypes.pythonapi, _SYMBOL), ctypes.c_void_p).value)


def nanoseconds() -> int:
    return time.perf_counter_ns()


def _emit_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    if not _WRITES_RESULT:
        return builder.call(get_or_insert_function(builder.module, ir.FunctionType(_WORD, []), _SYMBOL), [])
    result = alloca_once(builder, _WORD)
    function_type = ir.FunctionType(ir.IntType(32), [result.type])
    builder.call(get_or_insert_function(builder.module, function_type, _SYMBOL), [result])
    return builder.load(result)


_compiled = intrinsic(lambda typing_context: (types.int64(), _emit_call))
overload(nanoseconds)(lambda: lambda: _compiled())
