"""Keeping Ctrl-C out of steps that must not be left half done."""

import ctypes
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def interrupts_deferred() -> Iterator[None]:
    """Deliver a Ctrl-C at the end of the block, which should be short."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught = []
    signal.signal(signal.SIGINT, lambda number, frame: caught.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if caught:
        handler(signal.SIGINT, None)


@contextmanager
def interrupts_ignored() -> Iterator[None]:
    """Ignore Ctrl-C in the block. A program started there inherits that, from before its first import."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    with ExitStack() as restore:
        if sys.platform == "win32":
            ignore = ctypes.windll.kernel32.SetConsoleCtrlHandler
            restore.callback(ignore, None, False)
            ignore(None, True)
        else:
            restore.callback(signal.signal, signal.SIGINT, handler)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        yield
