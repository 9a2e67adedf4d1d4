"""``klondike.advise``: the expert's choices, judged by all that the player knows.

The expert sees only what lies face up. Where face-down cards are known too, the search says how many
layouts each choice can still win, and the expert how much of that a player who must guess will get.
"""

from collections.abc import Callable
from dataclasses import replace

from klondike import players
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import shorten
from klondike.analysis.unseen.layouts import laid_out, some_layouts, soon_won, without_peeking
from klondike.analysis.unseen.losses import prospects_of
from klondike.analysis.unseen.showing import until_a_card_shows
from klondike.model.board import Board, require_board
from klondike.model.cards import DECK
from klondike.model.limits import Limits, Stop
from klondike.model.rules import MAX_PASSES
from klondike.model.verdict import Verdict
from klondike.players import Advice
from klondike.players.protocol import require_flag, require_stop
from klondike.players.ranking import Ranking

_LIMITS = Limits(max_nodes=30_000_000)
_PROOF_LIMITS = Limits(max_nodes=4_000_000)  # about a second
_LAYOUTS = 120  # which is all those of five cards
_MAX_CHOICES = 12
_MIN_SHARE = 0.05  # a smaller one is too uncertain to divide by


def advise(board: Board, *, best_score: bool = False, stop: Callable[[], bool] | None = None) -> Ranking:
    """The ways to go on from ``board``, best first, found without reading an unseen card.

    If some cards are ``unknown``, all the others count as known, face down or not. If none is, the advice
    uses only what a player would have seen.

    Best is the highest chance of winning or, with ``best_score``, the most cards home. The estimates assume
    that the unseen cards lie at random, and expert play without undo from there on. The list is empty if the
    game is won, or if nothing useful was found. If ``stop()`` comes true, the estimates so far are returned.
    """
    require_board(board, "advise")
    require_flag("best_score", best_score)
    require_stop(stop)
    if not board.unknown:
        return players.advise(board, best_score=bool(best_score), stop=stop)
    return advise_knowing(board, bool(best_score), stop)


def advise_knowing(board: Board, best_score: bool, stop: Stop | None) -> Ranking:
    """As ``advise``, but every card that is not ``unknown`` is known, even if none is."""
    if knows_only_what_shows(board):
        return players.advise(board, best_score=best_score, stop=stop)
    players.check_player("expert", board.rules)
    board, budget = without_peeking(board), Budget(_LIMITS)
    if not board.unknown:
        return _by_solving(board, best_score, budget)
    is_lost = prospects_of(board, Budget(_PROOF_LIMITS), enough=1).loss is not None
    if is_lost and not best_score:
        return Ranking([], board, best_score, knows_more=True, is_lost=True)
    as_shown = with_the_stock_seen(board)
    choices: list[Advice] = players.advise(as_shown, best_score=best_score, stop=stop)
    if is_lost:
        choices = [_with_chance(choice, 0.0, board) for choice in choices]
    elif not knows_only_what_shows(as_shown):
        choices = _judged(choices, board, Board.from_view(as_shown.view()), Budget(_LIMITS), stop)
    return Ranking(choices, board, best_score, knows_more=True, is_lost=is_lost)


def knows_only_what_shows(board: Board) -> bool:
    return len(board.view().unseen_cards()) == len(board.unknown)


def with_the_stock_seen(board: Board) -> Board:
    """To the expert a limited stock is unseen until a recycle. So a known one has had an extra pass."""
    if board.rules.passes is None or board.recycles or not board.unknown.isdisjoint(board.stock):
        return board
    seen = board.copy(replace(board.rules, passes=min(board.rules.passes + 1, MAX_PASSES)))
    seen.recycles = 1
    return seen


def _by_solving(board: Board, best_score: bool, budget: Budget) -> Ranking:
    decision = budget.most_home(board) if best_score else budget.decide(board)
    if decision.verdict == Verdict.WINNABLE:
        choices = [Advice(shorten(board, decision.moves, budget).moves, 1.0, float(len(DECK)))]
    else:
        choices = [Advice(decision.moves, 0.0, float(decision.home or 0))] if decision.moves else []
    is_lost = decision.verdict == Verdict.UNWINNABLE
    return Ranking(choices, board, best_score, knows_more=True, is_lost=is_lost)


def _judged(
    choices: list[Advice], board: Board, blind: Board, budget: Budget, stop: Stop | None
) -> list[Advice]:
    """A chance is the share of layouts left winnable, times the part of such a share that the expert wins.

    That part nears 1 as fewer of the face-down cards are left to guess.
    """
    layouts, blind_layouts = some_layouts(board, _LAYOUTS), some_layouts(blind, _LAYOUTS)
    guesswork = len(board.unknown) / len(blind.unknown)
    missed = soon_won(board, layouts, budget)
    judged, parts = [], []
    for choice in choices[:_MAX_CHOICES]:
        won = soon_won(board.followed_by(choice.moves), layouts, budget)
        blind_share = soon_won(blind.followed_by(choice.moves), blind_layouts, budget).mean()
        parts.append(min(1.0, choice.chance / max(blind_share, _MIN_SHARE)) ** guesswork)
        judged.append(_with_chance(choice, float(won.mean() * parts[-1]), board))
        missed &= ~won
        if stop and stop():
            break
    if missed.any():  # the known cards may call for a line that the expert thinks little of
        known = laid_out(board, layouts[missed][0])
        moves = until_a_card_shows(board, shorten(known, budget.decide(known).moves, budget).moves)
        chance = float(soon_won(board.followed_by(moves), layouts, budget).mean() * max(parts, default=1.0))
        like = choices[0] if choices else Advice([], 1.0, len(DECK))
        if moves and moves not in [choice.moves for choice in judged]:
            judged.append(_with_chance(replace(like, moves=moves), chance, board))
    return judged


def _with_chance(choice: Advice, chance: float, board: Board) -> Advice:
    """The cards home in a lost game are as the expert expects."""
    home = len(board.home_cards())
    if_lost = (
        (choice.mean_home - len(DECK) * choice.chance) / (1 - choice.chance) if choice.chance < 1 else home
    )
    return Advice(choice.moves, chance, chance * len(DECK) + (1 - chance) * max(if_lost, home))
