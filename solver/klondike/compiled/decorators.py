"""The three ways to compile a function."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from klondike.compiled.cache import cache_folder
from klondike.compiled.numba_internals import OPTIONS

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    folder = cache_folder(Path(inspect.getfile(function)).parent)
    previous = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or "")  # numba reads this once, while decorating
    try:
        return cast(Function, numba.njit(cache=folder is not None, nogil=True, **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = previous


def inlined(function: Function) -> Function:
    """Compile a helper into each kernel that calls it. Called from Python, it runs as Python."""
    return cast(Function, register_jitable(forceinline=True, **OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Like ``inlined``, for a helper too large or too cold to copy into every caller."""
    return cast(Function, register_jitable(**OPTIONS)(function))
