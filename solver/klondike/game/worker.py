"""The background process that runs the searches. ``background`` is the other end of its pipes."""

import functools
import logging
import pickle
from collections.abc import Callable
from typing import NamedTuple

from klondike import players
from klondike.analysis import tidy
from klondike.analysis.budget import Budget
from klondike.analysis.hints import find_hint
from klondike.analysis.reasons import explaining as reasons
from klondike.analysis.review import Review, review
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.limits import Limits
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict
from klondike.processes import Parent
from klondike.search.solver import Solver

LIMITS = Limits(timeout=30, memory=512)
_REASON_LIMITS = Limits(timeout=5, memory=LIMITS.memory)  # past these, the reason says less
Stop = Callable[[], bool]


class ShareDone(NamedTuple):
    """Sent ahead of an answer: the share of the work that is done."""

    share: float


class Asker:
    """A job's line to the game. Called, it is a ``Stop``: whether another question has come."""

    def __init__(self, number: int, game: Parent) -> None:
        self._number, self._game = number, game

    def __call__(self) -> bool:
        return not self._game.inbox.empty()

    def send(self, answer: object) -> None:
        self._game.send((self._number, answer))

    def tell_progress(self, done: int, total: int) -> None:
        self.send(ShareDone(done / total))


def decide(board: Board, stop: Stop) -> tuple[Verdict, list[Move]]:
    """The solver's verdict, and the moves of a win."""
    decision = _solver(board.rules).decide(board, stop)
    return decision.verdict, tidy(board, decision.moves) if decision.moves else []


def hint(board: Board, stop: Stop) -> list[Move]:
    return find_hint(board, _StoppableBudget(LIMITS, stop))


def explain(board: Board, stop: Stop) -> reasons.Reason:
    return reasons.explain(board, _StoppableBudget(_REASON_LIMITS, stop))


class _StoppableBudget(Budget):
    def __init__(self, limits: Limits, stop: Stop) -> None:
        super().__init__(limits)
        self._stop = stop

    def is_late(self) -> bool:
        return self._stop() or super().is_late()


def advise(board: Board, stop: Stop) -> players.Advice | None:
    """The fair player's first choice or, if it sees no way on to a win, its best for cards home."""
    return next(iter(players.advise(board, stop=stop)), None) or advise_for_score(board, stop)


def advise_for_score(board: Board, stop: Stop) -> players.Advice | None:
    return next(iter(players.advise(board, best_score=True, stop=stop)), None)


def review_game(game: tuple[Board, bool], asker: Asker) -> Review:
    """Review a board's history; the flag says whether it was played for a score."""
    board, best_score = game
    return review(board, best_score=best_score, stop=asker, progress=asker.tell_progress)


@functools.lru_cache(maxsize=1)
def _solver(rules: Rules) -> Solver:
    return Solver(rules, LIMITS)


class _Notices(logging.Handler):
    """Tells the game what is being compiled."""

    def __init__(self, game: Parent) -> None:
        super().__init__()
        self._game = game

    def emit(self, record: logging.LogRecord) -> None:
        self._game.send(record.getMessage())


def serve(game: Parent) -> None:
    """Answer the game's questions. A new one cuts the last one short."""
    logging.getLogger("klondike").addHandler(_Notices(game))
    logging.getLogger("klondike").setLevel(logging.INFO)
    while True:
        number, question = game.inbox.get()
        asker = Asker(number, game)
        if asker():
            continue
        try:
            job, subject = pickle.loads(question)
            answer = job(subject, asker)
        except KlondikeError as refusal:
            answer = KlondikeError(str(refusal))
        except Exception as error:
            answer = KlondikeError(f"the solver failed: {error!r}")
        asker.send(answer)
