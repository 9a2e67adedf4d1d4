"""Loads a kernel's machine code with llvmlite, and calls it with ctypes. A warm run never imports numba."""

import contextlib
import ctypes
import functools
import importlib
import inspect
import os
import struct
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from klondike.jit import cache, notice
from klondike.jit.kinds import ENTRY, Kinds, MachineCode, kinds_of

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Call = Callable[[list[Any]], Any]  # machine code, given the words of ``kinds_of``

_IS_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")

# numba's convention: a status is returned, and there are pointers for the result and for an exception.
_PROTOTYPE = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)
_RETURNED = (0, -2)  # a value, and None
_Room = ctypes.c_int64 * 16
_engines: list[Any] = []  # each owns the memory of one kernel
_uncompiled: ContextVar[set[str] | None] = ContextVar("uncompiled", default=None)


class Kernel(Generic[Parameters, Result]):
    """A function that is compiled for each set of kinds that it is called with."""

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        assert not function.__closure__, "a closure's values would not be part of its cache key"
        functools.update_wrapper(self, function)
        self.py_func: Callable[..., Result] = function
        self._folder = cache.folder_for(Path(inspect.getfile(function)).parent)
        self._entries: dict[Kinds, Call] = {}

    def __call__(self, *arguments: Parameters.args, **named: Parameters.kwargs) -> Result:
        given = inspect.signature(self.py_func).bind(*arguments, **named).args if named else arguments
        words: list[Any] = []
        entry = self._entry(kinds_of(given, words))
        return entry(words) if entry else self.py_func(*given)

    def bind(self, *first: Any) -> Callable[..., Result]:
        """Like ``functools.partial``, but the first arguments are looked at only once."""
        first_words: list[Any] = []
        first_kinds = kinds_of(first, first_words)
        entries: dict[Kinds, Call | None] = {}

        def call(*others: Any) -> Result:
            words = first_words.copy()
            kinds = kinds_of(others, words)
            if not (entry := entries.get(kinds)):
                entry = entries[kinds] = self._entry(first_kinds + kinds)
            return entry(words) if entry else self.py_func(*first, *others)

        return call

    def seems_compiled(self) -> bool:
        """A forecast that loads nothing: the code may be damaged, or for other kinds or another processor."""
        return _IS_DISABLED or any(
            not path.suffix for path in self._folder.glob(f"{self.py_func.__name__}-*")
        )

    def _entry(self, kinds: Kinds) -> Call | None:
        """The machine code, unless the function is to run as Python."""
        if (entry := self._entries.get(kinds)) or _IS_DISABLED:
            return entry
        path = cache.path_for(self._folder, self.py_func, kinds)
        code = cache.read(path)
        if not code and (uncompiled := _uncompiled.get()) is not None:
            uncompiled.add(self.py_func.__name__)
            return None
        return self._entries.setdefault(kinds, _linked(code or self._compile(kinds, path)))

    def _compile(self, kinds: Kinds, path: Path) -> MachineCode:
        with notice.compiling(self.py_func.__module__):
            from klondike.jit import compiler

            with compiler.global_compiler_lock, cache.turn_to_write(path):
                if not (code := cache.read(path)):  # unless another thread or process has just made it
                    cache.write(path, code := compiler.machine_code(self, kinds))
                return code


@contextlib.contextmanager
def without_compiling() -> Iterator[set[str]]:
    """Run as plain Python the kernels that are not compiled yet, and collect their names."""
    uncompiled: set[str] = set()
    token = _uncompiled.set(uncompiled)
    try:
        yield uncompiled
    finally:
        _uncompiled.reset(token)


def _linked(code: MachineCode) -> Call:
    from llvmlite import binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(jit=True)
    _engines.append(engine := llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine))
    for name in code.symbols:
        if function := getattr(ctypes.pythonapi, name, None):
            llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
    if not all(map(llvm.address_of_symbol, code.symbols)):
        importlib.import_module("klondike.jit.compiler")  # numba supplies them, as for its random numbers
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    run = _PROTOTYPE(engine.get_function_address(ENTRY))
    pack, unpack = struct.Struct(f"{code.word_count}q").pack, struct.Struct(code.result).unpack_from

    def entry(words: list[Any]) -> Any:
        room = _Room()
        if run(room, room, pack(*words)) not in _RETURNED:
            raise RuntimeError("a kernel raised an exception; NUMBA_DISABLE_JIT=1 shows which")
        return unpack(room) if code.returns_tuple else unpack(room)[0] if code.result else None

    return entry
