"""Runs a function in a child process, which trades messages with its parent and never outlives it.

``multiprocessing`` does this worse from inside a library: its child runs the user's script again, it fixes
the start method of the whole program, and it refuses under Textual and in a daemon such as a Dask worker.
"""

import errno
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

ENDED = object()  # the last message from a child

_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; from klondike.processes import _serve; _serve()"


class Child:
    """A process that runs ``job(parent, *arguments)``. Raises ``OSError`` if it cannot start."""

    def __init__(self, job: Callable[..., object], *arguments: object) -> None:
        if not sys.executable or hasattr(sys, "frozen"):  # a bundled program would run itself
            raise OSError(errno.ENOENT, "there is no Python to run")
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent to handle
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # likewise, on Windows
        )
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        _in_thread(_write, self._outbox, self.process.stdin)
        _in_thread(_read, self.process.stdout, self.inbox, lambda: self.inbox.put(ENDED))
        self.send((job, arguments))

    def send(self, message: object) -> None:
        """Never waits, however busy the child is."""
        self._outbox.put(pickle.dumps(message))

    def close(self) -> None:
        self._outbox.put(b"")
        self.process.kill()
        self.process.wait()


class Parent:
    """The child's end of the pipes."""

    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that a stray print cannot spoil a message
        # On Windows a library that looks at standard input as it loads would hang while a thread reads it.
        incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        self.inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        _in_thread(_read, incoming, self.inbox, lambda: os._exit(0))  # even a compiler at work must stop

    def send(self, message: object) -> None:
        self._pipe.write(pickle.dumps(message))
        self._pipe.flush()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _serve() -> None:
    parent = Parent()
    job, arguments = parent.inbox.get()
    job(parent, *arguments)


def _in_thread(function: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=function, args=arguments, daemon=True).start()


def _write(outbox: queue.SimpleQueue[bytes], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while message := outbox.get():
            pipe.write(message)
            pipe.flush()


def _read(pipe: IO[bytes], inbox: queue.SimpleQueue[Any], at_end: Callable[[], None]) -> None:
    try:
        with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                inbox.put(pickle.load(pipe))
    finally:
        at_end()
