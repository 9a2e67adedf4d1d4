"""Why a game cannot be won, in a player's words. A reason says only what was proven."""

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from klondike.analysis.budget import Budget
from klondike.analysis.reasons.findings import EngineFindings, StockPart, Wait
from klondike.analysis.reasons.never_moved import find_fixed_heights
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict

if TYPE_CHECKING:
    from klondike.analysis.reasons.telling import Told

NODES_PER_QUESTION = 1_000_000


@dataclasses.dataclass
class Reason:
    """Why ``board`` is lost. The argument costs more than all the rest, so it waits until it is wanted."""

    board: Board = dataclasses.field(compare=False)
    findings: EngineFindings
    offer_certificate: bool = False  # if the whole proof is not told
    _told: "Told | None" = dataclasses.field(default=None, compare=False)

    def told(self, budget: Budget | None = None) -> "Told":
        if not self._told:
            from klondike.analysis.reasons.telling import put_in_words

            budget = budget or Budget(Limits())
            self._told = put_in_words(self.board, self.findings, budget, self.offer_certificate)
        return self._told

    @property
    def text(self) -> str:
        """A paragraph a line."""
        return self.told().text

    @property
    def opening(self) -> str:
        """The first sentence, with the meaning of its marks if it has any."""
        first, *others = self.text.partition("\n")[0].removesuffix(".").split(". ")
        return ". ".join([first, *others[: "<" in first]]) + "."

    @property
    def knot(self) -> tuple[Wait, ...]:
        return self.told().knot

    @property
    def never_moved(self) -> tuple[Card, ...]:
        """The cards that never leave their columns: column by column, the highest first."""
        return tuple(card for pile in self._fixed_piles() for card in reversed(pile))

    def to_json(self) -> dict[str, Any]:
        return {
            "reason": self.text,
            "cause": "stuck_cards" if self.knot else self.findings.stock_part,
            "stuck": [wait.to_json() for wait in self.knot],
            "never_turned_up": [str(card) for pile in self._fixed_piles() for card in pile[:-1]],
            "winnable_with": [rules.to_json() for _, rules in self.findings.kinder_rules],
        }

    def _fixed_piles(self) -> list[list[Card]]:
        piles = (
            column[:height] for column, height in zip(self.board.columns, self.told().heights, strict=True)
        )
        return [[card for card in pile if card not in self.board.unknown] for pile in piles]


def explain(board: Board, budget: Budget, *, offer_certificate: bool = True) -> Reason:
    """The reason for a ``board`` that is known to be lost. Under a limit, it is all worked out at once."""
    heights = tuple(find_fixed_heights(board, budget))
    stock_part, about_the_stock = _part_of_the_stock(board, budget)
    kinder_rules = tuple(
        (words, rules)
        for words, rules in _kinder_rules(board.rules, stock_part)
        if budget.decide(board.copy(rules), NODES_PER_QUESTION).verdict == Verdict.WINNABLE
    )
    findings = EngineFindings(heights, stock_part, about_the_stock, kinder_rules)
    reason = Reason(board.copy(), findings, offer_certificate)
    if budget.limits.timeout is not None or budget.limits.max_nodes is not None:
        reason.told(budget)
    return reason


def explain_unseen(board: Board, summary: str, budget: Budget) -> Reason:
    """The reason for a board that is known to be lost wherever its unseen cards lie. It names none of them.

    ``summary`` says how that is known, for when there is no short proof.
    """
    reason = Reason(board.copy(), EngineFindings(summary=summary))
    reason.told(budget)
    return reason


def _part_of_the_stock(board: Board, budget: Budget) -> tuple[StockPart, str]:
    """Draw 1 with unlimited passes is won exactly when some order of the stock wins under any rules."""
    if not board.stock and not board.waste:
        return "search", ""
    at_hand = dataclasses.replace(board.rules, draw=1, passes=None)
    verdict = Verdict.UNWINNABLE
    if at_hand != board.rules:
        verdict = budget.decide(board.copy(at_hand), NODES_PER_QUESTION).verdict
    stock = "the " + " and ".join(
        name for name, cards in (("stock", board.stock), ("waste", board.waste)) if cards
    )
    if verdict == Verdict.UNWINNABLE:
        return "any_stock_order", f"It is lost whatever the order of {stock}."
    if verdict == Verdict.WINNABLE:
        return "stock_order", f"With {stock} in another order, it could be won."
    return "search", f"Whether another order of {stock} would win was not settled."


def _kinder_rules(rules: Rules, stock_part: StockPart) -> Iterable[tuple[str, Rules]]:
    if rules.passes is not None and stock_part == "stock_order":
        yield "with unlimited passes", dataclasses.replace(rules, passes=None)
    if not rules.worry_back:
        yield "if cards could come back from the foundations", dataclasses.replace(rules, worry_back=True)
