"""Where a game in progress was lost."""

from typing import Any, NamedTuple

from klondike.analysis.bisection import Bisection
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.board import Board
from klondike.moves import Move
from klondike.verdict import Verdict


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
