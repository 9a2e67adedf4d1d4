"""The three ways to compile a function."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from klondike.jit.cache import KernelCache
from klondike.jit.numba_internals import OPTIONS, register_helper, set_cache

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        set_cache(compiled, KernelCache(function))
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a helper into each kernel that calls it. Called from Python, it runs as Python."""
    register_helper(function, inline=True)
    return function


def subroutine(function: Function) -> Function:
    """Like ``inlined``, for a helper too large or too cold to copy into every caller."""
    register_helper(function, inline=False)
    return function
