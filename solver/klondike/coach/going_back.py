"""The plans for a player who can undo. docs/internals/unseen.md says why they win every winnable deal.

Each plan shows a new card or wins. All the rest is about keeping the user's moves and undos few.
"""

import bisect
import functools
from collections.abc import Callable, Iterator

import numpy as np

from klondike.analysis.budget import Budget
from klondike.analysis.reasons.explaining import explain, explain_unseen
from klondike.analysis.shortening import cards_left, shorten
from klondike.analysis.unseen.advising import knows_only_what_shows, with_the_stock_seen
from klondike.analysis.unseen.layouts import Layouts, laid_out, some_layouts, soon_won, without_peeking
from klondike.analysis.unseen.losses import Loss, prospects_of
from klondike.analysis.unseen.showing import (
    can_show_a_card,
    follow_to_a_card,
    until_a_card_shows,
    ways_to_show_a_card,
)
from klondike.coach.plans import Plan
from klondike.model.board import Board
from klondike.model.limits import Limits
from klondike.model.moves import FOUNDATION, Move
from klondike.model.replay import try_home, try_tableau
from klondike.model.rules import Rules
from klondike.model.verdict import WON, Verdict
from klondike.notation.layout import is_fresh
from klondike.players import SUPPORTED_RULES
from klondike.players.built_in import new_adviser
from klondike.players.expert.adviser import Adviser

_LIMITS = Limits(max_nodes=300_000_000)  # for one plan: a minute or two
_PROSPECT_LIMITS = Limits(max_nodes=4_000_000)  # a longer proof is slower than a look at another card
_GLIMPSES, _GLIMPSE_NODES = 12, 1_000  # the layouts that must all look lost before the expert is left
_WINNABLE_LAYOUTS = 24
_MODEL_LAYOUTS, _MODEL_LIMITS = 2, Limits(max_nodes=12_000)  # those whose own short win is tried as a way on
# In moves: what it costs to find a line lost later, to make up a move taken back, and to play a move.
_COST_OF_A_LOSS = 100
_COST_OF_MAKING_UP = 0.6
_COST_OF_A_DRAW, _COST_OF_A_CARD_MOVE = 0.7, 0.2  # most card moves are needed anyway

_TO_SEE = "to see another card"
_UNDECIDED = "The search reached its limits, and could not tell whether there is a way on."
_EARLIER = (
    "An earlier position may still be won. Restart the deal and type restart, or undo further and type join."
)


def plan_with_undo(board: Board) -> Plan:
    """Assumes that the stock is known, that every card in view is named, and that a lone one is deduced."""
    board, budget = without_peeking(board), Budget(_LIMITS)
    if not board.unknown:
        return _win(board, budget)
    has_only_looked = board.rules.passes and not board.stock and all(not move.card for move in board.history)
    start = board.root() if has_only_looked else board
    if (moves := _experts_way(start)) and _may_be_won(start, budget):
        return _plan(board, len(start.history), _taking_cards_in_passing(start, moves, budget), _TO_SEE)
    loss, _, share = prospects_of(board.root(), Budget(_PROSPECT_LIMITS), enough=_WINNABLE_LAYOUTS)
    if loss:
        return _lost(board, loss)
    if share and len(share.won):
        return _keep_the_wins(board, share.won[:_WINNABLE_LAYOUTS], budget) or _explore(board, budget)
    return _explore(board, budget)


def starts_with_the_deal(board: Board) -> bool:
    """Whether the history goes back to where a restart leads."""
    root = board.root()
    return is_fresh(root) and not root.recycles


def _experts_way(board: Board) -> list[Move]:
    """Its moves to the next card, unless it lacks these rules or a card that the coach knows."""
    as_shown = with_the_stock_seen(board)
    if SUPPORTED_RULES["expert"].unsupported(board.rules) or not knows_only_what_shows(as_shown):
        return []
    moves = _expert(as_shown.rules).decide(as_shown)
    return moves if board.followed_by(moves).unnamed() else []


@functools.cache
def _expert(rules: Rules) -> Adviser:
    return new_adviser(rules, best_score=False, is_brisk=True)


def _taking_cards_in_passing(board: Board, moves: list[Move], budget: Budget) -> list[Move]:
    """The expert leaves a card in the stock until it is needed, as draws cost it nothing. They tire a user.

    So play each card that the line draws past, if the rest can still be played and no sampled win is lost.
    """
    if board.rules.passes:  # then it counts its draws already
        return moves
    layouts, winnable = some_layouts(board, _WINNABLE_LAYOUTS), None
    game, rest = board.without_history(), moves
    while rest:
        if not rest[0].card and game.waste and (line := _with_the_top_card_played(game, rest)):
            if winnable is None:
                winnable = layouts[soon_won(board.followed_by(moves), layouts, budget)]
            if soon_won(game.followed_by(line), winnable, budget).all():
                rest = line
        game.push(rest[0])
        rest = rest[1:]
    return game.history


def _with_the_top_card_played(board: Board, moves: list[Move]) -> list[Move]:
    """``moves`` after playing the card on the waste, unless that is impossible or makes them longer."""
    card, game = board.waste[-1], board.without_history()
    planned = next((move for move in moves if move.card == card), None)
    may_go_home = not planned or planned.target == FOUNDATION
    is_played = (may_go_home and try_home(game, card)) or try_tableau(game, card)
    if is_played and follow_to_a_card(game, [move for move in moves if move is not planned]):
        return game.history if len(game.history) <= len(moves) + 1 else []
    return []


def _may_be_won(board: Board, budget: Budget) -> bool:
    layouts = some_layouts(board, _GLIMPSES)
    return any(WON in budget.decide_layouts(board, part, _GLIMPSE_NODES) for part in np.split(layouts, [2]))


def _win(board: Board, budget: Budget) -> Plan:
    """From the latest position that can be won, or from the first if that is quicker."""
    verdict = budget.decide(board.root()).verdict
    if verdict != Verdict.WINNABLE:
        return _lost(board, None) if verdict == Verdict.UNWINNABLE else Plan([], _UNDECIDED)

    def plan_from(place: int) -> Plan:
        start, unlimited = board.after(place), Budget(Limits())
        return _plan(
            board, place, shorten(start, unlimited.decide(start).moves, unlimited).moves, "this wins"
        )

    latest = _latest(board, lambda start: budget.decide(start).verdict == Verdict.WINNABLE)
    plan = plan_from(latest)
    if latest and _taps(plan) > 1.6 * cards_left(board.root()):  # fewer than a whole game takes
        plan = min(plan, plan_from(0), key=_taps)
    return plan


def _keep_the_wins(board: Board, layouts: Layouts, budget: Budget) -> Plan | None:
    """Go back as little as saves most of the winnable ``layouts``, and on to a card so as to keep them."""
    played = len(board.history)
    still_won = _still_won(board, layouts, budget)

    def cost_of_place(place: int) -> float:
        going_back = _taps(_plan(board, place, [], "")) + _COST_OF_MAKING_UP * (played - place)
        return going_back + _COST_OF_A_LOSS * (1 - len(still_won[place]) / len(layouts))

    place = min((place for place, won in still_won.items() if len(won)), key=cost_of_place)
    start = board.after(place)

    def cost_of_way(moves: list[Move]) -> float:
        kept = soon_won(start.followed_by(moves), still_won[place], budget).mean()
        playing = sum(_COST_OF_A_CARD_MOVE if move.card else _COST_OF_A_DRAW for move in moves)
        return playing + _COST_OF_A_LOSS * (1 - float(kept))

    ways = [list(way) for way in dict.fromkeys(map(tuple, _ways_on(start, still_won[place], budget))) if way]
    if not ways:
        return None
    return _plan(board, place, min(ways, key=cost_of_way) if len(ways) > 1 else ways[0], _TO_SEE)


def _still_won(board: Board, layouts: Layouts, budget: Budget) -> dict[int, Layouts]:
    """The ``layouts`` that can be won at each place. One that is lost stays lost, so each is bisected."""
    places = _places(board)
    lost_from = np.full(len(layouts), len(places))
    spans = [(1, len(places), np.arange(len(layouts)))]
    while spans:
        low, high, rows = spans.pop()
        if low == high:
            lost_from[rows] = low
        elif len(rows):
            middle = high - 1 if high == len(places) else (low + high) // 2  # most are never lost
            won = soon_won(board.after(places[middle]), layouts[rows], budget)
            spans += [(low, middle, rows[~won]), (middle + 1, high, rows[won])]
    return {place: layouts[lost_from > index] for index, place in enumerate(places)}


def _ways_on(board: Board, winnable: Layouts, budget: Budget) -> Iterator[list[Move]]:
    yield _experts_way(board)
    yield from ways_to_show_a_card(board, can_show_a_card(board, budget).moves, budget)
    for layout in winnable[:_MODEL_LAYOUTS]:
        known = laid_out(board, layout)
        if moves := budget.decide(known).moves:
            yield until_a_card_shows(board, shorten(known, moves, Budget(_MODEL_LIMITS)).moves)


def _explore(board: Board, budget: Budget) -> Plan:
    """No layout seems to be won, so take the cheapest look at another card."""
    if can_show_a_card(board.root(), budget).verdict == Verdict.UNWINNABLE:
        return _lost(board, Loss.NO_CARD_SHOWS)
    latest = _latest(board, lambda start: can_show_a_card(start, budget).verdict == Verdict.WINNABLE)
    plans = []
    for place in dict.fromkeys((latest, 0)):
        start = board.after(place)
        if moves := can_show_a_card(start, budget).moves:
            plans.append(_plan(board, place, ways_to_show_a_card(start, moves, budget)[0], _TO_SEE))
    return min(plans, key=_taps, default=Plan([], _UNDECIDED))


def _lost(board: Board, loss: Loss | None) -> Plan:
    """There is no ``loss`` to name if every card is known."""
    root, budget = board.root(), Budget(_PROSPECT_LIMITS)
    whatever = ", whatever the unseen cards are" if board.unknown else ""
    reason = (explain_unseen(root, loss.value, budget) if loss else explain(root, budget)).text
    if starts_with_the_deal(board):
        return Plan([], f"This deal cannot be won{whatever}. From its start:\n{reason}")
    joined = f"The game cannot be won from where the coach joined it{whatever}. From there:"
    return Plan([], f"{joined}\n{reason}\n{_EARLIER}")


def _places(board: Board) -> list[int]:
    """The lengths of the history that are worth going back to: a draw can only lose chances."""
    history = board.history
    return sorted({0, len(history), *(place for place, move in enumerate(history, 1) if move.card)})


def _latest(board: Board, holds: Callable[[Board], bool]) -> int:
    """The last place at which something holds, which does at the first and never comes true again."""
    if holds(board):
        return len(board.history)
    places = _places(board)
    first_failure = bisect.bisect(places, False, lo=1, key=lambda place: not holds(board.after(place)))
    return places[first_failure - 1]


def _plan(board: Board, place: int, moves: list[Move], remark: str) -> Plan:
    """The quickest way to play ``moves`` after the first ``place`` of the history."""
    history = board.history
    line = history[:place] + moves
    while place < min(len(history), len(line) - 1) and history[place] == line[place]:
        place += 1
    if 1 + place < len(history) - place and starts_with_the_deal(board):
        return Plan(line, remark, len(history), restarts=True)
    return Plan(line[place:], remark, len(history) - place)


def _taps(plan: Plan) -> int:
    return (1 if plan.restarts else plan.back) + len(plan.moves)
