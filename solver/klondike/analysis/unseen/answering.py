"""``klondike.solve`` for a board with two or more unseen cards."""

from collections.abc import Callable
from dataclasses import replace

from klondike.analysis.budget import Budget
from klondike.analysis.reasons.explaining import explain_unseen
from klondike.analysis.result import UNSEEN_CARDS, Result
from klondike.analysis.unseen.layouts import Layouts, soon_won, without_peeking
from klondike.analysis.unseen.losses import prospects_of
from klondike.analysis.unseen.showing import ways_to_show_a_card
from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.verdict import Verdict

_LAYOUTS_PER_WAY = 32


def answer_with_unseen(
    board: Board, budget: Budget, verdict_only: bool, on_verdict: Callable[[Result], None] | None
) -> Result:
    board = without_peeking(board)
    loss, showing, share = prospects_of(board, budget)
    verdict = Verdict.UNWINNABLE if loss else Verdict.UNKNOWN
    result = Result(
        deal=board.name, rules=board.rules, verdict=verdict, nodes=budget.nodes, seconds=budget.seconds
    )
    if share and not loss:
        # Once a layout is won, no amount of search could prove a loss.
        limit = showing.limit or (None if len(share.won) else budget.reached_limit())
        if not limit and not len(share.won) and share.undecided and budget.limits.max_nodes:
            limit = "max_nodes"  # each layout had only a part of them
        result = replace(result, moves=showing.moves, limit=limit or UNSEEN_CARDS)
        if share.tried > share.undecided:
            result = replace(
                result,
                winnable_share=share.estimate,
                winnable_share_interval=share.interval,
                layouts_tried=share.tried,
            )
    if on_verdict:
        with budget.clock_stopped():
            on_verdict(result)
    if verdict_only:
        return result
    if loss:
        result = replace(result, _reason=explain_unseen(board, loss.value, budget))
    elif share and result.moves:
        result = replace(result, moves=_best_way(board, result.moves, share.won[:_LAYOUTS_PER_WAY], budget))
    return replace(
        result, extra_nodes=budget.nodes - result.nodes, extra_seconds=budget.seconds - result.seconds
    )


def _best_way(board: Board, known: list[Move], winnable: Layouts, budget: Budget) -> list[Move]:
    """The shortest way to show a card, of those that keep at least half as many wins as any does."""
    ways = ways_to_show_a_card(board, known, budget)
    kept = [soon_won(board.followed_by(way), winnable, budget).sum() for way in ways]
    return next(way for way, wins in zip(ways, kept, strict=True) if 2 * wins >= max(kept))
