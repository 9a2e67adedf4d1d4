"""``klondike.solve``."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from klondike import shortest as shortest_search
from klondike.analysis.blunder import find_blunder
from klondike.analysis.budget import Budget
from klondike.analysis.compiling import compile_ahead, decide_uncompiled
from klondike.analysis.reasons.explaining import explain
from klondike.analysis.result import Interrupted, Result
from klondike.analysis.shortening import cards_left, prove_shortest, shorten, shorten_best_score
from klondike.errors import KlondikeError
from klondike.model.board import Board, require_board
from klondike.model.limits import DEFAULT_MEMORY_MB, Limits
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict
from klondike.processes import available_cores
from klondike.search import Decision


@dataclass(frozen=True, kw_only=True)
class Extras:
    """What is wanted besides the verdict. ``solve`` describes each."""

    shortest: bool = False
    review: bool = False
    verdict_only: bool = False
    best_score: bool = False
    certificate: bool = False

    def __post_init__(self) -> None:
        if self.shortest and self.verdict_only:
            raise KlondikeError("ask for the shortest solution or for the verdict only, not both")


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
    verdict_only: bool = False,
    best_score: bool = False,
    certificate: bool = False,
) -> Result:
    """Decide a deal or a game in progress, under its own rules unless others are given.

    ``timeout`` (seconds), ``max_nodes`` (positions) and ``memory`` (megabytes) limit the whole answer.
    ``shortest`` looks for a proven shortest solution. ``review`` looks through the history of a lost game
    for the move that lost it. ``verdict_only`` skips the shortening, the reason and the review; a win's
    moves are replayed when they are read. ``best_score`` finds the most cards that can go home, and moves
    that bring them. ``certificate`` writes the proof of a loss. ``board`` is not changed.

    With unseen cards, "unwinnable" holds however they lie. Otherwise the verdict is "unknown", with moves
    that show one, and the share of their layouts that can be won. A lone unseen card is deduced.

    >>> import klondike
    >>> result = klondike.solve(klondike.deal(2), klondike.Rules(draw=3), shortest=True)
    >>> print(result.verdict, result.length, result.shortest)
    winnable 107 True
    """
    require_board(board, "solve")
    if not isinstance(rules, Rules | None):
        raise KlondikeError(f"rules must be a klondike.Rules, not {type(rules).__name__}")
    budget = Budget(Limits(timeout=timeout, max_nodes=max_nodes, memory=memory), search)
    extras = Extras(
        shortest=shortest,
        review=review,
        verdict_only=verdict_only,
        best_score=best_score,
        certificate=certificate,
    )
    return answer(board.copy(rules), budget, extras)


def answer(
    board: Board, budget: Budget, extras: Extras, on_verdict: Callable[[Result], None] | None = None
) -> Result:
    """The whole answer for ``board``. ``on_verdict`` is handed the bare verdict as soon as it is known."""
    if board.unknown and (board := with_lone_card_deduced(board)).unknown:
        from klondike.analysis.unseen.answering import answer_with_unseen

        if extras.best_score or extras.certificate:
            board.require_known("the best score" if extras.best_score else "a certificate")
        return answer_with_unseen(board, budget, extras.verdict_only, on_verdict)
    if extras.shortest:
        shortest_search.SUPPORTED_RULES.require(board.rules)
    with budget.clock_stopped():
        early = decide_uncompiled(board, budget) if on_verdict and not extras.best_score else None
        if not extras.verdict_only and available_cores() > 1:
            is_lost = bool(early and early.verdict == Verdict.UNWINNABLE)
            compile_ahead(board.rules, shortener=not is_lost, proofs=is_lost)
        if on_verdict and early:
            on_verdict(_result_of(board, early, best_score=False))
            on_verdict = None
    decision = budget.most_home(board) if extras.best_score else budget.decide(board)
    result = _result_of(board, decision, extras.best_score)
    if on_verdict:
        with budget.clock_stopped():
            on_verdict(result)
    if extras.verdict_only and not extras.certificate:
        return result

    if result.verdict == Verdict.WINNABLE and not extras.verdict_only:
        result = _with_short_moves(result, board, budget, extras)
    elif result.moves and not extras.verdict_only:
        result = replace(result, moves=shorten_best_score(board, result.moves, budget))
    if result.verdict == Verdict.UNWINNABLE and extras.certificate:
        from klondike.analysis.certificates.writing import certify

        text, limit = certify(board, budget)
        result = replace(result, certificate=text, limit=limit or result.limit)
    if result.verdict == Verdict.UNWINNABLE and not extras.verdict_only:
        result = _with_reason(result, board, budget, extras)

    extra_seconds = max(0.0, budget.seconds - result.seconds)
    result = replace(result, extra_nodes=budget.nodes - result.nodes, extra_seconds=extra_seconds)
    if result.limit == "interrupt":
        raise Interrupted(result)
    return result


def with_lone_card_deduced(board: Board) -> Board:
    if len(board.unknown) != 1:
        return board
    logging.getLogger("klondike").info(
        "Only one place is unseen, so %s was deduced to lie there.", *board.unknown
    )
    known = board.copy()
    known.unknown = frozenset()
    return known


def _result_of(board: Board, decision: Decision, best_score: bool) -> Result:
    return Result(
        deal=board.name,
        rules=board.rules,
        verdict=decision.verdict,
        nodes=decision.nodes,
        seconds=decision.seconds,
        moves=decision.line,
        lower_bound=cards_left(board) if decision.verdict == Verdict.WINNABLE else None,
        limit=decision.limit,
        most_home=decision.home if best_score else None,
        most_home_bound=decision.home_bound if best_score else None,
    )


def _with_short_moves(result: Result, board: Board, budget: Budget, extras: Extras) -> Result:
    shortened = shorten(board, result.moves, budget)
    moves, lower_bound, limit = prove_shortest(board, shortened, budget) if extras.shortest else shortened
    return replace(result, moves=moves, lower_bound=lower_bound, limit=limit)


def _with_reason(result: Result, board: Board, budget: Budget, extras: Extras) -> Result:
    if extras.review and board.history:
        verdict_at_start, blunder = find_blunder(board, budget)
        result = replace(result, verdict_at_start=verdict_at_start, blunder=blunder)
    return replace(result, _reason=explain(board, budget, offer_certificate=not extras.certificate))
