"""One game in progress: the board, with redo, a clock, a score and the marks for help taken."""

import datetime
import time
import uuid
from collections.abc import Callable
from enum import StrEnum

from klondike.deals.numberings import DEFAULT_NUMBERING
from klondike.errors import IllegalMoveError
from klondike.game.scoring import Scoring, standard_points, time_bonus
from klondike.model.board import Board
from klondike.model.moves import Move, solution_length
from klondike.model.vegas import vegas_score
from klondike.text import printable


class Mark(StrEnum):
    """Help that a game was played with."""

    UNDO = "undo"
    RESTART = "restart"
    SOLVER = "solver"


class Clock:
    """Playing time, which passes only between ``start`` and ``stop``."""

    def __init__(self, seconds: float = 0.0, now: Callable[[], float] = time.monotonic) -> None:
        self._earlier_seconds = seconds
        self._now = now
        self._since: float | None = None

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + (0.0 if self._since is None else self._now() - self._since)

    def start(self) -> None:
        if self._since is None:
            self._since = self._now()

    def stop(self) -> None:
        self._earlier_seconds, self._since = self.seconds, None


class Game:
    """A game that a person is playing.

    ``started`` stays true from the first move on, and ``was_won`` from the first win on, whatever is undone.
    """

    def __init__(
        self, start: Board, scoring: Scoring = Scoring.STANDARD, daily: datetime.date | None = None
    ) -> None:
        self.id = uuid.uuid4().hex
        self.start = start.without_history()
        self.board = self.start.copy()
        self.scoring = scoring
        self.daily = daily  # the date whose daily deal this is
        self.clock = Clock()
        self.marks: set[Mark] = set()
        self.undone: list[Move] = []  # the next to redo is last
        self.started = False
        self.was_won = False
        self._standard_scores = [0]  # before the first move, and after each

    @property
    def title(self) -> str:
        return deal_title(self.start.name)

    @property
    def move_count(self) -> int:
        return solution_length(self.board.history)

    @property
    def seconds(self) -> int:
        return int(self.clock.seconds)

    @property
    def score(self) -> int | None:
        if self.scoring is Scoring.VEGAS:
            return vegas_score(sum(self.board.foundations.values()))
        if self.scoring is Scoring.STANDARD:
            return self._standard_scores[-1] + (time_bonus(self.seconds) if self.board.is_won() else 0)
        return None

    def play(self, move: Move) -> None:
        """Play ``move``, or raise ``IllegalMoveError`` and change nothing."""
        if self.board.is_won():
            raise IllegalMoveError("the game is won: every card is home")
        face_down = sum(self.board.face_down)
        self.board.push(move)
        points = standard_points(move, self.board, turned_up=sum(self.board.face_down) < face_down)
        self._standard_scores.append(max(0, self._standard_scores[-1] + points))
        if self.undone[-1:] == [move]:
            self.undone.pop()
        else:
            self.undone.clear()
        self.started = True
        if self.board.is_won():
            self.clock.stop()
        else:
            self.clock.start()

    def undo(self) -> Move:
        move = self.board.pop()
        self._standard_scores.pop()
        self.undone.append(move)
        self.marks.add(Mark.UNDO)
        self.clock.start()
        return move

    def next_redo(self) -> Move:
        if not self.undone:
            raise IllegalMoveError("there is no move to redo")
        return self.undone[-1]

    def restarted(self) -> "Game":
        """The same deal from the top. For the statistics it is the same game, unless that was won."""
        again = Game(self.start, self.scoring, self.daily)
        again.marks = self.marks | {Mark.RESTART} if self.started else self.marks.copy()
        if not self.was_won:
            again.id, again.started = self.id, self.started
        return again


def deal_title(name: str) -> str:
    """A deal's name as it is typed after ``klondike play``.

    >>> deal_title("solvitaire:22"), deal_title("pysol:24")
    ('22', 'pysol:24')
    """
    return printable(name).removeprefix(f"{DEFAULT_NUMBERING}:")
