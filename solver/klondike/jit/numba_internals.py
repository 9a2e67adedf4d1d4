"""Every name of numba's that is private or outside its stable API. No other file may use one.

A new numba may drop any of them. ``tests/compiled/test_numba_internals.py`` then says which.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba import types
from numba.core import event, serialize
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.cgutils import alloca_once, alloca_once_value, for_range, get_or_insert_function
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.registry import cpu_target
from numba.core.typing.templates import infer_global
from numba.extending import models, register_model

__all__ = [
    "OPTIONS",
    "IndexDataCacheFile",
    "NullCache",
    "alloca_once",
    "alloca_once_value",
    "event",
    "for_range",
    "get_or_insert_function",
    "pickle_compiled",
    "rebuild_compiled",
    "register_helper",
    "set_cache",
    "target_machine",
    "target_processor",
]

# Without numba's runtime no reference is counted, and nothing can be allocated.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _HelperLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's LLVM code, which is only ever linked into kernels."""

    def _optimize_final_module(self) -> None:
        """The kernel is optimised whole, with its helpers."""

    def _finalize_final_module(self) -> None:
        self._finalized = True  # with no machine code


def _skip_machine_code(library: _HelperLibrary, description: Any, environment: Any) -> Callable[[], None]:
    library._ensure_finalized()
    return [].clear  # numba files a compiled function under a unique built-in one, which we never call


class _HelperCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing_context: Any, context: Any, library: Any, *others: Any) -> None:
        super().__init__(typing_context, context, _HelperLibrary(context.codegen(), "helper"), *others)
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=_skip_machine_code)


class _HelperType(types.Dispatcher):  # type: ignore[misc]
    """The type of a helper in compiled code. It is not compiled anew for each constant argument."""

    def __init__(self, dispatcher: Any) -> None:
        super().__init__(dispatcher)
        self._kept_alive = dispatcher  # numba holds it only weakly

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        named = {name: types.unliteral(kind) for name, kind in dict(kws).items()}
        return super().get_call_type(context, tuple(map(types.unliteral, args)), named)


register_model(_HelperType)(models.OpaqueModel)


def register_helper(function: Callable[..., Any], *, inline: bool) -> None:
    """Let compiled code call ``function``, which stays plain Python for other callers.

    ``register_jitable`` does the same, but compiles a helper again for each kind of caller, and optimises and
    emits it with all its callees at every level of nesting. Leaving that out saves compile time.
    """
    options = {"pipeline_class": _HelperCompiler, "no_cpython_wrapper": True, "forceinline": inline}
    if not numba.config.DISABLE_JIT:
        infer_global(function, _HelperType(numba.njit(**OPTIONS, **options)(function)))


def set_cache(dispatcher: Any, cache: NullCache) -> None:
    """Have a function from ``njit`` load and save its machine code through ``cache``."""
    dispatcher._cache = cache


def pickle_compiled(compiled: CompileResult) -> bytes:
    """The machine code of one signature of a function, for ``rebuild_compiled`` to load."""
    if compiled.library.has_dynamic_globals:
        raise ValueError("it holds addresses that are valid only in this process")
    return serialize.dumps(compiled._reduce())


def rebuild_compiled(context: Any, unpickled: Any) -> CompileResult:
    return CompileResult._rebuild(context, *unpickled)


def target_machine() -> tuple[str, str, str]:
    """The system, the processor and the processor's features that code is compiled for."""
    return cpu_target.target_context.codegen().magic_tuple()


def target_processor() -> tuple[str, list[str]]:
    """LLVM's name for the processor that code is compiled for, and its features, such as ``+bmi2``."""
    _, name, features = target_machine()
    return name, features.split(",")
