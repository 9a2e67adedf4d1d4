"""Loads and saves compiled kernels. Any failure to load is a miss, and a failure to save is only a warning.

numba's own cache trusts its files: a damaged one raises on every run, or crashes the process. It also lists
all signatures in one index, on which two processes can race. Here each signature has its own index and data
file, and the machine code has a checksum.
"""

import contextlib
import functools
import hashlib
import inspect
import logging
import os
import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np

from klondike.jit import notice
from klondike.jit.cache_folders import cache_folder, make_folder, prune
from klondike.jit.numba_internals import (
    IndexDataCacheFile,
    NullCache,
    event,
    pickle_compiled,
    rebuild_compiled,
    target_machine,
)

_LIBRARIES = (numba.__version__, llvmlite.__version__, np.__version__)
_folder_of = functools.cache(cache_folder)


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's files. numba calls ``load_overload`` before compiling it, and ``save_overload`` after."""

    def __init__(self, function: Callable[..., Any]) -> None:
        assert not function.__closure__, "a closure's values would not be part of its cache key"
        self._name = function.__name__
        self._folder = _folder_of(Path(inspect.getfile(function)))

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        name = self._file_name(signature)
        try:
            if not all(path.is_file() for path in self._paths(name)):
                return None
            checksum, pickled = self._files(name).load(name)
            if checksum != _checksum(name, pickled):
                return None
            compiled = rebuild_compiled(context, pickle.loads(pickled))
        except Exception:  # a damaged pickle can raise anything
            return None
        with contextlib.suppress(OSError):
            os.utime(self._folder)  # in use, so not to be pruned
        return compiled if tuple(compiled.signature.args) == tuple(signature) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        name = self._file_name(signature)
        try:
            prune(self._folder.parent)
            make_folder(self._folder)
            for path in self._paths(name):  # whatever is there did not load
                _remove(path)
            pickled = pickle_compiled(compiled)
            self._files(name).save(name, (_checksum(name, pickled), pickled))
        except Exception as error:
            _warn_once(self._folder.parent, getattr(error, "strerror", None) or str(error))

    def _file_name(self, signature: Any) -> str:
        identity = f"{signature} {target_machine()} {_LIBRARIES} {numba.config.BOUNDSCHECK}"
        return f"{self._name}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"

    def _files(self, name: str) -> Any:
        return IndexDataCacheFile(str(self._folder), name, None)

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self._folder / f"{name}.nbi", self._folder / f"{name}.1.nbc"


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _checksum(name: str, pickled: bytes) -> bytes:
    return hashlib.sha256(name.encode() + pickled).digest()


@functools.cache
def _warn_once(root: Path, cause: str) -> None:
    logging.getLogger("klondike").warning(
        "The compiled code cannot be kept in %s (%s), so the next run compiles it again. "
        "KLONDIKE_CACHE chooses another folder.",
        root,
        cause,
    )


class _NoticeListener(event.Listener):  # type: ignore[misc]
    """Shows the notice while a kernel compiles. Its helpers compile inside that, under the same lock."""

    def __init__(self) -> None:
        self._depth = 0
        self._notice = contextlib.ExitStack()

    def on_start(self, started: Any) -> None:
        self._depth += 1
        if self._depth == 1:
            self._notice.enter_context(notice.compiling(started.data["dispatcher"].py_func.__module__))

    def on_end(self, ended: Any) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._notice.close()


event.register("numba:compile", _NoticeListener())
