"""Compiling the kernels in a second process, while this one compiles the verdict engine.

numba compiles one function at a time in a process. The second process only fills the disk cache, so if it
fails, the kernels are compiled here as they would be without it.
"""

import atexit
import contextlib
import functools
import os
import subprocess
import sys

from klondike.jit.cache_folders import is_cached
from klondike.jit.notice import compiling

_COMPILED_LAST = "klondike.shortest.kernels.frontier"
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from klondike.shortest import load; load()"
_MAX_WAIT_SECONDS = 60
_started: list[subprocess.Popen[bytes]] = []


@functools.cache
def start() -> None:
    """Start the second process, once, if the cache lacks the kernels and there is a core for it."""
    if is_cached(_COMPILED_LAST) or not _can_run_beside():
        return
    with contextlib.suppress(OSError):
        quiet = subprocess.DEVNULL
        command = [sys.executable, "-c", _PROGRAM, *map(str, sys.path)]
        _started.append(subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet))
        atexit.register(_end, _started[-1])


def wait() -> None:
    """Wait for the second process, if one is still at work."""
    for process in _started:
        if process.poll() is None:
            with compiling(_COMPILED_LAST), contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_MAX_WAIT_SECONDS)
            _end(process)


def _can_run_beside() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = bool(sys.executable) and not hasattr(sys, "frozen")  # a bundled program would run itself
    return cores > 1 and is_python and not os.environ.get("NUMBA_DISABLE_JIT")


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
