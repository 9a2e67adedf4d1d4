"""How much to spend on making a solution short."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from klondike import shortest
from klondike.analysis.budget import Budget
from klondike.analysis.trimming import trim
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.limits import Limits
from klondike.model.moves import Move, solution_length

if TYPE_CHECKING:
    from klondike.shortest.shortener import Shortener

_FREE_SWEEP_NODES = 40_000
_CLOSE_SWEEP_NODES = {5: 8_000, 8: 8_000, 12: 12_000, 18: 12_000}  # by leeway
_CLOSE_ENOUGH = 1.15  # times the lower bound
MAX_TIDYING_NODES = _FREE_SWEEP_NODES + sum(_CLOSE_SWEEP_NODES.values())
_MAX_TIDYING_MEGABYTES = 128  # room for every child of a sweep

_NODES_PER_TURN = 5_000
_TURNS_PER_SWEEP = 8  # while proving, one turn in so many looks for a shorter solution instead


class Shortened(NamedTuple):
    """``limit`` names what ended a search for the shortest solution before it was proven."""

    moves: list[Move]
    lower_bound: int
    limit: str | None = None


def cards_left(board: Board) -> int:
    """The cards that are not home: a lower bound on any solution's length."""
    return len(DECK) - sum(board.foundations.values())


def tidy(board: Board, moves: Sequence[Move]) -> list[Move]:
    """A solution of ``board`` that is no longer than the winning ``moves``, and has no pointless move."""
    return shorten(board, moves, Budget(Limits())).moves


def shorten(board: Board, moves: Sequence[Move], budget: Budget) -> Shortened:
    """Spend at most ``MAX_TIDYING_NODES`` positions of ``budget``."""
    if shortest.SUPPORTED_RULES.unsupported(board.rules):
        return Shortened(trim(board, moves, budget.is_late), cards_left(board))
    with budget.clock_stopped():
        shortest.load()
    memory = min(budget.limits.memory, _MAX_TIDYING_MEGABYTES)
    shortener = shortest.new_shortener(board, moves, memory)
    _search(shortener, budget, _FREE_SWEEP_NODES, itertools.repeat(True))
    best, lower_bound = shortener.best_moves(), shortener.lower_bound

    # Where few lines win, a free sweep is lost among those that do not. So keep close to the known one.
    for leeway, nodes in _CLOSE_SWEEP_NODES.items():
        if solution_length(best) <= _CLOSE_ENOUGH * lower_bound or budget.reached_limit():
            break
        shortener = shortest.new_shortener(board, best, memory, leeway)
        _search(shortener, budget, nodes, itertools.repeat(True))
        best = shortener.best_moves()
    return Shortened(best, lower_bound)


def prove_shortest(board: Board, known: Shortened, budget: Budget) -> Shortened:
    """Spend all of ``budget`` if need be. Ctrl-C is a limit too, ``"interrupt"``, so that nothing is lost."""
    if solution_length(known.moves) == known.lower_bound:
        return known
    shortener = shortest.new_shortener(board, known.moves, budget.limits.memory)
    try:
        limit = _search(shortener, budget, budget.nodes_left, _mostly_proving())
    except KeyboardInterrupt:
        limit = "interrupt"
    return Shortened(shortener.best_moves(), max(known.lower_bound, shortener.lower_bound), limit)


def _mostly_proving() -> Iterator[bool]:
    return itertools.cycle([False] * (_TURNS_PER_SWEEP - 1) + [True])


def _search(shortener: "Shortener", budget: Budget, nodes: int, sweeps: Iterator[bool]) -> str | None:
    """Expand up to so many ``nodes``, and name the limit that ended it. ``sweeps`` says how, turn by turn."""
    end = budget.nodes + min(nodes, budget.nodes_left)
    while not shortener.is_proven:
        limit = shortener.memory_limit if shortener.is_full else budget.reached_limit()
        if limit or budget.nodes == end:
            return limit
        budget.nodes += shortener.search(min(_NODES_PER_TURN, end - budget.nodes), sweeping=next(sweeps))
    return None
