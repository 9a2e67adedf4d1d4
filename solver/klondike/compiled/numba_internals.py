"""Every name of numba's that is private or outside its stable API. No other file may use one.

A new numba may drop any of them. ``tests/compiled/test_numba_internals.py`` then says which.
"""

from numba.core import event
from numba.core.cgutils import alloca_once, alloca_once_value, for_range, get_or_insert_function
from numba.core.registry import cpu_target

__all__ = [
    "OPTIONS",
    "alloca_once",
    "alloca_once_value",
    "event",
    "for_range",
    "get_or_insert_function",
    "target_processor",
]

# Without numba's runtime no reference is counted, and nothing can be allocated.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def target_processor() -> tuple[str, list[str]]:
    """LLVM's name for the processor that code is compiled for, and its features, such as ``+bmi2``."""
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    return name, features.split(",")
