"""Cards that can never move, found without a search.

Grow the set of cards that may ever be face up in the tableau, pretending that a card, once seen there,
is uncovered whenever it is wanted, and that the stock is always at hand. Whatever stays outside that set
stays outside it in every real game.
"""

from typing import NamedTuple

from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, FOUNDATION
from klondike.model.replay import parents_by_card


class Wait(NamedTuple):
    """Why a card stays where it is: in a column for good, or out of the tableau for good.

    ``pile`` is a column, ``"stock"`` (with the waste) or ``"foundation"``. ``parents`` are the cards that
    it could lie on, none of which is ever face up in the tableau. If it may enter an empty column, there
    never is one. A card in a column ``buries`` the cards beneath it, and goes home only ``after`` a
    buried card.
    """

    card: Card
    pile: str
    parents: tuple[Card, ...]
    buries: tuple[Card, ...] = ()
    after: Card | None = None


class StuckCards:
    """The cards of a board that can never move.

    ``stuck`` has the top card of each pile that can never leave it; any one loses the game. ``buried`` maps
    each card beneath one to that card.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._parents = parents_by_card(board.rules.build)
        self._home = set(board.home_cards())
        self._seen = set(board.face_up_cards())
        # Unlike ``Board.pile``, every foot counts here: it holds its column until it can leave.
        self._piles = [board.base(index) for index in range(len(board.columns))]
        self._grow()
        self.stuck = [pile[-1] for pile in self._piles if pile]
        self.buried = {card: pile[-1] for pile in self._piles for card in pile[:-1]}

    def smallest_knot(self) -> list[Wait]:
        """Few cards that wait only for each other, a stuck one first; empty if no card is stuck."""
        return min((self._knot_from(card) for card in self.stuck), key=_size, default=[])

    def _grow(self) -> None:
        board = self._board
        outside = {*board.stock_order(), *(self._home if board.rules.worry_back else ())}
        changed = True
        while changed:
            entering = {card for card in outside - self._seen if self._is_placeable(card)}
            self._seen |= entering
            changed = bool(entering)
            for pile in self._piles:
                while pile and (self._is_placeable(pile[-1]) or not self._buried_below(pile[-1])):
                    pile.pop()
                    self._seen.update(pile[-1:])
                    changed = True

    def _is_placeable(self, card: Card) -> bool:
        if self._board.rules.may_enter_empty_column(card) and not all(self._piles):
            return True
        return not self._seen.isdisjoint(self._parents[card])

    def _buried_below(self, card: Card) -> list[Card]:
        """The lower cards of its suit that are still face down."""
        hidden = (other for pile in self._piles for other in pile[:-1])
        return [other for other in hidden if other.suit == card.suit and other.rank < card.rank]

    def _knot_from(self, first: Card) -> list[Wait]:
        cards, knot = [first], []
        for card in cards:
            wait = self._wait_of(card, cards)
            knot.append(wait)
            for awaited in self._awaited_by(wait):
                if (culprit := self.buried.get(awaited, awaited)) not in cards:
                    cards.append(culprit)
        return knot

    def _awaited_by(self, wait: Wait) -> list[Card]:
        awaited = (
            *wait.parents,
            *(self.stuck if self._board.rules.may_enter_empty_column(wait.card) else ()),
        )
        # Without worry back, a card on a foundation needs no explaining.
        gone = () if self._board.rules.worry_back else self._home
        return [card for card in (*awaited, wait.after) if card and card not in gone]

    def _wait_of(self, card: Card, explained: list[Card]) -> Wait:
        parents = self._parents[card]
        for name, pile in zip(COLUMNS, self._piles, strict=True):
            if card in pile:
                known = {*explained, *(self.buried.get(parent) for parent in parents)}
                after = min(self._buried_below(card), key=lambda low: (self.buried[low] not in known, low))
                return Wait(card, name, parents, tuple(pile[:-1]), after)
        return Wait(card, FOUNDATION if card in self._home else "stock", parents)


def _size(knot: list[Wait]) -> tuple[int, bool]:
    return len(knot), not knot[0].buries
