"""Where a game in progress was lost."""

from typing import Any, NamedTuple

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
    """For a lost ``board``: the verdict before its history, and the losing move if ``budget`` finds one.

    A lost game stays lost, so the history can be bisected.
    """
    decision = budget.decide(_after(board, 0))
    if decision.verdict != Verdict.WINNABLE:
        return decision.verdict, None
    won, lost, solution = 0, len(board.history), decision.moves
    while lost - won > 1:
        middle = (won + lost) // 2
        decision = budget.decide(_after(board, middle))
        if decision.verdict == Verdict.UNKNOWN:
            return Verdict.WINNABLE, None
        if decision.verdict == Verdict.WINNABLE:
            won, solution = middle, decision.moves
        else:
            lost = middle
    # The first move of a short solution does something; that of any solution might only put off the choice.
    better = shorten(_after(board, won), solution, budget).moves[0]
    return Verdict.WINNABLE, Blunder(lost, board.history[won], better)


def _after(board: Board, moves: int) -> Board:
    earlier = board.copy()
    for _ in board.history[moves:]:
        earlier.pop()
    return earlier
