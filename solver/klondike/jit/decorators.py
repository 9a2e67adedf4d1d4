"""The marks of compiled functions. A mark only takes note: numba is imported when there is work for it."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from klondike.jit.calls import Kernel
from klondike.jit.kinds import HELPERS, Emit, Helper

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Callable[Parameters, Result]) -> Kernel[Parameters, Result]:
    """Compile a function that Python calls. It is cached on disk, and releases the GIL."""
    compiled = Kernel(function)
    HELPERS.append(Helper(compiled, inline=False))
    return compiled


def inlined(function: Function) -> Function:
    """Compile a helper into each kernel that calls it. Called from Python, it runs as Python."""
    HELPERS.append(Helper(function))
    return function


def subroutine(function: Function) -> Function:
    """Like ``inlined``, for a helper too large or too cold to copy into every caller."""
    HELPERS.append(Helper(function, inline=False))
    return function


def emitted(
    emit: Emit, where: Callable[[str, list[str]], bool] | None = None
) -> Callable[[Function], Function]:
    """In compiled code, replace a helper with what ``emit(builder, *arguments)`` builds in LLVM.

    Integers come as ``i64`` and arrays as pointers. The result is an ``i64``, if there is one.
    Unless ``where(processor, features)`` holds, the helper is merely inlined.
    """
    return _mark(emit=emit, where=where)


def by_type(choose: Callable[..., Callable[..., Any]]) -> Callable[[Function], Function]:
    """In compiled code, replace a helper with the function that ``choose`` gives for its arguments' types."""
    return _mark(choose=choose)


def _mark(**details: Any) -> Callable[[Function], Function]:
    def take_note(function: Function) -> Function:
        HELPERS.append(Helper(function, **details))
        return function

    return take_note
