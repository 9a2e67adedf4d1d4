"""Pickles a user's player with its code and its present values, for workers that are not forked."""

import functools
import io
import linecache
import marshal
import os
import pickle
import sys
import sysconfig
from collections.abc import Callable, Collection
from contextlib import ExitStack
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

_CACHED_FUNCTION = type(functools.cache(len))
_OF_THE_IMPORT_SYSTEM = {"__builtins__", "__loader__", "__spec__"}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def dumps(player: object) -> bytes:
    """With the user's modules beside the player's, or if those do not pickle, for a worker that has them."""
    home = sys.modules.get(getattr(getattr(player, "func", player), "__module__", None) or "")
    file = _users_file(home)
    own = [home] if home and file else []
    folder = Path.cwd()
    if home and file:  # the folder that holds its package
        folder = file.parents[len(home.__package__.split(".")) if home.__package__ else 0]
    beside = [each for each in list(sys.modules.values()) if _is_imported_from(folder, each)]
    try:
        return _dumps(player, own + beside)
    except Exception:
        return _dumps(player, own)


def loads(pickled: bytes) -> Any:
    stream = io.BytesIO(pickled)
    player = pickle.load(stream)
    for file, lines in pickle.load(stream).items():
        linecache.cache[file] = 0, None, lines, file  # with no time, it is never compared with a file
    return player


def _dumps(player: object, modules: Collection[ModuleType]) -> bytes:
    stream = io.BytesIO()
    with ExitStack() as stack:
        for module in modules:
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        pickler = _Pickler(stream)
        pickler.dump(player)
    pickle.dump({file: linecache.getlines(file) for file in pickler.files}, stream)  # for tracebacks
    return stream.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO) -> None:
        super().__init__(stream)
        self.files: set[str] = set()
        self._sent = {"__main__", *cloudpickle.list_registry_pickle_by_value()}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            self.files.add(value.co_filename)
            return marshal.loads, (marshal.dumps(value),)  # cloudpickle drops the file's name
        if isinstance(value, _CACHED_FUNCTION) and not self._worker_can_import(value):
            attributes = {name: each for name, each in vars(value).items() if name != "cache_parameters"}
            return _cached, (value.__wrapped__, value.cache_parameters()), attributes
        if type(value) is functools.cached_property:  # it holds a lock before Python 3.12
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, ModuleType) and value.__name__ in self._sent:
            # cloudpickle would part a module from its functions' globals, so that it missed what they assign.
            shared = self.globals_ref.setdefault(id(vars(value)), {})
            members = {name: each for name, each in vars(value).items() if name not in _OF_THE_IMPORT_SYSTEM}
            return _SentModule, (shared,), members
        return super().reducer_override(value)

    def _worker_can_import(self, function: Any) -> bool:
        found = getattr(sys.modules.get(function.__module__), getattr(function, "__qualname__", ""), None)
        return found is function and function.__module__ not in self._sent


class _SentModule:
    def __init__(self, members: dict[str, Any]) -> None:
        self.__dict__ = members


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Callable[..., Any]:
    return functools.lru_cache(**parameters)(function)


def _is_imported_from(folder: Path, module: object) -> bool:
    file = _users_file(module)
    if not file or not isinstance(module, ModuleType) or module.__name__ not in sys.modules:
        return False
    place = folder.joinpath(*module.__name__.split("."))
    return file in (place.with_name(f"{place.name}.py"), place / "__init__.py")


def _users_file(module: object) -> Path | None:
    """The source of a module, unless it is Python's, klondike's or an installed library's."""
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not isinstance(file, str) or vars(module)["__name__"].partition(".")[0] == "klondike":
        return None
    path = Path(os.path.abspath(file))
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return None if is_installed or path.is_relative_to(_STANDARD_LIBRARY) else path
