"""Asks questions of another process. A thread would not do: compiling holds the GIL."""

import pickle
from collections.abc import Callable, Generator
from typing import TypeVar

from klondike.errors import KlondikeError
from klondike.game.worker import Asker, ShareDone, serve
from klondike.processes import ENDED, Child

T = TypeVar("T")
Subject = TypeVar("Subject")
# Work that returns a T. Whenever it would have to wait, it yields what for, if that is a compilation.
Waiting = Generator[str | None, None, T]


class BackgroundProcess:
    """Runs one job at a time, in a process that starts with the first question."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._asked: bytes | None = None
        self._number = 0
        self._notice: str | None = None  # the latest since the process last answered
        self.progress = 0.0  # the share done of the last question, if its job tells

    def ask(self, job: Callable[[Subject, Asker], object], subject: Subject) -> None:
        """Start on ``job(subject)``, and drop any other question."""
        self._send(pickle.dumps((job, subject)))

    def answer(self, job: Callable[[Subject, Asker], T], subject: Subject) -> Waiting[T]:
        """Raises ``KlondikeError`` if the job refuses, or its process ends."""
        question = pickle.dumps((job, subject))
        while True:
            inbox = self._send(question).inbox
            while not inbox.empty():
                if (message := inbox.get()) is ENDED:
                    self.close()
                    raise KlondikeError("the solver's process ended unexpectedly; ask again to restart it")
                if isinstance(message, str):
                    self._notice = message
                    continue
                (number, answer), self._notice = message, None
                if number == self._number and isinstance(answer, ShareDone):
                    self.progress = answer.share
                elif number == self._number:
                    self._asked = None
                    if isinstance(answer, KlondikeError):
                        raise answer
                    return answer
            yield self._notice

    def close(self) -> None:
        if self._child:
            self._child.close()
        self._child = self._asked = self._notice = None

    def _send(self, question: bytes) -> Child:
        try:
            self._child = self._child or Child(serve)
        except OSError as error:
            raise KlondikeError(f"the solver's process could not start: {error}") from None
        if self._asked != question:
            self._asked, self.progress = question, 0.0
            self._number += 1
            self._child.send((self._number, question))
        return self._child
