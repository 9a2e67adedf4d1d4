"""``time.perf_counter_ns`` for compiled code, so that a kernel can time each deal of a batch."""

import sys
import time
from typing import Any

from klondike.jit.decorators import emitted


def _call_clock(builder: Any) -> Any:
    from llvmlite import ir

    word, declare = ir.IntType(64), builder.module.declare_intrinsic
    if sys.version_info < (3, 13):
        return builder.call(declare("_PyTime_GetPerfCounter", fnty=ir.FunctionType(word, [])), [])
    with builder.goto_entry_block():
        result = builder.alloca(word)
    builder.call(
        declare("PyTime_PerfCounterRaw", fnty=ir.FunctionType(ir.IntType(32), [result.type])), [result]
    )
    return builder.load(result)


@emitted(_call_clock)
def nanoseconds() -> int:
    return time.perf_counter_ns()
