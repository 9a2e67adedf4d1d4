"""Why a game cannot be won, in a player's words. A reason says only what was proven."""

import dataclasses
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from klondike.analysis.budget import Budget
from klondike.analysis.reasons.never_moved import find_fixed_piles
from klondike.analysis.reasons.stuck_cards import StuckCards, Wait
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS
from klondike.model.replay import parents_by_card
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict

NODES_PER_QUESTION = 1_000_000
_EXHAUSTED = "Every way to play it was tried or ruled out, and none wins."


class Reason(NamedTuple):
    """``text`` has a paragraph a line. ``winnable_with`` lists rules under which the same position is won.

    ``never_moved`` has the cards that never leave their columns: column by column, the highest first.
    """

    cause: Literal["stuck_cards", "any_stock_order", "stock_order", "search"]
    text: str
    knot: tuple[Wait, ...] = ()
    never_turned_up: tuple[Card, ...] = ()
    winnable_with: tuple[Rules, ...] = ()
    never_moved: tuple[Card, ...] = ()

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
    fixed = find_fixed_piles(board, cards.stuck, budget)
    buried = tuple(card for pile in fixed.values() for card in pile[:-1])
    if cards.stuck:
        knot = cards.smallest_knot()
        lines = [_describe(wait, knot, cards, board.rules) for wait in knot]
        lines += _other_fixed_cards(fixed, [wait.card for wait in knot])
        if buried:
            lines.append(f"Whatever is played, these cards stay face down: {_listed(buried)}.")
        reason = Reason("stuck_cards", "\n".join(lines), tuple(knot))
    else:
        reason = _reason_by_search(board, budget)
        reason = reason._replace(text="\n".join([*_describe_fixed_cards(board, fixed), reason.text]))
    never_moved = tuple(card for pile in fixed.values() for card in reversed(pile))
    return reason._replace(never_turned_up=buried, never_moved=never_moved)


def _reason_by_search(board: Board, budget: Budget) -> Reason:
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


def _describe(wait: Wait, knot: list[Wait], cards: StuckCards, rules: Rules) -> str:
    def placed(card: Card) -> str:
        if cover := cards.buried.get(card):
            return f"{card} (face down under {'it' if cover == wait.card else cover})"
        if any(other.card == card for other in knot):
            return f"{card} (which never reaches the tableau)"
        return f"{card} (on its foundation for good)"

    needs = _places(wait.card, map(placed, wait.parents), rules, ", and no column can ever be emptied")
    if wait.pile not in COLUMNS:
        origin = "the stock" if wait.pile == "stock" else "its foundation"
        return f"{wait.card} can never come from {origin} to the tableau: it needs {needs}."
    assert wait.after
    return (
        f"{wait.card} can never leave {wait.pile}. "
        f"To go to its foundation it waits for {placed(wait.after)}. "
        f"To move to another column it needs {needs}."
    )


def _describe_fixed_cards(board: Board, fixed: dict[str, list[Card]]) -> list[str]:
    """One card that never moves, with what it buries and what it would need; then the others by name."""
    if not fixed:
        return []
    holder_of = {card: pile[-1] for pile in fixed.values() for card in pile[:-1]}
    parents_of = parents_by_card(board.rules.build)

    def buried_lower(card: Card) -> list[Card]:
        return sorted(other for other in holder_of if other.suit == card.suit and other.rank < card.rank)

    def clarity(name: str) -> tuple[int, int]:
        """The best one to name is the card that buries what it needs itself."""
        card = fixed[name][-1]
        needed = [*buried_lower(card)[:1], *parents_of[card]]
        return sum(holder_of.get(other) == card for other in needed), len(fixed[name])

    name = max(fixed, key=clarity)
    *beneath, card = fixed[name]

    def placed(other: Card) -> str:
        if holder := holder_of.get(other):
            return f"{other} (face down under {'it' if holder == card else holder})"
        return f"{other} ({_whereabouts(board, other)})"

    buries = f" It buries {_listed(reversed(beneath))}." if beneath else ""
    # An ace can always go home, so this card has one before it.
    before = placed(next(iter(buried_lower(card)), Card(card.rank - 1, card.suit)))
    places = _places(card, map(placed, parents_of[card]), board.rules)
    return [
        f"{card} can never leave {name}, however the game is played.{buries} To go to its foundation it "
        f"needs {before} there first, and nothing on itself. To move to another column it needs {places}.",
        *_other_fixed_cards(fixed, [card]),
    ]


def _other_fixed_cards(fixed: dict[str, list[Card]], named: list[Card]) -> list[str]:
    others = [f"{pile[-1]} in {name}" for name, pile in fixed.items() if pile[-1] not in named]
    return [f"These can never move either: {', '.join(others)}."] if others else []


def _places(card: Card, parents: Iterable[str], rules: Rules, about_columns: str = "") -> str:
    """What ``card`` needs in order to move within the tableau."""
    column = [f"an empty column{about_columns}"] if rules.may_enter_empty_column(card) else []
    return " or ".join([*parents, *column]) or "an empty column, which these rules let no card enter"


def _whereabouts(board: Board, card: Card) -> str:
    for name, column, hidden in zip(COLUMNS, board.columns, board.face_down, strict=True):
        if card in column:
            return f"now face {'down' if column.index(card) < hidden else 'up'} in {name}"
    if card in board.stock or card in board.waste:
        return f"now in the {'stock' if card in board.stock else 'waste'}"
    return "now on its foundation"


def _listed(cards: Iterable[Card]) -> str:
    return " ".join(_names(cards))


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
