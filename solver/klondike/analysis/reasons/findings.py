"""What is known of a loss besides the words."""

from typing import Any, Literal, NamedTuple

from klondike.model.cards import Card
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules

StockPart = Literal["any_stock_order", "stock_order", "search"]


class EngineFindings(NamedTuple):
    """What the verdict engine has proven of a lost board."""

    heights: tuple[int, ...] = (0,) * len(COLUMNS)  # how many cards of each column never move
    stock_part: StockPart = "search"
    about_the_stock: str = ""
    kinder_rules: tuple[tuple[str, Rules], ...] = ()  # under which it is won, each in words too
    summary: str = ""  # of a loss with unseen cards, which has no certificate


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

    def to_json(self) -> dict[str, Any]:
        return {
            "card": str(self.card),
            "pile": self.pile,
            "buries": [str(card) for card in self.buries],
            "home_after": self.after and str(self.after),
            "parents": [str(card) for card in self.parents],
        }
