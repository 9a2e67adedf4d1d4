"""Compiling the kernels in a second process, while this one compiles the verdict engine.

numba compiles one function at a time in a process. The second process only fills the disk cache, so if it
fails, the kernels are compiled here as they would be without it.
"""

import atexit
import contextlib
import functools
import logging
import os
import subprocess
import sys
from pathlib import Path

from klondike.compiled.cache import cache_folder

_KERNELS = Path(__file__).with_name("kernels")
_COMPLETE = "complete"  # a file in the cache folder, made once every kernel is there
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from klondike.search.shortest import load; load()"
_MAX_WAIT_SECONDS = 60
_started: list[subprocess.Popen[bytes]] = []


@functools.cache
def start() -> None:
    """Start the second process, once, if the cache lacks the kernels and there is a core for it."""
    folder = cache_folder(_KERNELS)
    if folder is None or os.path.exists(folder / _COMPLETE) or not _can_run_beside():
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
            logging.getLogger("klondike").info(
                "Compiling the search for short solutions: a few seconds more."
            )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_MAX_WAIT_SECONDS)
            _end(process)


def mark_complete() -> None:
    if folder := cache_folder(_KERNELS):
        with contextlib.suppress(OSError):
            (folder / _COMPLETE).touch()


def _can_run_beside() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    is_python = bool(sys.executable) and not hasattr(sys, "frozen")  # a bundled program would run itself
    return cores > 1 and is_python and not os.environ.get("NUMBA_DISABLE_JIT")


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
