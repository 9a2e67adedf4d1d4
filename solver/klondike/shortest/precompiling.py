"""Compiling the kernels in a second process, while this one compiles the verdict engine.

numba compiles one function at a time in a process. The second process only fills the disk cache, so if it
fails, the kernels are compiled here as they would be without it.
"""

import contextlib
import functools
import os
import queue
from collections.abc import Callable

from klondike.jit.cache_folders import is_cached
from klondike.jit.notice import compiling
from klondike.processes import Child, Parent, available_cores

_COMPILED_LAST = "klondike.shortest.kernels.frontier"
_MAX_WAIT_SECONDS = 60
_started: list[Child] = []


@functools.cache
def start(load: Callable[[], None]) -> None:
    """Have a second process call ``load``, once, if the cache lacks the kernels and a core is free."""
    if available_cores() > 1 and not os.environ.get("NUMBA_DISABLE_JIT") and not is_cached(_COMPILED_LAST):
        with contextlib.suppress(OSError):
            _started.append(Child(_compile, load))


def wait() -> None:
    """Wait for the second process, if one is still at work."""
    while _started:
        with contextlib.closing(_started.pop()) as child:
            if child.inbox.empty():
                with compiling(_COMPILED_LAST), contextlib.suppress(queue.Empty):
                    child.inbox.get(timeout=_MAX_WAIT_SECONDS)


def _compile(parent: Parent, load: Callable[[], None]) -> None:
    load()
