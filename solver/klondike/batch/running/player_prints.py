"""Sends what a user's player prints to standard error, as standard output may carry JSON or CSV."""

import ctypes
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress

_STDOUT, _STDERR = 1, 2
_C_LIBRARY = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)

# The streams are the whole process's, so batches in several threads share one diversion.
_lock = threading.Lock()
_users = 0
_undo = ExitStack()


@contextmanager
def prints_diverted() -> Iterator[None]:
    """In the block, whether they come from Python, from C or from a child process."""
    global _users
    with _lock:
        if not _users:
            flush_prints()
            _undo.enter_context(redirect_stdout(sys.stderr))
            with suppress(OSError):  # a program without a console
                original = os.dup(_STDOUT)
                _undo.callback(os.close, original)
                _undo.callback(os.dup2, original, _STDOUT)
                os.dup2(_STDERR, _STDOUT)
            _undo.callback(flush_prints)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _undo.close()


def divert_prints_for_good() -> None:
    flush_prints()
    sys.stdout = sys.stderr
    with suppress(OSError):
        os.dup2(_STDERR, _STDOUT)


def flush_prints() -> None:
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream:
            with suppress(OSError, ValueError):
                stream.flush()
    _C_LIBRARY.fflush(None)
