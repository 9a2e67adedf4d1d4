"""The background process that runs the searches. ``background`` is the other end of its pipes."""

import functools
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from klondike import players
from klondike.analysis import tidy
from klondike.board import Board
from klondike.errors import KlondikeError
from klondike.limits import Limits
from klondike.moves import Move
from klondike.rules import Rules
from klondike.search.solver import Solver
from klondike.verdict import Verdict

LIMITS = Limits(timeout=30, memory=512)
Stop = Callable[[], bool]


def decide(board: Board, stop: Stop) -> tuple[Verdict, list[Move]]:
    """The solver's verdict, and the moves of a win."""
    decision = _solver(board.rules).decide(board, stop)
    return decision.verdict, tidy(board, decision.moves) if decision.moves else []


def advise(board: Board, stop: Stop) -> tuple[list[Move], float]:
    """The fair player's first choice and its chance of winning; no moves if it sees nothing to do."""
    ranking = players.advise(board, stop=stop)
    return (ranking[0].moves, ranking[0].chance) if ranking else ([], 0.0)


@functools.lru_cache(maxsize=1)
def _solver(rules: Rules) -> Solver:
    return Solver(rules, LIMITS)


def serve() -> None:
    """Answer questions from standard input until it closes. A new question cuts the last one short."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that a stray print cannot spoil an answer
    # On Windows a library that looks at standard input as it loads would hang while a thread reads it.
    pipe = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    questions: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, questions], daemon=True).start()
    while True:
        number, job, board = questions.get()
        if not questions.empty():
            continue
        try:
            answer = job(board, lambda: not questions.empty())
        except KlondikeError as refusal:
            answer = KlondikeError(str(refusal))
        except Exception as error:
            answer = KlondikeError(f"the solver failed: {error!r}")
        pickle.dump((number, answer), answers)
        answers.flush()


def _listen(pipe: IO[bytes], questions: "queue.SimpleQueue[Any]") -> None:
    try:
        while True:
            questions.put(pickle.load(pipe))
    finally:
        os._exit(0)  # the game has ended, perhaps by a kill; even a compiler at work must stop
