"""How much to spend on making a solution short."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from klondike.board import Board
from klondike.moves import Move
from klondike.search.answers.budget import Budget
from klondike.search.limits import Limits

TIDYING_NODES = 50_000
_NODES_AT_A_TIME = 5_000
_TURNS_A_SWEEP = 8  # while proving, one turn in so many looks for a shorter solution instead


class Shortened(NamedTuple):
    """``limit`` names what ended a search for the shortest solution before it was proven."""

    moves: list[Move]
    lower_bound: int
    limit: str | None = None


def tidy(board: Board, moves: Sequence[Move]) -> list[Move]:
    """A solution of ``board`` that is no longer than the winning ``moves``, and has no pointless move."""
    return shorten(board, moves, Budget(Limits()), prove=False).moves


def shorten(board: Board, moves: Sequence[Move], budget: Budget, *, prove: bool) -> Shortened:
    """Spend ``TIDYING_NODES`` positions, or to ``prove`` the shortest, all of ``budget``.

    Ctrl-C ends a proof like a limit, named ``"interrupt"``, so that the best solution is not lost.
    """
    from klondike.search.shortest.shortener import Shortener  # imports numba

    shortener = Shortener(board, moves, budget.limits.memory)
    tidied_at = budget.nodes + TIDYING_NODES
    turns = itertools.cycle([False] * (_TURNS_A_SWEEP - 1) + [True])
    limit = None
    try:
        while not shortener.is_proven and (prove or budget.nodes < tidied_at):
            if limit := "memory" if shortener.is_full else budget.reached_limit():
                break
            nodes = min(_NODES_AT_A_TIME, budget.nodes_left)
            if budget.nodes < tidied_at:
                budget.nodes += shortener.search(min(nodes, tidied_at - budget.nodes), sweeping=True)
            else:
                budget.nodes += shortener.search(nodes, sweeping=next(turns))
    except KeyboardInterrupt:
        if not prove:
            raise
        limit = "interrupt"
    return Shortened(shortener.best_moves(), shortener.lower_bound, limit if prove else None)
