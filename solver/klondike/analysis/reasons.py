"""Why a game cannot be won, in a player's words. A reason says only what was proven."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.stuck_cards import StuckCards, Wait
from klondike.board import Board
from klondike.cards import Card
from klondike.moves import COLUMNS
from klondike.rules import Rules
from klondike.verdict import Verdict

NODES_PER_QUESTION = 1_000_000
_EXHAUSTED = "Every way to play it was tried or ruled out, and none wins."


class Reason(NamedTuple):
    """``text`` has a paragraph a line. ``winnable_with`` lists rules under which the same position is won."""

    cause: Literal["stuck_cards", "any_stock_order", "stock_order", "search"]
    text: str
    knot: tuple[Wait, ...] = ()
    never_turned_up: tuple[Card, ...] = ()
    winnable_with: tuple[Rules, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "reason": self.text,
            "cause": self.cause,
            "stuck": [_wait_json(wait) for wait in self.knot],
            "never_turned_up": _names(self.never_turned_up),
            "winnable_with": [rules.to_json() for rules in self.winnable_with],
        }


def explain(board: Board, budget: Budget) -> Reason:
    """The reason for a ``board`` that is known to be lost."""
    cards = StuckCards(board)
    if cards.stuck:
        return _stuck_cards(cards)
    reason = _part_of_the_stock(board, budget)
    for words, rules in _kinder_rules(board.rules, reason.cause):
        if budget.decide(board.copy(rules), NODES_PER_QUESTION).verdict == Verdict.WINNABLE:
            text = f"{reason.text}\nAs the cards lie, it could be won {words}."
            reason = reason._replace(text=text, winnable_with=(*reason.winnable_with, rules))
    return reason


def _part_of_the_stock(board: Board, budget: Budget) -> Reason:
    """Draw 1 with unlimited passes is won exactly when some order of the stock wins under any rules."""
    if not board.stock and not board.waste:
        return Reason("search", _EXHAUSTED)
    at_hand = dataclasses.replace(board.rules, draw=1, passes=None)
    verdict = Verdict.UNWINNABLE
    if at_hand != board.rules:
        verdict = budget.decide(board.copy(at_hand), NODES_PER_QUESTION).verdict
    stock = "the stock and waste" if board.waste else "the stock"
    if verdict == Verdict.UNWINNABLE:
        return Reason(
            "any_stock_order",
            f"It is lost whatever the order of {stock}: even if any of those cards could be taken at any "
            "time, no way of playing would clear the tableau.",
        )
    if verdict == Verdict.WINNABLE:
        return Reason(
            "stock_order",
            f"It is lost only through the order of {stock}: with those cards in another order, the same "
            "tableau could be won under the same rules.",
        )
    return Reason("search", f"{_EXHAUSTED} Whether another order of {stock} would win was not settled.")


def _kinder_rules(rules: Rules, cause: str) -> Iterable[tuple[str, Rules]]:
    if rules.passes is not None and cause == "stock_order":
        yield "with unlimited passes", dataclasses.replace(rules, passes=None)
    if not rules.worry_back:
        yield "if cards could come back from the foundations", dataclasses.replace(rules, worry_back=True)


def _stuck_cards(cards: StuckCards) -> Reason:
    knot = cards.smallest_knot()
    lines = [_describe(wait, knot, cards) for wait in knot]
    if cards.buried:
        lines.append(f"Whatever is played, these cards stay face down: {' '.join(_names(cards.buried))}.")
    return Reason("stuck_cards", "\n".join(lines), tuple(knot), tuple(cards.buried))


def _describe(wait: Wait, knot: list[Wait], cards: StuckCards) -> str:
    def placed(card: Card) -> str:
        if cover := cards.buried.get(card):
            return f"{card} (face down under {'it' if cover == wait.card else cover})"
        if any(other.card == card for other in knot):
            return f"{card} (which never reaches the tableau)"
        return f"{card} (on its foundation for good)"

    needs = " or ".join(map(placed, wait.parents)) or "an empty column, and no column can ever be emptied"
    if wait.pile not in COLUMNS:
        origin = "the stock" if wait.pile == "stock" else "its foundation"
        return f"{wait.card} can never come from {origin} to the tableau: it needs {needs}."
    assert wait.after
    return (
        f"{wait.card} can never leave {wait.pile}. "
        f"To go to its foundation it waits for {placed(wait.after)}. "
        f"To move to another column it needs {needs}."
    )


def _wait_json(wait: Wait) -> dict[str, Any]:
    return {
        "card": str(wait.card),
        "pile": wait.pile,
        "buries": _names(wait.buries),
        "home_after": wait.after and str(wait.after),
        "parents": _names(wait.parents),
    }


def _names(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]
