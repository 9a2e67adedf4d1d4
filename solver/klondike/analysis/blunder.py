"""Where a game in progress was lost."""

from typing import Any, NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.verdict import Verdict


class Blunder(NamedTuple):
    """The game could be won before ``move`` and not after it. ``better`` would have kept the win.

    ``number`` counts from 1, and every draw and recycle is a move.
    """

    number: int
    move: Move
    better: Move

    def to_json(self) -> dict[str, Any]:
        return {"number": self.number, "played": self.move.to_json(), "better": self.better.to_json()}


def find_blunder(board: Board, budget: Budget) -> tuple[Verdict, Blunder | None]:
    """For a lost ``board``: the verdict before its history, and the losing move if ``budget`` finds one."""
    bisection = Bisection(len(board.history), first=0)
    bisection.record(len(board.history), Verdict.UNWINNABLE)
    solution: list[Move] = []
    while (moves := bisection.next_probe()) is not None:
        decision = budget.decide(board.after(moves))
        if decision.verdict == Verdict.UNKNOWN:
            return Verdict.WINNABLE if moves else Verdict.UNKNOWN, None
        bisection.record(moves, decision.verdict)
        solution = decision.moves or solution
    if (won := bisection.last_won) is None:
        return Verdict.UNWINNABLE, None
    # The first move of a short solution does something; that of any solution might only put off the choice.
    better = shorten(board.after(won), solution, budget).moves[0]
    return Verdict.WINNABLE, Blunder(won + 1, board.history[won], better)


class Bisection:
    """Narrows down where a game of ``length`` moves was lost. No move makes a lost game winnable.

    The caller decides each position, so that it may do so in the background. A position is named by the
    number of moves before it, and ``first`` is the one to try first.

    >>> bisection = Bisection(10, first=0)
    >>> while (moves := bisection.next_probe()) is not None:
    ...     bisection.record(moves, Verdict.WINNABLE if moves <= 6 else Verdict.UNWINNABLE)
    >>> bisection.last_won, bisection.next_is_lost
    (6, True)
    """

    def __init__(self, length: int, first: int) -> None:
        self._won, self._not_won = -1, length + 1
        self._first = first
        self.next_is_lost = True  # whether the position after ``last_won`` is proven lost, if there is one

    @property
    def last_won(self) -> int | None:
        """The latest position found to be winnable."""
        return self._won if self._won >= 0 else None

    def next_probe(self) -> int | None:
        """The position to decide next, or ``None`` when the place is found."""
        if self._won < self._first < self._not_won:
            return self._first
        return (self._won + self._not_won) // 2 if self._not_won - self._won > 1 else None

    def record(self, moves: int, verdict: Verdict) -> None:
        """Take note of a position's verdict. An unknown one counts as not won."""
        if verdict == Verdict.WINNABLE:
            self._won = moves
        else:
            self._not_won, self.next_is_lost = moves, verdict == Verdict.UNWINNABLE
