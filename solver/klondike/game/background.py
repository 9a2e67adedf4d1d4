"""Asks questions of another process. A thread would not do: importing numba and compiling hold the GIL."""

import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from typing import IO, Any, TypeVar

from klondike.errors import KlondikeError
from klondike.game.worker import Asker, Progress

T = TypeVar("T")
Subject = TypeVar("Subject")
Waiting = Generator[None, None, T]  # work that yields whenever it would have to wait, and returns a T

_SERVE = "import sys; sys.path[:] = sys.argv[1:]; from klondike.game.worker import serve; serve()"


class BackgroundProcess:
    """Runs one job at a time, in a process that starts with the first question."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[tuple[int | None, Any]] = queue.SimpleQueue()
        self._asked: bytes | None = None
        self._number = 0
        self.progress = 0.0  # the share done of the last question, if its job tells

    def ask(self, job: Callable[[Subject, Asker], object], subject: Subject) -> None:
        """Start on ``job(subject)``, and drop any other question."""
        self._send(pickle.dumps((job, subject)))

    def answer(self, job: Callable[[Subject, Asker], T], subject: Subject) -> Waiting[T]:
        """Raises ``KlondikeError`` if the job refuses, or its process ends."""
        question = pickle.dumps((job, subject))
        while True:
            self._send(question)
            while not self._inbox.empty():
                number, answer = self._inbox.get()
                if number is None:
                    self.close()
                    raise KlondikeError("the solver's process ended unexpectedly; ask again to restart it")
                if number == self._number and isinstance(answer, Progress):
                    self.progress = answer.share
                elif number == self._number:
                    self._asked = None
                    if isinstance(answer, KlondikeError):
                        raise answer
                    return answer
            yield

    def close(self) -> None:
        if self._process:
            self._outbox.put(None)
            self._process.kill()
            self._process.wait()
        self._process = self._asked = None

    def _send(self, question: bytes) -> None:
        if self._process is None:
            self._start()
        if self._asked != question:
            self._asked, self.progress = question, 0.0
            self._number += 1
            self._outbox.put(pickle.dumps((self._number, question)))

    def _start(self) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _SERVE, *sys.path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the game to handle
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # likewise, on Windows
            )
        except OSError as error:
            raise KlondikeError(f"the solver's process could not start: {error}") from None
        self._outbox, self._inbox = queue.SimpleQueue(), queue.SimpleQueue()
        threading.Thread(
            target=_write_questions, args=[self._outbox, self._process.stdin], daemon=True
        ).start()
        threading.Thread(target=_read_answers, args=[self._inbox, self._process.stdout], daemon=True).start()


def _write_questions(outbox: "queue.SimpleQueue[bytes | None]", pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while question := outbox.get():
            pipe.write(question)
            pipe.flush()


def _read_answers(inbox: "queue.SimpleQueue[tuple[int | None, Any]]", pipe: IO[bytes]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put((None, None))
