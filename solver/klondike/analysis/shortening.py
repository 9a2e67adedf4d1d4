"""How much to spend on making a solution short."""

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
_LEAST_WIDTH, _LEAST_WIDTH_IF_KIND = 300, 1200  # kind rules have many more lines of nearly one length
_WIDTH_PER_SQUARED_GAP, _WIDTH_PER_SQUARED_GAP_AT_DRAW_1 = 1.5, 4  # where the bound is tighter
_WIDENING, _MAX_WIDE_BEAMS = 3, 3
_STRONG_PULL, _WEAK_PULL = 10, 3  # in moves. Where few lines win, only those near a known one are found
_PULLED_SHARE = 8  # a pulled beam is so many times narrower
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
    """A narrow beam measures the gap to the lower bound, which sets the width of the next.

    A beam that falls short of a known line has dropped the good positions, so the next is wider still.
    """
    last_node = budget.nodes + min(MAX_TIDYING_NODES - _BRIEF_PROOF_NODES, budget.nodes_left)

    def widest() -> int:
        is_over = shortener.is_proven or budget.reached_limit()
        return 0 if is_over else (last_node - budget.nodes) // shortener.max_layers

    def finds_line(width: int, pull: int = 0) -> bool:
        """With a pull, a shorter one. Without, one as short will do."""
        known = shortener.moves
        if width := min(width, widest()):
            shortener.search(budget, width=width, pull=pull, below=shortener.length + (0 if pull else 1))
        return shortener.moves is not known

    def polish(width: int, pull: int) -> None:
        while finds_line(width, pull):
            pass

    if not (is_found := finds_line(_FIRST_WIDTH)):
        shortener.tidy()
        polish(_FIRST_WIDTH, _STRONG_PULL)
    is_kind = rules.build == "any-suit" or rules.spaces == "any"
    scale = _WIDTH_PER_SQUARED_GAP_AT_DRAW_1 if rules.draw == 1 else _WIDTH_PER_SQUARED_GAP
    gap = shortener.length - shortener.lower_bound
    width = max(int(scale * gap * gap), _LEAST_WIDTH_IF_KIND if is_kind else _LEAST_WIDTH)
    for _ in range(_MAX_WIDE_BEAMS):
        if widest() <= _FIRST_WIDTH:
            return
        width *= 1 if is_found else _WIDENING
        if not (is_found := finds_line(width)):
            polish(width // _PULLED_SHARE, _STRONG_PULL)
        length = shortener.length
        polish(width // _PULLED_SHARE, _WEAK_PULL)
        if is_found := is_found and length - shortener.length <= 1:
            return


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
        elif (width := (budget.nodes - start) // shortener.max_layers) > _LEAST_WIDTH:
            for pull in (_WEAK_PULL, 0):
                if not shortener.is_proven:
                    shortener.search(budget, width=width // 2, pull=pull)
    return None
