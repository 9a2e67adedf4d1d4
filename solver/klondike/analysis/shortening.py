"""How much to spend on making a solution short."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from klondike import shortest
from klondike.analysis.budget import Budget
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.limits import Limits
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.processes import available_cores

if TYPE_CHECKING:
    from klondike.shortest.shortener import Shortener

# Work is counted in positions and not in seconds, so that any machine gives the same moves.
MAX_TIDYING_NODES = 600_000
_FIRST_WIDTH = 150
_PULLS = (10, 3, 0)  # in turn, in moves. Where few lines win, only those near a known one are found
_GAP_PER_PULL = 2  # a stronger pull than this leaves no room to differ
_LEAST_NODES, _LEAST_NODES_IF_KIND = 12_000, 45_000  # kind rules have many more lines of nearly one length
_NODES_PER_CUBED_GAP = 5  # between the length and the lower bound
_BRIEF_PROOF_NODES = 12_000

_MOVES_PER_PROOF = 8  # by which each complete search raises the bound, at ten times the cost or so


class Shortened(NamedTuple):
    """``limit`` names what ended a search for the shortest solution before it was proven."""

    moves: list[Move]
    lower_bound: int
    limit: str | None = None


def cards_left(board: Board) -> int:
    """The cards that are not home: a lower bound on any solution's length."""
    return len(DECK) - sum(board.foundations.values())


def tidy(board: Board, moves: Sequence[Move]) -> list[Move]:
    """A short solution of ``board``, no longer than the winning ``moves``."""
    return shorten(board, moves, Budget(Limits())).moves


def shorten(board: Board, moves: Sequence[Move], budget: Budget) -> Shortened:
    """Shorten winning ``moves``, with at most ``MAX_TIDYING_NODES`` positions of ``budget``."""
    shortener = _new_shortener(board, moves, budget)
    if not shortener.wins:
        raise KlondikeError("these moves do not win the game")
    _improve(shortener, board.rules, budget)
    if not budget.reached_limit():  # which raises the lower bound, and proves the easiest lengths
        brief = Budget(
            Limits(max_nodes=min(_BRIEF_PROOF_NODES, budget.nodes_left), memory=budget.limits.memory)
        )
        _prove(shortener, brief)
        budget.nodes += brief.nodes
    return Shortened(shortener.moves, shortener.lower_bound)


def shorten_best_score(board: Board, moves: Sequence[Move], budget: Budget) -> list[Move]:
    """Like ``shorten``, for a line that brings home the same cards as ``moves``."""
    shortener = _new_shortener(board, moves, budget)
    _improve(shortener, board.rules, budget)
    return shortener.moves


def prove_shortest(board: Board, known: Shortened, budget: Budget) -> Shortened:
    """Spend all of ``budget`` if need be. Ctrl-C is a limit too, ``"interrupt"``, so that nothing is lost."""
    shortener = shortest.new_shortener(board, known.moves, available_cores())
    shortener.lower_bound = known.lower_bound
    try:
        limit = _prove(shortener, budget)
    except KeyboardInterrupt:
        limit = "interrupt"
    return Shortened(shortener.moves, shortener.lower_bound, limit)


def _new_shortener(board: Board, moves: Sequence[Move], budget: Budget) -> "Shortener":
    with budget.clock_stopped():
        shortest.load()
    return shortest.new_shortener(board, moves)


def _improve(shortener: "Shortener", rules: Rules, budget: Budget) -> None:
    """Search with each pull in turn, for as long as it gains, and then more widely."""
    shortener.tidy()
    is_kind = rules.build == "any-suit" or rules.spaces == "any"
    least = _LEAST_NODES_IF_KIND if is_kind else _LEAST_NODES
    start, width, pull, pulls = budget.nodes, _FIRST_WIDTH, 0, itertools.cycle(_PULLS)
    while not shortener.is_proven and not budget.reached_limit():
        length, spent = shortener.length, budget.nodes - start
        if spent > least + _NODES_PER_CUBED_GAP * (length - shortener.lower_bound) ** 3:
            return
        left = min(MAX_TIDYING_NODES - _BRIEF_PROOF_NODES - spent, budget.nodes_left)
        width = min(width, left // shortener.max_layers)
        if not width or shortener.search(budget, width=width, pull=pull):
            return
        if not pull or shortener.length == length:
            gap = shortener.length - shortener.lower_bound
            pull = next(each for each in pulls if _GAP_PER_PULL * each <= gap)
            width *= 1 if pull else 3


def _prove(shortener: "Shortener", budget: Budget) -> str | None:
    """Search completely below ever higher lengths, and between those searches look for a shorter line."""
    step, limit = _MOVES_PER_PROOF, None
    while not shortener.is_proven:
        start, bound, length = budget.nodes, shortener.lower_bound, shortener.length
        below = length - (length - bound - 1) // step * step  # so that the last search ends at the length
        limit = budget.reached_limit() or shortener.search(budget, below=below)
        if limit in ("memory", "system_memory") and below > bound + 1:
            step = (below - bound) // 2
        elif limit:
            return limit
        elif (width := (budget.nodes - start) // shortener.max_layers) > _FIRST_WIDTH:
            for pull in _PULLS[-2:]:
                if not shortener.is_proven:
                    shortener.search(budget, width=width // 2, pull=pull)
    return None
