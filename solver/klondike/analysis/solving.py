"""``klondike.solve``."""

import functools
from dataclasses import replace

from klondike.analysis.blunder import find_blunder
from klondike.analysis.budget import Budget
from klondike.analysis.reasons import explain
from klondike.analysis.result import Result
from klondike.analysis.shortening import prove_shortest, shorten
from klondike.board import Board
from klondike.cards import KING, SUITS
from klondike.errors import KlondikeError
from klondike.limits import DEFAULT_MEMORY_MB, Limits
from klondike.rules import Rules
from klondike.search import Solver
from klondike.search.shortest import new_shortener
from klondike.verdict import Verdict


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search for the shortest solution. ``result`` has the best one found."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


def solve(
    board: Board,
    rules: Rules | None = None,
    *,
    timeout: float | None = None,
    max_nodes: int | None = None,
    memory: int = DEFAULT_MEMORY_MB,
    search: str = "ladder",
    shortest: bool = False,
    review: bool = False,
) -> Result:
    """Decide a deal or a game in progress, under its own rules unless others are given.

    ``timeout`` (seconds), ``max_nodes`` (positions) and ``memory`` (megabytes) limit the whole answer.
    ``shortest`` looks for a proven shortest solution. ``review`` looks through the history of a lost game
    for the move that lost it. ``board`` is not changed.

    >>> import klondike
    >>> result = klondike.solve(klondike.deal(2), klondike.Rules(draw=3), shortest=True)
    >>> print(result.verdict, result.length, result.shortest)
    winnable 107 True
    """
    if not isinstance(board, Board):
        raise KlondikeError(f"solve takes a Board, such as klondike.deal(22), not {type(board).__name__}")
    if not isinstance(rules, Rules | None):
        raise KlondikeError(f"rules must be a klondike.Rules, not {type(rules).__name__}")
    limits = Limits(timeout=timeout, max_nodes=max_nodes, memory=memory)
    board = board.copy(rules)
    result, budget = _decide(board, limits, search)

    if result.verdict == Verdict.WINNABLE:
        shortened = shorten(board, result.moves, budget)
        moves, lower_bound, limit = prove_shortest(board, shortened, budget) if shortest else shortened
        result = replace(result, moves=moves, lower_bound=lower_bound, limit=limit)
    elif result.verdict == Verdict.UNWINNABLE:
        if review and board.history:
            verdict_at_start, blunder = find_blunder(board, budget)
            result = replace(result, verdict_at_start=verdict_at_start, blunder=blunder)
        result = replace(result, _reason=explain(board, budget))

    extra_seconds = max(0.0, budget.seconds - result.seconds)
    result = replace(result, extra_nodes=budget.nodes - result.nodes, extra_seconds=extra_seconds)
    if result.limit == "interrupt":
        raise Interrupted(result)
    return result


@functools.cache
def _load_kernels() -> None:
    """Answer a game that is already won, which uses every kernel."""
    won = Board(columns=[[]] * 7, face_down=[0] * 7, foundations=dict.fromkeys(SUITS, KING))
    Solver(won.rules).decide(won)
    new_shortener(won, [], memory=1)


def _decide(board: Board, limits: Limits, search: str) -> tuple[Result, Budget]:
    """The bare verdict, and what is left of the limits. The clock starts once all is compiled."""
    solver = Solver(board.rules, limits, search)
    _load_kernels()
    budget = Budget(limits, search)
    decision = solver.decide(board)
    budget.nodes = decision.nodes
    result = Result(
        deal=board.name,
        rules=board.rules,
        verdict=decision.verdict,
        nodes=decision.nodes,
        seconds=decision.seconds,
        moves=decision.moves,
        limit=decision.limit,
    )
    return result, budget
