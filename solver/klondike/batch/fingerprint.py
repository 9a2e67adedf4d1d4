"""A hash of a player's code and of the values that it captures, by which a results file knows the player.

It follows defaults, closures, attributes and the global names that code mentions, through all of the user's
own functions, classes and modules. What belongs to an installed library counts by its name alone. Line
numbers, file names and memory addresses do not count, so the hash is the same in the next process.
"""

import copyreg
import dis
import functools
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, MappingView
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, cast

import numpy as np

from klondike.errors import KlondikeError
from klondike.players import BuiltInPlayer

_HEX_DIGITS = 16
_NEVER_THE_USERS = {"klondike", *sys.stdlib_module_names}
_PLAIN_TYPES = (type(None), type(...), bool, int, float, complex, str, range)
# What Python itself writes into a class, some of it only once the class has been pickled.
_CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__module__", "__doc__", "__firstlineno__", "__slotnames__"}
_CLASS_BOOKKEEPING |= {"__annotations__", "__dataclass_fields__", "__dataclass_params__", "_abc_impl"}
_CLASS_BOOKKEEPING |= {"__annotate_func__", "__annotations_cache__"}  # from Python 3.14


def fingerprint(player: object) -> str:
    try:
        return _Hasher(player).digest(player).hex()[:_HEX_DIGITS]
    except RecursionError:
        raise KlondikeError(
            "the player captures a value that is nested too deeply to hash, which a results file needs"
        ) from None


def is_users_module(module: ModuleType | None) -> bool:
    """Whether this is the user's own code, as opposed to Python's, klondike's or an installed library's."""
    if module is None or module.__name__ == "__main__":
        return True
    package = module.__name__.partition(".")[0]
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", ())), None)
    if place is None:
        return package not in _NEVER_THE_USERS
    return package != "klondike" and not _is_installed(place)


@functools.cache
def _is_installed(file: str) -> bool:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    path = Path(os.path.realpath(file))
    return "site-packages" in path.parts or any(
        # On Windows, the root of a virtual environment is listed too, and may be the user's project.
        path.is_relative_to(os.path.realpath(folder))
        for folder in folders
        if folder != sys.prefix
    )


class _Hasher:
    def __init__(self, player: object) -> None:
        # The player's own package is the user's, even if it has been installed.
        home = getattr(getattr(player, "func", player), "__module__", None) or ""
        self._package = home.partition(".")[0] if home.partition(".")[0] not in _NEVER_THE_USERS else None
        self._in_progress: list[int] = []
        self._finished: dict[
            int, tuple[object, bytes]
        ] = {}  # holds each object, so that its id is not reused

    def digest(self, value: object) -> bytes:
        if type(value) in _PLAIN_TYPES:
            return _hash(
                type(value).__name__, [(hex(value) if type(value) is int else ascii(value)).encode()]
            )
        if id(value) in self._finished:
            return self._finished[id(value)][1]
        if id(value) in self._in_progress:
            return _hash("cycle", [b"%d" % self._in_progress[::-1].index(id(value))])
        self._in_progress.append(id(value))
        digest = _hash(type(value).__name__, self._parts(value))
        self._in_progress.pop()
        self._finished[id(value)] = value, digest
        return digest

    def _each(self, *values: object) -> list[bytes]:
        return [self.digest(value) for value in values]

    def _parts(self, value: Any) -> list[bytes]:
        if type(value) in (bytes, bytearray):
            return [bytes(value)]
        if type(value) in (list, tuple):
            return self._each(*value)
        if isinstance(value, MappingView):
            return self._each(*cast(Iterable[object], value))
        if type(value) in (dict, MappingProxyType):
            return self._each(*value, *value.values())
        if isinstance(value, set | frozenset):  # whose order varies between processes
            return sorted(self._each(*value))
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return [*self._each(str(value.dtype), value.shape), value.tobytes()]
        if isinstance(value, BuiltInPlayer):
            return self._each(repr(value))
        if isinstance(value, CodeType):
            arguments = value.co_argcount, value.co_kwonlyargcount
            return self._each(
                value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, arguments
            )
        if isinstance(value, ModuleType):  # the function that mentions it follows the names that it uses
            return self._each(value.__name__)
        if name := self._library_name(value):
            return self._each(name)
        if isinstance(value, FunctionType):
            return self._function_parts(value)
        if isinstance(value, MethodType):
            return self._each(value.__func__, value.__self__)
        if isinstance(value, type):
            members = {name: each for name, each in vars(value).items() if name not in _CLASS_BOOKKEEPING}
            return self._each(value.__name__, value.__bases__, members)
        if isinstance(value, property):
            return self._each(value.fget)
        if isinstance(value, functools.cached_property):
            return self._each(value.func)
        if wrapped := self._wrapped_function(value):  # by a cache, numba, staticmethod and the like
            return self._each(wrapped)
        return self._each(type(value), *_state_of(value))

    def _function_parts(self, function: FunctionType) -> list[bytes]:
        captured = []
        for cell in function.__closure__ or ():
            try:
                captured.append(cell.cell_contents)
            except ValueError:  # not yet assigned
                captured.append(None)
        values = [function.__defaults__, function.__kwdefaults__, vars(function), captured]
        if self._is_users(function.__globals__.get("__name__")):
            code = function.__code__
            used = {name: function.__globals__.get(name) for name in sorted(set(_global_names(code)))}
            roots = [*used.values(), *captured, *(function.__defaults__ or ())]
            values += [used, list(self._module_members(roots, sorted(set(_all_names(code))), set()))]
        return self._each(function.__code__, *values)

    def _module_members(self, values: Iterable[object], names: list[str], seen: set[int]) -> Iterator[object]:
        """What the user's modules among ``values`` hold under ``names``, as for ``helpers.score(move)``."""
        for module in values:
            if isinstance(module, ModuleType) and id(module) not in seen and self._is_users(module.__name__):
                seen.add(id(module))
                members = [vars(module)[name] for name in names if name in vars(module)]
                yield from members
                yield from self._module_members(members, names, seen)

    def _library_name(self, value: Any) -> str | None:
        """The name under which an installed library holds this function or class, if it does."""
        if not callable(value) or not isinstance(name := getattr(value, "__name__", None), str):
            return None
        owner = getattr(value, "__self__", None)  # random.choice is a method of a generator in its module
        for home in (getattr(value, "__module__", None), type(owner).__module__):
            if not self._is_users(home) and vars(sys.modules[str(home)]).get(name) is value:
                return f"{home}.{name}"
        return None

    def _wrapped_function(self, value: Any) -> FunctionType | None:
        """The function inside a library's wrapper, whose own state is only a cache."""
        if self._is_users(type(value).__module__) or isinstance(value, functools.partial):
            return None
        wrapped = getattr(value, "__wrapped__", None)
        return wrapped if isinstance(wrapped, FunctionType) else None

    def _is_users(self, module: object) -> bool:
        name = str(module)
        return name.partition(".")[0] == self._package or is_users_module(sys.modules.get(name))


def _hash(label: str, parts: Iterable[bytes]) -> bytes:
    digest = hashlib.sha256(label.encode())
    for part in parts:
        digest.update(b" %d:" % len(part) + part)
    return digest.digest()


def _state_of(value: Any) -> list[object]:
    """What pickle would save of an object. Of one that it refuses, such as a file, the attributes."""
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        return [dict(getattr(value, "__dict__", {}))]
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]


def _nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested_code(constant)


def _all_names(code: CodeType) -> Iterator[str]:
    return (name for each in _nested_code(code) for name in each.co_names)


def _global_names(code: CodeType) -> Iterator[str]:
    instructions = (instruction for each in _nested_code(code) for instruction in dis.get_instructions(each))
    return (each.argval for each in instructions if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
